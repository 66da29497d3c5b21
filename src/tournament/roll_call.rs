//! The matches of a Swiss round that have not begun, and how long they wait for their players.

use std::time::Duration;

use tokio::time::Instant;

use super::task::Presence;
use crate::lobby::Availability;
use crate::protocol::MatchId;

pub(super) struct RollCall {
    pub(super) waiting: Vec<MatchId>,
    /// When the round was paired, or the server started.
    began: Instant,
    /// No absence counts from before this.
    excused_until: Instant,
    /// Those who wait have been told why.
    is_explained: bool,
}

/// How long a round waits.
#[derive(Clone, Copy)]
pub(super) struct Patience {
    /// For a player who is not connected.
    pub(super) short: Duration,
    /// For a player who is in another match or has just been readmitted, and for everybody while most are away.
    pub(super) long: Duration,
}

impl RollCall {
    pub(super) fn new(waiting: Vec<MatchId>) -> Self {
        Self { waiting, began: Instant::now(), excused_until: Instant::now(), is_explained: false }
    }

    /// Says yes once in a round, when the wait has become longer than the usual pause between two matches.
    pub(super) fn is_time_to_explain(&mut self, patience: Patience) -> bool {
        self.began.elapsed() > patience.short / 3 && !std::mem::replace(&mut self.is_explained, true)
    }

    /// After a restart, or when a room's network fails, nobody is to blame for being away.
    pub(super) fn excuse_everybody(&mut self) {
        self.excused_until = Instant::now();
    }

    pub(super) fn has_missed(&self, presence: &Presence, patience: Patience) -> bool {
        let is_overdue = self.began.elapsed() > patience.long;
        match presence.availability {
            Availability::Free => false,
            Availability::Busy => is_overdue,
            Availability::Away => {
                let is_on_the_way = presence.readmitted.is_some_and(|at| at.elapsed() <= patience.long);
                let absence = presence.last_here.max(self.excused_until).elapsed();
                !is_on_the_way && (is_overdue || absence > patience.short)
            }
        }
    }
}
