//! Writing and reading tournaments, their entrants and their pairings.

use rusqlite::{Connection, Row, params};

use super::columns::Date;
use super::sql::{Sql, integer};
use super::tournaments::{EndedPairing, Entrant, FinalResult, Stage, StoredTournament, TournamentChange};
use super::{Length, Result, Store, StoreError, accounts};
use crate::protocol::{Name, Pairing, PlayerId, TournamentCode, TournamentPlan, TournamentStatus};
use crate::scoresheet::{Owner, Uptime};

/// How many are kept that were cancelled before any match.
const UNPLAYED_KEPT: i64 = 1000;

impl Store {
    pub(crate) async fn create_tournament(
        &self,
        organiser: PlayerId,
        plan: &TournamentPlan,
    ) -> Result<StoredTournament> {
        let open_for = plan.starts_in.unwrap_or(TournamentPlan::LONGEST_OPEN);
        let plan = serde_json::to_string(plan)?;
        let config = self.config();
        let code = TournamentCode::random();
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
                "INSERT INTO tournaments (code, organiser, plan, created, open_until, status)
                 VALUES (?, ?, ?, ?, ?, 'open')",
                params![code, organiser, plan, Date::now(), tx.now.uptime + open_for],
            )?;
            accounts::mark_played(tx, organiser)?;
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

    /// Without its pairings.
    pub(crate) async fn tournament_members(&self, code: TournamentCode) -> Result<StoredTournament> {
        self.read(move |db| {
            let head = load_head(db, code)?.ok_or(StoreError::OutOfStep)?;
            Ok(StoredTournament { entrants: load_entrants(db, code)?, ..head })
        })
        .await
    }

    pub(crate) async fn unfinished_tournaments(&self) -> Result<Vec<StoredTournament>> {
        self.read(|db| {
            let codes = db.values("SELECT code FROM tournaments WHERE ended IS NULL", [])?;
            codes.into_iter().filter_map(|code| load(db, code).transpose()).collect()
        })
        .await
    }

    /// Asked only while no match of the tournament is being started.
    pub(crate) async fn ended_pairings(&self, code: TournamentCode) -> Result<Vec<EndedPairing>> {
        let sql = r#"SELECT match_code, reason, winner,
                         (SELECT count(*) FROM json_each(lines) WHERE value ->> 1 GLOB 'move 0 *'),
                         (SELECT count(*) FROM json_each(lines) WHERE value ->> 1 GLOB 'move 1 *')
                     FROM pairings LEFT JOIN matches ON matches.code = match_code
                     LEFT JOIN results ON results.match_id = matches.id
                     LEFT JOIN finished_logs ON finished_logs.match_id = matches.id
                     WHERE pairings.tournament = ?1 AND result IS NULL AND (matches.id IS NULL OR results.id IS NOT NULL)"#;
        let ended = |row: &Row<'_>| {
            let (id, reason, winner, first, second): (_, _, _, u32, u32) = row.try_into()?;
            Ok(EndedPairing { id, reason, winner, moves: [first as usize, second as usize] })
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
            for (index, entrant) in change.entrants {
                save_entrant(tx, code, index, entrant)?;
            }
            for Pairing { id, players: [first, second], .. } in change.paired {
                let sql = "INSERT INTO pairings (tournament, match_code, first, second) VALUES (?, ?, ?, ?)";
                tx.run(sql, params![code, id, integer(first), integer(second)])?;
            }
            for Pairing { id, result, is_forfeited, .. } in change.settled {
                let sql = "UPDATE pairings SET result = ?2, forfeited = ?3 WHERE match_code = ?1";
                tx.run(sql, params![id, result, is_forfeited])?;
            }
            for id in change.forgotten {
                tx.run("DELETE FROM pairings WHERE match_code = ?1", [id])?;
            }
            Ok(())
        })
        .await
    }
}

fn save_entrant(db: &Connection, code: TournamentCode, index: usize, entrant: Entrant) -> Result<()> {
    let account = entrant.owner.player();
    // Guests' names are not unique, so a guest's entry has a name of its own.
    let name = entrant.owner.is_guest().then_some(entrant.name);
    let result = entrant.result;
    db.run(
        "INSERT OR REPLACE INTO entrants
             (tournament, number, account, name, entry, rank, points, tie_break, annulled, ended)
         VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, (SELECT ended FROM tournaments WHERE code = ?1 AND ?10))",
        params![
            code,
            integer(index),
            account,
            name,
            entrant.entry,
            result.map(|result| integer(result.rank)),
            result.map(|result| result.points),
            result.map(|result| result.tie_break),
            result.is_some_and(|result| result.is_annulled),
            result.is_some_and(|result| result.is_placing),
        ],
    )?;
    account.map_or(Ok(()), |account| accounts::mark_played(db, account))
}

/// Without its entrants and pairings.
pub(super) fn load_head(db: &Connection, code: TournamentCode) -> Result<Option<StoredTournament>> {
    let sql = "SELECT plan, accounts.id, name, open_until, status, ends, ended
               FROM tournaments LEFT JOIN accounts ON accounts.id = organiser WHERE code = ?1";
    type Head =
        (String, Option<PlayerId>, Option<Name>, Uptime, TournamentStatus, Option<Uptime>, Option<Date>);
    let Some(head) = db.maybe(sql, [code], |row| Head::try_from(row))? else { return Ok(None) };
    let (plan, organiser, name, open_until, status, ends, ended) = head;
    Ok(Some(StoredTournament {
        code,
        plan: serde_json::from_str(&plan)?,
        organiser,
        organiser_name: name.unwrap_or_else(Name::deleted),
        open_until,
        stage: Stage { status, ends, ended: ended.map(|Date(ended)| ended) },
        entrants: Vec::new(),
        pairings: Vec::new(),
    }))
}

fn load(db: &Connection, code: TournamentCode) -> Result<Option<StoredTournament>> {
    let Some(head) = load_head(db, code)? else { return Ok(None) };
    let sql =
        "SELECT match_code, first, second, result, forfeited FROM pairings WHERE tournament = ?1 ORDER BY id";
    let pairings = db.all(sql, [code], |row| {
        let (id, first, second, result, is_forfeited): (_, u16, u16, _, _) = row.try_into()?;
        Ok(Pairing { id, players: [first.into(), second.into()], result, is_forfeited })
    })?;
    Ok(Some(StoredTournament { entrants: load_entrants(db, code)?, pairings, ..head }))
}

fn load_entrants(db: &Connection, code: TournamentCode) -> Result<Vec<Entrant>> {
    let sql = "SELECT iif(entrants.name IS NULL, accounts.id, account), coalesce(entrants.name, accounts.name), entry,
                      rank, points, tie_break, annulled, ended IS NOT NULL
               FROM entrants LEFT JOIN accounts ON accounts.id = account WHERE tournament = ?1 ORDER BY number";
    Ok(db.all(sql, [code], entrant_at)?)
}

fn entrant_at(row: &Row<'_>) -> rusqlite::Result<Entrant> {
    let owner = row.get::<_, Option<PlayerId>>(0)?.map_or(Owner::Deleted, Owner::Account);
    let name = row.get::<_, Option<Name>>(1)?.unwrap_or_else(Name::deleted);
    let result = match row.get::<_, Option<u16>>(3)? {
        Some(rank) => Some(FinalResult {
            rank: rank.into(),
            points: row.get(4)?,
            tie_break: row.get(5)?,
            is_annulled: row.get(6)?,
            is_placing: row.get(7)?,
        }),
        None => None,
    };
    Ok(Entrant { owner, name, entry: row.get(2)?, result })
}
