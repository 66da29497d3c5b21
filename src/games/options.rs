//! A board's size, and helpers for reading what a player chose.

use std::fmt;
use std::str::FromStr;

/// Serialises a type as its `Display` text, and reads it back with `FromStr`.
macro_rules! serde_as_text {
    ($type:ty) => {
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                <String as serde::Deserialize>::deserialize(deserializer)?
                    .parse()
                    .map_err(serde::de::Error::custom)
            }
        }
    };
}
pub(super) use serde_as_text;

/// A user's word, made short and inert so that an error can repeat it.
pub(super) fn quoted(text: &str) -> String {
    const LONGEST: usize = 24;
    let shown: String = text.chars().take(LONGEST).flat_map(char::escape_debug).collect();
    let more = if text.chars().nth(LONGEST).is_some() { "..." } else { "" };
    format!("'{shown}{more}'")
}

/// A number written with ASCII digits alone.
pub(super) fn number(text: &str) -> Option<usize> {
    is_digits(text).then(|| text.parse().ok()).flatten()
}

pub(super) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// A board's size in cells or boxes, written `RxC`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Size {
    /// How many rows.
    pub rows: usize,
    /// How many columns.
    pub cols: usize,
}

impl Size {
    /// As many rows as columns.
    pub const fn square(side: usize) -> Self {
        Self { rows: side, cols: side }
    }

    /// As people type it: `4x5`, `4*5`, `4 by 5`, or `4` for a square.
    pub(crate) fn read(typed: &str) -> Result<Self, String> {
        let folded = super::typing::fold(typed).replace(' ', "").replace("by", "x").replace(['*', 'х'], "x");
        number(&folded).map(Self::square).or_else(|| folded.parse().ok()).map_or_else(|| typed.parse(), Ok)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}x{}", self.rows, self.cols))
    }
}

impl FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.trim()
            .split_once(['x', 'X', '×'])
            .and_then(|(rows, cols)| Some(Self { rows: number(rows)?, cols: number(cols)? }))
            .ok_or_else(|| format!("{} is not a size. Write rows by columns, such as 3x3.", quoted(text)))
    }
}

serde_as_text!(Size);
