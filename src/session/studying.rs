//! Opens a lesson, a puzzle or the analysis board, and sends it the table commands while it is open.

use std::sync::Arc;
use std::time::Duration;

use super::{Handled, Sequel, Session, Thinking, fair_advice, replays};
use crate::games::{Budget, GameKind, Illegal, Prover, Round, Variant};
use crate::learning::{Exploration, PuzzleId, PuzzleResult};
use crate::limits::Rate;
use crate::pool::{EngineJob, Priority, Request};
use crate::protocol::{
    Answer, ErrorCode, Event, ExploreFrom, Refusal, Reviewed, Study, StudyCause, StudyCommand, TableCommand,
    details, words,
};

/// What a proof may take that a problem cannot do without. The puzzles need a small part of it.
const PROOF_TIME: Duration = Duration::from_secs(10);

#[derive(Default)]
pub(super) struct Studying {
    pub(super) open: Option<Study>,
    /// The store keeps an account's.
    pub(super) guest_tried: Vec<PuzzleId>,
    /// The latest, for `retry`.
    pub(super) review: Option<Arc<Reviewed>>,
}

pub(super) fn shows(study: Study, cause: StudyCause) -> Handled {
    Handled::then(Answer::DONE, Sequel::Study(study, cause))
}

fn on_the_board(board: Exploration, cause: StudyCause) -> Handled {
    shows(Study::Board(Arc::new(board)), cause)
}

impl Session {
    pub(super) async fn study(&mut self, command: StudyCommand) -> Result<Handled, Refusal> {
        self.user.spend(Rate::Query)?;
        if self.places.is_on_the_clock() {
            return Err(
                ErrorCode::NotAllowed.because("Your clock is running. Finish the match, or leave it first.")
            );
        }
        match (command, self.studying.open.clone()) {
            (StudyCommand::Puzzle(wanted), _) => self.open_puzzle(wanted).await,
            (StudyCommand::Lesson(lesson), _) => self.open_lesson(lesson),
            (StudyCommand::Retry, _) => self.open_mistakes(),
            (StudyCommand::Explore(from), _) => self.explore(from).await,
            (StudyCommand::Solution, Some(Study::Problem(problem))) => self.reveal(&problem).await,
            (StudyCommand::Solution, _) => {
                Err(ErrorCode::NotAtTable.because("You are not at a puzzle. Start one with: puzzle"))
            }
            (StudyCommand::Versus(level), Some(Study::Board(board))) => self.versus(&board, level).await,
            (StudyCommand::Versus(_), _) => {
                Err(ErrorCode::NotAtTable.because("That is for the analysis board. Open it with: explore"))
            }
        }
    }

    pub(super) async fn act_in_study(
        &mut self,
        study: Study,
        ply: Option<usize>,
        command: TableCommand,
    ) -> Result<Handled, Refusal> {
        let view = study.view();
        if let Some(seen) = ply.filter(|seen| *seen != view.move_count()) {
            let made = words::count(view.move_count(), "move");
            return Err(ErrorCode::Stale
                .because(format!("That was meant for another position: this has {made}, not {seen}.")));
        }
        match (command, study) {
            (TableCommand::Leave, _) => Ok(Handled::then(Answer::DONE, Sequel::LeftStudy)),
            (TableCommand::Board, study) => {
                Ok(Handled::then(Answer::DONE, Sequel::Show(Event::Study(study, StudyCause::Asked))))
            }
            (TableCommand::Tell(detail), study) => {
                Ok(Answer::saying(details::tell_of_study(&study, &detail)?).into())
            }
            (command, study) => {
                self.user.spend(Rate::Query)?;
                match study {
                    Study::Problem(problem) => self.act_at_problem(&problem, command).await,
                    Study::Board(board) => self.act_on_board(Exploration::clone(&board), command).await,
                }
            }
        }
    }

    /// A finished match's table stays underneath, so that leaving the study goes back there.
    pub(super) async fn show_study(&mut self, study: Study, cause: StudyCause) {
        if self.places.is_at_unfinished_match() {
            self.playing().go_to_lobby().await;
            self.show_left();
        }
        self.thinking.take_if(|thinking| !thinking.is_review());
        self.adopt_study(study, cause);
    }

    /// Shows it, and sets the computer thinking if it is to move there.
    pub(super) fn adopt_study(&mut self, study: Study, cause: StudyCause) {
        self.face.show(&Event::Study(study.clone(), cause));
        if let Study::Board(board) = &study
            && let Some(level) = board.awaited_level()
        {
            let board = Arc::clone(board);
            let job =
                self.user.services.pool.think(self.user.engine_request(Priority::Move, 1), move |budget| {
                    let mut board = Exploration::clone(&board);
                    board.round.advance(board.view().choose(level, budget, &mut rand::rng())?).ok()?;
                    Some(Event::Study(Study::Board(Arc::new(board)), StudyCause::Moved))
                });
            self.thinking = Some(Thinking::hint(job));
        }
        self.studying.open = Some(study);
    }

    /// Says whether one was open.
    pub(super) fn close_study(&mut self) -> bool {
        let was_open = self.studying.open.take().is_some();
        self.thinking.take_if(|thinking| was_open && !thinking.is_review());
        was_open
    }

    pub(super) fn show_left_study(&mut self) {
        if self.close_study() {
            self.face.show(&Event::LeftStudy { at_table: self.places.current().is_some() });
        }
    }

    /// Asks `question` in slices until it has an answer, or the time is up.
    fn put_to_prover<T: Send + 'static>(
        &self,
        request: Request,
        question: impl Fn(&mut Prover) -> Option<T> + Send + 'static,
    ) -> EngineJob<T> {
        let slice = move |(prover, answer): &mut (Prover, Option<T>), budget| {
            prover.renew(budget);
            *answer = question(prover);
        };
        self.user.services.pool.work_on(
            request,
            (Prover::new(Budget::nodes(0)), None),
            slice,
            |(_, answer)| answer,
        )
    }

    pub(super) async fn prove<T: Send + 'static>(
        &self,
        question: impl Fn(&mut Prover) -> Option<T> + Send + 'static,
    ) -> Result<T, Refusal> {
        let request = Request { wanted: PROOF_TIME, ..self.user.engine_request(Priority::Move, 1) };
        self.await_engine(self.put_to_prover(request, question)).await
    }

    async fn explore(&mut self, from: ExploreFrom) -> Result<Handled, Refusal> {
        let empty = |game, size| Round::of(Variant { game, size, seats: 2 }, []);
        let round = match (from, self.studying.open.clone()) {
            (ExploreFrom::Empty(game, size), _) => empty(game, size),
            (ExploreFrom::Match { id, round, ply }, _) => {
                let replay = replays::load(&self.user, id, self.places.current_id()).await?;
                let record = &replay.rounds[replay.round_index(round)?];
                let moves = record.moves().map(|(_, play)| play);
                let length = record.moves().count();
                if ply > Some(length) {
                    return Err(ErrorCode::BadArguments
                        .because(format!("That round had {}.", words::count(length, "move"))));
                }
                Round::of(record.start.variant(), moves.take(ply.unwrap_or(length)))
            }
            (ExploreFrom::Here, Some(Study::Problem(problem))) => {
                // The board can tell the solution.
                self.record(&problem.source, PuzzleResult::Hinted).await?;
                Some(problem.attempt.exercise.start.clone())
            }
            (ExploreFrom::Here, Some(Study::Board(board))) => Some(board.round.clone()),
            (ExploreFrom::Here, None) => GameKind::ALL
                .iter()
                .copied()
                .find(|game| game.has_margins())
                .and_then(|game| empty(game, None)),
        };
        let round = round.filter(|round| round.variant().seats == 2 && round.variant().game.has_review());
        let round = round.ok_or_else(|| {
            ErrorCode::NotAllowed.because("The analysis board is for board games between two players.")
        })?;
        Ok(on_the_board(Exploration::new(round), StudyCause::Opened))
    }

    async fn versus(&self, board: &Exploration, level: Option<String>) -> Result<Handled, Refusal> {
        let (mut board, game) = (board.clone(), board.round.variant().game);
        let level = match level {
            Some(word) if word.eq_ignore_ascii_case("off") => None,
            Some(word) => Some(game.parse_level(&word).map_err(|why| ErrorCode::BadArguments.because(why))?),
            None => Some(self.user.identity.player.beaten.next(game)),
        };
        let seat =
            board.opponent.map(|(seat, _)| seat).or(board.round.status().turn().map(|seat| seat.other()));
        board.opponent = seat.zip(level);
        if level.is_some() {
            seat.ok_or(Illegal::RoundOver)?;
            fair_advice::check_board(&self.user, board.round.variant()).await?;
        }
        Ok(on_the_board(board, StudyCause::Asked))
    }

    async fn act_on_board(&self, mut board: Exploration, command: TableCommand) -> Result<Handled, Refusal> {
        if board.opponent.is_some() || command == TableCommand::Hint {
            fair_advice::check_board(&self.user, board.round.variant()).await?;
        }
        match command {
            TableCommand::Move(_) | TableCommand::Hint if board.awaited_level().is_some() => {
                Err(ErrorCode::NotYourTurn.because("The computer is to move."))
            }
            TableCommand::Move(text) => {
                board.round.read_moves(&text)?.into_iter().try_for_each(|play| board.round.advance(play))?;
                Ok(on_the_board(board, StudyCause::Moved))
            }
            TableCommand::Undo if board.undo() => Ok(on_the_board(board, StudyCause::Asked)),
            TableCommand::Undo => Err(ErrorCode::NotAllowed.because("There is no move to take back.")),
            TableCommand::Restart(_) => {
                board.restart();
                Ok(on_the_board(board, StudyCause::Asked))
            }
            TableCommand::Hint => {
                board.round.status().turn().ok_or(Illegal::RoundOver)?;
                self.user.spend(Rate::EngineWork)?;
                let request = self.user.engine_request(Priority::Review, 1);
                let job = self.put_to_prover(request, move |prover| {
                    Some(Event::Advice(Arc::new(board.advice(prover)?)))
                });
                Ok(Handled::then(Answer::DONE, Sequel::Think(Thinking::hint(job))))
            }
            _ => Err(ErrorCode::NotAllowed
                .because("Here you can move, undo, hint, chains, versus, restart or leave.")),
        }
    }
}
