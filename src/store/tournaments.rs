//! Tournaments, their entrants and their pairings.

use jiff::Timestamp;
use rusqlite::{Connection, Row, params};

use super::columns::Date;
use super::sql::{Sql, integer};
use super::{Length, Result, Store, StoreError, accounts};
use crate::games::Seat;
use crate::protocol::{
    AccountId, MatchId, Name, Pairing, PairingResult, Points, SeatCode, TournamentCode, TournamentPlan,
    TournamentStatus,
};
use crate::scoresheet::{Owner, Uptime};

/// How many are kept that were cancelled before any match.
const UNPLAYED_KEPT: i64 = 1000;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct StoredTournament {
    pub(crate) code: TournamentCode,
    pub(crate) plan: TournamentPlan,
    /// `None` once their account is deleted.
    pub(crate) organiser: Option<AccountId>,
    pub(crate) organiser_name: Name,
    pub(crate) created: Timestamp,
    pub(crate) stage: Stage,
    pub(crate) entrants: Vec<Entrant>,
    /// Oldest first. Each has an id.
    pub(crate) pairings: Vec<Pairing>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Stage {
    pub(crate) status: TournamentStatus,
    /// When an arena ends. It is an uptime, so a restart takes no minutes from it.
    pub(crate) ends: Option<Uptime>,
    pub(crate) ended: Option<Timestamp>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Entrant {
    /// A guest has one seat code for all their matches.
    pub(crate) owner: Owner,
    pub(crate) name: Name,
    pub(crate) entry: Entry,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Entry {
    Active,
    Paused,
    Withdrawn,
    /// By the organiser, after the start. They lose their points and their place.
    Removed,
    /// Before the start, so they were never part of it.
    Left,
    /// By the organiser, before the start. They cannot enter again.
    Barred,
}

impl Entry {
    /// They have a row in the standings.
    pub(crate) fn is_listed(self) -> bool {
        !matches!(self, Self::Left | Self::Barred)
    }

    /// They will be paired no more.
    pub(crate) fn is_out(self) -> bool {
        !matches!(self, Self::Active | Self::Paused)
    }
}

/// One step of a tournament. All of it is stored, or none.
#[derive(Clone, Debug, Default)]
pub(crate) struct TournamentChange {
    pub(crate) stage: Option<Stage>,
    /// By index; the one after the last adds an entrant.
    pub(crate) entrants: Vec<(usize, Entrant)>,
    pub(crate) paired: Vec<Pairing>,
    /// A result, or `None` to forget a pairing that does not count.
    pub(crate) settled: Vec<(MatchId, Option<PairingResult>)>,
    /// Each entrant's index, final rank and points. They come with the `stage` that ends it.
    pub(crate) placings: Vec<(usize, usize, Points)>,
}

/// A pairing whose match is no longer in play.
pub(crate) struct EndedPairing {
    pub(crate) id: MatchId,
    /// `None` if the match was never stored.
    pub(crate) result: Option<PairingResult>,
    /// Its loser ran out of time, or stayed away, without a single move.
    pub(crate) no_show: bool,
}

impl StoredTournament {
    pub(crate) fn apply(&mut self, change: TournamentChange) {
        self.stage = change.stage.unwrap_or(self.stage);
        for (index, entrant) in change.entrants {
            match self.entrants.get_mut(index) {
                Some(old) => *old = entrant,
                None => self.entrants.push(entrant),
            }
        }
        self.pairings.extend(change.paired);
        for (id, result) in change.settled {
            match (self.pairings.iter().rposition(|pairing| pairing.id == Some(id)), result) {
                (Some(index), Some(_)) => self.pairings[index].result = result,
                (Some(index), None) => drop(self.pairings.remove(index)),
                (None, _) => {}
            }
        }
    }
}

impl Store {
    pub(crate) async fn create_tournament(
        &self,
        organiser: AccountId,
        plan: &TournamentPlan,
    ) -> Result<StoredTournament> {
        let (plan, config, code) = (serde_json::to_string(plan)?, self.config(), TournamentCode::random());
        self.write(move |tx| {
            accounts::must_exist(tx, organiser)?;
            let sql = "SELECT count(*), count(*) FILTER (WHERE organiser = ?1) FROM tournaments WHERE ended IS NULL";
            let (all, own): (i64, i64) = tx.one(sql, [organiser], |row| row.try_into())?;
            if own >= integer(config.limits.tournaments_per_player) {
                let why = format!("You organise {own} tournaments, the limit. Cancel one, or let it finish.");
                return Err(StoreError::LimitReached(why));
            }
            if all >= integer(config.limits.tournaments) {
                let why = format!("The server has {all} tournaments, the limit. Try again later.");
                return Err(StoreError::LimitReached(why));
            }
            tx.run(
                "DELETE FROM tournaments WHERE id IN (SELECT id FROM tournaments WHERE status = 'cancelled'
                     AND NOT EXISTS (SELECT 1 FROM pairings WHERE tournament = code) ORDER BY id DESC LIMIT -1 OFFSET ?1)",
                [UNPLAYED_KEPT],
            )?;
            tx.run(
                "INSERT INTO tournaments (code, organiser, plan, created, status) VALUES (?, ?, ?, ?, 'open')",
                params![code, organiser, plan, Date::now()],
            )?;
            load(tx, code)?.ok_or(StoreError::OutOfStep)
        })
        .await
    }

    /// An arena can have very many pairings, so `digest` is given it off the runtime's threads.
    pub(crate) async fn tournament<T: Send + 'static>(
        &self,
        code: TournamentCode,
        digest: fn(StoredTournament) -> T,
    ) -> Result<Option<T>> {
        self.read_of(Length::Long, move |db| Ok(load(db, code)?.map(digest))).await
    }

    pub(crate) async fn unfinished_tournaments(&self) -> Result<Vec<StoredTournament>> {
        self.read(|db| {
            let codes = db.values("SELECT code FROM tournaments WHERE ended IS NULL", [])?;
            codes.into_iter().filter_map(|code| load(db, code).transpose()).collect()
        })
        .await
    }

    /// The unfinished tournament in which a guest has this seat code.
    pub(crate) async fn tournament_with_seat(&self, seat: SeatCode) -> Result<Option<TournamentCode>> {
        let sql = "SELECT code FROM entrants JOIN tournaments ON code = tournament
                   WHERE seat_code = ?1 AND tournaments.ended IS NULL";
        self.read(move |db| Ok(db.maybe(sql, [seat], |row| row.get(0))?)).await
    }

    /// Asked only while no match of the tournament is being started.
    pub(crate) async fn ended_pairings(&self, code: TournamentCode) -> Result<Vec<EndedPairing>> {
        let sql = r#"SELECT match_code, results.id IS NOT NULL, winner,
                         reason IN ('timeout', 'abandoned') AND instr(lines, '"move ' || (1 - winner) || ' ') = 0
                     FROM pairings LEFT JOIN matches ON matches.code = match_code
                     LEFT JOIN results ON results.match_id = matches.id
                     LEFT JOIN finished_logs ON finished_logs.match_id = matches.id
                     WHERE pairings.tournament = ?1 AND result IS NULL AND (matches.id IS NULL OR results.id IS NOT NULL)"#;
        let ended = |row: &Row<'_>| {
            let (id, is_over, winner, no_show): (_, bool, Option<Seat>, Option<bool>) = row.try_into()?;
            let result = match winner {
                Some(Seat::FIRST) => PairingResult::FirstWon,
                Some(_) => PairingResult::SecondWon,
                None => PairingResult::Drawn,
            };
            Ok(EndedPairing { id, result: is_over.then_some(result), no_show: no_show == Some(true) })
        };
        self.read(move |db| Ok(db.all(sql, [code], ended)?)).await
    }

    pub(crate) async fn change_tournament(
        &self,
        code: TournamentCode,
        change: TournamentChange,
    ) -> Result<()> {
        self.write(move |tx| {
            if let Some(Stage { status, ends, ended }) = change.stage {
                let sql = "UPDATE tournaments SET status = ?2, ends = ?3, ended = ?4 WHERE code = ?1";
                tx.run(sql, params![code, status, ends, ended.map(Date)])?;
            }
            for (index, Entrant { owner, name, entry }) in change.entrants {
                let (account, seat_code, name) = match owner {
                    Owner::Account(account) => (Some(account), None, None),
                    Owner::Guest(seat_code) => (None, Some(seat_code), Some(name)),
                    Owner::Computer(_) | Owner::Deleted => (None, None, None),
                };
                tx.run(
                    "INSERT OR REPLACE INTO entrants (tournament, number, account, seat_code, name, entry)
                     VALUES (?, ?, ?, ?, ?, ?)",
                    params![code, integer(index), account, seat_code, name, entry],
                )?;
            }
            for Pairing { id, players: [first, second], .. } in change.paired {
                let sql = "INSERT INTO pairings (tournament, match_code, first, second) VALUES (?, ?, ?, ?)";
                tx.run(sql, params![code, id, integer(first), integer(second)])?;
            }
            for (id, result) in change.settled {
                match result {
                    Some(result) => {
                        tx.run("UPDATE pairings SET result = ?2 WHERE match_code = ?1", params![id, result])
                    }
                    None => tx.run("DELETE FROM pairings WHERE match_code = ?1", [id]),
                }?;
            }
            for (index, rank, points) in change.placings {
                let sql = "UPDATE entrants SET rank = ?3, points = ?4, ended = (SELECT ended FROM tournaments WHERE code = ?1)
                           WHERE tournament = ?1 AND number = ?2";
                tx.run(sql, params![code, integer(index), integer(rank), points])?;
            }
            Ok(())
        })
        .await
    }
}

/// Without its entrants and pairings.
pub(super) fn load_head(db: &Connection, code: TournamentCode) -> Result<Option<StoredTournament>> {
    let sql = "SELECT plan, accounts.id, name, created, status, ends, ended
               FROM tournaments LEFT JOIN accounts ON accounts.id = organiser WHERE code = ?1";
    type Head =
        (String, Option<AccountId>, Option<Name>, Date, TournamentStatus, Option<Uptime>, Option<Date>);
    let Some(head) = db.maybe(sql, [code], |row| Head::try_from(row))? else { return Ok(None) };
    let (plan, organiser, name, Date(created), status, ends, ended) = head;
    Ok(Some(StoredTournament {
        code,
        plan: serde_json::from_str(&plan)?,
        organiser,
        organiser_name: name.unwrap_or_else(Name::deleted),
        created,
        stage: Stage { status, ends, ended: ended.map(|Date(ended)| ended) },
        entrants: Vec::new(),
        pairings: Vec::new(),
    }))
}

fn load(db: &Connection, code: TournamentCode) -> Result<Option<StoredTournament>> {
    let Some(head) = load_head(db, code)? else { return Ok(None) };
    let entrants = db.all(
        "SELECT accounts.id, seat_code, coalesce(entrants.name, accounts.name), entry
         FROM entrants LEFT JOIN accounts ON accounts.id = account WHERE tournament = ?1 ORDER BY number",
        [code],
        |row| {
            let (account, seat_code, name, entry): (Option<_>, Option<_>, Option<_>, _) = row.try_into()?;
            let owner = account.map(Owner::Account).or(seat_code.map(Owner::Guest)).unwrap_or(Owner::Deleted);
            Ok(Entrant { owner, name: name.unwrap_or_else(Name::deleted), entry })
        },
    )?;
    let sql = "SELECT match_code, first, second, result FROM pairings WHERE tournament = ?1 ORDER BY id";
    let pairings = db.all(sql, [code], |row| {
        let (id, first, second, result): (_, u16, u16, _) = row.try_into()?;
        Ok(Pairing { id, players: [first.into(), second.into()], result })
    })?;
    Ok(Some(StoredTournament { entrants, pairings, ..head }))
}
