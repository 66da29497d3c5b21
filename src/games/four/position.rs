//! A position as the player to move sees it, in the form that is quickest to search.
//!
//! A *threat* is an empty cell that would complete a player's line. It may be high above the discs, where nobody
//! can play yet.

use super::grid::{BOARD, BOTTOM_ROW, Cells, Column, EVEN_ROWS, ODD_ROWS, completions, mirrored};

/// How many discs fill the board.
pub(super) const CELL_COUNT: i32 = 42;

/// The discs on the board. "My" and "their" are from the side of the player to move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Position {
    pub(super) my_discs: Cells,
    pub(super) taken: Cells,
    pub(super) my_threats: Cells,
    pub(super) their_threats: Cells,
    pub(super) disc_count: i32,
}

impl Position {
    /// The position after moves that are written as digits, such as `4453`. `None` if one is illegal or wins.
    pub(super) fn from_digits(digits: &str) -> Option<Self> {
        digits.chars().try_fold(Self::default(), |position, digit| {
            let cell = position.landing(Column::numbered(digit.to_digit(10)? as usize)?);
            (cell & !position.my_threats != 0).then(|| position.after(cell))
        })
    }

    /// The opponent's position once a disc has landed on `cell`.
    #[inline(always)]
    pub(super) const fn after(&self, cell: Cells) -> Self {
        let taken = self.taken | cell;
        Self {
            my_discs: self.their_discs(),
            taken,
            my_threats: self.their_threats & !cell,
            their_threats: completions(self.my_discs | cell) & BOARD & !taken,
            disc_count: self.disc_count + 1,
        }
    }

    #[inline(always)]
    pub(super) const fn their_discs(&self) -> Cells {
        self.taken ^ self.my_discs
    }

    #[inline(always)]
    pub(super) const fn empty(&self) -> Cells {
        BOARD & !self.taken
    }

    /// The lowest empty cell of each column.
    #[inline(always)]
    pub(super) const fn playable(&self) -> Cells {
        (self.taken + BOTTOM_ROW) & BOARD
    }

    /// Where a disc dropped in `column` lands. It is empty if the column is full.
    pub(super) const fn landing(&self, column: Column) -> Cells {
        self.playable() & column.cells()
    }

    /// The moves that complete a line.
    pub(super) const fn wins(&self) -> Cells {
        self.playable() & self.my_threats
    }

    /// The cells where the opponent could complete a line at once, if it were their turn.
    #[inline(always)]
    pub(super) const fn blocks(&self) -> Cells {
        self.playable() & self.their_threats
    }

    /// The moves after which the opponent cannot complete a line at once.
    #[inline(always)]
    pub(super) const fn safe_moves(&self) -> Cells {
        let blocks = self.blocks();
        let has_one_block_at_most = blocks & blocks.wrapping_sub(1) == 0;
        let moves = if blocks == 0 { self.playable() } else { blocks };
        if has_one_block_at_most { moves & !(self.their_threats >> 1) } else { 0 }
    }

    /// Whether the player to move is the one who started.
    #[inline(always)]
    pub(super) const fn is_starters_turn(&self) -> bool {
        self.disc_count & 1 == 0
    }

    /// The rows that the player to move tends to get as the board fills: odd for the starter, else even.
    #[inline(always)]
    pub(super) const fn my_rows(&self) -> Cells {
        if self.is_starters_turn() { ODD_ROWS } else { EVEN_ROWS }
    }

    /// A number that no other position has. In each column it is a marker bit on top of the mover's discs.
    #[inline(always)]
    const fn code(&self) -> u64 {
        self.my_discs + self.taken + BOTTOM_ROW
    }

    /// A number that only this position and its mirror image have.
    #[inline(always)]
    pub(super) const fn key(&self) -> u64 {
        let code = self.code();
        let mirror = mirrored(code);
        if mirror < code { mirror } else { code }
    }

    /// Whether [`key`](Self::key) describes the mirror image, and not the position as it stands.
    pub(super) const fn is_mirror_of_key(&self) -> bool {
        self.key() != self.code()
    }

    /// Whether it is its own mirror image.
    pub(super) const fn is_symmetric(&self) -> bool {
        self.code() == mirrored(self.code())
    }
}
