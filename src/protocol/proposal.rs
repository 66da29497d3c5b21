//! The match that a player asks for.

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Name, Symbol};
use crate::games::{GameKind, Level, Size};

/// What `play`, `invite` and `open` all come down to. Stored as JSON, so field names are part of the format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Proposal {
    pub(crate) terms: Terms,
    /// In order of play, before `first` is applied.
    pub(crate) seats: Vec<SeatWish>,
    /// `None` takes the default for this game and these seats.
    pub(crate) first: Option<First>,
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
    /// The same seat starts every round.
    pub(crate) keep_start: bool,
    /// Nobody may watch, and only its players find it in a history.
    pub(crate) private: bool,
    /// Ratings are at stake. It follows from who plays, so a proposal leaves it false.
    #[serde(skip)]
    pub(crate) rated: bool,
}

impl Terms {
    pub(crate) const LENGTHS: [u8; 4] = [1, 3, 5, 7];

    pub(crate) fn standard(game: GameKind) -> Self {
        Self {
            game,
            size: game.default_size(),
            to: 1,
            clock: None,
            keep_start: false,
            private: false,
            rated: false,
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
