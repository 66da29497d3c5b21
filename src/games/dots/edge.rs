//! Edges and their notation.

use std::fmt;
use std::str::FromStr;

use crate::games::symmetry::Symmetry;
use crate::games::typing::number;
use crate::games::{Illegal, Size};

/// Which way an edge runs from its top or left dot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Direction {
    /// To the right, like `a1b1`.
    Across,
    /// Downward, like `a1a2`.
    Down,
}

/// The line between two neighbouring dots.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Edge {
    row: u8,
    col: u8,
    direction: Direction,
}

impl Edge {
    /// The edge that runs from the dot at `row` and `col`, both counted from 0.
    pub fn new(row: usize, col: usize, direction: Direction) -> Self {
        // Far off every board, yet still a letter.
        let clamp = |index: usize| index.min(24) as u8;
        Self { row: clamp(row), col: clamp(col), direction }
    }

    /// The row of its top or left dot.
    pub fn row(self) -> usize {
        self.row.into()
    }

    /// The column of its top or left dot.
    pub fn col(self) -> usize {
        self.col.into()
    }

    /// Which way it runs.
    pub fn direction(self) -> Direction {
        self.direction
    }

    /// Every edge of a board, dot by dot.
    pub fn all(size: Size) -> impl Iterator<Item = Self> {
        let dots = (0..=size.rows).flat_map(move |row| (0..=size.cols).map(move |col| (row, col)));
        dots.flat_map(|(row, col)| [Direction::Across, Direction::Down].map(|way| Self::new(row, col, way)))
            .filter(move |edge| edge.fits(size))
    }

    /// The top, bottom, left and right sides of a box.
    pub fn around(row: usize, col: usize) -> [Self; 4] {
        [
            Self::new(row, col, Direction::Across),
            Self::new(row + 1, col, Direction::Across),
            Self::new(row, col, Direction::Down),
            Self::new(row, col + 1, Direction::Down),
        ]
    }

    /// Whether a board of this size has it.
    pub fn fits(self, size: Size) -> bool {
        let (row, col) = self.end();
        row <= size.rows && col <= size.cols
    }

    /// The row and column of the one or two boxes that it borders.
    pub fn boxes(self, size: Size) -> impl Iterator<Item = (usize, usize)> {
        let row = self.row();
        let col = self.col();
        let before = match self.direction {
            Direction::Across => (row.wrapping_sub(1), col),
            Direction::Down => (row, col.wrapping_sub(1)),
        };
        [before, (row, col)].into_iter().filter(move |&(row, col)| row < size.rows && col < size.cols)
    }

    /// The edge whose middle is this point, such as `b1`, of a grid that is twice as fine as the dots.
    pub(super) fn at_midpoint(point: &str) -> Option<Self> {
        let (letter, digits, "") = split_dot(point)? else { return None };
        let row = number(digits)?.checked_sub(1)?;
        let col = letter as usize - 'a' as usize;
        match (row % 2, col % 2) {
            (0, 1) => Some(Self::new(row / 2, col / 2, Direction::Across)),
            (1, 0) => Some(Self::new(row / 2, col / 2, Direction::Down)),
            _ => None,
        }
    }

    /// The edge that this one becomes when a board of this size is turned or flipped.
    pub(super) fn under(self, symmetry: Symmetry, size: Size) -> Self {
        let dots = Size { rows: size.rows + 1, cols: size.cols + 1 };
        let start = symmetry.point(dots, (self.row(), self.col()));
        let end = symmetry.point(dots, self.end());
        let (row, col) = start.min(end);
        Self::new(row, col, if start.0 == end.0 { Direction::Across } else { Direction::Down })
    }

    /// The row and column of its bottom or right dot.
    pub(super) fn end(self) -> (usize, usize) {
        match self.direction {
            Direction::Across => (self.row(), self.col() + 1),
            Direction::Down => (self.row() + 1, self.col()),
        }
    }
}

/// A dot's name, such as `a1`.
pub(super) fn dot_name(row: usize, col: usize) -> String {
    format!("{}{}", char::from(b'a' + col as u8), row + 1)
}

/// Splits a letter and its digits off the front of `text`.
pub(super) fn split_dot(text: &str) -> Option<(char, &str, &str)> {
    let letter = text.chars().next().filter(char::is_ascii_alphabetic)?;
    let rest = text[1..].trim_start_matches(|c: char| c.is_ascii_digit());
    let digits = &text[1..text.len() - rest.len()];
    (!digits.is_empty()).then_some((letter.to_ascii_lowercase(), digits, rest))
}

impl fmt::Display for Edge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (row, col) = self.end();
        f.pad(&(dot_name(self.row(), self.col()) + &dot_name(row, col)))
    }
}

impl FromStr for Edge {
    type Err = Illegal;

    fn from_str(text: &str) -> Result<Self, Illegal> {
        let dot = |text| {
            let (letter, digits, rest) = split_dot(text)?;
            Some(((number(digits)?.checked_sub(1)?, letter as usize - 'a' as usize), rest))
        };
        let Some((one, (other, ""))) = dot(text).and_then(|(one, rest)| Some((one, dot(rest)?))) else {
            return Err(Illegal::because("Name a line by its two dots, such as a1b1 or a1a2."));
        };
        let (row, col) = one.min(other);
        let end = one.max(other);
        if end == (row, col + 1) {
            Ok(Self::new(row, col, Direction::Across))
        } else if end == (row + 1, col) {
            Ok(Self::new(row, col, Direction::Down))
        } else {
            Err(Illegal::because(
                "A line joins two dots that are next to each other, across or down, such as a1b1 or a1a2.",
            ))
        }
    }
}
