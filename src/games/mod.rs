//! The rules of every game, what each seat sees of it, and the computer that plays it.
//!
//! A [`Round`] is the whole state, secrets included. Players and engines get only a [`View`].
//! Nothing here does I/O or needs a runtime, and all randomness comes from the caller.
//!
//! ```
//! use parlor::games::{Budget, GameKind, Level, Round, Seat, Status, Variant};
//!
//! let variant = Variant { game: GameKind::TicTacToe, size: None, seats: 2 };
//! let mut round = Round::new(variant, Seat::FIRST)?;
//! for (seat, cell) in [(0, "1"), (1, "4"), (0, "2"), (1, "5")] {
//!     round.play(Seat::new(seat), round.parse_move(cell)?)?;
//! }
//!
//! let view = round.view(Some(Seat::FIRST));
//! let play = view.choose(Level::Hard, Budget::nodes(10_000), &mut rand::rng()).ok_or("no move")?;
//! assert_eq!(play.to_string(), "3");
//!
//! round.play(Seat::FIRST, play)?;
//! assert_eq!(round.status(), Status::Won(Seat::FIRST));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![warn(missing_docs)]

mod about;
mod analysis;
mod bits;
mod budget;
mod course;
mod erase;
mod game;
mod kind;
mod level;
mod memo;
mod names;
mod record;
mod review;
mod seat;
mod size;
mod symmetry;
mod text;
pub(crate) mod typing;

pub mod dots;
pub mod four;
pub mod three;
pub mod tictactoe;

pub(crate) use about::Overlay;
pub use analysis::{Analysis, analyze, analyze_at_level};
pub use budget::Budget;
pub(crate) use budget::Search;
pub(crate) use coach::{Clue, Explanation, Square};
pub(crate) use course::Theme;
#[cfg(any(test, feature = "internals"))]
pub(crate) use course::{PuzzleBoard, PuzzleRecipe, RightMove};
pub use game::{Hint, Illegal};
pub use kind::{Rules, Variant};
pub use level::{Level, Rung};
pub use names::PlayerNames;
pub(crate) use oversight::Threat;
pub(crate) use prover::Prover;
pub use review::{Idea, Review, Step};
pub(crate) use reviewer::Reviewer;
pub use seat::{MAX_SEATS, Seat, Status};
pub use size::Size;
#[cfg(any(test, feature = "internals"))]
pub(crate) use symmetry::Diagram;
pub(crate) use text::list;

erase::games! {
    /// Tic-Tac-Toe.
    TicTacToe => tictactoe::Board,
    /// Dots and Boxes.
    Dots => dots::Board,
    /// Three of a Kind.
    Three => three::Table,
    /// Four in a Row.
    Four => four::Board,
}

// After the list, which defines the macro that they use.
mod coach;
mod oversight;
mod position;
mod prover;
mod reviewer;
mod view;

#[cfg(test)]
mod tests;
