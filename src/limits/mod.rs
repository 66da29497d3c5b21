//! Rate limits for each player and address, in tables that strangers cannot grow without bound.

mod allowance;
mod backoff;
mod bounded_map;
mod cpu_throttle;
mod rate;
#[cfg(test)]
mod tests;

use std::net::IpAddr;
use std::sync::{Arc, Mutex, PoisonError};

use ipnet::IpNet;
use tokio::time::Instant;

pub(crate) use self::allowance::{Allowance, SharedAllowance, TokenBucket};
pub(crate) use self::backoff::Backoff;
use self::bounded_map::BoundedMap;
pub(crate) use self::cpu_throttle::CpuThrottle;
use self::rate::Spender;
pub(crate) use self::rate::{Exceeded, Rate};
use crate::config::LiveConfig;
use crate::protocol::PlayerId;

/// A bucket is remembered until at least this many others have been written.
const REMEMBERED: usize = 50_000;

/// The token buckets of all players and addresses. Cloning it is cheap.
#[derive(Clone)]
pub(crate) struct Limits(Arc<Shared>);

/// Each bucket is stored as the time at which it will be full.
struct Shared {
    config: LiveConfig,
    buckets: Mutex<BoundedMap<(Rate, Spender), Instant>>,
    /// The bucket from which each address's sessions draw their bursts of CPU time.
    cpu_bursts: Mutex<BoundedMap<IpAddr, Instant>>,
}

impl Limits {
    pub(crate) fn new(config: &LiveConfig) -> Self {
        let buckets = Mutex::new(BoundedMap::new(REMEMBERED));
        let cpu_bursts = Mutex::new(BoundedMap::new(REMEMBERED));
        Self(Arc::new(Shared { config: config.clone(), buckets, cpu_bursts }))
    }

    /// Whether nothing is counted by this address. Each player and session there still has limits of its own.
    pub(crate) fn is_exempt(&self, address: IpAddr) -> bool {
        self.is_unlimited(address) || is_among(&self.0.config.get().limits.exempt, address)
    }

    /// Whether no rate limit at all applies to those who come from this address.
    pub(crate) fn is_unlimited(&self, address: IpAddr) -> bool {
        is_among(&self.0.config.get().limits.unlimited, address)
    }

    /// The percentage of one core that a session from this address may use, or `None` if it is unlimited.
    pub(crate) fn cpu_percent(&self, address: IpAddr) -> Option<u32> {
        (!self.is_unlimited(address)).then(|| self.0.config.get().limits.session_cpu_percent)
    }

    /// Takes one token from the player's bucket and one from the address's. If either is empty, it takes neither.
    pub(crate) fn take(&self, rate: Rate, address: IpAddr, player: Option<PlayerId>) -> Result<(), Exceeded> {
        self.check(rate, address, player, true)
    }

    /// Says what [`Self::take`] would say, and takes nothing.
    pub(crate) fn peek(&self, rate: Rate, address: IpAddr, player: Option<PlayerId>) -> Result<(), Exceeded> {
        self.check(rate, address, player, false)
    }

    fn check(
        &self,
        rate: Rate,
        address: IpAddr,
        player: Option<PlayerId>,
        takes: bool,
    ) -> Result<(), Exceeded> {
        if self.is_unlimited(address) {
            return Ok(());
        }
        let player = player.filter(|_| rate.is_per_player());
        let shared =
            if player.is_some_and(PlayerId::is_guest) { Spender::GuestsAt } else { Spender::Address };
        let network = (!self.is_exempt(address)).then(|| shared(network_of(address)));
        let player = player.map(Spender::Player);
        let now = Instant::now();
        let config = self.0.config.get();
        let mut buckets = self.0.buckets.lock().unwrap_or_else(PoisonError::into_inner);
        let after_taking = |spender| {
            let count = rate.count(&config.limits, spender);
            let full_at = buckets.get(&(rate, spender)).unwrap_or(now);
            match rate.allowance(count).spend(full_at, now, 1) {
                Ok(full_at) => Ok((spender, full_at)),
                Err(retry_after) => Err(Exceeded { rate, spender, count, retry_after }),
            }
        };
        let changes = [player.map(after_taking).transpose()?, network.map(after_taking).transpose()?];
        if takes {
            for (spender, full_at) in changes.into_iter().flatten() {
                buckets.set((rate, spender), full_at);
            }
        }
        Ok(())
    }

    /// Takes `tokens` from the address's bucket of CPU bursts, if it holds that many.
    fn take_cpu_burst(&self, address: IpAddr, allowance: Allowance, tokens: u32) -> bool {
        let now = Instant::now();
        let network = network_of(address);
        let mut buckets = self.0.cpu_bursts.lock().unwrap_or_else(PoisonError::into_inner);
        let Ok(full_at) = allowance.spend(buckets.get(&network).unwrap_or(now), now, tokens) else {
            return false;
        };
        buckets.set(network, full_at);
        true
    }
}

fn is_among(networks: &[IpNet], address: IpAddr) -> bool {
    networks.iter().any(|network| network.contains(&address.to_canonical()))
}

/// What counts as one address: an IPv6 customer is given a whole /64.
pub(crate) fn range_of(address: IpAddr) -> IpNet {
    let address = address.to_canonical();
    IpNet::new_assert(address, if address.is_ipv4() { 32 } else { 64 }).trunc()
}

/// The first address of [`range_of`], which stands for them all.
pub(crate) fn network_of(address: IpAddr) -> IpAddr {
    range_of(address).addr()
}
