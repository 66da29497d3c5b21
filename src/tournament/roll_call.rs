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
    /// After a restart, or when a room's network fails, nobody is to blame for being away.
    are_most_away: bool,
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
        let now = Instant::now();
        Self { waiting, began: now, are_most_away: false, excused_until: now, is_explained: false }
    }

    /// The count of the absent stands, since the round is published before the next count.
    pub(super) fn begin_round(&mut self, waiting: Vec<MatchId>) {
        *self = Self { are_most_away: self.are_most_away, ..Self::new(waiting) };
    }

    /// Says yes once, when the wait has become longer than the usual pause between two matches.
    pub(super) fn is_time_to_explain(&mut self, patience: Patience) -> bool {
        self.began.elapsed() > patience.short / 3 && !std::mem::replace(&mut self.is_explained, true)
    }

    pub(super) fn count_absent(&mut self, away: usize, people: usize) {
        let were_most_away = std::mem::replace(&mut self.are_most_away, 2 * away > people);
        if self.are_most_away {
            self.excused_until = Instant::now();
        } else if were_most_away {
            // Now there is a time to tell.
            self.is_explained = false;
        }
    }

    /// While most are away there is no time to tell, since the wait gets much shorter once they are back.
    pub(super) fn has_firm_deadlines(&self) -> bool {
        !self.are_most_away
    }

    /// How much longer the round waits for a player. `None` for one who is ready.
    pub(super) fn time_left(&self, presence: &Presence, patience: Patience) -> Option<Duration> {
        let latest = self.began + patience.long;
        let deadline = match presence.availability {
            Availability::Free => return None,
            Availability::Busy => latest,
            Availability::Away => {
                let absent_since = presence.last_here.max(self.excused_until);
                let usual = latest.min(absent_since + patience.short);
                presence.readmitted.map_or(usual, |at| usual.max(at + patience.long))
            }
        };
        Some(deadline.saturating_duration_since(Instant::now()))
    }
}
