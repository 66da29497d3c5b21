//! The winning lines of each board, as sets of cells with a bit for each.

use std::sync::LazyLock;

use crate::games::bits::{bits, scramble};

/// A line's weight when it lacks no cell. Each missing cell halves it.
pub(super) const FULL: u32 = 16;

/// Erdős and Selfridge: if the lines of the player to move weigh less than this, the opponent stops
/// them all by always taking the heaviest cell.
pub(super) const HARMLESS: u32 = FULL / 2;

/// A board's shape.
#[derive(Debug)]
pub(super) struct Grid {
    /// How many in a row win.
    pub(super) run: u32,
    pub(super) cells: u32,
    pub(super) lines: Vec<u32>,
    /// For each cell, the lines through it, a bit for each.
    pub(super) through: [u32; 25],
    /// For each cell, where the eight turns and flips of the board take it.
    images: [[u32; 8]; 25],
}

impl Grid {
    pub(super) fn of(side: usize) -> &'static Self {
        static GRIDS: LazyLock<[Grid; 3]> = LazyLock::new(|| [3, 4, 5].map(Grid::new));
        &GRIDS[side - 3]
    }

    fn new(side: usize) -> Self {
        let run = side.min(4);
        let mut lines = Vec::new();
        for (down, across) in [(0, 1), (1, 0), (1, 1), (1, -1)] {
            for start in 0..side * side {
                let cell = |step: usize| {
                    let row = start / side + step * down;
                    let col = (start % side).checked_add_signed(step as isize * across)?;
                    (row < side && col < side).then(|| 1 << (row * side + col))
                };
                lines.extend((0..run).map(cell).sum::<Option<u32>>());
            }
        }
        let through =
            std::array::from_fn(|cell| lines.iter().rev().fold(0, |set, line| set << 1 | line >> cell & 1));
        let images = std::array::from_fn(|cell| {
            let row = cell / side % side;
            let col = cell % side;
            let flip = |index: usize, flips: usize| if flips == 0 { index } else { side - 1 - index };
            std::array::from_fn(|way| {
                let (row, col) = if way & 4 == 0 { (row, col) } else { (col, row) };
                1 << (flip(row, way & 1) * side + flip(col, way & 2))
            })
        });
        Self { run: run as u32, cells: (1 << (side * side)) - 1, lines, through, images }
    }

    /// A player who holds these cells.
    pub(super) fn marks(&self, cells: u32) -> Marks {
        let lacking = [1, 2, 3, 4].map(|most| if self.run <= most { (1 << self.lines.len()) - 1 } else { 0 });
        bits(cells).fold(Marks { cells: 0, touched: 0, lacking, images: [0; 8] }, |marks, cell| {
            self.add(marks, cell)
        })
    }

    #[inline]
    pub(super) fn add(&self, marks: Marks, cell: usize) -> Marks {
        let through = self.through[cell];
        let [one, two, three, four] = marks.lacking;
        Marks {
            cells: marks.cells | 1 << cell,
            touched: marks.touched | through,
            lacking: [one | two & through, two | three & through, three | four & through, four],
            images: std::array::from_fn(|way| marks.images[way] | self.images[cell][way]),
        }
    }

    /// Every cell of these lines.
    #[inline]
    pub(super) fn cells_of(&self, lines: u32) -> u32 {
        bits(lines).fold(0, |cells, line| cells | self.lines[line])
    }

    /// The free cells that would complete a line for `mine`.
    #[inline]
    pub(super) fn threats(&self, mine: &Marks, theirs: &Marks) -> u32 {
        self.cells_of(mine.winnable(theirs, 1)) & !mine.cells
    }

    /// The lines in which `mine` lacks exactly `missing` cells and `theirs` has none.
    pub(super) fn open_lines(&self, mine: u32, theirs: u32, missing: u32) -> impl Iterator<Item = u32> {
        self.lines
            .iter()
            .copied()
            .filter(move |line| line & theirs == 0 && (line & !mine).count_ones() == missing)
    }

    /// [`threats`](Self::threats), from the players' cells alone.
    pub(super) fn winning_cells(&self, mine: u32, theirs: u32) -> u32 {
        self.threats(&self.marks(mine), &self.marks(theirs))
    }
}

/// One player's cells, and what they make of each line. Sets of lines have a bit for each.
#[derive(Clone, Copy, Debug)]
pub(super) struct Marks {
    pub(super) cells: u32,
    touched: u32,
    /// The lines that lack at most one of this player's marks, at most two, three, and four.
    lacking: [u32; 4],
    /// `cells`, under each turn and flip of the board.
    pub(super) images: [u32; 8],
}

impl Marks {
    /// The lines that this player could still fill with so many moves.
    #[inline]
    pub(super) fn winnable(&self, theirs: &Self, moves: u32) -> u32 {
        if moves == 0 { 0 } else { self.lacking[moves.min(4) as usize - 1] & !theirs.touched }
    }

    /// The weight of a line that is not yet complete.
    #[inline]
    pub(super) fn weight(&self, line: usize) -> u32 {
        let [one, two, three, _] = self.lacking;
        1 << ((one >> line & 1) + (two >> line & 1) + (three >> line & 1))
    }

    /// Equal for positions that differ only by a turn or a flip.
    #[inline]
    pub(super) fn key(&self, theirs: &Self) -> u64 {
        let image = |way: usize| u64::from(self.images[way]) << 32 | u64::from(theirs.images[way]);
        scramble((0..8).map(image).fold(u64::MAX, u64::min))
    }
}
