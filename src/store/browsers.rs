//! Browsers that are linked to an account. Each belongs to the key that linked it, and is removed with that key.

use std::time::Duration;

use rusqlite::{Connection, params};

use super::clock::Now;
use super::columns::Date;
use super::keys::hash;
use super::sql::Sql;
use super::{Account, Result, Store, StoreError, players};
use crate::protocol::{BrowserToken, Code, KeyInfo, LinkCode, LinkedBrowser, PlayerId};

/// A browser that has not come for this long is no longer linked.
const IDLE_LIFE: Duration = Duration::from_hours(30 * 24);

/// The account and the key that made a link code. A recovery code is not enough, because no key stands behind it.
fn maker_of(db: &Connection, code: LinkCode, now: Now) -> Result<(PlayerId, String)> {
    let found = db.maybe(
        "SELECT codes.account, fingerprint FROM codes JOIN keys ON fingerprint = made_by AND keys.account = codes.account
         WHERE hash = ?1 AND kind = 'link' AND expires > ?2 AND expires_uptime > ?3",
        params![hash(code), Date(now.date()), now.uptime],
        |row| row.try_into(),
    )?;
    found.ok_or(StoreError::BadCode)
}

impl Store {
    /// The account that a link code would link a browser to. The code is not spent.
    pub(crate) async fn account_offering(&self, code: &str) -> Result<PlayerId> {
        let code = LinkCode::parse(code.trim()).ok_or(StoreError::BadCode)?;
        let now = self.moment();
        self.read(move |db| Ok(maker_of(db, code, now)?.0)).await
    }

    /// Spends a link code on a new browser.
    pub(crate) async fn link_browser(&self, code: &str) -> Result<(BrowserToken, LinkedBrowser)> {
        let code = LinkCode::parse(code.trim()).ok_or(StoreError::BadCode)?;
        let token = BrowserToken::random();
        let name = format!("browser-{}", Code::<8>::random());
        let most = self.config().limits.keys_per_player;
        self.write(move |tx| {
            let today = Date(tx.now.date());
            let (account, key) = maker_of(tx, code, tx.now)?;
            tx.run(
                "DELETE FROM browsers WHERE account = ?1 AND (expires <= ?2 OR expires_uptime <= ?3)",
                params![account, today, tx.now.uptime],
            )?;
            if tx.count("SELECT count(*) FROM browsers WHERE account = ?1", [account])? >= most {
                return Err(StoreError::LimitReached(format!(
                    "An account can have {most} browsers at most (limits.keys_per_player). Remove one with `unlink` first."
                )));
            }
            let expiry = tx.now.expiry_in(IDLE_LIFE);
            tx.run(
                "INSERT INTO browsers (name, token, account, key, added, expires, expires_uptime) VALUES (?, ?, ?, ?, ?, ?, ?)",
                params![name, hash(token), account, key, Date::now(), Date(expiry.date), expiry.uptime],
            )?;
            tx.run("DELETE FROM codes WHERE hash = ?1", [hash(code)])?;
            Ok((token, LinkedBrowser { name: name.clone(), account, key }))
        })
        .await
    }

    /// `None` if the browser has been removed, or has expired.
    pub(crate) async fn browser_by_token(&self, token: BrowserToken) -> Result<Option<LinkedBrowser>> {
        let now = self.moment();
        let sql = "SELECT name, account, key FROM browsers WHERE token = ?1 AND expires > ?2 AND expires_uptime > ?3";
        self.read(move |db| {
            Ok(db.maybe(sql, params![hash(token), Date(now.date()), now.uptime], |row| {
                Ok(LinkedBrowser { name: row.get(0)?, account: row.get(1)?, key: row.get(2)? })
            })?)
        })
        .await
    }

    pub(crate) async fn account_of_browser(&self, browser: &LinkedBrowser) -> Result<Account> {
        let account = browser.account;
        self.read(move |db| players::load(db, account)).await
    }

    /// Notes that the browser is here now, which starts its idle time again.
    pub(crate) async fn mark_browser_seen(&self, name: &str) -> Result<()> {
        let name = name.to_owned();
        self.write(move |tx| {
            let expiry = tx.now.expiry_in(IDLE_LIFE);
            let sql = "UPDATE browsers SET expires = ?2, expires_uptime = ?3 WHERE name = ?1";
            Ok(tx.run(sql, params![name, Date(expiry.date), expiry.uptime]).map(drop)?)
        })
        .await
    }

    /// The account's browsers, oldest first. `current` is the name of the one that asks, if one does.
    pub(crate) async fn browsers(&self, id: PlayerId, current: &str) -> Result<Vec<KeyInfo>> {
        let current = current.to_owned();
        let now = self.moment();
        let sql =
            "SELECT name, added FROM browsers WHERE account = ?1 AND expires > ?2 AND expires_uptime > ?3
                   ORDER BY added, name";
        self.read(move |db| {
            Ok(db.all(sql, params![id, Date(now.date()), now.uptime], |row| {
                let (name, Date(added)): (String, _) = row.try_into()?;
                Ok(KeyInfo { current: name == current, fingerprint: name, added, is_browser: true })
            })?)
        })
        .await
    }

    pub(crate) async fn remove_browser(&self, name: &str) -> Result<()> {
        let name = name.to_owned();
        self.write(move |tx| Ok(tx.run("DELETE FROM browsers WHERE name = ?1", [&name]).map(drop)?)).await
    }
}
