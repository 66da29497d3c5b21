//! Counts connections, in all and for each address, and decides whether one more may come in.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::rejection::Rejection;
use crate::config::LiveConfig;
use crate::limits::{Limits, Rate, network_of};
use crate::metrics::Metrics;

/// How many connections are open, and how many of those have not signed in yet.
#[derive(Clone, Copy, Default)]
struct Count {
    open: usize,
    signing_in: usize,
}

#[derive(Default)]
struct Counts {
    all: Count,
    /// Holds only addresses with a connection open, so it is no larger than `all.open`.
    by_address: HashMap<IpAddr, Count>,
}

/// The counts of open connections, and the limits on them.
pub(super) struct Connections {
    config: LiveConfig,
    limits: Limits,
    metrics: Metrics,
    counts: Mutex<Counts>,
}

/// Counts a connection until it is dropped.
pub(crate) struct ConnectionPermit {
    connections: Arc<Connections>,
    /// `None` if the connection is not counted by its address.
    address: Option<IpAddr>,
    signing_in: bool,
}

impl Connections {
    pub(crate) fn new(config: LiveConfig, limits: Limits, metrics: Metrics) -> Self {
        Self { config, limits, metrics, counts: Mutex::default() }
    }

    /// Counts one more connection, unless that would pass a limit.
    pub(crate) fn admit(
        self: &Arc<Self>,
        address: Option<IpAddr>,
        rate: Rate,
    ) -> Result<ConnectionPermit, Rejection> {
        let limited = address.filter(|&address| !self.limits.is_exempt(address));
        let most = &self.config.get().limits;
        let mut counts = self.counts();
        if counts.all.open >= most.connections {
            return Err(Rejection::Full(most.connections));
        }
        if let Some(address) = limited {
            let own = counts.by_address.get(&network_of(address)).copied().unwrap_or_default();
            if own.open >= most.connections_per_address {
                return Err(Rejection::AddressFull(most.connections_per_address));
            }
            if own.signing_in >= most.signing_in_per_address {
                return Err(Rejection::AddressSigningIn(most.signing_in_per_address));
            }
            if counts.all.signing_in >= most.signing_in {
                return Err(Rejection::SigningIn(most.signing_in));
            }
            self.limits.take(rate, address, None).map_err(Rejection::TooFast)?;
        }
        let address = limited.map(network_of);
        self.adjust(&mut counts, address, |count| {
            count.open += 1;
            count.signing_in += 1;
        });
        Ok(ConnectionPermit { connections: self.clone(), address, signing_in: true })
    }

    fn counts(&self) -> MutexGuard<'_, Counts> {
        self.counts.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Makes the same change to the total and to the address's count.
    fn adjust(&self, counts: &mut Counts, address: Option<IpAddr>, change: impl Fn(&mut Count)) {
        change(&mut counts.all);
        self.metrics.connections.set(counts.all.open as i64);
        self.metrics.signing_in.set(counts.all.signing_in as i64);
        if let Some(address) = address {
            let own = counts.by_address.entry(address).or_default();
            change(own);
            if own.open == 0 {
                counts.by_address.remove(&address);
            }
        }
    }
}

impl ConnectionPermit {
    /// Stops counting the connection among those that are signing in.
    pub(crate) fn signed_in(&mut self) {
        if std::mem::take(&mut self.signing_in) {
            self.connections.metrics.sign_ins.inc();
            self.connections
                .adjust(&mut self.connections.counts(), self.address, |count| count.signing_in -= 1);
        }
    }
}

impl Drop for ConnectionPermit {
    fn drop(&mut self) {
        self.connections.adjust(&mut self.connections.counts(), self.address, |count| {
            count.open -= 1;
            count.signing_in -= usize::from(self.signing_in);
        });
    }
}
