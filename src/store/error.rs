//! What can go wrong, in the host's words and the player's.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rusqlite::ErrorCode as Sqlite;

use crate::protocol::{ErrorCode, Name, Refusal};

pub(super) type Result<T, E = StoreError> = std::result::Result<T, E>;

#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum StoreError {
    #[error("The name {0} is taken.")]
    NameTaken(Name),
    #[error(
        "That code is wrong, used or too old. For a new one, sign in on your other computer and type: link"
    )]
    BadCode,
    #[error(
        "That pass is not known here. It may be mistyped, replaced, never played with, or unused for {}.",
        crate::protocol::Pass::life_in_words()
    )]
    UnknownPass,
    #[error("That account no longer exists.")]
    NoSuchAccount,
    #[error("{0}")]
    LimitReached(String),
    #[error("{0}")]
    NotAllowed(String),
    /// The stored match is not where the caller believes it to be: it is over, gone, or its log is longer or shorter.
    #[error("a match was written out of step with its stored log")]
    OutOfStep,
    #[error("the database is closed")]
    Closed,
    #[error("{0}")]
    Sqlite(Arc<rusqlite::Error>),
    #[error("{0}")]
    Failed(String),
}

impl StoreError {
    /// The server's trouble, rather than something that the player asked for and cannot have.
    pub(super) fn is_fault(&self) -> bool {
        matches!(self, Self::OutOfStep | Self::Sqlite(_) | Self::Failed(_))
    }

    fn sqlite_code(&self) -> Option<Sqlite> {
        match self {
            Self::Sqlite(error) => error.sqlite_error_code(),
            _ => None,
        }
    }
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
        Self::Sqlite(Arc::new(error))
    }
}

impl From<serde_json::Error> for StoreError {
    fn from(error: serde_json::Error) -> Self {
        Self::Failed(format!("stored JSON is not as expected: {error}"))
    }
}

impl From<io::Error> for StoreError {
    fn from(error: io::Error) -> Self {
        Self::Failed(error.to_string())
    }
}

impl From<StoreError> for Refusal {
    fn from(error: StoreError) -> Self {
        let code = match error {
            StoreError::NameTaken(_) => ErrorCode::NameTaken,
            StoreError::BadCode | StoreError::UnknownPass => ErrorCode::BadCode,
            StoreError::NoSuchAccount => ErrorCode::NoSuchPlayer,
            StoreError::LimitReached(_) => ErrorCode::LimitReached,
            StoreError::NotAllowed(_) => ErrorCode::NotAllowed,
            StoreError::Closed => {
                return ErrorCode::Storage.because("The server is stopping. Try again when it is back.");
            }
            StoreError::OutOfStep | StoreError::Sqlite(_) | StoreError::Failed(_) => {
                let cause = match error.sqlite_code() {
                    Some(Sqlite::DiskFull) => "The server's disk is full",
                    _ => "The server's storage failed",
                };
                return ErrorCode::Storage
                    .because(format!("{cause}, so nothing was changed. Try again soon."));
            }
        };
        code.because(error.to_string())
    }
}

/// Why the database cannot be used at all. Each message names the file and the cure.
#[derive(Debug, thiserror::Error)]
pub(crate) enum OpenError {
    #[error(
        "another Parlor server is using {0}. Stop it first, or give this one a folder of its own with --dir"
    )]
    Locked(PathBuf),
    #[error("{0} is locked by another program. Close that program and try again")]
    Busy(PathBuf),
    #[error(
        "{path} is damaged ({detail}), and was left as it is. Restore a backup, or move the data folder away \
         to start afresh"
    )]
    Damaged { path: PathBuf, detail: String },
    #[error(
        "{path} was written by a newer Parlor (format {found}; this one reads up to {known}), and was left as \
         it is. Upgrade Parlor, or restore a backup from before the upgrade"
    )]
    Newer { path: PathBuf, found: usize, known: usize },
    #[error(
        "{0}-wal belongs to a database that has been removed or replaced. If you are restoring a backup or \
         starting afresh, delete it and {0}-shm; otherwise put its database back"
    )]
    StrayLog(PathBuf),
    #[error("there is no database at {0}. Name the server's folder with --dir")]
    Missing(PathBuf),
    #[error("{0} already exists, and a backup never replaces a file. Choose another name")]
    Exists(PathBuf),
    #[error("cannot use {path}: {detail}. Check that its folder exists, is yours to write in and has room")]
    Unusable { path: PathBuf, detail: String },
}

impl OpenError {
    pub(super) fn of(path: &Path, error: impl Into<StoreError>) -> Self {
        let path = path.to_owned();
        let error = error.into();
        let detail = error.to_string();
        match (error.sqlite_code(), &error) {
            (Some(Sqlite::DatabaseBusy | Sqlite::DatabaseLocked), _) => Self::Busy(path),
            // With no code, SQLite worked but a row was not what it must be; `Unknown` is a missing table.
            (
                Some(Sqlite::DatabaseCorrupt | Sqlite::NotADatabase | Sqlite::Unknown) | None,
                StoreError::Sqlite(_),
            ) => Self::Damaged { path, detail },
            _ => Self::Unusable { path, detail },
        }
    }
}
