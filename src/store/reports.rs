//! Players' reports of other players.

use rusqlite::params;
use std::time::Duration;

use super::columns::Date;
use super::sql::{Sql, paged, window};
use super::{Result, Store, Tx};
use crate::protocol::{Paged, Paging, Report};

/// Past either, the oldest goes.
const KEPT: i64 = 2000;
const KEPT_FOR: Duration = Duration::from_hours(90 * 24);

impl Store {
    pub(crate) async fn add_report(
        &self,
        Report { sent, from, about, guest_at, reason, chat }: Report,
    ) -> Result<()> {
        let chat = serde_json::to_string(&chat)?;
        self.write(move |tx| {
            tx.run(
                "INSERT INTO reports (sent, reporter, reported, guest_at, reason, chat, expires_uptime)
                 VALUES (?, ?, ?, ?, ?, ?, ?)",
                params![Date(sent), from, about, guest_at, reason, chat, tx.now.uptime + KEPT_FOR],
            )?;
            tx.run("DELETE FROM reports WHERE id <= ?1", [tx.last_insert_rowid() - KEPT])?;
            Ok(())
        })
        .await
    }

    /// Newest first.
    pub(crate) async fn reports(&self, page: Paging) -> Result<Paged<Report>> {
        self.read(move |db| {
            let sql = "SELECT sent, reporter, reported, guest_at, reason, chat FROM reports ORDER BY id DESC LIMIT ?1 OFFSET ?2";
            let report = |(Date(sent), from, about, guest_at, reason, chat): (_, _, _, _, _, String)| {
                Ok(Report { sent, from, about, guest_at, reason, chat: serde_json::from_str(&chat)? })
            };
            let rows = db.all(sql, window(page), |row| row.try_into())?;
            Ok(paged(page, rows.into_iter().map(report).collect::<Result<_>>()?))
        })
        .await
    }
}

pub(super) fn drop_expired(tx: &Tx<'_>) -> Result<()> {
    if tx.run("DELETE FROM reports WHERE expires_uptime <= ?1", [tx.now.uptime])? > 0 {
        tx.erase_from_wal();
    }
    Ok(())
}
