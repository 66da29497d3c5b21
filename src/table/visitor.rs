//! A session as tables and the lobby know it.

use std::sync::Arc;

use super::Place;
use crate::post::{Mailbox, Ticket};
use crate::protocol::{Event, Identity, MatchId, Player};
use crate::scoresheet::Owner;

#[derive(Clone)]
pub(crate) struct Visitor {
    pub(crate) session: Ticket,
    pub(crate) mailbox: Mailbox<Note>,
    pub(crate) player: Player,
    /// Whose seats the session holds; `None` for a spectator.
    pub(crate) owner: Option<Owner>,
    pub(crate) pace: Pace,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pace {
    /// The computer moves as soon as it can, and the server calls the toss.
    Brisk,
    /// There are pauses, so that a person can follow what happens.
    Followable,
}

/// What arrives in a session's mailbox.
#[derive(Clone)]
pub(crate) enum Note {
    /// Events that belong together. Those of a table are stale once the session has left it.
    Events {
        table: Option<MatchId>,
        events: Arc<[Event]>,
    },
    /// Ahead of the table's first state.
    Seated(Arc<Place>),
    /// The table failed with the session at it. The match is safe in the store.
    TableLost(MatchId),
    Identity(Arc<Identity>),
    /// One of the player's matches ended without this session.
    ResultWaits,
}

impl Note {
    /// An event that belongs to no table.
    pub(crate) fn news(event: Event) -> Self {
        Self::Events { table: None, events: Arc::new([event]) }
    }

    pub(super) fn from_table(id: MatchId, events: impl IntoIterator<Item = Event>) -> Self {
        Self::Events { table: Some(id), events: events.into_iter().collect() }
    }
}
