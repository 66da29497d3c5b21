//! Who has a name, which names may be taken, and where else a name is written.

use rusqlite::{Connection, params};
use std::time::Duration;

use super::clock::Expiry;
use super::columns::Date;
use super::mail::Letter;
use super::sql::Sql;
use super::{Length, Result, Store, StoreError, accounts, players};
use crate::protocol::{First, Name, PlayerId, Proposal, SeatWish, Settings};

/// How long an admin's renaming holds.
pub(crate) const RENAMING_HOLDS: Duration = Duration::from_hours(30 * 24);

impl Store {
    /// No account has it or its look-alike, and no admin has taken it away lately.
    pub(crate) async fn is_name_free(&self, name: &Name) -> Result<bool> {
        let name = name.clone();
        let now = self.moment();
        self.read(move |db| {
            Ok(accounts::with_name(db, &name)?.is_none() && !accounts::is_name_retired(db, &name, now)?)
        })
        .await
    }

    /// For a while nobody can take the name, and the account that had it cannot change its new one.
    pub(crate) async fn retire_name(&self, name: Name, account: Option<PlayerId>) -> Result<()> {
        self.write(move |tx| {
            tx.run("DELETE FROM retired_names WHERE until_uptime <= ?1", [tx.now.uptime])?;
            let expiry = tx.now.expiry_in(RENAMING_HOLDS);
            tx.run(
                "INSERT INTO retired_names (name_key, account, until, until_uptime) VALUES (?, ?, ?, ?)",
                params![name.key(), account, Date(expiry.date), expiry.uptime],
            )?;
            Ok(())
        })
        .await
    }

    /// How much longer the account must keep the name that an admin gave it.
    pub(crate) async fn name_fixed_for(&self, account: PlayerId) -> Result<Option<Duration>> {
        let now = self.moment();
        self.read(move |db| {
            let sql = "SELECT until, until_uptime FROM retired_names WHERE account = ?1";
            let times = db.all(sql, [account], |row| {
                let (Date(date), uptime) = row.try_into()?;
                Ok(now.time_until(Expiry { date, uptime }))
            })?;
            Ok(times.into_iter().max().filter(|time| !time.is_zero()))
        })
        .await
    }

    /// Takes a name that is gone out of other players' last choices and waiting letters, and out of the WAL.
    /// Gives the settings that it changed.
    pub(crate) async fn forget_name(&self, name: Name) -> Result<Vec<(PlayerId, Settings)>> {
        let wanted = name.clone();
        let quoted = serde_json::to_string(&name)?;
        // These read whole tables, which the writer must not wait for.
        let search =
            move |db: &Connection| Ok((accounts_naming(db, &wanted, &quoted)?, letters_naming(db, &wanted)?));
        let (accounts, letters) = self.read_of(Length::Long, search).await?;
        let mut changed = Vec::new();
        for account in accounts {
            let name = name.clone();
            match self
                .edit_settings(account, move |settings| {
                    settings.last.retain(|_, last| !has_name(last, &name))
                })
                .await
            {
                Ok(settings) => changed.push((account, settings)),
                Err(StoreError::NoSuchAccount) => {}
                Err(error) => return Err(error),
            }
        }
        self.write(move |tx| {
            for (id, letter) in letters {
                tx.run("DELETE FROM mail WHERE id = ?1 AND letter = ?2", params![id, letter])?;
            }
            tx.erase_from_wal();
            Ok(changed)
        })
        .await
    }
}

/// Those whose last choices have the name. `quoted` is the name as JSON writes it.
fn accounts_naming(db: &Connection, name: &Name, quoted: &str) -> Result<Vec<PlayerId>> {
    let mut found = db.values("SELECT id FROM accounts WHERE instr(settings, ?1)", [quoted])?;
    found.retain(|&id| {
        players::load(db, id)
            .is_ok_and(|account| account.settings.last.values().any(|last| has_name(last, name)))
    });
    Ok(found)
}

/// Each letter's id and its JSON.
fn letters_naming(db: &Connection, name: &Name) -> Result<Vec<(i64, String)>> {
    let sql = "SELECT id, letter FROM mail WHERE instr(letter, ?1)";
    let mut found: Vec<(i64, String)> = db.all(sql, [name], |row| row.try_into())?;
    found.retain(|(_, letter)| match serde_json::from_str(letter) {
        Ok(Letter::Withdrawn(withdrawn)) => withdrawn.from == *name || withdrawn.to == *name,
        // A notice about a match begins with the name of whoever accepted its invitation. No other notice names a player.
        Ok(Letter::Notice(notice)) => {
            notice.match_id.is_some() && notice.text.split(' ').next() == Some(name.as_str())
        }
        Err(_) => false,
    });
    Ok(found)
}

fn has_name(proposal: &Proposal, name: &Name) -> bool {
    proposal.seats.contains(&SeatWish::Invited(name.clone()))
        || proposal.first == Some(First::Named(name.clone()))
}
