//! The break between two rounds of a Swiss. It is not stored, because after a restart the next round waits for its
//! players anyway.

use std::time::Duration;

use jiff::Timestamp;
use tokio::time::Instant;

#[derive(Clone, Copy)]
pub(super) struct RoundBreak {
    /// The break goes by this, because the machine's date can jump.
    ends: Instant,
    /// The end as a time of day, for countdowns and for JSON.
    pub(super) shown_end: Timestamp,
}

impl RoundBreak {
    /// Long enough to find one's place in the standings.
    pub(super) const READING_TIME: Duration = Duration::from_secs(8);

    pub(super) fn lasting(length: Duration) -> Self {
        let now = Timestamp::now();
        Self { ends: Instant::now() + length, shown_end: now.checked_add(length).unwrap_or(now) }
    }

    pub(super) fn is_over(self) -> bool {
        self.ends <= Instant::now()
    }
}
