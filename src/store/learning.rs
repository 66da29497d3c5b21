//! Players' lessons and puzzles, the puzzles' own ratings, and how many solved each day's.

use std::collections::{HashMap, HashSet};

use rusqlite::{Connection, params};

use super::sql::Sql;
use super::{Result, Store, accounts};
use crate::learning::{Day, Learner, Lesson, Puzzle, PuzzleId, PuzzleResult, Strength};
use crate::protocol::PlayerId;

impl Store {
    pub(crate) async fn finish_lesson(&self, account: PlayerId, lesson: &'static Lesson) -> Result<Learner> {
        self.write(move |tx| {
            let mut learner = learner(tx, account)?;
            learner.finish(lesson);
            save(tx, account, &learner).map(|()| learner)
        })
        .await
    }

    /// Gives the player before and after.
    pub(crate) async fn record_puzzle(
        &self,
        account: PlayerId,
        puzzle: &'static Puzzle,
        day: Option<Day>,
        result: PuzzleResult,
    ) -> Result<[Learner; 2]> {
        self.write(move |tx| {
            accounts::must_exist(tx, account)?;
            let sql = "INSERT OR IGNORE INTO puzzles_tried (account, puzzle) VALUES (?, ?)";
            let is_first = tx.run(sql, params![account, puzzle.id])? > 0;
            let strength = if is_first { Some(strength(tx, puzzle)?) } else { None };
            let before = learner(tx, account)?;
            let mut after = before.clone();
            let puzzles_strength = after.record(result, strength, day);
            // Anybody can be many guests, so a guest's try does not move the puzzle's rating.
            if let Some(Strength { rating, deviation, volatility }) = puzzles_strength.filter(|_| !account.is_guest()) {
                tx.run(
                    "INSERT OR REPLACE INTO puzzle_ratings (puzzle, rating, deviation, volatility) VALUES (?, ?, ?, ?)",
                    params![puzzle.id, rating, deviation, volatility],
                )?;
            }
            save(tx, account, &after).map(|()| [before, after])
        })
        .await
    }

    /// The puzzles that an account has tried, and every rating that is no longer a puzzle's first.
    pub(crate) async fn puzzle_choices(
        &self,
        account: PlayerId,
    ) -> Result<(HashSet<PuzzleId>, HashMap<PuzzleId, i32>)> {
        self.read(move |db| {
            let tried = db.values("SELECT puzzle FROM puzzles_tried WHERE account = ?1", [account])?;
            let ratings: Vec<(_, _)> =
                db.all("SELECT puzzle, CAST(rating AS INTEGER) FROM puzzle_ratings", [], |row| {
                    row.try_into()
                })?;
            Ok((HashSet::from_iter(tried), HashMap::from_iter(ratings)))
        })
        .await
    }

    /// Gives the new count.
    pub(crate) async fn add_solver(&self, day: Day) -> Result<u32> {
        let sql = "INSERT INTO daily_solvers (day, solvers) VALUES (?1, 1)
                   ON CONFLICT DO UPDATE SET solvers = solvers + 1 RETURNING solvers";
        self.write(move |tx| Ok(tx.value(sql, [day.0])?)).await
    }

    pub(crate) async fn solvers(&self, day: Day) -> Result<u32> {
        let sql = "SELECT coalesce(max(solvers), 0) FROM daily_solvers WHERE day = ?1";
        self.read(move |db| Ok(db.value(sql, [day.0])?)).await
    }
}

fn strength(db: &Connection, puzzle: &Puzzle) -> Result<Strength> {
    let sql = "SELECT rating, deviation, volatility FROM puzzle_ratings WHERE puzzle = ?1";
    let stored = db.maybe(sql, [puzzle.id], |row| {
        Ok(Strength { rating: row.get(0)?, deviation: row.get(1)?, volatility: row.get(2)? })
    })?;
    Ok(stored.unwrap_or_else(|| puzzle.first_strength()))
}

pub(super) fn learner(db: &Connection, account: PlayerId) -> Result<Learner> {
    let sql = "SELECT progress FROM learners WHERE account = ?1";
    let json: Option<String> = db.maybe(sql, [account], |row| row.get(0))?;
    Ok(json.map(|json| serde_json::from_str(&json)).transpose()?.unwrap_or_default())
}

/// Adds a guest's lessons and puzzles to those of another account.
pub(super) fn merge(db: &Connection, guest: PlayerId, into: PlayerId) -> Result<()> {
    db.run("UPDATE OR IGNORE puzzles_tried SET account = ?2 WHERE account = ?1", [guest, into])?;
    let tried_by_both = db.value("SELECT count(*) FROM puzzles_tried WHERE account = ?1", [guest])?;
    let mut merged = learner(db, into)?;
    merged.merge(learner(db, guest)?, tried_by_both);
    save(db, into, &merged)
}

fn save(db: &Connection, account: PlayerId, learner: &Learner) -> Result<()> {
    accounts::must_exist(db, account)?;
    let sql = "INSERT OR REPLACE INTO learners (account, progress) VALUES (?, ?)";
    db.run(sql, params![account, serde_json::to_string(learner)?])?;
    accounts::mark_played(db, account)
}
