//! The threads on which engines think. A job runs a slice of time at a go, so none holds up another for long.

mod job;
mod queue;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use job::QueuedJob;
pub(crate) use job::{EngineJob, JobNews, Request};
use queue::Queue;
pub(crate) use queue::{Asker, Priority};

use crate::games::Budget;
use crate::metrics::Metrics;

const SLICE: Duration = Duration::from_millis(40);
const QUEUE_CAPACITY: usize = 8192;

/// The threads end when the last handle is dropped.
#[derive(Clone)]
pub(crate) struct Pool(Arc<CloseOnDrop>);

struct CloseOnDrop(Arc<Shared>);

struct Shared {
    /// `None` once the pool is closed.
    queue: Mutex<Option<Queue<QueuedJob>>>,
    wake: Condvar,
    threads: usize,
    metrics: Metrics,
}

impl Pool {
    /// With 0 threads: all cores but one.
    pub(crate) fn start(threads: usize, metrics: Metrics) -> std::io::Result<Self> {
        let cores = crate::cpu::cores() as usize;
        let threads = if threads == 0 { cores.saturating_sub(1).max(1) } else { threads };
        let shared = Arc::new(Shared {
            queue: Mutex::new(Some(Queue::new())),
            wake: Condvar::new(),
            threads,
            metrics,
        });
        let pool = Self(Arc::new(CloseOnDrop(Arc::clone(&shared))));
        for _ in 0..threads {
            let shared = Arc::clone(&shared);
            std::thread::Builder::new().name("engine".to_owned()).spawn(move || shared.work())?;
        }
        Ok(pool)
    }

    /// Puts `question` to the engine once for each slice, and answers with what it said last.
    pub(crate) fn think<T: Send + 'static>(
        &self,
        request: Request,
        mut question: impl FnMut(Budget) -> Option<T> + Send + 'static,
    ) -> EngineJob<T> {
        self.work_on(request, None, move |latest, budget| *latest = question(budget), |latest| latest)
    }

    /// Runs `slice` for as long as the engine asks for more and there is time, and then `finish`.
    pub(crate) fn work_on<S: Send + 'static, T: Send + 'static>(
        &self,
        request: Request,
        state: S,
        slice: impl FnMut(&mut S, Budget) + Send + 'static,
        finish: impl FnOnce(S) -> Option<T> + Send + 'static,
    ) -> EngineJob<T> {
        let shared = &self.0.0;
        let (job, handle) = QueuedJob::new(request, state, slice, finish);
        if let Some(queue) = shared.lock().as_mut().filter(|queue| queue.len() < QUEUE_CAPACITY) {
            shared.push(queue, job);
            shared.wake.notify_one();
        }
        handle
    }
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Option<Queue<QueuedJob>>> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn push(&self, queue: &mut Queue<QueuedJob>, job: QueuedJob) {
        queue.push(job.request.priority, job.request.asker, job);
        self.metrics.engine_queue.inc();
    }

    /// How many jobs of this priority wait for each thread.
    fn rivals(&self, queue: &Queue<QueuedJob>, priority: Priority) -> u32 {
        queue.waiting(priority).div_ceil(self.threads) as u32
    }

    /// Ends when the pool is closed.
    fn work(&self) -> Option<()> {
        crate::cpu::lower_priority();
        // The lock is held from putting a job back to taking the next. So a job without rivals stays on
        // this thread, whose memo holds what it has proven.
        let mut locked = self.lock();
        loop {
            let is_idle = |queue: &mut Option<Queue<_>>| queue.as_ref().is_some_and(|queue| queue.len() == 0);
            locked = self.wake.wait_while(locked, is_idle).unwrap_or_else(PoisonError::into_inner);
            let queue = locked.as_mut()?;
            let mut job = queue.pop()?;
            self.metrics.engine_queue.dec();
            let priority = job.request.priority;
            let rivals = self.rivals(queue, priority);
            drop(locked);

            // The panic hook logs a panic, and the asker sees its answer dropped.
            let ran = job.is_wanted() && catch_unwind(AssertUnwindSafe(|| job.run_slice(rivals))).is_ok();
            locked = self.lock();
            let queue = locked.as_mut()?;
            if ran && job.goes_on(self.rivals(queue, priority)) {
                self.push(queue, job);
            } else if ran && job.is_wanted() {
                drop(locked);
                let _ = catch_unwind(AssertUnwindSafe(|| job.answer()));
                locked = self.lock();
            }
        }
    }
}

impl Drop for CloseOnDrop {
    fn drop(&mut self) {
        self.0.lock().take();
        self.0.wake.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicBool, Ordering};

    use super::*;
    use crate::games::{GameKind, Level, Reviewer, Round, Seat, Size, Variant, View};

    const HOUR: Duration = Duration::from_secs(3600);

    fn request(player: &str, priority: Priority, wanted: Duration) -> Request {
        Request { asker: Asker::of(player), priority, wanted }
    }

    fn pool() -> Pool {
        Pool::start(1, Metrics::default()).unwrap()
    }

    /// The view of the seat to move, once `medium` has made so many moves of Dots.
    fn dots(side: usize, moves: usize) -> View {
        let variant = Variant { game: GameKind::Dots, size: Some(Size::square(side)), seats: 2 };
        let mut round = Round::new(variant, Seat::FIRST).unwrap();
        for _ in 0..moves {
            let seat = round.status().turn().unwrap();
            round
                .play(seat, round.view(Some(seat)).sure_move(Level::Medium, &mut rand::rng()).unwrap())
                .unwrap();
        }
        round.view(round.status().turn())
    }

    #[tokio::test]
    async fn a_failing_engine_costs_only_its_own_answer() {
        let pool = pool();
        let request = request("ann", Priority::Move, HOUR);
        assert_eq!(pool.think::<u8>(request, |_| panic!("on purpose")).await, None);
        assert_eq!(pool.think(request, |_| Some(7)).await, Some(7));
    }

    #[tokio::test]
    async fn work_that_nobody_waits_for_is_skipped() {
        let pool = pool();
        let request = request("ann", Priority::Move, HOUR);
        let (release, held) = std::sync::mpsc::channel::<()>();
        let first = pool.think(request, move |_| held.recv().ok());
        let ran = Arc::new(AtomicBool::new(false));
        let flag = Arc::clone(&ran);
        drop(pool.think(request, move |_| Some(flag.swap(true, Ordering::Relaxed))));
        release.send(()).unwrap();
        first.await.unwrap();
        pool.think(request, |_| Some(())).await.unwrap();
        assert!(!ran.load(Ordering::Relaxed));
    }

    #[tokio::test]
    async fn a_move_is_answered_while_an_endless_review_and_an_endless_move_go_on() {
        let pool = pool();
        let opening = dots(5, 15);
        let reviewer = Reviewer::new(dots(5, 60), Default::default()).unwrap();
        let mut review =
            pool.work_on(request("ann", Priority::Review, HOUR), reviewer, Reviewer::advance, |_| Some(()));
        let mut long = pool.think(request("bob", Priority::Move, HOUR), move |budget| {
            opening.choose(Level::Hard, budget, &mut rand::rng())
        });
        assert!(matches!(review.news().await, JobNews::Progress(_)));
        assert!(matches!(long.news().await, JobNews::Progress(_)));
        assert_eq!(pool.think(request("cleo", Priority::Move, HOUR), |_| Some(7)).await, Some(7));
        assert!(matches!(review.news().await, JobNews::Progress(_)));
    }

    #[tokio::test]
    async fn a_job_with_no_time_at_all_still_proves_an_ending() {
        let line = format!("dots 4x4 {}", dots(4, 16).moves().join(" "));
        let pool = pool();
        let job = pool.think(request("ann", Priority::Move, Duration::ZERO), move |budget| {
            crate::games::analyze(&line, budget).ok()
        });
        assert_eq!(job.await.unwrap().exact, Some(true));
    }
}
