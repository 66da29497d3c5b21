//! Decides which moves are animated. That takes three frames where one would do, so it is the first thing that a
//! busy server gives up.

use std::time::Duration;

use crate::limits::{Allowance, SharedAllowance};

/// Screens that may animate a move each second, for each core. They take about a tenth of it.
const EACH_SECOND: u32 = 200;
/// From this many, spectators go without, so that the last of them sees the move sooner and players keep theirs.
const CROWD: usize = 30;

pub(super) struct Animations(SharedAllowance);

impl Animations {
    pub(super) fn new(cores: u32) -> Self {
        Self(SharedAllowance::new(Allowance::new(EACH_SECOND * cores, Duration::from_secs(1))))
    }

    /// `spectators` counts those at the table if the screen is one of theirs, and is 0 for a player's.
    pub(super) fn grant(&self, spectators: usize) -> bool {
        spectators < CROWD && self.0.take()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_crowd_takes_none_and_a_rush_only_its_share() {
        let animations = Animations::new(2);
        let granted = |spectators| (0..1000).filter(|_| animations.grant(spectators)).count() as u32;
        assert_eq!([granted(CROWD), granted(0), granted(0)], [0, 2 * EACH_SECOND, 0]);
        tokio::time::advance(Duration::from_millis(500)).await;
        assert_eq!(granted(CROWD - 1), EACH_SECOND);
    }
}
