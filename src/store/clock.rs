//! The server's uptime, carried on from run to run. It stands still while nothing can be stored.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::time::Instant;

use crate::scoresheet::Uptime;

/// As good as never, yet safe to add to any instant.
const FARTHEST: Duration = Duration::from_secs(30 * 365 * 86_400);

pub(super) struct UptimeClock {
    pub(super) at_start: Uptime,
    reading: Mutex<Reading>,
}

/// The uptime was `uptime` at `since`.
#[derive(Clone, Copy)]
struct Reading {
    uptime: Uptime,
    since: Instant,
    is_running: bool,
}

impl Reading {
    fn at(self, instant: Instant) -> Uptime {
        if self.is_running {
            self.uptime + instant.saturating_duration_since(self.since)
        } else {
            self.uptime
        }
    }
}

impl UptimeClock {
    pub(super) fn resuming_from(at_start: Uptime) -> Self {
        Self {
            at_start,
            reading: Mutex::new(Reading { uptime: at_start, since: Instant::now(), is_running: true }),
        }
    }

    fn reading(&self) -> MutexGuard<'_, Reading> {
        self.reading.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn at(&self, instant: Instant) -> Uptime {
        self.reading().at(instant)
    }

    pub(super) fn set_running(&self, is_running: bool, since: Instant) {
        let mut reading = self.reading();
        *reading = Reading { uptime: reading.at(since), since, is_running };
    }

    /// While the clock stands, it is as if it went on from now.
    pub(super) fn instant(&self, wanted: Uptime) -> Instant {
        let Reading { uptime, since, is_running } = *self.reading();
        let since = if is_running { since } else { Instant::now() };
        if wanted >= uptime {
            since + (wanted - uptime).min(FARTHEST)
        } else {
            since.checked_sub(uptime - wanted).unwrap_or(since)
        }
    }
}
