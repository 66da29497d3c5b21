//! The patterns that a person can learn to see: lines, and the traps by which a round is won.

use super::grid::{Cells, Column, Direction, each};
use super::position::Position;

/// Four or more cells in a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Line {
    pub(super) direction: Direction,
    pub(super) cells: Cells,
}

impl Line {
    /// A line that `cell` makes together with `discs`.
    pub(super) fn through(cell: Cells, discs: Cells) -> Option<Self> {
        Direction::ALL.into_iter().find_map(|direction| {
            let lines = each(direction.line_starts(discs | cell)).map(|start| direction.lines_from(start));
            let cells = lines.filter(|line| line & cell != 0).fold(0, |cells, line| cells | line);
            (cells != 0).then_some(Self { direction, cells })
        })
    }
}

/// The cells of the lines that `threats` would complete for the owner of `discs`.
pub(super) fn threatened_lines(threats: Cells, discs: Cells) -> Cells {
    each(threats).filter_map(|threat| Line::through(threat, discs)).fold(0, |cells, line| cells | line.cells)
}

/// Why the player to move cannot stop the opponent from winning next move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Trap {
    /// Three discs in a line, with both ends free to play.
    OpenThree,
    /// Threats in two columns.
    TwoThreats,
    /// One threat straight above another, so that blocking the lower one opens the upper one.
    Stacked,
    /// Nothing needs blocking, but every move is just under a threat.
    NoSafeMove,
}

/// How a line of best play is won.
#[derive(Clone, Copy, Debug)]
pub(super) struct Finish {
    pub(super) trap: Trap,
    /// The winner's threats that make the trap.
    pub(super) threats: Cells,
    /// The winner's discs at that point.
    pub(super) discs: Cells,
    /// How many moves the winner makes to set the trap.
    pub(super) moves: usize,
    /// Whether each of those moves makes a threat that must be blocked at once.
    pub(super) is_forced: bool,
    /// Whether the threats were all there before the first of those moves.
    pub(super) threats_are_old: bool,
    /// Whether one of the threats is on the rows that the winner tends to get.
    pub(super) is_on_own_rows: bool,
}

impl Position {
    /// The trap that the player to move is in, and the threats that make it.
    fn trap(&self) -> Option<(Trap, Cells)> {
        if self.wins() != 0 || self.safe_moves() != 0 || self.playable() == 0 {
            return None;
        }
        let blocks = self.blocks();
        let has_open_ends = |direction: Direction| {
            let step = direction as u32;
            // The first of four cells that hold three discs and then a block, with another block before them.
            direction.line_starts(self.their_discs() | blocks) & (blocks << step) & (blocks >> (3 * step))
                != 0
        };
        Some(match blocks.count_ones() {
            0 => (Trap::NoSafeMove, self.their_threats & (self.playable() << 1)),
            1 => (Trap::Stacked, blocks | (blocks << 1)),
            _ if [Direction::Across, Direction::Rising, Direction::Falling]
                .into_iter()
                .any(has_open_ends) =>
            {
                (Trap::OpenThree, blocks)
            }
            _ => (Trap::TwoThreats, blocks),
        })
    }

    /// How the player to move wins when both sides play `moves`. `None` if the moves set no trap for the opponent.
    pub(super) fn finish(&self, moves: impl IntoIterator<Item = Column>) -> Option<Finish> {
        let mut position = *self;
        let mut is_forced = true;
        for (index, column) in moves.into_iter().enumerate() {
            let cell = position.landing(column);
            if cell & !position.my_threats == 0 {
                return None;
            }
            position = position.after(cell);
            if index % 2 == 1 {
                continue;
            }
            is_forced &= position.blocks() != 0;
            if let Some((trap, mut threats)) = position.trap() {
                // Where the loser has a choice of threats to play under, the plan rests on those that suit the winner.
                if trap == Trap::NoSafeMove && threats & self.my_rows() != 0 {
                    threats &= self.my_rows();
                }
                return Some(Finish {
                    trap,
                    threats,
                    discs: position.their_discs(),
                    moves: index / 2 + 1,
                    is_forced,
                    threats_are_old: threats & !self.my_threats == 0,
                    is_on_own_rows: threats & self.my_rows() != 0,
                });
            }
        }
        None
    }

    /// The trap that the move to `cell` sets at once, if it does.
    pub(super) fn trap_set_by(&self, cell: Cells) -> Option<Finish> {
        self.finish([Column::of(cell)])
    }

    /// A trap that the opponent can set in reply to the move to `cell`.
    pub(super) fn trap_allowed_by(&self, cell: Cells) -> Option<Finish> {
        let after = self.after(cell);
        each(after.playable()).find_map(|reply| after.trap_set_by(reply))
    }

    /// The threats that the move to `cell` makes, and that nobody can reach yet.
    pub(super) fn lasting_threats_made_by(&self, cell: Cells) -> Cells {
        let after = self.after(cell);
        after.their_threats & !self.my_threats & !after.playable()
    }

    /// The moves that are just under a threat of either side.
    pub(super) fn moves_under_threats(&self) -> Cells {
        self.playable() & ((self.my_threats | self.their_threats) >> 1)
    }
}
