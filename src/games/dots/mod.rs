//! Dots and Boxes, from 2x2 to 8x8 boxes, for two to four players.

mod about;
mod chains;
mod coach;
mod coins;
mod control;
mod course;
mod duel;
mod edge;
mod engine;
mod fault;
mod ideas;
mod levels;
mod multiplayer;
mod nimstring;
mod proof;
mod reasons;
mod ropes;
mod rules;
mod sampler;
mod solver;
mod telling;
mod words;

#[cfg(test)]
mod tests;

pub(crate) use chains::{Chain, Chains};
pub use edge::{Direction, Edge};
pub use rules::Board;

/// A move names an edge.
pub type Move = Edge;
/// Nothing is hidden, so a view is the whole board.
pub type View = Board;
