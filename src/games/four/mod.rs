//! Four in a Row: discs fall down seven columns of six rows, and four in a line win.

mod about;
mod book;
#[cfg(feature = "internals")]
mod book_maker;
mod coach;
mod course;
mod engine;
mod follow_up;
mod grid;
mod habits;
mod levels;
mod ordering;
mod perfect;
mod position;
mod reasons;
mod rules;
mod solver;
mod tactics;
mod words;

#[cfg(test)]
mod tests;

#[cfg(feature = "internals")]
pub use book_maker::continue_book;
pub use grid::{COLUMNS, Cell, Column, ROWS};
pub use rules::Board;

/// A move names a column.
pub type Move = Column;
/// Nothing is hidden, so a view is the whole board.
pub type View = Board;
