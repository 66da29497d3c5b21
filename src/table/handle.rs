//! What sessions can ask of a table.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use tokio::sync::mpsc;

use super::{SessionAtTable, SessionMessage};
use crate::games::{Variant, View};
use crate::mailbox::{self, Mailbox, Reply, SessionId, send_last};
use crate::protocol::{Help, Identity, MatchId, Name, PlayerId, Refusal, TableCommand, TableState};
use crate::scoresheet::{Owner, Setup};

/// The way to send requests to one table's task.
#[derive(Clone)]
pub(crate) struct TableHandle {
    pub(crate) id: MatchId,
    pub(super) sender: mpsc::Sender<Request>,
}

/// A message to a table's task. The events that it causes for its sender are posted before the reply is sent.
pub(super) enum Request {
    Attach { session: Box<SessionAtTable>, reply: Reply<()> },
    Detach { session: SessionId, place: PlaceId, on_purpose: bool },
    Resend { session: SessionId, reply: Reply<()> },
    AwaitComputer { reply: Reply<()> },
    Act { actor: Actor, command: TableCommand, reply: Reply<Acted> },
    Say { session: SessionId, text: Arc<str>, reply: Reply<()> },
    Update { session: SessionId, identity: Arc<Identity> },
    Forfeit { owner: Owner, reply: Reply<()> },
    Abort { only_if_unplayed: bool, reply: Reply<()> },
    Rename { owner: Owner, player: PlayerId, name: Option<Name>, reply: Reply<()> },
    Reload { reply: Reply<()> },
    ReportPosition,
    Position { reply: Reply<Arc<TableState>> },
}

/// Who sends a table command. They need not be at the table.
pub(crate) struct Actor {
    pub(crate) session: SessionId,
    pub(crate) player: PlayerId,
    /// A person is at the other end, so they can be asked to confirm.
    pub(crate) is_person: bool,
    /// The connection's round-trip time, for which their clock is not charged.
    pub(crate) round_trip: Duration,
    pub(crate) mailbox: Mailbox<SessionMessage>,
    /// `None` for a spectator.
    pub(crate) owner: Option<Owner>,
    /// How many moves of the round they had seen, if they say.
    pub(crate) ply: Option<usize>,
}

/// What a table command came to.
pub(crate) enum Acted {
    /// It was carried out. The text, if any, is the answer.
    Done(Option<String>),
    /// Nothing was done: the player is to be asked whether they really want it.
    ConfirmHelp(Help),
    /// The session is to work out a hint for this view.
    Hint { variant: Variant, view: Box<View>, is_hot_seat: bool },
}

impl Request {
    /// Answers on behalf of a table that could not open. Other requests are dropped, which their senders see as a
    /// failure too.
    pub(super) fn refuse(self, refusal: &Refusal) {
        if let Self::Attach { reply, .. } | Self::AwaitComputer { reply } | Self::Forfeit { reply, .. } = self
        {
            let _ = reply.send(Err(refusal.clone()));
        }
    }
}

impl TableHandle {
    /// The table has gone to sleep, and the lobby must wake another.
    pub(crate) fn is_closed(&self) -> bool {
        self.sender.is_closed()
    }

    /// The session's [`Place`] comes through its mailbox, in order with the table's events.
    pub(crate) async fn attach(&self, session: SessionAtTable) -> Result<(), Refusal> {
        self.ask(|reply| Request::Attach { session: Box::new(session), reply }).await
    }

    /// Returns once no move of the computer is on its way. The table then stays awake for a moment.
    pub(crate) async fn await_computer(&self) -> Result<(), Refusal> {
        self.ask(|reply| Request::AwaitComputer { reply }).await
    }

    pub(crate) async fn act(&self, actor: Actor, command: TableCommand) -> Result<Acted, Refusal> {
        self.ask(|reply| Request::Act { actor, command, reply }).await
    }

    /// The position comes as a [`Report::Position`](super::Report::Position). This never waits: a table whose queue is
    /// full is asked again after its next move.
    pub(crate) fn ask_for_position(&self) {
        let _ = self.sender.try_send(Request::ReportPosition);
    }

    /// The table as a spectator sees it.
    pub(crate) async fn position(&self) -> Result<Arc<TableState>, Refusal> {
        self.ask(|reply| Request::Position { reply }).await
    }

    /// Resigns every seat of this owner.
    pub(crate) async fn forfeit(&self, owner: Owner) -> Result<(), Refusal> {
        self.ask(|reply| Request::Forfeit { owner, reply }).await
    }

    /// Ends the match with no result, unless both sides have moved.
    pub(crate) async fn abort_if_unplayed(&self) -> Result<(), Refusal> {
        self.ask(|reply| Request::Abort { only_if_unplayed: true, reply }).await
    }

    /// Ends the match with no result.
    pub(crate) async fn abort(&self) -> Result<(), Refusal> {
        self.ask(|reply| Request::Abort { only_if_unplayed: false, reply }).await
    }

    /// Gives a player their new name here, whether or not they are at the table. With `None`, they are deleted.
    pub(crate) async fn rename(&self, owner: Owner, player: PlayerId, name: Option<Name>) {
        // A table that has closed meanwhile will read the name from the store.
        let _ = self.ask(|reply| Request::Rename { owner, player, name, reply }).await;
    }

    /// Ends the table's task, because the match's seats have changed hands in the store. The sessions there sit down
    /// again at a new table, which loads the match afresh.
    pub(crate) async fn reload(&self) {
        // A table that has closed meanwhile needs no telling.
        let _ = self.ask(|reply| Request::Reload { reply }).await;
    }

    async fn ask<T>(&self, request: impl FnOnce(Reply<T>) -> Request) -> Result<T, Refusal> {
        mailbox::ask("table", &self.sender, request).await
    }
}

/// Numbers the places at one table, so that dropping an old place cannot remove a session that has sat down again.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct PlaceId(pub(super) u64);

/// A session's place at a table. Dropping it leaves the table, however the session ends.
pub(crate) struct Place {
    pub(crate) table: TableHandle,
    pub(crate) setup: Arc<Setup>,
    /// `None` for a spectator.
    pub(crate) owner: Option<Owner>,
    pub(super) session: SessionId,
    pub(super) id: PlaceId,
    pub(super) on_purpose: AtomicBool,
}

impl Place {
    pub(crate) fn match_id(&self) -> MatchId {
        self.table.id
    }

    /// Has the table post all that it shows to somebody who sits down.
    pub(crate) async fn resend(&self) -> Result<(), Refusal> {
        self.table.ask(|reply| Request::Resend { session: self.session, reply }).await
    }

    pub(crate) async fn say(&self, text: Arc<str>) -> Result<(), Refusal> {
        self.table.ask(|reply| Request::Say { session: self.session, text, reply }).await
    }

    /// Tells the table that the session's name, settings or blocks have changed.
    pub(crate) async fn update(&self, identity: Arc<Identity>) {
        let _ = self.table.sender.send(Request::Update { session: self.session, identity }).await;
    }

    /// Leaves by choice, not through a lost connection.
    pub(crate) fn leave(self: Arc<Self>) {
        self.on_purpose.store(true, Ordering::Relaxed);
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        let on_purpose = *self.on_purpose.get_mut();
        send_last(&self.table.sender, Request::Detach { session: self.session, place: self.id, on_purpose });
    }
}
