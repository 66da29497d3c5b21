//! Tic-Tac-Toe: three in a row on 3x3, four in a row on 4x4 and 5x5.

mod about;
mod blockade;
mod coach;
mod course;
mod engine;
mod levels;
mod lines;
mod rules;
mod solver;
mod words;

#[cfg(test)]
mod tests;

pub use rules::{Board, Cell};

/// A move names a cell.
pub type Move = Cell;
/// Nothing is hidden, so a view is the whole board.
pub type View = Board;
