//! The server's gauges and counters.

pub(crate) mod http;

use std::ops::Deref;
use std::sync::Arc;

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::registry::Registry;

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

    fn registry(&self) -> Registry {
        let mut registry = Registry::with_prefix("parlor");
        for (name, help, gauge) in [
            ("connections", "Open connections", &self.connections),
            ("signing_in", "Connections that have not yet signed in", &self.signing_in),
            ("sessions", "Running sessions", &self.sessions),
            ("tables", "Matches with someone present", &self.tables),
            ("engine_queue", "Requests that wait for the computer", &self.engine_queue),
        ] {
            registry.register(name, help, gauge.clone());
        }
        for (name, help, counter) in [
            ("sign_ins", "Connections that signed in", &self.sign_ins),
            ("moves", "Moves played", &self.moves),
            ("matches_finished", "Matches that ended", &self.matches_finished),
            ("accept_errors", "Failures to accept a connection", &self.accept_errors),
            ("store_errors", "Failures of the database", &self.store_errors),
            ("panics", "Faults that ended a task", &self.panics),
        ] {
            registry.register(name, help, counter.clone());
        }
        registry.register("refusals", "Connections, keys and channels turned away", self.refusals.clone());
        registry
    }
}

impl Deref for Metrics {
    type Target = Figures;

    fn deref(&self) -> &Figures {
        &self.0
    }
}
