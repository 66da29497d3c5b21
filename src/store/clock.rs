//! The server's uptime, carried on from run to run.

use std::time::Duration;

use tokio::time::Instant;

use crate::scoresheet::Uptime;

/// As good as never, yet safe to add to any instant.
const FARTHEST: Duration = Duration::from_secs(30 * 365 * 86_400);

pub(super) struct UptimeClock {
    at_start: Uptime,
    started: Instant,
}

impl UptimeClock {
    pub(super) fn resuming_from(at_start: Uptime) -> Self {
        Self { at_start, started: Instant::now() }
    }

    pub(super) fn now(&self) -> Uptime {
        self.at_start + self.started.elapsed()
    }

    pub(super) fn instant(&self, uptime: Uptime) -> Instant {
        if uptime >= self.at_start {
            self.started + (uptime - self.at_start).min(FARTHEST)
        } else {
            self.started.checked_sub(self.at_start - uptime).unwrap_or(self.started)
        }
    }
}
