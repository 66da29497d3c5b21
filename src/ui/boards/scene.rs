//! What a table and a board tell each other.

use std::time::{Duration, Instant};

use crate::games::{MAX_SEATS, Move, PlayerNames, Seat, Square};
use crate::protocol::SeatState;
use crate::ui::prelude::*;

use super::Board;

/// Everything that a board shows besides the position.
pub(crate) struct Scene<'a> {
    pub(crate) cast: &'a PlayerNames,
    pub(crate) hues: [Hue; MAX_SEATS],
    /// Each seat's [`Board::token`].
    pub(crate) tokens: [Option<&'static str>; MAX_SEATS],
    /// Rounds won by each seat.
    pub(crate) score: [u8; MAX_SEATS],
    /// `None` for somebody who only looks on.
    pub(crate) cursor: Option<&'a Cursor>,
    /// The cursor's owner is to move.
    pub(crate) active: bool,
    /// A hint, or what would have been better than the last move.
    pub(crate) advice: Option<Move>,
    /// The boxes or cells that a comment or a hint speaks of. They must stand out without colour too.
    pub(crate) highlights: &'a [Square],
    /// On the analysis board, what each legal move is worth to the player who makes it. A board draws each
    /// [`label`](MoveValue::label) where that move would be played.
    pub(crate) values: &'a [MoveValue],
    /// The game's [`Overlay`](crate::games::Overlay) is marked on the board, if it has one.
    pub(crate) overlay: bool,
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
            tokens: std::array::from_fn(|seat| board.token(Seat::new(seat), cast, look)),
            score: std::array::from_fn(|seat| seats.get(seat).map_or(0, |seat| seat.score)),
            cursor: None,
            active: false,
            advice: None,
            highlights: &[],
            values: &[],
            overlay: false,
            moved: None,
            covered: false,
        }
    }

    pub(crate) fn hue(&self, seat: Seat) -> Hue {
        self.hues[seat.index() % MAX_SEATS]
    }

    pub(crate) fn is_highlighted(&self, row: usize, col: usize) -> bool {
        self.highlights.contains(&Square { row, col })
    }

    pub(crate) fn value_of(&self, play: impl Into<Move>) -> Option<&MoveValue> {
        let play = play.into();
        self.values.iter().find(|value| value.play == play)
    }

    pub(crate) fn name(&self, seat: Seat) -> &str {
        self.cast.names.get(seat.index()).map_or("", String::as_str)
    }

    pub(crate) fn mark(&self, seat: Seat) -> &str {
        let own = || self.cast.marks.get(seat.index()).map_or("", String::as_str);
        self.tokens[seat.index() % MAX_SEATS].unwrap_or_else(own)
    }

    /// The frame that an animation of the last move has reached, while it lasts.
    pub(super) fn frame(&self, ui: &mut Ui, milliseconds: u64, frames: u16) -> Option<u16> {
        ui.animation(self.moved?, Duration::from_millis(milliseconds), frames)
    }
}

/// The proven value of a legal move.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MoveValue {
    pub(crate) play: Move,
    pub(crate) value: i32,
    /// The value is a final margin, and not only a win, a draw or a loss.
    pub(crate) is_margin: bool,
    /// No move has a higher one.
    pub(crate) is_best: bool,
}

impl MoveValue {
    /// The longest text that fits in so many columns: "+3", or "win", or just "W".
    pub(crate) fn label(&self, columns: u16, look: Look) -> Span<'static> {
        let (word, letter, sign, style) = match self.value {
            1.. => ("win", "W", "+", look.good),
            0 => ("draw", "D", "=", look.text),
            _ => ("loss", "L", "-", look.bad),
        };
        let choices = match (self.is_margin, self.value) {
            (true, 0) => ["0".to_owned(), sign.to_owned()],
            (true, margin) => [format!("{margin:+}"), sign.to_owned()],
            (false, _) => [word.to_owned(), letter.to_owned()],
        };
        let [long, short] = choices;
        let text = if long.columns() <= columns { long } else { short };
        Span::styled(text, if self.is_best { style.bold().underlined() } else { style })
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
