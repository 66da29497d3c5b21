//! Everything that outlives the process, in one SQLite file. docs/storage.md describes the format.
//!
//! One thread writes, and commits whatever has queued up as one transaction. Reads use connections of their
//! own, so they never delay a commit. Each topic's file adds its methods to [`Store`].

mod accounts;
mod checkpoints;
mod clock;
mod columns;
mod database;
mod error;
mod export;
mod feedback;
mod guests;
mod history;
mod keys;
mod ladder;
mod leaders;
mod mail;
mod maintenance;
mod matches;
mod profile;
mod rating;
mod readers;
mod results;
mod sanctions;
mod sql;
#[cfg(test)]
mod tests;
mod tournaments;
mod writer;

use std::fs::File;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use rusqlite::Connection;

pub(crate) use self::accounts::{Account, BLOCKS_PER_PLAYER};
use self::clock::UptimeClock;
pub(crate) use self::error::{OpenError, StoreError};
pub(crate) use self::export::ExportCursor;
pub(crate) use self::feedback::feedback_report;
pub(crate) use self::guests::{GuestResult, VISIT_CODE_LIFE};
pub(crate) use self::keys::Linked;
pub(crate) use self::mail::{Letter, StoredInvitation};
pub(crate) use self::maintenance::{backup, check};
pub(crate) use self::matches::{Progress, StoredMatch, Unfinished};
use self::readers::Readers;
use self::sanctions::InForce;
pub(crate) use self::sanctions::Subject;
use self::sql::Sql;
pub(crate) use self::tournaments::{Entrant, Entry, Stage, StoredTournament, TournamentChange};
use self::writer::{Tx, Writer};
use crate::config::Config;
use crate::metrics::Metrics;
use crate::scoresheet::Uptime;

type Result<T, E = StoreError> = std::result::Result<T, E>;

/// A full disk fails every move; one line a second says so well enough.
const LOG_FAILURES_EVERY: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub(crate) struct Store(Arc<Shared>);

struct Shared {
    writer: Writer,
    readers: Readers,
    clock: Arc<UptimeClock>,
    sanctions: InForce,
    caps: Caps,
    metrics: OnceLock<Metrics>,
    last_logged: Mutex<Option<Instant>>,
}

/// The host's limits on what is stored.
#[derive(Clone, Copy)]
struct Caps {
    accounts: usize,
    keys_per_player: usize,
    feedback_messages: usize,
    quick_wins: usize,
    tournaments_per_player: usize,
    tournaments: usize,
}

impl Store {
    /// Locks the folder, then makes or migrates the database. One that is refused is left as it was.
    pub(crate) fn open(data_dir: &Path, config: &Config) -> Result<Self, OpenError> {
        let lock = database::lock(data_dir)?;
        let path = database::path_in(data_dir)?;
        let connection = database::open_to_write(&path)?;
        Self::start(&path, connection, lock, config).map_err(|error| OpenError::of(&path, error))
    }

    fn start(path: &Path, connection: Connection, lock: File, config: &Config) -> Result<Self> {
        let limits = &config.limits;
        let clock = Arc::new(UptimeClock::resuming_from(connection.value("SELECT uptime FROM server", [])?));
        let sanctions = InForce::default();
        sanctions.replace(sanctions::load(&connection)?);
        let locks = Arc::default();
        Ok(Self(Arc::new(Shared {
            readers: Readers::open(path, Arc::clone(&locks))?,
            writer: Writer::start(path, connection, lock, locks, sanctions.clone(), Arc::clone(&clock))?,
            clock,
            sanctions,
            caps: Caps {
                accounts: limits.accounts,
                keys_per_player: limits.keys_per_player,
                feedback_messages: limits.feedback_messages,
                quick_wins: config.play.quick_wins_rated,
                tournaments_per_player: limits.tournaments_per_player,
                tournaments: limits.tournaments,
            },
            metrics: OnceLock::new(),
            last_logged: Mutex::default(),
        })))
    }

    /// Commits what is queued, stores the uptime and frees the folder. Other handles fail from then on.
    pub(crate) async fn close(self) {
        self.0.readers.close().await;
        self.0.writer.close().await;
    }

    /// From now on, failures are counted in `metrics`.
    pub(crate) fn report_to(&self, metrics: &Metrics) {
        self.0.metrics.get_or_init(|| metrics.clone());
    }

    /// Whether the latest batch of writes was committed. If not, another is tried, so that the answer changes
    /// after a cure even on a server that nobody is using.
    pub(crate) fn is_healthy(&self) -> bool {
        let healthy = *self.0.writer.healthy.borrow();
        if !healthy {
            self.beat();
        }
        healthy
    }

    pub(crate) fn now(&self) -> Uptime {
        self.0.clock.at(tokio::time::Instant::now())
    }

    /// The uptime at which this run of the server began.
    pub(crate) fn run_start(&self) -> Uptime {
        self.0.clock.at_start
    }

    /// Returns once the latest batch of writes has failed.
    pub(crate) async fn outage(&self) {
        if self.0.writer.healthy.clone().wait_for(|healthy| !healthy).await.is_err() {
            std::future::pending::<()>().await;
        }
    }

    /// When the uptime was, or will be, `uptime`.
    pub(crate) fn instant(&self, uptime: Uptime) -> tokio::time::Instant {
        self.0.clock.instant(uptime)
    }

    /// Has the uptime stored soon, so that a crash gives little time back to a running clock.
    pub(crate) fn beat(&self) {
        self.0.writer.beat();
    }

    /// Figures for `admin stats`, each under its JSON field name.
    pub(crate) async fn counts(&self) -> Result<Vec<(&'static str, u64)>> {
        const FIGURES: [(&str, &str); 4] = [
            ("accounts", "SELECT accounts FROM server"),
            ("finished_matches", "SELECT count(*) FROM results"),
            ("feedback_messages", "SELECT count(*) FROM feedback"),
            ("database_bytes", "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"),
        ];
        self.read(|db| FIGURES.iter().map(|&(name, query)| Ok((name, db.count(query, [])? as u64))).collect())
            .await
    }

    /// Runs `query` against one snapshot, which holds every write that has been answered.
    async fn read<T: Send + 'static>(
        &self,
        query: impl FnOnce(&Connection) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.0.readers.read(query).await.inspect_err(|error| self.record_fault(error))
    }

    /// Returns once `change` is committed. If it fails, none of it is stored.
    async fn write<T: Send + 'static>(
        &self,
        change: impl FnOnce(&Tx<'_>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.0.writer.write(change).await.inspect_err(|error| self.record_fault(error))
    }

    fn record_fault(&self, error: &StoreError) {
        if !error.is_fault() {
            return;
        }
        if let Some(metrics) = self.0.metrics.get() {
            metrics.store_errors.inc();
        }
        if let Ok(mut last) = self.0.last_logged.lock()
            && last.is_none_or(|last| last.elapsed() >= LOG_FAILURES_EVERY)
        {
            *last = Some(Instant::now());
            tracing::error!(%error, "the database failed");
        }
    }
}
