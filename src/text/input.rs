//! Cuts input into lines, and edits them as a terminal's own line discipline would.

use std::collections::VecDeque;

use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use crate::protocol::{ErrorCode, Refusal};

const CTRL_C: u8 = 0x03;
const CTRL_D: u8 = 0x04;
const BELL: u8 = 0x07;
const BACKSPACE: u8 = 0x08;
const CTRL_U: u8 = 0x15;
const CTRL_W: u8 = 0x17;
const ESCAPE: u8 = 0x1b;
const DELETE: u8 = 0x7f;
/// A sequence that has not ended by now never will.
const LONGEST_SEQUENCE: u8 = 64;

#[derive(Debug, PartialEq)]
pub(super) enum Typed {
    Line(String),
    Unreadable(Refusal),
    Quit,
}

pub(super) struct LineReader {
    terminal: bool,
    most_bytes: usize,
    unread: VecDeque<u8>,
    line: Vec<u8>,
    /// How much of `line` is whole characters, and so has been echoed.
    echoed: usize,
    after_return: bool,
    /// The line was refused as too long, and what remains of it is skipped.
    skipping: bool,
    sequence: Sequence,
}

/// Arrow keys and a terminal's replies mean nothing here, and must not end up in the line.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Sequence {
    None,
    Escape,
    /// CSI or SS3, with its length so far.
    Control(u8),
    /// OSC or DCS, with its length so far.
    Text(u8),
}

impl LineReader {
    pub(super) fn new(terminal: bool, most_bytes: usize) -> Self {
        Self {
            terminal,
            most_bytes,
            unread: VecDeque::new(),
            line: Vec::new(),
            echoed: 0,
            after_return: false,
            skipping: false,
            sequence: Sequence::None,
        }
    }

    pub(super) fn feed(&mut self, bytes: &[u8]) {
        self.unread.extend(bytes);
        self.tidy();
    }

    pub(super) fn backlog(&self) -> usize {
        self.unread.len()
    }

    pub(super) fn has_partial_line(&self) -> bool {
        !self.line.is_empty()
    }

    /// The unfinished line, as it was echoed.
    pub(super) fn typed(&self) -> String {
        visible(&self.line[..self.echoed])
    }

    /// Reads up to the end of a line. The line end itself is not echoed.
    pub(super) fn read(&mut self, mut echo: Option<&mut Vec<u8>>) -> Option<Typed> {
        let mut typed = None;
        while typed.is_none()
            && let Some(byte) = self.unread.pop_front()
        {
            typed = self.take(byte, echo.as_deref_mut());
        }
        self.tidy();
        typed
    }

    /// Drops the LF of a CRLF, so that it never passes for the start of a line, and frees an empty buffer.
    fn tidy(&mut self) {
        if self.after_return && self.unread.pop_front_if(|byte| *byte == b'\n').is_some() {
            self.after_return = false;
        }
        if self.unread.is_empty() {
            self.unread = VecDeque::new();
        }
    }

    fn take(&mut self, byte: u8, echo: Option<&mut Vec<u8>>) -> Option<Typed> {
        self.after_return = byte == b'\r';
        if self.terminal && self.swallows(byte) {
            return None;
        }
        match byte {
            b'\r' | b'\n' => return Some(self.finish()),
            CTRL_C | CTRL_D if self.terminal => {
                self.finish();
                return Some(Typed::Quit);
            }
            _ if self.skipping => {}
            BACKSPACE | DELETE | CTRL_U | CTRL_W if self.terminal => self.erase(byte, echo),
            b'\t' if self.terminal => return self.push(b' ', echo),
            ..b' ' if self.terminal => {}
            _ => return self.push(byte, echo),
        }
        None
    }

    fn swallows(&mut self, byte: u8) -> bool {
        let (next, swallowed) = match (self.sequence, byte) {
            (_, ESCAPE) => (Sequence::Escape, true),
            (Sequence::Escape, b'[' | b'O') => (Sequence::Control(0), true),
            (Sequence::Escape, b']' | b'P') => (Sequence::Text(0), true),
            (Sequence::Escape, b'\\') | (Sequence::Control(_), b'@'..=b'~') | (Sequence::Text(_), BELL) => {
                (Sequence::None, true)
            }
            (Sequence::Control(length @ ..LONGEST_SEQUENCE), b' '..=b'?') => {
                (Sequence::Control(length + 1), true)
            }
            (Sequence::Text(length @ ..LONGEST_SEQUENCE), b' '..=b'~') => (Sequence::Text(length + 1), true),
            _ => (Sequence::None, false),
        };
        self.sequence = next;
        swallowed
    }

    fn push(&mut self, byte: u8, echo: Option<&mut Vec<u8>>) -> Option<Typed> {
        if self.line.len() >= self.most_bytes {
            self.finish();
            self.skipping = true;
            let message =
                format!("A line may have {} bytes at most, so that one is ignored.", self.most_bytes);
            return Some(Typed::Unreadable(ErrorCode::TooLong.because(message)));
        }
        self.line.push(byte);
        if let Some(echo) = echo {
            let fresh = &self.line[self.echoed..];
            let half_a_character = str::from_utf8(fresh).is_err_and(|fault| fault.error_len().is_none());
            if !half_a_character {
                echo.extend(visible(fresh).as_bytes());
                self.echoed = self.line.len();
            }
        }
        None
    }

    fn erase(&mut self, key: u8, echo: Option<&mut Vec<u8>>) {
        let chunk = self.line.utf8_chunks().last();
        let (text, broken) = chunk.map_or(("", 0), |chunk| (chunk.valid(), chunk.invalid().len()));
        let erased = match key {
            CTRL_U => self.line.len(),
            _ if broken > 0 => broken,
            CTRL_W => text.len() - text.trim_end().trim_end_matches(|c: char| !c.is_whitespace()).len(),
            _ => text.graphemes(true).next_back().map_or(0, str::len),
        };
        let kept = self.line.len() - erased;
        if let Some(echo) = echo
            && kept < self.echoed
        {
            echo.extend(b"\x08 \x08".repeat(visible(&self.line[kept..self.echoed]).width()));
        }
        self.line.truncate(kept);
        self.echoed = self.echoed.min(kept);
    }

    fn finish(&mut self) -> Typed {
        (self.echoed, self.skipping) = (0, false);
        match String::from_utf8(std::mem::take(&mut self.line)) {
            // Files joined with `cat` bring a byte order mark each.
            Ok(line) => Typed::Line(line.trim_start_matches('\u{feff}').to_owned()),
            Err(_) => Typed::Unreadable(
                ErrorCode::BadArguments.because("That line is not UTF-8 text, so it is ignored."),
            ),
        }
    }
}

fn visible(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).replace(char::is_control, "")
}
