//! The days by which the daily puzzle goes.

use std::fmt;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::Offset;
use serde::{Deserialize, Serialize};

const DAY_SECONDS: i64 = 86_400;
/// 1 January 2026, whose puzzle is number 1.
const FIRST_DAILY: Day = Day(20_454);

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

    /// The day that is so many days later, or earlier if `days` is negative.
    pub(crate) fn plus(self, days: i32) -> Self {
        Self(self.0.saturating_add(days))
    }

    /// Its first moment.
    pub(crate) fn start(self) -> Timestamp {
        Timestamp::from_second(i64::from(self.0) * DAY_SECONDS).unwrap_or_default()
    }

    pub(crate) fn date(self) -> Date {
        Offset::UTC.to_datetime(self.start()).date()
    }

    /// 0 for Monday, up to 6 for Sunday.
    pub(crate) fn weekday(self) -> usize {
        self.date().weekday().to_monday_zero_offset() as usize
    }

    /// Every day of its month.
    pub(crate) fn month(self) -> impl Iterator<Item = Self> {
        let date = self.date();
        let first = self.plus(1 - i32::from(date.day()));
        (0..date.days_in_month()).map(move |offset| first.plus(offset.into()))
    }

    /// The number of its daily puzzle.
    pub(crate) fn number(self) -> i32 {
        self.0 - FIRST_DAILY.0 + 1
    }
}

impl fmt::Display for Day {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.date().fmt(f)
    }
}
