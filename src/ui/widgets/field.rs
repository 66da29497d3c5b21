//! One line of text that the player edits.

use ratatui::layout::Position;
use ratatui::style::Modifier;
use ratatui::widgets::Wrap;
use tui_input::InputRequest;
use unicode_segmentation::UnicodeSegmentation;

use super::text::rows;
use crate::ui::prelude::*;

#[derive(Debug)]
pub(crate) struct Field {
    text: tui_input::Input,
    max_characters: usize,
}

impl Field {
    pub(crate) fn new(max_characters: usize) -> Self {
        Self { text: tui_input::Input::default(), max_characters }
    }

    pub(crate) fn holding(max_characters: usize, text: &str) -> Self {
        let mut field = Self::new(max_characters);
        field.set(text);
        field
    }

    pub(crate) fn text(&self) -> &str {
        self.text.value()
    }

    pub(crate) fn is_full(&self) -> bool {
        self.text().chars().count() >= self.max_characters
    }

    pub(crate) fn set(&mut self, text: &str) {
        self.text = tui_input::Input::new(text.chars().take(self.max_characters).collect());
    }

    /// The cursor, as a byte offset.
    fn cursor(&self) -> usize {
        self.text().char_indices().nth(self.text.cursor()).map_or(self.text().len(), |(at, _)| at)
    }

    /// Returns whether the input was one that edits or moves the cursor.
    pub(crate) fn input(&mut self, input: &Input) -> bool {
        let request = match input {
            Input::Paste(pasted) => {
                self.paste(pasted);
                return true;
            }
            Input::Key(Key::Char(_)) if self.is_full() => return true,
            Input::Key(Key::Char(character)) => InputRequest::InsertChar(*character),
            Input::Key(Key::Backspace) => InputRequest::DeletePrevChar,
            Input::Key(Key::Delete) => InputRequest::DeleteNextChar,
            Input::Key(Key::Left | Key::Ctrl('b')) => InputRequest::GoToPrevChar,
            Input::Key(Key::Right | Key::Ctrl('f')) => InputRequest::GoToNextChar,
            Input::Key(Key::WordLeft) => InputRequest::GoToPrevWord,
            Input::Key(Key::WordRight) => InputRequest::GoToNextWord,
            Input::Key(Key::Home | Key::Ctrl('a')) => InputRequest::GoToStart,
            Input::Key(Key::End | Key::Ctrl('e')) => InputRequest::GoToEnd,
            Input::Key(Key::Ctrl('u')) => InputRequest::DeleteFromStart,
            Input::Key(Key::Ctrl('k')) => InputRequest::DeleteTillEnd,
            Input::Key(Key::Ctrl('w')) => InputRequest::DeletePrevWord,
            _ => return false,
        };
        self.text.handle(request);
        true
    }

    fn paste(&mut self, pasted: &str) {
        let (before, after) = self.text().split_at(self.cursor());
        let room = self.max_characters.saturating_sub(self.text().chars().count());
        let mut text = before.to_owned();
        text.extend(pasted.chars().take(room));
        let cursor = text.chars().count();
        self.text = tui_input::Input::new(text + after).with_cursor(cursor);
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
        let input = &self.field.text;
        let scroll = if self.focused { input.visual_scroll(area.width.saturating_sub(1).into()) } else { 0 };
        Paragraph::new(input.value()).style(look.text).scroll((0, scroll as u16)).render(area, buf);
        Some(Position::new(area.x + input.visual_cursor().saturating_sub(scroll) as u16, area.y))
    }

    /// Only `Paragraph` knows where it wraps, so the cursor is a marked grapheme that is looked for afterwards.
    fn render_wrapped(&self, area: Rect, buf: &mut Buffer, look: Look) -> Option<Position> {
        const MARK: Modifier = Modifier::SLOW_BLINK;
        // Unlike a space, it is not dropped at the end of a row.
        const NO_BREAK_SPACE: &str = "\u{a0}";

        let (before, rest) = self.field.text().split_at(self.field.cursor());
        let (under, after) = rest.split_at(rest.graphemes(true).next().map_or(0, str::len));
        let under = Span::styled(if under.trim().is_empty() { NO_BREAK_SPACE } else { under }, MARK);
        let paragraph =
            |after| wrapped(Span::raw(before) + under.clone() + Span::raw(after)).wrap(Wrap { trim: false });
        let rest_of_word = after.split(' ').next().unwrap_or_default();
        let scroll = rows(&paragraph(rest_of_word), area.width).saturating_sub(area.height);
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
            ui.rendered.cursor = cursor.filter(|cursor| area.contains(*cursor));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_edits_like_a_shell_and_stays_within_its_limit() {
        let mut field = Field::holding(10, "one two");
        field.input(&Input::Key(Key::Ctrl('w')));
        assert_eq!(field.text(), "one ");
        field.input(&Input::Key(Key::Ctrl('a')));
        field.input(&Input::Paste("日本語 and more".to_owned()));
        field.input(&Input::Key(Key::Char('x')));
        assert_eq!(field.text(), "日本語 anone ");
        field.input(&Input::Key(Key::Ctrl('u')));
        assert_eq!(field.text(), "one ");
    }
}
