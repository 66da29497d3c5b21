//! Rate limits for each player and address, in tables that strangers cannot grow without bound.

mod allowance;
mod backoff;
#[cfg(test)]
mod tests;

use std::fmt;
use std::net::IpAddr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use ipnet::IpNet;
use tokio::time::Instant;

use self::allowance::Ledger;
pub(crate) use self::allowance::{Allowance, SharedAllowance};
pub(crate) use self::backoff::Backoff;
use crate::config::{self, LiveConfig};
use crate::cpu;
use crate::protocol::PlayerId;

/// Someone is remembered until at least this many other entries have been written.
const REMEMBERED: usize = 50_000;
/// Of all cores, for all the sessions that are ahead of their share.
const HEAVY_PERCENT: u32 = 15;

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
    /// When each address will have paid for the work of its sessions that have ended.
    cpu_debts: Mutex<Ledger<IpAddr>>,
    heavy_work: SharedAllowance,
}

impl Limits {
    pub(crate) fn new(config: &LiveConfig) -> Self {
        let ledger = Mutex::new(Ledger::new(REMEMBERED));
        let cpu_debts = Mutex::new(Ledger::new(REMEMBERED));
        let heavy_work = SharedAllowance::new(Allowance::of_cpu(HEAVY_PERCENT * cpu::cores()));
        Self(Arc::new(Shared { config: config.clone(), ledger, cpu_debts, heavy_work }))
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

    /// How long the address needs to pay for the work of its sessions that have ended.
    pub(crate) fn cpu_debt(&self, address: IpAddr) -> Duration {
        let paid_off = self.cpu_debts().get(&network_of(address));
        paid_off.map_or(Duration::ZERO, |it| it.saturating_duration_since(Instant::now()))
    }

    /// Takes on what a session would have needed `owed` more to pay off. It pays `address_share` times as fast.
    pub(crate) fn add_cpu_debt(&self, address: IpAddr, owed: Duration) {
        if self.is_exempt(address) {
            return;
        }
        let (now, network, mut debts) = (Instant::now(), network_of(address), self.cpu_debts());
        let paid_off = debts.get(&network).map_or(now, |it| it.max(now))
            + owed / self.0.config.get().limits.address_share.max(1);
        debts.set(network, paid_off);
    }

    fn cpu_debts(&self) -> MutexGuard<'_, Ledger<IpAddr>> {
        self.0.cpu_debts.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// How long a session that is ahead of its share must rest after a step, for the others like it.
    pub(crate) fn rest_after_heavy_work(&self, cost: Duration) -> Duration {
        self.0.heavy_work.borrow(cpu::micros(cost))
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
        let (now, config) = (Instant::now(), self.0.config.get());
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
            Self::Connection => allowance.saving_for(Duration::from_secs(10)),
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
        let (noun, period, count) = (self.rate.noun(), self.rate.period().1, self.count);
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
