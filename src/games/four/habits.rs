//! How the levels below `hard` play. Each sees only some of what matters, and chooses at random among the moves
//! that look equally good to it.

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use super::book::Book;
use super::grid::{Cells, Column, Direction, each};
use super::perfect::Perfect;
use super::position::Position;
use super::solver::Solver;
use crate::games::budget::OutOfBudget;

/// The nodes that a level may spend on one move. If they run out, it goes by what it sees without a search.
const SEARCH_NODES: u64 = 250_000;

/// What a level sees, and what it likes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Habits {
    /// The directions in which it notices that it can complete a line.
    pub(super) wins: &'static [Direction],
    /// The directions in which it notices that the opponent can.
    pub(super) blocks: &'static [Direction],
    /// Whether it keeps from playing just under a cell that the opponent needs.
    pub(super) looks_above: bool,
    pub(super) taste: Taste,
    /// Whether it makes two threats at once when it can.
    pub(super) sets_traps: bool,
    /// If it searches at all: it sees any forced win, of either side, that takes this many of the winner's discs.
    pub(super) foresight: Option<i32>,
    /// Once the board holds this many discs, it searches to the end of the round.
    pub(super) solves_from: Option<i32>,
    /// How often it does so before then, with the help of the opening book.
    pub(super) opening_care: f64,
}

/// How a level chooses among the moves that it sees nothing wrong with.
#[derive(Clone, Copy, Debug)]
pub(super) enum Taste {
    Anywhere,
    /// The nearer a column is to the centre, the likelier.
    Centre,
}

impl Habits {
    /// Sees nothing at all.
    pub(super) const BLIND: Self = Self {
        wins: &[],
        blocks: &[],
        looks_above: false,
        taste: Taste::Anywhere,
        sets_traps: false,
        foresight: None,
        solves_from: None,
        opening_care: 0.0,
    };

    /// The move, unless it takes a search.
    pub(super) fn sure_move(&self, position: &Position, rng: &mut impl Rng) -> Option<Cells> {
        let moves = self.plain_moves(position);
        let is_clear = moves.count_ones() == 1 || moves & position.my_threats != 0;
        if self.foresight.is_some() && !is_clear { None } else { self.taste.pick(moves, rng) }
    }

    /// The move, with as much search as the level has.
    pub(super) fn think(
        &self,
        position: &Position,
        solver: &mut Solver,
        rng: &mut impl Rng,
    ) -> Option<Cells> {
        let is_late = self.solves_from.is_some_and(|discs| position.disc_count >= discs);
        let solves = is_late || rng.random_bool(self.opening_care);
        let mut moves = self.plain_moves(position);
        // A search that runs out of nodes leaves the moves as they were.
        let _ = solver.granted(SEARCH_NODES, |solver| {
            moves = self.after_looking_ahead(position, moves, solver)?;
            if solves {
                let verdict = Perfect { solver, book: Book::built_in() }.verdict(position)?;
                moves = if verdict.value < 0 { moves } else { verdict.cell };
            }
            Ok::<(), OutOfBudget>(())
        });
        self.taste.pick(moves, rng)
    }

    /// The moves that it considers, going by what it sees at a glance.
    fn plain_moves(&self, position: &Position) -> Cells {
        let playable = position.playable();
        let completing = |directions: &[Direction], discs| {
            directions.iter().fold(0, |cells, direction| cells | direction.completions(discs)) & playable
        };
        let wins = completing(self.wins, position.my_discs);
        let blocks = completing(self.blocks, position.their_discs());
        let careful = if self.looks_above { position.safe_moves() } else { 0 };
        let sets_trap = |&cell: &Cells| self.sets_traps && position.after(cell).safe_moves() == 0;
        let traps = each(careful).filter(sets_trap).sum();
        [wins, blocks, traps, careful].into_iter().find(|&moves| moves != 0).unwrap_or(playable)
    }

    /// Those of `moves` that force the quickest win in sight, or else that put off any loss in sight for longest.
    fn after_looking_ahead(
        &self,
        position: &Position,
        mut moves: Cells,
        solver: &mut Solver,
    ) -> Result<Cells, OutOfBudget> {
        let sight = 2..=self.foresight.unwrap_or(0);
        for discs in sight.clone() {
            let wins = those(moves, |cell| solver.loses_within(&position.after(cell), discs - 1))?;
            if wins != 0 {
                return Ok(wins);
            }
        }
        for discs in sight {
            let losses = those(moves, |cell| solver.wins_within(&position.after(cell), discs))?;
            if losses == moves {
                break;
            }
            moves ^= losses;
        }
        Ok(moves)
    }
}

/// The moves that pass a test.
fn those(
    moves: Cells,
    mut test: impl FnMut(Cells) -> Result<bool, OutOfBudget>,
) -> Result<Cells, OutOfBudget> {
    each(moves).try_fold(0, |passed, cell| Ok(if test(cell)? { passed | cell } else { passed }))
}

impl Taste {
    fn pick(self, moves: Cells, rng: &mut impl Rng) -> Option<Cells> {
        let cells: Vec<_> = each(moves).collect();
        let nearness = |&cell: &Cells| 8_u32 >> Column::of(cell).distance_from_centre();
        match self {
            Self::Anywhere => cells.choose(rng).copied(),
            Self::Centre => cells.choose_weighted(rng, nearness).ok().copied(),
        }
    }
}
