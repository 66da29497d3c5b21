//! Decides which moves are animated. An animation takes three frames instead of one, so a busy server skips
//! animations before anything else.

use std::time::Duration;

use crate::limits::{Allowance, SharedAllowance};

/// How many screens may animate a move each second, for each core. That takes about a tenth of the core.
const EACH_SECOND: u32 = 200;
/// At a table with this many spectators, they get no animations. The last of them then sees each move sooner, and
/// the allowance is left for players.
const CROWD: usize = 30;

pub(crate) struct Animations(SharedAllowance);

impl Animations {
    pub(crate) fn new(cores: u32) -> Self {
        Self(SharedAllowance::new(Allowance::new(EACH_SECOND * cores, Duration::from_secs(1))))
    }

    /// Whether a screen may animate the next move. `spectators` counts those at the table if the screen is one of theirs, and is 0 for a player's.
    pub(crate) fn grant(&self, spectators: usize) -> bool {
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
