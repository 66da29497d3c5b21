//! The server's two kinds of time: its uptime, and the machine's date.
//!
//! The uptime is carried on from run to run, and stands still while nothing can be stored. It never says that more
//! time has passed than really has. The date also counts the time for which the server was down, but it can be wrong.
//! So whatever cannot be undone, such as a deletion, goes by the uptime alone, and a restriction such as a ban has an
//! [`Expiry`] in both.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use jiff::Timestamp;
use tokio::time::Instant;

use crate::scoresheet::Uptime;

/// As good as never, yet safe to add to any instant.
const FARTHEST: Duration = Duration::from_secs(30 * 365 * 86_400);

/// The end of something that is in force for a while. It lapses as soon as the date or the uptime says so, but its
/// row is deleted only by the uptime, so it comes back when a wrong date is put right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Expiry {
    pub(super) date: Timestamp,
    pub(super) uptime: Uptime,
}

/// The present moment. If the machine's date has been changed during this run, either the old or the new one may be
/// right, so both are kept, and each use takes the one that expires nothing early.
#[derive(Clone, Copy, Debug)]
pub(super) struct Now {
    earlier_date: Timestamp,
    later_date: Timestamp,
    pub(super) uptime: Uptime,
}

impl Now {
    /// The date to compare an [`Expiry`] with.
    pub(super) fn date(self) -> Timestamp {
        self.earlier_date
    }

    pub(super) fn expiry_in(self, duration: Duration) -> Expiry {
        let date = self.later_date.checked_add(duration).unwrap_or(Timestamp::MAX);
        Expiry { date, uptime: self.uptime + duration }
    }

    /// Zero once it has lapsed.
    pub(super) fn time_until(self, expiry: Expiry) -> Duration {
        let by_date = Duration::try_from(expiry.date.duration_since(self.date())).unwrap_or_default();
        by_date.min(expiry.uptime - self.uptime)
    }
}

pub(super) struct UptimeClock {
    pub(super) at_start: Uptime,
    date_at_start: Timestamp,
    started: std::time::Instant,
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
            date_at_start: Timestamp::now(),
            started: std::time::Instant::now(),
            reading: Mutex::new(Reading { uptime: at_start, since: Instant::now(), is_running: true }),
        }
    }

    fn reading(&self) -> MutexGuard<'_, Reading> {
        self.reading.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn at(&self, instant: Instant) -> Uptime {
        self.reading().at(instant)
    }

    /// `instant` is the present one, as the caller's runtime gives it.
    pub(super) fn moment(&self, instant: Instant) -> Now {
        let set_date = Timestamp::now();
        let counted_date = self.date_at_start.checked_add(self.started.elapsed()).unwrap_or(Timestamp::MAX);
        Now {
            earlier_date: set_date.min(counted_date),
            later_date: set_date.max(counted_date),
            uptime: self.at(instant),
        }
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
