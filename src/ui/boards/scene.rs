//! What a table and a board tell each other.

use std::time::{Duration, Instant};

use crate::games::{Cast, MAX_SEATS, Move, Seat};
use crate::ui::kit::{Canvas, Keys};
use crate::ui::look::Hue;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Extent {
    pub(crate) width: i32,
    pub(crate) height: i32,
}

impl Extent {
    /// The heading, the score line, two rows of status and the footer.
    const ROWS_AROUND: i32 = 5;

    pub(crate) const fn new(width: i32, height: i32) -> Self {
        Self { width, height }
    }

    /// What a window leaves for the board once the panels have folded.
    pub(crate) fn room_in(columns: i32, rows: i32) -> Self {
        Self::new(columns, rows - Self::ROWS_AROUND)
    }

    pub(crate) fn of(canvas: &Canvas) -> Self {
        Self::new(canvas.width(), canvas.height())
    }

    pub(crate) fn fits(self, room: Self) -> bool {
        self.width <= room.width && self.height <= room.height
    }
}

/// Everything that a board shows besides the position.
pub(crate) struct Scene<'a> {
    pub(crate) cast: &'a Cast,
    pub(crate) hues: [Hue; MAX_SEATS],
    /// Rounds won by each seat.
    pub(crate) score: [u8; MAX_SEATS],
    /// `None` for somebody who only looks on.
    pub(crate) cursor: Option<&'a Cursor>,
    /// The cursor's owner is to move.
    pub(crate) active: bool,
    /// A hint, or what would have been better than the last move.
    pub(crate) advice: Option<Move>,
    /// When the last move appeared, if it did so before the player's eyes.
    pub(crate) moved: Option<Instant>,
    /// The keyboard is changing hands, so nothing secret may show.
    pub(crate) covered: bool,
}

impl Scene<'_> {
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
    pub(super) fn frame(&self, canvas: &mut Canvas, milliseconds: u64, frames: u32) -> Option<i32> {
        canvas.animation(self.moved?, Duration::from_millis(milliseconds), frames).map(|frame| frame as i32)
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
pub(crate) enum Step {
    Stay,
    Play(Move),
    /// Like `Play`, but an Enter typed after it out of habit is not a second move.
    Typed(Move),
    Refuse(String),
}

pub(crate) struct Binding {
    pub(crate) keys: Keys,
    /// Empty for keys that work without being shown.
    pub(crate) cap: &'static str,
    pub(crate) label: &'static str,
    pub(crate) help: &'static str,
    pub(crate) in_footer: bool,
    pub(crate) need: Need,
}

/// What the narrowest footer must say for a move to be made with a binding.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Need {
    /// There is another way.
    Nothing,
    Itself,
    /// It only moves the cursor.
    WithEnter,
}

impl Binding {
    pub(super) const fn new(keys: Keys, cap: &'static str, label: &'static str, help: &'static str) -> Self {
        Self { keys, cap, label, help, in_footer: !cap.is_empty(), need: Need::Nothing }
    }

    pub(super) const fn needing(self, need: Need) -> Self {
        Self { need, ..self }
    }

    pub(super) const fn unlisted(keys: Keys) -> Self {
        Self::new(keys, "", "", "")
    }
}

/// A move in the list beside the board.
pub(crate) struct Entry {
    pub(crate) seat: Seat,
    pub(crate) text: String,
}
