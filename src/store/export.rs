//! Reads finished matches a few at a time, for an export.

use jiff::Timestamp;
use rusqlite::params;

use super::columns::Date;
use super::match_rows::{self, MatchRow, StoredMatch};
use super::sql::{Sql, integer};
use super::{Length, Result, Store};
use crate::games::GameKind;
use crate::protocol::{MatchId, PlayerId};

/// A batch ends after this many matches, or with the one that brings it to this many log entries.
pub(crate) const BATCH_MATCHES: usize = 50;
const BATCH_ENTRIES: usize = 2000;

/// Which of a player's matches are wanted, and how far the reading has got.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ExportCursor {
    pub(crate) asker: Option<PlayerId>,
    pub(crate) player: PlayerId,
    pub(crate) game: Option<GameKind>,
    pub(crate) since: Option<Timestamp>,
    /// Starts at 0.
    pub(crate) after: i64,
}

impl Store {
    /// The next few, oldest first; none once all have been read. A match that is not public goes only to its players.
    pub(crate) async fn export_batch<T: Send + 'static>(
        &self,
        cursor: &mut ExportCursor,
        digest: impl Fn(StoredMatch) -> T + Send + 'static,
    ) -> Result<Vec<T>> {
        let ExportCursor { asker, player, game, since, mut after } = *cursor;
        let read = self.read_of(Length::Long, move |db| {
            let rows: Vec<(i64, MatchRow)> = db.all(
                "SELECT result, match_id FROM history AS theirs CROSS JOIN results ON results.id = result
                 WHERE result > ?1 AND account = ?2 AND game = coalesce(?3, game) AND ended >= coalesce(?4, ended)
                   AND (NOT private OR EXISTS (SELECT 1 FROM history WHERE account = ?5 AND result = theirs.result))
                 ORDER BY result LIMIT ?6",
                params![after, player, game, since.map(Date), asker, integer(BATCH_MATCHES)],
                |row| row.try_into(),
            )?;
            let mut batch = Vec::new();
            let mut entries = 0;
            for (result, row) in rows {
                after = result;
                let stored = match_rows::load(db, row)?;
                entries += stored.log.len();
                batch.push(digest(stored));
                if entries >= BATCH_ENTRIES {
                    break;
                }
            }
            Ok((batch, after))
        });
        let (batch, after) = read.await?;
        cursor.after = after;
        Ok(batch)
    }

    /// The first few of these matches, at least one, each `None` if it is not stored.
    pub(crate) async fn export_matches<T: Send + 'static>(
        &self,
        ids: Vec<Option<MatchId>>,
        digest: impl Fn(StoredMatch) -> T + Send + 'static,
    ) -> Result<Vec<Option<T>>> {
        self.read_of(Length::Long, move |db| {
            let mut batch = Vec::new();
            let mut entries = 0;
            for id in ids {
                let row = id.map(|id| match_rows::find(db, id)).transpose()?.flatten();
                let stored = row.map(|row| match_rows::load(db, row)).transpose()?;
                entries += stored.as_ref().map_or(0, |stored| stored.log.len());
                batch.push(stored.map(&digest));
                if entries >= BATCH_ENTRIES {
                    break;
                }
            }
            Ok(batch)
        })
        .await
    }
}
