//! What a table tells the lobby.

use std::sync::Arc;

use super::Absence;
use crate::games::{Level, Seat};
use crate::mailbox::{Reply, SessionId};
use crate::protocol::{Answer, Outcome, Refusal, TableState};
use crate::scoresheet::{Owner, Setup, Uptime};

pub(crate) enum Report {
    /// The new match is committed. Nobody has been seated yet.
    Stored,
    /// The new match could not be committed. The lobby undoes the start, and then passes the refusal on.
    NotStored(Refusal, Reply<Answer>),
    Status(TableStatus),
    /// The table as a spectator sees it, which the lobby asked for.
    Position(Arc<TableState>),
    Finished {
        /// Its ratings are only those that the lobby has yet to hear of.
        outcome: Outcome,
        /// The level that the only person at the table has beaten unaided.
        beaten: Option<Level>,
    },
    /// This owner has aborted the match, or stayed away from it, and so wasted somebody's time.
    WalkedOut(Owner),
    Rematch(Box<Rematch>, Reply<Answer>),
    /// The task has ended; the match stays in the store.
    Asleep,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct TableStatus {
    pub(crate) turn: Option<Seat>,
    pub(crate) last_move: Uptime,
    /// When the match ends by itself, if nobody moves.
    pub(crate) wake_at: Option<Uptime>,
    pub(crate) absences: Vec<Absence>,
    /// A player is at the table.
    pub(crate) attended: bool,
    pub(crate) spectators: usize,
}

/// The next match of a table's players.
pub(crate) struct Rematch {
    pub(crate) setup: Setup,
    pub(crate) series: Series,
    /// Everybody at the old table, spectators included.
    pub(crate) sessions: Vec<SessionId>,
    pub(crate) asker: SessionId,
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
