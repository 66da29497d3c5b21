//! Reads lines from a terminal, with a shell's editing and history. Its echo needs no code but the backspace.

use std::time::Instant;

use unicode_segmentation::UnicodeSegmentation;

use super::input::Typed;
use crate::keyboard::{Decoded, Decoder, EditedLine, History, Key};
use crate::protocol::width::columns;

/// One key can echo a whole line, so a client that sends keys and reads nothing gets no more echo than this.
const MOST_ECHO: usize = 64 * 1024;

pub(super) struct LineEditor {
    decoder: Decoder,
    most_bytes: usize,
    line: EditedLine,
    history: History,
    /// The line was refused as too long, and what remains of it is skipped.
    skipping: bool,
}

impl LineEditor {
    pub(super) fn new(most_bytes: usize) -> Self {
        let decoder = Decoder::new(most_bytes + 1, Instant::now());
        let line = EditedLine::new(usize::MAX);
        Self { decoder, most_bytes, line, history: History::default(), skipping: false }
    }

    pub(super) fn feed(&mut self, bytes: &[u8], now: Instant) {
        self.decoder.feed(bytes, now);
    }

    pub(super) fn backlog(&self) -> usize {
        self.decoder.backlog()
    }

    pub(super) fn has_partial_line(&self) -> bool {
        !self.line.text().is_empty()
    }

    /// Writes the unfinished line out afresh.
    pub(super) fn rewrite(&self, echo: &mut Vec<u8>) {
        redraw(("", ""), self.line.halves(), echo);
    }

    /// Acts on one key. The line end is not echoed.
    pub(super) fn read(&mut self, echo: Option<&mut Vec<u8>>) -> Option<Typed> {
        let decoded = self.decoder.next_queued()?;
        let (before, after) = self.line.halves();
        let old = (before.to_owned(), after.to_owned());
        match decoded {
            Decoded::Key(Key::Enter) => return Some(self.finish()),
            Decoded::Key(Key::Ctrl('c')) => return Some(self.give_up(Typed::Quit)),
            _ if self.skipping => {}
            Decoded::Key(Key::Ctrl('d')) if !self.has_partial_line() => return Some(Typed::Quit),
            Decoded::Key(Key::Up | Key::Ctrl('p')) => self.history.step(true, &mut self.line),
            Decoded::Key(Key::Down | Key::Ctrl('n')) => self.history.step(false, &mut self.line),
            Decoded::Key(Key::Tab) => self.line.paste(" "),
            Decoded::Key(key) => {
                self.line.press(key);
            }
            Decoded::Paste(text) => self.line.paste(&text),
            Decoded::NotUtf8 => self.line.paste("\u{fffd}"),
            Decoded::Mouse(..) | Decoded::Focus(_) => {}
        }
        if self.line.text().len() > self.most_bytes {
            self.skipping = true;
            return Some(self.give_up(Typed::too_long(self.most_bytes)));
        }
        if let Some(echo) = echo.filter(|echo| echo.len() < MOST_ECHO) {
            redraw((&old.0, &old.1), self.line.halves(), echo);
        }
        None
    }

    fn finish(&mut self) -> Typed {
        let text = self.line.text();
        let typed = if text.contains('\u{fffd}') { Typed::not_utf8() } else { Typed::line(text) };
        self.history.remember(text);
        self.skipping = false;
        self.give_up(typed)
    }

    fn give_up(&mut self, typed: Typed) -> Typed {
        self.line.set("");
        typed
    }
}

/// Changes what the terminal shows. Each line is given as what is before its cursor, and the rest.
fn redraw(old: (&str, &str), new: (&str, &str), echo: &mut Vec<u8>) {
    if let ("", "", Some(added)) = (old.1, new.1, new.0.strip_prefix(old.0)) {
        return echo.extend(added.as_bytes());
    }
    let was = [old.0, old.1].concat();
    let is = [new.0, new.1].concat();
    if was == is {
        match new.0.strip_prefix(old.0) {
            Some(passed) => echo.extend(passed.as_bytes()),
            None => echo.extend(b"\x08".repeat(columns(&old.0[new.0.len()..]))),
        }
        return;
    }
    let pairs = was.graphemes(true).zip(is.graphemes(true));
    let kept: usize = pairs.take_while(|(was, is)| was == is).map(|(same, _)| same.len()).sum();
    echo.extend(old.1.as_bytes());
    echo.extend(b"\x08 \x08".repeat(columns(&was[kept..])));
    echo.extend(&is.as_bytes()[kept..]);
    echo.extend(b"\x08".repeat(columns(new.1)));
}
