//! The match that a player asks for.

use std::cmp::Ordering;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Name, Symbol, TournamentCode};
use crate::games::{GameKind, Level, Seat, Size};

/// What `play`, `invite` and `open` all come down to. Stored as JSON, so field names are part of the format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Proposal {
    pub(crate) terms: Terms,
    /// In order of play, before `first` is applied.
    pub(crate) seats: Vec<SeatWish>,
    /// `None` takes the default for this game and these seats.
    pub(crate) first: Option<First>,
    /// `--rated` or `--casual`. With neither, two accounts play rated.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) rated: Option<bool>,
    /// The lobby shows its open seats to everybody.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) listed: bool,
}

impl Proposal {
    pub(crate) fn new(terms: Terms, seats: Vec<SeatWish>) -> Self {
        Self { terms, seats, first: None, rated: None, listed: false }
    }
}

/// What `quick` asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct QuickTerms {
    pub(crate) terms: Terms,
    /// As in a [`Proposal`].
    pub(crate) rated: Option<bool>,
}

impl QuickTerms {
    pub(crate) fn standard(game: GameKind) -> Self {
        let (seconds, increment) = game.standard_clock();
        let clock = Some(Clock { seconds, increment });
        Self { terms: Terms { clock, size: game.contest_size(), ..Terms::standard(game) }, rated: None }
    }
}

/// Which record a match goes on. It is decided once, at the start, and stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Stakes {
    /// Both players' ratings.
    Rated,
    /// The casual record of each account that has a seat of its own.
    Casual,
    /// The record against the computer's level.
    Computer,
    #[default]
    Unrecorded,
}

/// The rules of a match that all its seats share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Terms {
    pub(crate) game: GameKind,
    /// `None` only for a game that has no sizes.
    pub(crate) size: Option<Size>,
    /// Round wins needed: one of [`Terms::LENGTHS`].
    pub(crate) to: u8,
    pub(crate) clock: Option<Clock>,
    /// Days for each move, in a match without a clock.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) days: Option<u8>,
    /// The same seat starts every round.
    pub(crate) keep_start: bool,
    /// Nobody may watch, and only its players find it in a history.
    pub(crate) private: bool,
    /// It depends on who plays, so a proposal leaves it at its default.
    #[serde(skip)]
    pub(crate) stakes: Stakes,
    /// The tournament that has paired it.
    #[serde(skip)]
    pub(crate) tournament: Option<TournamentCode>,
    /// That tournament is not listed, so only those who have its code may see the match.
    #[serde(skip)]
    pub(crate) unlisted: bool,
}

impl Terms {
    pub(crate) const LENGTHS: [u8; 4] = [1, 3, 5, 7];

    pub(crate) const MOST_DAYS: u8 = 30;

    /// The board is so small that anybody can hold the draw.
    pub(crate) fn is_all_draws(&self) -> bool {
        self.size.is_some_and(|size| {
            size.rows * size.cols <= 9 && self.game.perfect_result(size).is_some_and(Ordering::is_eq)
        })
    }

    /// Anybody may watch the match, and find it in its players' histories.
    pub(crate) fn is_public(self) -> bool {
        !self.private && !self.unlisted
    }

    /// With two players, the seat that wins with perfect play on this board, where that is known.
    pub(crate) fn winning_seat(self) -> Option<Seat> {
        match self.game.perfect_result(self.size?)? {
            Ordering::Greater => Some(Seat::FIRST),
            Ordering::Less => Some(Seat::FIRST.other()),
            Ordering::Equal => None,
        }
    }

    /// The seat that goes to the winner of a toss, and by default to a person who plays the computer.
    pub(crate) fn better_seat(self, seats: usize) -> Seat {
        self.winning_seat().filter(|_| seats == 2).unwrap_or(Seat::FIRST)
    }

    /// Players of a timed board game want to start, so the server calls the toss and the coin is quick.
    pub(crate) fn has_quick_toss(self) -> bool {
        self.clock.is_some() && self.size.is_some()
    }

    /// How long the computer and the clocks wait for the coin to land, if a full-screen player is seated.
    pub(crate) fn toss_pause(self) -> Duration {
        Duration::from_millis(if self.has_quick_toss() { 1000 } else { 2200 })
    }

    pub(crate) fn is_rated(self) -> bool {
        self.stakes == Stakes::Rated
    }

    pub(crate) fn time_for_move(self) -> Option<Duration> {
        self.days.map(|days| Duration::from_secs(u64::from(days) * 24 * 60 * 60))
    }

    pub(crate) fn standard(game: GameKind) -> Self {
        Self {
            game,
            size: game.default_size(),
            to: 1,
            clock: None,
            keep_start: false,
            private: false,
            days: None,
            stakes: Stakes::Unrecorded,
            tournament: None,
            unlisted: false,
        }
    }
}

/// Each seat's time for the whole match, and what every finished turn adds to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Clock {
    pub(crate) seconds: u32,
    pub(crate) increment: u32,
}

impl Clock {
    pub(crate) fn initial(self) -> Duration {
        Duration::from_secs(self.seconds.into())
    }

    pub(crate) fn bonus(self) -> Duration {
        Duration::from_secs(self.increment.into())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum SeatWish {
    /// Without a mark, the player's `mark` setting is used.
    Me {
        mark: Option<Symbol>,
    },
    /// Somebody at the proposer's keyboard.
    Local {
        name: Name,
        mark: Option<Symbol>,
    },
    Computer(Level),
    Invited(Name),
    /// Whoever has the join code.
    Open,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum First {
    Me,
    /// The first seat that is not the proposer's own.
    Them,
    Toss,
    Named(Name),
}
