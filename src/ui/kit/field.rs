//! One line of text that the player edits.

use tui_input::InputRequest;

use super::text::for_each_cluster;
use super::{Area, Canvas, Input, Key, width, wrap};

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
    pub(crate) fn cursor(&self) -> usize {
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

    /// Scrolls sideways to keep the cursor in view.
    pub(crate) fn draw(&self, canvas: &mut Canvas, area: Area, placeholder: &str, focused: bool) {
        let (look, mut line) = (canvas.look, canvas.within(area));
        if self.text().is_empty() {
            line.line(0, 0, placeholder, look.faint);
        }
        let cursor = if focused { width(&self.text()[..self.cursor()]) } else { 0 };
        let mut x = (line.width() - 1 - cursor).min(0);
        if focused {
            line.cursor(x + cursor, 0);
        }
        for_each_cluster(self.text(), |_, cluster, columns| {
            x = if x < 0 { x + columns } else { line.text(x, 0, cluster, look.text) };
            x < line.width()
        });
    }

    /// Over all of `canvas`, scrolling down to keep the cursor in view.
    pub(crate) fn draw_wrapped(&self, canvas: &mut Canvas, focused: bool) {
        if canvas.height() == 1 {
            return self.draw(canvas, canvas.area(), "", focused);
        }
        let (text, cursor) = (self.text(), self.cursor());
        let start_of = |row: &str| row.as_ptr().addr() - text.as_ptr().addr();
        let rows: Vec<_> = wrap(text, canvas.width() - 1).collect();
        let at = rows.iter().rposition(|row| start_of(row) <= cursor).unwrap_or(0);
        let top = (at as i32 + 1 - canvas.height()).max(0);
        for (y, row) in (-top..).zip(&rows) {
            canvas.text(0, y, row, canvas.look.text);
        }
        if focused {
            let before = rows.get(at).and_then(|row| text.get(start_of(row)..cursor)).unwrap_or_default();
            canvas.cursor(width(before).min(canvas.width() - 1), at as i32 - top);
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
