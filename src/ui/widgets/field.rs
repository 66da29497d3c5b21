//! One line of text that the player edits.

use ratatui::layout::Position;
use ratatui::style::Modifier;
use ratatui::widgets::Wrap;
use unicode_segmentation::UnicodeSegmentation;

use crate::keyboard::EditedLine;
use crate::ui::prelude::*;

pub(crate) type Field = EditedLine;

impl Field {
    pub(crate) fn holding(max_characters: usize, text: &str) -> Self {
        let mut field = Self::new(max_characters);
        field.set(text);
        field
    }

    /// Returns whether the input was one that edits or moves the cursor.
    pub(crate) fn input(&mut self, input: &Input) -> bool {
        match input {
            Input::Paste(pasted) => self.paste(pasted),
            _ => return input.key().is_some_and(|key| self.press(key)),
        }
        true
    }

    pub(crate) fn view<'a>(&'a self, placeholder: &'a str, focused: bool) -> FieldView<'a> {
        FieldView { field: self, placeholder, focused }
    }
}

/// Scrolls to keep the cursor in view: sideways in one row, and otherwise wrapped and down.
pub(crate) struct FieldView<'a> {
    field: &'a Field,
    placeholder: &'a str,
    focused: bool,
}

impl FieldView<'_> {
    /// Returns where the cursor is.
    fn render_row(&self, area: Rect, buf: &mut Buffer, look: Look) -> Option<Position> {
        let (before, _) = self.field.halves();
        let mut cursor = before.columns();
        let mut scroll = 0;
        let mut widths = before.graphemes(true).map(Measure::columns);
        while self.focused
            && cursor >= area.width
            && let Some(width) = widths.next()
        {
            cursor = cursor.saturating_sub(width);
            scroll = width.saturating_add(scroll);
        }
        Paragraph::new(self.field.text()).style(look.text).scroll((0, scroll)).render(area, buf);
        Some(Position::new(area.x.saturating_add(cursor), area.y))
    }

    /// Only `Paragraph` knows where it wraps, so the cursor is a marked grapheme that is looked for afterwards.
    fn render_wrapped(&self, area: Rect, buf: &mut Buffer, look: Look) -> Option<Position> {
        const MARK: Modifier = Modifier::SLOW_BLINK;
        // Unlike a space, it is not dropped at the end of a row.
        const NO_BREAK_SPACE: &str = "\u{a0}";

        let (before, rest) = self.field.halves();
        let (under, after) = rest.split_at(rest.graphemes(true).next().map_or(0, str::len));
        let under = Span::styled(if under.trim().is_empty() { NO_BREAK_SPACE } else { under }, MARK);
        let paragraph =
            |after| wrapped(Span::raw(before) + under.clone() + Span::raw(after)).wrap(Wrap { trim: false });
        let rest_of_word = after.split(' ').next().unwrap_or_default();
        let scroll = wrapped_rows(&paragraph(rest_of_word), area.width).saturating_sub(area.height);
        paragraph(after).style(look.text).scroll((scroll, 0)).render(area, buf);

        let cursor = area.positions().find(|position| buf[*position].modifier.contains(MARK))?;
        buf[cursor].modifier.remove(MARK);
        if buf[cursor].symbol() == NO_BREAK_SPACE {
            buf[cursor].set_char(' ');
        }
        Some(cursor)
    }
}

impl StatefulWidget for FieldView<'_> {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let look = ui.look;
        let cursor = if area.height > 1 {
            self.render_wrapped(area, buf, look)
        } else {
            self.render_row(area, buf, look)
        };
        if self.field.text().is_empty() {
            Span::styled(self.placeholder, look.faint).render(area, buf);
        }
        if self.focused {
            ui.rendered.field = Some(self.field.text().to_owned());
            ui.rendered.cursor = cursor.filter(|cursor| area.contains(*cursor));
        }
    }
}
