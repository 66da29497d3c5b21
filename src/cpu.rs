//! Counts the CPU time that a task uses, also where another thread or task works for it.

use std::cell::Cell;
use std::time::Duration;

use rustix::time::{ClockId, clock_gettime};

thread_local! {
    /// What others have spent on the results that tasks on this thread have taken.
    static CHARGED: Cell<Duration> = const { Cell::new(Duration::ZERO) };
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

    /// Adds the cost to that of the [`run`](Self::run) in which this is called.
    pub(crate) fn charge(self) -> T {
        CHARGED.set(CHARGED.get() + self.cost);
        self.result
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
}
