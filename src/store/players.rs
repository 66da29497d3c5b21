//! An account as a session needs it: the player, their settings and whom they have blocked.

use rusqlite::{Connection, params};

use super::rating::{Skill, skill_columns};
use super::sql::Sql;
use super::{Result, Store, StoreError, accounts, ladder, learning};
use crate::games::GameKind;
use crate::protocol::{Identity, Name, Player, PlayerId, Settings};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Account {
    pub(crate) player: Player,
    pub(crate) settings: Settings,
    pub(crate) blocked: Vec<PlayerId>,
}

impl From<Account> for Identity {
    fn from(Account { player, settings, blocked }: Account) -> Self {
        Self { player, settings, blocked }
    }
}

impl Store {
    /// `key` is a fingerprint, as everywhere in the store.
    pub(crate) async fn account_by_key(&self, key: &str) -> Result<Option<Account>> {
        let key = key.to_owned();
        self.read(move |db| accounts::with_key(db, &key)?.map(|id| load(db, id)).transpose()).await
    }

    pub(crate) async fn account_by_name(&self, name: &Name) -> Result<Option<Account>> {
        let name = name.clone();
        self.read(move |db| accounts::with_name(db, &name)?.map(|id| load(db, id)).transpose()).await
    }

    /// Reads, changes and writes the settings in one transaction, and returns them.
    pub(crate) async fn edit_settings(
        &self,
        id: PlayerId,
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
}

pub(super) fn player(db: &Connection, id: PlayerId) -> Result<Player> {
    let (name, key, bot): (Name, String, _) = db
        .maybe("SELECT name, name_key, bot FROM accounts WHERE id = ?1", [id], |row| row.try_into())?
        .ok_or(StoreError::NoSuchAccount)?;
    let name = if name.key() == key || id.is_guest() { name } else { name.set_apart() };
    let mut ratings: Vec<(GameKind, _)> = db.all(
        concat!("SELECT game, ", skill_columns!(), " FROM ratings WHERE account = ?1"),
        [id],
        |row| Ok((row.get(0)?, Skill::at(row, 1)?.shown())),
    )?;
    ratings.sort_by_key(|(game, _)| *game);
    let beaten = ladder::beaten(db, id)?;
    let learner = learning::learner(db, id)?.into();
    Ok(Player { id, name, bot, ratings, beaten, learner })
}

pub(super) fn load(db: &Connection, id: PlayerId) -> Result<Account> {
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
