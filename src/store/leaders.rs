//! The leaderboard by rating. Of two players who are level, the older account ranks first.

use rusqlite::{Connection, Row, params};

use super::columns::record_at;
use super::rating::Skill;
use super::results::RATED;
use super::sql::{Sql, paged, window};
use super::{Result, Store};
use crate::games::GameKind;
use crate::protocol::{AccountId, Leader, Leaders, Paging, Rating, Record};

impl Store {
    pub(crate) async fn leaders(
        &self,
        game: GameKind,
        page: Paging,
        asker: Option<AccountId>,
    ) -> Result<Leaders> {
        self.read(move |db| {
            let mut rows = Vec::new();
            for (rank, account) in (page.offset() + 1..).zip(accounts(db, game, page)?) {
                rows.extend(leader(db, game, account, Some(rank))?);
            }
            let you = match asker {
                Some(asker) => leader(db, game, asker, rank(db, game, asker)?)?,
                None => None,
            };
            Ok(Leaders { game, rows: paged(page, rows), you })
        })
        .await
    }
}

/// The accounts on a page, counted from the top of the tier in which it starts.
fn accounts(db: &Connection, game: GameKind, page: Paging) -> Result<Vec<AccountId>> {
    let (limit, mut offset) = window(page);
    let sql = "SELECT tier, players FROM tiers WHERE game = ?1 AND kind = ?2 ORDER BY tier DESC";
    for tier in db.prepare_cached(sql)?.query_map(params![game, RATED], |row| row.try_into())? {
        let (tier, players): (i64, i64) = tier?;
        if offset < players {
            return Ok(db.values(
                "SELECT account FROM ratings WHERE game = ?1 AND rating < ?2 + 1 ORDER BY rating DESC, account
                 LIMIT ?3 OFFSET ?4",
                params![game, tier, limit, offset],
            )?);
        }
        offset -= players;
    }
    Ok(Vec::new())
}

fn rank(db: &Connection, game: GameKind, account: AccountId) -> Result<Option<usize>> {
    let place: Option<(i64, u32)> = db.maybe(
        "SELECT tier,
             (SELECT count(*) FROM ratings WHERE game = ?1 AND rating > own.rating AND rating < own.tier + 1)
           + (SELECT count(*) FROM ratings WHERE game = ?1 AND rating = own.rating AND account < ?2)
         FROM ratings AS own WHERE account = ?2 AND game = ?1",
        params![game, account],
        |row| row.try_into(),
    )?;
    let Some((tier, ahead_in_tier)) = place else { return Ok(None) };
    let sql = "SELECT coalesce(sum(players), 0) FROM tiers WHERE game = ?1 AND kind = ?2 AND tier > ?3";
    Ok(Some(db.count(sql, params![game, RATED, tier])? + ahead_in_tier as usize + 1))
}

fn leader(
    db: &Connection,
    game: GameKind,
    account: AccountId,
    rank: Option<usize>,
) -> Result<Option<Leader>> {
    Ok(db.maybe(
        "SELECT name, bot, wins, losses, draws, rating, deviation, volatility, last_played FROM accounts
         LEFT JOIN records ON records.account = id AND records.game = ?1 AND kind = ?2
         LEFT JOIN ratings ON ratings.account = id AND ratings.game = ?1
         WHERE id = ?3",
        params![game, RATED, account],
        |row| leader_at(row, rank),
    )?)
}

fn leader_at(row: &Row<'_>, rank: Option<usize>) -> rusqlite::Result<Leader> {
    let (record, rating) = match rank {
        Some(_) => (record_at(row, 2)?, Skill::at(row, 5)?.shown()),
        None => (Record::default(), Rating::UNRATED),
    };
    Ok(Leader { rank, name: row.get(0)?, bot: row.get(1)?, rating: Some(rating), level: None, record })
}
