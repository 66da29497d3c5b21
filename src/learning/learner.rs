//! How far a player has come: lessons, the puzzle rating, runs and the daily puzzle.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use skillratings::Outcomes;
use skillratings::glicko2::{Glicko2Config, Glicko2Rating, glicko2};

use super::{DailyRecord, Day, Lesson, Run};
use crate::games::{GameKind, Level};

/// A newcomer is taken to be as strong as `medium`.
const FIRST_RATING: f64 = 1000.0;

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
    /// The most puzzles solved in one run, by the game's id, or under `all` for a run through every game.
    best_runs: BTreeMap<String, u32>,
    #[serde(flatten)]
    pub(crate) daily: DailyRecord,
}

fn run_key(game: Option<GameKind>) -> &'static str {
    game.map_or("all", GameKind::id)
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
        day.inspect(|day| self.daily.record(*day, result));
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

    pub(crate) fn best_run(&self, game: Option<GameKind>) -> u32 {
        self.best_runs.get(run_key(game)).copied().unwrap_or(0)
    }

    pub(crate) fn record_run(&mut self, run: Run) {
        self.raise_best_run(run_key(run.game).to_owned(), run.solved);
    }

    fn raise_best_run(&mut self, key: String, solved: u32) {
        let best = self.best_runs.entry(key).or_default();
        *best = solved.max(*best);
    }

    /// The same as [`DailyRecord::streak`].
    pub(crate) fn streak(&self, today: Day) -> u32 {
        self.daily.streak(today)
    }

    /// Whether the daily puzzle of this day is solved.
    pub(crate) fn has_solved(&self, day: Day) -> bool {
        self.daily.has_solved(day)
    }

    /// Whether the solution of this day's puzzle was shown before it was solved.
    pub(crate) fn has_forfeited(&self, day: Day) -> bool {
        self.daily.has_forfeited(day)
    }

    /// Adds another player's progress to this, keeping the better of each. `tried_by_both` counts the puzzles that
    /// both have tried, none of which may count as solved twice.
    pub(crate) fn merge(&mut self, other: Self, tried_by_both: u32) {
        for lesson in other.lessons {
            if !self.lessons.contains(&lesson) {
                self.lessons.push(lesson);
            }
        }
        let strengths = self.strength.into_iter().chain(other.strength);
        self.strength = strengths.max_by(|one, other| one.rating.total_cmp(&other.rating));
        self.solved += other.solved - tried_by_both.min(self.solved).min(other.solved);
        for (key, solved) in other.best_runs {
            self.raise_best_run(key, solved);
        }
        self.daily.merge(other.daily);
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
        assert_eq!((own.streak(Day(4)), own.daily.best_streak, own.solved), (4, 4, 4));
        assert_eq!(own.strength(), other.strength());
    }
}
