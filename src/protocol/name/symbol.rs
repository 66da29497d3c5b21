//! The symbol that a player plays with.

use std::fmt;

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

use super::key_of;
use crate::protocol::{ErrorCode, Refusal, clean, width};

/// A player's mark on a board: one visible character, one or two columns wide.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Symbol(String);

impl Symbol {
    pub(crate) fn parse(text: &str) -> Result<Self, Refusal> {
        let refuse = |fault: &str| Err(ErrorCode::BadArguments.because(format!("A mark {fault}.")));
        // Keyboards add a variation selector to many emoji, and terminals disagree on how wide it makes them.
        let typed: String = text.trim().trim_end_matches(['\u{fe0e}', '\u{fe0f}']).nfc().collect();
        let single = typed.graphemes(true).count() == 1 && (1..=2).contains(&width::columns(&typed));
        if !single || clean::line(&typed) != typed || typed.contains(clean::is_invisible) {
            return refuse("is one visible character, such as X, O or *");
        }
        if typed.chars().any(char::is_numeric) {
            return refuse("cannot be a digit, since free cells show their numbers");
        }
        Ok(Self(if matches!(typed.as_str(), "x" | "o") { typed.to_uppercase() } else { typed }))
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }

    pub(crate) fn looks_like(&self, other: &str) -> bool {
        key_of(&self.0) == key_of(other)
    }
}

impl fmt::Display for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}
