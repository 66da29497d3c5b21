//! Which puzzle each day has had, and how many solved it.

use rusqlite::params;

use super::sql::Sql;
use super::{Result, Store};
use crate::learning::{Day, Puzzle, PuzzleId};

impl Store {
    /// The puzzle of this day. It is stored when it is first served, so that no later release changes it.
    pub(crate) async fn daily_puzzle(&self, day: Day) -> Result<Option<&'static Puzzle>> {
        let stored = self.daily_puzzles(day, day).await?;
        if let Some(&(_, id)) = stored.first() {
            return Ok(Puzzle::find(id));
        }
        let Some(chosen) = Puzzle::choose_for_day(day) else { return Ok(None) };
        // Whoever else is first to store it has made the same choice.
        let sql = "INSERT OR IGNORE INTO daily_puzzles (day, puzzle) VALUES (?, ?)";
        self.write(move |tx| Ok(tx.run(sql, params![day.0, chosen.id])?)).await?;
        Ok(Some(chosen))
    }

    /// The puzzles that have been served from the `first` day to the `last`, oldest first.
    pub(crate) async fn daily_puzzles(&self, first: Day, last: Day) -> Result<Vec<(Day, PuzzleId)>> {
        let sql = "SELECT day, puzzle FROM daily_puzzles WHERE day BETWEEN ?1 AND ?2 ORDER BY day";
        self.read(move |db| Ok(db.all(sql, [first.0, last.0], |row| Ok((Day(row.get(0)?), row.get(1)?)))?))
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
