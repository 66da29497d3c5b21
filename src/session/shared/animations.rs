//! Decides which moves are animated. An animation takes three frames instead of one, so a busy server skips
//! animations before anything else.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use tokio::time::Instant;

/// While more screens than this show a move each second, for each core, none animates it. Animating so many takes
/// about a tenth of the core.
const EACH_SECOND: u32 = 200;
/// At a table with this many spectators, they get no animations. The last of them then sees each move sooner, and
/// they do not cost the players theirs.
const CROWD: usize = 30;
const SECOND: Duration = Duration::from_secs(1);

pub(crate) struct Animations {
    most_each_second: u32,
    demand: Mutex<Demand>,
}

/// How many screens have asked to animate a move.
struct Demand {
    second_began: Instant,
    this_second: u32,
    last_second: u32,
}

impl Animations {
    pub(crate) fn new(cores: u32) -> Self {
        let demand = Demand { second_began: Instant::now(), this_second: 0, last_second: 0 };
        Self { most_each_second: EACH_SECOND * cores, demand: Mutex::new(demand) }
    }

    /// Whether a screen may animate the next move. `spectators` counts those at the table if the screen is one of
    /// theirs, and is 0 for a player's.
    pub(crate) fn grant(&self, spectators: usize) -> bool {
        spectators < CROWD
            && self.demand.lock().unwrap_or_else(PoisonError::into_inner).add_one() <= self.most_each_second
    }
}

impl Demand {
    /// Gives the greater count of this second and the last.
    fn add_one(&mut self) -> u32 {
        let elapsed = self.second_began.elapsed();
        if elapsed >= SECOND {
            let last_second = if elapsed < 2 * SECOND { self.this_second } else { 0 };
            *self = Self { second_began: Instant::now(), this_second: 0, last_second };
        }
        self.this_second += 1;
        self.this_second.max(self.last_second)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_crowd_gets_none_and_nobody_gets_any_while_a_rush_lasts() {
        let animations = Animations::new(2);
        let granted = |screens, spectators| (0..screens).filter(|_| animations.grant(spectators)).count();
        assert_eq!([granted(1000, CROWD), granted(1000, CROWD - 1)], [0, 400]);
        for (wait, screens, expected) in [(1, 1000, 0), (1, 400, 0), (1, 400, 400), (0, 1, 0), (2, 1, 1)] {
            tokio::time::advance(wait * SECOND).await;
            assert_eq!(granted(screens, 0), expected);
        }
    }
}
