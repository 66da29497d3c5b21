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
}

/// What has changed since the last frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Damage {
    #[default]
    None,
    /// Only what is drawn outside the parts, or which parts there are.
    Outside,
    /// This part too.
    Only(Part),
    Whole,
}

impl BitOrAssign for Damage {
    fn bitor_assign(&mut self, more: Self) {
        *self = match (*self, more) {
            (Self::None, only) | (only, Self::None) => only,
            (Self::Outside, other) | (other, Self::Outside) => other,
            (one, other) if one == other => one,
            _ => Self::Whole,
        };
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
        let is_damaged = damage == Damage::Whole || damage == Damage::Only(self.part);
        !is_damaged && self.wake.is_none_or(|wake| now < wake)
    }
}
