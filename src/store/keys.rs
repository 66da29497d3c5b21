//! An account's keys, and the codes that add one.

use rusqlite::{Connection, params};
use sha2::{Digest, Sha256};
use std::time::Duration;

use super::clock::Expiry;
use super::columns::Date;
use super::sql::Sql;
use super::{Account, Result, Store, StoreError, Tx, accounts, players, registration, sanctions};
use crate::protocol::{Code, KeyInfo, LinkCode, Name, PlayerId, RecoveryCode};

const LINK_CODE_LIFE: Duration = Duration::from_mins(10);

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Linked {
    pub(crate) account: Account,
    /// The empty account that the key had, which is now gone.
    pub(crate) absorbed: Option<PlayerId>,
}

impl Store {
    /// Oldest first.
    pub(crate) async fn keys(&self, id: PlayerId, current: &str) -> Result<Vec<KeyInfo>> {
        let current = current.to_owned();
        self.read(move |db| {
            let sql = "SELECT fingerprint, added FROM keys WHERE account = ?1 ORDER BY added, fingerprint";
            Ok(db.all(sql, [id], |row| {
                let (fingerprint, Date(added)): (String, _) = row.try_into()?;
                Ok(KeyInfo { current: fingerprint == current, fingerprint, added, is_browser: false })
            })?)
        })
        .await
    }

    pub(crate) async fn remove_key(&self, id: PlayerId, fingerprint: &str) -> Result<()> {
        let key = fingerprint.to_owned();
        self.write(move |tx| {
            if accounts::with_key(tx, &key)? != Some(id) {
                return not_allowed("That key is not one of yours; `keys` lists them.");
            }
            if count(tx, id)? == 1 {
                return not_allowed("That is your only key. Link another first, or delete the account.");
            }
            sanctions::copy_to_key(tx, id, &key)?;
            tx.run("DELETE FROM keys WHERE fingerprint = ?1", [&key])?;
            // Whoever holds the removed key may have made this code, to get back in.
            tx.run("DELETE FROM codes WHERE account = ?1 AND kind = 'link'", [id])?;
            Ok(())
        })
        .await
    }

    /// Good for one key or browser, and ten minutes. Replaces any earlier one. `key` is the one that asks for it.
    pub(crate) async fn new_link_code(&self, id: PlayerId, key: &str) -> Result<LinkCode> {
        self.new_code(id, "link", Some(key.to_owned()), Some(LINK_CODE_LIFE)).await
    }

    /// Good until it is replaced.
    pub(crate) async fn new_recovery_code(&self, id: PlayerId) -> Result<RecoveryCode> {
        self.new_code(id, "recovery", None, None).await
    }

    async fn new_code<const N: usize>(
        &self,
        id: PlayerId,
        kind: &'static str,
        made_by: Option<String>,
        life: Option<Duration>,
    ) -> Result<Code<N>> {
        let code = Code::random();
        self.write(move |tx| {
            accounts::must_exist(tx, id)?;
            let (expires, expires_uptime) = Expiry::columns(life.map(|life| tx.now.expiry_in(life)));
            tx.run(
                "INSERT OR REPLACE INTO codes (account, kind, hash, expires, expires_uptime, made_by) VALUES (?, ?, ?, ?, ?, ?)",
                params![id, kind, hash(code), expires, expires_uptime, made_by],
            )?;
            Ok(code)
        })
        .await
    }

    /// Adds `key` to the account whose link or recovery code this is. A refusal does not spend the code.
    pub(crate) async fn link(&self, key: &str, code: &str) -> Result<Linked> {
        let code = code.trim();
        let hash = LinkCode::parse(code).map(hash).or_else(|| RecoveryCode::parse(code).map(hash));
        let hash = hash.ok_or(StoreError::BadCode)?;
        let key = key.to_owned();
        let most = self.config().limits.keys_per_player;
        self.write(move |tx| {
            let id = tx.maybe(
                "SELECT account FROM codes WHERE hash = ?1 AND (expires IS NULL OR expires > ?2 AND expires_uptime > ?3)",
                params![hash, Date(tx.now.date()), tx.now.uptime],
                |row| row.get(0),
            )?;
            let linked = link(tx, &key, id.ok_or(StoreError::BadCode)?, most)?;
            tx.run("DELETE FROM codes WHERE hash = ?1 AND kind = 'link'", [hash])?;
            Ok(linked)
        })
        .await
    }

    /// The cap on keys does not apply: the player, having lost them all, can remove none.
    pub(crate) async fn link_by_admin(&self, key: &str, id: PlayerId) -> Result<Linked> {
        let key = key.to_owned();
        self.write(move |tx| link(tx, &key, id, usize::MAX)).await
    }
}

/// A link code lasts ten minutes, and every other secret has 99 random bits or more, so a fast hash is enough.
pub(super) fn hash<const N: usize>(code: Code<N>) -> [u8; 32] {
    Sha256::digest(code.as_str()).into()
}

fn not_allowed<T>(message: impl Into<String>) -> Result<T> {
    Err(StoreError::NotAllowed(message.into()))
}

fn count(db: &Connection, id: PlayerId) -> Result<usize> {
    Ok(db.count("SELECT count(*) FROM keys WHERE account = ?1", [id])?)
}

fn link(tx: &Tx<'_>, key: &str, id: PlayerId, most_keys: usize) -> Result<Linked> {
    accounts::must_exist(tx, id)?;
    let absorbed = accounts::with_key(tx, key)?;
    if let Some(own) = absorbed {
        let (name, played): (Name, bool) =
            tx.one("SELECT name, played FROM accounts WHERE id = ?1", [own], |row| row.try_into())?;
        if own == id {
            return not_allowed(format!(
                "This key already belongs to {name}. Link from the new key instead."
            ));
        }
        if count(tx, own)? > 1 {
            return not_allowed(format!(
                "This key belongs to {name}, who has other keys too. Remove it there with `unlink`, then link again."
            ));
        }
        if played {
            return not_allowed(format!(
                "This key belongs to {name}, who has played here, and accounts cannot be merged. \
                 Delete it with `delete-account {name}` and link again, or use another key."
            ));
        }
        tx.run("UPDATE feedback SET account = ?2 WHERE account = ?1", [own, id])?;
        registration::remove(tx, own)?;
    }
    if count(tx, id)? >= most_keys {
        return Err(StoreError::LimitReached(format!(
            "An account can have {most_keys} keys at most (limits.keys_per_player). Remove one with `unlink` first."
        )));
    }
    registration::attach_key(tx, key, id)?;
    Ok(Linked { account: players::load(tx, id)?, absorbed })
}
