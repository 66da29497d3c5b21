//! Puzzles, lessons and retried mistakes: choosing one, and judging its moves.

use std::sync::Arc;

use super::progress::Progress;
use super::proving::prove;
use crate::learning::{Attempt, AttemptStatus, Day, Lesson, Puzzle, PuzzleResult};
use crate::limits::Rate;
use crate::protocol::{
    Answer, ErrorCode, Event, Problem, ProblemSource, Refusal, Reviewed, Study, StudyCause, TableCommand,
    WantedPuzzle,
};
use crate::session::{Handled, Sequel};

fn show(problem: Problem, cause: StudyCause) -> Handled {
    Handled::done(Sequel::Study(Study::Problem(Arc::new(problem)), cause))
}

/// Starts a fresh attempt at a problem.
fn start(source: ProblemSource, cause: StudyCause) -> Result<Handled, Refusal> {
    let exercise = match &source {
        ProblemSource::Puzzle { puzzle, .. } => puzzle.exercise(),
        ProblemSource::Lesson { lesson, step } => lesson.exercise(*step),
        ProblemSource::Mistake { reviewed, index } => reviewed.exercise(*index),
    };
    let attempt = Attempt::new(exercise.ok_or_else(nothing_to_solve)?);
    Ok(show(Problem { source, attempt, standing: None }, cause))
}

fn nothing_to_solve() -> Refusal {
    ErrorCode::Unavailable.because("There is nothing to solve there.")
}

/// Opens the first mistake that the player's latest review found.
pub(super) fn open_mistakes(last_review: Option<Arc<Reviewed>>) -> Result<Handled, Refusal> {
    let Some(reviewed) = last_review else {
        return Err(ErrorCode::NotYet.because("Ask for a review first, as in: review MATCH"));
    };
    if reviewed.mistakes().is_empty() {
        return Err(ErrorCode::NotAllowed.because("That review proved no mistake of yours."));
    }
    start(ProblemSource::Mistake { reviewed, index: 0 }, StudyCause::Opened)
}

/// Carries out a player's commands at problems, and keeps their progress up to date.
pub(super) struct Problems<'a>(pub(super) Progress<'a>);

impl Problems<'_> {
    pub(super) async fn open_puzzle(&self, wanted: WantedPuzzle) -> Result<Handled, Refusal> {
        let today = Day::today();
        let daily = Puzzle::of_day(today);
        let puzzle = match wanted {
            WantedPuzzle::Daily => daily,
            WantedPuzzle::Id(id) => Puzzle::find(id),
            WantedPuzzle::Next(game) => self.0.choose_puzzle(game, daily).await?,
        };
        let day = (puzzle == daily).then_some(today);
        let puzzle = puzzle.ok_or_else(nothing_to_solve)?;
        start(ProblemSource::Puzzle { puzzle, day }, StudyCause::Opened)
    }

    /// Without a lesson, it opens the first that the player has not done.
    pub(super) fn open_lesson(&self, lesson: Option<&'static Lesson>) -> Result<Handled, Refusal> {
        let lesson = lesson.or(self.0.learner().next_lesson()).ok_or_else(nothing_to_solve)?;
        start(ProblemSource::Lesson { lesson, step: 0 }, StudyCause::Opened)
    }

    /// Carries out a table command at a problem.
    pub(super) async fn act(&self, problem: &Problem, command: TableCommand) -> Result<Handled, Refusal> {
        match command {
            TableCommand::Move(_) | TableCommand::Hint
                if problem.attempt.status != AttemptStatus::Solving =>
            {
                Err(ErrorCode::MatchOver.because("This try is over. Type restart for another, or next."))
            }
            TableCommand::Move(text) => self.judge_moves(problem, &text).await,
            TableCommand::Hint => self.hint(problem).await,
            TableCommand::Restart(_) => start(problem.source.clone(), StudyCause::Asked),
            TableCommand::Next => self.next(problem).await,
            _ => Err(ErrorCode::NotAllowed
                .because("Here you can move, hint, chains, solution, restart, next or leave.")),
        }
    }

    /// One line can hold several moves, such as a whole turn of cards. Judging stops at the first wrong one.
    async fn judge_moves(&self, problem: &Problem, text: &str) -> Result<Handled, Refusal> {
        let mut attempt = problem.attempt.clone();
        let moves_before = attempt.round.moves().len();
        for play in attempt.round.read_moves(text)? {
            if attempt.status != AttemptStatus::Solving {
                break;
            }
            // An illegal move is refused here, so that it does not count as a failure.
            attempt.round.after(play)?;
            attempt = prove(self.0.user, move |prover| attempt.answer(play, prover)).await?;
        }
        attempt.answered_from = moves_before;
        self.store_and_show(problem, attempt).await
    }

    async fn hint(&self, problem: &Problem) -> Result<Handled, Refusal> {
        self.0.user.spend(Rate::EngineWork)?;
        let attempt = problem.attempt.clone();
        let advice = prove(self.0.user, move |prover| attempt.hint(prover)).await?;
        self.0.record(&problem.source, PuzzleResult::Hinted).await?;
        Ok(Handled::done(Sequel::Show(Event::Advice(Arc::new(advice)))))
    }

    /// Gives up, and shows the solution.
    pub(super) async fn reveal(&self, problem: &Problem) -> Result<Handled, Refusal> {
        self.0.user.spend(Rate::EngineWork)?;
        let attempt = problem.attempt.clone();
        let solved = prove(self.0.user, move |prover| attempt.solution(prover)).await?;
        self.store_and_show(problem, solved).await
    }

    async fn next(&self, problem: &Problem) -> Result<Handled, Refusal> {
        let is_last_step = problem.step().is_some_and(|(number, count)| number == count);
        let source = match (problem.source.clone(), problem.attempt.status) {
            (ProblemSource::Puzzle { puzzle, day }, _) => {
                // After the daily puzzle comes one of any game, and after another puzzle one of the same game.
                let game = day.is_none().then_some(puzzle.game);
                return self.open_puzzle(WantedPuzzle::Next(game)).await;
            }
            (ProblemSource::Lesson { .. }, AttemptStatus::Solving) => {
                return Err(
                    ErrorCode::NotYet.because("Make your move first. For help, type hint or solution.")
                );
            }
            (same_step @ ProblemSource::Lesson { .. }, AttemptStatus::Failed) => {
                return start(same_step, StudyCause::Asked);
            }
            _ if is_last_step => {
                return Ok(Handled::then(Answer::saying("That was the last one."), Sequel::LeftStudy));
            }
            (ProblemSource::Lesson { lesson, step }, _) => ProblemSource::Lesson { lesson, step: step + 1 },
            (ProblemSource::Mistake { reviewed, index }, _) => {
                ProblemSource::Mistake { reviewed, index: index + 1 }
            }
        };
        start(source, StudyCause::Opened)
    }

    /// Stores the attempt's result, if it has one, and then shows the attempt.
    async fn store_and_show(&self, before: &Problem, attempt: Attempt) -> Result<Handled, Refusal> {
        let result = match attempt.status {
            AttemptStatus::Solving => None,
            AttemptStatus::Solved => Some(PuzzleResult::Solved),
            AttemptStatus::Failed if attempt.is_revealed => Some(PuzzleResult::Revealed),
            AttemptStatus::Failed => Some(PuzzleResult::Failed),
        };
        let mut problem = Problem { source: before.source.clone(), attempt, standing: None };
        if let Some(result) = result {
            problem.standing = Some(self.0.record(&problem.source, result).await?);
        }
        if let Some(lesson) = problem.finished_lesson() {
            self.0.finish_lesson(lesson).await?;
        }
        Ok(show(problem, StudyCause::Moved))
    }
}
