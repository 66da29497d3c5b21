//! What the command line does with a database, whether or not a server is using it.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use rusqlite::{Connection, OpenFlags};

use super::database::{self, Depth};
use super::{OpenError, migrations};

/// What `parlor check` found, if it found no damage.
pub(crate) enum Checked {
    NoDatabase,
    UpToDate,
    /// The next start will keep a copy under this name, and migrate the database.
    NeedsMigration {
        from: usize,
        to: usize,
        copy: PathBuf,
    },
}

/// Reads every page, and changes nothing.
pub(crate) fn check(data_dir: &Path) -> Result<Checked, OpenError> {
    let path = database::path_in(data_dir)?;
    let current = migrations::current_format();
    Ok(match database::inspect(&path, Depth::Whole)? {
        None => Checked::NoDatabase,
        Some(format) if format == current => Checked::UpToDate,
        Some(from) => Checked::NeedsMigration { from, to: current, copy: database::copy_name(&path, from) },
    })
}

/// Copies one consistent state of the database to `file`, which must not exist.
pub(crate) fn backup(data_dir: &Path, file: &Path) -> Result<(), OpenError> {
    let source = open_to_read(data_dir)?;
    let source_path = database::path_in(data_dir)?;
    let target = std::path::absolute(file).map_err(|error| OpenError::of(file, error))?;
    if target.symlink_metadata().is_ok() {
        return Err(OpenError::Exists(file.to_owned()));
    }
    database::write_copy(&source, &target).map_err(|error| match OpenError::of(file, error) {
        OpenError::Damaged { detail, .. } => OpenError::Damaged { path: source_path, detail },
        other => other,
    })
}

/// A backup that has no name, open for reading. SQLite can write a copy only to a file, so it is made beside the
/// database, where it is as private as the database is.
pub(crate) fn backup_to_stream(data_dir: &Path) -> Result<File, OpenError> {
    let path = data_dir.join(format!("backup-{:08x}.partial", rand::random::<u32>()));
    backup(data_dir, &path)?;
    let file = File::open(&path);
    let removed = fs::remove_file(&path);
    removed.and(file).map_err(|error| OpenError::of(&path, error))
}

pub(super) fn open_to_read(data_dir: &Path) -> Result<Connection, OpenError> {
    let path = database::path_in(data_dir)?;
    if database::inspect(&path, Depth::Format)?.is_none() {
        return Err(OpenError::Missing(path));
    }
    database::connect(&path, OpenFlags::SQLITE_OPEN_READ_ONLY).map_err(|error| OpenError::of(&path, error))
}
