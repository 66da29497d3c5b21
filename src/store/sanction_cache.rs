//! A copy in memory of the bans and mutes, which answers for every connection and chat line.

use std::sync::{Arc, PoisonError, RwLock};
use std::time::Duration;

use ipnet::IpNet;
use jiff::Timestamp;
use rusqlite::types::Type;
use rusqlite::{Connection, Row};

use super::Result;
use super::clock::{Expiry, Now};
use super::columns::Date;
use super::sql::Sql;
use crate::protocol::{Name, PlayerId, Sanction};
use crate::scoresheet::Uptime;

/// Whom a ban or a mute applies to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Subject {
    Account(PlayerId),
    Address(IpNet),
    /// The guests who first come from there after it is imposed, since any of them could be this guest again.
    Guests(IpNet, Name),
}

impl Subject {
    /// Its `account`, `network` and `guest` columns.
    pub(super) fn columns(&self) -> (Option<PlayerId>, Option<String>, &str) {
        match self {
            Self::Account(id) => (Some(*id), None, ""),
            Self::Address(network) => (None, Some(canonical(*network).to_string()), ""),
            Self::Guests(network, name) => (None, Some(canonical(*network).to_string()), name.as_str()),
        }
    }
}

/// One spelling for each range: no host bits, and IPv4 as IPv4.
fn canonical(network: IpNet) -> IpNet {
    let mapped = match network {
        IpNet::V6(v6) => v6.addr().to_ipv4_mapped().zip(v6.prefix_len().checked_sub(96)),
        IpNet::V4(_) => None,
    };
    mapped.and_then(|(address, prefix)| IpNet::new(address.into(), prefix).ok()).unwrap_or(network).trunc()
}

/// A sanction as it is stored, in force or not.
pub(super) struct StoredSanction {
    pub(super) subject: Subject,
    /// When it was imposed.
    pub(super) since: Uptime,
    /// `None` if it is for good.
    expiry: Option<Expiry>,
    pub(super) sanction: Sanction,
}

impl StoredSanction {
    /// The sanction, with its end as the machine's date now has it, unless it has lapsed.
    fn in_force(&self, now: Now) -> Option<Sanction> {
        let left = self.expiry.map(|expiry| now.time_until(expiry));
        if left == Some(Duration::ZERO) {
            return None;
        }
        let until = left.map(|left| Timestamp::now().checked_add(left).unwrap_or(Timestamp::MAX));
        Some(Sanction { until, ..self.sanction.clone() })
    }
}

type List = Vec<StoredSanction>;

/// Only admins add to it, so it is short enough to search from end to end.
#[derive(Clone, Default)]
pub(super) struct SanctionCache(Arc<RwLock<List>>);

impl SanctionCache {
    pub(super) fn replace(&self, list: List) {
        *self.0.write().unwrap_or_else(PoisonError::into_inner) = list;
    }

    /// The sanctions in force that `wanted` picks, with their subjects, oldest first.
    pub(super) fn select(
        &self,
        now: Now,
        wanted: impl Fn(&StoredSanction) -> bool,
    ) -> Vec<(Subject, Sanction)> {
        let list = self.0.read().unwrap_or_else(PoisonError::into_inner);
        list.iter()
            .filter(|stored| wanted(stored))
            .filter_map(|stored| Some((stored.subject.clone(), stored.in_force(now)?)))
            .collect()
    }
}

pub(super) fn load(db: &Connection) -> Result<List> {
    let sql = "SELECT account, coalesce(name, network), guest, kind, until, reason, admin, until_uptime, since_uptime
               FROM sanctions LEFT JOIN accounts ON accounts.id = account ORDER BY sanctions.id";
    Ok(db.all(sql, [], sanction_at)?)
}

fn sanction_at(row: &Row<'_>) -> rusqlite::Result<StoredSanction> {
    let (named, guest): (String, String) = (row.get(1)?, row.get(2)?);
    let network = || {
        let unreadable = |error| rusqlite::Error::FromSqlConversionFailure(1, Type::Text, Box::new(error));
        named.parse::<IpNet>().map_err(unreadable)
    };
    let (subject, target, guests_at) = match row.get(0)? {
        Some(id) => (Subject::Account(id), named, None),
        None if guest.is_empty() => (Subject::Address(network()?), named, None),
        None => (Subject::Guests(network()?, Name::trusted(&guest)), guest, Some(network()?)),
    };
    let until = row.get::<_, Option<Date>>(4)?.map(|Date(until)| until);
    let expiry = until.zip(row.get(7)?).map(|(date, uptime)| Expiry { date, uptime });
    let sanction =
        Sanction { kind: row.get(3)?, target, guests_at, until, reason: row.get(5)?, by: row.get(6)? };
    Ok(StoredSanction { subject, since: row.get(8)?, expiry, sanction })
}
