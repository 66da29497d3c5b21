//! The one thread that writes. Whatever queued up during a commit goes into the next one.

use std::cell::Cell;
use std::fs::File;
use std::ops::Deref;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use rusqlite::Connection;
use tokio::sync::{mpsc, oneshot, watch};
use tokio::time::Instant;

use super::checkpoints::{AccessLocks, Checkpoints};
use super::clock::{Now, UptimeClock};
use super::sanction_cache::{self, SanctionCache};
use super::shared_connection::SharedConnection;
use super::sql::Sql;
use super::{Result, StoreError};

const QUEUE: usize = 1024;
/// Bounds how long the first write of a batch waits for the last.
const BATCH: usize = 256;
const MEASURE_DISK_EVERY: Duration = Duration::from_secs(1);
/// The log's file is cut back to this, when it starts afresh.
const LOG_BYTES_KEPT: u64 = 200_000_000;

/// The transaction that a write is part of.
pub(super) struct Tx<'a> {
    connection: &'a Connection,
    pub(super) now: Now,
    sanctions_changed: Cell<bool>,
    has_erased: Cell<bool>,
}

impl Tx<'_> {
    /// Has the sanctions in memory renewed, before anybody hears of the commit.
    pub(super) fn sanctions_changed(&self) {
        self.sanctions_changed.set(true);
    }

    /// Has the WAL truncated after the commit, since it still holds the text that this write has deleted.
    pub(super) fn erase_from_wal(&self) {
        self.has_erased.set(true);
    }
}

impl Deref for Tx<'_> {
    type Target = Connection;

    fn deref(&self) -> &Connection {
        self.connection
    }
}

trait Job: Send {
    fn run(&mut self, tx: &Tx<'_>) -> Result<()>;

    fn answer(self: Box<Self>, commit: Result<()>);
}

struct Write<F, T> {
    change: Option<F>,
    outcome: Result<T>,
    reply: oneshot::Sender<Result<T>>,
}

impl<F: FnOnce(&Tx<'_>) -> Result<T> + Send, T: Send> Job for Write<F, T> {
    fn run(&mut self, tx: &Tx<'_>) -> Result<()> {
        if let Some(change) = self.change.take() {
            self.outcome = panic::catch_unwind(AssertUnwindSafe(|| change(tx)))
                .unwrap_or_else(|_| Err(StoreError::Failed("a write panicked".to_owned())));
        }
        self.outcome.as_ref().map(drop).map_err(StoreError::clone)
    }

    fn answer(self: Box<Self>, commit: Result<()>) {
        let _ = self.reply.send(commit.and(self.outcome));
    }
}

enum Request {
    Write(Box<dyn Job>),
    StoreUptime,
    Close(oneshot::Sender<()>),
}

pub(super) struct Writer {
    /// Each request bears the instant at which it was made.
    queue: mpsc::Sender<(Instant, Request)>,
    /// Whether the latest batch was committed.
    pub(super) healthy: watch::Receiver<bool>,
}

impl Writer {
    pub(super) fn start(
        connection: SharedConnection,
        checkpoints: Checkpoints,
        lock: File,
        locks: Arc<AccessLocks>,
        sanctions: SanctionCache,
        clock: Arc<UptimeClock>,
    ) -> Result<Self> {
        let (queue, requests) = mpsc::channel(QUEUE);
        let (health, healthy) = watch::channel(true);
        let worker = Worker { connection, checkpoints, locks, lock, sanctions, clock, health };
        thread::Builder::new().name("store-write".to_owned()).spawn(move || worker.run(requests))?;
        Ok(Self { queue, healthy })
    }

    pub(super) async fn write<T: Send + 'static>(
        &self,
        change: impl FnOnce(&Tx<'_>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (reply, answer) = oneshot::channel();
        let job = Box::new(Write { change: Some(change), outcome: Err(StoreError::Closed), reply });
        self.queue.send((Instant::now(), Request::Write(job))).await.map_err(|_| StoreError::Closed)?;
        answer.await.map_err(|_| StoreError::Closed)?
    }

    pub(super) fn store_uptime(&self) {
        // If the queue is full, the writes in it carry the uptime.
        let _ = self.queue.try_send((Instant::now(), Request::StoreUptime));
    }

    pub(super) async fn close(&self) {
        let (reply, closed) = oneshot::channel();
        if self.queue.send((Instant::now(), Request::Close(reply))).await.is_ok() {
            let _ = closed.await;
        }
    }
}

struct Worker {
    connection: SharedConnection,
    checkpoints: Checkpoints,
    locks: Arc<AccessLocks>,
    lock: File,
    sanctions: SanctionCache,
    clock: Arc<UptimeClock>,
    health: watch::Sender<bool>,
}

impl Worker {
    fn run(self, mut requests: mpsc::Receiver<(Instant, Request)>) {
        let mut batch = Vec::new();
        let mut closers = Vec::new();
        let mut measured = None::<std::time::Instant>;
        while requests.blocking_recv_many(&mut batch, BATCH) > 0 {
            let Some(latest) = batch.iter().map(|(made, _)| *made).max() else { continue };
            let mut jobs = Vec::new();
            for (_, request) in batch.drain(..) {
                match request {
                    Request::Write(job) => jobs.push(job),
                    Request::StoreUptime => {}
                    Request::Close(reply) => {
                        requests.close();
                        closers.push(reply);
                    }
                }
            }
            if measured.is_none_or(|at| at.elapsed() >= MEASURE_DISK_EVERY) {
                measured = Some(std::time::Instant::now());
                self.fit_log_to_disk();
            }
            self.commit_and_answer(jobs, latest);
            self.checkpoints.note_commit();
        }
        self.checkpoints.stop();
        drop(self.connection);
        // Merely closing it would leave it locked if a child process, being started, still shared it.
        let _ = self.lock.unlock();
        for closer in closers {
            let _ = closer.send(());
        }
    }

    /// A log that fills the disk can never be copied, since the database has no room to grow. So past a quarter
    /// of its room, commits copy it themselves. With half a gigabyte free, it never comes to that.
    fn fit_log_to_disk(&self) {
        let bytes = self.checkpoints.room_for_wal().unwrap_or(u64::MAX) / 4;
        let pages = (bytes / 4096).clamp(1, i32::MAX as u64);
        let kept = bytes.min(LOG_BYTES_KEPT);
        let _ = self.connection.execute_batch(&format!(
            "PRAGMA wal_autocheckpoint = {pages}; PRAGMA journal_size_limit = {kept}"
        ));
    }

    fn commit_and_answer(&self, mut jobs: Vec<Box<dyn Job>>, made: Instant) {
        let _lock = self.locks.commits.blocking_lock();
        let commit = self.commit(&mut jobs, self.clock.moment(made));
        if !self.connection.is_autocommit() {
            let _ = self.connection.execute_batch("ROLLBACK");
        }
        if commit.is_err() {
            // Perhaps that makes room.
            self.checkpoints.wal.request_truncation();
        }
        if *self.health.borrow() != commit.is_ok() {
            self.clock.set_running(commit.is_ok(), made);
            self.health.send_replace(commit.is_ok());
            match &commit {
                Err(error) => tracing::error!(%error, "cannot write to the database; moves are refused"),
                Ok(()) => tracing::info!("the database can be written to again"),
            }
        }
        for job in jobs {
            job.answer(commit.clone());
        }
    }

    fn commit(&self, jobs: &mut [Box<dyn Job>], now: Now) -> Result<()> {
        let tx = Tx {
            connection: &self.connection,
            now,
            sanctions_changed: Cell::new(false),
            has_erased: Cell::new(false),
        };
        tx.run("BEGIN IMMEDIATE", [])?;
        tx.run("UPDATE server SET uptime = ?1 WHERE uptime < ?1", [now.uptime])?;
        for job in jobs {
            tx.run("SAVEPOINT job", [])?;
            if let Err(error) = job.run(&tx) {
                // After some failures, a full disk among them, SQLite has undone the whole transaction.
                if tx.is_autocommit() {
                    return Err(error);
                }
                tx.run("ROLLBACK TO job", [])?;
            }
            tx.run("RELEASE job", [])?;
        }
        let sanctions = tx.sanctions_changed.get().then(|| sanction_cache::load(&tx)).transpose()?;
        tx.run("COMMIT", [])?;
        if let Some(sanctions) = sanctions {
            self.sanctions.replace(sanctions);
        }
        if tx.has_erased.get() {
            self.checkpoints.wal.request_truncation();
        }
        Ok(())
    }
}
