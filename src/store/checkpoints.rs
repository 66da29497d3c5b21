//! The two threads that wait for the disk, so that commits seldom need to.
//!
//! One flushes the write-ahead log a moment after each commit, which bounds what a power cut can lose. The other
//! copies the log into the database once there is enough of it.

use std::fs::File;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, SyncSender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use rusqlite::{Connection, OpenFlags};
use tokio::sync::{Mutex, RwLock};

use super::faults::Faults;
use super::sql::Sql;
use super::{Result, StoreError, database};

/// Emptying the log holds up reads and commits, and players can ask for it by deleting accounts.
const EMPTY_AT_MOST_EVERY: Duration = Duration::from_secs(5);
/// On a slow disk, a rest of this many times the pause follows it.
const REST_FOR_EACH_PAUSE: u32 = 100;
const FLUSH_AFTER: Duration = Duration::from_secs(1);
/// In pages of 4 KiB, as are the next two.
const COPY_FROM: i64 = 2_000;
/// SQLite reuses the log only if a commit finds all of it copied and nobody reading it, which never happens on
/// a busy server. From this length on, the last few pages are copied while reads and commits wait.
pub(super) const REWIND_FROM: i64 = 32_000;
const FEW_PAGES: i64 = 200;
const CATCH_UP_PASSES: usize = 4;

/// Held for each read and each commit. They are tokio's because those are fair.
#[derive(Default)]
pub(super) struct AccessLocks {
    pub(super) reads: RwLock<()>,
    pub(super) commits: Mutex<()>,
}

#[derive(Default)]
pub(super) struct DiskState {
    flush_fails: AtomicBool,
    copy_fails: AtomicBool,
    must_empty_log: AtomicBool,
}

impl DiskState {
    pub(super) fn is_working(&self) -> bool {
        !self.flush_fails.load(Ordering::Relaxed) && !self.copy_fails.load(Ordering::Relaxed)
    }

    /// Has all of the log copied, and its file cut to nothing, soon after the next commit.
    pub(super) fn empty_log(&self) {
        self.must_empty_log.store(true, Ordering::Relaxed);
    }
}

pub(super) struct Checkpoints {
    threads: [AfterCommits; 2],
    log: Arc<File>,
    pub(super) disk: Arc<DiskState>,
}

/// A thread that does its work a moment after a commit, and again for as long as the work says so.
struct AfterCommits {
    committed: SyncSender<()>,
    stop: SyncSender<()>,
    thread: JoinHandle<()>,
}

struct Copier {
    connection: Connection,
    locks: Arc<AccessLocks>,
    next_emptying: Instant,
}

#[derive(Clone, Copy)]
struct Log {
    length: i64,
    copied: i64,
}

impl AfterCommits {
    fn start(name: &str, mut work: impl FnMut() -> bool + Send + 'static) -> Result<Self> {
        let ((committed, commits), (stop, stopped)) = (mpsc::sync_channel(1), mpsc::sync_channel::<()>(0));
        let thread = thread::Builder::new().name(name.to_owned()).spawn(move || {
            while commits.recv().is_ok() {
                while stopped.recv_timeout(FLUSH_AFTER) == Err(mpsc::RecvTimeoutError::Timeout) && work() {}
            }
        })?;
        Ok(Self { committed, stop, thread })
    }
}

impl Checkpoints {
    pub(super) fn start(
        path: &Path,
        locks: &Arc<AccessLocks>,
        disk: &Arc<DiskState>,
        faults: &Arc<Faults>,
    ) -> Result<Self> {
        let connection = database::connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        connection.busy_timeout(Duration::ZERO)?;
        connection.execute_batch("PRAGMA synchronous = NORMAL; SELECT 1 FROM server")?;
        // Closing a file drops the process's locks on it, but SQLite holds none on the log.
        let log = Arc::new(File::open(database::with_suffix(path, "-wal"))?);

        let (state, record) = (Arc::clone(disk), Arc::clone(faults));
        let mut copier = Copier { connection, locks: Arc::clone(locks), next_emptying: Instant::now() };
        let copy = AfterCommits::start("store-copy", move || {
            let failed = copier.copy_if_long().inspect_err(|error| record.record(error)).is_err();
            state.copy_fails.store(failed, Ordering::Relaxed);
            if state.must_empty_log.swap(false, Ordering::Relaxed) && !copier.empty() {
                state.empty_log();
            }
            failed || state.must_empty_log.load(Ordering::Relaxed) || !state.is_working()
        })?;
        let (file, state, record) = (Arc::clone(&log), Arc::clone(disk), Arc::clone(faults));
        // This sender keeps the copying thread alive, so the flushing one must be stopped first.
        let wake_copier = copy.committed.clone();
        let flush = AfterCommits::start("store-flush", move || {
            let flushed = file
                .sync_data()
                .map_err(|error| StoreError::Failed(format!("cannot flush its log: {error}")));
            let failed = flushed.inspect_err(|error| record.record(error)).is_err();
            if failed {
                // The kernel may never write those pages now, and a later flush would not say so.
                state.empty_log();
                let _ = wake_copier.try_send(());
            }
            state.flush_fails.store(failed, Ordering::Relaxed);
            failed
        })?;
        Ok(Self { threads: [flush, copy], log, disk: Arc::clone(disk) })
    }

    pub(super) fn note_commit(&self) {
        self.threads.iter().for_each(|thread| _ = thread.committed.try_send(()));
    }

    /// How long the log could grow: its present length, and all that is free on its disk.
    pub(super) fn room_for_log(&self) -> Option<u64> {
        let disk = rustix::fs::fstatvfs(&*self.log).ok().filter(|disk| disk.f_blocks > 0)?;
        Some(disk.f_bavail.saturating_mul(disk.f_frsize).saturating_add(self.log.metadata().ok()?.len()))
    }

    pub(super) fn stop(self) {
        for AfterCommits { committed, stop, thread } in self.threads {
            drop((committed, stop));
            let _ = thread.join();
        }
        // Closing checkpoints too, but not while another program has the database open.
        let _ = self.log.sync_data();
    }
}

impl Copier {
    /// Says whether it is done.
    fn empty(&mut self) -> bool {
        if Instant::now() < self.next_emptying {
            return false;
        }
        self.next_emptying = Instant::now() + EMPTY_AT_MOST_EVERY;
        // If some cannot be copied, another program is reading an old state, and must not be waited for.
        if !self.copy().is_ok_and(|log| log.length - log.copied <= FEW_PAGES) {
            return false;
        }
        let (_reads, _commits) = (self.locks.reads.blocking_write(), self.locks.commits.blocking_lock());
        let paused = Instant::now();
        let is_busy = self.connection.value("PRAGMA wal_checkpoint(TRUNCATE)", []);
        self.next_emptying = self.next_emptying.max(paused + paused.elapsed() * REST_FOR_EACH_PAUSE);
        is_busy.is_ok_and(|is_busy: bool| !is_busy)
    }

    fn copy_if_long(&self) -> Result<()> {
        let before = self.measure()?;
        if before.length < COPY_FROM {
            return Ok(());
        }
        let mut log = self.copy()?;
        for _ in 0..CATCH_UP_PASSES {
            if log.length >= REWIND_FROM && log.length - log.copied > FEW_PAGES {
                log = self.copy()?;
            }
        }
        // If nothing could be copied, another program, such as a backup, is still reading an old state.
        let held_up = log.copied == before.copied && log.length - log.copied > FEW_PAGES;
        if log.length >= REWIND_FROM && !held_up {
            // In this order, so that no commit waits for a read to end.
            let _reads = self.locks.reads.blocking_write();
            let _commits = self.locks.commits.blocking_lock();
            self.copy()?;
        }
        Ok(())
    }

    fn measure(&self) -> rusqlite::Result<Log> {
        let log = |row: &rusqlite::Row<'_>| Ok(Log { length: row.get(1)?, copied: row.get(2)? });
        self.connection.one("PRAGMA wal_checkpoint(NOOP)", [], log)
    }

    /// Waits for no reader or writer, and makes none wait. Returns how the log stands afterwards.
    fn copy(&self) -> rusqlite::Result<Log> {
        self.connection.one("PRAGMA wal_checkpoint(PASSIVE)", [], |_| Ok(()))?;
        self.measure()
    }
}
