//! Lessons, puzzles and the analysis board. A study needs no table: the session holds it, and sends it the table
//! commands while it is open.

mod board;
pub(crate) mod fair_advice;
mod problems;
mod progress;
mod proving;

use std::sync::Arc;

pub(crate) use self::board::computer_reply;
use self::problems::Problems;
use self::progress::Progress;
use super::{Handled, Places, Sequel, User};
use crate::learning::{Exploration, PuzzleResult};
use crate::limits::Rate;
use crate::protocol::{
    Answer, ErrorCode, Event, ExploreFrom, Refusal, Reviewed, Study, StudyCause, StudyCommand, TableCommand,
    details, words,
};

/// The study that a session has open, and what it remembers between studies.
#[derive(Default)]
pub(crate) struct Studies {
    open: Option<Study>,
    /// The latest review, for `retry`.
    last_review: Option<Arc<Reviewed>>,
}

impl Studies {
    pub(crate) fn open(&self) -> Option<&Study> {
        self.open.as_ref()
    }

    pub(crate) fn set_open(&mut self, study: Study) {
        self.open = Some(study);
    }

    /// Says whether a study was open.
    pub(crate) fn close(&mut self) -> bool {
        self.open.take().is_some()
    }

    pub(crate) fn remember_review(&mut self, reviewed: &Arc<Reviewed>) {
        self.last_review = Some(Arc::clone(reviewed));
    }

    /// Carries out a command that opens a study, or that only a study knows.
    pub(crate) async fn carry_out(
        &mut self,
        user: &User,
        places: &Places,
        command: StudyCommand,
    ) -> Result<Handled, Refusal> {
        user.spend(Rate::Query)?;
        if places.is_on_the_clock() {
            return Err(
                ErrorCode::NotAllowed.because("Your clock is running. Finish the match, or leave it first.")
            );
        }
        let problems = Problems(Progress { user });
        match (command, &self.open) {
            (StudyCommand::Puzzle(wanted), _) => problems.open_puzzle(wanted).await,
            (StudyCommand::Lesson(lesson), _) => problems.open_lesson(lesson),
            (StudyCommand::Retry, _) => problems::open_mistakes(self.last_review.clone()),
            (StudyCommand::Solution, Some(Study::Problem(problem))) => problems.reveal(problem).await,
            (StudyCommand::Solution, _) => {
                Err(ErrorCode::NotAtTable.because("You are not at a puzzle. Start one with: puzzle"))
            }
            (StudyCommand::Explore(from), open) => {
                if let (ExploreFrom::Here, Some(Study::Problem(problem))) = (&from, open) {
                    // The analysis board can tell the solution, so opening it counts as a hint.
                    problems.0.record(&problem.source, PuzzleResult::Hinted).await?;
                }
                board::explore(user, from, open.as_ref(), places.current_id()).await
            }
            (StudyCommand::Versus(level), Some(Study::Board(open))) => board::versus(user, open, level).await,
            (StudyCommand::Versus(_), _) => {
                Err(ErrorCode::NotAtTable.because("That is for the analysis board. Open it with: explore"))
            }
        }
    }

    /// Carries out a table command in the open study. `ply` is how many moves its sender had seen.
    pub(crate) async fn act(
        &mut self,
        user: &User,
        ply: Option<usize>,
        command: TableCommand,
    ) -> Result<Handled, Refusal> {
        let study = self.open.as_ref().ok_or_else(|| ErrorCode::NotAtTable.because("No study is open."))?;
        let move_count = study.view().move_count();
        if let Some(seen) = ply.filter(|seen| *seen != move_count) {
            let made = words::count(move_count, "move");
            let why = format!("That was meant for another position: this has {made}, not {seen}.");
            return Err(ErrorCode::Stale.because(why));
        }
        match command {
            TableCommand::Leave => return Ok(Handled::done(Sequel::LeftStudy)),
            TableCommand::Board => {
                return Ok(Handled::done(Sequel::Show(Event::Study(study.clone(), StudyCause::Asked))));
            }
            TableCommand::Tell(detail) => {
                return Ok(Answer::saying(details::tell_of_study(study, &detail)?).into());
            }
            _ => user.spend(Rate::Query)?,
        }
        match study {
            Study::Problem(problem) => Problems(Progress { user }).act(problem, command).await,
            Study::Board(open) => board::act(user, Exploration::clone(open), command).await,
        }
    }
}
