//! The winning lines of each board, as sets of cells with a bit for each.

use std::sync::LazyLock;

/// A board's shape.
#[derive(Debug)]
pub(super) struct Grid {
    pub(super) side: usize,
    /// How many in a row win.
    pub(super) run: u32,
    pub(super) cells: u32,
    pub(super) lines: Vec<u32>,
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
        Self { side, run: run as u32, cells: (1 << (side * side)) - 1, lines }
    }

    /// The lines in which `mine` lacks exactly `missing` cells and `theirs` has none.
    pub(super) fn open_lines(&self, mine: u32, theirs: u32, missing: u32) -> impl Iterator<Item = u32> {
        self.lines
            .iter()
            .copied()
            .filter(move |line| line & theirs == 0 && (line & !mine).count_ones() == missing)
    }

    /// The free cells that would complete a line for `mine`.
    pub(super) fn winning_cells(&self, mine: u32, theirs: u32) -> u32 {
        self.open_lines(mine, theirs, 1).fold(0, |cells, line| cells | line & !mine)
    }

    /// Whether `mine` could still fill a line with this many moves.
    pub(super) fn is_winnable(&self, mine: u32, theirs: u32, moves: u32) -> bool {
        self.lines.iter().any(|line| line & theirs == 0 && (line & !mine).count_ones() <= moves)
    }
}

/// The index of each bit that is set, lowest first.
pub(super) fn bits(mut set: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(index)
    })
}
