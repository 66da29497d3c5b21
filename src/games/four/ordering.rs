//! Guesses which moves are best, so that the solver tries them first.
//!
//! The weights were tuned, one at a time, to make the solver visit the fewest positions. They affect its speed
//! and never its values, but the opening book must be made again if they change.

use super::grid::{BOARD, BOTTOM_ROW, Cells, Column, Direction, ROWS, below, each};
use super::position::Position;

/// For each threat that is out of reach, and not straight above one of the opponent's.
const LASTING_THREAT: i32 = 25;
/// More for such a threat on the rows that its owner tends to get.
const THREAT_ON_OWN_ROWS: i32 = 20;
/// For a threat that the opponent must block at once.
const FORCING: i32 = 60;
/// For one threat straight above another, which cannot both be blocked.
const STACKED_THREATS: i32 = 40;
/// For a threat that keeps the opponent out of a column.
const CLOSED_COLUMN: i32 = 20;
/// For playing under one's own threat, which lets the opponent block it.
const SPOILT_THREAT: i32 = -80;
/// For a disc in the top row, which opens no cell to the opponent.
const TOP_ROW: i32 = 10;
/// For each safe move that the opponent has in reply.
const SAFE_REPLY: i32 = -8;
/// For each line through the cell that holds no disc.
const EMPTY_LINE: i32 = 4;
/// For each line through the cell that holds the discs of one side only.
const STARTED_LINE: i32 = 8;
const BY_COLUMN: [i32; 8] = [0, 2, 4, 6, 4, 2, 0, 0];

/// A set of the 48 lines that run across or diagonally. Lines that run up are too easily blocked to count.
type Lines = u64;

/// The lines through each cell, by the number of the cell's bit.
const LINES_THROUGH: [Lines; 64] = {
    let directions = [Direction::Across, Direction::Rising, Direction::Falling];
    let mut through = [0; 64];
    let mut line: Lines = 1;
    let mut index = 0;
    while index < directions.len() {
        let mut starts = directions[index].line_starts(BOARD);
        while starts != 0 {
            let mut cells = directions[index].lines_from(1 << starts.trailing_zeros());
            while cells != 0 {
                through[cells.trailing_zeros() as usize] |= line;
                cells &= cells - 1;
            }
            line <<= 1;
            starts &= starts - 1;
        }
        index += 1;
    }
    through
};

#[inline(always)]
const fn lines_through(cell: Cells) -> Lines {
    LINES_THROUGH[cell.trailing_zeros() as usize % 64]
}

/// The lines in which each side has a disc. A search keeps this up to date, move by move.
#[derive(Clone, Copy)]
pub(super) struct StartedLines {
    mine: Lines,
    theirs: Lines,
}

impl StartedLines {
    pub(super) fn of(position: &Position) -> Self {
        let started = |discs| each(discs).fold(0, |lines, cell| lines | lines_through(cell));
        Self { mine: started(position.my_discs), theirs: started(position.their_discs()) }
    }

    /// From the opponent's side, once a disc has landed on `cell`.
    #[inline(always)]
    pub(super) const fn after(self, cell: Cells) -> Self {
        Self { mine: self.theirs, theirs: self.mine | lines_through(cell) }
    }
}

/// How good the move from `before` to `after` looks. Higher is better.
#[inline(always)]
pub(super) fn promise(before: &Position, lines: StartedLines, after: &Position) -> i32 {
    let count = |set: u64| set.count_ones() as i32;
    let any = |set: u64| i32::from(set != 0);
    let cell = before.taken ^ after.taken;
    let playable = after.playable();
    // `after` is seen from the other side.
    let own_threats = after.their_threats;
    let opposing_threats = after.my_threats;

    let through = lines_through(cell);
    let mut promise = BY_COLUMN[Column::of(cell).index() % 8]
        + EMPTY_LINE * count(through & !(lines.mine | lines.theirs))
        + STARTED_LINE * count(through & (lines.mine ^ lines.theirs))
        + SAFE_REPLY * count(after.safe_moves())
        + TOP_ROW * any(cell & (BOTTOM_ROW << (ROWS - 1)));
    if own_threats != 0 {
        let lasting = own_threats & !playable & !(opposing_threats << 1);
        let own_rows = before.my_rows();
        promise += LASTING_THREAT * count(lasting)
            + THREAT_ON_OWN_ROWS * count(lasting & own_rows & below(opposing_threats & !own_rows))
            + FORCING * any(own_threats & playable)
            + STACKED_THREATS * any(own_threats & (own_threats >> 1))
            + CLOSED_COLUMN * any(own_threats & (playable << 1))
            + SPOILT_THREAT * any(before.my_threats & (cell << 1));
    }
    promise
}

/// `moves`, each as the cell where its disc lands, from the most promising to the least.
pub(super) fn by_promise(position: &Position, moves: Cells) -> Vec<Cells> {
    let lines = StartedLines::of(position);
    let mut cells: Vec<_> = each(moves).collect();
    cells.sort_by_cached_key(|&cell| -promise(position, lines, &position.after(cell)));
    cells
}
