//! Each account's finished matches.

use rusqlite::{Connection, params};

use super::sql::{Sql, integer, length_of, paged, window};
use super::{Result, Store, match_rows};
use crate::games::Seat;
use crate::protocol::{MatchId, MatchSummary, Paged, Paging, PlayerId};

const UNSEEN_SHOWN: i64 = 20;

/// A result's id, and the account's seat in it.
type HistoryRow = (i64, Seat);

impl Store {
    /// The latest results that the player has not seen, newest first.
    pub(crate) async fn unseen(&self, account: PlayerId) -> Result<Vec<MatchSummary>> {
        self.read(move |db| {
            let rows = db.all(
                "SELECT result, seat FROM history INDEXED BY history_unseen
                 WHERE account = ?1 AND seen = 0 ORDER BY result DESC LIMIT ?2",
                params![account, UNSEEN_SHOWN],
                |row| row.try_into(),
            )?;
            summaries(db, rows)
        })
        .await
    }

    /// Without an id, marks them all.
    pub(crate) async fn mark_seen(&self, account: PlayerId, id: Option<MatchId>) -> Result<()> {
        self.write(move |tx| {
            match id {
                Some(id) => tx.run(
                    "UPDATE history SET seen = 1 WHERE account = ?1 AND seen = 0 AND result =
                         (SELECT results.id FROM matches JOIN results ON match_id = matches.id WHERE code = ?2)",
                    params![account, id],
                ),
                None => tx.run(
                    "UPDATE history INDEXED BY history_unseen SET seen = 1 WHERE account = ?1 AND seen = 0",
                    [account],
                ),
            }?;
            Ok(())
        })
        .await
    }

    /// Newest first. A match that is not public is listed only for those who played in it.
    pub(crate) async fn history(
        &self,
        account: PlayerId,
        asker: Option<PlayerId>,
        page: Paging,
    ) -> Result<Paged<MatchSummary>> {
        self.read_of(length_of(page), move |db| {
            let (limit, offset) = window(page);
            let rows = db.all(
                "SELECT result, seat FROM history AS theirs
                 WHERE account = ?1
                   AND (NOT private OR EXISTS (SELECT 1 FROM history WHERE account = ?2 AND result = theirs.result))
                 ORDER BY result DESC LIMIT ?3 OFFSET ?4",
                params![account, asker, limit, offset],
                |row| row.try_into(),
            )?;
            Ok(paged(page, summaries(db, rows)?))
        })
        .await
    }
}

fn summaries(db: &Connection, rows: Vec<HistoryRow>) -> Result<Vec<MatchSummary>> {
    let summarise = |(result, seat)| {
        let row = db.value("SELECT match_id FROM results WHERE id = ?1", [result])?;
        match_rows::summary(db, row, &match_rows::setup(db, row)?, Some(seat))
    };
    rows.into_iter().map(summarise).collect()
}

/// Writes a guest's name into their seats in one finished match, so that it outlasts their account.
pub(super) fn keep_guests_name(db: &Connection, guest: PlayerId, result: i64) -> Result<()> {
    db.run(
        "UPDATE seats SET owner = 'guest', name = coalesce(name, (SELECT name FROM accounts WHERE id = ?1))
         WHERE match_id = (SELECT match_id FROM results WHERE id = ?2) AND account = ?1",
        params![guest, result],
    )?;
    Ok(())
}

/// Removes up to `most` matches from an account's history, and deletes those that are then in nobody's and in no
/// tournament.
/// Returns how many it removed.
pub(super) fn forget(db: &Connection, account: PlayerId, most: usize, keeps_name: bool) -> Result<usize> {
    let results: Vec<i64> =
        db.values("SELECT result FROM history WHERE account = ?1 LIMIT ?2", params![account, integer(most)])?;
    for result in &results {
        if keeps_name {
            keep_guests_name(db, account, *result)?;
        }
        db.run("DELETE FROM history WHERE account = ?1 AND result = ?2", params![account, result])?;
        db.run(
            "DELETE FROM matches WHERE id = (SELECT match_id FROM results WHERE id = ?1)
             AND tournament IS NULL AND NOT EXISTS (
                 SELECT 1 FROM seats CROSS JOIN history ON history.account = seats.account AND result = ?1
                 WHERE match_id = matches.id)",
            [result],
        )?;
    }
    Ok(results.len())
}
