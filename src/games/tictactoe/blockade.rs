//! Proves that a defender who only blocks can stop every line.
//!
//! This game is far smaller than the real one: the defender's own lines do not count, so positions with
//! the same live lines are the same position.

use super::lines::{FULL, Grid, HARMLESS};
use super::solver::Solver;
use crate::games::bits::{bits, scramble, several};
use crate::games::budget::OutOfBudget;
use crate::games::memo::Bounds;

/// How many of the likeliest blocks are tried. A proof that is missed costs only time.
const BLOCKS: usize = 2;

/// The attacker's live lines, a bit for each, and the attacker's marks.
#[derive(Clone, Copy)]
pub(super) struct Attack {
    pub(super) lines: u32,
    pub(super) marks: u32,
}

impl Attack {
    /// The free cells on live lines.
    fn cells(self, grid: &Grid) -> u32 {
        grid.cells_of(self.lines) & !self.marks
    }

    /// The other free cells that lie on every live line through `cell`.
    fn rivals(self, grid: &Grid, cell: usize) -> u32 {
        let free = !(self.marks | 1 << cell);
        bits(grid.through[cell] & self.lines).fold(free, |cells, line| cells & grid.lines[line])
    }

    /// Drops the lines through any two cells that have the same lines: the defender answers one with
    /// the other. Also gives the cells that no other outdoes.
    fn without_pairs(mut self, grid: &Grid) -> (Self, u32) {
        loop {
            let before = self.lines;
            let mut strongest = 0;
            for cell in bits(self.cells(grid)) {
                let lines = grid.through[cell] & self.lines;
                let rivals = if lines == 0 { continue } else { self.rivals(grid, cell) };
                if rivals == 0 {
                    strongest |= 1 << cell;
                } else if bits(rivals).any(|rival| grid.through[rival] & self.lines == lines) {
                    self.lines &= !lines;
                }
            }
            if self.lines == before {
                return (self, strongest);
            }
        }
    }

    /// The weight of the lines through each cell, the weight of them all, and the cells that would
    /// complete one.
    fn weigh(self, grid: &Grid) -> ([u32; 25], u32, u32) {
        let mut weights = [0; 25];
        let mut total = 0;
        let mut threats = 0;
        for missing in bits(self.lines).map(|line| grid.lines[line] & !self.marks) {
            let weight = FULL >> missing.count_ones();
            bits(missing).for_each(|cell| weights[cell] += weight);
            total += weight;
            threats |= if several(missing) { 0 } else { missing };
        }
        (weights, total, threats)
    }
}

/// Yields `cells`, heaviest first.
fn heaviest(mut cells: u32, weights: [u32; 25]) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let cell = bits(cells).max_by_key(|&cell| weights[cell])?;
        cells &= !(1 << cell);
        Some(cell)
    })
}

impl Solver<'_> {
    /// Whether a blockade is found, with the attacker to move.
    pub(super) fn is_blockaded(&mut self, attack: Attack) -> Result<bool, OutOfBudget> {
        self.meter.spend(Self::COST)?;
        let grid = self.grid;
        let (attack, strongest) = attack.without_pairs(grid);
        let (weights, total, threats) = attack.weigh(grid);
        if threats != 0 || total < HARMLESS {
            return Ok(threats == 0);
        }

        let marks = grid.cells_of(attack.lines) & attack.marks;
        let key = scramble(1 << 63 | u64::from(attack.lines) << 32 | u64::from(marks));
        if let Some(known) = self.memo.get::<Bounds>(key) {
            return Ok(known.low == 1);
        }
        let before = self.meter.used();
        let mut holds = true;
        for cell in heaviest(strongest, weights) {
            holds = self.can_block(Attack { marks: attack.marks | 1 << cell, ..attack })?;
            if !holds {
                break;
            }
        }
        self.memo.put(key, Bounds { low: holds.into(), high: holds.into() }, self.meter.used() - before);
        Ok(holds)
    }

    /// Whether a blockade is found, with the defender to move.
    pub(super) fn can_block(&mut self, attack: Attack) -> Result<bool, OutOfBudget> {
        let (weights, total, threats) = attack.weigh(self.grid);
        let cells = if threats == 0 { attack.cells(self.grid) } else { threats };
        for cell in heaviest(cells, weights).take(BLOCKS) {
            let lines = attack.lines & !self.grid.through[cell];
            if total - weights[cell] < HARMLESS || self.is_blockaded(Attack { lines, ..attack })? {
                return Ok(true);
            }
        }
        Ok(cells == 0)
    }
}
