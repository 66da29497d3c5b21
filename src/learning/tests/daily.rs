//! The daily puzzle and the streak.

use std::collections::HashSet;

use crate::learning::daily::WEEKDAY_RATINGS;
use crate::learning::{DailyRecord, Day, Puzzle, PuzzleResult, TryMark};

fn day(time: &str) -> Day {
    Day::of(time.parse().unwrap())
}

fn solving(days: &[i32]) -> DailyRecord {
    let mut record = DailyRecord::default();
    days.iter().for_each(|day| record.record(Day(*day), PuzzleResult::Solved));
    record
}

#[test]
fn a_day_has_a_date_a_weekday_and_a_number() {
    let christmas = day("2026-12-25T23:59:59Z");
    assert_eq!(
        (christmas.to_string().as_str(), christmas.weekday(), christmas.number()),
        ("2026-12-25", 4, 359)
    );
    assert_eq!(day("2026-12-26T00:00:00Z"), christmas.plus(1));
    assert_eq!(day("2028-02-10T00:00:00Z").month().count(), 29);
}

#[test]
fn puzzles_get_harder_through_the_week_and_none_comes_twice_in_half_a_year() {
    assert!(WEEKDAY_RATINGS.is_sorted_by(|one, next| one.end <= next.start));
    let monday = day("2027-01-04T00:00:00Z");
    let mut seen = HashSet::new();
    for offset in 0..182 {
        let puzzle = Puzzle::choose_for_day(monday.plus(offset)).unwrap();
        assert!(
            WEEKDAY_RATINGS[offset as usize % 7].contains(&puzzle.rating) && seen.insert(puzzle.id),
            "{puzzle}"
        );
    }
}

#[test]
fn monday_morning_and_tuesday_evening_in_california_make_a_streak() {
    let [monday, tuesday] = ["2027-01-04T08:00:00-08:00", "2027-01-05T20:00:00-08:00"].map(day);
    assert_eq!(solving(&[monday.0, tuesday.0]).streak(tuesday), 2);
}

#[test]
fn a_streak_survives_one_missed_day_and_not_two() {
    let record = solving(&[10, 11, 13]);
    assert_eq!([13, 14, 15, 16].map(|today| record.streak(Day(today))), [3, 3, 3, 0]);
    let record = solving(&[10, 11, 13, 16]);
    assert_eq!((record.streak(Day(16)), record.best_streak), (1, 3));
    let every_other_day: Vec<_> = (0..100).map(|count| 2 * count).collect();
    assert_eq!(solving(&every_other_day).streak(Day(198)), 100);
}

#[test]
fn the_marks_show_the_tries_until_the_puzzle_is_solved_or_given_up() {
    use PuzzleResult::{Failed, Hinted, Revealed, Solved};
    let mut record = DailyRecord::default();
    for (day, result) in [(1, Failed), (1, Hinted), (1, Solved), (1, Failed), (2, Revealed), (2, Solved)] {
        record.record(Day(day), result);
    }
    assert_eq!(record.marks(Day(1)), [TryMark::Failed, TryMark::Hinted, TryMark::Solved]);
    assert_eq!((record.marks(Day(2)), record.has_solved(Day(2))), (vec![TryMark::GaveUp], false));
}

#[test]
fn a_merged_day_that_fills_a_gap_joins_two_streaks() {
    let mut record = solving(&[1, 2, 5, 6]);
    record.merge(solving(&[3]));
    assert_eq!((record.streak(Day(6)), record.best_streak), (5, 5));
}
