//! The read-only connections, used off the runtime's threads.

use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rusqlite::{Connection, OpenFlags};
use tokio::sync::{Semaphore, oneshot};
use tokio::task::JoinError;
use tokio_util::task::AbortOnDropHandle;

use super::checkpoints::AccessLocks;
use super::shared_connection::SharedConnection;
use super::{Length, Result, StoreError};

const CONNECTIONS: u32 = 3;

pub(super) struct Readers {
    idle: Arc<Mutex<Vec<SharedConnection>>>,
    /// One permit for each idle connection. Callers wait in line, so nothing queues up but they themselves.
    turns: Arc<Semaphore>,
    /// Reads that a player can make long go one at a time, and leave the other connections free.
    long_turn: Arc<Semaphore>,
    locks: Arc<AccessLocks>,
}

/// A connection that goes back to the others whatever happens to its query.
struct Loan {
    connection: Option<SharedConnection>,
    idle: Arc<Mutex<Vec<SharedConnection>>>,
}

impl Drop for Loan {
    fn drop(&mut self) {
        locked(&self.idle).extend(self.connection.take());
    }
}

impl Readers {
    /// All are opened now, so that reads still work when the process has run out of file descriptors.
    pub(super) fn open(path: &Path, writer: &SharedConnection, locks: Arc<AccessLocks>) -> Result<Self> {
        let open = |_| {
            let connection = writer.another(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
            connection.execute_batch("PRAGMA temp_store = MEMORY; SELECT 1 FROM server")?;
            Ok(connection)
        };
        let idle = (0..CONNECTIONS).map(open).collect::<Result<Vec<_>>>()?;
        Ok(Self {
            turns: Arc::new(Semaphore::new(idle.len())),
            long_turn: Arc::new(Semaphore::new(1)),
            idle: Arc::new(Mutex::new(idle)),
            locks,
        })
    }

    pub(super) async fn read<T: Send + 'static>(
        &self,
        length: Length,
        query: impl FnOnce(&Connection) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (reply, answer) = oneshot::channel();
        self.run(length, Box::new(move |snapshot| drop(reply.send(query(snapshot))))).await?;
        answer.await.map_err(|_| StoreError::Closed)?
    }

    /// It is not generic, so that its two tasks are compiled once and not for each query.
    async fn run(&self, length: Length, query: Box<dyn FnOnce(&Connection) + Send>) -> Result<()> {
        let turns = Arc::clone(&self.turns);
        let idle = Arc::clone(&self.idle);
        let locks = Arc::clone(&self.locks);
        let long_turn = (length == Length::Long).then(|| Arc::clone(&self.long_turn).acquire_owned());
        let failed = |error: JoinError| StoreError::Failed(error.to_string());
        // A task of its own waits in line. The caller may be slowed, and would keep others from a turn that came then.
        let read = AbortOnDropHandle::new(tokio::spawn(async move {
            let long_turn = if let Some(turn) = long_turn { turn.await.ok() } else { None };
            let turn = turns.acquire_owned().await.map_err(|_| StoreError::Closed)?;
            let read = move || {
                let _turns = (long_turn, turn);
                let _lock = locks.reads.blocking_read();
                let connection = locked(&idle).pop();
                let mut loan = Loan { connection, idle };
                let snapshot = loan.connection.as_mut().ok_or(StoreError::Closed)?.transaction()?;
                query(&snapshot);
                Ok(())
            };
            tokio::task::spawn_blocking(read).await.map_err(failed)?
        }));
        read.await.map_err(failed)?
    }

    /// Waits for the reads under way. The writer must close last, for only then is the log folded in and removed.
    pub(super) async fn close(&self) {
        let _all = self.turns.acquire_many(CONNECTIONS).await;
        self.turns.close();
        locked(&self.idle).clear();
    }
}

fn locked(idle: &Mutex<Vec<SharedConnection>>) -> MutexGuard<'_, Vec<SharedConnection>> {
    idle.lock().unwrap_or_else(PoisonError::into_inner)
}
