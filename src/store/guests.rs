//! Guests: accounts whose credential is a pass. This file stores them, finds them and removes them.

use rusqlite::params;

use super::columns::Date;
use super::sql::Sql;
use super::{Account, Length, Result, Store, StoreError, players};
use crate::protocol::{Name, Pass, PlayerId, Settings};
use crate::scoresheet::Uptime;

/// How many absent guests are listed at a time.
const ABSENT_LISTED: i64 = 100;

/// A guest of whom nothing is stored yet.
#[derive(Clone)]
pub(crate) struct NewGuest {
    pub(crate) id: PlayerId,
    pub(crate) name: Name,
    pub(crate) pass: Pass,
    pub(crate) first_seen: Uptime,
    pub(crate) settings: Settings,
}

/// The guest that a pass leads to.
pub(crate) struct StoredGuest {
    pub(crate) account: Account,
    pub(crate) first_seen: Uptime,
    pub(crate) last_seen: Uptime,
}

/// A guest who has nothing unfinished, and when they were last here.
#[derive(Clone, Copy)]
pub(crate) struct AbsentGuest {
    pub(crate) id: PlayerId,
    last_seen: Uptime,
}

impl Store {
    /// Stores a guest, unless they are stored already. Returns false if there is no room for another.
    pub(crate) async fn add_guest(&self, guest: NewGuest) -> Result<bool> {
        self.insert_guest(guest, self.config().limits.guest_accounts).await
    }

    /// Stores a guest whom an admin acts on, even if there is no room.
    pub(crate) async fn add_guest_beyond_cap(&self, guest: NewGuest) -> Result<()> {
        self.insert_guest(guest, usize::MAX).await.map(drop)
    }

    async fn insert_guest(&self, guest: NewGuest, most: usize) -> Result<bool> {
        self.write(move |tx| {
            if tx.exists("SELECT 1 FROM accounts WHERE id = ?1", [guest.id])? {
                return Ok(true);
            }
            if tx.count("SELECT guests FROM server", [])? >= most {
                return Ok(false);
            }
            // No name has a space in it, so this key reserves none.
            tx.run(
                "INSERT INTO accounts (id, name, name_key, joined, settings) VALUES (?1, ?2, ' ' || ?1, ?3, ?4)",
                params![guest.id, guest.name, Date::now(), serde_json::to_string(&guest.settings)?],
            )?;
            tx.run(
                "INSERT INTO guests (account, pass, one_time, first_seen, last_seen) VALUES (?, ?, ?, ?, ?)",
                params![
                    guest.id,
                    guest.pass.hash(),
                    guest.pass.is_one_time(),
                    guest.first_seen,
                    tx.now.uptime
                ],
            )?;
            Ok(true)
        })
        .await
    }

    pub(crate) async fn guest_by_pass(&self, pass: Pass) -> Result<StoredGuest> {
        self.read(move |db| {
            let sql = "SELECT account, first_seen, last_seen FROM guests WHERE pass = ?1";
            let found = db.maybe(sql, [pass.hash()], |row| row.try_into())?;
            let (id, first_seen, last_seen) = found.ok_or(StoreError::UnknownPass)?;
            Ok(StoredGuest { account: players::load(db, id)?, first_seen, last_seen })
        })
        .await
    }

    /// Whether this was a guest's pass, and has been replaced, or has gone with its guest.
    pub(crate) async fn is_pass_retired(&self, pass: Pass) -> Result<bool> {
        self.read(move |db| Ok(db.exists("SELECT 1 FROM retired_passes WHERE pass = ?1", [pass.hash()])?))
            .await
    }

    /// Refuses if `old` has been replaced or spent meanwhile.
    pub(crate) async fn replace_pass(&self, old: Pass, new: Pass) -> Result<()> {
        self.write(move |tx| {
            let replaced = tx
                .run("UPDATE guests SET pass = ?2, one_time = 0 WHERE pass = ?1", [old.hash(), new.hash()])?;
            if replaced > 0 { Ok(()) } else { Err(StoreError::UnknownPass) }
        })
        .await
    }

    /// If the guest has a one-time pass that has not been used, replaces it with another, and returns that.
    pub(crate) async fn renew_one_time_pass(&self, id: PlayerId) -> Result<Option<Pass>> {
        let pass = Pass::random_one_time();
        let sql = "UPDATE guests SET pass = ?2 WHERE account = ?1 AND one_time";
        self.write(move |tx| Ok((tx.run(sql, params![id, pass.hash()])? > 0).then_some(pass))).await
    }

    /// Notes that the guest is here now.
    pub(crate) async fn mark_guest_seen(&self, id: PlayerId) -> Result<()> {
        let sql = "UPDATE guests SET last_seen = ?2 WHERE account = ?1";
        self.write(move |tx| Ok(tx.run(sql, params![id, tx.now.uptime]).map(drop)?)).await
    }

    /// The highest number in a stored name such as `guest-41`, or 0.
    pub(crate) async fn highest_guest_number(&self) -> Result<u64> {
        let sql = "SELECT coalesce(max(CAST(substr(name, 7) AS INTEGER)), 0) FROM accounts
                   WHERE id < 0 AND name GLOB 'guest-[0-9]*'";
        self.read(move |db| Ok(db.count(sql, [])? as u64)).await
    }

    /// Some of the guests who have no unfinished match or tournament and were last seen by `seen_by`, the longest
    /// absent first. The store does not know who is online.
    pub(crate) async fn absent_guests(&self, seen_by: Uptime) -> Result<Vec<AbsentGuest>> {
        let sql = "SELECT account, last_seen FROM guests WHERE last_seen <= ?1
                     AND account NOT IN (SELECT account FROM in_play CROSS JOIN seats USING (match_id) WHERE account < 0)
                     AND account NOT IN (SELECT account FROM tournaments CROSS JOIN entrants ON tournament = code
                                         WHERE tournaments.ended IS NULL AND account < 0 AND entry <> 'left')
                   ORDER BY last_seen LIMIT ?2";
        self.read_of(Length::Long, move |db| {
            let absent =
                |row: &rusqlite::Row<'_>| Ok(AbsentGuest { id: row.get(0)?, last_seen: row.get(1)? });
            Ok(db.all(sql, params![seen_by, ABSENT_LISTED], absent)?)
        })
        .await
    }

    /// Removes a guest, unless they have been back since they were listed, and says whether it did. Their name stays
    /// in the matches and tournaments that others keep.
    pub(crate) async fn remove_absent_guest(&self, guest: AbsentGuest) -> Result<bool> {
        let sql = "UPDATE guests SET pass = NULL WHERE account = ?1 AND last_seen = ?2";
        let is_shut_out =
            self.write(move |tx| Ok(tx.run(sql, params![guest.id, guest.last_seen])? > 0)).await?;
        if is_shut_out {
            self.delete_in_batches(guest.id, true).await?;
        }
        Ok(is_shut_out)
    }
}
