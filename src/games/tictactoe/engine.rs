//! How each level plays, and the reasons that the computer gives.

use std::cmp::Reverse;

use rand::seq::{IteratorRandom, SliceRandom};
use rand::{Rng, RngExt};

use super::levels::{GRABBER, PLANNER};
use super::solver::{CellWeights, NEVER, Solver};
use super::{Board, Cell};
use crate::games::bits::{bits, several};
use crate::games::budget::{Meter, OutOfBudget};
use crate::games::game::{Certainty, Depth, Engine, Evaluation, GameView};
use crate::games::memo::Memo;
use crate::games::text::list;
use crate::games::{Idea, Level, Seat};

/// Makes two threats at once.
const FORK: Idea = Idea::named("fork");

/// How often `grabber` sees a threat.
const WATCHFULNESS: f64 = 0.5;

/// Nodes granted for finding a move that keeps the position's value, however small the budget.
const SOUND_PLAY: u64 = 2_000_000;

/// How often a person overlooks a plain threat, against a quiet trap.
const OVERLOOKED: f64 = 0.25;

fn pick(cells: u32, rng: &mut impl Rng) -> Option<Cell> {
    bits(cells).choose(rng).map(Cell::new)
}

impl Board {
    fn cell_weights(&self) -> CellWeights {
        let (mine, theirs) = self.players();
        CellWeights::new(self.grid(), &mine, &theirs, [NEVER; 2])
    }

    /// The cells that would leave the player to move with two threats.
    fn forks(&self) -> u32 {
        let grid = self.grid();
        let (mine, theirs) = self.sides();
        let forks = |cell: &usize| several(grid.winning_cells(mine | 1 << cell, theirs));
        bits(self.free()).filter(forks).map(|cell| 1 << cell).sum()
    }

    /// Sorts moves by how promising they look; equals keep their order.
    fn by_promise(&self, mut cells: Vec<Cell>) -> Vec<Cell> {
        let grid = self.grid();
        let (mine, theirs) = self.sides();
        let cell_weights = self.cell_weights();
        let wins = grid.winning_cells(mine, theirs);
        let blocks = grid.winning_cells(theirs, mine);
        cells.sort_by_key(|cell| {
            Reverse((wins & cell.bit() != 0, blocks & cell.bit() != 0, cell_weights.weight(cell.index())))
        });
        cells
    }

    /// Whether `cell` forces a line within so many moves, this one included.
    fn wins_with(&self, solver: &mut Solver, cell: Cell, moves: u32) -> Result<bool, OutOfBudget> {
        let (mine, theirs) = self.players();
        let completes = self.grid().threats(&mine, &theirs) & cell.bit() != 0;
        Ok(completes || solver.wins_waiting(&self.grid().add(mine, cell.index()), &theirs, moves - 1)?)
    }

    /// Whether, after `cell`, the opponent can force a line within so many moves.
    fn loses_with(&self, solver: &mut Solver, cell: Cell, moves: u32) -> Result<bool, OutOfBudget> {
        let (mine, theirs) = self.players();
        solver.wins(&theirs, &self.grid().add(mine, cell.index()), moves)
    }

    /// The position's value, and the first of `cells` that keeps it: by the quickest win, a draw,
    /// or the slowest loss.
    fn solve(&self, solver: &mut Solver, cells: &[Cell]) -> Result<(i32, Cell), OutOfBudget> {
        let (mine, theirs) = self.players();
        if solver.wins(&mine, &theirs, NEVER)? {
            for moves in 1..NEVER {
                for &cell in cells {
                    if self.wins_with(solver, cell, moves)? {
                        return Ok((1, cell));
                    }
                }
            }
        }
        for moves in (1..=NEVER).rev() {
            for &cell in cells {
                if !self.loses_with(solver, cell, moves)? {
                    return Ok((if moves == NEVER { 0 } else { -1 }, cell));
                }
            }
        }
        Ok((-1, cells[0]))
    }

    /// How many of the replies to `cell` lose.
    fn losing_replies(&self, solver: &mut Solver, cell: Cell) -> Result<u32, OutOfBudget> {
        let grid = self.grid();
        let (mine, theirs) = self.players();
        let mine = grid.add(mine, cell.index());
        bits(self.free() & !cell.bit())
            .map(|reply| solver.wins(&mine, &grid.add(theirs, reply), NEVER).map(u32::from))
            .sum()
    }

    /// How likely a person is to answer `cell` with a losing move; `None` if `cell` itself loses.
    fn trickiness(&self, solver: &mut Solver, cell: Cell) -> Result<Option<f64>, OutOfBudget> {
        if self.loses_with(solver, cell, NEVER)? {
            return Ok(None);
        }
        let grid = self.grid();
        let (mine, theirs) = self.players();
        let replies = (self.free().count_ones() - 1).max(1);
        let share = f64::from(self.losing_replies(solver, cell)?) / f64::from(replies);
        let is_quiet = grid.threats(&grid.add(mine, cell.index()), &theirs) == 0;
        Ok(Some(if is_quiet { share } else { share * OVERLOOKED }))
    }

    /// The evaluation of `hard`, which prefers the earlier of equal `cells`.
    fn judge(&self, depth: Depth, meter: &mut Meter, cells: &[Cell]) -> Option<Evaluation<Cell>> {
        let grid = self.grid();
        let &likeliest = cells.first()?;
        Memo::with(meter.generation(), |memo| {
            let solved =
                meter.grant(SOUND_PLAY, |meter| self.solve(&mut Solver { grid, memo, meter }, cells));
            let mut solver = Solver { grid, memo, meter };
            let Ok((value, sound)) = solved.or_else(|OutOfBudget| self.solve(&mut solver, cells)) else {
                solver.meter.ask_for_more();
                return Some(Evaluation { value: 0, certainty: Certainty::Unclear, best: vec![likeliest] });
            };
            let mut draws = Vec::new();
            for &cell in cells.iter().filter(|_| value == 0 && depth == Depth::Choice) {
                match self.trickiness(&mut solver, cell) {
                    Ok(trickiness) => draws.extend(trickiness.map(|trickiness| (trickiness, cell))),
                    Err(OutOfBudget) => {
                        solver.meter.ask_for_more();
                        break;
                    }
                }
            }
            draws.sort_by(|a, b| b.0.total_cmp(&a.0));
            let best = if draws.is_empty() { vec![sound] } else { draws.iter().map(|draw| draw.1).collect() };
            Some(Evaluation { value, certainty: Certainty::Proven, best })
        })
    }

    /// The names of the lines through `cell` in which `owner` lacks so many cells.
    fn lines_through(&self, cell: Cell, (owner, other): (u32, u32), missing: u32) -> Vec<String> {
        let lines = self.grid().open_lines(owner, other, missing).filter(|line| line & cell.bit() != 0);
        let mut names: Vec<_> = lines.map(|line| self.line_name(line)).collect();
        names.dedup();
        names
    }

    /// The reason for a move that neither completes nor blocks a line at once.
    fn explain_plan(&self, solver: &mut Solver, cell: Cell) -> Result<Option<String>, OutOfBudget> {
        let (mine, theirs) = self.sides();
        if self.wins_with(solver, cell, NEVER)? {
            for moves in 2..NEVER {
                if self.wins_with(solver, cell, moves)? {
                    return Ok(Some(format!("wins in {moves} moves, whatever your opponent does")));
                }
            }
        }
        if self.loses_with(solver, cell, NEVER)? {
            return Ok(Some("makes the game last longest, although your opponent can still win".into()));
        }
        if several(self.grid().winning_cells(theirs | cell.bit(), mine)) {
            return Ok(Some("takes the cell where your opponent could make two threats at once".into()));
        }
        for other in self.by_promise(self.options()) {
            if other != cell && !self.loses_with(solver, other, NEVER)? {
                return Ok(None);
            }
        }
        Ok(several(self.free()).then(|| "is the only move that holds the draw".into()))
    }
}

impl Engine for Board {
    fn sure_move(&self, level: Level, rng: &mut impl Rng) -> Option<Cell> {
        let grid = self.grid();
        let (mine, theirs) = self.sides();
        let sees_threats = match level {
            Level::Easy => false,
            GRABBER => rng.random_bool(WATCHFULNESS),
            _ => true,
        };
        let wins = if level == Level::Easy { 0 } else { grid.winning_cells(mine, theirs) };
        let blocks = if sees_threats { grid.winning_cells(theirs, mine) } else { 0 };
        match [wins, blocks].into_iter().find(|&cells| cells != 0) {
            Some(cells) => pick(cells, rng),
            None if level == Level::Hard && several(self.free()) => None,
            None if level == PLANNER => pick(self.forks(), rng).or_else(|| {
                // The better of two cells, so that it builds lines without always finding the best one.
                let cells = [pick(self.free(), rng)?, pick(self.free(), rng)?];
                self.by_promise(cells.into()).first().copied()
            }),
            None => pick(self.free(), rng),
        }
    }

    fn think(&self, _level: Level, meter: &mut Meter, rng: &mut impl Rng) -> Option<Cell> {
        let mut cells = self.options();
        cells.shuffle(rng);
        self.judge(Depth::Choice, meter, &self.by_promise(cells))?.best.first().copied()
    }

    fn explain(&self, cell: Cell, meter: &mut Meter) -> String {
        let grid = self.grid();
        let (mine, theirs) = self.sides();
        if let Some(line) = self.lines_through(cell, (mine, theirs), 1).first() {
            return format!("completes {line}");
        }
        if let Some(line) = self.lines_through(cell, (theirs, mine), 1).first() {
            return format!("blocks {line}");
        }
        let threatened = list(self.lines_through(cell, (mine, theirs), 2), "and");
        if several(grid.winning_cells(mine | cell.bit(), theirs)) {
            return format!("makes two threats at once, in {threatened}");
        }
        Memo::with(meter.generation(), |memo| {
            meter.grant(SOUND_PLAY, |meter| {
                let solver = &mut Solver { grid, memo, meter };
                match self.explain_plan(solver, cell) {
                    Ok(Some(plan)) => plan,
                    _ if !threatened.is_empty() => format!("threatens to complete {threatened}"),
                    _ => match self.losing_replies(solver, cell) {
                        Ok(0) | Err(OutOfBudget) => "holds the draw".into(),
                        Ok(wrong) => {
                            let replies = self.free().count_ones() - 1;
                            format!("holds the draw, and wins against {wrong} of the {replies} replies")
                        }
                    },
                }
            })
        })
    }

    fn idea(&self, cell: Cell, is_sound: bool) -> Option<(Idea, String)> {
        let (mine, theirs) = self.sides();
        let is_fork =
            is_sound && self.grid().winning_cells(mine, theirs) == 0 && self.forks() & cell.bit() != 0;
        let lines = || list(self.lines_through(cell, (mine, theirs), 2), "and");
        is_fork.then(|| (FORK, format!("A fork: two threats at once, in {}.", lines())))
    }

    fn evaluate(&self, depth: Depth, meter: &mut Meter) -> Option<Evaluation<Cell>> {
        self.judge(depth, meter, &self.by_promise(self.options()))
    }

    fn outcome(&self) -> Option<i32> {
        Some(self.status().winner().map_or(0, |seat| if seat == Seat::FIRST { 1 } else { -1 }))
    }
}
