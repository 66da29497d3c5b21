//! Makes the opening book. It has two parts, each in order of depth:
//!
//! 1. `hard`'s own lines, in both seats: its one move, and then every reply. A line ends at the first position
//!    that a short search can settle.
//! 2. Every other position of the first few moves, for reviews and hints.

use std::collections::HashSet;
use std::io::{self, Write};

use super::book::Book;
use super::grid::{Cells, Column, each};
use super::perfect::{Perfect, Verdict};
use super::position::Position;
use super::solver::Solver;
use crate::games::budget::{Budget, OutOfBudget};
use crate::games::memo::Memo;

/// A position is left out if `hard` finds its move in this many nodes, starting from an empty table.
const SHORT_SEARCH: u64 = super::engine::FIRST_TRY;
/// Every position with this many discs, or fewer, is in the book.
const ALL_UP_TO: i32 = 5;
/// The long searches share a table of 1 GiB.
const TABLE_SLOTS: usize = 1 << 26;

/// A position, and the digits of the moves that lead to it.
#[derive(Clone, Default)]
struct Opening {
    position: Position,
    digits: String,
}

impl Opening {
    /// `None` if the move wins.
    fn after(&self, cell: Cells) -> Option<Self> {
        (cell & self.position.my_threats == 0).then(|| Self {
            position: self.position.after(cell),
            digits: format!("{}{}", self.digits, Column::of(cell)),
        })
    }
}

/// The positions that are one move on from `openings`, without repeats or mirror images.
fn after_any_move(openings: &[Opening]) -> Vec<Opening> {
    let mut seen = HashSet::new();
    let moved = openings
        .iter()
        .flat_map(|opening| each(opening.position.playable()).filter_map(|cell| opening.after(cell)));
    moved.filter(|opening| seen.insert(opening.position.key())).collect()
}

/// Whether `hard` can do without the book in this position.
fn is_short_search(position: &Position) -> bool {
    let book = &Book::default();
    let meter = &mut Budget::nodes(SHORT_SEARCH).start();
    Solver::with(meter, |solver| Perfect { solver, book }.choice(position)).is_ok()
}

/// Writes to `out` the lines of the book that follow `so_far`, each as soon as it is known. `so_far` is empty,
/// or is what an earlier run wrote before it was stopped.
pub fn continue_book(so_far: &str, out: &mut dyn Write) -> io::Result<()> {
    let book = Book::read(so_far).map_err(io::Error::other)?;
    let meter = &mut Budget::nodes(u64::MAX).start();
    let memo = &mut Memo::with_slots(TABLE_SLOTS, meter.generation());
    let mut maker = Maker { solver: Solver { memo, meter }, book, out };
    let empty_board = vec![Opening::default()];

    // Where `hard` is to move: as the starter, and as the second player.
    let mut own_turns = [empty_board.clone(), after_any_move(&empty_board)];
    while own_turns.iter().any(|openings| !openings.is_empty()) {
        for openings in &mut own_turns {
            *openings = after_any_move(&maker.add_own_moves(openings)?);
        }
    }

    let mut openings = empty_board;
    for _ in 0..ALL_UP_TO {
        openings = after_any_move(&openings);
        for opening in &openings {
            maker.add(opening, |perfect, position| perfect.verdict(position))?;
        }
    }
    Ok(())
}

struct Maker<'a> {
    solver: Solver<'a>,
    book: Book,
    out: &'a mut dyn Write,
}

impl Maker<'_> {
    /// Adds `hard`'s move in each of `openings` that needs the book, and returns the positions after those moves.
    fn add_own_moves(&mut self, openings: &[Opening]) -> io::Result<Vec<Opening>> {
        let mut moved = Vec::new();
        for opening in openings {
            let position = &opening.position;
            if position.disc_count <= ALL_UP_TO
                || self.book.get(position).is_some()
                || !is_short_search(position)
            {
                let verdict = self.add(opening, |perfect, position| perfect.choice(position))?;
                moved.extend(opening.after(verdict.cell));
            }
        }
        Ok(moved)
    }

    /// The book's verdict on `opening`. If it has none yet, `judge` finds one, and it is written out.
    fn add(
        &mut self,
        opening: &Opening,
        judge: fn(&mut Perfect<'_, '_>, &Position) -> Result<Verdict, OutOfBudget>,
    ) -> io::Result<Verdict> {
        if let Some(verdict) = self.book.get(&opening.position) {
            return Ok(verdict);
        }
        let verdict = judge(&mut Perfect { solver: &mut self.solver, book: &self.book }, &opening.position)
            .map_err(|OutOfBudget| io::Error::other("the search was stopped"))?;
        let line = format!("{} {} {}", verdict.value, Column::of(verdict.cell), opening.digits);
        // One write for the whole line, so that a run that is stopped leaves no half of one.
        self.out.write_all(format!("{}\n", line.trim_end()).as_bytes())?;
        self.book.insert(&opening.position, verdict);
        Ok(verdict)
    }
}
