//! Counts the CPU time that a session uses, also where another thread or task works for it.

use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use rustix::time::{ClockId, clock_gettime};

tokio::task_local! {
    static PAYER: Payer;
}

pub(crate) fn cores() -> u32 {
    std::thread::available_parallelism().map_or(1, |cores| cores.get() as u32)
}

/// Has this thread give way to the others, but not starve. Only on Linux is niceness a thread's own, so elsewhere
/// it does nothing.
pub(crate) fn lower_priority() {
    #[cfg(target_os = "linux")]
    if let Err(error) = rustix::process::nice(10) {
        tracing::warn!(%error, "engines run at normal priority");
    }
}

/// Has this thread stop as soon as another wakes. Niceness alone would let it run on to the kernel's next tick,
/// which is often 4 ms away. Only Linux has this.
pub(crate) fn run_only_when_idle() {
    #[cfg(target_os = "linux")]
    {
        use thread_priority::{NormalThreadSchedulePolicy, ThreadPriority, ThreadSchedulePolicy};
        let idle = ThreadSchedulePolicy::Normal(NormalThreadSchedulePolicy::Idle);
        let thread = thread_priority::thread_native_id();
        if let Err(error) = thread_priority::set_thread_priority_and_policy(thread, ThreadPriority::Min, idle)
        {
            tracing::warn!(%error, "heavy sessions may run at normal priority");
        }
    }
}

/// Time in which the thread was waiting, or the machine busy with other things, does not count.
pub(crate) fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let used = || Duration::try_from(clock_gettime(ClockId::ThreadCPUTime)).unwrap_or_default();
    let (before, result) = (used(), work());
    (result, used().saturating_sub(before))
}

pub(crate) fn micros(cost: Duration) -> u32 {
    u32::try_from(cost.as_micros()).unwrap_or(u32::MAX)
}

/// Whoever is charged for some work, and the microseconds that they owe. The default is nobody.
#[derive(Clone, Default)]
pub(crate) struct Payer(Option<Arc<AtomicU64>>);

impl Payer {
    pub(crate) fn new() -> Self {
        Self(Some(Arc::default()))
    }

    /// The payer in whose [`run`](Self::run) this is called.
    pub(crate) fn current() -> Self {
        PAYER.try_with(Self::clone).unwrap_or_default()
    }

    pub(crate) fn run<T>(&self, work: impl FnOnce() -> T) -> T {
        if self.0.is_none() {
            return work();
        }
        let (result, cost) = timed(|| PAYER.sync_scope(self.clone(), work));
        self.charge(cost);
        result
    }

    /// The same for a future, over all its polls.
    pub(crate) async fn drive<T>(self, work: impl Future<Output = T>) -> T {
        let mut work = pin!(work);
        std::future::poll_fn(|context| self.run(|| work.as_mut().poll(context))).await
    }

    pub(crate) fn charge(&self, cost: Duration) {
        if let Some(owed) = &self.0 {
            owed.fetch_add(micros(cost).into(), Ordering::Relaxed);
        }
    }

    /// What has been charged since this was last called.
    pub(crate) fn take_owed(&self) -> Duration {
        Duration::from_micros(self.0.as_ref().map_or(0, |owed| owed.swap(0, Ordering::Relaxed)))
    }
}

/// A request to another task, with whoever pays for the work that it causes.
pub(crate) struct Charged<R> {
    pub(crate) request: R,
    pub(crate) payer: Payer,
}

impl<R> From<R> for Charged<R> {
    fn from(request: R) -> Self {
        Self { request, payer: Payer::current() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const COST: Duration = Duration::from_secs(60);

    #[test]
    fn work_that_is_passed_on_twice_is_charged_to_whoever_asked_first() {
        let (ann, bob) = (Payer::new(), Payer::new());
        let first = ann.run(|| Charged::from(()));
        let second = std::thread::spawn(move || first.payer.run(|| Charged::from(()))).join().unwrap();
        bob.run(|| second.payer.charge(COST));
        assert!(ann.take_owed() >= COST);
        assert!(bob.take_owed() < COST);
        assert_eq!(ann.take_owed(), Duration::ZERO);
    }

    #[tokio::test]
    async fn a_future_costs_all_its_polls_and_nothing_after_them() {
        let payer = Payer::new();
        let work = async {
            for _ in 0..2 {
                Payer::current().charge(COST);
                tokio::task::yield_now().await;
            }
        };
        payer.clone().drive(work).await;
        Payer::current().charge(COST);
        assert!((2 * COST..3 * COST).contains(&payer.take_owed()));
    }
}
