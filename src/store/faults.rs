//! Counts the database's failures, and logs some.

use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use super::StoreError;
use crate::metrics::Metrics;

/// A full disk fails every move; one line a second says so well enough.
const LOG_EVERY: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(super) struct Faults {
    metrics: OnceLock<Metrics>,
    last_logged: Mutex<Option<Instant>>,
}

impl Faults {
    pub(super) fn report_to(&self, metrics: &Metrics) {
        self.metrics.get_or_init(|| metrics.clone());
    }

    pub(super) fn record(&self, error: &StoreError) {
        if !error.is_fault() {
            return;
        }
        if let Some(metrics) = self.metrics.get() {
            metrics.store_errors.inc();
        }
        if let Ok(mut last) = self.last_logged.lock()
            && last.is_none_or(|last| last.elapsed() >= LOG_EVERY)
        {
            *last = Some(Instant::now());
            tracing::error!(%error, "the database failed");
        }
    }
}
