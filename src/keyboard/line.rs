//! One line of text, edited with a shell's keys.

use tui_input::{Input, InputRequest};
use unicode_segmentation::UnicodeSegmentation;

use super::Key;

#[derive(Debug)]
pub(crate) struct EditedLine {
    input: Input,
    max_characters: usize,
}

impl EditedLine {
    pub(crate) fn new(max_characters: usize) -> Self {
        Self { input: Input::default(), max_characters }
    }

    pub(crate) fn text(&self) -> &str {
        self.input.value()
    }

    /// What is before the cursor, and the rest.
    pub(crate) fn halves(&self) -> (&str, &str) {
        let text = self.text();
        text.split_at(text.char_indices().nth(self.input.cursor()).map_or(text.len(), |(at, _)| at))
    }

    pub(crate) fn is_full(&self) -> bool {
        self.text().chars().count() >= self.max_characters
    }

    pub(crate) fn set(&mut self, text: &str) {
        self.input = Input::new(text.chars().take(self.max_characters).collect());
    }

    /// Inserts as much as there is room for.
    pub(crate) fn paste(&mut self, pasted: &str) {
        let (before, after) = self.halves();
        let room = self.max_characters.saturating_sub(self.text().chars().count());
        let before = before.chars().chain(pasted.chars().take(room)).collect();
        self.replace(before, after.to_owned());
    }

    /// Returns whether the key is one that edits or moves the cursor.
    pub(crate) fn press(&mut self, key: Key) -> bool {
        let request = match key {
            Key::Char(_) if self.is_full() => return true,
            Key::Char(character) => InputRequest::InsertChar(character),
            Key::Backspace => InputRequest::DeletePrevChar,
            Key::Delete | Key::Ctrl('d') => InputRequest::DeleteNextChar,
            Key::Left | Key::Ctrl('b') => InputRequest::GoToPrevChar,
            Key::Right | Key::Ctrl('f') => InputRequest::GoToNextChar,
            Key::WordLeft => InputRequest::GoToPrevWord,
            Key::WordRight => InputRequest::GoToNextWord,
            Key::Home | Key::Ctrl('a') => InputRequest::GoToStart,
            Key::End | Key::Ctrl('e') => InputRequest::GoToEnd,
            Key::Ctrl('u') => InputRequest::DeleteFromStart,
            Key::Ctrl('k') => InputRequest::DeleteTillEnd,
            Key::Ctrl('w') => {
                // tui-input's words end at punctuation, and a shell's at a space.
                self.input.handle(InputRequest::DeletePrevWord);
                while self.halves().0.ends_with(|c: char| !c.is_whitespace())
                    && self.input.handle(InputRequest::DeletePrevWord).is_some()
                {}
                return true;
            }
            Key::DeleteWord => InputRequest::DeleteNextWord,
            Key::Ctrl('y') => InputRequest::Yank,
            Key::Ctrl('t') => {
                self.transpose();
                return true;
            }
            _ => return false,
        };
        let unyanked = (request == InputRequest::Yank).then(|| self.input.clone());
        self.input.handle(request);
        if let Some(unyanked) = unyanked.filter(|_| self.text().chars().count() > self.max_characters) {
            self.input = unyanked;
        }
        true
    }

    /// Swaps the letters around the cursor, or at the end of the line the last two.
    fn transpose(&mut self) {
        let (before, after) = self.halves();
        let (under, after) = after.split_at(after.graphemes(true).next().map_or(0, str::len));
        let mut letters: Vec<_> = before.graphemes(true).chain(under.graphemes(true)).collect();
        if let [.., one, other] = &mut letters[..] {
            std::mem::swap(one, other);
            self.replace(letters.concat(), after.to_owned());
        }
    }

    fn replace(&mut self, before: String, after: String) {
        let cursor = before.chars().count();
        self.input = std::mem::take(&mut self.input).with_value(before + &after).with_cursor(cursor);
    }
}
