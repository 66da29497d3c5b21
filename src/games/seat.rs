//! Who plays, and how a round stands.

use serde::{Deserialize, Serialize};

/// The most seats that any game has.
pub const MAX_SEATS: usize = 4;

/// A place at the table, counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Seat(u8);

impl Seat {
    /// Seat 0.
    pub const FIRST: Self = Self(0);

    /// The seat with this index. One that a table lacks never has the turn.
    pub const fn new(index: usize) -> Self {
        Self(if index > u8::MAX as usize { u8::MAX } else { index as u8 })
    }

    /// Its place in lists of players.
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The opponent, in a game for two.
    pub const fn other(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// How a round stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Status {
    /// This seat is to move.
    Playing(Seat),
    /// This seat has won.
    Won(Seat),
    /// The round ended with no winner.
    Drawn,
}

impl Status {
    /// The seat to move, while the round lasts.
    pub fn turn(self) -> Option<Seat> {
        if let Self::Playing(seat) = self { Some(seat) } else { None }
    }

    /// The seat that won, if one has.
    pub fn winner(self) -> Option<Seat> {
        if let Self::Won(seat) = self { Some(seat) } else { None }
    }

    /// Whether the round has ended.
    pub fn is_over(self) -> bool {
        self.turn().is_none()
    }

    /// `playing`, `won` or `drawn`.
    pub fn id(self) -> &'static str {
        match self {
            Self::Playing(_) => "playing",
            Self::Won(_) => "won",
            Self::Drawn => "drawn",
        }
    }
}
