//! Records against the computer's levels, and the board that ranks them.

use rusqlite::{Connection, params};

use super::columns::record_at;
use super::leaders::TIERS;
use super::results::{CASUAL, RATED};
use super::sql::{Sql, integer, length_of, paged, window};
use super::{Result, Store};
use crate::games::{GameKind, Level};
use crate::protocol::{Among, Beaten, Ladder, Leader, Leaders, LevelRecord, Paging, PlayerId};

/// Players whose highest level, and whose record against it, are the same. They share a rank.
#[derive(Clone, Copy)]
struct Tier {
    level: Level,
    merit: i64,
    players: i64,
    /// How many players rank higher.
    above: i64,
}

impl Store {
    pub(crate) async fn ladder(&self, account: PlayerId, game: GameKind) -> Result<Ladder> {
        self.read(move |db| {
            Ok(Ladder { game, beaten: beaten(db, account)?, records: records(db, account, game)? })
        })
        .await
    }

    /// By the highest level beaten unaided, and then by the record against it.
    pub(crate) async fn computer_leaders(
        &self,
        game: GameKind,
        page: Paging,
        asker: Option<PlayerId>,
    ) -> Result<Leaders> {
        self.read_of(length_of(page), move |db| {
            let tiers = tiers(db, game)?;
            let (limit, offset) = window(page);
            let mut rows = Vec::new();
            for tier in
                tiers.iter().filter(|tier| tier.above + tier.players > offset && tier.above < offset + limit)
            {
                let accounts = db.values(
                    "SELECT account FROM records WHERE highest AND game = ?1 AND kind = ?2 AND merit = ?3
                     ORDER BY account LIMIT ?4 OFFSET ?5",
                    params![
                        game,
                        tier.level,
                        tier.merit,
                        limit - integer(rows.len()),
                        (offset - tier.above).max(0)
                    ],
                )?;
                for account in accounts {
                    rows.extend(leader(db, account, game, &tiers)?);
                }
            }
            let you = asker.map(|asker| leader(db, asker, game, &tiers)).transpose()?.flatten();
            Ok(Leaders { game, among: Among::Everybody, rows: paged(page, rows), you })
        })
        .await
    }
}

/// Every tier of the game's leaderboard, best first.
fn tiers(db: &Connection, game: GameKind) -> Result<Vec<Tier>> {
    let mut tiers = Vec::new();
    let mut above = 0;
    for level in game.levels().rev() {
        for (merit, players) in db.all(TIERS, params![game, level], |row| row.try_into())? {
            tiers.push(Tier { level, merit, players, above });
            above += players;
        }
    }
    Ok(tiers)
}

/// An account's row on the leaderboard. `None` if it has beaten no level.
fn leader(db: &Connection, account: PlayerId, game: GameKind, tiers: &[Tier]) -> Result<Option<Leader>> {
    let sql = "SELECT name, bot, kind, merit, wins, losses, draws FROM records NOT INDEXED JOIN accounts ON id = account
               WHERE account = ?1 AND game = ?2 AND highest";
    Ok(db.maybe(sql, params![account, game], |row| {
        let level: Level = row.get(2)?;
        let merit: i64 = row.get(3)?;
        let standing = (game.level_number(level), merit);
        let better_tiers =
            tiers.partition_point(|tier| (game.level_number(tier.level), tier.merit) > standing);
        let rank = tiers.get(better_tiers).map(|tier| tier.above as usize + 1);
        Ok(Leader {
            rank,
            name: row.get(0)?,
            bot: row.get(1)?,
            rating: None,
            level: Some(level),
            record: record_at(row, 4)?,
        })
    })?)
}

/// The levels that an account has beaten without help, in every game.
pub(super) fn beaten(db: &Connection, account: PlayerId) -> Result<Beaten> {
    let sql =
        "SELECT game, kind FROM records WHERE account = ?1 AND kind NOT IN (?2, ?3) AND wins > practice";
    Ok(Beaten(db.all(sql, params![account, RATED, CASUAL], |row| row.try_into())?))
}

/// The levels played, weakest first.
pub(super) fn records(
    db: &Connection,
    account: PlayerId,
    game: GameKind,
) -> Result<Vec<(Level, LevelRecord)>> {
    let mut records: Vec<(Level, _)> = db.all(
        "SELECT kind, helped, wins, losses, draws FROM records WHERE account = ?1 AND game = ?2 AND kind NOT IN (?3, ?4)",
        params![account, game, RATED, CASUAL],
        |row| Ok((row.get(0)?, LevelRecord { helped: row.get(1)?, record: record_at(row, 2)? })),
    )?;
    records.sort_by_key(|(level, _)| game.level_number(*level));
    Ok(records)
}

/// Records a win with a hint or a take-back, which does not count as beating the level.
pub(super) fn add_helped_win(db: &Connection, account: PlayerId, game: GameKind, level: Level) -> Result<()> {
    db.run(
        "INSERT INTO records (account, game, kind, wins, losses, draws, helped) VALUES (?1, ?2, ?3, 0, 0, 0, 1)
         ON CONFLICT DO UPDATE SET helped = helped + 1",
        params![account, game, level],
    )?;
    Ok(())
}

/// Flags the record of the highest level that the account has beaten. The leaderboard ranks it by that record.
/// Guests are not ranked.
pub(super) fn mark_highest(db: &Connection, account: PlayerId, game: GameKind) -> Result<()> {
    if account.is_guest() {
        return Ok(());
    }
    db.run(
        "UPDATE records SET highest = NOT highest WHERE account = ?1 AND game = ?2 AND highest <> (kind IS ?3)",
        params![account, game, beaten(db, account)?.highest(game)],
    )?;
    Ok(())
}
