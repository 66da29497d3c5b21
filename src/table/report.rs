//! What a table tells the lobby.

use std::sync::Arc;

use super::{Absence, Series};
use crate::games::{Level, Seat};
use crate::mailbox::{Reply, SessionId};
use crate::protocol::{Answer, Outcome, Refusal, TableState};
use crate::scoresheet::{Owner, Setup, Uptime};

/// A table sends these to the lobby, which never waits for a table.
pub(crate) enum Report {
    /// The new match is committed. Nobody has been seated yet.
    Stored,
    /// The new match could not be committed. The lobby undoes the start, and then passes the refusal on.
    NotStored(Refusal, Reply<Answer>),
    /// Sent whenever the status changes.
    Status(TableStatus),
    /// The table as a spectator sees it, which the lobby asked for.
    Position(Arc<TableState>),
    /// The result is stored.
    Finished {
        /// It has no ratings if the table was loaded after the match had ended.
        outcome: Outcome,
        /// The level that the only person at the table has beaten unaided.
        beaten: Option<Level>,
    },
    /// This owner has aborted the match, or stayed away from it, and so wasted somebody's time.
    WalkedOut(Owner),
    /// Asks the lobby to start a rematch. The new table answers.
    Rematch(Box<Rematch>, Reply<Answer>),
    /// The task has ended; the match stays in the store.
    Asleep,
}

/// What the lobby keeps about an unfinished match, so that it can list it and wake it while its table is asleep.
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
    /// The session whose command starts it.
    pub(crate) asker: SessionId,
}
