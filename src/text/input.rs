//! Cuts the input of a pipe into lines.

use std::collections::VecDeque;

use crate::protocol::{ErrorCode, Refusal};

#[derive(Debug, PartialEq)]
pub(super) enum Typed {
    Line(String),
    Unreadable(Refusal),
    Quit,
}

impl Typed {
    pub(super) fn line(text: &str) -> Self {
        // Files joined with `cat` bring a byte order mark each.
        Self::Line(text.trim_start_matches('\u{feff}').to_owned())
    }

    pub(super) fn too_long(most_bytes: usize) -> Self {
        let message = format!("That line was too long, so it was ignored. The limit is {most_bytes} bytes.");
        Self::Unreadable(ErrorCode::TooLong.because(message))
    }

    pub(super) fn not_utf8() -> Self {
        Self::Unreadable(ErrorCode::BadArguments.because("That line is not UTF-8 text, so it is ignored."))
    }
}

#[derive(Default)]
pub(super) struct PipeReader {
    most_bytes: usize,
    unread: VecDeque<u8>,
    line: Vec<u8>,
    after_return: bool,
    /// The line was refused as too long, and what remains of it is skipped.
    skipping: bool,
}

impl PipeReader {
    pub(super) fn new(most_bytes: usize) -> Self {
        Self { most_bytes, ..Self::default() }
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

    /// Reads up to the end of a line.
    pub(super) fn read(&mut self) -> Option<Typed> {
        let mut typed = None;
        while typed.is_none()
            && let Some(byte) = self.unread.pop_front()
        {
            typed = self.take(byte);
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

    fn take(&mut self, byte: u8) -> Option<Typed> {
        self.after_return = byte == b'\r';
        match byte {
            b'\r' | b'\n' => {
                self.skipping = false;
                let line = std::mem::take(&mut self.line);
                return Some(str::from_utf8(&line).map_or_else(|_| Typed::not_utf8(), Typed::line));
            }
            _ if self.skipping => {}
            _ if self.line.len() >= self.most_bytes => {
                self.line = Vec::new();
                self.skipping = true;
                return Some(Typed::too_long(self.most_bytes));
            }
            _ => self.line.push(byte),
        }
        None
    }
}
