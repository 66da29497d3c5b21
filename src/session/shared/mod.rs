//! What all sessions share.

mod address;
mod animations;
mod guests;
mod recent_visitors;
mod streaming;

use std::net::SocketAddr;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use anyhow::Context;
use tokio_util::sync::CancellationToken;

pub(crate) use self::address::{public_address, public_url};
pub(crate) use self::animations::Animations;
pub(crate) use self::guests::GuestVisit;
use self::guests::Guests;
use self::recent_visitors::RecentVisitors;
pub(crate) use self::recent_visitors::Visit;
use self::streaming::Streaming;
use super::records::SharedRounds;
use super::{MemberList, SessionRequest, Visitor, people};
use crate::config::LiveConfig;
use crate::limits::{Exceeded, Limits};
use crate::lobby::{Kick, Lobby};
use crate::metrics::Metrics;
use crate::pool::Pool;
use crate::protocol::{Address, ErrorCode, Refusal, SanctionKind};
use crate::store::Store;
use crate::tournament::Tournaments;

/// Handles to the server's other tasks, and the state that sessions share. Cloning it is cheap.
#[derive(Clone)]
pub(crate) struct Services(Arc<Shared>);

pub(crate) struct Shared {
    pub(crate) config: LiveConfig,
    pub(crate) store: Store,
    pub(crate) limits: Limits,
    pub(crate) metrics: Metrics,
    pub(crate) stop: CancellationToken,
    pub(crate) lobby: Lobby,
    pub(crate) pool: Pool,
    pub(crate) tournaments: Tournaments,
    pub(crate) rounds: SharedRounds,
    pub(crate) streaming: Streaming,
    pub(crate) animations: Animations,
    pub(crate) members: Arc<dyn MemberList>,
    pub(crate) recent_visitors: RecentVisitors,
    pub(crate) guests: Guests,
    /// Where the browser page listens, if it is on. The server sets it before anybody comes in.
    pub(crate) web: OnceLock<Option<SocketAddr>>,
}

/// Keeps a session in the metrics for as long as it lives.
pub(crate) struct Counted(Metrics);

impl Services {
    /// Starts the engines, the lobby and the tournaments.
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
        tokio::spawn(stop.clone().run_until_cancelled_owned(store.clone().run_maintenance()));
        let guests = Guests::load(store.clone()).await.context("cannot read the stored guests")?;
        tokio::spawn(stop.clone().run_until_cancelled_owned(guests.clone().remove_expired()));
        Ok(Self(Arc::new(Shared {
            tournaments,
            members,
            recent_visitors: RecentVisitors::default(),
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
            guests,
            web: OnceLock::new(),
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
        Ok(self.lobby.kick(whom, reason).await?.names.len())
    }

    /// This is asked at each use, since the list of admins can change during a visit.
    pub(crate) fn is_admin(&self, request: &SessionRequest) -> bool {
        request.key.as_ref().is_some_and(|key| self.members.is_admin(key, request.address))
    }

    /// Refuses a client that is banned, or muted. Admins are spared, so that a ban on their own network cannot lock
    /// them out.
    pub(crate) fn check_sanction(
        &self,
        request: &SessionRequest,
        kind: SanctionKind,
        visitor: Visitor,
    ) -> Result<(), Refusal> {
        match self.store.sanction_on(kind, visitor.player, request.address, visitor.guest_since) {
            Some(sanction) if !self.is_admin(request) => Err(people::refusal_under(kind, &sanction)),
            _ => Ok(()),
        }
    }

    pub(crate) fn count_session(&self) -> Counted {
        self.metrics.sessions.inc();
        Counted(self.metrics.clone())
    }

    /// Where others reach the server: as configured, or else as this client did.
    pub(crate) fn address(&self, reached: SocketAddr) -> Address {
        let config = self.config.get();
        // A page on loopback, with no proxy before it, is of no use to a player on another machine.
        let is_reachable = |listens: &SocketAddr| {
            !listens.ip().is_loopback()
                || config.web.public_url.is_some()
                || reached.ip().to_canonical().is_loopback()
        };
        let listens = self.web.get().copied().flatten().filter(is_reachable);
        let web = listens.map(|listens| public_url(&config, listens, reached));
        Address { web, ..public_address(config.server.public_address.as_deref(), reached) }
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

/// Does the work in a task of its own, so that it is finished even if the player hangs up.
pub(crate) async fn run_to_completion<T: Send + 'static>(
    work: impl Future<Output = Result<T, Refusal>> + Send + 'static,
) -> Result<T, Refusal> {
    tokio::spawn(work).await.unwrap_or_else(|_| Err(task_failed()))
}

/// The refusal when a task of the server's own has panicked.
pub(crate) fn task_failed() -> Refusal {
    ErrorCode::Busy.because("That did not work. Try again.")
}
