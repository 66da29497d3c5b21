//! Writing and reading tournaments, their entrants and their pairings.

use rusqlite::{Connection, Row, params};

use super::columns::Date;
use super::sql::{Sql, integer};
use super::tournaments::{
    Bye, EndedPairing, Entrant, FinalResult, Stage, StoredTournament, TournamentChange,
};
use super::{Length, Result, Store, StoreError, accounts};
use crate::protocol::{Name, Pairing, PlayerId, Rounds, TournamentCode, TournamentPlan};
use crate::scoresheet::Owner;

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
    pub(crate) async fn tournament_members(&self, code: TournamentCode) -> Result<Option<StoredTournament>> {
        self.read(move |db| {
            let Some(head) = load_head(db, code)? else { return Ok(None) };
            Ok(Some(StoredTournament { entrants: load_entrants(db, code)?, ..head }))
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
            if let Some(stage) = change.stage {
                save_stage(tx, code, stage)?;
            }
            for (index, entrant) in change.entrants {
                save_entrant(tx, code, index, entrant)?;
            }
            for Pairing { id, round, players, result, is_forfeited } in change.paired {
                let [first, second] = players.map(integer);
                tx.run(
                    "INSERT INTO pairings (tournament, match_code, round, first, second, result, forfeited)
                     VALUES (?, ?, ?, ?, ?, ?, ?)",
                    params![code, id, round.map(integer), first, second, result, is_forfeited],
                )?;
            }
            if let Some(Bye { round, entrant }) = change.bye {
                let sql = "INSERT INTO pairings (tournament, round, first, result) VALUES (?, ?, ?, 'first')";
                tx.run(sql, params![code, integer(round), integer(entrant)])?;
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

fn save_stage(db: &Connection, code: TournamentCode, stage: Stage) -> Result<()> {
    let Stage { status, ends, ended, is_closed, rounds } = stage;
    db.run(
        "UPDATE tournaments SET status = ?2, ends = ?3, ended = ?4, closed = ?5, round = ?6, rounds = ?7, early_end = ?8
         WHERE code = ?1",
        params![
            code,
            status,
            ends,
            ended.map(Date),
            is_closed,
            rounds.map(|rounds| integer(rounds.current)),
            rounds.map(|rounds| integer(rounds.total)),
            rounds.and_then(|rounds| rounds.early_end),
        ],
    )?;
    Ok(())
}

fn save_entrant(db: &Connection, code: TournamentCode, index: usize, entrant: Entrant) -> Result<()> {
    let account = entrant.owner.player();
    let level = if let Owner::Computer(level) = entrant.owner { Some(level) } else { None };
    // Guests' names are not unique, so a guest's entry has a name of its own, as the computer's has.
    let name = (entrant.owner.is_guest() || level.is_some()).then_some(entrant.name);
    let result = entrant.result;
    db.run(
        "INSERT OR REPLACE INTO entrants
             (tournament, number, account, name, entry, rank, points, tie_break, annulled, ended, level, name_fixed)
         VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, (SELECT ended FROM tournaments WHERE code = ?1 AND ?10), ?11, ?12)",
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
            level,
            entrant.is_name_fixed,
        ],
    )?;
    account.map_or(Ok(()), |account| accounts::mark_played(db, account))
}

/// Without its entrants and pairings.
pub(super) fn load_head(db: &Connection, code: TournamentCode) -> Result<Option<StoredTournament>> {
    let sql =
        "SELECT plan, accounts.id, name, open_until, status, ends, ended, closed, round, rounds, early_end
               FROM tournaments LEFT JOIN accounts ON accounts.id = organiser WHERE code = ?1";
    let head = |row: &Row<'_>| {
        let name: Option<Name> = row.get(2)?;
        Ok((row.get::<_, String>(0)?, row.get(1)?, name, row.get(3)?, stage_at(row)?))
    };
    let Some((plan, organiser, name, open_until, stage)) = db.maybe(sql, [code], head)? else {
        return Ok(None);
    };
    Ok(Some(StoredTournament {
        code,
        plan: serde_json::from_str(&plan)?,
        organiser,
        organiser_name: name.unwrap_or_else(Name::deleted),
        open_until,
        stage,
        entrants: Vec::new(),
        pairings: Vec::new(),
        byes: Vec::new(),
    }))
}

fn stage_at(row: &Row<'_>) -> rusqlite::Result<Stage> {
    let early_end = row.get("early_end")?;
    let rounds = Option::<u16>::zip(row.get("round")?, row.get::<_, Option<u16>>("rounds")?);
    Ok(Stage {
        status: row.get("status")?,
        ends: row.get("ends")?,
        ended: row.get::<_, Option<Date>>("ended")?.map(|Date(ended)| ended),
        is_closed: row.get("closed")?,
        rounds: rounds.map(|(current, total)| Rounds {
            current: current.into(),
            total: total.into(),
            early_end,
        }),
    })
}

fn load(db: &Connection, code: TournamentCode) -> Result<Option<StoredTournament>> {
    let Some(head) = load_head(db, code)? else { return Ok(None) };
    let sql = "SELECT match_code, round, first, second, result, forfeited FROM pairings
               WHERE tournament = ?1 AND second IS NOT NULL ORDER BY id";
    let pairings = db.all(sql, [code], |row| {
        let (id, round, first, second, result, is_forfeited): (_, Option<u16>, u16, u16, _, _) =
            row.try_into()?;
        Ok(Pairing {
            id,
            round: round.map(usize::from),
            players: [first.into(), second.into()],
            result,
            is_forfeited,
        })
    })?;
    let sql = "SELECT round, first FROM pairings WHERE tournament = ?1 AND second IS NULL ORDER BY id";
    let byes = db.all(sql, [code], |row| {
        let (round, entrant): (u16, u16) = row.try_into()?;
        Ok(Bye { round: round.into(), entrant: entrant.into() })
    })?;
    Ok(Some(StoredTournament { entrants: load_entrants(db, code)?, pairings, byes, ..head }))
}

fn load_entrants(db: &Connection, code: TournamentCode) -> Result<Vec<Entrant>> {
    let sql = "SELECT iif(entrants.name IS NULL, accounts.id, account), coalesce(entrants.name, accounts.name), entry,
                      rank, points, tie_break, annulled, ended IS NOT NULL, level, name_fixed, coalesce(bot, 0)
               FROM entrants LEFT JOIN accounts ON accounts.id = account WHERE tournament = ?1 ORDER BY number";
    Ok(db.all(sql, [code], entrant_at)?)
}

fn entrant_at(row: &Row<'_>) -> rusqlite::Result<Entrant> {
    let owner = match (row.get(0)?, row.get(8)?) {
        (Some(account), _) => Owner::Account(account),
        (None, level) => Option::map_or(level, Owner::Deleted, Owner::Computer),
    };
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
    Ok(Entrant { owner, name, is_name_fixed: row.get(9)?, is_bot: row.get(10)?, entry: row.get(2)?, result })
}
