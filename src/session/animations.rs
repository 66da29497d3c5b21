//! Decides which moves are animated. That takes three frames where one would do, so it is the first thing that a
//! busy server gives up.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use tokio::time::Instant;

use crate::limits::Allowance;

/// Screens that may animate a move each second, for each core. They take about a tenth of it.
const EACH_SECOND: usize = 200;
/// From this many, spectators go without, so that the last of them sees the move sooner.
const CROWD: usize = 100;

pub(super) struct Animations {
    allowance: Allowance,
    paid_off: Mutex<Instant>,
}

impl Animations {
    pub(super) fn new(cores: usize) -> Self {
        let count = u32::try_from(EACH_SECOND * cores).unwrap_or(u32::MAX);
        Self {
            allowance: Allowance::new(count, Duration::from_secs(1)),
            paid_off: Mutex::new(Instant::now()),
        }
    }

    /// `spectators` counts those at the table if the screen is one of theirs, and is 0 for a player's.
    pub(super) fn grant(&self, spectators: usize) -> bool {
        if spectators >= CROWD {
            return false;
        }
        let mut paid_off = self.paid_off.lock().unwrap_or_else(PoisonError::into_inner);
        let Ok(later) = self.allowance.spend(*paid_off, Instant::now(), 1) else { return false };
        *paid_off = later;
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_crowd_takes_none_and_a_rush_only_its_share() {
        let animations = Animations::new(2);
        let granted = |spectators| (0..1000).filter(|_| animations.grant(spectators)).count();
        assert_eq!([granted(CROWD), granted(0), granted(0)], [0, 2 * EACH_SECOND, 0]);
        tokio::time::advance(Duration::from_millis(500)).await;
        assert_eq!(granted(CROWD - 1), EACH_SECOND);
    }
}
