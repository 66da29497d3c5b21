//! The calendar of daily puzzles, and `status`, in JSON.

use schemars::JsonSchema;
use serde::Serialize;

use super::Time;
use crate::protocol::{self, PlayerStatus};

#[derive(Serialize, JsonSchema)]
pub(in crate::text) struct Status {
    /// How many matches wait for your move.
    your_move: usize,
    /// When the first of those moves is due, in a match of days.
    next_deadline: Option<Time>,
    /// How many invitations wait for your answer.
    invitations: usize,
    streak: u32,
    daily_solved: bool,
    next_puzzle: Time,
}

#[derive(Serialize, JsonSchema)]
pub(in crate::text) struct Calendar {
    /// The days of the past year on which this server served a daily puzzle, oldest first.
    days: Vec<CalendarDay>,
    streak: u32,
    best_streak: u32,
    next_puzzle: Time,
}

#[derive(Serialize, JsonSchema)]
struct CalendarDay {
    /// In UTC, such as `2026-12-25`.
    date: String,
    number: i32,
    /// Its id, for the command `puzzle`.
    puzzle: String,
    /// You solved it on that day.
    solved: bool,
}

impl From<&PlayerStatus> for Status {
    fn from(status: &PlayerStatus) -> Self {
        Self {
            your_move: status.waiting.matches.len(),
            next_deadline: status.next_deadline().map(Time::from),
            invitations: status.waiting.invitations,
            streak: status.streak,
            daily_solved: status.is_daily_solved,
            next_puzzle: status.today.plus(1).start().into(),
        }
    }
}

impl From<&protocol::Calendar> for Calendar {
    fn from(protocol::Calendar { today, learner, served }: &protocol::Calendar) -> Self {
        let days = served.iter().map(|&(day, id)| CalendarDay {
            date: day.to_string(),
            number: day.number(),
            puzzle: id.to_string(),
            solved: learner.has_solved(day),
        });
        Self {
            days: days.collect(),
            streak: learner.streak(*today),
            best_streak: learner.daily.best_streak,
            next_puzzle: today.plus(1).start().into(),
        }
    }
}
