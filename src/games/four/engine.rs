//! The computer: which search each question gets, and how long it may take.

use rand::{Rng, RngExt};

use super::book::Book;
use super::grid::{Cells, first};
use super::levels::habits;
use super::ordering::by_promise;
use super::perfect::{Perfect, Verdict};
use super::position::Position;
use super::solver::Solver;
use super::tactics::Trap;
use super::{Board, Column, reasons};
use crate::games::budget::{Meter, OutOfBudget};
use crate::games::game::{Certainty, Depth, Engine, Evaluation};
use crate::games::{Budget, Idea, Level, Seat};

const OPEN_THREE: Idea = Idea::named("open-three");
const DOUBLE_THREAT: Idea = Idea::named("double-threat");

/// The nodes granted for a proof, however small the budget. They settle most endings.
const PLAIN_PROOF: u64 = 10_000;
/// The nodes granted for finding, among the moves that keep a value, the quickest win or the slowest loss.
const PLAIN_REFINEMENT: u64 = 10_000;
/// The nodes that `hard` spends on choosing between equally good moves, when it is not lost.
const REFINEMENT: u64 = 100_000;
/// The nodes of `hard`'s first try at a proof that it owes. The book has the openings that would take more.
pub(super) const FIRST_TRY: u64 = 150_000;

/// Runs `work` on the meter's budget, with this thread's table and the book.
fn with_perfect<T>(meter: &mut Meter, work: impl FnOnce(&mut Perfect<'_, '_>) -> T) -> T {
    Solver::with(meter, |solver| work(&mut Perfect { solver, book: Book::built_in() }))
}

/// How far `hard` has come with a proof that it owes.
#[derive(Clone)]
struct OwedProof {
    nodes: u64,
    verdict: Option<Verdict>,
}

/// `hard`'s [choice](Perfect::choice), whatever the budget. `None` if it was stopped, or needs another slice.
///
/// Each try gets half as many nodes again as the last. So the proof ends even on a server so busy that other
/// searches empty the table between its slices.
fn owed_choice(position: &Position, meter: &mut Meter) -> Option<Verdict> {
    let start = |_: &mut Meter| OwedProof { nodes: FIRST_TRY, verdict: None };
    let step = |proof: &mut OwedProof, meter: &mut Meter| {
        let used = meter.used();
        proof.verdict = meter.grant(proof.nodes, |meter| with_perfect(meter, |it| it.choice(position))).ok();
        let was_stopped = meter.used() - used < proof.nodes;
        proof.nodes += proof.nodes / 2;
        proof.verdict.is_none() && !was_stopped
    };
    meter.in_steps(start, step).verdict
}

/// The move that `hard` prefers among those that keep a win or a draw: the quickest win, or the trickiest draw.
fn refined(position: &Position, verdict: Verdict, meter: &mut Meter) -> Cells {
    let better = meter.grant(REFINEMENT, |meter| {
        with_perfect(meter, |perfect| match verdict.value {
            1 => perfect.best_by_score(position),
            0 => perfect.trickiest(position, verdict).map(Some),
            _ => Ok(None),
        })
    });
    better.ok().flatten().unwrap_or(verdict.cell)
}

/// The value and the move for `depth`, if the budget is enough to prove them.
fn prove(position: &Position, depth: Depth, meter: &mut Meter) -> Result<Verdict, OutOfBudget> {
    let judge = |meter: &mut Meter| with_perfect(meter, |perfect| perfect.verdict(position));
    let verdict = match meter.grant(PLAIN_PROOF, judge) {
        Err(OutOfBudget) if depth != Depth::Estimate => judge(meter),
        plain => plain,
    }?;
    let cell = match depth {
        Depth::Choice if verdict.value >= 0 => refined(position, verdict, meter),
        Depth::Choice => {
            let choice = with_perfect(meter, |perfect| perfect.choice(position));
            choice.inspect_err(|_| meter.ask_for_more()).unwrap_or(verdict).cell
        }
        _ if verdict.value == 0 => verdict.cell,
        _ => {
            let best =
                meter.grant(PLAIN_REFINEMENT, |meter| with_perfect(meter, |it| it.best_by_score(position)));
            best.ok().flatten().unwrap_or(verdict.cell)
        }
    };
    Ok(Verdict { cell, ..verdict })
}

/// The most promising move that falls into no trap at once, for a position that could not be proven.
fn guess(position: &Position) -> Cells {
    let moves = by_promise(position, position.safe_moves());
    let careful = moves.iter().find(|&&cell| position.trap_allowed_by(cell).is_none());
    careful.or(moves.first()).copied().unwrap_or(first(position.playable()))
}

impl Board {
    /// The exact score for the seat to move, with no help from the opening book. A draw is 0. A win is 22 less
    /// the number of discs that the winner has played at the end, and a loss is the negative of that.
    ///
    /// `None` if the round is over, or the budget runs out.
    ///
    /// ```
    /// use parlor::games::{Budget, GameKind, Round, Seat, Variant, View};
    ///
    /// let mut round = Round::new(Variant { game: GameKind::Four, size: None, seats: 2 }, Seat::FIRST)?;
    /// for (seat, column) in [(0, "4"), (1, "4"), (0, "5"), (1, "5")] {
    ///     round.play(Seat::new(seat), round.parse_move(column)?)?;
    /// }
    /// let View::Four(board) = round.view(None) else { unreachable!() };
    /// assert_eq!(board.score(Budget::nodes(1_000)), Some(22 - 4));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn score(&self, budget: Budget) -> Option<i32> {
        self.status().turn()?;
        Solver::with(&mut budget.start(), |solver| solver.score(&self.position)).ok()
    }

    fn hards_sure_move(&self, rng: &mut impl Rng) -> Option<Column> {
        let position = &self.position;
        if position.wins() != 0 {
            return Some(Column::of(position.wins()));
        }
        if position.safe_moves().count_ones() == 1 {
            return Some(Column::of(position.safe_moves()));
        }
        let column = Column::of(Book::built_in().get(position)?.cell);
        Some(if position.is_symmetric() && rng.random() { column.mirrored() } else { column })
    }
}

impl Engine for Board {
    fn sure_move(&self, level: Level, rng: &mut impl Rng) -> Option<Column> {
        match habits(level) {
            Some(habits) => habits.sure_move(&self.position, rng).map(Column::of),
            None => self.hards_sure_move(rng),
        }
    }

    fn think(&self, level: Level, meter: &mut Meter, rng: &mut impl Rng) -> Option<Column> {
        let position = &self.position;
        if let Some(habits) = habits(level) {
            return Solver::with(meter, |solver| habits.think(position, solver, rng)).map(Column::of);
        }
        // Where the book was not followed, as for a hint, a proof may take seconds, so the budget holds.
        if !Book::built_in().was_followed(&self.moves) {
            return self.evaluate(Depth::Choice, meter)?.best.first().copied();
        }
        let cell = owed_choice(position, meter).map(|verdict| refined(position, verdict, meter));
        Some(Column::of(cell.unwrap_or_else(|| guess(position))))
    }

    fn explain(&self, column: Column, meter: &mut Meter) -> String {
        reasons::explain(&self.position, self.position.landing(column), meter)
    }

    fn evaluate(&self, depth: Depth, meter: &mut Meter) -> Option<Evaluation<Column>> {
        let (value, certainty, cell) = match prove(&self.position, depth, meter) {
            Ok(verdict) => (verdict.value, Certainty::Proven, verdict.cell),
            Err(OutOfBudget) => {
                meter.ask_for_more();
                (0, Certainty::Unclear, guess(&self.position))
            }
        };
        Some(Evaluation { value, certainty, best: vec![Column::of(cell)] })
    }

    fn outcome(&self) -> Option<i32> {
        Some(self.status().winner().map_or(0, |seat| if seat == Seat::FIRST { 1 } else { -1 }))
    }

    fn idea(&self, column: Column, is_sound: bool) -> Option<(Idea, String)> {
        let position = &self.position;
        let finish =
            position.trap_set_by(position.landing(column)).filter(|_| is_sound && position.wins() == 0)?;
        let idea = match finish.trap {
            Trap::OpenThree => OPEN_THREE,
            Trap::TwoThreats | Trap::Stacked => DOUBLE_THREAT,
            Trap::NoSafeMove => return None,
        };
        Some((idea, format!("This makes {}.", finish.in_words())))
    }
}
