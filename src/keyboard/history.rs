//! The lines that Up recalls.

use std::collections::VecDeque;

use super::EditedLine;

const REMEMBERED: usize = 10;

#[derive(Debug, Default)]
pub(crate) struct History {
    /// Newest first.
    lines: VecDeque<String>,
    /// How far Up has gone back, and what had been typed before it did.
    recalled: usize,
    draft: String,
}

impl History {
    /// Ends a line: the next Up starts from the newest again.
    pub(crate) fn remember(&mut self, line: &str) {
        let line = line.trim();
        self.recalled = 0;
        if !line.is_empty() {
            self.lines.retain(|earlier| earlier != line);
            self.lines.truncate(REMEMBERED - 1);
            self.lines.push_front(line.to_owned());
        }
    }

    pub(crate) fn step(&mut self, backwards: bool, line: &mut EditedLine) {
        if self.recalled == 0 {
            line.text().clone_into(&mut self.draft);
        }
        self.recalled =
            self.recalled.saturating_add_signed(if backwards { 1 } else { -1 }).min(self.lines.len());
        line.set(self.recalled.checked_sub(1).and_then(|index| self.lines.get(index)).unwrap_or(&self.draft));
    }
}
