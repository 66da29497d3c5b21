//! Creating, renaming and deleting accounts.

use rusqlite::{Connection, params};

use super::columns::Date;
use super::sql::{Sql, integer};
use super::{Account, Result, Store, StoreError, Tx, accounts, history, players, sanctions};
use crate::protocol::{Name, PlayerId};

/// A long history is deleted this many rows at a time, so that moves are committed in between.
pub(super) const DELETED_AT_ONCE: usize = 100;

impl Store {
    /// If the key has an account by now, returns that. A new one inherits the sanctions of the key's last.
    pub(crate) async fn create_account(&self, key: &str, name: Name) -> Result<Account> {
        let key = key.to_owned();
        let most = self.config().limits.accounts;
        self.write(move |tx| {
            if let Some(id) = accounts::with_key(tx, &key)? {
                return players::load(tx, id);
            }
            if tx.count("SELECT accounts FROM server", [])? >= most {
                return Err(StoreError::LimitReached(format!(
                    "This server has as many accounts as it allows ({most}, limits.accounts)."
                )));
            }
            if accounts::with_name(tx, &name)?.is_some() || accounts::is_name_retired(tx, &name, tx.now)? {
                return Err(StoreError::NameTaken(name));
            }
            tx.run(
                "INSERT INTO accounts (name, name_key, joined) VALUES (?, ?, ?)",
                params![name, name.key(), Date::now()],
            )?;
            let id = PlayerId(tx.last_insert_rowid());
            attach_key(tx, &key, id)?;
            players::load(tx, id)
        })
        .await
    }

    pub(crate) async fn rename(&self, id: PlayerId, name: Name) -> Result<()> {
        self.write(move |tx| {
            if accounts::with_name(tx, &name)?.is_some_and(|bearer| bearer != id) {
                return Err(StoreError::NameTaken(name));
            }
            sanctions::note_change_to(tx, id)?;
            tx.run("UPDATE feedback SET player = ?2 WHERE account = ?1", params![id, name])?;
            // A guest's entry has a name of its own. An unfinished tournament's task renames its entrants itself.
            tx.run(
                "UPDATE entrants SET name = ?2 WHERE account = ?1 AND account < 0 AND NOT name_fixed
                   AND (SELECT ended FROM tournaments WHERE code = tournament) IS NOT NULL",
                params![id, name],
            )?;
            let reserved_key = (!id.is_guest()).then(|| name.key());
            let sql = "UPDATE accounts SET name = ?2, name_key = coalesce(?3, name_key) WHERE id = ?1";
            let renamed = tx.run(sql, params![id, name, reserved_key])?;
            if renamed > 0 { Ok(()) } else { Err(StoreError::NoSuchAccount) }
        })
        .await
    }

    /// Matches with other accounts, and those of tournaments, stay, against a deleted player. The rest go.
    pub(crate) async fn delete_account(&self, id: PlayerId) -> Result<()> {
        self.delete_in_batches(id, false).await
    }

    /// With `keeps_name`, which is only for a guest, their name stays in the matches and tournaments that remain.
    pub(super) async fn delete_in_batches(&self, id: PlayerId, keeps_name: bool) -> Result<()> {
        let step = move |tx: &Tx<'_>| {
            if history::forget(tx, id, DELETED_AT_ONCE, keeps_name)? == DELETED_AT_ONCE
                || forget_rivals(tx, id)? == DELETED_AT_ONCE
            {
                return Ok(false);
            }
            if !keeps_name {
                tx.run("UPDATE entrants SET name = NULL WHERE account = ?1 AND account < 0", [id])?;
                tx.erase_from_wal();
            }
            remove(tx, id).map(|()| true)
        };
        while !self.write(step).await? {}
        Ok(())
    }
}

/// Gives the key to the account, which inherits any sanctions that the key carries.
pub(super) fn attach_key(tx: &Tx<'_>, key: &str, id: PlayerId) -> Result<()> {
    tx.run("INSERT INTO keys (fingerprint, account, added) VALUES (?, ?, ?)", params![key, id, Date::now()])?;
    sanctions::inherit_from_key(tx, key, id)
}

/// Deletes an account that has no history left. Its sanctions stay with its keys.
pub(super) fn remove(tx: &Tx<'_>, id: PlayerId) -> Result<()> {
    for key in tx.values::<String>("SELECT fingerprint FROM keys WHERE account = ?1", [id])? {
        sanctions::copy_to_key(tx, id, &key)?;
    }
    sanctions::note_change_to(tx, id)?;
    tx.run("DELETE FROM accounts WHERE id = ?1", [id])?;
    Ok(())
}

fn forget_rivals(db: &Connection, id: PlayerId) -> Result<usize> {
    let rivals: Vec<PlayerId> = db.values(
        "SELECT rival FROM rivals WHERE account = ?1 LIMIT ?2",
        params![id, integer(DELETED_AT_ONCE)],
    )?;
    for pair in rivals.iter().flat_map(|&rival| [[id, rival], [rival, id]]) {
        db.run("DELETE FROM rivals WHERE account = ?1 AND rival = ?2", pair)?;
    }
    Ok(rivals.len())
}
