//! The thread that copies the write-ahead log (WAL) into the database, so that commits need not.

use std::fs::File;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use rusqlite::OpenFlags;
use tokio::sync::{Mutex, RwLock};

use super::faults::Faults;
use super::shared_connection::SharedConnection;
use super::sql::Sql;
use super::{Result, database};

/// The thread looks at the WAL this long after a commit, and this often while it has work left.
const CHECK_EVERY: Duration = Duration::from_secs(1);
/// Truncating the WAL holds up reads and commits, and players can ask for it by deleting accounts.
const TRUNCATE_AT_MOST_EVERY: Duration = Duration::from_secs(5);
/// On a slow disk, the next truncation waits this many times as long as the last one took.
const REST_FOR_EACH_PAUSE: u32 = 100;
/// A shorter WAL is left alone. This and the next two are in pages of 4 KiB.
const COPY_FROM: i64 = 2_000;
/// SQLite reuses the WAL only if a commit finds all of it copied and nobody reading it, which never happens on
/// a busy server. From this length on, the last few pages are copied while reads and commits wait.
pub(super) const REWIND_FROM: i64 = 32_000;
const FEW_PAGES: i64 = 200;
const CATCH_UP_PASSES: usize = 4;

/// Held for each read and each commit, so that a checkpoint can pause them. They are tokio's because those are fair.
#[derive(Default)]
pub(super) struct AccessLocks {
    pub(super) reads: RwLock<()>,
    pub(super) commits: Mutex<()>,
}

/// What the checkpoint thread and the rest of the store tell each other.
#[derive(Default)]
pub(super) struct WalState {
    checkpoint_fails: AtomicBool,
    must_truncate: AtomicBool,
}

impl WalState {
    pub(super) fn checkpoint_fails(&self) -> bool {
        self.checkpoint_fails.load(Ordering::Relaxed)
    }

    /// Has all of the WAL copied, and its file cut to nothing, soon after the next commit.
    pub(super) fn request_truncation(&self) {
        self.must_truncate.store(true, Ordering::Relaxed);
    }
}

/// The writer's handle on the checkpoint thread.
pub(super) struct Checkpoints {
    committed: SyncSender<()>,
    stop: SyncSender<()>,
    thread: JoinHandle<()>,
    wal_file: File,
    pub(super) wal: Arc<WalState>,
}

impl Checkpoints {
    pub(super) fn start(
        path: &Path,
        writer: &SharedConnection,
        locks: &Arc<AccessLocks>,
        wal: &Arc<WalState>,
        faults: &Arc<Faults>,
    ) -> Result<Self> {
        let connection = writer.another(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        connection.busy_timeout(Duration::ZERO)?;
        connection.execute_batch("PRAGMA synchronous = FULL; SELECT 1 FROM server")?;
        // Closing a file drops the process's locks on it, but SQLite holds none on the WAL.
        let wal_file = File::open(database::with_suffix(path, "-wal"))?;
        let checkpointer = Checkpointer {
            connection,
            locks: Arc::clone(locks),
            wal: Arc::clone(wal),
            faults: Arc::clone(faults),
            next_truncation: Instant::now(),
        };
        let (committed, commits) = mpsc::sync_channel(1);
        let (stop, stopped) = mpsc::sync_channel(0);
        let thread = thread::Builder::new()
            .name("store-checkpoint".to_owned())
            .spawn(move || checkpointer.run(&commits, &stopped))?;
        Ok(Self { committed, stop, thread, wal_file, wal: Arc::clone(wal) })
    }

    pub(super) fn note_commit(&self) {
        let _ = self.committed.try_send(());
    }

    /// How long the WAL could grow: its present length, and all that is free on its disk.
    pub(super) fn room_for_wal(&self) -> Option<u64> {
        let disk = rustix::fs::fstatvfs(&self.wal_file).ok().filter(|disk| disk.f_blocks > 0)?;
        let free = disk.f_bavail.saturating_mul(disk.f_frsize);
        Some(free.saturating_add(self.wal_file.metadata().ok()?.len()))
    }

    /// Ends the thread, which closes its connection.
    pub(super) fn stop(self) {
        drop(self.committed);
        drop(self.stop);
        let _ = self.thread.join();
    }
}

struct Checkpointer {
    connection: SharedConnection,
    locks: Arc<AccessLocks>,
    wal: Arc<WalState>,
    faults: Arc<Faults>,
    next_truncation: Instant,
}

/// The pages in the WAL, and how many of them are in the database too.
#[derive(Clone, Copy)]
struct WalPages {
    length: i64,
    copied: i64,
}

impl WalPages {
    fn is_nearly_copied(self) -> bool {
        self.length - self.copied <= FEW_PAGES
    }
}

impl Checkpointer {
    /// Sleeps while nothing is committed. It ends when both senders are dropped.
    fn run(mut self, commits: &Receiver<()>, stopped: &Receiver<()>) {
        while commits.recv().is_ok() {
            let mut has_work = true;
            while has_work && stopped.recv_timeout(CHECK_EVERY) == Err(RecvTimeoutError::Timeout) {
                has_work = self.work();
            }
        }
    }

    /// Says whether anything is left to do.
    fn work(&mut self) -> bool {
        let failed = self.copy_if_long().inspect_err(|error| self.faults.record(error)).is_err();
        self.wal.checkpoint_fails.store(failed, Ordering::Relaxed);
        if self.wal.must_truncate.swap(false, Ordering::Relaxed) && !self.truncate() {
            self.wal.request_truncation();
        }
        failed || self.wal.must_truncate.load(Ordering::Relaxed)
    }

    /// Says whether it succeeded.
    fn truncate(&mut self) -> bool {
        if Instant::now() < self.next_truncation {
            return false;
        }
        self.next_truncation = Instant::now() + TRUNCATE_AT_MOST_EVERY;
        // If some cannot be copied, another program is reading an old state, and must not be waited for.
        if !self.copy().is_ok_and(WalPages::is_nearly_copied) || self.flush().is_err() {
            return false;
        }
        let _reads = self.locks.reads.blocking_write();
        let _commits = self.locks.commits.blocking_lock();
        let paused = Instant::now();
        let is_busy = self.connection.value("PRAGMA wal_checkpoint(TRUNCATE)", []);
        self.next_truncation = self.next_truncation.max(paused + paused.elapsed() * REST_FOR_EACH_PAUSE);
        is_busy.is_ok_and(|is_busy: bool| !is_busy)
    }

    fn copy_if_long(&self) -> Result<()> {
        let before = self.measure()?;
        if before.length < COPY_FROM {
            return Ok(());
        }
        let mut pages = self.catch_up()?;
        for _ in 0..CATCH_UP_PASSES {
            if pages.length >= REWIND_FROM && !pages.is_nearly_copied() {
                pages = self.catch_up()?;
            }
        }
        // If nothing could be copied, another program, such as a backup, is still reading an old state.
        let is_held_up = pages.copied == before.copied && !pages.is_nearly_copied();
        if pages.length >= REWIND_FROM && !is_held_up {
            // In this order, so that no commit waits for a read to end.
            let _reads = self.locks.reads.blocking_write();
            let _commits = self.locks.commits.blocking_lock();
            self.copy()?;
        }
        Ok(())
    }

    /// Copies and flushes while commits go on, so that little is left to do when they wait.
    fn catch_up(&self) -> Result<WalPages> {
        self.copy()?;
        self.flush()?;
        Ok(self.measure()?)
    }

    /// SQLite flushes the database only once the whole WAL is in it. On a busy server that is while commits wait, and
    /// they would wait for all that every earlier pass had copied.
    fn flush(&self) -> std::io::Result<()> {
        self.connection.flush_file()
    }

    fn measure(&self) -> rusqlite::Result<WalPages> {
        let pages = |row: &rusqlite::Row<'_>| Ok(WalPages { length: row.get(1)?, copied: row.get(2)? });
        self.connection.one("PRAGMA wal_checkpoint(NOOP)", [], pages)
    }

    /// Waits for no reader or writer, and makes none wait. Returns how the WAL stands afterwards.
    fn copy(&self) -> rusqlite::Result<WalPages> {
        self.connection.one("PRAGMA wal_checkpoint(PASSIVE)", [], |_| Ok(()))?;
        self.measure()
    }
}
