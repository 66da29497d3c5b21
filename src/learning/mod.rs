//! Lessons, puzzles and the analysis board. Like `games`, it is pure: whoever calls it brings the engine's
//! budget and the date.

mod attempt;
mod exploration;
#[cfg(any(test, feature = "internals"))]
pub(crate) mod generator;
mod learner;
mod lessons;
mod puzzles;
#[cfg(test)]
mod tests;

pub(crate) use attempt::{Attempt, AttemptStatus, Exercise};
pub(crate) use exploration::{Advice, Exploration, Opinion};
pub(crate) use learner::{Day, Learner, PuzzleResult, Strength};
pub(crate) use lessons::Lesson;
pub(crate) use puzzles::{Puzzle, PuzzleId};

/// A value for a seat, as what follows "you" or a name in the plural: "win by 3", "draw" or "lose".
fn result_in_words(value: i32, game: crate::games::GameKind) -> String {
    let margin = if game.has_margins() { format!(" by {}", value.abs()) } else { String::new() };
    match value {
        0 => "draw".to_owned(),
        1.. => format!("win{margin}"),
        _ => format!("lose{margin}"),
    }
}
