//! Counts the CPU time that a task uses, also where another thread or task works for it.

use std::cell::Cell;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use rustix::time::{ClockId, clock_gettime};

thread_local! {
    /// What others have spent on the results that tasks on this thread have taken.
    static CHARGED: Cell<Duration> = const { Cell::new(Duration::ZERO) };
}

pub(crate) fn cores() -> u32 {
    std::thread::available_parallelism().map_or(1, |cores| cores.get() as u32)
}

/// A result, and the CPU time that it took.
pub(crate) struct Metered<T> {
    pub(crate) result: T,
    pub(crate) cost: Duration,
}

impl<T> Metered<T> {
    /// Time in which the thread was waiting, or the machine busy with other things, does not count.
    pub(crate) fn run(work: impl FnOnce() -> T) -> Self {
        let used =
            || Duration::try_from(clock_gettime(ClockId::ThreadCPUTime)).unwrap_or_default() + CHARGED.get();
        let (before, result) = (used(), work());
        Self { result, cost: used().saturating_sub(before) }
    }

    /// The same for a future, over all its polls.
    pub(crate) async fn drive(work: impl Future<Output = T>) -> Self {
        let (mut work, mut cost) = (pin!(work), Duration::ZERO);
        let poll = std::future::poll_fn(|context| {
            let step = Metered::run(|| work.as_mut().poll(context));
            cost += step.cost;
            step.result
        });
        let result = poll.await;
        Self { result, cost }
    }

    /// Adds the cost to that of the [`run`](Self::run) in which this is called.
    pub(crate) fn charge(self) -> T {
        CHARGED.set(CHARGED.get() + self.cost);
        self.result
    }
}

/// CPU time that a task has spent for its callers, and that none of them has been charged yet.
#[derive(Clone, Default)]
pub(crate) struct UnpaidCost(Arc<AtomicU64>);

impl UnpaidCost {
    pub(crate) fn add<T>(&self, work: Metered<T>) -> T {
        self.0.fetch_add(u64::try_from(work.cost.as_micros()).unwrap_or(u64::MAX), Ordering::Relaxed);
        work.result
    }

    /// Charges the caller all of it.
    pub(crate) fn charge(&self) {
        Metered { result: (), cost: Duration::from_micros(self.0.swap(0, Ordering::Relaxed)) }.charge();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whoever_takes_a_result_pays_for_it_and_nobody_after_them() {
        let cost = Duration::from_secs(60);
        assert!(Metered::run(|| Metered { result: (), cost }.charge()).cost >= cost);
        assert!(Metered::run(|| ()).cost < cost);
    }

    #[tokio::test]
    async fn a_future_costs_all_its_polls_and_only_the_first_caller_pays() {
        let (cost, unpaid) = (Duration::from_secs(60), UnpaidCost::default());
        let work = async {
            for _ in 0..2 {
                Metered { result: (), cost }.charge();
                tokio::task::yield_now().await;
            }
        };
        unpaid.add(Metered::drive(work).await);
        assert!(Metered::run(|| unpaid.charge()).cost >= 2 * cost);
        assert!(Metered::run(|| unpaid.charge()).cost < cost);
    }
}
