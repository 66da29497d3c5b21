//! Reads finished matches a few at a time, for an export.

use jiff::Timestamp;
use rusqlite::params;

use super::columns::Date;
use super::matches::{self, MatchRow, StoredMatch};
use super::sql::Sql;
use super::{Length, Result, Store};
use crate::games::GameKind;
use crate::protocol::{AccountId, TournamentCode};

/// A batch ends after this many matches, or with the one that brings it to this many entries.
const BATCH_MATCHES: i64 = 50;
const BATCH_ENTRIES: usize = 2000;

/// Which matches are wanted, and how far the reading has got. It names a player, a tournament or both.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ExportCursor {
    pub(crate) asker: Option<AccountId>,
    pub(crate) player: Option<AccountId>,
    pub(crate) tournament: Option<TournamentCode>,
    pub(crate) game: Option<GameKind>,
    pub(crate) since: Option<Timestamp>,
    /// Starts at 0.
    pub(crate) after: i64,
}

macro_rules! wanted {
    ($select:literal) => {
        concat!(
            $select,
            " AND matches.game = coalesce(?4, matches.game) AND ended >= coalesce(?5, ended)
              AND (NOT matches.private OR EXISTS (SELECT 1 FROM seats WHERE seats.match_id = matches.id AND seats.account = ?6))
              AND (?3 IS NULL OR EXISTS (SELECT 1 FROM pairings WHERE match_code = matches.code))
              ORDER BY 1 LIMIT ?7"
        )
    };
}

const OF_PLAYER: &str = wanted!(
    "SELECT result, matches.id FROM history CROSS JOIN results ON results.id = result CROSS JOIN matches ON matches.id = match_id
     WHERE result > ?1 AND account = ?2 AND (?3 IS NULL OR tournament = ?3)"
);
const OF_TOURNAMENT: &str = wanted!(
    "SELECT matches.id, matches.id FROM matches CROSS JOIN results ON match_id = matches.id
     WHERE matches.id > ?1 AND ?2 IS NULL AND tournament = ?3"
);

impl Store {
    /// The next few, oldest first; none once all have been read. A private match goes only to its players.
    /// Of a tournament, only those that count are read.
    pub(crate) async fn export_batch<T: Send + 'static>(
        &self,
        cursor: &mut ExportCursor,
        digest: impl Fn(StoredMatch) -> T + Send + 'static,
    ) -> Result<Vec<T>> {
        let ExportCursor { asker, player, tournament, game, since, mut after } = *cursor;
        let read = self.read_of(Length::Long, move |db| {
            let rows: Vec<(i64, MatchRow)> = db.all(
                if player.is_some() { OF_PLAYER } else { OF_TOURNAMENT },
                params![after, player, tournament, game, since.map(Date), asker, BATCH_MATCHES],
                |row| row.try_into(),
            )?;
            let (mut batch, mut entries) = (Vec::new(), 0);
            for (place, row) in rows {
                after = place;
                entries += batch.push_mut(matches::load(db, row)?).log.len();
                if entries >= BATCH_ENTRIES {
                    break;
                }
            }
            Ok((batch.into_iter().map(digest).collect(), after))
        });
        let batch;
        (batch, cursor.after) = read.await?;
        Ok(batch)
    }
}
