//! What is remembered: results, leaders, profiles and keys.

use std::sync::Arc;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;

use super::{Among, LevelRecord, MatchId, Name, Outcome, Paged, Placing, Rating, SeatInfo, Terms};
use crate::games::{GameKind, Level, Seat};
use crate::learning::Learner;

/// A finished match.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct MatchSummary {
    pub(crate) id: MatchId,
    pub(crate) terms: Terms,
    pub(crate) seats: Vec<SeatInfo>,
    /// Rounds won by each seat.
    pub(crate) score: Vec<u8>,
    pub(crate) outcome: Outcome,
    pub(crate) hinted: bool,
    pub(crate) ended: Timestamp,
    /// The seat of the player whose history, result or replay this is.
    pub(crate) own_seat: Option<Seat>,
}

impl MatchSummary {
    /// It has a winner, but ended too soon to count. In a tournament, such a win can still score.
    pub(crate) fn is_uncounted_win(&self) -> bool {
        self.outcome.winner.is_some() && !self.outcome.counted && self.terms.tournament.is_none()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
pub(crate) struct Record {
    pub(crate) wins: u32,
    pub(crate) losses: u32,
    pub(crate) draws: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Leaders {
    pub(crate) game: GameKind,
    pub(crate) among: Among,
    pub(crate) rows: Paged<Leader>,
    /// The asker's own row, wherever it ranks. `None` for a guest, and against the computer for one who has not won.
    pub(crate) you: Option<Leader>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Leader {
    /// Counts from 1; `None` for an asker who has no such match yet.
    pub(crate) rank: Option<usize>,
    pub(crate) name: Name,
    pub(crate) bot: bool,
    /// `None` on the board against the computer.
    pub(crate) rating: Option<Rating>,
    /// On that board: the highest level beaten unaided, which `record` is against.
    pub(crate) level: Option<Level>,
    pub(crate) record: Record,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Profile {
    pub(crate) name: Name,
    pub(crate) bot: bool,
    pub(crate) joined: Timestamp,
    /// One for each game, played or not.
    pub(crate) games: Vec<GameProfile>,
    pub(crate) learner: Arc<Learner>,
    /// This player's record against those they have met most, the asker always among them if they have met.
    pub(crate) rivals: Vec<(Name, Record)>,
    /// The latest, newest first.
    pub(crate) tournaments: Vec<Placing>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct GameProfile {
    /// The highest level beaten unaided.
    pub(crate) beaten: Option<Level>,
    pub(crate) game: GameKind,
    pub(crate) rating: Option<Rating>,
    /// Rated matches.
    pub(crate) record: Record,
    /// Every other counted match with people: guests, and tables of three or four.
    pub(crate) casual: Record,
    /// Only the levels played.
    pub(crate) against_computer: Vec<(Level, LevelRecord)>,
    /// Rated wins in a row, now and at best.
    pub(crate) streak: u32,
    pub(crate) best_streak: u32,
    /// The rating after each of the latest rated matches, oldest first.
    pub(crate) graph: Vec<i32>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct KeyInfo {
    pub(crate) fingerprint: String,
    pub(crate) added: Timestamp,
    /// This session signed in with it.
    pub(crate) current: bool,
    /// It is a linked browser, and `fingerprint` is its name.
    pub(crate) is_browser: bool,
}
