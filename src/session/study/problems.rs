//! Carries out a player's commands at a puzzle, a lesson or a retried mistake.

use std::sync::Arc;

use super::bookmarks::Bookmarks;
use super::opening::{ProblemOpener, start};
use super::progress::Progress;
use super::proving::prove;
use crate::learning::{Attempt, AttemptStatus, PuzzleFilter, PuzzleResult};
use crate::limits::Rate;
use crate::protocol::{
    Answer, ErrorCode, Event, Problem, ProblemSource, PuzzleMode, Refusal, Study, StudyCause, TableCommand,
    WantedPuzzle,
};
use crate::session::{Handled, Sequel, User};

pub(super) fn show(problem: Problem, cause: StudyCause) -> Handled {
    Handled::done(Sequel::Study(Study::Problem(Arc::new(problem)), cause))
}

fn leave_saying(text: &str) -> Handled {
    Handled::then(Answer::saying(text), Sequel::LeftStudy)
}

/// A player at a problem.
pub(super) struct AtProblem<'a> {
    pub(super) user: &'a User,
    pub(super) problem: &'a Problem,
}

impl AtProblem<'_> {
    /// Carries out a table command. `has_had_clue` says whether a first hint has been given in this position.
    pub(super) async fn act(&self, command: TableCommand, has_had_clue: bool) -> Result<Handled, Refusal> {
        let is_run = self.problem.source.run().is_some();
        match command {
            TableCommand::Move(_) | TableCommand::Hint if self.problem.has_ended() => {
                let must_repeat =
                    self.problem.is_lesson() && self.problem.attempt.status == AttemptStatus::Failed;
                let advice = if is_run {
                    "Type next to go on."
                } else if must_repeat {
                    "Type restart to try again."
                } else {
                    "Type restart to try again, or next to go on."
                };
                Err(ErrorCode::MatchOver.because(format!("This try is over. {advice}")))
            }
            TableCommand::Move(text) => self.judge_moves(&text).await,
            TableCommand::Hint => self.hint(has_had_clue).await,
            TableCommand::Restart(_) if is_run => {
                Err(ErrorCode::NotAllowed.because("In a run, you get only one try at each puzzle."))
            }
            TableCommand::Restart(_) => self.restart().await,
            TableCommand::Next => self.next().await,
            _ => {
                let overlay = self.problem.attempt.round.variant().game.overlay_in_list();
                let why =
                    format!("Here you can type a move, or {overlay}hint, solution, restart, next or leave.");
                Err(ErrorCode::NotAllowed.because(why))
            }
        }
    }

    /// One line can hold several moves, such as a whole turn of cards. Judging stops at the first wrong one.
    async fn judge_moves(&self, text: &str) -> Result<Handled, Refusal> {
        let mut attempt = self.problem.attempt.clone();
        let moves_before = attempt.round.moves().len();
        for play in attempt.round.read_moves(text)? {
            if attempt.status != AttemptStatus::Solving {
                break;
            }
            // An illegal move is refused here, so that it does not count as a failure.
            attempt.round.after(play)?;
            attempt = prove(self.user, move |prover| attempt.answer(play, prover)).await?;
        }
        attempt.answered_from = moves_before;
        self.store_and_show(attempt).await
    }

    async fn hint(&self, has_had_clue: bool) -> Result<Handled, Refusal> {
        self.take_help().await?;
        self.user.spend(Rate::EngineWork)?;
        let attempt = self.problem.attempt.clone();
        let advice = prove(self.user, move |prover| attempt.hint(has_had_clue, prover)).await?;
        Ok(Handled::done(Sequel::Show(Event::Advice(Arc::new(advice)))))
    }

    /// Records that the player gets help before the attempt has ended. A run allows none.
    pub(super) async fn take_help(&self) -> Result<(), Refusal> {
        match self.problem.source.run() {
            Some(_) if self.problem.has_ended() => Ok(()),
            Some(_) => Err(ErrorCode::NotAllowed
                .because("There is no help in a run. Make a move, or type solution and lose a life.")),
            None => Progress(self.user).record(&self.problem.source, PuzzleResult::Hinted).await.map(drop),
        }
    }

    /// What the player would lose by seeing the solution, if that is enough to ask first.
    pub(super) fn cost_of_solution(&self) -> Option<&'static str> {
        let learner = &self.user.identity.player.learner;
        let source = &self.problem.source;
        if source.day().is_some_and(|day| !learner.has_solved(day) && !learner.has_forfeited(day)) {
            return Some(
                "Once you have seen it, today's puzzle cannot add to your streak. After a hint, it still can.",
            );
        }
        (source.run().is_some() && !self.problem.has_ended()).then_some("In a run, that costs you a life.")
    }

    /// Gives up, and shows the solution.
    pub(super) async fn reveal(&self) -> Result<Handled, Refusal> {
        self.user.spend(Rate::EngineWork)?;
        let attempt = self.problem.attempt.clone();
        let attempt = prove(self.user, move |prover| attempt.solution(prover)).await?;
        let is_settled = self.problem.attempt.status == AttemptStatus::Solved
            || (self.problem.has_ended() && self.problem.source.run().is_some());
        if is_settled {
            // Looking at the solution neither takes back a success nor costs a second life.
            return Ok(show(Problem { attempt, ..self.problem.clone() }, StudyCause::Moved));
        }
        self.store_and_show(attempt).await
    }

    async fn restart(&self) -> Result<Handled, Refusal> {
        let problem = start(self.problem.source.clone())?;
        if !self.problem.has_ended() && !self.problem.attempt.saved_moves().is_empty() {
            Bookmarks(self.user).mark_problem(&problem).await;
        }
        Ok(show(problem, StudyCause::Asked))
    }

    async fn next(&self) -> Result<Handled, Refusal> {
        let is_last_step = self.problem.step().is_some_and(|(number, count)| number == count);
        let source = match (self.problem.source.clone(), self.problem.attempt.status) {
            (ProblemSource::Puzzle { mode: PuzzleMode::Run(_), .. }, AttemptStatus::Solving) => {
                return Err(
                    ErrorCode::NotYet.because("Make your move first, or type solution and lose a life.")
                );
            }
            (ProblemSource::Puzzle { puzzle, mode }, _) => {
                return Self::next_puzzle(ProblemOpener { user: self.user, previous: Some(puzzle) }, mode)
                    .await;
            }
            (ProblemSource::Lesson { .. }, AttemptStatus::Solving) => {
                return Err(
                    ErrorCode::NotYet.because("Make your move first. For help, type hint or solution.")
                );
            }
            (ProblemSource::Lesson { .. }, AttemptStatus::Failed) if self.problem.attempt.is_revealed => {
                return self.restart().await;
            }
            (ProblemSource::Lesson { .. }, AttemptStatus::Failed) => {
                let why = Answer::saying("Solve this step first. Here it is again.");
                return Ok(Handled::then(why, self.restart().await?.sequel));
            }
            (ProblemSource::Lesson { lesson, .. }, _) if is_last_step => {
                let following =
                    lesson.following().map(|next| format!(" For the next one, type: lesson {}", next.id));
                return Ok(leave_saying(&format!("That lesson is done.{}", following.unwrap_or_default())));
            }
            _ if is_last_step => return Ok(leave_saying("That was the last one.")),
            (ProblemSource::Lesson { lesson, step }, _) => ProblemSource::Lesson { lesson, step: step + 1 },
            (ProblemSource::Mistake { list, index }, _) => ProblemSource::Mistake { list, index: index + 1 },
        };
        Ok(show(start(source)?, StudyCause::Opened))
    }

    async fn next_puzzle(opener: ProblemOpener<'_>, mode: PuzzleMode) -> Result<Handled, Refusal> {
        let problem = match mode {
            PuzzleMode::Practice(filter) => opener.new_puzzle(filter).await?,
            PuzzleMode::Daily(_) => opener.new_puzzle(PuzzleFilter::default()).await?,
            PuzzleMode::Run(run) if run.is_over() => return Ok(leave_saying("The run is over.")),
            PuzzleMode::Run(run) => opener.next_in_run(run).await?,
            PuzzleMode::Failed(filter) => match opener.puzzle(WantedPuzzle::Failed(filter)).await {
                Err(Refusal { code: ErrorCode::NotYet, .. }) => {
                    return Ok(leave_saying("You have now solved every puzzle that you failed."));
                }
                opened => opened?,
            },
        };
        Ok(show(problem, StudyCause::Opened))
    }

    /// Stores the attempt's result, if it has one, and the player's place. Then it shows the attempt.
    async fn store_and_show(&self, attempt: Attempt) -> Result<Handled, Refusal> {
        let result = match attempt.status {
            AttemptStatus::Solving => None,
            AttemptStatus::Solved => Some(PuzzleResult::Solved),
            AttemptStatus::Failed if attempt.is_revealed => Some(PuzzleResult::Revealed),
            AttemptStatus::Failed => Some(PuzzleResult::Failed),
        };
        let progress = Progress(self.user);
        let mut problem = Problem { source: self.problem.source.clone(), attempt, standing: None };
        if let Some(result) = result {
            if let ProblemSource::Puzzle { mode: PuzzleMode::Run(run), .. } = &mut problem.source {
                *run = run.after_puzzle(result == PuzzleResult::Solved);
            }
            problem.standing = Some(progress.record(&problem.source, result).await?);
        }
        if let Some(lesson) = problem.finished_lesson() {
            progress.finish_lesson(lesson).await?;
        }
        Bookmarks(self.user).mark_problem(&problem).await;
        Ok(show(problem, StudyCause::Moved))
    }
}
