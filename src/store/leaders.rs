//! The leaderboards. Of two players who are level, the older account ranks first.

use rusqlite::{Connection, Row, params};

use super::columns::record_at;
use super::rating::Skill;
use super::results::RATED;
use super::sql::{Sql, paged, window};
use super::{Result, Store};
use crate::games::{GameKind, Level};
use crate::protocol::{AccountId, ComputerLeaders, Leader, Leaders, Paging, Rating, Record};

/// The queries of one board. Each takes the game and the kind of record first.
struct Board {
    /// The accounts on a page, in order, counting from the top of a tier.
    page: &'static str,
    /// An account's tier, and how many in that tier rank above it.
    place: &'static str,
}

const BY_RATING: Board = Board {
    page: "SELECT account FROM ratings WHERE game = ?1 AND rating < ?3 + 1 ORDER BY rating DESC, account
           LIMIT ?4 OFFSET ?5",
    place: "SELECT tier,
                (SELECT count(*) FROM ratings WHERE game = ?1 AND rating > own.rating AND rating < own.tier + 1)
              + (SELECT count(*) FROM ratings WHERE game = ?1 AND rating = own.rating AND account < ?3)
            FROM ratings AS own WHERE account = ?3 AND game = ?1",
};

const BY_RECORD: Board = Board {
    page: "SELECT account FROM records WHERE game = ?1 AND kind = ?2 AND merit <= ?3 ORDER BY merit DESC, account
           LIMIT ?4 OFFSET ?5",
    place: "SELECT merit,
                (SELECT count(*) FROM records WHERE game = ?1 AND kind = ?2 AND merit = own.merit AND account < ?3)
            FROM records AS own WHERE account = ?3 AND game = ?1 AND kind = ?2",
};

impl Board {
    fn accounts(&self, db: &Connection, game: GameKind, kind: &str, page: Paging) -> Result<Vec<AccountId>> {
        let (limit, mut offset) = window(page);
        let sql = "SELECT tier, players FROM tiers WHERE game = ?1 AND kind = ?2 ORDER BY tier DESC";
        for tier in db.prepare_cached(sql)?.query_map(params![game, kind], |row| row.try_into())? {
            let (tier, players): (i64, i64) = tier?;
            if offset < players {
                return Ok(db.values(self.page, params![game, kind, tier, limit, offset])?);
            }
            offset -= players;
        }
        Ok(Vec::new())
    }

    fn rank(&self, db: &Connection, game: GameKind, kind: &str, account: AccountId) -> Result<Option<usize>> {
        let place: Option<(i64, u32)> =
            db.maybe(self.place, params![game, kind, account], |row| row.try_into())?;
        let Some((tier, ahead_in_tier)) = place else { return Ok(None) };
        let sql = "SELECT coalesce(sum(players), 0) FROM tiers WHERE game = ?1 AND kind = ?2 AND tier > ?3";
        Ok(Some(db.count(sql, params![game, kind, tier])? + ahead_in_tier as usize + 1))
    }
}

impl Store {
    pub(crate) async fn leaders(
        &self,
        game: GameKind,
        page: Paging,
        asker: Option<AccountId>,
    ) -> Result<Leaders> {
        self.read(move |db| leaders(db, game, RATED, page, asker)).await
    }

    pub(crate) async fn computer_leaders(
        &self,
        game: GameKind,
        page: Paging,
        asker: Option<AccountId>,
    ) -> Result<ComputerLeaders> {
        self.read(move |db| {
            let board = |level: Level| Ok((level, leaders(db, game, level.id(), page, asker)?));
            Ok(ComputerLeaders {
                game,
                levels: Level::ALL.into_iter().rev().map(board).collect::<Result<_>>()?,
            })
        })
        .await
    }
}

fn leaders(
    db: &Connection,
    game: GameKind,
    kind: &str,
    page: Paging,
    asker: Option<AccountId>,
) -> Result<Leaders> {
    let rated = kind == RATED;
    let board = if rated { BY_RATING } else { BY_RECORD };
    let leader = |account: AccountId, rank: Option<usize>| {
        db.maybe(
            "SELECT name, bot, wins, losses, draws, rating, deviation, volatility, last_played FROM accounts
             LEFT JOIN records ON records.account = id AND records.game = ?1 AND kind = ?2
             LEFT JOIN ratings ON ratings.account = id AND ratings.game = ?1 AND ?4
             WHERE id = ?3",
            params![game, kind, account, rated],
            |row| leader_at(row, rank, rated),
        )
    };

    let accounts = board.accounts(db, game, kind, page)?;
    let rank_at = |place: usize| page.offset() + place + 1;
    let mut rows = Vec::new();
    for (place, account) in accounts.iter().enumerate() {
        rows.extend(leader(*account, Some(rank_at(place)))?);
    }
    let you = match asker {
        Some(asker) => leader(asker, board.rank(db, game, kind, asker)?)?,
        None => None,
    };
    Ok(Leaders { game, rows: paged(page, rows), you })
}

fn leader_at(row: &Row<'_>, rank: Option<usize>, rated: bool) -> rusqlite::Result<Leader> {
    let (record, rating) = match rank {
        Some(_) => (record_at(row, 2)?, rated.then(|| Skill::at(row, 5)).transpose()?.map(Skill::shown)),
        None => (Record::default(), rated.then_some(Rating::UNRATED)),
    };
    Ok(Leader { rank, name: row.get(0)?, bot: row.get(1)?, rating, record })
}
