//! Sets of cells, held as the bits of a number, and the lines of four among them.
//!
//! Each column has a byte, with the bottom row in its lowest bit. The two bits above the top row belong to no
//! cell, so a line that leaves the board never comes back in at the next column.
//!
//! ```text
//! row 6    5 13 21 29 37 45 53
//! row 5    4 12 20 28 36 44 52
//!   ...
//! row 1    0  8 16 24 32 40 48
//! ```

use std::fmt;

/// How many rows the board has.
pub const ROWS: usize = 6;
/// How many columns the board has.
pub const COLUMNS: usize = 7;

/// A set of cells.
pub(super) type Cells = u64;

pub(super) const BOTTOM_ROW: Cells = 0x01_01_01_01_01_01_01;
pub(super) const BOARD: Cells = BOTTOM_ROW * 0b11_1111;
/// Rows 1, 3 and 5, counted from the bottom.
pub(super) const ODD_ROWS: Cells = BOTTOM_ROW * 0b01_0101;
/// Rows 2, 4 and 6.
pub(super) const EVEN_ROWS: Cells = BOTTOM_ROW * 0b10_1010;

/// A column. It displays as its number, counted from 1 at the left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Column(u8);

impl Column {
    /// The middle column.
    pub const CENTRE: Self = Self(3);

    /// The column at this index, counted from 0, if the board has one.
    pub const fn new(index: usize) -> Option<Self> {
        if index < COLUMNS { Some(Self(index as u8)) } else { None }
    }

    /// The column that players know by this number, if the board has one.
    pub fn numbered(number: usize) -> Option<Self> {
        Self::new(number.checked_sub(1)?)
    }

    /// Every column, from the left.
    pub fn all() -> impl DoubleEndedIterator<Item = Self> + Clone {
        (0..COLUMNS as u8).map(Self)
    }

    /// Its index, counted from 0.
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The column of the first of `cells`, which must not be empty.
    #[inline(always)]
    pub(super) const fn of(cells: Cells) -> Self {
        Self((cells.trailing_zeros() / 8) as u8)
    }

    #[inline(always)]
    pub(super) const fn cells(self) -> Cells {
        0b11_1111 << (8 * self.0)
    }

    /// How many columns it is from the middle one: 0 to 3.
    pub const fn distance_from_centre(self) -> u8 {
        self.0.abs_diff(Self::CENTRE.0)
    }

    /// The column that lies opposite.
    pub(super) const fn mirrored(self) -> Self {
        Self(COLUMNS as u8 - 1 - self.0)
    }
}

impl fmt::Display for Column {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (self.0 + 1).fmt(f)
    }
}

/// A place for a disc.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    column: Column,
    height: u8,
}

impl Cell {
    /// Every cell, row by row from the top left.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..ROWS as u8).rev().flat_map(|height| Column::all().map(move |column| Self { column, height }))
    }

    /// Its column.
    pub const fn column(self) -> Column {
        self.column
    }

    /// The number of its row, counted from 1 at the bottom.
    pub const fn row(self) -> usize {
        self.height as usize + 1
    }

    /// The first of `cells`, which must not be empty.
    pub(super) const fn of(cells: Cells) -> Self {
        Self { column: Column::of(cells), height: (cells.trailing_zeros() % 8) as u8 }
    }

    /// The set that holds only this cell.
    pub(super) const fn bit(self) -> Cells {
        1 << (8 * self.column.0 + self.height)
    }
}

/// A way in which a line can run. Its value is the number of bits from one cell of the line to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Direction {
    Up = 1,
    /// Down and to the right.
    Falling = 7,
    Across = 8,
    /// Up and to the right.
    Rising = 9,
}

impl Direction {
    pub(super) const ALL: [Self; 4] = [Self::Across, Self::Up, Self::Rising, Self::Falling];

    /// The first cell of each line of four, in this direction, that lies wholly within `cells`.
    #[inline(always)]
    pub(super) const fn line_starts(self, cells: Cells) -> Cells {
        let step = self as u32;
        let pairs = cells & (cells >> step);
        pairs & (pairs >> (2 * step))
    }

    /// The cells of the lines that begin at `starts`.
    pub(super) const fn lines_from(self, starts: Cells) -> Cells {
        let step = self as u32;
        let pairs = starts | (starts << step);
        pairs | (pairs << (2 * step))
    }

    /// Where one more disc would give `discs` a line in this direction. It includes taken cells, and bits that
    /// are off the board.
    #[inline(always)]
    pub(super) const fn completions(self, discs: Cells) -> Cells {
        let step = self as u32;
        let two_before = (discs << step) & (discs << (2 * step));
        if matches!(self, Self::Up) {
            return two_before & (discs << 3);
        }
        let two_after = (discs >> step) & (discs >> (2 * step));
        (two_before & ((discs << (3 * step)) | (discs >> step)))
            | (two_after & ((discs >> (3 * step)) | (discs << step)))
    }
}

/// [`Direction::completions`] in any direction.
#[inline(always)]
pub(super) const fn completions(discs: Cells) -> Cells {
    Direction::Up.completions(discs)
        | Direction::Across.completions(discs)
        | Direction::Rising.completions(discs)
        | Direction::Falling.completions(discs)
}

/// In each column, the cells below the lowest of `cells`. A column that has none of them is included whole.
#[inline(always)]
pub(super) const fn below(cells: Cells) -> Cells {
    // A bit just above the top row keeps the subtraction from borrowing from the next column.
    let capped = cells | (BOTTOM_ROW << ROWS);
    (capped - BOTTOM_ROW) & !capped
}

/// The same cells with left and right exchanged.
#[inline(always)]
pub(super) const fn mirrored(cells: Cells) -> Cells {
    cells.swap_bytes() >> 8
}

/// The set that holds only the first of `cells`: the lowest one in the leftmost column.
#[inline(always)]
pub(super) const fn first(cells: Cells) -> Cells {
    cells & cells.wrapping_neg()
}

/// Each of `cells`, as a set of its own.
pub(super) fn each(mut cells: Cells) -> impl Iterator<Item = Cells> {
    std::iter::from_fn(move || {
        let cell = first(cells);
        cells ^= cell;
        (cell != 0).then_some(cell)
    })
}
