//! One player's records, streaks, rating graph and rivals.

use rusqlite::{Connection, params};

use super::columns::{Date, record_at};
use super::results::{CASUAL, RATED};
use super::sql::{Sql, integer};
use super::{Result, Store, ladder, past_tournaments, players};
use crate::games::GameKind;
use crate::protocol::{GameProfile, Name, Player, PlayerId, Profile, Record};

const GRAPH_POINTS: i64 = 100;
pub(super) const RIVALS_SHOWN: usize = 5;

impl Store {
    pub(crate) async fn profile(&self, id: PlayerId, asker: Option<PlayerId>) -> Result<Profile> {
        self.read(move |db| {
            let player = players::player(db, id)?;
            let Date(joined) = db.value("SELECT joined FROM accounts WHERE id = ?1", [id])?;
            let games = GameKind::ALL.iter().copied().map(|game| game_profile(db, id, game, &player));
            let games = games.collect::<Result<_>>()?;
            let rivals = rivals(db, id, asker)?;
            Ok(Profile {
                name: player.name,
                bot: player.bot,
                joined,
                games,
                learner: player.learner,
                rivals,
                tournaments: past_tournaments::placings(db, id, asker)?,
            })
        })
        .await
    }
}

fn game_profile(db: &Connection, id: PlayerId, game: GameKind, player: &Player) -> Result<GameProfile> {
    let records: Vec<(String, Record)> = db.all(
        "SELECT kind, wins, losses, draws FROM records WHERE account = ?1 AND game = ?2",
        params![id, game],
        |row| Ok((row.get(0)?, record_at(row, 1)?)),
    )?;
    let record = |wanted: &str| records.iter().find(|(kind, _)| kind == wanted).map(|(_, record)| *record);
    let streaks = db.maybe(
        "SELECT streak, best_streak FROM ratings WHERE account = ?1 AND game = ?2",
        params![id, game],
        |row| row.try_into(),
    )?;
    let (streak, best_streak) = streaks.unwrap_or_default();
    let mut graph = db.values(
        "SELECT rating FROM history INDEXED BY history_ratings
         WHERE account = ?1 AND game = ?2 AND rating IS NOT NULL ORDER BY result DESC LIMIT ?3",
        params![id, game, GRAPH_POINTS],
    )?;
    graph.reverse();
    Ok(GameProfile {
        game,
        rating: player.rating(game),
        beaten: player.beaten.highest(game),
        record: record(RATED).unwrap_or_default(),
        casual: record(CASUAL).unwrap_or_default(),
        against_computer: ladder::records(db, id, game)?,
        streak,
        best_streak,
        graph,
    })
}

/// Those met most, and always the asker. The innermost query keeps the sort to a few rows.
fn rivals(db: &Connection, id: PlayerId, asker: Option<PlayerId>) -> Result<Vec<(Name, Record)>> {
    Ok(db.all(
        "SELECT name, wins, losses, draws FROM (
             SELECT rival, wins, losses, draws, wins + losses + draws AS met FROM rivals
             WHERE account = ?1 AND rival IN (SELECT ?2 UNION ALL SELECT rival FROM (
                 SELECT rival FROM rivals WHERE account = ?1 ORDER BY wins + losses + draws DESC, rival LIMIT ?3
             ))
             ORDER BY rival IS ?2 DESC, met DESC, rival LIMIT ?3
         ) JOIN accounts ON id = rival ORDER BY met DESC, rival",
        params![id, asker, integer(RIVALS_SHOWN)],
        |row| Ok((row.get(0)?, record_at(row, 1)?)),
    )?)
}
