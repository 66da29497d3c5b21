//! Limits how often a full screen is drawn, by what its frames cost. A large window gets fewer frames than a small
//! one, and whatever happens between two frames, such as many resizes, is drawn once.

use std::time::Duration;

use tokio::time::Instant;

use crate::cpu;
use crate::limits::{Allowance, TokenBucket};

/// Frames may use one part in this many of the session's CPU share. The rest is for its commands, so drawing alone
/// never gets a session throttled.
const SHARE_DIVISOR: u32 = 2;
/// How many seconds' worth of frames may be drawn at once.
const BURST: Duration = Duration::from_secs(2);

pub(super) struct FrameBudget {
    /// Its tokens are microseconds of work. `None` if the session's CPU time is unlimited.
    bucket: Option<TokenBucket>,
    next_frame: Option<Instant>,
}

impl FrameBudget {
    /// `cpu_percent` is the session's share of one core.
    pub(super) fn new(cpu_percent: Option<u32>) -> Self {
        let bucket = |percent| TokenBucket::new(Allowance::of_cpu(percent).with_burst(BURST));
        Self { bucket: cpu_percent.map(bucket), next_frame: None }
    }

    /// When the next frame may be drawn, if the last one has caused a wait.
    pub(super) fn next_frame(&self) -> Option<Instant> {
        self.next_frame
    }

    pub(super) fn allows_frame(&self) -> bool {
        self.next_frame.is_none_or(|time| time <= Instant::now())
    }

    /// Draws a frame if one is needed, and charges its cost. Either way, a wait that has passed is forgotten.
    pub(super) fn draw_if(&mut self, is_needed: bool, draw: impl FnOnce() -> Vec<u8>) -> Vec<u8> {
        // Most turns of a session's loop need no frame, and so need not be timed.
        if !is_needed {
            self.next_frame.take_if(|time| *time <= Instant::now());
            return Vec::new();
        }
        if self.bucket.is_none() {
            return draw();
        }
        let (frame, cost) = cpu::timed(draw);
        self.charge(if frame.is_empty() { Duration::ZERO } else { cost });
        frame
    }

    fn charge(&mut self, cost: Duration) {
        let Some(bucket) = &mut self.bucket else { return };
        let wait = bucket.borrow(cpu::micros(cost * SHARE_DIVISOR));
        self.next_frame = (!wait.is_zero()).then(|| Instant::now() + wait);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The waits between frames of this cost, drawn as soon as they may be, once the burst is used up.
    async fn steady_wait(cost: Duration) -> Duration {
        let mut budget = FrameBudget::new(Some(4));
        let mut wait = Duration::ZERO;
        for _ in 0..1000 {
            assert!(budget.allows_frame());
            budget.charge(cost);
            wait = budget.next_frame().map_or(Duration::ZERO, |time| time - Instant::now());
            tokio::time::advance(wait).await;
        }
        wait
    }

    /// The session sleeps until the next frame, so a time in the past would make it spin.
    #[tokio::test(start_paused = true)]
    async fn a_wait_that_has_passed_is_forgotten_although_no_frame_follows() {
        let mut budget = FrameBudget::new(Some(4));
        budget.charge(Duration::from_millis(100));
        tokio::time::sleep_until(budget.next_frame().unwrap()).await;
        assert!(budget.draw_if(false, || unreachable!()).is_empty());
        assert_eq!(budget.next_frame(), None);
    }

    #[tokio::test(start_paused = true)]
    async fn a_costly_window_gets_fewer_frames_and_no_long_freeze() {
        assert_eq!(steady_wait(Duration::from_micros(200)).await, Duration::from_millis(10));
        assert_eq!(steady_wait(Duration::from_millis(2)).await, Duration::from_millis(100));
    }
}
