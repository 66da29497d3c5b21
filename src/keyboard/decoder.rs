//! Turns a client's bytes into keys, mouse reports and pastes, in bounded memory and time.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::{Decoded, Key, sequence};
use crate::protocol::clean;

/// An ESC with nothing after it for this long is the Esc key.
const LONE_ESCAPE: Duration = Duration::from_millis(50);
/// After this long, whatever is unfinished is given up.
pub(super) const GIVE_UP: Duration = Duration::from_secs(1);
pub(super) const SEQUENCE_BYTES: usize = 32;
const PASTE_END: &[u8] = b"\x1b[201~";
const ESC: u8 = 0x1b;

// Silences are queued as bytes that UTF-8 never uses, so that input means the same however late it is read.
const SHORT_SILENCE: u8 = 0xfe;
const LONG_SILENCE: u8 = 0xff;
const INVALID: u8 = 0xfd;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum State {
    Ground,
    /// A line feed or NUL that follows is part of the same Enter.
    AfterReturn,
    Utf8 {
        length: usize,
    },
    Escape,
    /// Esc twice, or Alt and a key that is sent as a sequence.
    TwoEscapes,
    Csi,
    /// `ESC [` and a pause: Alt-[, or a sequence that the network has split.
    PausedCsi,
    Ss3,
    /// `ESC P`, `ESC ]` or `ESC _`: a terminal's reply, or Alt and that key.
    MaybeReply(u8),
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
pub(crate) struct Decoder {
    queue: VecDeque<u8>,
    last_fed: Instant,
    state: State,
    /// The unfinished character, sequence or paste.
    held: Vec<u8>,
    /// An ESC came before it.
    alt: bool,
    paste_bytes: usize,
}

impl Decoder {
    pub(crate) fn new(paste_bytes: usize, now: Instant) -> Self {
        let (queue, held) = Default::default();
        Self { queue, last_fed: now, state: State::Ground, held, alt: false, paste_bytes }
    }

    pub(crate) fn feed(&mut self, bytes: &[u8], now: Instant) {
        let bytes = match bytes {
            [b'\n' | 0, rest @ ..]
                if self.state == State::AfterReturn
                    && self.queue.is_empty()
                    && now < self.last_fed + GIVE_UP =>
            {
                self.state = State::Ground;
                rest
            }
            _ => bytes,
        };
        if bytes.is_empty() {
            return;
        }
        self.queue.extend(self.silence(now));
        self.queue.extend(bytes.iter().map(|byte| (*byte).min(INVALID)));
        self.last_fed = now;
    }

    pub(crate) fn backlog(&self) -> usize {
        self.queue.len()
    }

    #[cfg(test)]
    pub(super) fn held(&self) -> usize {
        self.held.len()
    }

    fn silence(&self, now: Instant) -> Option<u8> {
        match now.saturating_duration_since(self.last_fed) {
            quiet if quiet >= GIVE_UP => Some(LONG_SILENCE),
            quiet if quiet >= LONE_ESCAPE => Some(SHORT_SILENCE),
            _ => None,
        }
    }

    /// When silence would finish what has begun.
    pub(crate) fn deadline(&self) -> Option<Instant> {
        match self.state {
            State::Escape | State::TwoEscapes => Some(self.last_fed + LONE_ESCAPE),
            State::Paste { .. } => Some(self.last_fed + GIVE_UP),
            _ => None,
        }
    }

    pub(crate) fn next(&mut self, now: Instant) -> Option<Decoded> {
        self.next_queued().or_else(|| self.deadline().and(self.silence(now)).and_then(|it| self.step(it)))
    }

    /// Leaves a lone Esc unread until more input comes.
    pub(crate) fn next_queued(&mut self) -> Option<Decoded> {
        while let Some(byte) = self.queue.pop_front() {
            if let Some(decoded) = self.step(byte) {
                return Some(decoded);
            }
        }
        self.queue.shrink_to(SEQUENCE_BYTES);
        None
    }

    fn enter(&mut self, state: State) -> Option<Decoded> {
        self.state = state;
        self.held.clear();
        None
    }

    /// `bytes` turned out not to belong to what had begun, and are read afresh after `decoded`.
    fn retry(&mut self, bytes: &[u8], decoded: Option<Decoded>) -> Option<Decoded> {
        bytes.iter().rev().for_each(|byte| self.queue.push_front(*byte));
        self.alt = false;
        self.finish(decoded)
    }

    fn finish(&mut self, decoded: Option<Decoded>) -> Option<Decoded> {
        self.enter(State::Ground);
        match (std::mem::take(&mut self.alt), decoded?) {
            (true, Decoded::Key(key)) => sequence::with_alt(key).map(Decoded::Key),
            (_, decoded) => Some(decoded),
        }
    }

    fn step(&mut self, byte: u8) -> Option<Decoded> {
        const ESC_KEY: Option<Decoded> = Some(Decoded::Key(Key::Esc));
        let more_follows = self.queue.front().is_some_and(|next| *next < SHORT_SILENCE);
        match (self.state, byte) {
            (State::Paste { matched }, _) => self.paste(matched, byte),
            (State::Escape, SHORT_SILENCE | LONG_SILENCE) => self.finish(ESC_KEY),
            (State::Escape, ESC) => self.enter(State::TwoEscapes),
            (State::Escape, b'[') => self.enter(State::Csi),
            (State::Escape, b'O') => self.enter(State::Ss3),
            (State::Escape, b'P' | b']' | b'_') => self.enter(State::MaybeReply(byte)),
            (State::Escape, _) => {
                self.alt = true;
                self.ground(byte)
            }
            (State::TwoEscapes, b'[' | b'O') => {
                self.alt = true;
                self.enter(if byte == b'[' { State::Csi } else { State::Ss3 })
            }
            (State::TwoEscapes, _) => self.retry(&[ESC, byte], ESC_KEY),
            (State::MaybeReply(b']'), b'0'..=b'9' | b'l' | b'L')
            | (State::MaybeReply(b'P'), b'0'..=b'9' | b'>' | b'!' | b'$' | b'+')
            | (State::MaybeReply(b'_'), b'G') => self.enter(State::Reply),
            (State::Ss3, b'0'..=b'9' | b';') => None,
            (State::Ss3, b'@'..=b'~') => self.finish(sequence::ss3(byte).map(Decoded::Key)),
            (State::MaybeReply(_) | State::Ss3, _) => self.retry(&[byte], None),
            (State::Csi, SHORT_SILENCE) if self.held.is_empty() => self.enter(State::PausedCsi),
            (_, SHORT_SILENCE) => None,
            (State::PausedCsi, b'0'..=b'?' | b'A'..=b'D') if more_follows || byte >= b'A' => {
                self.state = State::Csi;
                self.step(byte)
            }
            (State::Utf8 { length }, 0x80..=0xbf) => self.utf8(length, byte),
            (State::Utf8 { .. }, _) => self.retry(&[byte], Some(Decoded::NotUtf8)),
            (_, LONG_SILENCE) | (State::AfterReturn, b'\n' | 0) => self.finish(None),
            (State::Ground, _) => self.ground(byte),
            // rxvt ends a key with `$`, which elsewhere is part of a reply.
            (State::Csi, b'$') if self.held.iter().all(u8::is_ascii_digit) => self.csi(byte),
            (State::Csi, b' '..=b'?') => {
                self.held.extend(Some(byte).filter(|_| self.held.len() < SEQUENCE_BYTES));
                None
            }
            (State::Csi, b'@'..=b'~') => self.csi(byte),
            (State::Reply, 0x07) | (State::FunctionKey, b' '..) => self.finish(None),
            (State::Reply, b' '..) => None,
            (State::OldMouse, b' '..) => {
                self.held.push(byte);
                let report: [u8; 3] = self.held.as_slice().try_into().ok()?;
                self.finish(sequence::old_mouse(report))
            }
            _ => self.retry(&[byte], None),
        }
    }

    fn ground(&mut self, byte: u8) -> Option<Decoded> {
        match byte {
            ESC => self.enter(State::Escape),
            b'\r' => {
                let enter = self.finish(Some(Decoded::Key(Key::Enter)));
                // Left in the queue, the rest of this Enter would pass for the start of something.
                if self.queue.pop_front_if(|next| matches!(*next, b'\n' | 0)).is_none() {
                    self.state = State::AfterReturn;
                }
                enter
            }
            0..=0x7f => self.finish(sequence::plain(byte.into()).map(Decoded::Key)),
            // From a terminal that was left sending 8-bit controls.
            0x8f => self.enter(State::Ss3),
            0x9b => self.enter(State::Csi),
            0xc2..=0xf4 => {
                self.state = State::Utf8 { length: byte.leading_ones() as usize };
                self.held.push(byte);
                None
            }
            _ => self.finish(Some(Decoded::NotUtf8)),
        }
    }

    fn utf8(&mut self, length: usize, byte: u8) -> Option<Decoded> {
        self.held.push(byte);
        if self.held.len() < length {
            return None;
        }
        let decoded = match str::from_utf8(&self.held) {
            Ok(text) => text.chars().next().and_then(sequence::plain).map(Decoded::Key),
            Err(_) => Some(Decoded::NotUtf8),
        };
        self.finish(decoded)
    }

    fn csi(&mut self, last: u8) -> Option<Decoded> {
        match (self.held.as_slice(), last) {
            (b"200", b'~') => self.enter(State::Paste { matched: 0 }),
            (b"", b'M') => self.enter(State::OldMouse),
            (b"", b'[') => self.enter(State::FunctionKey),
            (parameters, _) if parameters.len() >= SEQUENCE_BYTES => self.finish(None),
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
