//! How long an engine may think.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// A limit on thinking. When it runs out, the engine answers with the best that it has.
#[derive(Clone, Debug)]
pub struct Budget {
    limit: Limit,
    stop: Option<Arc<AtomicBool>>,
}

#[derive(Clone, Copy, Debug)]
enum Limit {
    Nodes(u64),
    Time(Duration),
}

impl Budget {
    /// About this many positions, so that a seeded run repeats exactly.
    pub fn nodes(nodes: u64) -> Self {
        Self { limit: Limit::Nodes(nodes), stop: None }
    }

    /// This much time, counted from when the engine starts.
    pub fn time(time: Duration) -> Self {
        Self { limit: Limit::Time(time), stop: None }
    }

    /// Also stops as soon as `flag` is set.
    #[must_use]
    pub fn stop_when(self, flag: Arc<AtomicBool>) -> Self {
        Self { stop: Some(flag), ..self }
    }

    pub(super) fn start(self) -> Meter {
        Meter { budget: self, started: Instant::now(), used: 0, next_check: 0, spent: false }
    }
}

/// A budget being spent.
#[derive(Debug)]
pub(super) struct Meter {
    budget: Budget,
    started: Instant,
    used: u64,
    next_check: u64,
    spent: bool,
}

/// The budget ran out before a search finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct OutOfBudget;

impl Meter {
    /// Nodes between checks of the clock and the stop flag.
    const STRIDE: u64 = 512;

    /// Pays for `nodes` positions.
    #[inline]
    pub(super) fn spend(&mut self, nodes: u64) -> Result<(), OutOfBudget> {
        self.used += nodes;
        if self.used >= self.next_check {
            self.check();
        }
        if self.spent { Err(OutOfBudget) } else { Ok(()) }
    }

    #[cold]
    fn check(&mut self) {
        self.next_check = self.used + Self::STRIDE;
        self.spent = self.budget.stop.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed))
            || match self.budget.limit {
                Limit::Nodes(nodes) => self.used >= nodes,
                Limit::Time(time) => self.started.elapsed() >= time,
            };
    }

    /// How many nodes have been paid for.
    pub(super) fn used(&self) -> u64 {
        self.used
    }

    /// Runs `work` on so many nodes, whatever is left. The stop flag still holds.
    pub(super) fn grant<T>(&mut self, nodes: u64, work: impl FnOnce(&mut Self) -> T) -> T {
        self.run(Limit::Nodes(nodes), work)
    }

    /// Runs `work` on a fraction of what is left.
    pub(super) fn share<T>(&mut self, fraction: f64, work: impl FnOnce(&mut Self) -> T) -> T {
        let limit = match self.budget.limit {
            Limit::Nodes(nodes) => Limit::Nodes((nodes.saturating_sub(self.used) as f64 * fraction) as u64),
            Limit::Time(time) => {
                let left = time.saturating_sub(self.started.elapsed());
                Limit::Time(Duration::try_from_secs_f64(left.as_secs_f64() * fraction).unwrap_or(left))
            }
        };
        self.run(limit, work)
    }

    fn run<T>(&mut self, limit: Limit, work: impl FnOnce(&mut Self) -> T) -> T {
        let mut part = Budget { limit, stop: self.budget.stop.clone() }.start();
        let result = work(&mut part);
        self.used += part.used;
        self.check();
        result
    }
}
