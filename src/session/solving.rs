//! Puzzles, lessons and retried mistakes: choosing one, judging its moves, and keeping the player's progress.

use std::sync::Arc;

use super::studying::shows;
use super::{Handled, Sequel, Session};
use crate::learning::{Attempt, AttemptStatus, Day, Learner, Lesson, Puzzle, PuzzleResult};
use crate::limits::Rate;
use crate::lobby::IdentityChange;
use crate::protocol::{
    Answer, ErrorCode, Event, Problem, ProblemSource, PuzzleStanding, Refusal, Study, StudyCause,
    TableCommand, WantedPuzzle,
};

fn present(source: ProblemSource, cause: StudyCause) -> Result<Handled, Refusal> {
    let exercise = match &source {
        ProblemSource::Puzzle { puzzle, .. } => puzzle.exercise(),
        ProblemSource::Lesson { lesson, step } => lesson.exercise(*step),
        ProblemSource::Mistake { reviewed, index } => reviewed.exercise(*index),
    };
    let attempt = Attempt::new(exercise.ok_or_else(nothing_to_solve)?);
    Ok(shows(Study::Problem(Arc::new(Problem { source, attempt, standing: None })), cause))
}

fn nothing_to_solve() -> Refusal {
    ErrorCode::Unavailable.because("There is nothing to solve there.")
}

impl Session {
    fn learner(&self) -> &Learner {
        &self.user.identity.player.learner
    }

    pub(super) async fn open_puzzle(&self, wanted: WantedPuzzle) -> Result<Handled, Refusal> {
        let today = Day::today();
        let daily = Puzzle::of_day(today);
        let puzzle = match wanted {
            WantedPuzzle::Daily => daily,
            WantedPuzzle::Id(id) => Puzzle::find(id),
            WantedPuzzle::Next(game) => {
                let (mut tried, ratings) =
                    self.user.services.store.puzzle_choices(self.user.id().account()).await?;
                tried.extend(self.studying.guest_tried.iter().copied().chain(daily.map(|daily| daily.id)));
                Puzzle::near(self.learner().strength().points(), game, (&tried, &ratings), &mut rand::rng())
            }
        };
        let day = (puzzle == daily).then_some(today);
        present(
            ProblemSource::Puzzle { puzzle: puzzle.ok_or_else(nothing_to_solve)?, day },
            StudyCause::Opened,
        )
    }

    pub(super) fn open_lesson(&self, lesson: Option<&'static Lesson>) -> Result<Handled, Refusal> {
        let lesson = lesson.or(self.learner().next_lesson()).ok_or_else(nothing_to_solve)?;
        present(ProblemSource::Lesson { lesson, step: 0 }, StudyCause::Opened)
    }

    pub(super) fn open_mistakes(&self) -> Result<Handled, Refusal> {
        let reviewed = self.studying.review.clone();
        let reviewed = reviewed
            .ok_or_else(|| ErrorCode::NotYet.because("Ask for a review first, as in: review MATCH"))?;
        if reviewed.mistakes().is_empty() {
            return Err(ErrorCode::NotAllowed.because("That review proved no mistake of yours."));
        }
        present(ProblemSource::Mistake { reviewed, index: 0 }, StudyCause::Opened)
    }

    pub(super) async fn act_at_problem(
        &mut self,
        problem: &Problem,
        command: TableCommand,
    ) -> Result<Handled, Refusal> {
        let attempt = problem.attempt.clone();
        match command {
            TableCommand::Move(_) | TableCommand::Hint if attempt.status != AttemptStatus::Solving => {
                Err(ErrorCode::MatchOver.because("This try is over. Type restart for another, or next."))
            }
            TableCommand::Move(text) => {
                // A turn of cards can be typed in one line. It stops at the first wrong move.
                let mut attempt = attempt;
                let from = attempt.round.moves().len();
                for play in attempt.round.read_moves(&text)? {
                    if attempt.status == AttemptStatus::Solving {
                        attempt.round.after(play)?;
                        attempt = self.prove(move |prover| attempt.answer(play, prover)).await?;
                    }
                }
                attempt.answered_from = from;
                self.go_on(problem, attempt).await
            }
            TableCommand::Hint => {
                self.user.spend(Rate::EngineWork)?;
                let advice = self.prove(move |prover| attempt.hint(prover)).await?;
                self.record(&problem.source, PuzzleResult::Hinted).await?;
                Ok(Handled::then(Answer::DONE, Sequel::Show(Event::Advice(Arc::new(advice)))))
            }
            TableCommand::Restart(_) => present(problem.source.clone(), StudyCause::Asked),
            TableCommand::Next => self.next_problem(problem).await,
            _ => Err(ErrorCode::NotAllowed
                .because("Here you can move, hint, chains, solution, restart, next or leave.")),
        }
    }

    pub(super) async fn reveal(&mut self, problem: &Problem) -> Result<Handled, Refusal> {
        self.user.spend(Rate::EngineWork)?;
        let attempt = problem.attempt.clone();
        let attempt = self.prove(move |prover| attempt.solution(prover)).await?;
        self.go_on(problem, attempt).await
    }

    async fn next_problem(&self, problem: &Problem) -> Result<Handled, Refusal> {
        let is_last = problem.step().is_some_and(|(number, count)| number == count);
        let source = match (problem.source.clone(), problem.attempt.status) {
            (ProblemSource::Puzzle { day: Some(_), .. }, _) => {
                return self.open_puzzle(WantedPuzzle::Next(None)).await;
            }
            (ProblemSource::Puzzle { puzzle, .. }, _) => {
                return self.open_puzzle(WantedPuzzle::Next(Some(puzzle.game))).await;
            }
            (ProblemSource::Lesson { .. }, AttemptStatus::Solving) => {
                return Err(
                    ErrorCode::NotYet.because("Make your move first. For help, type hint or solution.")
                );
            }
            (again @ ProblemSource::Lesson { .. }, AttemptStatus::Failed) => {
                return present(again, StudyCause::Asked);
            }
            _ if is_last => {
                return Ok(Handled::then(Answer::saying("That was the last one."), Sequel::LeftStudy));
            }
            (ProblemSource::Lesson { lesson, step }, _) => ProblemSource::Lesson { lesson, step: step + 1 },
            (ProblemSource::Mistake { reviewed, index }, _) => {
                ProblemSource::Mistake { reviewed, index: index + 1 }
            }
        };
        present(source, StudyCause::Opened)
    }

    /// Stores whatever the attempt has come to, and then shows it.
    async fn go_on(&mut self, before: &Problem, attempt: Attempt) -> Result<Handled, Refusal> {
        let result = match attempt.status {
            AttemptStatus::Solving => None,
            AttemptStatus::Solved => Some(PuzzleResult::Solved),
            AttemptStatus::Failed if attempt.is_revealed => Some(PuzzleResult::Revealed),
            AttemptStatus::Failed => Some(PuzzleResult::Failed),
        };
        let mut problem = Problem { source: before.source.clone(), attempt, standing: None };
        if let Some(result) = result {
            problem.standing = Some(self.record(&problem.source, result).await?);
        }
        if let Some(lesson) = problem.finished_lesson() {
            let mut learner = self.learner().clone();
            match self.user.id().account() {
                Some(account) => learner = self.user.services.store.finish_lesson(account, lesson).await?,
                None => learner.finish(lesson),
            }
            self.keep(learner).await?;
        }
        Ok(shows(Study::Problem(Arc::new(problem)), StudyCause::Moved))
    }

    /// Only puzzles are rated.
    pub(super) async fn record(
        &mut self,
        source: &ProblemSource,
        result: PuzzleResult,
    ) -> Result<PuzzleStanding, Refusal> {
        let ProblemSource::Puzzle { puzzle, day } = *source else {
            return Ok(PuzzleStanding {
                rating: self.learner().strength().points(),
                change: None,
                daily: None,
                is_daily_forfeited: false,
            });
        };
        let services = self.user.services.clone();
        let me = self.user.id();
        let [before, after] = match me.account() {
            Some(account) => services.store.record_puzzle(account, puzzle, day, result).await?,
            // A guest is rated against the puzzle, but cannot move its rating.
            None => {
                let is_first = !self.studying.guest_tried.contains(&puzzle.id);
                let strength = services.store.puzzle_strength(puzzle).await?;
                let mut after = self.learner().clone();
                after.record(result, is_first.then_some(strength), day);
                if is_first {
                    self.studying.guest_tried.push(puzzle.id);
                }
                [self.learner().clone(), after]
            }
        };
        let rating = after.strength().points();
        let change = (before.strength() != after.strength()).then(|| rating - before.strength().points());
        let daily = day.map(|day| (after.streak(day), self.share_line(&after, day)));
        let newly_solved = day.filter(|day| after.has_solved(*day) && !before.has_solved(*day));
        let is_daily_forfeited = day.is_some_and(|day| after.has_forfeited(day));
        self.keep(after).await?;
        // The try itself is stored, so a count that cannot be is no reason to refuse it.
        if let Some(day) = newly_solved
            && let Ok(solvers) = services.store.add_solver(day).await
        {
            services.lobby.daily_solved(me, day, solvers).await;
        }
        Ok(PuzzleStanding { rating, change, daily, is_daily_forfeited })
    }

    async fn keep(&self, learner: Learner) -> Result<(), Refusal> {
        self.user.services.lobby.change(self.user.id(), IdentityChange::Learner(Arc::new(learner))).await
    }

    fn share_line(&self, learner: &Learner, day: Day) -> String {
        let how = match learner.how_solved(day) {
            Some(how) => format!("solved {how}, streak {}", learner.streak(day)),
            None => "it stumped me".to_owned(),
        };
        let line = self.user.services.address(self.user.request.reached).line_running("puzzle daily");
        format!("Parlor puzzle {day}: {how}. Try it: {line}")
    }
}
