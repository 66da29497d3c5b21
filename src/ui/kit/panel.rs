//! Frames and buttons.

use ratatui::style::Style;

use super::{Area, Canvas, Spot, width};
use crate::ui::look::Border;

impl Canvas<'_> {
    pub(crate) fn outline(&mut self, area: Area, border: &Border, style: Style) {
        if area.width < 2 || area.height < 2 {
            return;
        }
        let (right, bottom) = (area.right() - 1, area.bottom() - 1);
        for y in [area.y, bottom] {
            self.fill(Area::new(area.x + 1, y, area.width - 2, 1), border.horizontal, style);
        }
        for x in [area.x, right] {
            self.fill(Area::new(x, area.y + 1, 1, area.height - 2), border.vertical, style);
        }
        self.text(area.x, area.y, border.top_left, style);
        self.text(right, area.y, border.top_right, style);
        self.text(area.x, bottom, border.bottom_left, style);
        self.text(right, bottom, border.bottom_right, style);
    }

    fn frame(&mut self, area: Area, title: &str, focused: bool, surface: Style) -> Canvas<'_> {
        let look = self.look;
        let border = if focused && !look.colored { &look.glyphs.heavy } else { &look.glyphs.border };
        self.clear(area, surface);
        self.outline(area, border, if focused { look.accent } else { look.border });
        if !title.is_empty() && area.width > 7 {
            let style = if focused { look.key } else { look.muted };
            self.text(area.x + 2, area.y, " ", look.text);
            let end = self.fitted(area.x + 3, area.y, area.width - 6, title, style);
            self.text(end, area.y, " ", look.text);
        }
        self.within(area.inset(2, 1))
    }

    /// A titled frame. Returns its inside, which is four columns and two rows smaller.
    pub(crate) fn panel(&mut self, area: Area, title: &str, focused: bool) -> Canvas<'_> {
        self.frame(area, title, focused, self.look.panel)
    }

    /// A panel that lies over everything drawn so far, and takes its clicks away.
    pub(crate) fn popup(&mut self, area: Area, title: &str) -> Canvas<'_> {
        self.cover();
        self.frame(area, title, true, self.look.raised)
    }

    /// `[Y] Accept`. Returns the column after it.
    pub(crate) fn button(&mut self, x: i32, y: i32, cap: &str, label: &str, spot: impl Into<Spot>) -> i32 {
        let look = self.look;
        let parts = [("[", look.faint), (cap, look.key), ("] ", look.faint), (label, look.text)];
        let end = self.spans(x, y, &parts);
        self.hot(Area::new(x, y, end - x, 1), spot);
        end
    }

    pub(crate) fn button_width(cap: &str, label: &str) -> i32 {
        width(cap) + width(label) + 3
    }

    /// Makes what is already drawn in `area` clickable, and lights it up under the pointer.
    pub(crate) fn hot(&mut self, area: Area, spot: impl Into<Spot>) {
        if self.clickable(area, spot) {
            self.tint(area, self.look.hover);
        }
    }
}
