//! A session as a table knows it, and what tables and the lobby send to it.

use std::sync::Arc;

use super::Place;
use crate::mailbox::{Mailbox, Message, SessionId};
use crate::pool::Asker;
use crate::protocol::{Event, Identity, MatchId};
use crate::scoresheet::Owner;

/// All that a table knows of one session.
#[derive(Clone)]
pub(crate) struct SessionAtTable {
    pub(crate) session: SessionId,
    pub(crate) mailbox: Mailbox<SessionMessage>,
    pub(crate) identity: Arc<Identity>,
    /// Whose seats the session holds; `None` for a spectator.
    pub(crate) owner: Option<Owner>,
    pub(crate) pace: Pace,
    /// Whose share of the engines the computer's moves against this session use.
    pub(crate) asker: Asker,
    pub(crate) seating: Seating,
}

/// Whether a session wants the table to pause for a person.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pace {
    /// The computer moves as soon as it can, and the server calls the toss.
    Brisk,
    /// There are pauses, so that a person can follow what happens.
    Followable,
}

/// How a session comes to a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Seating {
    /// By a command of its own.
    Asked,
    /// By somebody else's, at a moment that it could not foresee.
    Brought,
    /// Through `follow`: it is present, but does not change tables.
    Following,
}

/// What arrives in a session's mailbox.
#[derive(Clone)]
pub(crate) enum SessionMessage {
    /// Events that belong together. Those of a table are dropped if the session has left it.
    Events {
        table: Option<MatchId>,
        events: Arc<[Event]>,
    },
    /// Events that the session asked for, of a table at which it is not.
    Elsewhere(Arc<[Event]>),
    /// The session is to change tables. It comes ahead of the table's first state.
    Seated(Arc<Place>, Seating),
    Following(Arc<Place>),
    /// The table ended with the session at it, by a failure or in order to be reloaded. The match is safe in the store.
    TableLost {
        id: MatchId,
        has_failed: bool,
    },
    Identity(Arc<Identity>),
    /// One of the player's matches ended without this session.
    ResultWaits,
    /// The session has become another player, or has taken in a guest, for whom letters may have been stored.
    LettersWait,
}

impl SessionMessage {
    /// An event that belongs to no table.
    pub(crate) fn news(event: Event) -> Self {
        Self::Events { table: None, events: Arc::new([event]) }
    }

    pub(super) fn from_table(id: MatchId, events: impl IntoIterator<Item = Event>) -> Self {
        Self::Events { table: Some(id), events: events.into_iter().collect() }
    }
}

impl Message for SessionMessage {
    fn is_essential(&self) -> bool {
        matches!(self, Self::Seated(..) | Self::Identity(_))
    }
}
