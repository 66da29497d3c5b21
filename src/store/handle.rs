//! Opening and closing the store, and the reads and writes on which every topic builds.

use std::fs::File;
use std::path::Path;
use std::sync::Arc;

use rusqlite::Connection;

use super::checkpoints::{Checkpoints, WalState};
use super::clock::{Now, UptimeClock};
use super::faults::Faults;
use super::readers::Readers;
use super::sanction_cache::{self, SanctionCache};
use super::shared_connection::SharedConnection;
use super::sql::Sql;
use super::writer::Writer;
use super::{Length, OpenError, Result, Tx, database};
use crate::config::{Config, LiveConfig};
use crate::metrics::Metrics;
use crate::scoresheet::Uptime;

/// A cheap handle on the open database. Each topic's file adds its own methods to it.
#[derive(Clone)]
pub(crate) struct Store(Arc<Shared>);

struct Shared {
    writer: Writer,
    readers: Readers,
    clock: Arc<UptimeClock>,
    sanctions: SanctionCache,
    config: LiveConfig,
    faults: Arc<Faults>,
    wal: Arc<WalState>,
}

impl Store {
    /// Locks the folder, then makes or migrates the database. One that is refused is left as it was.
    pub(crate) fn open(data_dir: &Path, config: &LiveConfig) -> Result<Self, OpenError> {
        let lock = database::lock(data_dir)?;
        let path = database::path_in(data_dir)?;
        let connection = database::open_to_write(&path)?;
        Self::start(&path, connection, lock, config).map_err(|error| OpenError::of(&path, error))
    }

    fn start(path: &Path, connection: Connection, lock: File, config: &LiveConfig) -> Result<Self> {
        let clock = Arc::new(UptimeClock::resuming_from(connection.value("SELECT uptime FROM server", [])?));
        let sanctions = SanctionCache::default();
        sanctions.replace(sanction_cache::load(&connection)?);
        let locks = Arc::default();
        let faults = Arc::default();
        let wal = Arc::default();
        let connection = SharedConnection::new(connection, path)?;
        let checkpoints = Checkpoints::start(path, &connection, &locks, &wal, &faults)?;
        Ok(Self(Arc::new(Shared {
            readers: Readers::open(path, &connection, Arc::clone(&locks))?,
            writer: Writer::start(
                connection,
                checkpoints,
                lock,
                locks,
                sanctions.clone(),
                Arc::clone(&clock),
            )?,
            clock,
            sanctions,
            config: config.clone(),
            faults,
            wal,
        })))
    }

    /// Commits what is queued, stores the uptime and frees the folder. Other handles fail from then on.
    pub(crate) async fn close(self) {
        self.0.readers.close().await;
        self.0.writer.close().await;
    }

    /// From now on, failures are counted in `metrics`.
    pub(crate) fn report_to(&self, metrics: &Metrics) {
        self.0.faults.report_to(metrics);
    }

    /// Whether the latest batch of writes was committed. If not, another is tried, so that the answer changes
    /// after a cure even on a server that nobody is using.
    pub(crate) fn is_healthy(&self) -> bool {
        let healthy = *self.0.writer.healthy.borrow();
        if !healthy {
            self.store_uptime();
        }
        healthy
    }

    /// Whether the latest attempt to copy the WAL into the database failed.
    pub(crate) fn checkpoint_fails(&self) -> bool {
        self.0.wal.checkpoint_fails()
    }

    pub(super) fn config(&self) -> Arc<Config> {
        self.0.config.get()
    }

    pub(super) fn sanction_cache(&self) -> &SanctionCache {
        &self.0.sanctions
    }

    pub(crate) fn now(&self) -> Uptime {
        self.0.clock.at(tokio::time::Instant::now())
    }

    pub(super) fn moment(&self) -> Now {
        self.0.clock.moment(tokio::time::Instant::now())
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
    pub(crate) fn store_uptime(&self) {
        self.0.writer.store_uptime();
    }

    /// Figures for `admin stats`, each under its JSON field name.
    pub(crate) async fn counts(&self) -> Result<Vec<(&'static str, u64)>> {
        const FIGURES: [(&str, &str); 5] = [
            ("accounts", "SELECT accounts FROM server"),
            ("guests", "SELECT guests FROM server"),
            ("finished_matches", "SELECT count(*) FROM results"),
            ("feedback_messages", "SELECT count(*) FROM feedback"),
            ("database_bytes", "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"),
        ];
        self.read(|db| FIGURES.iter().map(|&(name, query)| Ok((name, db.count(query, [])? as u64))).collect())
            .await
    }

    /// Runs `query` against one snapshot, which holds every write that has been answered.
    pub(super) async fn read<T: Send + 'static>(
        &self,
        query: impl FnOnce(&Connection) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.read_of(Length::Short, query).await
    }

    pub(super) async fn read_of<T: Send + 'static>(
        &self,
        length: Length,
        query: impl FnOnce(&Connection) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.0.readers.read(length, query).await.inspect_err(|error| self.0.faults.record(error))
    }

    /// Returns once `change` is committed. If it fails, none of it is stored.
    pub(super) async fn write<T: Send + 'static>(
        &self,
        change: impl FnOnce(&Tx<'_>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.0.writer.write(change).await.inspect_err(|error| self.0.faults.record(error))
    }
}
