//! The daily puzzle: which one a day gets, and a player's tries and streak.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Day, Puzzle, PuzzleResult};
use crate::games::GameKind;

/// The ratings of each weekday's puzzles, from Monday to Sunday.
pub(super) const WEEKDAY_RATINGS: [Range<i32>; 7] =
    [800..1_100, 1_100..1_300, 1_300..1_500, 1_500..1_700, 1_700..1_950, 1_950..2_200, 2_200..2_600];
/// A game takes its turn on a weekday only if it has so many puzzles for it, so that none comes back soon.
const FEWEST_FOR_A_WEEKDAY: usize = 20;
/// A streak survives this many missed days in a row. With one, it does not matter in which time zone the player is.
const DAYS_FORGIVEN: i32 = 1;
/// How many runs of solved days are kept: over two years' worth, even for somebody who comes every other day.
const RUNS_KEPT: usize = 400;
/// How many days' tries are kept. With more than one, tries under a wrong date leave the true ones as they were.
const TRIES_KEPT: usize = 4;

impl Puzzle {
    /// The puzzle for a day that has none stored yet. Adding puzzles changes the answer.
    pub(crate) fn choose_for_day(day: Day) -> Option<&'static Self> {
        // A prime above the size of any pool, so that stepping by it visits every puzzle before one comes again.
        const STRIDE: usize = 7_919;
        let ratings = &WEEKDAY_RATINGS[day.weekday()];
        let pool_of = |&game: &GameKind| -> Vec<_> {
            let suits = |it: &&Self| it.game == game && ratings.contains(&it.rating) && it.suits_a_day();
            Self::all().iter().filter(suits).collect()
        };
        let pools: Vec<_> =
            GameKind::ALL.iter().map(pool_of).filter(|pool| pool.len() >= FEWEST_FOR_A_WEEKDAY).collect();
        let week = day.0.div_euclid(7).unsigned_abs() as usize;
        let pool = pools.get((week + day.weekday()).checked_rem(pools.len())?)?;
        Some(pool[week / pools.len() * STRIDE % pool.len()])
    }

    fn suits_a_day(&self) -> bool {
        let boards = self.game.course().puzzles.iter().flat_map(|set| set.recipe.boards);
        boards.into_iter().any(|board| board.size == self.size && board.suits_a_day)
    }
}

/// What a player has done at daily puzzles. It is stored as JSON, so field names are part of the format.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct DailyRecord {
    /// The one that was last extended comes last.
    #[serde(rename = "streaks")]
    runs: Vec<SolvedDays>,
    pub(crate) best_streak: u32,
    /// The day that was last begun comes last.
    daily_tries: Vec<DailyTries>,
}

/// Days in a row on which the daily puzzle was solved.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct SolvedDays {
    last: Day,
    days: u32,
}

impl SolvedDays {
    /// How many of them there had been by `day`, if it is one of them.
    fn count_on(self, day: Day) -> Option<u32> {
        let days_after = u32::try_from(self.last.0 - day.0).ok()?;
        self.days.checked_sub(days_after).filter(|count| *count > 0)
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

/// One mark in the row that a player shares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TryMark {
    Failed,
    Hinted,
    Solved,
    GaveUp,
}

impl DailyRecord {
    /// How many puzzles have been solved since the player last missed too many days. Today is not missed yet.
    pub(crate) fn streak(&self, today: Day) -> u32 {
        let mut streak = 0;
        let mut latest = if self.has_solved(today) { today } else { today.plus(-1) };
        while let Some((day, count)) = self.last_run_near(latest) {
            streak += count;
            latest = day.plus(-(count as i32));
        }
        streak
    }

    /// The latest solved day that is `latest` or a forgiven gap before it, and how many in a row end there.
    fn last_run_near(&self, latest: Day) -> Option<(Day, u32)> {
        (0..=DAYS_FORGIVEN)
            .map(|missed| latest.plus(-missed))
            .find_map(|day| Some((day, self.count_on(day)?)))
    }

    fn count_on(&self, day: Day) -> Option<u32> {
        self.runs.iter().filter_map(|run| run.count_on(day)).max()
    }

    pub(crate) fn has_solved(&self, day: Day) -> bool {
        self.count_on(day).is_some()
    }

    /// Its solution was shown before it was solved.
    pub(crate) fn has_forfeited(&self, day: Day) -> bool {
        self.tries_on(day).is_some_and(|tries| tries.revealed)
    }

    fn tries_on(&self, day: Day) -> Option<DailyTries> {
        self.daily_tries.iter().copied().find(|tries| tries.day == day)
    }

    pub(super) fn record(&mut self, day: Day, result: PuzzleResult) {
        if self.has_solved(day) || self.has_forfeited(day) {
            return;
        }
        let mut tries = self.tries_on(day).unwrap_or(DailyTries { day, ..DailyTries::default() });
        match result {
            PuzzleResult::Failed => tries.failed += 1,
            PuzzleResult::Hinted => tries.hinted = true,
            PuzzleResult::Revealed => tries.revealed = true,
            PuzzleResult::Solved => self.add_solved(day),
        }
        self.keep_tries(tries);
    }

    fn keep_tries(&mut self, tries: DailyTries) {
        self.daily_tries.retain(|other| other.day != tries.day);
        push_bounded(&mut self.daily_tries, tries, TRIES_KEPT);
    }

    /// Joins the runs that end just before this day and begin just after it.
    fn add_solved(&mut self, day: Day) {
        let mut joined = SolvedDays { last: day, days: 1 };
        let is_adjacent = |run: &mut SolvedDays| {
            run.count_on(day.plus(-1)).is_some() || run.count_on(day.plus(1)).is_some()
        };
        for run in self.runs.extract_if(.., is_adjacent) {
            joined.last = joined.last.max(run.last);
            joined.days += run.days;
        }
        push_bounded(&mut self.runs, joined, RUNS_KEPT);
        self.best_streak = self.best_streak.max(self.streak(joined.last));
    }

    /// Adds another player's days to these.
    pub(super) fn merge(&mut self, other: Self) {
        for tries in &other.daily_tries {
            let is_better = other.has_solved(tries.day) && !self.has_solved(tries.day);
            if is_better || self.tries_on(tries.day).is_none() {
                self.keep_tries(*tries);
            }
        }
        for run in other.runs {
            for day in (0..run.days).rev().map(|days_before| run.last.plus(-(days_before as i32))) {
                if !self.has_solved(day) {
                    self.add_solved(day);
                }
            }
        }
        // A day that fills a gap also lengthens the streak of the days after it.
        let longest = self.runs.iter().map(|run| self.streak(run.last)).max().unwrap_or(0);
        self.best_streak = self.best_streak.max(other.best_streak).max(longest);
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

    /// A mark for each wrong try at the puzzle of `day`, up to five, then one for a hint and one for how it ended.
    pub(crate) fn marks(&self, day: Day) -> Vec<TryMark> {
        const MOST_FAILURES_SHOWN: u32 = 5;
        let tries = self.tries_on(day).unwrap_or_default();
        let mut marks = vec![TryMark::Failed; tries.failed.min(MOST_FAILURES_SHOWN) as usize];
        marks.extend(tries.hinted.then_some(TryMark::Hinted));
        marks.extend(tries.revealed.then_some(TryMark::GaveUp));
        marks.extend(self.has_solved(day).then_some(TryMark::Solved));
        marks
    }
}

fn push_bounded<T>(list: &mut Vec<T>, item: T, most: usize) {
    list.push(item);
    if list.len() > most {
        list.remove(0);
    }
}
