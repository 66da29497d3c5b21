//! Paces all the replays and exports that are being written, however many sessions ask for them.

use std::time::Duration;

use crate::cpu::Metered;
use crate::limits::{Allowance, SharedAllowance, micros};

/// Together they get this much of one core.
const PERCENT: u32 = 50;
const BURST: Duration = Duration::from_millis(5);

pub(super) struct Streaming(SharedAllowance);

impl Streaming {
    pub(super) fn new() -> Self {
        Self(SharedAllowance::new(Allowance::of_cpu(PERCENT).saving_for(BURST)))
    }

    /// Makes a piece, and then rests until its share has been earned.
    pub(super) async fn make<T>(&self, piece: impl FnOnce() -> T) -> T {
        let Metered { result, cost } = Metered::run(piece);
        match self.0.borrow(micros(cost)) {
            Duration::ZERO => tokio::task::yield_now().await,
            wait => tokio::time::sleep(wait).await,
        }
        result
    }
}
