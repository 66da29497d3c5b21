//! Keeps a sentence that is typed at the board, instead of into the chat, from pressing the table's keys.

use std::time::{Duration, Instant};

use crate::ui::prelude::*;

/// After a pause this long, keys mean what they say again.
pub(super) const PAUSE: Duration = Duration::from_millis(1500);

/// A sentence starts at a letter that means nothing at the table, and the rest of it is ignored. Nothing is ever
/// passed on to the chat, which has the keyboard only when the player gives it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct StrayTyping {
    /// The keys of the sentence so far.
    keys: usize,
    last_key_at: Option<Instant>,
}

impl StrayTyping {
    /// To be called for a key that meant nothing, or that the board refused.
    pub(super) fn notice(&mut self, key: Key, now: Instant) {
        if matches!(key, Key::Char(_)) && !is_digit(key) {
            self.add_key(now);
        }
    }

    /// Whether `key` is a part of the sentence. Enter is its last key, and Esc, Tab or an arrow breaks it off.
    ///
    /// One stray letter counts as a slip of the finger if a digit follows it, or if the match is over.
    pub(super) fn swallows(&mut self, key: Key, now: Instant, is_match_over: bool) -> bool {
        match (self.length(now), key) {
            (0, _) => false,
            (1, _) if is_digit(key) => {
                self.end();
                false
            }
            (1, _) if is_match_over => false,
            (_, Key::Char(_) | Key::Backspace) => {
                self.add_key(now);
                true
            }
            _ => {
                self.end();
                key == Key::Enter
            }
        }
    }

    pub(super) fn end(&mut self) {
        *self = Self::default();
    }

    /// Zero once the player has paused.
    fn length(&self, now: Instant) -> usize {
        if self.last_key_at.is_some_and(|at| now < at + PAUSE) { self.keys } else { 0 }
    }

    fn add_key(&mut self, now: Instant) {
        self.keys = self.length(now).saturating_add(1);
        self.last_key_at = Some(now);
    }
}

fn is_digit(key: Key) -> bool {
    matches!(key, Key::Char('0'..='9'))
}
