//! Part of something that is larger than its area.

use ratatui::layout::{Position, Size};

use crate::ui::prelude::*;

/// Renders a widget at its full `size` into a buffer of its own, and copies the part from row `top` down.
pub(crate) struct Scrolled<W> {
    pub(crate) widget: W,
    pub(crate) size: Size,
    pub(crate) top: u16,
}

impl<W: StatefulWidget<State = Ui>> StatefulWidget for Scrolled<W> {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        if area.as_size() == self.size {
            return self.widget.render(area, buf, ui);
        }
        let Some(surface) = buf.cell(area.as_position()).map(|cell| cell.style()) else { return };
        let whole = Rect::from(self.size);
        let mut own = Buffer::empty(whole);
        own.set_style(whole, surface);
        let offset = Offset::new(area.x.into(), i32::from(area.y) - i32::from(self.top));
        ui.translated(offset, area, |ui| self.widget.render(whole, &mut own, ui));
        for position in area.positions() {
            let source = Position::new(position.x - area.x, position.y - area.y + self.top);
            if let (Some(cell), Some(copy)) = (own.cell(source), buf.cell_mut(position)) {
                copy.clone_from(cell);
            }
        }
    }
}
