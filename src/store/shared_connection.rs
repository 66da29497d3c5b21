//! The running server's connections to its database.

use std::fs::File;
use std::ops::{Deref, DerefMut};
use std::path::Path;
use std::sync::Arc;

use rusqlite::{Connection, OpenFlags};

use super::{Result, database};

/// A connection, with a handle of our own on the database's file. Closing any handle on a file drops all of the
/// process's locks on it, so the connections share one, which closes after the last of them.
pub(super) struct SharedConnection {
    // Fields are dropped in this order.
    connection: Connection,
    file: Arc<File>,
}

impl SharedConnection {
    /// From the first connection to the database at `path`.
    pub(super) fn new(connection: Connection, path: &Path) -> Result<Self> {
        Ok(Self { connection, file: Arc::new(File::options().write(true).open(path)?) })
    }

    /// Another connection to the same database, which is at `path`.
    pub(super) fn another(&self, path: &Path, access: OpenFlags) -> Result<Self> {
        Ok(Self { connection: database::connect(path, access)?, file: Arc::clone(&self.file) })
    }

    /// Waits until all that has been written to the database's file is on the disk.
    pub(super) fn flush_file(&self) -> std::io::Result<()> {
        self.file.sync_data()
    }
}

impl Deref for SharedConnection {
    type Target = Connection;

    fn deref(&self) -> &Connection {
        &self.connection
    }
}

impl DerefMut for SharedConnection {
    fn deref_mut(&mut self) -> &mut Connection {
        &mut self.connection
    }
}
