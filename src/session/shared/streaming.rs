//! Paces all the replays and exports that are being written, however many sessions ask for them.

use std::time::Duration;

use crate::cpu;
use crate::limits::{Allowance, SharedAllowance};

/// Together they get this much of one core.
const PERCENT: u32 = 50;
const BURST: Duration = Duration::from_millis(5);

pub(crate) struct Streaming(SharedAllowance);

impl Streaming {
    pub(crate) fn new() -> Self {
        Self(SharedAllowance::new(Allowance::of_cpu(PERCENT).with_burst(BURST)))
    }

    /// Makes one piece of a long answer, and then sleeps for as long as the shared rate limit requires.
    pub(crate) async fn make<T>(&self, piece: impl FnOnce() -> T) -> T {
        let (result, cost) = cpu::timed(piece);
        match self.0.borrow(cpu::micros(cost)) {
            Duration::ZERO => tokio::task::yield_now().await,
            wait => tokio::time::sleep(wait).await,
        }
        result
    }
}
