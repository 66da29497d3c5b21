//! The lines under a board.

use crate::ui::prelude::*;

/// Centred under the board if they fit there. A detail too long for its rows takes the headline's as well.
pub(in crate::ui) struct StatusLines<'a> {
    pub(in crate::ui) headline: Span<'a>,
    pub(in crate::ui) detail: Option<Span<'a>>,
    pub(in crate::ui) stage: Rect,
}

impl Widget for StatusLines<'_> {
    fn render(self, area: Rect, buf: &mut Buffer) {
        let place = |text: &Span, rows: Rect| match text.columns() + 2 <= self.stage.width {
            true => Rect { x: self.stage.x, width: self.stage.width, ..rows },
            // The margins are given up sooner than a row.
            false if text.columns() <= rows.width => rows,
            false => rows.inner(Margin::new(1, 0)),
        };
        let height = |text: &Span| match place(text, area).width {
            // Most lines fit, and wrapping one to find that out is slow.
            width if text.columns() <= width => 1,
            width => wrapped_rows(&wrapped(text.clone()), width),
        };
        let room = area.height.saturating_sub(self.detail.as_ref().map_or(0, height));
        let areas = Layout::vertical([Length(height(&self.headline).min(room)), Min(0)]).split(area);
        for (text, rows) in [self.headline.clone()].into_iter().chain(self.detail.clone()).zip(areas.iter()) {
            let area = place(&text, *rows);
            wrapped(text).centered().render(area, buf);
        }
    }
}
