//! Lessons, puzzles and the analysis board. Like `games`, it is pure: whoever calls it brings the engine's
//! budget and the date.

mod advice;
mod attempt;
mod choosing;
mod daily;
mod day;
mod exploration;
#[cfg(any(test, feature = "internals"))]
pub(crate) mod generator;
mod learner;
mod lessons;
mod puzzles;
mod saved;
#[cfg(test)]
mod tests;
mod themes;

pub(crate) use advice::{Advice, AdviceKind, Opinion};
pub(crate) use attempt::{Attempt, AttemptStatus, Exercise};
pub(crate) use choosing::{Failure, PuzzleChooser, PuzzleFilter, PuzzleHistory, Run};
pub(crate) use daily::{DailyRecord, TryMark};
pub(crate) use day::Day;
pub(crate) use exploration::Exploration;
pub(crate) use learner::{Learner, PuzzleResult, Strength};
pub(crate) use lessons::Lesson;
pub(crate) use puzzles::{Puzzle, PuzzleId};
pub(crate) use saved::{PastMistake, SavedMoves, SavedPosition};
pub(crate) use themes::{ThemeResult, ThemeResults};
