//! Glicko-2, with each match as a rating period of its own.

use rusqlite::{Connection, Row, params};
use skillratings::Outcomes;
use skillratings::glicko2::{Glicko2Config, Glicko2Rating, glicko2_rating_period};

use super::sql::{Sql, integer};
use crate::games::GameKind;
use crate::protocol::{PlayerId, Rating};

const TAU: f64 = 0.5;
const PROVISIONAL_ABOVE: f64 = 110.0;
const NEWCOMERS_DEVIATION: f64 = 350.0;
/// From Glicko-2's own scale to rating points.
const SCALE: f64 = 173.7178;
/// At this rate a regular's rating turns provisional again after about a year away.
const IDLE_PERIOD_MS: i64 = 5 * 86_400_000;
/// Different opponents are counted among this many of the latest rated matches.
const MATCHES_FOR_VARIETY: i64 = 50;
/// How many standings one write brings up to date.
const STANDINGS_AT_ONCE: usize = 100;

/// The columns that [`Skill::at`] reads. Idleness counts in uptime, so a wrong date cannot change a rating.
macro_rules! skill_columns {
    () => {
        "rating, deviation, volatility, (SELECT uptime FROM server) - last_played"
    };
}
pub(super) use skill_columns;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Skill(pub(super) Glicko2Rating);

impl Skill {
    /// Reads `skill_columns!`, starting at `first`, as they stand today.
    pub(super) fn at(row: &Row<'_>, first: usize) -> rusqlite::Result<Self> {
        let stored = Glicko2Rating {
            rating: row.get(first)?,
            deviation: row.get(first + 1)?,
            volatility: row.get(first + 2)?,
        };
        let idle_ms: i64 = row.get(first + 3)?;
        Ok(Self(stored).idle_for(idle_ms / IDLE_PERIOD_MS))
    }

    pub(super) fn load(db: &Connection, account: PlayerId, game: GameKind) -> rusqlite::Result<Self> {
        let sql = concat!("SELECT ", skill_columns!(), " FROM ratings WHERE account = ?1 AND game = ?2");
        Ok(db.maybe(sql, params![account, game], |row| Self::at(row, 0))?.unwrap_or_default())
    }

    /// Stores the skill as of a match that has just ended, and the streak. [`update_standing`] must follow, once the
    /// match is in the account's history.
    pub(super) fn save(
        self,
        db: &Connection,
        account: PlayerId,
        game: GameKind,
        won: bool,
    ) -> rusqlite::Result<()> {
        let Glicko2Rating { rating, deviation, volatility } = self.0;
        db.run(
            "INSERT INTO ratings
                 (account, game, rating, deviation, volatility, last_played, streak, best_streak, bot, standing)
             VALUES (?1, ?2, ?3, ?4, ?5, (SELECT uptime FROM server), ?6, ?6,
                     (SELECT bot FROM accounts WHERE id = ?1), 0)
             ON CONFLICT DO UPDATE SET rating = ?3, deviation = ?4, volatility = ?5, last_played = excluded.last_played,
                 streak = (streak + 1) * ?6, best_streak = max(best_streak, (streak + 1) * ?6)",
            (account, game, rating, deviation, volatility, won),
        )
        .map(drop)
    }

    /// What the leaderboard ranks by: the rating less two deviations, which the player's strength very likely exceeds.
    ///
    /// Glicko-2 takes each match for new evidence, but twenty wins over one newcomer say little. So a provisional
    /// rating is no more certain than one result against each of its `opponents` would make it.
    fn standing(self, opponents: usize) -> f64 {
        let least =
            if self.is_provisional() { NEWCOMERS_DEVIATION / (opponents.max(1) as f64).sqrt() } else { 0.0 };
        self.0.rating - 2.0 * self.0.deviation.max(least)
    }

    fn is_provisional(self) -> bool {
        self.0.deviation > PROVISIONAL_ABOVE
    }

    /// Step 6 of the method, for any number of periods at once.
    fn idle_for(self, periods: i64) -> Self {
        let growth = self.0.volatility * SCALE * (periods.max(0) as f64).sqrt();
        Self(Glicko2Rating { deviation: self.0.deviation.hypot(growth).min(NEWCOMERS_DEVIATION), ..self.0 })
    }

    pub(super) fn after(self, matches: &[(Self, Outcomes)]) -> Self {
        let matches: Vec<_> = matches.iter().map(|(opponent, outcome)| (opponent.0, *outcome)).collect();
        Self(glicko2_rating_period(&self.0, &matches, &Glicko2Config { tau: TAU, ..Glicko2Config::new() }))
    }

    pub(super) fn shown(self) -> Rating {
        Rating { points: self.0.rating.round() as i32, provisional: self.is_provisional() }
    }
}

/// Works out the account's place on the leaderboard, and when idleness will next change it.
pub(super) fn update_standing(db: &Connection, account: PlayerId, game: GameKind) -> rusqlite::Result<()> {
    let skill = Skill::load(db, account, game)?;
    let opponents = if skill.is_provisional() { count_opponents(db, account, game)? } else { 0 };
    let can_change = skill.0.deviation < NEWCOMERS_DEVIATION;
    db.run(
        "UPDATE ratings SET standing = ?3,
             standing_until = iif(?4, last_played + ?5 * (1 + ((SELECT uptime FROM server) - last_played) / ?5), NULL)
         WHERE account = ?1 AND game = ?2",
        params![account, game, skill.standing(opponents), can_change, IDLE_PERIOD_MS],
    )
    .map(drop)
}

fn count_opponents(db: &Connection, account: PlayerId, game: GameKind) -> rusqlite::Result<usize> {
    db.count(
        "SELECT count(DISTINCT seats.account) FROM (
             SELECT result FROM history INDEXED BY history_ratings
             WHERE account = ?1 AND game = ?2 AND rating IS NOT NULL ORDER BY result DESC LIMIT ?3
         ) CROSS JOIN results ON results.id = result CROSS JOIN seats ON seats.match_id = results.match_id
         WHERE seats.account <> ?1",
        params![account, game, MATCHES_FOR_VARIETY],
    )
}

/// Moves some idle players down the leaderboard. Says whether there may be more.
pub(super) fn update_idle_standings(db: &Connection) -> rusqlite::Result<bool> {
    let due: Vec<(PlayerId, GameKind)> = db.all(
        "SELECT account, game FROM ratings WHERE standing_until <= (SELECT uptime FROM server) LIMIT ?1",
        [integer(STANDINGS_AT_ONCE)],
        |row| row.try_into(),
    )?;
    for &(account, game) in &due {
        update_standing(db, account, game)?;
    }
    Ok(due.len() == STANDINGS_AT_ONCE)
}

#[cfg(test)]
mod tests {
    use skillratings::glicko2::decay_deviation;

    use super::*;

    fn skill(rating: f64, deviation: f64) -> Skill {
        Skill(Glicko2Rating { rating, deviation, volatility: 0.06 })
    }

    #[test]
    fn glickmans_worked_example_is_reproduced() {
        let Skill(after) = skill(1500.0, 200.0).after(&[
            (skill(1400.0, 30.0), Outcomes::WIN),
            (skill(1550.0, 100.0), Outcomes::LOSS),
            (skill(1700.0, 300.0), Outcomes::LOSS),
        ]);
        // The paper rounds at each step; unrounded, the rating is 1464.0507.
        assert!((after.rating - 1464.06).abs() < 0.01, "{after:?}");
        assert!((after.deviation - 151.52).abs() < 0.005, "{after:?}");
        assert!((after.volatility - 0.05999).abs() < 0.00001, "{after:?}");
    }

    #[test]
    fn a_newcomer_is_shown_as_unrated() {
        assert_eq!(Skill::default().shown(), Rating::UNRATED);
    }

    #[test]
    fn idle_periods_add_up_as_single_ones_do() {
        let regular = skill(1800.0, 60.0);
        let stepped = (0..90).fold(regular.0, |rating, _| decay_deviation(&rating));
        assert!((regular.idle_for(90).0.deviation - stepped.deviation).abs() < 1e-6);
        assert!(!regular.idle_for(70).shown().provisional);
        assert!(regular.idle_for(90).shown().provisional);
        assert_eq!(regular.idle_for(-3).0.deviation, 60.0);
        assert_eq!(regular.idle_for(100_000).0.deviation, 350.0);
    }
}
