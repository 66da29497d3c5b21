//! The latest of a player's tournaments that are over.

use rusqlite::{Connection, params};

use super::sql::Sql;
use super::tournament_rows::load_head;
use super::{Result, Store, StoreError};
use crate::protocol::{Placing, PlayerId, Points, TournamentCard, TournamentCode};

const LISTED: i64 = 10;

impl Store {
    pub(crate) async fn is_in_tournament(&self, code: TournamentCode, account: PlayerId) -> Result<bool> {
        self.read(move |db| is_member(db, code, Some(account))).await
    }
    /// Those that the account organised or played in, newest first.
    pub(crate) async fn past_tournaments(&self, account: PlayerId) -> Result<Vec<TournamentCard>> {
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

/// Newest first. The name of an unlisted tournament, which may be that of a class, is told only to its members.
pub(super) fn placings(db: &Connection, account: PlayerId, asker: Option<PlayerId>) -> Result<Vec<Placing>> {
    let rows: Vec<(TournamentCode, u16, Points)> = db.all(
        "SELECT tournament, rank, points FROM entrants
         WHERE account = ?1 AND ended IS NOT NULL ORDER BY ended DESC LIMIT ?2",
        params![account, LISTED],
        |row| row.try_into(),
    )?;
    let mut placings = Vec::new();
    for (code, rank, points) in rows {
        let mut card = card(db, code)?;
        if !card.plan.listed && !is_member(db, code, asker)? {
            card.plan.name = None;
        }
        placings.push(Placing { card, rank: rank.into(), points });
    }
    Ok(placings)
}

/// Whether the account has organised or entered the tournament.
fn is_member(db: &Connection, code: TournamentCode, account: Option<PlayerId>) -> Result<bool> {
    Ok(db.exists(
        "SELECT 1 FROM tournaments WHERE code = ?1 AND organiser = ?2
         UNION ALL SELECT 1 FROM entrants WHERE tournament = ?1 AND account = ?2",
        params![code, account],
    )?)
}

fn card(db: &Connection, code: TournamentCode) -> Result<TournamentCard> {
    let head = load_head(db, code)?.ok_or(StoreError::OutOfStep)?;
    let entrants = db.count(
        "SELECT count(*) FROM entrants WHERE tournament = ?1 AND entry NOT IN ('left', 'barred', 'removed')",
        [code],
    )?;
    Ok(head.card(entrants))
}
