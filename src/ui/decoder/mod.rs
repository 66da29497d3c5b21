//! Turns a client's bytes into keys, mouse reports and pastes, in bounded memory and time.

mod sequence;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::input::Key;
use crate::protocol::clean;

/// An ESC with nothing after it for this long is the Esc key.
const LONE_ESCAPE: Duration = Duration::from_millis(50);
/// After this long, whatever is unfinished is given up.
const GIVE_UP: Duration = Duration::from_secs(1);
const SEQUENCE_BYTES: usize = 32;
const PASTE_END: &[u8] = b"\x1b[201~";
const ESC: u8 = 0x1b;

// Silences are queued as bytes that UTF-8 never uses, so that input means the same however late it is read.
const SHORT_SILENCE: u8 = 0xfe;
const LONG_SILENCE: u8 = 0xff;
const INVALID: u8 = 0xfd;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Decoded {
    Key(Key),
    Paste(String),
    /// Counted from 0.
    Mouse(Mouse, u16, u16),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mouse {
    Click,
    Move,
    WheelUp,
    WheelDown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum State {
    Ground,
    /// A line feed or NUL that follows is part of the same Enter.
    AfterReturn,
    Utf8 {
        length: usize,
    },
    Escape,
    Csi,
    Ss3,
    /// `ESC P`: a terminal's reply, or Esc and a capital P.
    MaybeReply,
    /// The body of a terminal's reply, up to BEL or `ESC \`.
    Reply,
    /// The bytes that follow `ESC [ M`, or the Linux console's `ESC [ [`.
    OldMouse,
    FunctionKey,
    Paste {
        matched: usize,
    },
}

#[derive(Debug)]
pub(super) struct Decoder {
    queue: VecDeque<u8>,
    last_fed: Instant,
    state: State,
    /// The unfinished character, sequence or paste.
    held: Vec<u8>,
    paste_bytes: usize,
}

impl Decoder {
    pub(super) fn new(paste_bytes: usize, now: Instant) -> Self {
        Self { queue: VecDeque::new(), last_fed: now, state: State::Ground, held: Vec::new(), paste_bytes }
    }

    pub(super) fn feed(&mut self, bytes: &[u8], now: Instant) {
        if bytes.is_empty() {
            return;
        }
        self.queue.extend(self.silence(now));
        self.queue.extend(bytes.iter().map(|byte| (*byte).min(INVALID)));
        self.last_fed = now;
    }

    pub(super) fn backlog(&self) -> usize {
        self.queue.len()
    }

    fn silence(&self, now: Instant) -> Option<u8> {
        match now.saturating_duration_since(self.last_fed) {
            quiet if quiet >= GIVE_UP => Some(LONG_SILENCE),
            quiet if quiet >= LONE_ESCAPE => Some(SHORT_SILENCE),
            _ => None,
        }
    }

    /// When silence would finish what has begun.
    pub(super) fn deadline(&self) -> Option<Instant> {
        match self.state {
            State::Escape | State::MaybeReply | State::Ss3 => Some(self.last_fed + LONE_ESCAPE),
            State::Paste { .. } => Some(self.last_fed + GIVE_UP),
            _ => None,
        }
    }

    /// While `typing`, Alt-B and Alt-F move by words. Otherwise Alt and a key is Esc and then that key.
    pub(super) fn next(&mut self, now: Instant, typing: bool) -> Option<Decoded> {
        while let Some(byte) = self.queue.pop_front() {
            if let Some(decoded) = self.step(byte, typing) {
                return Some(decoded);
            }
        }
        self.queue.shrink_to(SEQUENCE_BYTES);
        self.deadline().and(self.silence(now)).and_then(|silence| self.step(silence, typing))
    }

    fn enter(&mut self, state: State) -> Option<Decoded> {
        self.state = state;
        self.held.clear();
        None
    }

    /// `bytes` turned out not to belong to what had begun, and are read afresh.
    fn retry(&mut self, bytes: &[u8]) -> Option<Decoded> {
        bytes.iter().rev().for_each(|byte| self.queue.push_front(*byte));
        self.enter(State::Ground)
    }

    fn escape_then(&mut self, bytes: &[u8]) -> Option<Decoded> {
        self.retry(bytes);
        Some(Decoded::Key(Key::Esc))
    }

    fn finish(&mut self, decoded: Option<Decoded>) -> Option<Decoded> {
        self.enter(State::Ground);
        decoded
    }

    fn step(&mut self, byte: u8, typing: bool) -> Option<Decoded> {
        match (self.state, byte) {
            (State::Paste { matched }, _) => self.paste(matched, byte),
            (State::Escape, _) => self.escape(byte, typing),
            (State::MaybeReply, b'0'..=b'9' | b'>' | b'!' | b'$' | b'+') => self.enter(State::Reply),
            (State::MaybeReply, _) => self.escape_then(&[b'P', byte]),
            (State::Ss3, b'0'..=b'9' | b';') => None,
            (State::Ss3, b'@'..=b'~') => self.finish(sequence::ss3(byte).map(Decoded::Key)),
            (State::Ss3, _) => self.escape_then(&[b'O', byte]),
            (_, SHORT_SILENCE) => None,
            (_, LONG_SILENCE) | (State::AfterReturn, b'\n' | 0) => self.enter(State::Ground),
            (State::Ground, _) => self.ground(byte),
            (State::Utf8 { length }, 0x80..=0xbf) => self.utf8(length, byte),
            (State::Csi, b' '..=b'?') => {
                self.held.extend(Some(byte).filter(|_| self.held.len() < SEQUENCE_BYTES));
                None
            }
            (State::Csi, b'@'..=b'~') => self.csi(byte),
            (State::Reply, 0x07) | (State::FunctionKey, b' '..) => self.enter(State::Ground),
            (State::Reply, b' '..) => None,
            (State::OldMouse, b' '..) => {
                self.held.push(byte);
                let report: [u8; 3] = self.held.as_slice().try_into().ok()?;
                self.finish(sequence::old_mouse(report))
            }
            _ => self.retry(&[byte]),
        }
    }

    fn ground(&mut self, byte: u8) -> Option<Decoded> {
        let key = match byte {
            ESC => return self.enter(State::Escape),
            b'\r' => {
                self.state = State::AfterReturn;
                Key::Enter
            }
            b'\n' => Key::Enter,
            b'\t' => Key::Tab,
            0x08 | 0x7f => Key::Backspace,
            0x01..=0x1a => Key::Ctrl(char::from(b'a' + byte - 1)),
            b' '..=b'~' => Key::Char(char::from(byte)),
            0xc2..=0xf4 => {
                self.state = State::Utf8 { length: byte.leading_ones() as usize };
                self.held.push(byte);
                return None;
            }
            _ => return None,
        };
        Some(Decoded::Key(key))
    }

    fn utf8(&mut self, length: usize, byte: u8) -> Option<Decoded> {
        self.held.push(byte);
        if self.held.len() < length {
            return None;
        }
        let character = str::from_utf8(&self.held).ok().and_then(|text| text.chars().next());
        self.finish(character.filter(|it| !it.is_control()).map(|it| Decoded::Key(Key::Char(it))))
    }

    fn escape(&mut self, byte: u8, typing: bool) -> Option<Decoded> {
        match byte {
            b'[' => self.enter(State::Csi),
            b'O' => self.enter(State::Ss3),
            b'P' => self.enter(State::MaybeReply),
            b']' | b'_' => self.enter(State::Reply),
            b'\\' => self.enter(State::Ground),
            b'b' if typing => self.finish(Some(Decoded::Key(Key::WordLeft))),
            b'f' if typing => self.finish(Some(Decoded::Key(Key::WordRight))),
            0x7f if typing => self.finish(Some(Decoded::Key(Key::Ctrl('w')))),
            _ => self.escape_then(&[byte]),
        }
    }

    fn csi(&mut self, last: u8) -> Option<Decoded> {
        match (self.held.as_slice(), last) {
            (b"200", b'~') => self.enter(State::Paste { matched: 0 }),
            (b"", b'M') => self.enter(State::OldMouse),
            (b"", b'[') => self.enter(State::FunctionKey),
            (parameters, _) if parameters.len() >= SEQUENCE_BYTES => self.enter(State::Ground),
            (parameters, _) => self.finish(sequence::csi(parameters, last)),
        }
    }

    fn paste(&mut self, matched: usize, byte: u8) -> Option<Decoded> {
        let goes_on = PASTE_END.get(matched) == Some(&byte);
        if byte == LONG_SILENCE || (goes_on && matched + 1 == PASTE_END.len()) {
            let pasted = std::mem::take(&mut self.held);
            let text: String = pasted.utf8_chunks().map(|chunk| chunk.valid()).collect();
            return self.finish(Some(Decoded::Paste(clean::line(
                &text.replace("\r\n", " ").replace(['\r', '\n', '\t'], " "),
            ))));
        }
        if goes_on {
            self.state = State::Paste { matched: matched + 1 };
        } else if byte != SHORT_SILENCE {
            let room = self.paste_bytes.saturating_sub(self.held.len());
            self.held
                .extend(PASTE_END.iter().take(matched).chain(Some(&byte).filter(|_| byte != ESC)).take(room));
            self.state = State::Paste { matched: usize::from(byte == ESC) };
        }
        None
    }
}
