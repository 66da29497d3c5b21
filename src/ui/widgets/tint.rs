//! A light wash of colour.

use crate::ui::prelude::*;

/// Fills an area with a hue that is faint enough for lines and letters to stand out. Where the terminal has no such
/// background colour, a shade character does it.
#[derive(Clone, Copy)]
pub(crate) struct Tint {
    pub(crate) hue: Hue,
    pub(crate) look: Look,
}

impl Widget for Tint {
    fn render(self, area: Rect, buf: &mut Buffer) {
        if self.look.colored_tints {
            buf.set_style(area, self.hue.tint);
        } else {
            Fill::new(self.look.glyphs.shade).style(self.hue.soft).render(area, buf);
        }
    }
}
