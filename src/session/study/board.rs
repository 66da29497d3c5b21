//! Carries out a player's commands on the analysis board.

use std::sync::Arc;

use super::bookmarks::Bookmarks;
use super::{fair_advice, proving};
use crate::games::Illegal;
use crate::limits::Rate;
use crate::pool::Priority;
use crate::protocol::{AnalysisBoard, ErrorCode, Event, Refusal, StepTo, Study, StudyCause, TableCommand};
use crate::session::jobs::{Job, JobOwner};
use crate::session::{Handled, Sequel, User};

pub(super) fn show(board: AnalysisBoard, cause: StudyCause) -> Handled {
    Handled::done(Sequel::Study(Study::Board(Arc::new(board)), cause))
}

/// A player at the analysis board, with a copy of it to change.
pub(super) struct AtBoard<'a> {
    pub(super) user: &'a User,
    pub(super) board: AnalysisBoard,
}

impl AtBoard<'_> {
    /// Carries out a table command.
    pub(super) async fn act(mut self, command: TableCommand) -> Result<Handled, Refusal> {
        if self.board.exploration.opponent.is_some() || command == TableCommand::Hint {
            self.check_engine_is_allowed().await?;
        }
        let exploration = &mut self.board.exploration;
        match command {
            TableCommand::Move(_) | TableCommand::Hint if exploration.awaited_level().is_some() => {
                Err(ErrorCode::NotYourTurn.because("The computer is to move."))
            }
            TableCommand::Move(text) => {
                // A single move that is refused gets the game's own reason, with no number before it.
                let round = match exploration.round.read_moves(&text).as_deref() {
                    Ok(&[play]) => exploration.round.after(play)?,
                    _ => exploration.round.after_record(&text)?,
                };
                exploration.go_to(round);
                Bookmarks(self.user).mark_board(&self.board).await;
                Ok(show(self.board, StudyCause::Moved))
            }
            TableCommand::Undo if exploration.undo() => Ok(show(self.board, StudyCause::Asked)),
            TableCommand::Undo => Err(ErrorCode::NotAllowed.because("There is no move to take back.")),
            TableCommand::Restart(_) => {
                exploration.go_to(exploration.start.clone());
                Ok(show(self.board, StudyCause::Asked))
            }
            TableCommand::Hint => self.hint(),
            _ => {
                let overlay = exploration.round.variant().game.overlay_in_list();
                let why = format!(
                    "Here you can type a move, or {overlay}undo, step, hint, versus, restart or leave."
                );
                Err(ErrorCode::NotAllowed.because(why))
            }
        }
    }

    fn hint(self) -> Result<Handled, Refusal> {
        let Self { user, board } = self;
        board.exploration.round.status().turn().ok_or(Illegal::RoundOver)?;
        user.spend(Rate::EngineWork)?;
        let request = user.engine_request(Priority::Review, 1);
        let engine = proving::start(user, request, move |prover| {
            Some(Event::Advice(Arc::new(board.exploration.advice(prover)?)))
        });
        Ok(Handled::done(Sequel::Await(Job { owner: JobOwner::StudyPosition, engine })))
    }

    /// Shows another position of the line. The computer stops playing, or it would change the line at once.
    pub(super) fn step(mut self, to: StepTo) -> Handled {
        let exploration = &mut self.board.exploration;
        let shown = exploration.round.moves().len();
        let moves = match to {
            StepTo::Next => shown + 1,
            StepTo::Previous => shown.saturating_sub(1),
            StepTo::After(moves) => moves,
        };
        exploration.opponent = None;
        if let Some(round) = exploration.after(moves) {
            exploration.go_to(round);
        }
        show(self.board, StudyCause::Asked)
    }

    /// Gives the other side of the board to the computer at this `level`, or with `off` takes it back.
    pub(super) async fn versus(mut self, level: Option<String>) -> Result<Handled, Refusal> {
        let exploration = &self.board.exploration;
        let game = exploration.round.variant().game;
        let level = match level {
            Some(word) if word.eq_ignore_ascii_case("off") => {
                self.board.exploration.opponent = None;
                return Ok(show(self.board, StudyCause::Asked));
            }
            Some(word) => game.parse_level(&word).map_err(|why| ErrorCode::BadArguments.because(why))?,
            None => self.user.identity.player.beaten.next(game),
        };
        let seat = match exploration.opponent {
            Some((seat, _)) => seat,
            None => exploration.round.status().turn().ok_or(Illegal::RoundOver)?.other(),
        };
        self.check_engine_is_allowed().await?;
        self.board.exploration.opponent = Some((seat, level));
        Ok(show(self.board, StudyCause::Asked))
    }

    async fn check_engine_is_allowed(&self) -> Result<(), Refusal> {
        if self.board.own_match.is_some() {
            return Err(ErrorCode::NotAllowed.because(AnalysisBoard::ENGINE_OFF));
        }
        fair_advice::check_board(self.user, self.board.exploration.round.variant()).await
    }
}

/// Sets the computer thinking, if it is to move in this study.
pub(crate) fn computer_reply(user: &User, study: &Study) -> Option<Job> {
    let Study::Board(board) = study else { return None };
    let level = board.exploration.awaited_level()?;
    let board = Arc::clone(board);
    let engine = user.services.pool.think(user.engine_request(Priority::Move, 1), move |budget| {
        let mut board = AnalysisBoard::clone(&board);
        let exploration = &mut board.exploration;
        let reply = exploration.view().choose(level, budget, &mut rand::rng())?;
        exploration.go_to(exploration.round.after(reply).ok()?);
        Some(Event::Study(Study::Board(Arc::new(board)), StudyCause::Moved))
    });
    Some(Job { owner: JobOwner::StudyPosition, engine })
}

/// Keeps the move that the computer has made on the analysis board.
pub(crate) async fn keep_computer_reply(user: &User, study: &Study) {
    if let Study::Board(board) = study {
        Bookmarks(user).mark_board(board).await;
    }
}
