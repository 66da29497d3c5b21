//! The blocks that panels and dialogs stand in.

use crate::ui::prelude::*;

/// A titled block, whose inside is four columns and two rows smaller.
pub(crate) fn panel<'a>(title: impl Into<Span<'a>>, focused: bool, look: Look) -> Block<'a> {
    let border = if focused && !look.colored { look.glyphs.heavy_border } else { look.glyphs.border };
    let block = Block::bordered()
        .border_set(border)
        .border_style(if focused { look.accent } else { look.border })
        .padding(Padding::horizontal(1))
        .style(look.panel);
    let title = title.into();
    if title.content.is_empty() {
        return block;
    }
    let style = if focused { look.key } else { look.muted }.patch(title.style);
    block.title(measured(vec![border.horizontal_top.into(), " ".into(), title.style(style), " ".into()]))
}

/// The height of a [`panel`], `width` wide, that holds all of `text`.
pub(crate) fn panel_rows(text: &Paragraph, width: u16) -> u16 {
    wrapped_rows(text, width.saturating_sub(4)) + 2
}

pub(crate) trait Surround {
    /// Renders the frame, and returns the area for what goes in it.
    fn surround(self, area: Rect, buf: &mut Buffer) -> Rect;
}

impl Surround for Block<'_> {
    fn surround(self, area: Rect, buf: &mut Buffer) -> Rect {
        let inner = self.inner(area).intersection(area);
        self.render(area, buf);
        inner
    }
}

/// A panel that lies over everything rendered so far, and takes its clicks away.
pub(crate) struct Popup<'a>(Block<'a>);

impl<'a> Popup<'a> {
    pub(crate) fn new(title: &'a str, ui: &mut Ui) -> Self {
        ui.disable_background();
        Self(panel(title, true, ui.look).style(ui.look.raised))
    }
}

impl Surround for Popup<'_> {
    fn surround(self, area: Rect, buf: &mut Buffer) -> Rect {
        Clear.render(area, buf);
        self.0.surround(area, buf)
    }
}
