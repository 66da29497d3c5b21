//! Imposing and lifting bans and mutes, and keeping them with a key that leaves its account.

use std::net::IpAddr;
use std::time::Duration;

use jiff::Timestamp;
use rusqlite::{Connection, params};

use super::clock::Expiry;
use super::columns::Date;
use super::sanction_cache::StoredSanction;
use super::sql::Sql;
use super::{Result, Store, Subject, Tx, accounts};
use crate::protocol::{Name, PlayerId, Sanction, SanctionKind};
use crate::scoresheet::Uptime;

/// How many sanctions are remembered for keys that have left their accounts.
const KEY_SANCTIONS: i64 = 10_000;

impl Store {
    /// Replaces any sanction of that kind on the subject.
    pub(crate) async fn impose(
        &self,
        kind: SanctionKind,
        subject: Subject,
        duration: Option<Duration>,
        reason: String,
        by: Name,
    ) -> Result<()> {
        self.write(move |tx| {
            let (account, network, guest) = subject.columns();
            account.map_or(Ok(()), |id| accounts::must_exist(tx, id))?;
            drop_expired(tx)?;
            let (until, until_uptime) = Expiry::columns(duration.map(|duration| tx.now.expiry_in(duration)));
            tx.run(
                "INSERT OR REPLACE INTO sanctions (kind, account, network, guest, until, until_uptime, reason, admin, since_uptime)
                 VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                params![kind, account, network, guest, until, until_uptime, reason, by, tx.now.uptime],
            )?;
            tx.sanctions_changed();
            Ok(())
        })
        .await
    }

    /// Returns whether there was one. Lifting one from an address lifts those of its guests too.
    pub(crate) async fn lift(&self, kind: SanctionKind, subject: Subject) -> Result<bool> {
        self.write(move |tx| {
            let (account, network, guest) = subject.columns();
            drop_expired(tx)?;
            tx.run("DELETE FROM key_sanctions WHERE kind = ?1 AND origin = ?2", params![kind, account])?;
            tx.sanctions_changed();
            let sql = "DELETE FROM sanctions WHERE kind = ?1 AND account IS ?2 AND network IS ?3 AND ?4 IN (guest, '')";
            Ok(tx.run(sql, params![kind, account, network, guest])? > 0)
        })
        .await
    }

    /// Those in force, oldest first.
    pub(crate) fn sanctions(&self) -> Vec<Sanction> {
        let all = self.sanction_cache().select(self.moment(), |_| true);
        all.into_iter().map(|(_, sanction)| sanction).collect()
    }

    /// The subjects of the sanctions of this kind that were imposed on any guest with this name.
    pub(crate) fn sanctioned_guests(&self, kind: SanctionKind, name: &Name) -> Vec<Subject> {
        let found = self.sanction_cache().select(self.moment(), |stored| {
            let is_on_guest = match stored.subject {
                Subject::Account(id) => id.is_guest(),
                Subject::Guests(..) => true,
                Subject::Address(_) => false,
            };
            is_on_guest
                && stored.sanction.kind == kind
                && Name::trusted(&stored.sanction.target).key() == name.key()
        });
        found.into_iter().map(|(subject, _)| subject).collect()
    }

    /// Whether the player's own account is under such a sanction, wherever they come from.
    pub(crate) fn is_under(&self, kind: SanctionKind, player: PlayerId) -> bool {
        let is_theirs = |stored: &StoredSanction| {
            stored.subject == Subject::Account(player) && stored.sanction.kind == kind
        };
        !self.sanction_cache().select(self.moment(), is_theirs).is_empty()
    }

    /// Whether a key that has left its account would bring this to a new one.
    pub(crate) async fn key_carries(&self, kind: SanctionKind, key: &str) -> Result<bool> {
        let sql = "SELECT 1 FROM key_sanctions WHERE fingerprint = ?1 AND kind = ?2
                     AND (until IS NULL OR until > ?3 AND until_uptime > ?4)";
        let key = key.to_owned();
        let now = self.moment();
        self.read(move |db| Ok(db.exists(sql, params![key, kind, Date(now.date()), now.uptime])?)).await
    }

    /// Of the sanctions that cover this visitor, the one that lasts longest. For a guest, `first_seen` is when
    /// they got their pass.
    pub(crate) fn sanction_on(
        &self,
        kind: SanctionKind,
        account: Option<PlayerId>,
        address: IpAddr,
        first_seen: Option<Uptime>,
    ) -> Option<Sanction> {
        let address = address.to_canonical();
        let found = self.sanction_cache().select(self.moment(), |stored| {
            let covers = match &stored.subject {
                Subject::Account(id) => account == Some(*id),
                Subject::Guests(network, _) => first_seen >= Some(stored.since) && network.contains(&address),
                Subject::Address(network) => network.contains(&address),
            };
            covers && stored.sanction.kind == kind
        });
        found
            .into_iter()
            .map(|(_, sanction)| sanction)
            .max_by_key(|sanction| sanction.until.unwrap_or(Timestamp::MAX))
    }
}

fn drop_expired(tx: &Tx<'_>) -> Result<()> {
    tx.run("DELETE FROM sanctions WHERE until_uptime <= ?1", [tx.now.uptime])?;
    tx.run("DELETE FROM key_sanctions WHERE until_uptime <= ?1", [tx.now.uptime])?;
    Ok(())
}

/// To be called before an account is renamed or deleted.
pub(super) fn note_change_to(tx: &Tx<'_>, id: PlayerId) -> Result<()> {
    if tx.exists("SELECT 1 FROM sanctions WHERE account = ?1", [id])? {
        tx.sanctions_changed();
    }
    Ok(())
}

/// A key that leaves an account takes its sanctions along, so that leaving sheds none.
pub(super) fn copy_to_key(db: &Connection, id: PlayerId, key: &str) -> Result<()> {
    let copied = db.run(
        "INSERT OR REPLACE INTO key_sanctions (fingerprint, origin, kind, until, until_uptime, reason, admin)
         SELECT ?2, account, kind, until, until_uptime, reason, admin FROM sanctions WHERE account = ?1",
        params![id, key],
    )?;
    if copied > 0 {
        db.run("DELETE FROM key_sanctions WHERE id <= ?1", [db.last_insert_rowid() - KEY_SANCTIONS])?;
    }
    Ok(())
}

/// Gives a guest's sanctions to the account that they are merged into, by the route that a key's take.
pub(super) fn inherit_from_guest(tx: &Tx<'_>, guest: PlayerId, into: PlayerId) -> Result<()> {
    const NO_KEY: &str = "";
    copy_to_key(tx, guest, NO_KEY)?;
    inherit_from_key(tx, NO_KEY, into)
}

/// Where the account has a sanction of the same kind, the longer one stands.
pub(super) fn inherit_from_key(tx: &Tx<'_>, key: &str, id: PlayerId) -> Result<()> {
    let inherited = tx.run(
        "INSERT INTO sanctions (kind, account, until, until_uptime, reason, admin)
         SELECT kind, ?2, until, until_uptime, reason, admin FROM key_sanctions
         WHERE fingerprint = ?1 AND (until IS NULL OR until_uptime > ?3)
         ON CONFLICT (account, kind) DO UPDATE
             SET until = excluded.until, until_uptime = excluded.until_uptime,
                 reason = excluded.reason, admin = excluded.admin
             WHERE excluded.until IS NULL OR excluded.until > until",
        params![key, id, tx.now.uptime],
    )?;
    if inherited > 0 {
        tx.sanctions_changed();
    }
    tx.run("DELETE FROM key_sanctions WHERE fingerprint = ?1", [key])?;
    Ok(())
}
