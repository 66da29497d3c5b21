//! The steps that bring a database of any format up to the current one.

use rusqlite::{Connection, params};
use rusqlite_migration::M;

use super::sql::Sql;
use crate::protocol::{Name, Pass, PlayerId};

/// The format's number is the length of this list.
pub(super) fn all() -> Vec<M<'static>> {
    vec![
        M::up(include_str!("migrations/0001_initial.sql")),
        M::up_with_hook(include_str!("migrations/0002_stakes.sql"), |tx| Ok(renew_name_keys(tx)?)),
        M::up_with_hook(include_str!("migrations/0003_defaults.sql"), |tx| Ok(hash_seat_codes(tx)?)),
    ]
}

/// The format that this version writes.
pub(super) fn current_format() -> usize {
    all().len()
}

/// Makes a pass of each seat code that migration 3 has left in its temporary table. SQLite has no SHA-256.
fn hash_seat_codes(db: &Connection) -> rusqlite::Result<()> {
    let sql = "SELECT -number, seat_code FROM old_codes WHERE seat_code IS NOT NULL";
    let codes: Vec<(PlayerId, String)> = db.all(sql, [], |row| row.try_into())?;
    for (guest, code) in codes {
        db.run(
            "UPDATE guests SET pass = ?2 WHERE account = ?1",
            params![guest, Pass::parse(&code).map(Pass::hash)],
        )?;
    }
    db.execute_batch("DROP TABLE old_codes")
}

/// Format 1 let a few look-alike letters pass. Where two accounts now have one key, that whose key is unchanged
/// keeps it, or else the older; the other is set apart.
fn renew_name_keys(db: &Connection) -> rusqlite::Result<()> {
    let sql = "SELECT id, name, name_key FROM accounts WHERE name GLOB '*[^ -~]*' ORDER BY id";
    let mut changed: Vec<(PlayerId, Name, String)> = db.all(sql, [], |row| row.try_into())?;
    changed.retain(|(_, name, key)| name.key() != key);
    for (id, name, _) in &changed {
        db.run("UPDATE accounts SET name_key = ?2 WHERE id = ?1", params![id, name.set_apart().key()])?;
    }
    for (id, name, _) in &changed {
        db.run("UPDATE OR IGNORE accounts SET name_key = ?2 WHERE id = ?1", params![id, name.key()])?;
    }
    Ok(())
}
