//! Opens a puzzle, a lesson or a mistake, at the place where the player left off.

use std::sync::Arc;

use super::bookmarks::{Bookmark, Bookmarks, MistakePlace, RunPlace};
use super::progress::Progress;
use super::proving::prove;
use crate::games::GameKind;
use crate::learning::{Attempt, Day, Lesson, Puzzle, PuzzleChooser, PuzzleFilter, PuzzleId, Run, SavedMoves};
use crate::protocol::{ErrorCode, Paging, Problem, ProblemSource, PuzzleMode, Refusal, WantedPuzzle};
use crate::session::User;

/// How many of a player's matches show which games they know.
const RECENT_MATCHES: usize = 20;

fn nothing_to_solve() -> Refusal {
    ErrorCode::Unavailable.because("There is nothing to solve there.")
}

/// A fresh attempt at a problem.
pub(super) fn start(source: ProblemSource) -> Result<Problem, Refusal> {
    resume(source, &SavedMoves::default())
}

fn resume(source: ProblemSource, moves: &SavedMoves) -> Result<Problem, Refusal> {
    let attempt = Attempt::resumed(source.exercise().ok_or_else(nothing_to_solve)?, moves);
    Ok(Problem { source, attempt, standing: None })
}

/// Opens problems for one player.
#[derive(Clone, Copy)]
pub(super) struct ProblemOpener<'a> {
    pub(super) user: &'a User,
    /// The puzzle that this session showed last.
    pub(super) previous: Option<&'static Puzzle>,
}

impl ProblemOpener<'_> {
    pub(super) async fn puzzle(self, wanted: WantedPuzzle) -> Result<Problem, Refusal> {
        match wanted {
            WantedPuzzle::Daily => self.daily().await,
            WantedPuzzle::Run(game) => self.run(game).await,
            WantedPuzzle::Id(id) => self.by_id(id).await,
            WantedPuzzle::Failed(filter) => self.failed(filter).await,
            WantedPuzzle::Next(filter) => {
                let bookmark = Bookmarks(self.user).puzzle().await?;
                let last = bookmark.as_ref().and_then(|bookmark| Puzzle::find(bookmark.at));
                match last.zip(bookmark) {
                    Some((puzzle, Bookmark { moves, .. })) if !moves.is_empty() && filter.allows(puzzle) => {
                        resume(ProblemSource::Puzzle { puzzle, mode: PuzzleMode::Practice(filter) }, &moves)
                    }
                    _ => Self { previous: self.previous.or(last), ..self }.new_puzzle(filter).await,
                }
            }
        }
    }

    /// A puzzle near the player's rating, even if they have left another half solved.
    pub(super) async fn new_puzzle(self, filter: PuzzleFilter) -> Result<Problem, Refusal> {
        let puzzle = self.chooser().await?.next(filter, &mut rand::rng()).ok_or_else(nothing_to_solve)?;
        start(ProblemSource::Puzzle { puzzle, mode: PuzzleMode::Practice(filter) })
    }

    async fn by_id(self, id: PuzzleId) -> Result<Problem, Refusal> {
        let puzzle = Puzzle::find(id).ok_or_else(nothing_to_solve)?;
        self.known_puzzle(puzzle, PuzzleMode::Practice(PuzzleFilter::of_game(Some(puzzle.game)))).await
    }

    async fn failed(self, filter: PuzzleFilter) -> Result<Problem, Refusal> {
        let none =
            || ErrorCode::NotYet.because("You have no failed puzzle to try again. For a new one: puzzle");
        let puzzle = self.chooser().await?.oldest_failed(filter).ok_or_else(none)?;
        self.known_puzzle(puzzle, PuzzleMode::Failed(filter)).await
    }

    /// Today's puzzle counts as the daily one, however the player comes to it.
    async fn known_puzzle(self, puzzle: &'static Puzzle, mode: PuzzleMode) -> Result<Problem, Refusal> {
        if self.user.services.store.daily_puzzle(Day::today()).await? == Some(puzzle) {
            return self.daily().await;
        }
        let moves = moves_at(puzzle, Bookmarks(self.user).puzzle().await?);
        resume(ProblemSource::Puzzle { puzzle, mode }, &moves)
    }

    async fn daily(self) -> Result<Problem, Refusal> {
        let today = Day::today();
        let puzzle = self.user.services.store.daily_puzzle(today).await?.ok_or_else(nothing_to_solve)?;
        let source = ProblemSource::Puzzle { puzzle, mode: PuzzleMode::Daily(today) };
        let progress = Progress(self.user);
        if !progress.learner().has_solved(today) {
            return resume(source, &moves_at(puzzle, Bookmarks(self.user).daily().await?));
        }
        let Problem { source, attempt, .. } = start(source)?;
        let attempt = prove(self.user, move |prover| attempt.solved(prover)).await?;
        Ok(Problem { source, attempt, standing: Some(progress.standing(progress.learner(), Some(today))) })
    }

    async fn run(self, game: Option<GameKind>) -> Result<Problem, Refusal> {
        let Some(Bookmark { at: RunPlace { run, puzzle, has_ended }, moves }) =
            Bookmarks(self.user).run(game).await?
        else {
            let run = Run::new(game, Progress(self.user).learner().best_run(game));
            return Self { previous: None, ..self }.next_in_run(run).await;
        };
        match Puzzle::find(puzzle) {
            Some(puzzle) if !has_ended => {
                resume(ProblemSource::Puzzle { puzzle, mode: PuzzleMode::Run(run) }, &moves)
            }
            previous => Self { previous, ..self }.next_in_run(run).await,
        }
    }

    pub(super) async fn next_in_run(self, run: Run) -> Result<Problem, Refusal> {
        let puzzle = self.chooser().await?.for_run(run, &mut rand::rng()).ok_or_else(nothing_to_solve)?;
        let problem = start(ProblemSource::Puzzle { puzzle, mode: PuzzleMode::Run(run) })?;
        // Otherwise leaving and coming back would be a way to skip a puzzle.
        Bookmarks(self.user).mark_problem(&problem).await;
        Ok(problem)
    }

    async fn chooser(self) -> Result<PuzzleChooser, Refusal> {
        let store = &self.user.services.store;
        let today = Day::today();
        let me = self.user.id();
        let latest = store.history(me, Some(me), Paging { limit: RECENT_MATCHES, number: 1 }).await?.items;
        let unfinished = self.user.services.lobby.read(move |lobby| lobby.matches_of(me)).await?;
        let terms = latest.iter().map(|it| it.terms).chain(unfinished.iter().map(|it| it.terms));
        Ok(PuzzleChooser {
            history: store.puzzle_history(me).await?,
            last_board: latest.first().and_then(|it| Some((it.terms.game, it.terms.size?))),
            known_games: terms.map(|it| it.game).collect(),
            rating: Progress(self.user).learner().strength().points(),
            previous: self.previous,
            today,
            daily: store.daily_puzzle(today).await?.map(|daily| daily.id),
        })
    }

    /// Without a lesson, it opens the first that the player has not done.
    pub(super) async fn lesson(self, lesson: Option<&'static Lesson>) -> Result<Problem, Refusal> {
        let lesson = lesson.or(Progress(self.user).learner().next_lesson()).ok_or_else(nothing_to_solve)?;
        match Bookmarks(self.user).lesson(lesson).await? {
            Some(Bookmark { at: step, moves }) if step < lesson.steps.len() => {
                resume(ProblemSource::Lesson { lesson, step }, &moves)
            }
            _ => start(ProblemSource::Lesson { lesson, step: 0 }),
        }
    }

    /// The next mistake of the player's latest review or loss, or its first once all are done.
    pub(super) async fn mistake(self) -> Result<Problem, Refusal> {
        let no_review = || ErrorCode::NotYet.because("Ask for a review first, as in: review MATCH");
        let Bookmark { at: MistakePlace { list, index }, moves } =
            Bookmarks(self.user).mistakes().await?.ok_or_else(no_review)?;
        let Some(index) = index.checked_rem(list.mistakes.len()) else {
            let why = "That match has no mistake to try again. Retry leaves out those that were too hard to see, and \
                       those that did not change the result.";
            return Err(ErrorCode::NotAllowed.because(why));
        };
        resume(ProblemSource::Mistake { list: Arc::new(list), index }, &moves)
    }
}

/// The moves of a bookmark, if it is in this puzzle.
fn moves_at(puzzle: &Puzzle, bookmark: Option<Bookmark<PuzzleId>>) -> SavedMoves {
    bookmark.filter(|bookmark| bookmark.at == puzzle.id).map(|bookmark| bookmark.moves).unwrap_or_default()
}
