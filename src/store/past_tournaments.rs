//! The latest of a player's tournaments that are over.

use rusqlite::{Connection, params};

use super::sql::Sql;
use super::tournaments::load_head;
use super::{Result, Store, StoreError, StoredTournament};
use crate::protocol::{AccountId, Placing, Points, TournamentCard, TournamentCode};

const LISTED: i64 = 10;

impl Store {
    /// Those that the account organised or played in, newest first.
    pub(crate) async fn past_tournaments(&self, account: AccountId) -> Result<Vec<TournamentCard>> {
        self.read(move |db| {
            // Each half has its own limit, so that neither reads a whole history.
            let codes = db.values(
                "SELECT * FROM (SELECT code, ended FROM tournaments
                                WHERE organiser = ?1 AND ended IS NOT NULL ORDER BY ended DESC LIMIT ?2)
                 UNION
                 SELECT * FROM (SELECT tournament, ended FROM entrants
                                WHERE account = ?1 AND ended IS NOT NULL ORDER BY ended DESC LIMIT ?2)
                 ORDER BY ended DESC LIMIT ?2",
                params![account, LISTED],
            )?;
            codes.into_iter().map(|code| card(db, code)).collect()
        })
        .await
    }
}

/// Newest first.
pub(super) fn placings(db: &Connection, account: AccountId) -> Result<Vec<Placing>> {
    let rows: Vec<(TournamentCode, u16, Points)> = db.all(
        "SELECT tournament, rank, points FROM entrants
         WHERE account = ?1 AND ended IS NOT NULL ORDER BY ended DESC LIMIT ?2",
        params![account, LISTED],
        |row| row.try_into(),
    )?;
    rows.into_iter()
        .map(|(code, rank, points)| Ok(Placing { card: card(db, code)?, rank: rank.into(), points }))
        .collect()
}

fn card(db: &Connection, code: TournamentCode) -> Result<TournamentCard> {
    let StoredTournament { plan, organiser_name, stage, .. } =
        load_head(db, code)?.ok_or(StoreError::OutOfStep)?;
    let entrants = db.count(
        "SELECT count(*) FROM entrants WHERE tournament = ?1 AND entry NOT IN ('left', 'barred')",
        [code],
    )?;
    Ok(TournamentCard {
        code,
        plan,
        organiser: organiser_name,
        status: stage.status,
        entrants,
        due: stage.ended,
    })
}
