//! The leaderboard, in order of standing: see [`Skill::standing`].
//! Of two players who are level, the older account ranks first.

use rusqlite::{Connection, Row, params};

use super::columns::record_at;
use super::rating::{Skill, skill_columns};
use super::results::RATED;
use super::sql::{Sql, length_of, paged, window};
use super::{Result, Store};
use crate::games::GameKind;
use crate::protocol::{Among, Leader, Leaders, Paging, PlayerId, Rating, Record};

/// The tiers of one board, best first, and how many players each has.
pub(super) const TIERS: &str =
    "SELECT tier, players FROM tiers WHERE game = ?1 AND kind = ?2 ORDER BY tier DESC";

impl Store {
    pub(crate) async fn leaders(
        &self,
        game: GameKind,
        among: Among,
        page: Paging,
        asker: Option<PlayerId>,
    ) -> Result<Leaders> {
        self.read_of(length_of(page), move |db| {
            let mut rows = Vec::new();
            for (rank, account) in (page.offset() + 1..).zip(accounts(db, game, among, page)?) {
                rows.extend(leader(db, game, account, Some(rank))?);
            }
            let you = match asker {
                Some(asker) => leader(db, game, asker, rank(db, game, among, asker)?)?,
                None => None,
            };
            let you = you.filter(|you| among == Among::Everybody || you.bot == (among == Among::Bots));
            Ok(Leaders { game, among, rows: paged(page, rows), you })
        })
        .await
    }
}

/// The board's kind in `tiers`, and the condition that selects its ratings of the game `?1`.
fn board(among: Among) -> (&'static str, &'static str) {
    match among {
        Among::Everybody => (RATED, "game = ?1"),
        Among::People => ("rated people", "game = ?1 AND bot = 0"),
        Among::Bots => ("rated bots", "game = ?1 AND bot = 1"),
    }
}

/// The accounts on a page, counted from the top of the tier in which it starts.
fn accounts(db: &Connection, game: GameKind, among: Among, page: Paging) -> Result<Vec<PlayerId>> {
    let (kind, on_board) = board(among);
    let (limit, mut offset) = window(page);
    for tier in db.prepare_cached(TIERS)?.query_map(params![game, kind], |row| row.try_into())? {
        let (tier, players): (i64, i64) = tier?;
        if offset < players {
            let sql = format!(
                "SELECT account FROM ratings WHERE {on_board} AND standing < ?2 + 1
                 ORDER BY standing DESC, account LIMIT ?3 OFFSET ?4"
            );
            return Ok(db.values(&sql, params![game, tier, limit, offset])?);
        }
        offset -= players;
    }
    Ok(Vec::new())
}

fn rank(db: &Connection, game: GameKind, among: Among, account: PlayerId) -> Result<Option<usize>> {
    let (kind, on_board) = board(among);
    let sql = format!(
        "SELECT standing_tier,
             (SELECT count(*) FROM ratings WHERE {on_board} AND standing > own.standing AND standing < own.standing_tier + 1)
           + (SELECT count(*) FROM ratings WHERE {on_board} AND standing = own.standing AND account < ?2)
         FROM ratings AS own WHERE account = ?2 AND {on_board}"
    );
    let place: Option<(i64, u32)> = db.maybe(&sql, params![game, account], |row| row.try_into())?;
    let Some((tier, ahead_in_tier)) = place else { return Ok(None) };
    let sql = "SELECT coalesce(sum(players), 0) FROM tiers WHERE game = ?1 AND kind = ?2 AND tier > ?3";
    Ok(Some(db.count(sql, params![game, kind, tier])? + ahead_in_tier as usize + 1))
}

fn leader(db: &Connection, game: GameKind, account: PlayerId, rank: Option<usize>) -> Result<Option<Leader>> {
    Ok(db.maybe(
        concat!(
            "SELECT name, accounts.bot, wins, losses, draws, ",
            skill_columns!(),
            " FROM accounts
             LEFT JOIN records ON records.account = id AND records.game = ?1 AND kind = ?2
             LEFT JOIN ratings ON ratings.account = id AND ratings.game = ?1
             WHERE id = ?3"
        ),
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
