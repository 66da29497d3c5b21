//! Players' lessons, puzzles and reviewed mistakes, and the puzzles' own ratings.

use rusqlite::{Connection, params};

use super::sql::Sql;
use super::{Result, Store, accounts};
use crate::games::{GameKind, Theme};
use crate::learning::{
    Day, Failure, Learner, Lesson, Puzzle, PuzzleHistory, PuzzleId, PuzzleResult, Strength, ThemeResults,
};
use crate::protocol::{MatchId, PlayerId, PuzzleMode};

/// How many rows of `reviewed_mistakes` an account keeps. Older ones say little about how it plays now.
const MISTAKE_ROWS_KEPT: u32 = 200;

impl Store {
    pub(crate) async fn learner(&self, account: PlayerId) -> Result<Learner> {
        self.read(move |db| learner(db, account)).await
    }

    pub(crate) async fn finish_lesson(&self, account: PlayerId, lesson: &'static Lesson) -> Result<Learner> {
        self.write(move |tx| {
            let mut learner = learner(tx, account)?;
            learner.finish(lesson);
            save(tx, account, &learner).map(|()| learner)
        })
        .await
    }

    /// Stores what a player did at a puzzle `today`. Gives the player before and after.
    pub(crate) async fn record_puzzle(
        &self,
        account: PlayerId,
        puzzle: &'static Puzzle,
        mode: PuzzleMode,
        result: PuzzleResult,
        today: Day,
    ) -> Result<[Learner; 2]> {
        self.write(move |tx| {
            accounts::must_exist(tx, account)?;
            let before = learner(tx, account)?;
            let is_first = record_try(tx, account, puzzle.id, result)?;
            if !matches!(mode, PuzzleMode::Daily(day) if before.has_solved(day)) {
                record_failure(tx, account, puzzle.id, mode, result, today)?;
            }
            let mut after = before.clone();
            if let PuzzleMode::Run(run) = mode {
                after.record_run(run);
            } else {
                let strength = if is_first { Some(strength(tx, puzzle)?) } else { None };
                let day = if let PuzzleMode::Daily(day) = mode { Some(day) } else { None };
                // Anybody can be many guests, so a guest's try does not move the puzzle's rating.
                if let Some(moved) = after.record(result, strength, day).filter(|_| !account.is_guest()) {
                    tx.run(
                        "INSERT OR REPLACE INTO puzzle_ratings (puzzle, rating, deviation, volatility)
                         VALUES (?, ?, ?, ?)",
                        params![puzzle.id, moved.rating, moved.deviation, moved.volatility],
                    )?;
                }
            }
            save(tx, account, &after).map(|()| [before, after])
        })
        .await
    }

    pub(crate) async fn puzzle_history(&self, account: PlayerId) -> Result<PuzzleHistory> {
        self.read(move |db| {
            let tried = db.values("SELECT puzzle FROM puzzles_tried WHERE account = ?1", [account])?;
            let failed = db.all(
                "SELECT puzzle, failed_on, solved_since FROM puzzles_tried WHERE account = ?1 AND failed_on IS NOT NULL
                 ORDER BY failed_on, puzzle",
                [account],
                |row| Ok(Failure { puzzle: row.get(0)?, day: Day(row.get(1)?), is_solved_since: row.get(2)? }),
            )?;
            let sql = "SELECT puzzle, CAST(rating AS INTEGER) FROM puzzle_ratings";
            let ratings: Vec<(_, _)> = db.all(sql, [], |row| row.try_into())?;
            Ok(PuzzleHistory {
                tried: tried.into_iter().collect(),
                failed,
                ratings: ratings.into_iter().collect(),
            })
        })
        .await
    }

    /// Stores the theme of each mistake that a review found in one of the account's own rounds. It replaces what an
    /// earlier review of that round found.
    pub(crate) async fn record_mistakes(
        &self,
        account: PlayerId,
        id: MatchId,
        round: u32,
        themes: Vec<&'static Theme>,
    ) -> Result<()> {
        self.write(move |tx| {
            accounts::must_exist(tx, account)?;
            let sql = "DELETE FROM reviewed_mistakes WHERE account = ?1 AND match_code = ?2 AND round = ?3";
            tx.run(sql, params![account, id.as_str(), round])?;
            for theme in &themes {
                tx.run(
                    "INSERT INTO reviewed_mistakes (account, match_code, round, game, theme) VALUES (?, ?, ?, ?, ?)",
                    params![account, id.as_str(), round, theme.game, theme.id],
                )?;
            }
            forget_old_mistakes(tx, account)
        })
        .await
    }

    pub(crate) async fn theme_results(
        &self,
        account: PlayerId,
        game: Option<GameKind>,
    ) -> Result<ThemeResults> {
        self.read(move |db| {
            let mut results = ThemeResults::new(game);
            let sql =
                "SELECT puzzle, solved_first, failed_on IS NOT NULL AND NOT solved_since FROM puzzles_tried
                       WHERE account = ?1 AND solved_first IS NOT NULL";
            for (id, was_solved, is_failed) in db.all(sql, [account], |row| row.try_into())? {
                if let Some(puzzle) = Puzzle::find(id) {
                    results.add_puzzle(puzzle, was_solved, is_failed);
                }
            }
            let sql =
                "SELECT game, theme, count(*) FROM reviewed_mistakes WHERE account = ?1 GROUP BY game, theme";
            let mistakes: Vec<(GameKind, String, u32)> = db.all(sql, [account], |row| row.try_into())?;
            for (game, theme, count) in mistakes {
                results.add_mistakes(game, &theme, count);
            }
            Ok(results)
        })
        .await
    }
}

/// Says whether it was the account's first try at this puzzle.
fn record_try(db: &Connection, account: PlayerId, puzzle: PuzzleId, result: PuzzleResult) -> Result<bool> {
    let row = params![account, puzzle, result == PuzzleResult::Solved];
    let sql = "INSERT OR IGNORE INTO puzzles_tried (account, puzzle, solved_first) VALUES (?, ?, ?)";
    let is_first = db.run(sql, row)? > 0;
    if result != PuzzleResult::Hinted {
        let sql = "UPDATE puzzles_tried SET solved_first = ?3
                   WHERE account = ?1 AND puzzle = ?2 AND solved_first IS NULL";
        db.run(sql, row)?;
    }
    Ok(is_first)
}

/// Keeps the list of failed puzzles. A second try right after the failure proves little, so the puzzle still comes back
/// on a later day, unless the player asked for their failed puzzles or it is the daily one.
fn record_failure(
    db: &Connection,
    account: PlayerId,
    puzzle: PuzzleId,
    mode: PuzzleMode,
    result: PuzzleResult,
    today: Day,
) -> Result<()> {
    const SET: &str =
        "UPDATE puzzles_tried SET failed_on = ?3, solved_since = 0 WHERE account = ?1 AND puzzle = ?2";
    // It forgets a failure from before the day that it is given.
    const CLEAR: &str = "UPDATE puzzles_tried SET failed_on = iif(failed_on < ?3, NULL, failed_on), solved_since = failed_on >= ?3
                         WHERE account = ?1 AND puzzle = ?2 AND failed_on IS NOT NULL";
    let (sql, day) = match (result, mode) {
        (PuzzleResult::Hinted, _) => return Ok(()),
        (PuzzleResult::Failed | PuzzleResult::Revealed, _) => (SET, today),
        (PuzzleResult::Solved, PuzzleMode::Failed(_) | PuzzleMode::Daily(_)) => (CLEAR, today.plus(1)),
        (PuzzleResult::Solved, _) => (CLEAR, today),
    };
    db.run(sql, params![account, puzzle, day.0])?;
    Ok(())
}

fn forget_old_mistakes(db: &Connection, account: PlayerId) -> Result<()> {
    let sql = "DELETE FROM reviewed_mistakes WHERE id IN
               (SELECT id FROM reviewed_mistakes WHERE account = ?1 ORDER BY id DESC LIMIT -1 OFFSET ?2)";
    db.run(sql, params![account, MISTAKE_ROWS_KEPT])?;
    Ok(())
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

/// Adds a guest's lessons, puzzles, mistakes and bookmarks to those of another account. Where both have tried a
/// puzzle, or have a bookmark of one name, the account keeps its own.
pub(super) fn merge(db: &Connection, guest: PlayerId, into: PlayerId) -> Result<()> {
    db.run("UPDATE OR IGNORE puzzles_tried SET account = ?2 WHERE account = ?1", [guest, into])?;
    db.run("UPDATE OR IGNORE bookmarks SET account = ?2 WHERE account = ?1", [guest, into])?;
    db.run("UPDATE reviewed_mistakes SET account = ?2 WHERE account = ?1", [guest, into])?;
    forget_old_mistakes(db, into)?;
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
