//! What the command line does with a database, whether or not a server is using it.

use std::fs;
use std::path::Path;

use rusqlite::{Connection, OpenFlags};

use super::database::{self, Depth};
use super::{OpenError, Result, StoreError};

/// Reads every page, and changes nothing. A folder that has no database yet passes.
pub(crate) fn check(data_dir: &Path) -> Result<(), OpenError> {
    database::inspect(&database::path_in(data_dir)?, Depth::Whole).map(drop)
}

/// Copies one consistent state of the database to `file`, which must not exist.
pub(crate) fn backup(data_dir: &Path, file: &Path) -> Result<(), OpenError> {
    let source = open_to_read(data_dir)?;
    let target = std::path::absolute(file).map_err(|error| OpenError::of(file, error))?;
    if target.symlink_metadata().is_ok() {
        return Err(OpenError::Exists(file.to_owned()));
    }
    // A copy that is cut short never bears the name of a backup.
    let draft = database::with_suffix(&target, &format!(".{}.partial", std::process::id()));
    let copy = || {
        let draft_name = draft.to_str().ok_or(StoreError::Failed("its name is not UTF-8".to_owned()))?;
        database::create_private(&draft)?;
        source.execute("VACUUM INTO ?1", [draft_name])?;
        Ok::<_, StoreError>(database::publish(&draft, &target)?)
    };
    copy().map_err(|error| {
        let _ = fs::remove_file(&draft);
        match (OpenError::of(file, error), database::path_in(data_dir)) {
            (OpenError::Damaged { detail, .. }, Ok(path)) => OpenError::Damaged { path, detail },
            (error, _) => error,
        }
    })
}

pub(super) fn open_to_read(data_dir: &Path) -> Result<Connection, OpenError> {
    let path = database::path_in(data_dir)?;
    if !database::inspect(&path, Depth::Format)? {
        return Err(OpenError::Missing(path));
    }
    database::connect(&path, OpenFlags::SQLITE_OPEN_READ_ONLY).map_err(|error| OpenError::of(&path, error))
}
