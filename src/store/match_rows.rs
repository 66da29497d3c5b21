//! Reading one match from its rows: its setup, its log and its result.

use rusqlite::{Connection, Row};

use super::Result;
use super::columns::Date;
use super::sql::Sql;
use crate::games::Seat;
use crate::protocol::{
    Clock, Decision, MatchId, MatchSummary, Name, Outcome, PairingResult, Rating, RatingChange, Reason, Terms,
};
use crate::scoresheet::{LogLine, Owner, SeatSetup, Setup, Uptime};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct StoredMatch {
    pub(crate) setup: Setup,
    pub(crate) log: Vec<LogLine>,
    /// Once it is over.
    pub(crate) summary: Option<MatchSummary>,
}

/// A match's `id` in the database. Players see only its code.
pub(super) type MatchRow = i64;

pub(super) fn find(db: &Connection, id: MatchId) -> Result<Option<MatchRow>> {
    Ok(db.maybe("SELECT id FROM matches WHERE code = ?1", [id], |row| row.get(0))?)
}

pub(super) fn load(db: &Connection, row: MatchRow) -> Result<StoredMatch> {
    let setup = setup(db, row)?;
    let finished: Option<String> =
        db.maybe("SELECT lines FROM finished_logs WHERE match_id = ?1", [row], |row| row.get(0))?;
    let Some(lines) = finished else {
        let log =
            db.all("SELECT at, text FROM log_lines WHERE match_id = ?1 ORDER BY number", [row], |row| {
                Ok(LogLine { at: row.get(0)?, text: row.get(1)? })
            })?;
        return Ok(StoredMatch { setup, log, summary: None });
    };
    let lines: Vec<(u64, String)> = serde_json::from_str(&lines)?;
    let log = lines.into_iter().map(|(at, text)| LogLine { at: Uptime(at), text }).collect();
    Ok(StoredMatch { summary: Some(summary(db, row, &setup, None)?), setup, log })
}

pub(super) fn setup(db: &Connection, row: MatchRow) -> rusqlite::Result<Setup> {
    // A seat whose owner is `guest` belonged to a guest who has since been removed, and has kept their name.
    let seats = db.all(
        "SELECT iif(owner = 'guest', seats.account, accounts.id), level, local, coalesce(seats.name, accounts.name), mark
         FROM seats LEFT JOIN accounts ON accounts.id = seats.account WHERE match_id = ?1 ORDER BY seat",
        [row],
        seat_setup,
    )?;
    db.one(
        "SELECT code, game, size, first_to, clock_seconds, clock_increment, keep_start, private, tossed, join_code,
                stakes, origin, days, tournament, unlisted
         FROM matches WHERE id = ?1",
        [row],
        |row| {
            let clock = Option::zip(row.get(4)?, row.get(5)?);
            let terms = Terms {
                game: row.get(1)?,
                size: row.get(2)?,
                to: row.get(3)?,
                clock: clock.map(|(seconds, increment)| Clock { seconds, increment }),
                keep_start: row.get(6)?,
                private: row.get(7)?,
                stakes: row.get(10)?,
                days: row.get(12)?,
                tournament: row.get(13)?,
                unlisted: row.get(14)?,
            };
            Ok(Setup { id: row.get(0)?, terms, seats, tossed: row.get(8)?, join_code: row.get(9)?, origin: row.get(11)? })
        },
    )
}

fn seat_setup(row: &Row<'_>) -> rusqlite::Result<SeatSetup> {
    let owner = match (row.get(0)?, row.get(1)?) {
        (Some(account), _) => Owner::Account(account),
        (None, Some(level)) => Owner::Computer(level),
        (None, None) => Owner::Deleted,
    };
    let name = row.get::<_, Option<Name>>(3)?.unwrap_or_else(Name::deleted);
    Ok(SeatSetup { owner, local: row.get(2)?, name, mark: row.get(4)? })
}

pub(super) fn summary(
    db: &Connection,
    row: MatchRow,
    setup: &Setup,
    own_seat: Option<Seat>,
) -> Result<MatchSummary> {
    let mut ratings = Vec::new();
    let score = db.all(
        "SELECT seat, score, rating_before, provisional_before, rating_after, provisional_after
         FROM seats WHERE match_id = ?1 ORDER BY seat",
        [row],
        |row| {
            if let Some(points) = row.get(2)? {
                let before = Rating { points, provisional: row.get(3)? };
                let after = Rating { points: row.get(4)?, provisional: row.get(5)? };
                ratings.push(RatingChange { seat: row.get(0)?, before, after });
            }
            row.get(1)
        },
    )?;
    let (Date(ended), winner, reason, counted, hinted, is_removal) = db.one(
        "SELECT ended, winner, reason, counted, hinted, removal FROM results WHERE match_id = ?1",
        [row],
        |row| row.try_into(),
    )?;
    let ruling = if reason == Reason::Aborted { ruling(db, setup.id)? } else { None };
    Ok(MatchSummary {
        id: setup.id,
        terms: setup.terms,
        seats: setup.seats.iter().map(SeatSetup::info).collect(),
        score,
        outcome: Outcome { winner, reason, counted, ratings, ruling, is_removal },
        hinted,
        ended,
        own_seat,
    })
}

/// The result that an aborted match has in its tournament. Only an organiser can have given it a winner or a draw.
fn ruling(db: &Connection, id: MatchId) -> Result<Option<Decision>> {
    let result = db.maybe("SELECT result FROM pairings WHERE match_code = ?1", [id], |row| row.get(0))?;
    Ok(match result.flatten() {
        Some(PairingResult::FirstWon) => Some(Decision::Win(Seat::FIRST)),
        Some(PairingResult::SecondWon) => Some(Decision::Win(Seat::FIRST.other())),
        Some(PairingResult::Drawn) => Some(Decision::Draw),
        Some(PairingResult::BothLost) | None => None,
    })
}
