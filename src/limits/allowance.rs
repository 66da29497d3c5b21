//! The arithmetic of a rate limit. Each use pushes a time forward, and that time is all that is kept:
//! a use is allowed while the time is not too far ahead.

use std::collections::HashMap;
use std::hash::Hash;
use std::time::Duration;

use tokio::time::Instant;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Allowance {
    count: u32,
    period: Duration,
    credit: Duration,
}

impl Allowance {
    /// `count` uses in each `period`, which may all come at once.
    pub(crate) fn new(count: u32, period: Duration) -> Self {
        Self { count: count.max(1), period, credit: period }
    }

    /// Lets the uses of a longer time come at once.
    pub(crate) fn saving_for(self, credit: Duration) -> Self {
        Self { credit, ..self }
    }

    /// The new time after `uses` more, and how long to wait until they are allowed.
    pub(crate) fn borrow(self, paid_off: Instant, now: Instant, uses: u32) -> (Instant, Duration) {
        let paid_off = paid_off.max(now) + self.period * uses / self.count;
        (paid_off, paid_off.saturating_duration_since(now + self.credit))
    }

    /// The new time if `uses` more are allowed now, or else how long to wait.
    pub(super) fn spend(self, paid_off: Instant, now: Instant, uses: u32) -> Result<Instant, Duration> {
        match self.borrow(paid_off, now, uses) {
            (paid_off, Duration::ZERO) => Ok(paid_off),
            (_, wait) => Err(wait),
        }
    }
}

/// Those times, in two generations. When the young one fills, the old one is dropped: a flood of
/// strangers can then neither exhaust memory nor lock anyone out.
pub(super) struct Ledger<K> {
    capacity: usize,
    young: HashMap<K, Instant>,
    old: HashMap<K, Instant>,
}

impl<K: Hash + Eq> Ledger<K> {
    pub(super) fn new(capacity: usize) -> Self {
        Self { capacity, young: HashMap::new(), old: HashMap::new() }
    }

    pub(super) fn get(&self, key: &K) -> Option<Instant> {
        self.young.get(key).or_else(|| self.old.get(key)).copied()
    }

    pub(super) fn set(&mut self, key: K, paid_off: Instant) {
        if self.young.len() >= self.capacity {
            self.old = std::mem::take(&mut self.young);
        }
        self.young.insert(key, paid_off);
    }
}
