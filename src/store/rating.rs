//! Glicko-2, with each match as a rating period of its own.

use jiff::{SignedDuration, Timestamp};
use rusqlite::{Connection, Row, params};
use skillratings::Outcomes;
use skillratings::glicko2::{Glicko2Config, Glicko2Rating, glicko2_rating_period};

use super::columns::Date;
use super::sql::Sql;
use crate::games::GameKind;
use crate::protocol::{AccountId, Rating};

const TAU: f64 = 0.5;
const PROVISIONAL_ABOVE: f64 = 110.0;
const NEWCOMERS_DEVIATION: f64 = 350.0;
/// From Glicko-2's own scale to rating points.
const SCALE: f64 = 173.7178;
/// At this rate a regular's rating turns provisional again after about a year away.
const IDLE_PERIOD_SECONDS: i64 = 5 * 86_400;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Skill(pub(super) Glicko2Rating);

impl Skill {
    /// Reads the columns `rating, deviation, volatility, last_played`, starting at `first`, as they stand today.
    pub(super) fn at(row: &Row<'_>, first: usize) -> rusqlite::Result<Self> {
        let (rating, deviation, volatility) = (row.get(first)?, row.get(first + 1)?, row.get(first + 2)?);
        let Date(last_played) = row.get(first + 3)?;
        let idle_seconds = Timestamp::now().as_second() - last_played.as_second();
        Ok(Self(Glicko2Rating { rating, deviation, volatility }).idle_for(idle_seconds / IDLE_PERIOD_SECONDS))
    }

    pub(super) fn load(db: &Connection, account: AccountId, game: GameKind) -> rusqlite::Result<Self> {
        let sql =
            "SELECT rating, deviation, volatility, last_played FROM ratings WHERE account = ?1 AND game = ?2";
        Ok(db.maybe(sql, params![account, game], |row| Self::at(row, 0))?.unwrap_or_default())
    }

    /// Stores the skill as of a match that has just ended, and the streak.
    pub(super) fn save(
        self,
        db: &Connection,
        account: AccountId,
        game: GameKind,
        won: bool,
    ) -> rusqlite::Result<()> {
        let (Glicko2Rating { rating, deviation, volatility }, now) = (self.0, Timestamp::now());
        let until = self.established_for().map(|time| Date(now.checked_add(time).unwrap_or(Timestamp::MAX)));
        db.run(
            "INSERT INTO ratings
                 (account, game, rating, deviation, volatility, last_played, streak, best_streak, established_until, bot)
             VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?7, ?8, (SELECT bot FROM accounts WHERE id = ?1))
             ON CONFLICT DO UPDATE SET rating = ?3, deviation = ?4, volatility = ?5, last_played = ?6,
                 streak = (streak + 1) * ?7, best_streak = max(best_streak, (streak + 1) * ?7), established_until = ?8",
            (account, game, rating, deviation, volatility, Date(now), won, until),
        )
        .map(drop)
    }

    /// How long without a match makes it provisional; `None` if it is already.
    fn established_for(self) -> Option<SignedDuration> {
        let periods =
            (PROVISIONAL_ABOVE.powi(2) - self.0.deviation.powi(2)) / (self.0.volatility * SCALE).powi(2);
        (periods >= 0.0)
            .then(|| SignedDuration::from_secs((periods + 1.0) as i32 as i64 * IDLE_PERIOD_SECONDS))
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
        Rating { points: self.0.rating.round() as i32, provisional: self.0.deviation > PROVISIONAL_ABOVE }
    }
}

/// Moves ratings that idleness has made provisional down the leaderboard, a few at a time.
pub(super) fn demote_idle(db: &Connection) -> rusqlite::Result<()> {
    let sql = "UPDATE ratings SET established_until = NULL WHERE (account, game) IN
                   (SELECT account, game FROM ratings WHERE established_until <= ?1 LIMIT 100)";
    db.run(sql, [Date::now()]).map(drop)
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
        let periods = regular.established_for().unwrap().as_secs() / IDLE_PERIOD_SECONDS;
        assert_eq!(
            [periods - 1, periods].map(|idle| regular.idle_for(idle).shown().provisional),
            [false, true]
        );
        assert_eq!(regular.idle_for(-3).0.deviation, 60.0);
        assert_eq!(regular.idle_for(100_000).0.deviation, 350.0);
    }
}
