//! Where each player left off in their lessons, their puzzles and their analysis.

use rusqlite::params;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::sql::Sql;
use super::{Result, Store, accounts};
use crate::protocol::PlayerId;

/// How many bookmarks an account keeps. That is far more than its lessons and its unfinished matches.
const BOOKMARKS_KEPT: u32 = 200;

impl Store {
    /// `None` if there is no bookmark of this name, or if it cannot be read.
    pub(crate) async fn bookmark<T: DeserializeOwned>(
        &self,
        account: PlayerId,
        name: String,
    ) -> Result<Option<T>> {
        let sql = "SELECT state FROM bookmarks WHERE account = ?1 AND name = ?2";
        let json: Option<String> =
            self.read(move |db| Ok(db.maybe(sql, params![account, name], |row| row.get(0))?)).await?;
        Ok(json.and_then(|json| serde_json::from_str(&json).ok()))
    }

    /// Past [`BOOKMARKS_KEPT`], the bookmark that was set longest ago is forgotten.
    pub(crate) async fn set_bookmark(
        &self,
        account: PlayerId,
        name: String,
        state: &impl Serialize,
    ) -> Result<()> {
        let json = serde_json::to_string(state)?;
        self.write(move |tx| {
            accounts::must_exist(tx, account)?;
            let sql = "INSERT OR REPLACE INTO bookmarks (account, name, state) VALUES (?, ?, ?)";
            tx.run(sql, params![account, name, json])?;
            let sql = "DELETE FROM bookmarks WHERE rowid IN
                       (SELECT rowid FROM bookmarks WHERE account = ?1 ORDER BY rowid DESC LIMIT -1 OFFSET ?2)";
            tx.run(sql, params![account, BOOKMARKS_KEPT])?;
            Ok(())
        })
        .await
    }

    pub(crate) async fn remove_bookmark(&self, account: PlayerId, name: String) -> Result<()> {
        let sql = "DELETE FROM bookmarks WHERE account = ?1 AND name = ?2";
        self.write(move |tx| Ok(tx.run(sql, params![account, name]).map(drop)?)).await
    }
}
