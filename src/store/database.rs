//! The database file: locking its folder, making it, judging it and migrating it.

use std::fs::{self, DirBuilder, File, TryLockError};
use std::io::{self, Read};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags};
use rusqlite_migration::Migrations;

use super::migrations::{self, current_format};
use super::sql::Sql;
use super::{OpenError, Result, StoreError};

const FILE_NAME: &str = "parlor.db";
/// "Prlr", in the file's header.
const APPLICATION_ID: i32 = 0x5072_6c72;

/// A file up to this size is read whole at every start. A larger one would take too long.
const CHECKED_WHOLE_UP_TO: u64 = 32 << 20;
/// How long to wait for another program, such as the `sqlite3` shell, that is writing.
const BUSY_WAIT: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Depth {
    /// The header and the format's number.
    Format,
    /// As much as can be read without delaying the start.
    Start,
    /// Every page, and every index against its table.
    Whole,
}

pub(super) fn path_in(data_dir: &Path) -> Result<PathBuf, OpenError> {
    // SQLite would read a relative path that starts with `file:` as a URI.
    std::path::absolute(data_dir.join(FILE_NAME)).map_err(|error| OpenError::of(data_dir, error))
}

pub(super) fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut path = path.as_os_str().to_owned();
    path.push(suffix);
    path.into()
}

/// The lock is on the folder itself, so it leaves no file behind, and it ends with the process.
pub(super) fn lock(data_dir: &Path) -> Result<File, OpenError> {
    let unusable = |error| OpenError::of(data_dir, error);
    DirBuilder::new().recursive(true).mode(0o700).create(data_dir).map_err(unusable)?;
    let folder = File::open(data_dir).map_err(unusable)?;
    match folder.try_lock() {
        Ok(()) => Ok(folder),
        Err(TryLockError::WouldBlock) => Err(OpenError::Locked(data_dir.to_owned())),
        Err(TryLockError::Error(error)) => Err(unusable(error)),
    }
}

pub(super) fn open_to_write(path: &Path) -> Result<Connection, OpenError> {
    match inspect(path, Depth::Start)? {
        None => create(path).map_err(|error| OpenError::of(path, error))?,
        Some(format) if format < current_format() => return migrate(path, format),
        Some(_) => {}
    }
    open_prepared(path)
}

/// Keeps a copy of the database as it is, since a migration cannot be undone, and then migrates it.
fn migrate(path: &Path, format: usize) -> Result<Connection, OpenError> {
    let copy = copy_name(path, format);
    tracing::info!(from = format, to = current_format(), "migrating the database; copying it first");
    let source =
        connect(path, OpenFlags::SQLITE_OPEN_READ_ONLY).map_err(|error| OpenError::of(path, error))?;
    write_copy(&source, &copy).map_err(|error| OpenError::of(&copy, error))?;
    drop(source);
    // After a failure the database is unchanged, and a service that keeps restarting must not fill the disk.
    let connection = open_prepared(path).inspect_err(|_| {
        if inspect(path, Depth::Format).is_ok_and(|found| found == Some(format)) {
            let _ = fs::remove_file(&copy);
        }
    })?;
    tracing::info!(
        copy = %copy.display(),
        "migrated the database; keep the copy for as long as you might go back to the older Parlor"
    );
    Ok(connection)
}

/// A free name beside the database, for the copy that is kept before a migration.
pub(super) fn copy_name(path: &Path, format: usize) -> PathBuf {
    let mut name = path.with_file_name(format!("parlor-format-{format}.db"));
    let mut number = 1;
    while name.symlink_metadata().is_ok() {
        number += 1;
        name = path.with_file_name(format!("parlor-format-{format}-{number}.db"));
    }
    name
}

/// Writes one consistent, compacted state of `source` to `target`. A copy that is cut short never gets that name.
pub(super) fn write_copy(source: &Connection, target: &Path) -> Result<()> {
    let draft = with_suffix(target, &format!(".{}.partial", std::process::id()));
    let write = || {
        let draft_name = draft.to_str().ok_or(StoreError::Failed("its name is not UTF-8".to_owned()))?;
        // In a container every run has the same process id.
        let _ = fs::remove_file(&draft);
        create_private(&draft)?;
        source.execute("VACUUM INTO ?1", [draft_name])?;
        Ok(publish(&draft, target)?)
    };
    write().inspect_err(|_| drop(fs::remove_file(&draft)))
}

fn open_prepared(path: &Path) -> Result<Connection, OpenError> {
    let open = || {
        let mut connection = connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        prepare(&mut connection)?;
        // Finds out now, not at the first move, if the file is read-only or another program holds it.
        connection.execute_batch("BEGIN IMMEDIATE; UPDATE server SET uptime = uptime; ROLLBACK")?;
        Ok::<_, StoreError>(connection)
    };
    open().map_err(|error| OpenError::of(path, error))
}

pub(super) fn connect(path: &Path, access: OpenFlags) -> rusqlite::Result<Connection> {
    let connection = Connection::open_with_flags(path, access | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
    connection.busy_timeout(BUSY_WAIT)?;
    connection.set_prepared_statement_cache_capacity(128);
    // Otherwise SQLite plans some statements afresh whenever their parameters change.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
    Ok(connection)
}

fn prepare(connection: &mut Connection) -> Result<()> {
    let mode: String = connection.value("PRAGMA journal_mode = WAL", [])?;
    if mode != "wal" {
        return Err(StoreError::Failed("its file system cannot hold a write-ahead log".to_owned()));
    }
    // FULL flushes each commit before it returns, so a power cut loses nothing that a player was shown.
    connection.execute_batch(
        "PRAGMA synchronous = FULL;
         PRAGMA wal_autocheckpoint = 0;
         PRAGMA secure_delete = ON;
         PRAGMA foreign_keys = ON;
         PRAGMA temp_store = MEMORY;
         PRAGMA cache_size = -8192;",
    )?;
    Migrations::new(migrations::all()).to_latest(connection).map_err(|error| match error {
        rusqlite_migration::Error::RusqliteError { err, .. } => err.into(),
        error => StoreError::Failed(error.to_string()),
    })
}

/// The database gets its name only once it is whole, so an empty file of that name is always damage.
fn create(path: &Path) -> Result<()> {
    let draft = with_suffix(path, ".new");
    for suffix in ["", "-journal", "-wal", "-shm"] {
        let _ = fs::remove_file(with_suffix(&draft, suffix));
    }
    create_private(&draft)?;
    let mut connection = connect(&draft, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    connection.pragma_update(None, "application_id", APPLICATION_ID)?;
    prepare(&mut connection)?;
    // Closing would do this too, but would keep quiet about a failure.
    connection.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")?;
    connection.close().map_err(|(_, error)| error)?;
    Ok(publish(&draft, path)?)
}

/// Only the server's user may read it: it holds hidden cards and email addresses.
fn create_private(path: &Path) -> io::Result<()> {
    File::options().write(true).create_new(true).mode(0o600).open(path).map(drop)
}

/// Gives a finished file its name, durably.
fn publish(draft: &Path, path: &Path) -> io::Result<()> {
    File::open(draft)?.sync_all()?;
    fs::rename(draft, path)?;
    path.parent().map_or(Ok(()), |folder| File::open(folder)?.sync_all())
}

/// Judges the database without changing it. Returns its format, or `None` if there is no database.
pub(super) fn inspect(path: &Path, depth: Depth) -> Result<Option<usize>, OpenError> {
    let failed = |error: StoreError| OpenError::of(path, error);
    let damaged = |detail: &str| OpenError::Damaged { path: path.to_owned(), detail: detail.to_owned() };
    let has_log = fs::metadata(with_suffix(path, "-wal")).is_ok_and(|log| log.len() > 0);

    let mut header = [0; 100];
    match File::open(path).and_then(|mut file| file.read_exact(&mut header)) {
        Ok(()) => {}
        Err(error) => {
            return match error.kind() {
                io::ErrorKind::NotFound if has_log => Err(OpenError::StrayLog(path.to_owned())),
                io::ErrorKind::NotFound => Ok(None),
                io::ErrorKind::UnexpectedEof => Err(damaged("it is empty or cut short")),
                _ => Err(failed(error.into())),
            };
        }
    }
    if !header.starts_with(b"SQLite format 3\0") || header[68..72] != APPLICATION_ID.to_be_bytes() {
        return Err(damaged("it does not begin as a Parlor database does"));
    }
    // A backup is not in WAL mode. SQLite would play the old database's log into it, and ruin it.
    if has_log && header[18] == 1 {
        return Err(OpenError::StrayLog(path.to_owned()));
    }

    let connection = look_at(path, has_log).map_err(|error| failed(error.into()))?;
    let found = connection.count("PRAGMA user_version", []).map_err(|error| failed(error.into()))?;
    if found > current_format() {
        return Err(OpenError::Newer { path: path.to_owned(), found, known: current_format() });
    }
    match first_fault(&connection, depth).map_err(failed)? {
        Some(fault) => Err(damaged(&fault)),
        None => Ok(Some(found)),
    }
}

/// Even a read-only connection makes the files of a log where there are none; an immutable one does not.
fn look_at(path: &Path, has_log: bool) -> rusqlite::Result<Connection> {
    if has_log || with_suffix(path, "-shm").exists() {
        return connect(path, OpenFlags::SQLITE_OPEN_READ_ONLY);
    }
    let escaped: String = path.as_os_str().as_bytes().iter().map(|byte| format!("%{byte:02x}")).collect();
    let uri = format!("file:{escaped}?immutable=1");
    connect(uri.as_ref(), OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI)
}

fn first_fault(db: &Connection, depth: Depth) -> Result<Option<String>> {
    let size = db.count("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size", [])?;
    if depth == Depth::Format {
        return Ok(None);
    }
    if depth == Depth::Whole || size as u64 <= CHECKED_WHOLE_UP_TO {
        // Only the slower one compares each index with its table.
        let check = if depth == Depth::Whole { "PRAGMA integrity_check(1)" } else { "PRAGMA quick_check(1)" };
        let verdict: String = db.value(check, [])?;
        return Ok((verdict != "ok").then(|| verdict.lines().last().unwrap_or_default().to_owned()));
    }
    // Walks every table from its root to its first rows.
    for table in db.values::<String>("SELECT name FROM sqlite_schema WHERE type = 'table'", [])? {
        let table = table.replace('"', "\"\"");
        db.all(&format!("SELECT * FROM \"{table}\" LIMIT 1000"), [], |_| Ok(()))?;
    }
    Ok(None)
}
