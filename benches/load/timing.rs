//! Schedules, and the waits that were measured on them.

use std::time::Duration;

use anyhow::Result;
use tokio::task::JoinSet;
use tokio::time::Instant;

/// Moments that are fixed in advance, so that a stalled server gets no less to do.
#[derive(Clone, Copy)]
pub(crate) struct Schedule {
    next: Instant,
    every: Duration,
    end: Instant,
}

impl Schedule {
    pub(crate) fn new(every: Duration, length: Duration) -> Self {
        // Leaves time to start the tasks that will follow it.
        let next = Instant::now() + Duration::from_millis(100);
        Self { next, every, end: next + length }
    }

    /// The turn of one among many, who are spread at random over the period as real players are.
    pub(crate) fn staggered(self) -> Self {
        Self { next: self.next + self.every.mul_f64(rand::random()), ..self }
    }
}

impl Iterator for Schedule {
    type Item = Instant;

    fn next(&mut self) -> Option<Instant> {
        let due = self.next;
        self.next += self.every;
        (due < self.end).then_some(due)
    }
}

#[derive(Default)]
pub(crate) struct Waits {
    times: Vec<Duration>,
    pub(crate) lost: usize,
}

impl Waits {
    pub(crate) fn record(&mut self, from: Instant, answered: Option<Instant>) {
        match answered {
            Some(at) => self.times.push(at - from),
            None => self.lost += 1,
        }
    }

    pub(crate) async fn gather(mut tasks: JoinSet<Self>) -> Result<Self> {
        let mut all = Self::default();
        while let Some(waits) = tasks.join_next().await {
            all.add(waits?);
        }
        Ok(all)
    }

    pub(crate) fn add(&mut self, other: Self) {
        self.times.extend(other.times);
        self.lost += other.lost;
    }

    pub(crate) fn count(&self) -> usize {
        self.times.len()
    }

    /// In milliseconds, by nearest rank.
    pub(crate) fn percentile(&self, percent: usize) -> f64 {
        let mut times = self.times.clone();
        times.sort_unstable();
        let rank = (times.len() * percent).div_ceil(100).saturating_sub(1);
        times.get(rank).map_or(f64::NAN, |time| time.as_secs_f64() * 1e3)
    }
}

impl std::fmt::Display for Waits {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [p50, p99, longest] = [50, 99, 100].map(|percent| self.percentile(percent));
        write!(f, "{} answers, p50 {p50:.1} ms, p99 {p99:.1} ms, longest {longest:.1} ms", self.count())?;
        if self.lost > 0 { write!(f, ", {} LOST", self.lost) } else { Ok(()) }
    }
}
