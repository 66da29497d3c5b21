//! A board's size.

use std::fmt;
use std::str::FromStr;

use super::text::{quoted, serde_as_text};
use super::typing::{fold, number};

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

    /// How many cells or boxes.
    pub(super) const fn area(self) -> usize {
        self.rows * self.cols
    }

    /// As people type it: `4x5`, `4*5`, `4 by 5`, or `4` for a square.
    pub(crate) fn read(typed: &str) -> Result<Self, String> {
        let folded = fold(typed).replace(' ', "").replace("by", "x").replace(['*', 'х'], "x");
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
