//! Puzzles, lessons and the analysis board in JSON.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use super::table::{RoundStatus, SeatIndex, View};
use crate::games::{self, GameKind, Move, PlayerNames, Round, Square};
use crate::learning::{self, AttemptStatus, Learner, ThemeResult, ThemeResults};
use crate::protocol::{self, AnalysisBoard, command_after};

#[derive(Serialize, JsonSchema)]
pub(in crate::text) struct Position {
    game: &'static str,
    size: Option<String>,
    /// From the empty board.
    moves: Vec<String>,
    /// Empty unless you are to move.
    legal: Vec<String>,
    view: View,
    /// The chains and the safe edges in words, in a game that has them.
    chains: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Status {
    Solving,
    Solved,
    Failed,
}

#[derive(Serialize, JsonSchema)]
pub(in crate::text) struct Problem {
    /// A puzzle's number, a lesson's id, or the match in which a mistake was made.
    id: String,
    title: String,
    #[serde(flatten)]
    position: Position,
    you: SeatIndex,
    goal: String,
    /// The least value for your seat that meets the goal; null in a game with secrets.
    target: Option<i32>,
    status: Status,
    /// What to learn from it.
    text: Option<String>,
    /// In a lesson or among mistakes: which of `steps` this is, counting from 1.
    step: Option<usize>,
    steps: Option<usize>,
    /// Your puzzle rating, once the try has ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    rating: Option<i32>,
    /// By how much the try moved it, if it was rated.
    #[serde(skip_serializing_if = "Option::is_none")]
    change: Option<i32>,
    /// The id of its theme, once the try has ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    theme: Option<&'static str>,
    /// After a wrong move, the moves that punish it. They are also the last of `moves`.
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<Vec<String>>,
    /// After a wrong move, the boxes or cells that `text` speaks of.
    #[serde(skip_serializing_if = "Option::is_none")]
    highlights: Option<Vec<RowAndColumn>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    run: Option<Run>,
    /// The number of the daily puzzle.
    #[serde(skip_serializing_if = "Option::is_none")]
    number: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    streak: Option<u32>,
    /// A line to paste, which gives nothing away.
    #[serde(skip_serializing_if = "Option::is_none")]
    share: Option<String>,
    /// At the end of a lesson: the line that starts a match against the level that it beats.
    #[serde(skip_serializing_if = "Option::is_none")]
    command: Option<String>,
}

/// Both count from 0, at the top left.
pub(super) type RowAndColumn = [usize; 2];

#[derive(Serialize, JsonSchema)]
struct Run {
    solved: u32,
    lives: u32,
    /// Your best score, this run included.
    best: u32,
}

#[derive(Serialize, JsonSchema)]
pub(in crate::text) struct Themes {
    themes: Vec<Theme>,
    /// How many puzzles you have failed and not solved since.
    failed: usize,
}

#[derive(Serialize, JsonSchema)]
struct Theme {
    id: &'static str,
    game: &'static str,
    title: &'static str,
    /// The id of the lesson that teaches it.
    lesson: Option<&'static str>,
    /// How many puzzles it has.
    puzzles: usize,
    tried: u32,
    /// At the first try, and without a hint.
    solved: u32,
    /// In your own matches that you have reviewed.
    mistakes: u32,
    strongest: bool,
    weakest: bool,
}

#[derive(Serialize, JsonSchema)]
pub(in crate::text) struct Board {
    #[serde(flatten)]
    position: Position,
    status: RoundStatus,
    turn: Option<SeatIndex>,
    /// The seat that the computer plays after `versus`, and its level.
    computer: Option<SeatIndex>,
    level: Option<&'static str>,
    /// Every move that has been entered. After `undo` or `step`, `moves` is only the start of it.
    line: Vec<String>,
    /// The `ssh` line that opens this position. Null for your own unfinished match.
    share: Option<String>,
}

/// On the analysis board.
#[derive(Serialize, JsonSchema)]
pub(in crate::text) struct Opinion {
    /// For the seat to move; null unless it is proven.
    value: Option<i32>,
    /// The moves that are proven to keep a win or a draw, or in a lost position to lose by least.
    keeping: Vec<String>,
    /// For each legal move, its value for the seat that makes it; null unless it is proven.
    values: BTreeMap<String, Option<i32>>,
}

#[derive(Serialize, JsonSchema)]
pub(in crate::text) struct Lesson {
    id: &'static str,
    game: &'static str,
    title: &'static str,
    done: bool,
    /// The level that it teaches you to beat.
    beats: &'static str,
}

#[derive(Serialize, JsonSchema)]
pub(in crate::text) struct Learning {
    /// The ids of those that are done.
    lessons: Vec<&'static str>,
    puzzle_rating: Option<i32>,
    /// At the first try, and unaided.
    puzzles_solved: u32,
    /// Of daily puzzles.
    streak: u32,
    best_streak: u32,
}

pub(super) fn squares(squares: &[Square]) -> Vec<RowAndColumn> {
    squares.iter().map(|square| [square.row, square.col]).collect()
}

pub(super) fn names(moves: &[Move]) -> Vec<String> {
    moves.iter().map(Move::to_string).collect()
}

fn position(round: &Round, view: &games::View, legal: &[Move]) -> Position {
    Position {
        game: view.game().id(),
        size: round.variant().size.map(|size| size.to_string()),
        moves: view.moves(),
        legal: names(legal),
        view: View(view.json()),
        chains: view.tell("chains", &PlayerNames::default()),
    }
}

impl From<&protocol::Problem> for Problem {
    fn from(problem: &protocol::Problem) -> Self {
        let attempt = &problem.attempt;
        let standing = problem.standing.as_ref();
        let daily = standing.and_then(|it| it.daily.as_ref());
        let (step, steps) = problem.step().unzip();
        Self {
            id: problem.id(),
            title: problem.title(),
            position: position(&attempt.round, &attempt.view(), &attempt.legal()),
            you: attempt.exercise.you().into(),
            goal: attempt.exercise.goal(),
            target: attempt.exercise.target(),
            status: match attempt.status {
                AttemptStatus::Solving => Status::Solving,
                AttemptStatus::Solved => Status::Solved,
                AttemptStatus::Failed => Status::Failed,
            },
            text: problem.text(),
            step,
            steps,
            rating: standing.map(|it| it.rating),
            change: standing.and_then(|it| it.change),
            theme: problem.theme().map(|theme| theme.id),
            line: attempt.moves_up_to_mistake.map(|played| names(&attempt.round.moves()[played..])),
            highlights: attempt.explanation.as_ref().map(|it| squares(&it.highlights)),
            run: problem.source.run().map(|run| Run {
                solved: run.solved,
                lives: run.lives,
                best: run.best(),
            }),
            number: problem.source.day().map(learning::Day::number),
            streak: daily.map(|daily| daily.streak),
            share: daily.map(|daily| daily.share(false)),
            command: problem.finished_lesson().map(command_after),
        }
    }
}

impl From<&AnalysisBoard> for Board {
    fn from(analysis: &AnalysisBoard) -> Self {
        let board = &analysis.exploration;
        let status = board.round.status();
        let (computer, level) = board.opponent.unzip();
        Self {
            position: position(&board.round, &board.view(), &board.legal()),
            status: status.into(),
            turn: status.turn().map(Into::into),
            computer: computer.map(Into::into),
            level: level.map(|level| level.id()),
            line: names(&board.line),
            share: analysis.share(),
        }
    }
}

impl From<&learning::Opinion> for Opinion {
    fn from(opinion: &learning::Opinion) -> Self {
        let values = opinion.values.iter().map(|(play, value)| (play.to_string(), *value)).collect();
        Self { value: opinion.value, keeping: names(&opinion.keeping), values }
    }
}

impl From<&ThemeResults> for Themes {
    fn from(results: &ThemeResults) -> Self {
        let row = |&ThemeResult { theme, puzzles, tried, solved, mistakes }| Theme {
            id: theme.id,
            game: theme.game.id(),
            title: theme.title,
            lesson: theme.lesson,
            puzzles,
            tried,
            solved,
            mistakes,
            strongest: results.strongest() == Some(theme),
            weakest: results.weakest() == Some(theme),
        };
        Self { themes: results.themes.iter().map(row).collect(), failed: results.failed }
    }
}

pub(super) fn lessons(game: Option<GameKind>, learner: &Learner) -> Vec<Lesson> {
    let row = |lesson: &'static learning::Lesson| Lesson {
        id: &lesson.id,
        game: lesson.game.id(),
        title: &lesson.title,
        done: learner.has_done(lesson),
        beats: lesson.beats.id(),
    };
    learning::Lesson::of(game).map(row).collect()
}

impl From<&Learner> for Learning {
    fn from(learner: &Learner) -> Self {
        let done = learning::Lesson::of(None).filter(|lesson| learner.has_done(lesson));
        Self {
            lessons: done.map(|lesson| lesson.id.as_str()).collect(),
            puzzle_rating: learner.is_rated().then(|| learner.strength().points()),
            puzzles_solved: learner.solved,
            streak: learner.streak(learning::Day::today()),
            best_streak: learner.daily.best_streak,
        }
    }
}
