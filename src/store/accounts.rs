//! Accounts: names, settings and blocks.

use rusqlite::{Connection, params};

use super::columns::Date;
use super::names::{bearer, is_retired};
use super::rating::{Skill, skill_columns};
use super::sql::{Sql, integer};
use super::{Result, Store, StoreError, Tx, history, keys, ladder, sanctions};
use crate::games::GameKind;
use crate::protocol::{AccountId, Name, Player, PlayerId, Settings};

pub(crate) const BLOCKS_PER_PLAYER: usize = 500;
/// A long history is deleted this many rows at a time, so that moves are committed in between.
pub(super) const DELETED_AT_ONCE: usize = 100;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Account {
    pub(crate) player: Player,
    pub(crate) settings: Settings,
    pub(crate) blocked: Vec<AccountId>,
}

impl Store {
    /// `key` is a fingerprint, as everywhere in the store.
    pub(crate) async fn account_by_key(&self, key: &str) -> Result<Option<Account>> {
        let key = key.to_owned();
        self.read(move |db| keys::holder(db, &key)?.map(|id| load(db, id)).transpose()).await
    }

    pub(crate) async fn account_by_name(&self, name: &Name) -> Result<Option<Account>> {
        let name = name.clone();
        self.read(move |db| bearer(db, &name)?.map(|id| load(db, id)).transpose()).await
    }

    /// If the key has an account by now, returns that. A new one inherits the sanctions of the key's last.
    pub(crate) async fn create_account(&self, key: &str, name: Name) -> Result<Account> {
        let key = key.to_owned();
        let most = self.config().limits.accounts;
        self.write(move |tx| {
            if let Some(id) = keys::holder(tx, &key)? {
                return load(tx, id);
            }
            if tx.count("SELECT accounts FROM server", [])? >= most {
                return Err(StoreError::LimitReached(format!(
                    "This server has as many accounts as it allows ({most}, limits.accounts)."
                )));
            }
            if bearer(tx, &name)?.is_some() || is_retired(tx, &name, tx.now)? {
                return Err(StoreError::NameTaken(name));
            }
            tx.run(
                "INSERT INTO accounts (name, name_key, joined) VALUES (?, ?, ?)",
                params![name, name.key(), Date::now()],
            )?;
            let id = AccountId(tx.last_insert_rowid());
            keys::attach(tx, &key, id)?;
            load(tx, id)
        })
        .await
    }

    pub(crate) async fn rename(&self, id: AccountId, name: Name) -> Result<()> {
        self.write(move |tx| {
            if bearer(tx, &name)?.is_some_and(|bearer| bearer != id) {
                return Err(StoreError::NameTaken(name));
            }
            sanctions::note_change_to(tx, id)?;
            tx.run("UPDATE feedback SET player = ?2 WHERE account = ?1", params![id, name])?;
            let sql = "UPDATE accounts SET name = ?2, name_key = ?3 WHERE id = ?1";
            found(tx.run(sql, params![id, name, name.key()])? > 0)
        })
        .await
    }

    /// Reads, changes and writes the settings in one transaction, and returns them.
    pub(crate) async fn edit_settings(
        &self,
        id: AccountId,
        edit: impl FnOnce(&mut Settings) + Send + 'static,
    ) -> Result<Settings> {
        self.write(move |tx| {
            let mut settings = load(tx, id)?.settings;
            edit(&mut settings);
            if !settings.bot && tx.value("SELECT stays_bot FROM accounts WHERE id = ?1", [id])? {
                let why = "This account has been rated as a bot, so it stays a bot. Use another key to play as a person.";
                return Err(StoreError::NotAllowed(why.to_owned()));
            }
            let json = serde_json::to_string(&settings)?;
            tx.run(
                "UPDATE accounts SET settings = ?2, bot = ?3 WHERE id = ?1",
                params![id, json, settings.bot],
            )?;
            Ok(settings)
        })
        .await
    }

    pub(crate) async fn set_blocked(&self, id: AccountId, other: AccountId, blocked: bool) -> Result<()> {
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

    pub(crate) async fn blocked_names(&self, id: AccountId) -> Result<Vec<Name>> {
        let sql =
            "SELECT name FROM blocks JOIN accounts ON id = blocked WHERE account = ?1 ORDER BY name_key";
        self.read(move |db| Ok(db.values(sql, [id])?)).await
    }

    pub(crate) async fn account_exists(&self, id: AccountId) -> Result<bool> {
        self.read(move |db| Ok(db.exists("SELECT 1 FROM accounts WHERE id = ?1", [id])?)).await
    }

    /// Matches with other accounts, and those of tournaments, stay, against a deleted player. The rest go.
    pub(crate) async fn delete_account(&self, id: AccountId) -> Result<()> {
        let step = move |tx: &Tx<'_>| {
            if history::forget(tx, id, DELETED_AT_ONCE)? == DELETED_AT_ONCE
                || forget_rivals(tx, id)? == DELETED_AT_ONCE
            {
                return Ok(false);
            }
            tx.erase_from_wal();
            remove(tx, id).map(|()| true)
        };
        while !self.write(step).await? {}
        Ok(())
    }
}

/// Deletes an account that has no history left. Its sanctions stay with its keys.
pub(super) fn remove(tx: &Tx<'_>, id: AccountId) -> Result<()> {
    for key in tx.values::<String>("SELECT fingerprint FROM keys WHERE account = ?1", [id])? {
        sanctions::copy_to_key(tx, id, &key)?;
    }
    sanctions::note_change_to(tx, id)?;
    tx.run("DELETE FROM accounts WHERE id = ?1", [id])?;
    Ok(())
}

fn forget_rivals(db: &Connection, id: AccountId) -> Result<usize> {
    let rivals: Vec<AccountId> = db.values(
        "SELECT rival FROM rivals WHERE account = ?1 LIMIT ?2",
        params![id, integer(DELETED_AT_ONCE)],
    )?;
    for pair in rivals.iter().flat_map(|&rival| [[id, rival], [rival, id]]) {
        db.run("DELETE FROM rivals WHERE account = ?1 AND rival = ?2", pair)?;
    }
    Ok(rivals.len())
}

/// Notes that the account has something to lose, so that linking its key to another account does not delete it.
pub(super) fn mark_played(db: &Connection, id: AccountId) -> Result<()> {
    db.run("UPDATE accounts SET played = 1 WHERE id = ?1 AND played = 0", [id])?;
    Ok(())
}

fn found(exists: bool) -> Result<()> {
    if exists { Ok(()) } else { Err(StoreError::NoSuchAccount) }
}

pub(super) fn must_exist(db: &Connection, id: AccountId) -> Result<()> {
    found(db.exists("SELECT 1 FROM accounts WHERE id = ?1", [id])?)
}

pub(super) fn player(db: &Connection, id: AccountId) -> Result<Player> {
    let (name, key, bot): (Name, String, _) = db
        .maybe("SELECT name, name_key, bot FROM accounts WHERE id = ?1", [id], |row| row.try_into())?
        .ok_or(StoreError::NoSuchAccount)?;
    let name = if name.key() == key { name } else { name.set_apart() };
    let mut ratings: Vec<(GameKind, _)> = db.all(
        concat!("SELECT game, ", skill_columns!(), " FROM ratings WHERE account = ?1"),
        [id],
        |row| Ok((row.get(0)?, Skill::at(row, 1)?.shown())),
    )?;
    ratings.sort_by_key(|(game, _)| *game);
    let beaten = ladder::beaten(db, id)?;
    let learner = super::learning::learner(db, id)?.into();
    Ok(Player { id: PlayerId::Account(id), name, bot, ratings, beaten, learner })
}

pub(super) fn load(db: &Connection, id: AccountId) -> Result<Account> {
    let player = player(db, id)?;
    let json: String = db.value("SELECT settings FROM accounts WHERE id = ?1", [id])?;
    // Settings that cannot be read are no reason to keep a player out.
    let settings = serde_json::from_str(&json).unwrap_or_else(|error| {
        tracing::warn!(account = id.0, %error, "unreadable settings; using the defaults");
        Settings { bot: player.bot, ..Settings::default() }
    });
    let blocked = db.values("SELECT blocked FROM blocks WHERE account = ?1", [id])?;
    Ok(Account { player, settings, blocked })
}
