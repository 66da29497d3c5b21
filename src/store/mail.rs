//! What waits for a player who is away: invitations and letters.

use rusqlite::{Connection, params};
use serde::{Deserialize, Serialize};

use super::sql::Sql;
use super::{Result, Store, accounts, players};
use crate::protocol::{MatchId, Notice, Player, PlayerId, Proposal, Withdrawn};
use crate::scoresheet::Uptime;

/// Past this, a player's oldest letter gives way.
pub(super) const LETTERS_PER_PLAYER: i64 = 50;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct StoredInvitation {
    /// The id that its match will have.
    pub(crate) id: MatchId,
    pub(crate) from: PlayerId,
    pub(crate) to: PlayerId,
    pub(crate) proposal: Proposal,
    pub(crate) expires: Uptime,
}

/// Stored as JSON, so the names are part of the format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Letter {
    Withdrawn(Withdrawn),
    Notice(Notice),
}

impl Store {
    pub(crate) async fn save_invitation(&self, invitation: StoredInvitation) -> Result<()> {
        let StoredInvitation { id, from, to, proposal, expires } = invitation;
        let proposal = serde_json::to_string(&proposal)?;
        self.write(move |tx| {
            accounts::must_exist(tx, from)?;
            accounts::must_exist(tx, to)?;
            tx.run(
                "INSERT OR REPLACE INTO invitations (code, sender, recipient, proposal, expires_uptime)
                 VALUES (?, ?, ?, ?, ?)",
                params![id, from, to, proposal, expires],
            )?;
            Ok(())
        })
        .await
    }

    pub(crate) async fn remove_invitation(&self, id: MatchId) -> Result<()> {
        self.write(move |tx| remove_invitation(tx, id)).await
    }

    /// Each with its sender and its recipient, oldest first. Expired ones too: both sides have yet to be told.
    pub(crate) async fn invitations(&self) -> Result<Vec<(StoredInvitation, Player, Player)>> {
        self.read(|db| {
            let sql =
                "SELECT code, sender, recipient, proposal, expires_uptime FROM invitations ORDER BY rowid";
            let complete = |(id, from, to, proposal, expires): (_, _, _, String, _)| {
                let invitation =
                    StoredInvitation { id, from, to, proposal: serde_json::from_str(&proposal)?, expires };
                Ok((invitation, players::player(db, from)?, players::player(db, to)?))
            };
            db.all(sql, [], |row| row.try_into())?.into_iter().map(complete).collect()
        })
        .await
    }

    /// Stores each letter for its player. A letter to a deleted account is dropped.
    pub(crate) async fn post(&self, letters: Vec<(PlayerId, Letter)>) -> Result<()> {
        self.write(move |tx| {
            for (to, letter) in letters {
                tx.run(
                    "INSERT INTO mail (account, letter) SELECT id, ?2 FROM accounts WHERE id = ?1",
                    params![to, serde_json::to_string(&letter)?],
                )?;
                tx.run(
                    "DELETE FROM mail WHERE id IN
                         (SELECT id FROM mail WHERE account = ?1 ORDER BY id DESC LIMIT -1 OFFSET ?2)",
                    params![to, LETTERS_PER_PLAYER],
                )?;
            }
            Ok(())
        })
        .await
    }

    /// Oldest first. Each letter is handed out once.
    pub(crate) async fn take_mail(&self, id: PlayerId) -> Result<Vec<Letter>> {
        if !self.read(move |db| Ok(db.exists("SELECT 1 FROM mail WHERE account = ?1", [id])?)).await? {
            return Ok(Vec::new());
        }
        self.write(move |tx| {
            let letters: Vec<String> =
                tx.values("SELECT letter FROM mail WHERE account = ?1 ORDER BY id", [id])?;
            tx.run("DELETE FROM mail WHERE account = ?1", [id])?;
            letters.iter().map(|letter| Ok(serde_json::from_str(letter)?)).collect()
        })
        .await
    }
}

pub(super) fn remove_invitation(db: &Connection, id: MatchId) -> Result<()> {
    Ok(db.run("DELETE FROM invitations WHERE code = ?1", [id]).map(drop)?)
}
