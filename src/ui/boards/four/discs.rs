//! The two kinds of disc. They differ in shape as well as in colour.

use crate::games::{PlayerNames, Seat};
use crate::ui::boards::place_by_name;
use crate::ui::prelude::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Disc {
    /// A full disc.
    Red,
    /// A ring.
    Yellow,
}

impl Disc {
    /// A player keeps their kind through a rematch, and is red against the computer.
    pub(super) fn of(seat: Seat, cast: &PlayerNames) -> Self {
        if place_by_name(seat.index(), cast) == 0 { Self::Red } else { Self::Yellow }
    }

    pub(super) fn hue(self, look: Look) -> Hue {
        match self {
            Self::Red => look.x,
            Self::Yellow => look.gold,
        }
    }

    /// Its colour when it is drawn large. That is a true yellow even where yellow text would be too pale to read.
    pub(super) fn paint(self, look: Look) -> Style {
        if self == Self::Yellow && look.tints { look.coin } else { self.hue(look).ink }
    }

    /// For writing on a large disc.
    pub(super) fn surface(self, look: Look) -> Style {
        if look.tints { Style { bg: self.paint(look).fg, ..look.card } } else { self.hue(look).solid }
    }

    /// Its colour when it is not part of the winning line.
    pub(super) fn dimmed(self, look: Look) -> Style {
        let soft = self.hue(look).soft;
        if look.tints { soft } else { soft.dim() }
    }

    /// The disc as one character.
    pub(super) fn glyph(self, look: Look) -> &'static str {
        match self {
            Self::Red => look.pick("●", "X"),
            // A thin ring would show too little of its colour.
            Self::Yellow if look.colored => look.pick("◉", "O"),
            Self::Yellow => look.pick("○", "O"),
        }
    }

    /// The disc as two lines of ASCII.
    pub(super) fn sketch(self) -> [&'static str; 2] {
        match self {
            Self::Red => [r"/XXX\", r"\XXX/"],
            Self::Yellow => [r"/ O \", r"\___/"],
        }
    }

    /// Marks an empty cell in which such a disc would make four.
    pub(super) fn threat(self, look: Look) -> Span<'static> {
        let glyph = match self {
            Self::Red => look.pick("▲", "x"),
            Self::Yellow => look.pick("△", "o"),
        };
        Span::styled(glyph, self.hue(look).ink.bold())
    }
}
