//! Token buckets.
//!
//! A bucket is stored as a single time: the moment at which it will be full again. Taking tokens moves that moment
//! later, and is allowed while the moment is no further ahead than the bucket takes to fill.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use tokio::time::Instant;

/// The rate at which a bucket fills, and how much it holds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Allowance {
    count: u32,
    period: Duration,
    /// How long an empty bucket takes to fill.
    burst: Duration,
}

impl Allowance {
    /// `count` tokens in each `period`, which may all be taken at once.
    pub(crate) fn new(count: u32, period: Duration) -> Self {
        Self { count: count.max(1), period, burst: period }
    }

    /// A share of one core. Its tokens are microseconds of work.
    pub(crate) fn of_cpu(percent: u32) -> Self {
        Self::new(percent, Duration::from_micros(100))
    }

    /// The same rate, in a bucket that holds `burst`'s worth of tokens.
    pub(crate) fn with_burst(self, burst: Duration) -> Self {
        Self { burst, ..self }
    }

    /// A bucket of the same size that fills `factor` times more slowly.
    pub(super) fn slowed(self, factor: u32) -> Self {
        Self { period: self.period * factor, burst: self.burst * factor, ..self }
    }

    /// Takes tokens, even if that leaves the bucket in debt. Gives the bucket's new time, and how long the debt
    /// takes to clear.
    pub(super) fn borrow(self, full_at: Instant, now: Instant, tokens: u32) -> (Instant, Duration) {
        let full_at = full_at.max(now) + self.period * tokens / self.count;
        (full_at, full_at.saturating_duration_since(now + self.burst))
    }

    /// Takes tokens if the bucket holds enough, and gives its new time. Otherwise it gives how long to wait.
    pub(super) fn spend(self, full_at: Instant, now: Instant, tokens: u32) -> Result<Instant, Duration> {
        match self.borrow(full_at, now, tokens) {
            (full_at, Duration::ZERO) => Ok(full_at),
            (_, wait) => Err(wait),
        }
    }
}

/// A bucket with one owner. It starts full.
pub(crate) struct TokenBucket {
    allowance: Allowance,
    full_at: Instant,
}

impl TokenBucket {
    pub(crate) fn new(allowance: Allowance) -> Self {
        Self { allowance, full_at: Instant::now() }
    }

    /// Takes tokens for something that has already happened, and says how long to pause for it.
    pub(crate) fn borrow(&mut self, tokens: u32) -> Duration {
        let (full_at, wait) = self.allowance.borrow(self.full_at, Instant::now(), tokens);
        self.full_at = full_at;
        wait
    }

    /// Takes tokens only if the bucket holds enough, and says whether it did.
    pub(crate) fn take(&mut self, tokens: u32) -> bool {
        let Ok(full_at) = self.allowance.spend(self.full_at, Instant::now(), tokens) else { return false };
        self.full_at = full_at;
        true
    }
}

/// A bucket that all sessions draw on.
pub(crate) struct SharedAllowance(Mutex<TokenBucket>);

impl SharedAllowance {
    pub(crate) fn new(allowance: Allowance) -> Self {
        Self(Mutex::new(TokenBucket::new(allowance)))
    }

    /// See [`TokenBucket::borrow`]. Each caller must wait longer than the one before, so they take turns.
    pub(crate) fn borrow(&self, tokens: u32) -> Duration {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).borrow(tokens)
    }
}
