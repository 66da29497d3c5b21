//! What has to be drawn again. Most keys and clock ticks change one panel, and drawing is most of a server's work.
//!
//! A page draws each panel through [`Ui::part`](super::render::Ui::part). A frame leaves a part out, and the client
//! goes on showing it, if it is not damaged, has not moved, and its own time to be drawn again has not come. What a page
//! draws outside any part is drawn in every frame.

use std::ops::{BitOrAssign, Range};
use std::time::Instant;

use ratatui::layout::Rect;

/// Names a panel of a page. Nothing else may be drawn in its area, except after [`Ui::cover_parts`](super::render::Ui::cover_parts).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    Header,
    Welcome,
    /// A section of the lobby's menu. With the cursor in another row, it is another part.
    Section {
        number: u8,
        cursor: Option<u16>,
    },
    /// One of the lobby's side panels, by its number.
    Side(u8),
    Chat,
    Board,
    /// The card of the viewer's own seat, or that of the others.
    Card {
        is_near: bool,
    },
    Moves,
    /// What the lobby says of the row that has the cursor.
    Sentence,
    Footer,
}

/// The parts that have changed since the last frame, with a bit for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Damage(u32);

impl Damage {
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const WHOLE: Self = Self(u32::MAX);

    pub(super) fn includes(self, part: Part) -> bool {
        self.0 & Self::from(part).0 != 0
    }
}

/// All sections share a bit, and so do both cards.
impl From<Part> for Damage {
    fn from(part: Part) -> Self {
        let bit = match part {
            Part::Header => 0,
            Part::Welcome => 1,
            Part::Section { .. } => 2,
            Part::Chat => 3,
            Part::Board => 4,
            Part::Card { .. } => 5,
            Part::Moves => 6,
            Part::Sentence => 7,
            Part::Footer => 8,
            Part::Side(number) => 9 + number,
        };
        Self(1 << bit)
    }
}

impl BitOrAssign for Damage {
    fn bitor_assign(&mut self, more: Self) {
        self.0 |= more.0;
    }
}

/// A part as the client shows it.
#[derive(Clone, Debug)]
pub(super) struct DrawnPart {
    pub(super) part: Part,
    pub(super) area: Rect,
    /// Its clickable regions, among those of the frame.
    pub(super) regions: Range<usize>,
    /// When it will be out of date.
    pub(super) wake: Option<Instant>,
}

impl DrawnPart {
    pub(super) fn is_current(&self, damage: Damage, now: Instant) -> bool {
        !damage.includes(self.part) && self.wake.is_none_or(|wake| now < wake)
    }
}
