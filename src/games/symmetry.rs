//! Recognises positions that are the same but for a turn or a flip of the board.
//!
//! The puzzle generator uses this to leave out mirror images, and the server to refuse a hint on a copy of an
//! unfinished match. A game only lists its symmetries and draws its positions as a [`Diagram`].

use std::collections::BTreeSet;

use super::Size;

/// A way to turn or flip a rectangular board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Symmetry {
    /// Left and right change places.
    FlipLeftRight,
    /// Top and bottom change places.
    FlipTopBottom,
    /// Rows become columns, and the top left corner stays.
    FlipDiagonal,
    /// Rows become columns, and the top right corner stays.
    FlipAntidiagonal,
    TurnRight,
    TurnHalf,
    TurnLeft,
}

impl Symmetry {
    /// Every turn and flip. Leaving the board as it is does not count as one.
    pub(super) const ALL: &[Self] = &[
        Self::FlipLeftRight,
        Self::FlipTopBottom,
        Self::FlipDiagonal,
        Self::FlipAntidiagonal,
        Self::TurnRight,
        Self::TurnHalf,
        Self::TurnLeft,
    ];

    /// The size that a board has afterwards.
    pub(super) fn size(self, size: Size) -> Size {
        match self {
            Self::FlipLeftRight | Self::FlipTopBottom | Self::TurnHalf => size,
            Self::FlipDiagonal | Self::FlipAntidiagonal | Self::TurnRight | Self::TurnLeft => {
                Size { rows: size.cols, cols: size.rows }
            }
        }
    }

    /// Where a point of `grid` goes. Rows and columns count from 0 at the top left.
    pub(super) fn point(self, grid: Size, (row, col): (usize, usize)) -> (usize, usize) {
        let from_bottom = grid.rows - 1 - row;
        let from_right = grid.cols - 1 - col;
        match self {
            Self::FlipLeftRight => (row, from_right),
            Self::FlipTopBottom => (from_bottom, col),
            Self::FlipDiagonal => (col, row),
            Self::FlipAntidiagonal => (from_right, from_bottom),
            Self::TurnRight => (col, from_bottom),
            Self::TurnHalf => (from_bottom, from_right),
            Self::TurnLeft => (from_right, row),
        }
    }
}

/// Something that a move has put on the board, such as a mark or an edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Piece {
    pub(super) row: usize,
    pub(super) col: usize,
    /// Tells apart pieces that play differently. Where each side has its own, 0 is the first mover's.
    pub(super) kind: usize,
}

/// A position as pieces on a grid, without the order in which they came. Each move adds one piece.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Diagram {
    grid: Size,
    pieces: BTreeSet<Piece>,
}

impl Diagram {
    /// Every piece must lie on the grid.
    pub(super) fn new(grid: Size, pieces: impl IntoIterator<Item = Piece>) -> Self {
        Self { grid, pieces: pieces.into_iter().collect() }
    }

    /// The diagram after the board is turned or flipped.
    pub(super) fn under(&self, symmetry: Symmetry) -> Self {
        let moved = self.pieces.iter().map(|&piece| {
            let (row, col) = symmetry.point(self.grid, (piece.row, piece.col));
            Piece { row, col, ..piece }
        });
        Self::new(symmetry.size(self.grid), moved)
    }

    /// Whether the two are equal, or one has a single piece more.
    pub(super) fn is_within_a_move_of(&self, other: &Self) -> bool {
        self.grid == other.grid && self.pieces.symmetric_difference(&other.pieces).count() <= 1
    }
}
