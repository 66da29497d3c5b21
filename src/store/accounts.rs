//! Finding an account, and whom it has blocked. Every topic that refers to accounts builds on this file.

use rusqlite::{Connection, params};

use super::clock::Now;
use super::columns::Date;
use super::sql::Sql;
use super::{Result, Store, StoreError};
use crate::protocol::{Name, PlayerId};

pub(super) const BLOCKS_PER_PLAYER: usize = 500;

impl Store {
    pub(crate) async fn set_blocked(&self, id: PlayerId, other: PlayerId, blocked: bool) -> Result<()> {
        self.write(move |tx| {
            if !blocked {
                tx.run("DELETE FROM blocks WHERE account = ?1 AND blocked = ?2", [id, other])?;
                return Ok(());
            }
            must_exist(tx, id)?;
            must_exist(tx, other)?;
            tx.run("INSERT OR IGNORE INTO blocks (account, blocked) VALUES (?, ?)", [id, other])?;
            if tx.count("SELECT count(*) FROM blocks WHERE account = ?1", [id])? > BLOCKS_PER_PLAYER {
                return Err(StoreError::LimitReached(format!(
                    "You can block {BLOCKS_PER_PLAYER} players at most. Unblock somebody first."
                )));
            }
            Ok(())
        })
        .await
    }

    /// Those whom the account has blocked, with their names.
    pub(crate) async fn blocked(&self, id: PlayerId) -> Result<Vec<(PlayerId, Name)>> {
        let sql = "SELECT id, name FROM blocks JOIN accounts ON id = blocked WHERE account = ?1";
        self.read(move |db| Ok(db.all(sql, [id], |row| row.try_into())?)).await
    }

    pub(crate) async fn account_exists(&self, id: PlayerId) -> Result<bool> {
        self.read(move |db| Ok(db.exists("SELECT 1 FROM accounts WHERE id = ?1", [id])?)).await
    }
}

/// Notes that the account has something to lose, so that linking its key to another account does not delete it.
pub(super) fn mark_played(db: &Connection, id: PlayerId) -> Result<()> {
    db.run("UPDATE accounts SET played = 1 WHERE id = ?1 AND played = 0", [id])?;
    Ok(())
}

pub(super) fn must_exist(db: &Connection, id: PlayerId) -> Result<()> {
    let exists = db.exists("SELECT 1 FROM accounts WHERE id = ?1", [id])?;
    if exists { Ok(()) } else { Err(StoreError::NoSuchAccount) }
}

/// The account that has this key.
pub(super) fn with_key(db: &Connection, key: &str) -> Result<Option<PlayerId>> {
    Ok(db.maybe("SELECT account FROM keys WHERE fingerprint = ?1", [key], |row| row.get(0))?)
}

/// The account with just this name, or else with one that looks like it. It is never a guest's.
pub(super) fn with_name(db: &Connection, name: &Name) -> Result<Option<PlayerId>> {
    // The range takes in the keys of `Name::set_apart`.
    let sql = "SELECT id FROM accounts WHERE name_key >= ?1 AND name_key < ?1 || char(2) ORDER BY name = ?2 DESC, name_key LIMIT 1";
    Ok(db.maybe(sql, params![name.key(), name], |row| row.get(0))?)
}

/// Whether an admin has recently taken this name away from somebody.
pub(super) fn is_name_retired(db: &Connection, name: &Name, now: Now) -> Result<bool> {
    Ok(db.exists(
        "SELECT 1 FROM retired_names WHERE name_key = ?1 AND until > ?2 AND until_uptime > ?3",
        params![name.key(), Date(now.date()), now.uptime],
    )?)
}
