//! The server's gauges and counters.

use std::ops::Deref;
use std::sync::Arc;

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;

#[derive(Clone, Debug, Default)]
pub(crate) struct Metrics(Arc<Figures>);

#[derive(Debug, Default)]
pub(crate) struct Figures {
    pub(crate) connections: Gauge,
    pub(crate) signing_in: Gauge,
    pub(crate) sessions: Gauge,
    pub(crate) tables: Gauge,
    pub(crate) engine_queue: Gauge,
    pub(crate) sign_ins: Counter,
    pub(crate) accept_errors: Counter,
    pub(crate) moves: Counter,
    pub(crate) matches_finished: Counter,
    pub(crate) store_errors: Counter,
    pub(crate) panics: Counter,
    refusals: Family<[(&'static str, &'static str); 1], Counter>,
}

impl Figures {
    /// Counts a connection or channel that was turned away.
    pub(crate) fn count_refusal(&self, reason: &'static str) {
        self.refusals.get_or_create(&[("reason", reason)]).inc();
    }
}

impl Deref for Metrics {
    type Target = Figures;

    fn deref(&self) -> &Figures {
        &self.0
    }
}
