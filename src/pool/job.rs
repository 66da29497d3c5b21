//! One piece of work for the engines: how it is sliced, and how its asker hears of it.

use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use tokio::sync::{oneshot, watch};

use super::{Asker, Priority, SLICE};
use crate::games::{Budget, Search};

/// Nodes that a slice gets however busy the server is. They play an ending soundly even if all that
/// earlier slices proved has been forgotten.
const SOUND_NODES: u64 = 160_000;
/// First slices shrink so that a thread gets through the moves that wait in about this time.
const ROUND_TRIP: Duration = Duration::from_millis(800);

#[derive(Clone, Copy)]
pub(crate) struct Request {
    pub(crate) asker: Asker,
    pub(crate) priority: Priority,
    /// The engine's time that it gets on a quiet server.
    pub(crate) wanted: Duration,
}

trait Work: Send {
    fn slice(&mut self, budget: Budget);
    fn answer(self: Box<Self>);
}

struct Steps<S, T, Slice, Finish> {
    state: S,
    slice: Slice,
    finish: Finish,
    answer: oneshot::Sender<T>,
}

impl<S: Send, T: Send, Slice, Finish> Work for Steps<S, T, Slice, Finish>
where
    Slice: FnMut(&mut S, Budget) + Send,
    Finish: FnOnce(S) -> Option<T> + Send,
{
    fn slice(&mut self, budget: Budget) {
        (self.slice)(&mut self.state, budget);
    }

    fn answer(self: Box<Self>) {
        if let Some(answer) = (self.finish)(self.state) {
            drop(self.answer.send(answer));
        }
    }
}

pub(super) struct QueuedJob {
    pub(super) request: Request,
    work: Box<dyn Work>,
    search: Arc<Search>,
    asked: Instant,
    spent: Duration,
    stop: Arc<AtomicBool>,
    percent: watch::Sender<u8>,
}

/// An answer on its way: `None` if the queue was full or the engine failed. Dropping it stops the work.
pub(crate) struct EngineJob<T> {
    answer: oneshot::Receiver<T>,
    stop: Arc<AtomicBool>,
    percent: watch::Receiver<u8>,
}

pub(crate) enum JobNews<T> {
    /// How much of the work is done, in percent.
    Progress(u8),
    Done(Option<T>),
}

impl QueuedJob {
    pub(super) fn new<S: Send + 'static, T: Send + 'static>(
        request: Request,
        state: S,
        slice: impl FnMut(&mut S, Budget) + Send + 'static,
        finish: impl FnOnce(S) -> Option<T> + Send + 'static,
    ) -> (Self, EngineJob<T>) {
        let (answer, answered) = oneshot::channel();
        let (percent, progress) = watch::channel(0);
        let stop = Arc::new(AtomicBool::new(false));
        let handle = EngineJob { answer: answered, stop: Arc::clone(&stop), percent: progress };
        let work = Box::new(Steps { state, slice, finish, answer });
        let search = Search::new(rand::random());
        (Self { request, work, search, asked: Instant::now(), spent: Duration::ZERO, stop, percent }, handle)
    }

    pub(super) fn is_wanted(&self) -> bool {
        !self.stop.load(Ordering::Relaxed)
    }

    /// Works for one slice, while so many `rivals` wait for the same thread.
    pub(super) fn run_slice(&mut self, rivals: u32) {
        let started = Instant::now();
        let time = SLICE.min(self.request.wanted.saturating_sub(self.spent));
        let time = if self.spent.is_zero() { time.min(ROUND_TRIP / (rivals + 1)) } else { time };
        let budget = Budget::time(time).at_least(SOUND_NODES);
        self.work.slice(budget.stop_when(Arc::clone(&self.stop)).slice_of(&self.search));
        self.spent += started.elapsed();
        self.percent
            .send_replace((100.0 * self.request.done(self.spent, self.asked.elapsed())).min(99.0) as u8);
    }

    /// Whether it should queue for another slice, behind so many `rivals`.
    pub(super) fn goes_on(&self, rivals: u32) -> bool {
        let next_ends = self.asked.elapsed() + SLICE * (rivals + 1);
        let has_time = self.request.done(self.spent + SLICE / 2, next_ends) < 1.0;
        self.search.is_owed_more() || (self.search.is_unfinished() && has_time)
    }

    pub(super) fn answer(self) {
        self.work.answer();
    }
}

impl Request {
    /// The share of a job that is done, once it has `spent` so much of the engine's time and its asker has
    /// `waited` so long. On a busy server it ends early, but a review not before it is of some use.
    fn done(&self, spent: Duration, waited: Duration) -> f64 {
        let share = spent.div_duration_f64(self.wanted.max(Duration::from_nanos(1)));
        share.max(match self.priority {
            Priority::Move => waited.div_duration_f64(self.wanted + 5 * SLICE),
            Priority::Review => waited.div_duration_f64(4 * self.wanted + SLICE).min(6.0 * share),
        })
    }
}

impl<T> EngineJob<T> {
    /// Cancel-safe. Waits for the answer, or for the next slice to end.
    pub(crate) async fn news(&mut self) -> JobNews<T> {
        tokio::select! {
            biased;
            answer = &mut self.answer => JobNews::Done(answer.ok()),
            Ok(()) = self.percent.changed() => JobNews::Progress(*self.percent.borrow()),
        }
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
