//! The threads on which engines think.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::Pin;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use tokio::sync::oneshot;

use crate::games::Budget;
use crate::metrics::Metrics;

const QUEUE_CAPACITY: usize = 8192;
/// Budgets shrink so that one thread gets through its share of the queue in about this time.
const ROUND_TRIP: Duration = Duration::from_millis(1200);
pub(crate) const LEAST_BUDGET: Duration = Duration::from_millis(2);
#[cfg(target_os = "linux")]
const NICENESS: i32 = 10;

/// The threads end when the last handle is dropped.
#[derive(Clone)]
pub(crate) struct Pool(Arc<Owner>);

struct Owner(Arc<Shared>);

struct Shared {
    queue: Mutex<Queue>,
    wake: Condvar,
    threads: usize,
    metrics: Metrics,
}

#[derive(Default)]
struct Queue {
    jobs: VecDeque<QueuedJob>,
    closed: bool,
}

struct QueuedJob {
    work: Box<dyn FnOnce(Budget) + Send>,
    wanted: Duration,
    queued: Instant,
    ahead: usize,
    stop: Arc<AtomicBool>,
}

/// An answer on its way: `None` if the queue was full or the engine failed. Dropping it stops the work.
pub(crate) struct EngineJob<T> {
    answer: oneshot::Receiver<T>,
    stop: Arc<AtomicBool>,
}

impl Pool {
    /// With 0 threads: all cores but one.
    pub(crate) fn start(threads: usize, metrics: Metrics) -> std::io::Result<Self> {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let threads = if threads == 0 { cores.saturating_sub(1).max(1) } else { threads };
        let shared = Arc::new(Shared { queue: Mutex::default(), wake: Condvar::new(), threads, metrics });
        let pool = Self(Arc::new(Owner(Arc::clone(&shared))));
        for _ in 0..threads {
            let shared = Arc::clone(&shared);
            std::thread::Builder::new().name("engine".to_owned()).spawn(move || shared.work())?;
        }
        Ok(pool)
    }

    /// Runs `work` with the time wanted, or with less if others are waiting.
    pub(crate) fn think<T: Send + 'static>(
        &self,
        wanted: Duration,
        work: impl FnOnce(Budget) -> T + Send + 'static,
    ) -> EngineJob<T> {
        let shared = &self.0.0;
        let (sender, answer) = oneshot::channel();
        let stop = Arc::new(AtomicBool::new(false));
        let work = Box::new(move |budget| drop(sender.send(work(budget))));
        let mut queue = shared.lock();
        let ahead = queue.jobs.len();
        if ahead < QUEUE_CAPACITY {
            queue.jobs.push_back(QueuedJob {
                work,
                wanted,
                queued: Instant::now(),
                ahead,
                stop: Arc::clone(&stop),
            });
            shared.metrics.engine_queue.inc();
            shared.wake.notify_one();
        }
        EngineJob { answer, stop }
    }
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn work(&self) {
        // Only on Linux is niceness a thread's own; elsewhere it would slow the whole server.
        #[cfg(target_os = "linux")]
        if let Err(error) = rustix::process::nice(NICENESS) {
            tracing::warn!(%error, "engines run at normal priority");
        }
        while let Some((job, behind)) = self.next_job() {
            if !job.stop.load(Ordering::Relaxed) {
                let rivals = job.ahead.max(behind).div_ceil(self.threads);
                let budget =
                    Budget::time(share(job.wanted, rivals, job.queued.elapsed())).stop_when(job.stop);
                // The panic hook has logged it, and the asker sees its answer dropped.
                let _ = catch_unwind(AssertUnwindSafe(|| (job.work)(budget)));
            }
        }
    }

    fn next_job(&self) -> Option<(QueuedJob, usize)> {
        let waited = self.wake.wait_while(self.lock(), |queue| queue.jobs.is_empty() && !queue.closed);
        let mut queue = waited.unwrap_or_else(PoisonError::into_inner);
        let job = queue.jobs.pop_front()?;
        self.metrics.engine_queue.dec();
        Some((job, queue.jobs.len()))
    }
}

/// The time for a job that shares its thread with `rivals` others and has waited this long already.
fn share(wanted: Duration, rivals: usize, waited: Duration) -> Duration {
    if rivals == 0 && waited < ROUND_TRIP / 2 {
        return wanted;
    }
    let fair = ROUND_TRIP / u32::try_from(rivals + 1).unwrap_or(u32::MAX);
    let lateness = waited.saturating_sub(ROUND_TRIP).div_duration_f64(ROUND_TRIP / 2).min(1.0);
    fair.mul_f64(1.0 - lateness).max(LEAST_BUDGET).min(wanted)
}

impl Drop for Owner {
    fn drop(&mut self) {
        self.0.lock().closed = true;
        self.0.wake.notify_all();
    }
}

impl<T> Future for EngineJob<T> {
    type Output = Option<T>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<T>> {
        Pin::new(&mut self.answer).poll(context).map(Result::ok)
    }
}

impl<T> Drop for EngineJob<T> {
    fn drop(&mut self) {
        self.stop.store(true, Ordering::Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    #[test]
    fn budgets_shrink_with_the_queue_and_with_lateness() {
        assert_eq!(share(SECOND, 0, Duration::ZERO), SECOND);
        assert_eq!(share(SECOND, 199, Duration::ZERO), Duration::from_millis(6));
        assert_eq!(share(SECOND, 3, 2 * SECOND), LEAST_BUDGET);
    }

    #[tokio::test]
    async fn a_failing_engine_costs_only_its_own_answer() {
        let pool = Pool::start(1, Metrics::default()).unwrap();
        assert_eq!(pool.think::<u8>(SECOND, |_| panic!("on purpose")).await, None);
        assert_eq!(pool.think(SECOND, |_| 7).await, Some(7));
    }

    #[tokio::test]
    async fn work_that_nobody_waits_for_is_skipped() {
        let pool = Pool::start(1, Metrics::default()).unwrap();
        let (release, held) = std::sync::mpsc::channel::<()>();
        let first = pool.think(SECOND, move |_| held.recv());
        let ran = Arc::new(AtomicBool::new(false));
        let flag = Arc::clone(&ran);
        drop(pool.think(SECOND, move |_| flag.store(true, Ordering::Relaxed)));
        release.send(()).unwrap();
        first.await.unwrap().unwrap();
        pool.think(SECOND, |_| ()).await.unwrap();
        assert!(!ran.load(Ordering::Relaxed));
    }
}
