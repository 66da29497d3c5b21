//! What must hold in every game. Each test goes through [`GameKind::ALL`](crate::games::GameKind::ALL), so a new
//! game is checked without being named here. `learning/tests/conformance.rs` does the same for lessons and puzzles.

mod boards;
mod engines;
mod levels;
mod rounds;
mod symmetries;
