//! Paces all the replays and exports that are being written, however many sessions ask for them.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use tokio::time::Instant;

use crate::cpu::Metered;
use crate::limits::Allowance;

/// Together they get this much of one core.
const PERCENT: u32 = 50;
const BURST: Duration = Duration::from_millis(5);

/// Holds when the work so far will have been paid off.
pub(super) struct Streaming(Mutex<Instant>);

impl Streaming {
    pub(super) fn new() -> Self {
        Self(Mutex::new(Instant::now()))
    }

    /// Makes a piece, and then rests until its share has been earned.
    pub(super) async fn make<T>(&self, piece: impl FnOnce() -> T) -> T {
        let Metered { result, cost } = Metered::run(piece);
        match self.spend(cost) {
            Duration::ZERO => tokio::task::yield_now().await,
            wait => tokio::time::sleep(wait).await,
        }
        result
    }

    fn spend(&self, cost: Duration) -> Duration {
        let allowance = Allowance::new(PERCENT, Duration::from_micros(100)).saving_for(BURST);
        let micros = u32::try_from(cost.as_micros()).unwrap_or(u32::MAX);
        let mut paid_off = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let (later, rest) = allowance.borrow(*paid_off, Instant::now(), micros);
        *paid_off = later;
        rest
    }
}
