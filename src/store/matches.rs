//! Storing a match step by step, and loading it again.

use rusqlite::{Connection, params};

use super::columns::Date;
use super::match_rows::{self, MatchRow, StoredMatch, find, load, setup};
use super::sql::{Sql, integer};
use super::{Length, Result, Store, StoreError, Tx, accounts, mail, settlement};
use crate::games::Seat;
use crate::protocol::{MatchId, MatchSummary, RatingChange, Terms};
use crate::scoresheet::{Ending, LogLine, Owner, Setup, Uptime};

/// In entries, each of which takes about 20 bytes.
const LONG_LOG: i64 = 2000;

/// One step of a match. All of it is stored, or none.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Progress {
    /// The place of `lines[0]` in the log. A step that does not follow on from the stored log is refused, so
    /// none can be counted twice.
    pub(crate) first_index: usize,
    pub(crate) lines: Vec<LogLine>,
    pub(crate) turn: Option<Seat>,
    pub(crate) last_move: Uptime,
    /// A round against the computer was thrown away: one loss on that record.
    pub(crate) forfeit: bool,
    pub(crate) ending: Option<Ending>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Unfinished {
    pub(crate) setup: Setup,
    pub(crate) turn: Option<Seat>,
    pub(crate) last_move: Uptime,
}

impl Store {
    /// A stored invitation with the match's id is used up in the same transaction.
    pub(crate) async fn create_match(&self, setup: &Setup, progress: Progress) -> Result<()> {
        let setup = setup.clone();
        let quick_wins = self.config().play.quick_wins_rated;
        self.write(move |tx| {
            mail::remove_invitation(tx, setup.id)?;
            advance(tx, insert(tx, &setup)?, &progress, quick_wins).map(drop)
        })
        .await
    }

    /// Stores a step, and with an ending the result, the ratings and the records.
    pub(crate) async fn record(&self, id: MatchId, progress: Progress) -> Result<Vec<RatingChange>> {
        let quick_wins = self.config().play.quick_wins_rated;
        self.write(move |tx| advance(tx, find(tx, id)?.ok_or(StoreError::OutOfStep)?, &progress, quick_wins))
            .await
    }

    /// A match without its log. It has a summary once it is over.
    pub(crate) async fn match_outline(&self, id: MatchId) -> Result<Option<(Setup, Option<MatchSummary>)>> {
        self.read(move |db| {
            let Some(row) = find(db, id)? else { return Ok(None) };
            let is_over: bool =
                db.value("SELECT EXISTS (SELECT 1 FROM finished_logs WHERE match_id = ?1)", [row])?;
            let setup = setup(db, row)?;
            let summary = is_over.then(|| match_rows::summary(db, row, &setup, None)).transpose()?;
            Ok(Some((setup, summary)))
        })
        .await
    }

    /// A log can be very long, so `digest` is given it off the runtime's threads.
    pub(crate) async fn read_match<T: Send + 'static>(
        &self,
        id: MatchId,
        digest: impl FnOnce(StoredMatch) -> T + Send + 'static,
    ) -> Result<Option<T>> {
        self.read_match_unless(id, || None, digest).await
    }

    /// The log is not read if, once its turn has come, the answer is `known`.
    pub(crate) async fn read_match_unless<T: Send + 'static>(
        &self,
        id: MatchId,
        known: impl FnOnce() -> Option<T> + Send + 'static,
        digest: impl FnOnce(StoredMatch) -> T + Send + 'static,
    ) -> Result<Option<T>> {
        let sql = "SELECT EXISTS (SELECT 1 FROM finished_logs WHERE match_id = id AND octet_length(lines) > 20 * ?2)
                       OR EXISTS (SELECT 1 FROM log_lines WHERE match_id = id AND number > ?2)
                   FROM matches WHERE code = ?1";
        let is_long =
            self.read(move |db| Ok(db.maybe(sql, params![id, LONG_LOG], |row| row.get(0))?)).await?;
        let length = if is_long == Some(true) { Length::Long } else { Length::Short };
        self.read_of(length, move |db| match known() {
            None => find(db, id)?.map(|row| load(db, row).map(digest)).transpose(),
            answer => Ok(answer),
        })
        .await
    }

    /// Oldest first.
    pub(crate) async fn unfinished(&self) -> Result<Vec<Unfinished>> {
        self.read(|db| {
            db.all("SELECT match_id, turn, last_move FROM in_play ORDER BY match_id", [], |row| {
                Ok(Unfinished { setup: setup(db, row.get(0)?)?, turn: row.get(1)?, last_move: row.get(2)? })
            })
            .map_err(StoreError::from)
        })
        .await
    }
}

fn insert(db: &Connection, setup: &Setup) -> Result<MatchRow> {
    let Terms { game, size, to, clock, days, keep_start, private, stakes, tournament, unlisted } =
        setup.terms;
    let Setup { id, tossed, join_code, origin, .. } = setup;
    let (seconds, increment) = clock.map(|clock| (clock.seconds, clock.increment)).unzip();
    db.run(
        "INSERT INTO matches (code, game, size, first_to, clock_seconds, clock_increment, keep_start, private,
                              tossed, join_code, started, stakes, origin, days, tournament, unlisted)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (id, game, size, to, seconds, increment, keep_start, private, tossed, join_code, Date::now(), stakes, origin, days, tournament, unlisted),
    )?;
    let row = db.last_insert_rowid();
    db.run("INSERT INTO in_play (match_id, lines, last_move) VALUES (?1, 0, 0)", [row])?;
    for (number, seat) in setup.all_seats().zip(&setup.seats) {
        let (owner, level) = match seat.owner {
            Owner::Account(_) | Owner::Deleted => ("account", None),
            Owner::Computer(level) => ("computer", Some(level)),
        };
        let account = seat.owner.player();
        account.map_or(Ok(()), |account| accounts::must_exist(db, account))?;
        let name = (seat.local || owner != "account").then_some(&seat.name);
        db.run(
            "INSERT INTO seats (match_id, seat, owner, account, level, local, name, mark)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            params![row, number, owner, account, level, seat.local, name, seat.mark],
        )?;
        account.map_or(Ok(()), |account| accounts::mark_played(db, account))?;
    }
    Ok(row)
}

fn advance(db: &Tx<'_>, row: MatchRow, progress: &Progress, quick_wins: usize) -> Result<Vec<RatingChange>> {
    let first = integer(progress.first_index);
    let in_step = db.run(
        "UPDATE in_play SET lines = lines + ?3, turn = ?4, last_move = ?5 WHERE match_id = ?1 AND lines = ?2",
        params![row, first, integer(progress.lines.len()), progress.turn, progress.last_move],
    )?;
    if in_step == 0 {
        return Err(StoreError::OutOfStep);
    }
    for (number, line) in (first..).zip(&progress.lines) {
        db.run(
            "INSERT INTO log_lines (match_id, number, at, text) VALUES (?, ?, ?, ?)",
            params![row, number, line.at, line.text],
        )?;
    }
    if progress.forfeit {
        settlement::forfeit(db, &setup(db, row)?)?;
    }
    let Some(ending) = &progress.ending else { return Ok(Vec::new()) };
    db.run(
        "INSERT INTO finished_logs (match_id, lines)
         SELECT ?1, json_group_array(json_array(at, text) ORDER BY number) FROM log_lines WHERE match_id = ?1",
        [row],
    )?;
    db.run("DELETE FROM in_play WHERE match_id = ?1", [row])?;
    settlement::settle(db, row, &setup(db, row)?, ending, quick_wins)
}
