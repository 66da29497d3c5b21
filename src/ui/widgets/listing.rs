//! A `Table` to choose from, with a scrollbar and rows that can be clicked.

use std::ops::Range;

use ratatui::widgets::{
    HighlightSpacing, Row, Scrollbar, ScrollbarOrientation, ScrollbarState, Table, TableState,
};

use crate::ui::prelude::*;

const POINTER_COLUMNS: u16 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Picked {
    Moved,
    /// The selected row was clicked.
    Clicked,
}

/// Which row of a list is selected, and which are in view.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Selection {
    pub(crate) index: usize,
    zone: u8,
    offset: usize,
    /// As last rendered.
    height: usize,
}

impl Selection {
    /// Every key that [`Selection::input`] takes, but for `j` and `k`.
    pub(crate) const KEYS: &[Key] = &[Key::Up, Key::Down, Key::PageUp, Key::PageDown, Key::Home, Key::End];

    /// A click on a row arrives as a target in `zone`.
    pub(crate) fn new(zone: u8) -> Self {
        Self { index: 0, zone, offset: 0, height: 10 }
    }

    pub(crate) fn in_view(&self) -> Range<usize> {
        self.offset..self.offset + self.height
    }

    /// Takes [`Selection::KEYS`], `j`, `k`, the wheel and clicks.
    pub(crate) fn input(&mut self, input: &Input, length: usize) -> Option<Picked> {
        let last = length.checked_sub(1)?;
        let from = self.index.min(last);
        let to = match input {
            Input::Click(target) => target.index_in(self.zone).filter(|index| *index <= last)?,
            Input::Scroll { rows, .. } => from.saturating_add_signed((*rows).into()),
            Input::Key(key) => match key.folded() {
                Key::Up | Key::Char('k') => from.saturating_sub(1),
                Key::Down | Key::Char('j') => from + 1,
                Key::PageUp => from.saturating_sub(self.height),
                Key::PageDown => from + self.height,
                Key::Home => 0,
                Key::End => last,
                _ => return None,
            },
            Input::Paste(_) | Input::Hover(_) => return None,
        };
        self.index = to.min(last);
        Some(if matches!(input, Input::Click(_)) { Picked::Clicked } else { Picked::Moved })
    }

    /// Scrolls as little as keeps the selection in view, and returns the rows that are.
    fn scroll(&mut self, length: usize, height: u16) -> Range<usize> {
        self.height = usize::from(height).max(1);
        self.index = self.index.min(length.saturating_sub(1));
        self.offset = self.offset.clamp((self.index + 1).saturating_sub(self.height), self.index);
        self.offset = self.offset.min(length.saturating_sub(self.height));
        self.offset..length.min(self.offset + self.height)
    }
}

/// Renders a scrollbar in the column right of `area`, if not all of `length` rows are in view.
pub(crate) fn scrollbar(area: Rect, buf: &mut Buffer, length: usize, offset: usize, look: Look) {
    let hidden = length.saturating_sub(area.height.into());
    let column = Rect { x: area.right(), width: 1, ..area }.intersection(buf.area);
    if hidden > 0 && !column.is_empty() {
        let arrows = area.height > 3;
        Scrollbar::new(ScrollbarOrientation::VerticalRight)
            .begin_symbol(arrows.then_some(look.glyphs.up))
            .end_symbol(arrows.then_some(look.glyphs.down))
            .track_symbol(None)
            .thumb_symbol(look.pick("▐", "#"))
            .style(look.faint)
            .render(
                column,
                buf,
                &mut ScrollbarState::new(hidden + 1)
                    .position(offset)
                    .viewport_content_length(area.height.into()),
            );
    }
}

/// A row that stays in view at the bottom of a [`Listing`].
pub(crate) struct Footer<'a, const N: usize> {
    pub(crate) cells: [Line<'a>; N],
    /// Its index, if it is also in the list. It is not repeated while it is in view there.
    pub(crate) index: Option<usize>,
}

/// Only the rows in view are built, so a list of ten thousand costs no more than one of ten.
/// A column of `Length(0)` is left out, and a cell too long for its column ends in an ellipsis.
pub(crate) struct Listing<'a, const N: usize, F> {
    selection: &'a mut Selection,
    length: usize,
    widths: [Constraint; N],
    row: F,
    header: Option<[Line<'a>; N]>,
    footer: Option<Footer<'a, N>>,
    focused: bool,
}

impl<'a, const N: usize, F: Fn(usize) -> [Line<'a>; N]> Listing<'a, N, F> {
    pub(crate) fn new(selection: &'a mut Selection, length: usize, widths: [Constraint; N], row: F) -> Self {
        Self { selection, length, widths, row, header: None, footer: None, focused: true }
    }

    pub(crate) fn header(self, header: [Line<'a>; N]) -> Self {
        Self { header: Some(header), ..self }
    }

    pub(crate) fn footer(self, footer: Option<Footer<'a, N>>) -> Self {
        Self { footer, ..self }
    }

    /// Without the focus, the selection is not shown.
    pub(crate) fn focused(self, focused: bool) -> Self {
        Self { focused, ..self }
    }
}

impl<'a, const N: usize, F: Fn(usize) -> [Line<'a>; N]> StatefulWidget for Listing<'a, N, F> {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let look = ui.look;
        let header_rows = self.header.is_some().into();
        let footer_rows = 2 * u16::from(self.footer.is_some());
        let [_, body, _] = Layout::vertical([Length(header_rows), Min(0), Length(footer_rows)]).areas(area);
        let in_view = self.selection.scroll(self.length, body.height);

        let widths: Vec<_> = self.widths.into_iter().filter(|width| *width != Length(0)).collect();
        let columns = Layout::horizontal(&widths).spacing(1).split(Rect::new(
            0,
            0,
            area.width.saturating_sub(POINTER_COLUMNS),
            1,
        ));
        let row = |cells: [Line<'a>; N]| {
            let shown = cells.into_iter().zip(self.widths).filter(|(_, width)| *width != Length(0));
            Row::new(shown.zip(columns.iter()).map(|((cell, _), column)| ellipsize(cell, column.width, look)))
        };
        // One colour for the whole of a wide row halves the bytes of a step.
        let highlight = match look.tints {
            true if area.width > 50 => look.text.patch(look.hover),
            true => look.hover,
            false => Style::new(),
        };
        let mut table = Table::new(in_view.clone().map(&self.row).map(row), widths)
            .highlight_symbol(Span::styled(look.glyphs.pointer, look.key) + Span::raw(" "))
            .highlight_spacing(HighlightSpacing::Always)
            .row_highlight_style(highlight);
        if let Some(header) = self.header {
            table = table.header(row(header).style(look.faint));
        }
        if let Some(footer) = self.footer.filter(|it| it.index.is_none_or(|index| !in_view.contains(&index)))
        {
            table = table.footer(row(footer.cells).top_margin(1));
        }
        let selected = (self.focused && !body.is_empty()).then(|| self.selection.index - in_view.start);
        StatefulWidget::render(table, area, buf, &mut TableState::new().with_selected(selected));

        scrollbar(body, buf, self.length, in_view.start, look);
        for (index, row) in in_view.zip(body.rows()) {
            ui.button(row, buf, Target::new(self.selection.zone, index));
        }
    }
}
