//! Keeps a player's place in whatever they study, so that leaving or losing the link costs no work.
//!
//! Bookmarks are stored as JSON, so their names and field names are part of the format.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::games::GameKind;
use crate::learning::{AttemptStatus, Exploration, Lesson, PuzzleId, Run, SavedMoves, SavedPosition};
use crate::protocol::{AnalysisBoard, MatchId, MistakeList, Problem, ProblemSource, PuzzleMode, Refusal};
use crate::session::User;

/// A place in a series of problems, and the moves that have been made there.
#[derive(Serialize, Deserialize)]
pub(super) struct Bookmark<Place> {
    pub(super) at: Place,
    pub(super) moves: SavedMoves,
}

#[derive(Serialize, Deserialize)]
pub(super) struct RunPlace {
    pub(super) run: Run,
    pub(super) puzzle: PuzzleId,
    /// The puzzle has ended, and the run includes its result.
    pub(super) has_ended: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) struct MistakePlace {
    pub(super) list: MistakeList,
    pub(super) index: usize,
}

#[derive(Serialize, Deserialize)]
pub(super) struct BoardBookmark {
    pub(super) start: SavedPosition,
    /// The end of the line.
    end: SavedPosition,
    /// How many of the line's moves were shown.
    shown: usize,
    /// The ends of the lines that it replaced.
    replaced: Vec<SavedPosition>,
    pub(super) own_match: Option<MatchId>,
}

impl BoardBookmark {
    pub(super) fn exploration(&self) -> Option<Exploration> {
        let mut exploration = Exploration::new(self.end.round()?);
        exploration.start = self.start.round()?;
        exploration.go_to(exploration.after(self.shown)?);
        exploration.replaced = self.replaced.iter().filter_map(|end| Some(end.round()?.moves())).collect();
        Some(exploration)
    }
}

const PUZZLE: &str = "puzzle";
const DAILY: &str = "daily";
const MISTAKES: &str = "mistakes";
const BOARD: &str = "board";

fn lesson_name(lesson: &Lesson) -> String {
    format!("lesson {}", lesson.id)
}

fn match_board_name(id: MatchId) -> String {
    format!("board {id}")
}

fn run_name(game: Option<GameKind>) -> String {
    format!("run {}", game.map_or("all", GameKind::id))
}

/// One player's bookmarks.
#[derive(Clone, Copy)]
pub(super) struct Bookmarks<'a>(pub(super) &'a User);

impl Bookmarks<'_> {
    /// The puzzle at which the player last moved, other than in a run or the daily one.
    pub(super) async fn puzzle(self) -> Result<Option<Bookmark<PuzzleId>>, Refusal> {
        self.get(PUZZLE).await
    }

    pub(super) async fn daily(self) -> Result<Option<Bookmark<PuzzleId>>, Refusal> {
        self.get(DAILY).await
    }

    pub(super) async fn run(self, game: Option<GameKind>) -> Result<Option<Bookmark<RunPlace>>, Refusal> {
        self.get(run_name(game)).await
    }

    /// The step to go on with, counting from 0.
    pub(super) async fn lesson(self, lesson: &Lesson) -> Result<Option<Bookmark<usize>>, Refusal> {
        self.get(lesson_name(lesson)).await
    }

    pub(super) async fn mistakes(self) -> Result<Option<Bookmark<MistakePlace>>, Refusal> {
        self.get(MISTAKES).await
    }

    /// The analysis board on which the player last moved.
    pub(super) async fn board(self) -> Result<Option<BoardBookmark>, Refusal> {
        self.get(BOARD).await
    }

    /// The player's analysis of one of their own matches of days.
    pub(super) async fn match_board(self, id: MatchId) -> Result<Option<BoardBookmark>, Refusal> {
        self.get(match_board_name(id)).await
    }

    /// Marks where the player would go on from, now that the problem stands as it does.
    pub(super) async fn mark_problem(self, problem: &Problem) {
        let has_ended = problem.has_ended();
        let moves = if has_ended { SavedMoves::default() } else { problem.attempt.saved_moves() };
        let solved = usize::from(problem.attempt.status == AttemptStatus::Solved);
        match &problem.source {
            ProblemSource::Puzzle { puzzle, mode } => match *mode {
                PuzzleMode::Run(run) if run.is_over() => self.remove(run_name(run.game)).await,
                PuzzleMode::Run(run) => {
                    let at = RunPlace { run, puzzle: puzzle.id, has_ended };
                    self.set(run_name(run.game), &Bookmark { at, moves }).await;
                }
                PuzzleMode::Daily(_) => self.set(DAILY, &Bookmark { at: puzzle.id, moves }).await,
                _ => self.set(PUZZLE, &Bookmark { at: puzzle.id, moves }).await,
            },
            ProblemSource::Lesson { lesson, .. } if problem.finished_lesson().is_some() => {
                self.remove(lesson_name(lesson)).await;
            }
            ProblemSource::Lesson { lesson, step } => {
                self.set(lesson_name(lesson), &Bookmark { at: step + solved, moves }).await;
            }
            ProblemSource::Mistake { list, index } => {
                let at = MistakePlace { list: MistakeList::clone(list), index: index + solved };
                self.set(MISTAKES, &Bookmark { at, moves }).await;
            }
        }
    }

    /// Makes these the mistakes that `retry` opens. If it opens these already, the player keeps their place.
    pub(super) async fn mark_mistakes(self, list: MistakeList) {
        if self.mistakes().await.ok().flatten().is_some_and(|bookmark| bookmark.at.list == list) {
            return;
        }
        let at = MistakePlace { list, index: 0 };
        self.set(MISTAKES, &Bookmark { at, moves: SavedMoves::default() }).await;
    }

    pub(super) async fn mark_board(self, board: &AnalysisBoard) {
        let Exploration { round, line, start, replaced, .. } = &board.exploration;
        let bookmark = BoardBookmark {
            start: SavedPosition::new(start.variant(), &start.moves()),
            end: SavedPosition::new(round.variant(), line),
            shown: round.moves().len(),
            replaced: replaced.iter().map(|line| SavedPosition::new(round.variant(), line)).collect(),
            own_match: board.own_match,
        };
        if let Some(id) = board.own_match {
            self.set(match_board_name(id), &bookmark).await;
        }
        self.set(BOARD, &bookmark).await;
    }

    async fn get<T: DeserializeOwned>(self, name: impl Into<String>) -> Result<Option<T>, Refusal> {
        Ok(self.0.services.store.bookmark(self.0.id(), name.into()).await?)
    }

    /// A player can go on studying while the disk is full or no more guests can be stored, so this cannot fail.
    async fn set(self, name: impl Into<String>, state: &impl Serialize) {
        if self.0.save().await.is_ok() {
            let _ = self.0.services.store.set_bookmark(self.0.id(), name.into(), state).await;
        }
    }

    async fn remove(self, name: String) {
        let _ = self.0.services.store.remove_bookmark(self.0.id(), name).await;
    }
}
