//! What all sessions share.

use std::net::{IpAddr, SocketAddr};
use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::Context;
use tokio_util::sync::CancellationToken;

use super::MemberList;
use super::animations::Animations;
use super::replays::SharedRounds;
use super::sightings::Sightings;
use super::streaming::Streaming;
use crate::config::LiveConfig;
use crate::limits::{Exceeded, Limits};
use crate::lobby::{Kick, Lobby};
use crate::metrics::Metrics;
use crate::pool::Pool;
use crate::protocol::{Address, ErrorCode, Refusal};
use crate::store::Store;
use crate::tournament::Tournaments;

#[derive(Clone)]
pub(crate) struct Services(Arc<Shared>);

pub(crate) struct Shared {
    pub(super) config: LiveConfig,
    pub(super) store: Store,
    pub(super) limits: Limits,
    pub(super) metrics: Metrics,
    pub(super) stop: CancellationToken,
    pub(super) lobby: Lobby,
    pub(super) pool: Pool,
    pub(super) tournaments: Tournaments,
    pub(super) rounds: SharedRounds,
    pub(super) streaming: Streaming,
    pub(super) animations: Animations,
    pub(super) members: Arc<dyn MemberList>,
    pub(super) sightings: Sightings,
    guests: AtomicU64,
}

/// Keeps a session in the metrics for as long as it lives.
pub(super) struct Counted(Metrics);

impl Services {
    pub(crate) async fn start(
        config: LiveConfig,
        store: Store,
        limits: Limits,
        members: Arc<dyn MemberList>,
        metrics: Metrics,
        stop: CancellationToken,
    ) -> anyhow::Result<Self> {
        let pool = Pool::start(config.get().play.engine_threads, metrics.clone())
            .context("cannot start the engines")?;
        let lobby = Lobby::start(config.clone(), store.clone(), pool.clone(), metrics.clone());
        let lobby = lobby.await.context("cannot read the stored matches")?;
        let tournaments = Tournaments::start(config.clone(), store.clone(), lobby.clone());
        let tournaments = tournaments.await.context("cannot read the stored tournaments")?;
        // The first batch is waited for, so that after a migration a small server's leaderboard is exact at once.
        store.tidy().await;
        tokio::spawn(stop.clone().run_until_cancelled_owned(store.clone().keep_house()));
        Ok(Self(Arc::new(Shared {
            tournaments,
            members,
            sightings: Sightings::default(),
            rounds: SharedRounds::default(),
            streaming: Streaming::new(),
            animations: Animations::new(crate::cpu::cores()),
            config,
            store,
            limits,
            metrics,
            stop,
            lobby,
            pool,
            guests: AtomicU64::new(1),
        })))
    }

    /// On a private server, ends the sessions of all who are no longer members, and says how many there were.
    pub(crate) async fn dismiss_non_members(&self) -> Result<usize, Refusal> {
        if !self.config.get().access.members_only {
            return Ok(0);
        }
        let members = Arc::clone(&self.members);
        let whom = Kick::NonMembers(Box::new(move |key, address| members.admits(key, address)));
        let reason =
            ErrorCode::Kicked.because("This server is private, and your key is no longer on its list.");
        Ok(self.lobby.kick(whom, reason).await?.len())
    }

    pub(super) fn next_guest(&self) -> u64 {
        self.guests.fetch_add(1, Ordering::Relaxed)
    }

    pub(super) fn count_session(&self) -> Counted {
        self.metrics.sessions.inc();
        Counted(self.metrics.clone())
    }

    /// Where others reach the server: as configured, or else as this client did.
    pub(super) fn address(&self, reached: SocketAddr) -> Address {
        public_address(self.config.get().server.public_address.as_deref(), reached)
    }
}

impl Deref for Services {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.0
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        self.0.sessions.dec();
    }
}

impl From<Exceeded> for Refusal {
    fn from(exceeded: Exceeded) -> Self {
        ErrorCode::RateLimited.because(exceeded.to_string()).retry_after(exceeded.retry_after)
    }
}

/// For a task of the server's own that has panicked.
pub(super) fn task_failed() -> Refusal {
    ErrorCode::Busy.because("That did not work. Try again.")
}

pub(crate) fn public_address(configured: Option<&str>, reached: SocketAddr) -> Address {
    let from_ip = |ip: IpAddr, port| {
        let ip = ip.to_canonical();
        let host = if ip == IpAddr::from([127, 0, 0, 1]) { "localhost".to_owned() } else { ip.to_string() };
        Address { host, port, loopback: ip.is_loopback() }
    };
    let Some(text) = configured else { return from_ip(reached.ip(), reached.port()) };
    if let Ok(address) = text.parse::<SocketAddr>() {
        return from_ip(address.ip(), address.port());
    }
    if let Ok(ip) = text.parse() {
        return from_ip(ip, reached.port());
    }
    let with_port = text.split_once(':').and_then(|(host, port)| Some((host, port.parse().ok()?)));
    let (host, port) = with_port.unwrap_or((text, reached.port()));
    Address { host: host.to_owned(), port, loopback: host.eq_ignore_ascii_case("localhost") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shared_lines_use_the_configured_address_or_the_one_reached() {
        let check = |configured, reached: &str, line: &str, loopback| {
            let address = public_address(configured, reached.parse().unwrap());
            assert_eq!((address.line_as("guest").as_str(), address.loopback), (line, loopback));
        };
        check(None, "127.0.0.1:2222", "ssh -p 2222 guest@localhost", true);
        check(None, "[::ffff:192.0.2.7]:22", "ssh guest@192.0.2.7", false);
        check(Some("games.example.org"), "127.0.0.1:2222", "ssh -p 2222 guest@games.example.org", false);
        check(Some("games.example.org:22"), "127.0.0.1:2222", "ssh guest@games.example.org", false);
        check(Some("[2001:db8::1]:2200"), "127.0.0.1:22", "ssh -p 2200 guest@2001:db8::1", false);
        check(Some("2001:db8::1"), "127.0.0.1:22", "ssh guest@2001:db8::1", false);
    }
}
