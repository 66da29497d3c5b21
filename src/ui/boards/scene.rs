//! What a table and a board tell each other.

use std::time::{Duration, Instant};

use crate::games::{MAX_SEATS, Move, PlayerNames, Seat};
use crate::protocol::SeatState;
use crate::ui::prelude::*;

use super::Board;

/// Everything that a board shows besides the position.
pub(crate) struct Scene<'a> {
    pub(crate) cast: &'a PlayerNames,
    pub(crate) hues: [Hue; MAX_SEATS],
    /// Rounds won by each seat.
    pub(crate) score: [u8; MAX_SEATS],
    /// `None` for somebody who only looks on.
    pub(crate) cursor: Option<&'a Cursor>,
    /// The cursor's owner is to move.
    pub(crate) active: bool,
    /// A hint, or what would have been better than the last move.
    pub(crate) advice: Option<Move>,
    /// Other moves that are as good.
    pub(crate) also_advised: &'a [Move],
    /// The chains are tinted and numbered, in a game that has them.
    pub(crate) chains: bool,
    /// When the last move appeared, if it did so before the player's eyes.
    pub(crate) moved: Option<Instant>,
    /// The keyboard is changing hands, so nothing secret may show.
    pub(crate) covered: bool,
}

impl<'a> Scene<'a> {
    /// As a spectator sees it, with nothing moving.
    pub(crate) fn still(board: &dyn Board, cast: &'a PlayerNames, seats: &[SeatState], look: Look) -> Self {
        Self {
            cast,
            hues: board.hues(cast, look),
            score: std::array::from_fn(|seat| seats.get(seat).map_or(0, |seat| seat.score)),
            cursor: None,
            active: false,
            advice: None,
            also_advised: &[],
            chains: false,
            moved: None,
            covered: false,
        }
    }

    pub(crate) fn hue(&self, seat: Seat) -> Hue {
        self.hues[seat.index() % MAX_SEATS]
    }

    pub(crate) fn name(&self, seat: Seat) -> &str {
        self.cast.names.get(seat.index()).map_or("", String::as_str)
    }

    pub(crate) fn mark(&self, seat: Seat) -> &str {
        self.cast.marks.get(seat.index()).map_or("", String::as_str)
    }

    /// The frame that an animation of the last move has reached, while it lasts.
    pub(super) fn frame(&self, ui: &mut Ui, milliseconds: u64, frames: u16) -> Option<u16> {
        ui.animation(self.moved?, Duration::from_millis(milliseconds), frames)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Cursor {
    /// `None` until it is first moved.
    pub(crate) at: Option<Move>,
    /// The start of a move that is being typed.
    pub(crate) typed: String,
}

impl Cursor {
    pub(crate) fn go(&mut self, to: impl Into<Move>) {
        self.at = Some(to.into());
        self.typed.clear();
    }
}

/// What came of a key.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Pressed {
    Stay,
    Play(Move),
    /// Like `Play`, but an Enter typed after it out of habit is not a second move.
    Typed(Move),
    Refuse(String),
}

/// The keys with which moves are made. The essential ones are what a move cannot be made without.
pub(crate) struct MoveKeys {
    pub(crate) keys: &'static [KeyHelp],
    /// The essential keys only move the cursor.
    pub(crate) need_enter: bool,
}

pub(super) const fn key(keys: Keys, cap: &'static str, label: &'static str, about: &'static str) -> KeyHelp {
    KeyHelp { about, ..KeyHelp::new(keys, cap, label) }
}

pub(super) const fn essential(key: KeyHelp) -> KeyHelp {
    KeyHelp { essential: true, ..key }
}

pub(super) const fn unlisted(keys: Keys) -> KeyHelp {
    KeyHelp::new(keys, "", "")
}

/// A move in the list beside the board.
pub(crate) struct ListedMove {
    pub(crate) seat: Seat,
    pub(crate) text: String,
}
