//! The thread that waits for the disk, so that commits need not.
//!
//! It flushes the write-ahead log a moment after each commit, which bounds what a power cut can lose, and
//! copies the log into the database once there is enough of it.

use std::fs::File;
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use rusqlite::{Connection, OpenFlags};
use tokio::sync::{Mutex, RwLock};

use super::sql::Sql;
use super::{Result, database};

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

pub(super) struct Checkpoints {
    committed: SyncSender<()>,
    stop: SyncSender<()>,
    thread: JoinHandle<()>,
}

struct Flusher {
    connection: Connection,
    log: File,
    locks: Arc<AccessLocks>,
}

#[derive(Clone, Copy)]
struct Log {
    length: i64,
    copied: i64,
}

impl Checkpoints {
    pub(super) fn start(path: &Path, locks: Arc<AccessLocks>) -> Result<Self> {
        let connection = database::connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        connection.execute_batch("PRAGMA synchronous = NORMAL; SELECT 1 FROM server")?;
        // Closing a file drops the process's locks on it, but SQLite holds none on the log.
        let log = File::open(database::with_suffix(path, "-wal"))?;
        let flusher = Flusher { connection, log, locks };
        let ((committed, commits), (stop, stopped)) = (mpsc::sync_channel(1), mpsc::sync_channel(0));
        let thread = thread::Builder::new()
            .name("store-flush".to_owned())
            .spawn(move || flusher.run(&commits, &stopped))?;
        Ok(Self { committed, stop, thread })
    }

    pub(super) fn note_commit(&self) {
        let _ = self.committed.try_send(());
    }

    pub(super) fn stop(self) {
        drop((self.committed, self.stop));
        let _ = self.thread.join();
    }
}

impl Flusher {
    fn run(self, commits: &Receiver<()>, stopped: &Receiver<()>) {
        while commits.recv().is_ok() {
            if stopped.recv_timeout(FLUSH_AFTER) != Err(mpsc::RecvTimeoutError::Timeout) {
                break;
            }
            if let Err(error) = self.flush() {
                tracing::error!(%error, "cannot flush the database to disk");
            }
        }
        // Closing checkpoints too, but not while another program has the database open.
        let _ = self.log.sync_data();
    }

    fn flush(&self) -> Result<()> {
        self.log.sync_data()?;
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
