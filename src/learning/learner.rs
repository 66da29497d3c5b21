//! How far a player has come: lessons, the puzzle rating and the daily streak.

use std::fmt;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use skillratings::Outcomes;
use skillratings::glicko2::{Glicko2Config, Glicko2Rating, glicko2};

use super::Lesson;
use crate::games::{GameKind, Level};

const DAY_SECONDS: i64 = 86_400;
/// A newcomer is taken to be as strong as `medium`.
const FIRST_RATING: f64 = 1000.0;
/// How many streaks, and how many days' tries, are kept. With more than one, what is done while the machine's date
/// is wrong leaves the true ones as they were.
const DAYS_KEPT: usize = 4;

/// A date in UTC, as days since 1970.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Day(pub(crate) i32);

impl Day {
    pub(crate) fn of(time: Timestamp) -> Self {
        Self(time.as_second().div_euclid(DAY_SECONDS) as i32)
    }

    pub(crate) fn today() -> Self {
        Self::of(Timestamp::now())
    }
}

impl fmt::Display for Day {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Timestamp::from_second(i64::from(self.0) * DAY_SECONDS)
            .unwrap_or_default()
            .strftime("%Y-%m-%d")
            .fmt(f)
    }
}

/// A Glicko-2 rating, of a player or of a puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Strength {
    pub(crate) rating: f64,
    pub(crate) deviation: f64,
    pub(crate) volatility: f64,
}

impl Strength {
    pub(super) const fn new(rating: f64, deviation: f64) -> Self {
        Self { rating, deviation, volatility: 0.06 }
    }

    pub(crate) fn points(self) -> i32 {
        self.rating.round() as i32
    }

    /// Both ratings after a game between them.
    fn meet(self, other: Self, outcome: Outcomes) -> [Self; 2] {
        let [one, other] = [self, other].map(|Self { rating, deviation, volatility }| Glicko2Rating {
            rating,
            deviation,
            volatility,
        });
        <[_; 2]>::from(glicko2(&one, &other, &outcome, &Glicko2Config::new()))
            .map(|Glicko2Rating { rating, deviation, volatility }| Self { rating, deviation, volatility })
    }
}

/// What a player has done at a puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PuzzleResult {
    Solved,
    Failed,
    Hinted,
    /// They asked for the solution.
    Revealed,
}

/// Stored as JSON, so field names are part of the format.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Learner {
    /// The ids of those that are done.
    lessons: Vec<String>,
    /// `None` until a puzzle has been rated.
    strength: Option<Strength>,
    /// Puzzles solved at the first try, unaided.
    pub(crate) solved: u32,
    /// The one that was last extended comes last.
    streaks: Vec<Streak>,
    pub(crate) best_streak: u32,
    /// The day that was last begun comes last.
    daily_tries: Vec<DailyTries>,
}

/// Days in a row on which the daily puzzle was solved.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Streak {
    last: Day,
    days: u32,
}

impl Streak {
    /// How long it was on `day`, if it includes that day.
    fn length_on(self, day: Day) -> Option<u32> {
        let days_after = u32::try_from(self.last.0 - day.0).ok()?;
        self.days.checked_sub(days_after).filter(|length| *length > 0)
    }
}

/// The tries at one daily puzzle, until it was solved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct DailyTries {
    day: Day,
    failed: u32,
    hinted: bool,
    revealed: bool,
}

impl Learner {
    pub(crate) fn has_done(&self, lesson: &Lesson) -> bool {
        self.lessons.contains(&lesson.id)
    }

    pub(crate) fn lessons_done(&self) -> usize {
        Lesson::all().iter().filter(|lesson| self.has_done(lesson)).count()
    }

    pub(crate) fn finish(&mut self, lesson: &Lesson) {
        self.lessons.extend((!self.has_done(lesson)).then(|| lesson.id.clone()));
    }

    /// The first lesson not yet done, or else the very first.
    pub(crate) fn next_lesson(&self) -> Option<&'static Lesson> {
        Lesson::all().iter().min_by_key(|lesson| self.has_done(lesson))
    }

    /// The lesson for somebody who has lost to `level`: one that beats it, or else the nearest above.
    pub(crate) fn lesson_against(&self, game: GameKind, level: Level) -> Option<&'static Lesson> {
        let useful = Lesson::of(Some(game)).filter(|lesson| game.is_at_least(lesson.beats, level));
        useful.min_by_key(|lesson| (game.level_number(lesson.beats), self.has_done(lesson)))
    }

    pub(crate) fn is_rated(&self) -> bool {
        self.strength.is_some()
    }

    pub(crate) fn strength(&self) -> Strength {
        self.strength.unwrap_or(Strength::new(FIRST_RATING, 350.0))
    }

    /// Takes note of what the player did at a puzzle, which is the daily one of `day` if there is that. Only
    /// the first thing done is rated, and `puzzle` is given only then. Gives the puzzle's new rating.
    pub(crate) fn record(
        &mut self,
        result: PuzzleResult,
        puzzle: Option<Strength>,
        day: Option<Day>,
    ) -> Option<Strength> {
        day.inspect(|day| self.try_daily(*day, result));
        self.rate(puzzle?, result)
    }

    fn rate(&mut self, puzzle: Strength, result: PuzzleResult) -> Option<Strength> {
        let outcome = match result {
            PuzzleResult::Solved => Outcomes::WIN,
            PuzzleResult::Failed | PuzzleResult::Revealed => Outcomes::LOSS,
            PuzzleResult::Hinted => return None,
        };
        let [own, puzzle] = self.strength().meet(puzzle, outcome);
        self.strength = Some(own);
        self.solved += u32::from(outcome == Outcomes::WIN);
        Some(puzzle)
    }

    /// It lasts until a whole day has been missed.
    pub(crate) fn streak(&self, today: Day) -> u32 {
        self.streak_on(today).or(self.streak_on(Day(today.0 - 1))).unwrap_or(0)
    }

    fn streak_on(&self, day: Day) -> Option<u32> {
        self.streaks.iter().filter_map(|streak| streak.length_on(day)).max()
    }

    pub(crate) fn has_solved(&self, day: Day) -> bool {
        self.streak_on(day).is_some()
    }

    /// Its solution was shown before it was solved.
    pub(crate) fn has_forfeited(&self, day: Day) -> bool {
        self.tries_on(day).is_some_and(|tries| tries.revealed)
    }

    fn tries_on(&self, day: Day) -> Option<DailyTries> {
        self.daily_tries.iter().copied().find(|tries| tries.day == day)
    }

    fn try_daily(&mut self, day: Day, result: PuzzleResult) {
        if self.has_solved(day) || self.has_forfeited(day) {
            return;
        }
        let mut tries = self.tries_on(day).unwrap_or(DailyTries { day, ..DailyTries::default() });
        match result {
            PuzzleResult::Failed => tries.failed += 1,
            PuzzleResult::Hinted => tries.hinted = true,
            PuzzleResult::Revealed => tries.revealed = true,
            PuzzleResult::Solved => self.add_to_streaks(day),
        }
        self.daily_tries.retain(|other| other.day != day);
        push_bounded(&mut self.daily_tries, tries);
    }

    /// Joins the streaks that end just before this day and begin just after it.
    fn add_to_streaks(&mut self, day: Day) {
        let mut joined = Streak { last: day, days: 1 };
        let is_adjacent = |streak: &mut Streak| {
            streak.length_on(Day(day.0 - 1)).is_some() || streak.length_on(Day(day.0 + 1)).is_some()
        };
        for streak in self.streaks.extract_if(.., is_adjacent) {
            joined.last = joined.last.max(streak.last);
            joined.days += streak.days;
        }
        self.best_streak = self.best_streak.max(joined.days);
        push_bounded(&mut self.streaks, joined);
    }

    /// Adds another player's progress to this, keeping the better of each. `tried_by_both` counts the puzzles that
    /// both have tried, none of which may count as solved twice.
    pub(crate) fn merge(&mut self, other: Self, tried_by_both: u32) {
        for tries in &other.daily_tries {
            let is_better = other.has_solved(tries.day) && !self.has_solved(tries.day);
            if is_better || self.tries_on(tries.day).is_none() {
                self.daily_tries.retain(|own| own.day != tries.day);
                push_bounded(&mut self.daily_tries, *tries);
            }
        }
        for lesson in other.lessons {
            if !self.lessons.contains(&lesson) {
                self.lessons.push(lesson);
            }
        }
        let strengths = self.strength.into_iter().chain(other.strength);
        self.strength = strengths.max_by(|one, other| one.rating.total_cmp(&other.rating));
        self.solved += other.solved - tried_by_both.min(self.solved).min(other.solved);
        self.best_streak = self.best_streak.max(other.best_streak);
        for streak in other.streaks {
            for days_before in (0..streak.days).rev() {
                let day = Day(streak.last.0 - days_before as i32);
                if !self.has_solved(day) {
                    self.add_to_streaks(day);
                }
            }
        }
    }

    /// How the puzzle of `day` was solved, such as "at the first try".
    pub(crate) fn how_solved(&self, day: Day) -> Option<String> {
        let tries = self.tries_on(day).filter(|_| self.has_solved(day))?;
        Some(match tries {
            DailyTries { hinted: true, .. } => "with a hint".to_owned(),
            DailyTries { failed: 0, .. } => "at the first try".to_owned(),
            DailyTries { failed, .. } => format!("in {} tries", failed + 1),
        })
    }
}

fn push_bounded<T>(list: &mut Vec<T>, item: T) {
    list.push(item);
    if list.len() > DAYS_KEPT {
        list.remove(0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn solving(days: &[i32]) -> Learner {
        let mut learner = Learner::default();
        for day in days {
            learner.record(PuzzleResult::Solved, Some(Strength::new(1000.0, 100.0)), Some(Day(*day)));
        }
        learner
    }

    #[test]
    fn merged_progress_joins_streaks_and_counts_no_puzzle_twice() {
        let mut own = solving(&[1, 2]);
        let other = solving(&[2, 3, 4]);
        own.merge(other.clone(), 1);
        assert_eq!((own.streak(Day(4)), own.best_streak, own.solved), (4, 4, 4));
        assert_eq!(own.strength(), other.strength());
    }
}
