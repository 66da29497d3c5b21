//! The thread that waits for the disk, so that commits need not.
//!
//! It flushes the write-ahead log a moment after each commit, which bounds what a power cut can lose, and
//! copies the log into the database once there is enough of it.

use std::fs::File;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use rusqlite::{Connection, OpenFlags};

use super::sql::Sql;
use super::{Result, database};

const FLUSH_AFTER: Duration = Duration::from_secs(1);
/// In pages of 4 KiB, as are the next two.
const COPY_FROM: i64 = 2_000;
/// SQLite reuses the log only if a commit finds all of it copied, which never happens while commits come
/// without pause. From this length on, the writer copies the last few pages itself.
const REWIND_FROM: i64 = 16_000;
const WRITER_COPIES_AT_MOST: i64 = 500;
const CATCH_UP_PASSES: usize = 5;

pub(super) struct Checkpoints {
    committed: SyncSender<()>,
    stop: SyncSender<()>,
    rewind: Arc<AtomicBool>,
    thread: JoinHandle<()>,
}

struct Keeper {
    connection: Connection,
    log: File,
    rewind: Arc<AtomicBool>,
}

impl Checkpoints {
    pub(super) fn start(path: &Path) -> Result<Self> {
        let connection = database::connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        connection.execute_batch("PRAGMA synchronous = NORMAL; SELECT 1 FROM server")?;
        // Closing a file drops the process's locks on it, but SQLite holds none on the log.
        let log = File::open(database::with_suffix(path, "-wal"))?;
        let rewind = Arc::<AtomicBool>::default();
        let keeper = Keeper { connection, log, rewind: Arc::clone(&rewind) };
        let ((committed, commits), (stop, stopped)) = (mpsc::sync_channel(1), mpsc::sync_channel(0));
        let thread = thread::Builder::new()
            .name("store-flush".to_owned())
            .spawn(move || keeper.run(&commits, &stopped))?;
        Ok(Self { committed, stop, rewind, thread })
    }

    /// The writer calls this between transactions, once it has sent its replies.
    pub(super) fn after_commit(&self, writer: &Connection) {
        let _ = self.committed.try_send(());
        if self.rewind.swap(false, Ordering::Relaxed)
            && let Err(error) = copy(writer)
        {
            tracing::warn!(%error, "cannot finish a checkpoint");
        }
    }

    pub(super) fn stop(self) {
        drop((self.committed, self.stop));
        let _ = self.thread.join();
    }
}

impl Keeper {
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
        let log = measure(&self.connection)?;
        if log.length < COPY_FROM {
            return Ok(());
        }
        for _ in 0..CATCH_UP_PASSES {
            copy(&self.connection)?;
            let log = measure(&self.connection)?;
            if log.length < REWIND_FROM || log.copied == log.length {
                break;
            }
            if log.length - log.copied <= WRITER_COPIES_AT_MOST {
                self.rewind.store(true, Ordering::Relaxed);
                break;
            }
        }
        Ok(())
    }
}

struct Log {
    length: i64,
    copied: i64,
}

fn measure(db: &Connection) -> rusqlite::Result<Log> {
    db.one("PRAGMA wal_checkpoint(NOOP)", [], |row| Ok(Log { length: row.get(1)?, copied: row.get(2)? }))
}

/// Waits for no reader or writer, and makes none wait.
fn copy(db: &Connection) -> rusqlite::Result<()> {
    db.one("PRAGMA wal_checkpoint(PASSIVE)", [], |_| Ok(()))
}
