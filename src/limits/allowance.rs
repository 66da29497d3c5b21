//! The arithmetic of a rate limit. Each use pushes a time forward, and that time is all that is kept:
//! a use is allowed while the time is not too far ahead.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Mutex, PoisonError};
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

    /// A share of one core. Its uses are microseconds of work.
    pub(crate) fn of_cpu(percent: u32) -> Self {
        Self::new(percent, Duration::from_micros(100))
    }

    /// Lets the uses of a longer time come at once.
    pub(crate) fn with_burst(self, credit: Duration) -> Self {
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

/// One allowance that all sessions draw on.
pub(crate) struct SharedAllowance {
    allowance: Allowance,
    paid_off: Mutex<Instant>,
}

impl SharedAllowance {
    pub(crate) fn new(allowance: Allowance) -> Self {
        Self { allowance, paid_off: Mutex::new(Instant::now()) }
    }

    /// How long to rest after `uses` more. Each caller is given a later time than the last, so they take turns.
    pub(crate) fn borrow(&self, uses: u32) -> Duration {
        let mut paid_off = self.paid_off.lock().unwrap_or_else(PoisonError::into_inner);
        let (later, rest) = self.allowance.borrow(*paid_off, Instant::now(), uses);
        *paid_off = later;
        rest
    }

    /// Spends one use, if that is allowed now.
    pub(crate) fn take(&self) -> bool {
        let mut paid_off = self.paid_off.lock().unwrap_or_else(PoisonError::into_inner);
        let Ok(later) = self.allowance.spend(*paid_off, Instant::now(), 1) else { return false };
        *paid_off = later;
        true
    }
}

/// What is known of each key, in two generations. When the young one fills, the old one is dropped: a flood of
/// strangers can then neither exhaust memory nor lock anyone out.
pub(super) struct Ledger<K, V = Instant> {
    capacity: usize,
    young: HashMap<K, V>,
    old: HashMap<K, V>,
}

impl<K: Hash + Eq, V: Copy> Ledger<K, V> {
    pub(super) fn new(capacity: usize) -> Self {
        Self { capacity, young: HashMap::new(), old: HashMap::new() }
    }

    pub(super) fn get(&self, key: &K) -> Option<V> {
        self.young.get(key).or_else(|| self.old.get(key)).copied()
    }

    pub(super) fn remove(&mut self, key: &K) {
        self.young.remove(key);
        self.old.remove(key);
    }

    pub(super) fn set(&mut self, key: K, value: V) {
        if self.young.len() >= self.capacity {
            self.old = std::mem::take(&mut self.young);
        }
        self.young.insert(key, value);
    }
}
