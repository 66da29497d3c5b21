//! Lessons, puzzles and the analysis board. A study needs no table: the session holds it, and sends it the table
//! commands while it is open.

mod after_loss;
mod board;
mod board_opening;
mod bookmarks;
pub(crate) mod fair_advice;
mod opening;
mod problems;
mod progress;
mod proving;

pub(crate) use self::after_loss::{LossAdvice, after_loss};
use self::board::AtBoard;
pub(crate) use self::board::{computer_reply, keep_computer_reply};
use self::board_opening::BoardOpener;
use self::bookmarks::Bookmarks;
use self::opening::ProblemOpener;
use self::problems::AtProblem;
pub(crate) use self::progress::Progress;
use super::{Handled, Places, Sequel, User};
use crate::learning::{Lesson, Puzzle};
use crate::limits::Rate;
use crate::protocol::{
    AnalysisBoard, Answer, Confirmation, ErrorCode, Event, ExploreFrom, ProblemSource, Refusal, Study,
    StudyCause, StudyCommand, TableCommand, details, words,
};

/// The study that a session has open, and what it remembers between studies.
#[derive(Default)]
pub(crate) struct Studies {
    open: Option<Study>,
    /// A first hint has been given in the open position, so the next one names the move.
    has_had_clue: bool,
    /// The puzzle that was shown last, so that the next one can differ from it.
    last_puzzle: Option<&'static Puzzle>,
}

impl Studies {
    pub(crate) fn open(&self) -> Option<&Study> {
        self.open.as_ref()
    }

    pub(crate) fn set_open(&mut self, study: Study) {
        if let Study::Problem(problem) = &study
            && let ProblemSource::Puzzle { puzzle, .. } = problem.source
        {
            self.last_puzzle = Some(puzzle);
        }
        self.has_had_clue = false;
        self.open = Some(study);
    }

    /// Says whether a study was open.
    pub(crate) fn close(&mut self) -> bool {
        self.open.take().is_some()
    }

    /// Carries out a command that opens a study, or that only a study knows.
    pub(crate) async fn carry_out(
        &mut self,
        user: &User,
        places: &Places,
        command: StudyCommand,
        is_person: bool,
    ) -> Result<Handled, Refusal> {
        // A step reads and stores nothing, and a held key makes many.
        if !matches!(command, StudyCommand::Step(_)) {
            user.spend(Rate::Query)?;
        }
        if places.is_on_the_clock() {
            return Err(
                ErrorCode::NotAllowed.because("Your clock is running. Finish the match, or leave it first.")
            );
        }
        let opener = ProblemOpener { user, previous: self.last_puzzle };
        let opened = |problem| problems::show(problem, StudyCause::Opened);
        match command {
            StudyCommand::Puzzle(wanted) => opener.puzzle(wanted).await.map(opened),
            StudyCommand::Lesson(lesson) => opener.lesson(lesson).await.map(opened),
            StudyCommand::Retry => {
                opener.mistake().await.map(opened).map_err(|refusal| self.explain_retry(refusal))
            }
            StudyCommand::Solution
                if is_person && let Some(cost) = self.at_problem(user)?.cost_of_solution() =>
            {
                Ok(Answer::Confirm(Box::new(Confirmation::of_solution(cost))).into())
            }
            StudyCommand::Solution | StudyCommand::SolutionAtAnyCost => self.at_problem(user)?.reveal().await,
            StudyCommand::Explore(from) => self.explore(user, places, from).await,
            StudyCommand::Versus(level) => self.at_board(user)?.versus(level).await,
            StudyCommand::Step(to) => Ok(self.at_board(user)?.step(to)),
        }
    }

    /// At a puzzle or a lesson, `retry` is easily taken for `restart`.
    fn explain_retry(&self, refusal: Refusal) -> Refusal {
        let has_no_mistakes = matches!(refusal.code, ErrorCode::NotYet | ErrorCode::NotAllowed);
        if !(has_no_mistakes && matches!(self.open, Some(Study::Problem(_)))) {
            return refusal;
        }
        refusal.code.because(
            "To try this position again, type restart. Retry is for the mistakes that a review finds.",
        )
    }

    async fn explore(&self, user: &User, places: &Places, from: ExploreFrom) -> Result<Handled, Refusal> {
        if let (ExploreFrom::Here, Ok(at_problem)) = (&from, self.at_problem(user)) {
            // The analysis board can tell the solution, so opening it counts as a hint.
            at_problem.take_help().await?;
        }
        let is_entered = matches!(from, ExploreFrom::Position(_));
        let board = BoardOpener { user, table: places.current_id() }.open(from, self.open()).await?;
        // A pasted list of moves is work to keep. An empty board must not replace what the player has kept.
        if is_entered && !board.exploration.line.is_empty() {
            Bookmarks(user).mark_board(&board).await;
        }
        Ok(board::show(board, StudyCause::Opened))
    }

    fn at_problem<'a>(&'a self, user: &'a User) -> Result<AtProblem<'a>, Refusal> {
        let Some(Study::Problem(problem)) = &self.open else {
            return Err(ErrorCode::NotAtTable.because("You are not at a puzzle. Start one with: puzzle"));
        };
        Ok(AtProblem { user, problem })
    }

    fn at_board<'a>(&self, user: &'a User) -> Result<AtBoard<'a>, Refusal> {
        let Some(Study::Board(board)) = &self.open else {
            return Err(
                ErrorCode::NotAtTable.because("That is for the analysis board. Open it with: explore")
            );
        };
        Ok(AtBoard { user, board: AnalysisBoard::clone(board) })
    }

    /// Carries out a table command in the open study. `ply` is how many moves its sender had seen.
    pub(crate) async fn act(
        &mut self,
        user: &User,
        ply: Option<usize>,
        command: TableCommand,
        is_person: bool,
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
        if matches!(study, Study::Board(_)) {
            return self.at_board(user)?.act(command).await;
        }
        // A program leaves the lesson instead, which is how it knows that it has done the last step.
        if let (TableCommand::Next, Study::Problem(problem)) = (&command, study)
            && let Some(following) =
                problem.finished_lesson().and_then(Lesson::following).filter(|_| is_person)
        {
            let problem = ProblemOpener { user, previous: None }.lesson(Some(following)).await?;
            return Ok(problems::show(problem, StudyCause::Opened));
        }
        let is_hint = command == TableCommand::Hint;
        let handled = self.at_problem(user)?.act(command, self.has_had_clue).await?;
        self.has_had_clue |= is_hint;
        Ok(handled)
    }
}
