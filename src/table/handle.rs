//! The messages that a table takes and sends.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use tokio::sync::{mpsc, oneshot};

use super::Visitor;
use crate::games::{GameKind, Seat, View};
use crate::post::{Ticket, send_last};
use crate::protocol::{ErrorCode, MatchId, Player, RatingChange, Refusal, SeatCode, TableCommand};
use crate::scoresheet::{Owner, Setup, Uptime};

pub(crate) type Reply<T> = oneshot::Sender<Result<T, Refusal>>;

#[derive(Clone)]
pub(crate) struct TableHandle {
    pub(crate) id: MatchId,
    pub(super) sender: mpsc::Sender<Message>,
}

/// Every event that a message causes is posted before its reply is sent.
pub(super) enum Message {
    Attach { visitor: Box<Visitor>, reply: Reply<()> },
    Detach { session: Ticket, place: Ticket, on_purpose: bool },
    Act { session: Ticket, command: TableCommand, reply: Reply<Acted> },
    Say { session: Ticket, text: Arc<str>, reply: Reply<()> },
    Update { session: Ticket, player: Player },
    Forfeit { owner: Owner, reply: Reply<()> },
}

/// What is left for the session to do after a command.
pub(crate) enum Acted {
    Done(Option<&'static str>),
    /// Work out a hint for this view.
    Hint(Box<View>),
    /// Have the lobby start this match.
    Again(Box<Fixture>),
}

/// A match that is ready to start.
pub(crate) struct Fixture {
    pub(crate) setup: Setup,
    pub(crate) visitors: Vec<Visitor>,
    pub(crate) series: Series,
}

/// What rematches carry over.
#[derive(Clone)]
pub(crate) struct Series {
    pub(super) wins: Vec<u32>,
    pub(super) draws: u32,
    pub(super) picked_marks: bool,
}

impl Series {
    pub(crate) fn new(setup: &Setup) -> Self {
        Self { wins: vec![0; setup.seats.len()], draws: 0, picked_marks: !setup.has_usual_marks() }
    }

    pub(crate) fn with_picked_marks(self, picked_marks: bool) -> Self {
        Self { picked_marks, ..self }
    }
}

/// What a table tells the lobby.
#[derive(Debug)]
pub(crate) enum Report {
    Standing(Standing),
    Finished(Vec<RatingChange>),
    /// The task has ended; the match stays in the store.
    Asleep,
    /// The store refused the new match.
    NeverStarted,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Standing {
    pub(crate) turn: Option<Seat>,
    pub(crate) last_move: Uptime,
    /// When the match ends by itself, if nobody moves.
    pub(crate) wake_at: Option<Uptime>,
    pub(crate) guests_gone: Vec<(SeatCode, Uptime)>,
    /// A player is at the table.
    pub(crate) attended: bool,
    pub(crate) spectators: usize,
}

impl Message {
    pub(super) fn refuse(self, refusal: &Refusal) {
        if let Self::Attach { reply, .. } | Self::Forfeit { reply, .. } = self {
            let _ = reply.send(Err(refusal.clone()));
        }
    }
}

impl TableHandle {
    /// The table has gone to sleep, and the lobby must wake another.
    pub(crate) fn is_closed(&self) -> bool {
        self.sender.is_closed()
    }

    /// Refused as `Busy` if the table fell asleep first.
    pub(crate) async fn attach(&self, visitor: Visitor) -> Result<(), Refusal> {
        self.ask(|reply| Message::Attach { visitor: Box::new(visitor), reply }).await
    }

    /// Resigns every seat of this owner.
    pub(crate) async fn forfeit(&self, owner: Owner) -> Result<(), Refusal> {
        self.ask(|reply| Message::Forfeit { owner, reply }).await
    }

    async fn ask<T>(&self, message: impl FnOnce(Reply<T>) -> Message) -> Result<T, Refusal> {
        let (reply, answer) = oneshot::channel();
        let _ = self.sender.send(message(reply)).await;
        answer.await.unwrap_or_else(|_| Err(ErrorCode::Busy.because("The table did not answer. Try again.")))
    }
}

/// A session's place at a table. Dropping it leaves the table, so no way out can leave a ghost behind.
pub(crate) struct Place {
    pub(super) table: TableHandle,
    pub(super) session: Ticket,
    pub(super) ticket: Ticket,
    pub(super) on_purpose: AtomicBool,
    pub(crate) game: GameKind,
    pub(crate) watching: bool,
}

impl Place {
    pub(crate) fn id(&self) -> MatchId {
        self.table.id
    }

    pub(crate) async fn act(&self, command: TableCommand) -> Result<Acted, Refusal> {
        self.table.ask(|reply| Message::Act { session: self.session, command, reply }).await
    }

    pub(crate) async fn say(&self, text: Arc<str>) -> Result<(), Refusal> {
        self.table.ask(|reply| Message::Say { session: self.session, text, reply }).await
    }

    pub(crate) async fn update(&self, player: Player) {
        let _ = self.table.sender.send(Message::Update { session: self.session, player }).await;
    }

    /// Leaves by choice, not through a lost connection.
    pub(crate) fn leave(self: Arc<Self>) {
        self.on_purpose.store(true, Ordering::Relaxed);
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        let on_purpose = *self.on_purpose.get_mut();
        send_last(
            &self.table.sender,
            Message::Detach { session: self.session, place: self.ticket, on_purpose },
        );
    }
}
