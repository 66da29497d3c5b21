//! Rate limits for each player and address, in tables that strangers cannot grow without bound.

mod allowance;
mod backoff;
mod cpu_throttle;
#[cfg(test)]
mod tests;

use std::fmt;
use std::net::IpAddr;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use ipnet::IpNet;
use tokio::time::Instant;

use self::allowance::Ledger;
pub(crate) use self::allowance::{Allowance, SharedAllowance};
pub(crate) use self::backoff::Backoff;
pub(crate) use self::cpu_throttle::CpuThrottle;
use crate::config::{self, LiveConfig};
use crate::protocol::PlayerId;

/// Someone is remembered until at least this many other entries have been written.
const REMEMBERED: usize = 50_000;

/// Something that may be done only so often.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Rate {
    Connection,
    NewAccount,
    Invitation,
    NewMatch,
    EngineWork,
    Chat,
    CodeGuess,
    Feedback,
    Report,
    Rename,
    Query,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Spender {
    Player(PlayerId),
    Address(IpAddr),
}

/// A refusal, which displays as a sentence for the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Exceeded {
    rate: Rate,
    spender: Spender,
    count: u32,
    pub(crate) retry_after: Duration,
}

#[derive(Clone)]
pub(crate) struct Limits(Arc<Shared>);

struct Shared {
    config: LiveConfig,
    ledger: Mutex<Ledger<(Rate, Spender)>>,
    /// The bucket from which each address's sessions draw their bursts of CPU time.
    cpu_bursts: Mutex<Ledger<IpAddr>>,
}

impl Limits {
    pub(crate) fn new(config: &LiveConfig) -> Self {
        let ledger = Mutex::new(Ledger::new(REMEMBERED));
        let cpu_bursts = Mutex::new(Ledger::new(REMEMBERED));
        Self(Arc::new(Shared { config: config.clone(), ledger, cpu_bursts }))
    }

    /// Whether nothing is counted by this address. Each player and session there still has limits of its own.
    pub(crate) fn is_exempt(&self, address: IpAddr) -> bool {
        self.is_unlimited(address) || is_among(&self.0.config.get().limits.exempt, address)
    }

    /// Whether no rate at all applies to those who come from this address.
    pub(crate) fn is_unlimited(&self, address: IpAddr) -> bool {
        is_among(&self.0.config.get().limits.unlimited, address)
    }

    /// Spends one use from the player's allowance and one from the address's, or neither.
    pub(crate) fn take(&self, rate: Rate, address: IpAddr, player: Option<PlayerId>) -> Result<(), Exceeded> {
        self.weigh(rate, address, player, true)
    }

    /// Says what `take` would say, and spends nothing.
    pub(crate) fn peek(&self, rate: Rate, address: IpAddr, player: Option<PlayerId>) -> Result<(), Exceeded> {
        self.weigh(rate, address, player, false)
    }

    /// Takes `uses` from the address's bucket of bursts, if it holds that many.
    fn take_cpu_burst(&self, address: IpAddr, bucket: Allowance, uses: u32) -> bool {
        let now = Instant::now();
        let network = network_of(address);
        let mut buckets = self.0.cpu_bursts.lock().unwrap_or_else(PoisonError::into_inner);
        let spent = bucket.spend(buckets.get(&network).unwrap_or(now), now, uses);
        spent.map(|paid_off| buckets.set(network, paid_off)).is_ok()
    }

    /// The percentage of one core that a session from this address may use, or `None` if it is unlimited.
    pub(crate) fn cpu_percent(&self, address: IpAddr) -> Option<u32> {
        (!self.is_unlimited(address)).then(|| self.0.config.get().limits.session_cpu_percent)
    }

    fn weigh(
        &self,
        rate: Rate,
        address: IpAddr,
        player: Option<PlayerId>,
        spend: bool,
    ) -> Result<(), Exceeded> {
        if self.is_unlimited(address) {
            return Ok(());
        }
        let now = Instant::now();
        let config = self.0.config.get();
        let player = player.filter(|_| rate.is_per_player()).map(Spender::Player);
        let mut ledger = self.0.ledger.lock().unwrap_or_else(PoisonError::into_inner);
        let mut debts = [None; 2];
        let network = (!self.is_exempt(address)).then(|| Spender::Address(network_of(address)));
        let spenders = player.into_iter().chain(network);
        for (spender, debt) in spenders.zip(&mut debts) {
            let count = Self::count(&config.limits, rate, spender);
            let paid_off = rate
                .allowance(count)
                .spend(ledger.get(&(rate, spender)).unwrap_or(now), now, 1)
                .map_err(|retry_after| Exceeded { rate, spender, count, retry_after })?;
            *debt = Some((spender, paid_off));
        }
        if spend {
            for (spender, paid_off) in debts.into_iter().flatten() {
                ledger.set((rate, spender), paid_off);
            }
        }
        Ok(())
    }

    fn count(settings: &config::Limits, rate: Rate, spender: Spender) -> u32 {
        let count = match rate {
            Rate::Connection => settings.connections_per_second,
            Rate::NewAccount => settings.new_accounts_per_hour,
            Rate::Invitation => settings.invitations_per_minute,
            Rate::NewMatch => settings.new_matches_per_minute,
            Rate::EngineWork => settings.engine_requests_per_minute,
            Rate::Chat => settings.chat_lines_per_minute,
            Rate::CodeGuess => settings.wrong_codes_per_minute,
            Rate::Feedback | Rate::Report => settings.feedback_per_hour,
            Rate::Rename => settings.renames_per_hour,
            Rate::Query => settings.queries_per_minute,
        };
        match spender {
            Spender::Address(_) if rate.is_per_player() => count.saturating_mul(settings.address_share),
            _ => count,
        }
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

impl Rate {
    fn is_per_player(self) -> bool {
        !matches!(self, Self::Connection | Self::NewAccount)
    }

    fn period(self) -> (Duration, &'static str) {
        match self {
            Self::Connection => (Duration::from_secs(1), "a second"),
            Self::NewAccount | Self::Feedback | Self::Report | Self::Rename => {
                (Duration::from_secs(3600), "an hour")
            }
            _ => (Duration::from_secs(60), "a minute"),
        }
    }

    fn allowance(self, count: u32) -> Allowance {
        let allowance = Allowance::new(count, self.period().0);
        match self {
            // A class arrives all at once.
            Self::Connection => allowance.with_burst(Duration::from_secs(10)),
            _ => allowance,
        }
    }

    fn noun(self) -> &'static str {
        match self {
            Self::Connection => "new connections",
            Self::NewAccount => "new accounts",
            Self::Invitation => "invitations",
            Self::NewMatch => "new matches",
            Self::EngineWork => "requests to the computer",
            Self::Chat => "chat lines",
            Self::CodeGuess => "wrong codes",
            Self::Feedback => "feedback messages",
            Self::Report => "reports",
            Self::Rename => "name changes",
            Self::Query => "queries",
        }
    }
}

impl fmt::Display for Exceeded {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let noun = self.rate.noun();
        let period = self.rate.period().1;
        let count = self.count;
        let whose = match self.spender {
            Spender::Player(_) => "",
            Spender::Address(_) => " from your address",
        };
        write!(out, "Too many {noun}{whose}: the limit is {count} {period}. Try again in ")?;
        match self.retry_after.as_millis().div_ceil(1000) {
            0 | 1 => write!(out, "a second."),
            seconds @ ..=90 => write!(out, "{seconds} seconds."),
            seconds => write!(out, "{} minutes.", seconds.div_ceil(60)),
        }
    }
}

impl std::error::Error for Exceeded {}
