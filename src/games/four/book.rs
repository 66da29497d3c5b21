//! The opening book: the verdicts that would take too long to find during a game.
//!
//! A line of `book.txt` is `VALUE COLUMN MOVES`. `MOVES` leads to the position, as digits, and is empty for the
//! empty board. `VALUE` is for the player to move, and `COLUMN` is what `hard` plays. A line stands for the
//! mirror image too. `book_maker.rs` says which positions have one.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::grid::{Column, mirrored};
use super::perfect::Verdict;
use super::position::Position;

/// Verdicts by [`Position::key`]. Each move is for the one of the two mirror images that the key describes.
#[derive(Default)]
pub(super) struct Book(HashMap<u64, Verdict>);

impl Book {
    /// The text of the book that is built in.
    pub(super) const TEXT: &str = include_str!("book.txt");

    pub(super) fn built_in() -> &'static Self {
        // A test checks that every line can be read.
        static BOOK: LazyLock<Book> = LazyLock::new(|| Book::read(Book::TEXT).unwrap_or_default());
        &BOOK
    }

    /// Reads a book, or says which line is faulty.
    pub(super) fn read(text: &str) -> Result<Self, String> {
        let mut book = Self::default();
        for (number, line) in (1..).zip(text.lines()) {
            let (position, verdict) =
                read_line(line).ok_or_else(|| format!("line {number} is faulty: {line}"))?;
            book.insert(&position, verdict);
        }
        Ok(book)
    }

    pub(super) fn insert(&mut self, position: &Position, verdict: Verdict) {
        self.0.insert(position.key(), oriented(position, verdict));
    }

    pub(super) fn get(&self, position: &Position) -> Option<Verdict> {
        Some(oriented(position, *self.0.get(&position.key())?))
    }

    /// Whether the side that is to move after `moves` has kept to the book for as long as it had a move for
    /// them. The book was made so that a search from there on is short.
    pub(super) fn was_followed(&self, moves: &[Column]) -> bool {
        let mut position = Position::default();
        for (index, &column) in moves.iter().enumerate() {
            let after = position.after(position.landing(column));
            if index % 2 == moves.len() % 2 {
                let Some(verdict) = self.get(&position) else { return true };
                if position.after(verdict.cell).key() != after.key() {
                    return false;
                }
            }
            position = after;
        }
        true
    }
}

/// Turns a verdict on the position as it stands into one on what its key describes, or back again.
fn oriented(position: &Position, verdict: Verdict) -> Verdict {
    let cell = if position.is_mirror_of_key() { mirrored(verdict.cell) } else { verdict.cell };
    Verdict { cell, ..verdict }
}

fn read_line(line: &str) -> Option<(Position, Verdict)> {
    let mut fields = line.split(' ');
    let value = fields.next()?.parse().ok().filter(|value| (-1..=1).contains(value))?;
    let column = Column::numbered(fields.next()?.parse().ok()?)?;
    let position = Position::from_digits(fields.next().unwrap_or_default())?;
    let cell = position.landing(column);
    (cell != 0).then_some((position, Verdict { value, cell }))
}
