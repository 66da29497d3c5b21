//! What a table does while the store refuses its writes: it stops the clocks, and keeps trying.

use std::time::Duration;

use tokio::time::Instant;

use crate::protocol::{Event, MatchId, NoticeKind};
use crate::scoresheet::{LogEntry, Uptime};

const RETRY_EVERY: Duration = Duration::from_secs(1);

/// A stretch of time in which the match cannot be stored. The next successful commit ends it.
#[derive(Clone, Copy)]
pub(super) struct Stall {
    since: Uptime,
    pub(super) retry_at: Instant,
}

impl Stall {
    /// The stall after a failure at `now`. It continues the `current` one, if there is one.
    pub(super) fn after_failure(current: Option<Self>, now: Uptime) -> Self {
        let since = current.map_or(now, |stall| stall.since);
        Self { since, retry_at: Instant::now() + RETRY_EVERY }
    }

    /// The log entry that gives the whole stall back to the running clock.
    pub(super) fn pause(self, now: Uptime) -> LogEntry {
        LogEntry::Pause(now - self.since)
    }

    pub(super) fn notice(id: MatchId) -> Event {
        let text =
            "The server cannot save this match right now. Nothing is lost, and the clocks are stopped.";
        NoticeKind::Trouble.about(id, text)
    }
}
