//! Proves whether a player can force a line, and how soon.

use super::blockade::Attack;
use super::lines::{FULL, Grid, HARMLESS, Marks};
use crate::games::bits::{bits, several};
use crate::games::budget::{Meter, OutOfBudget};
use crate::games::memo::{Bounds, Memo};

/// More moves than any player gets.
pub(super) const NEVER: u32 = 14;

/// What each free cell is good for.
pub(super) struct CellWeights {
    grid: &'static Grid,
    /// The lines that are of use to either player.
    live: u32,
    /// For the attacker and the defender, the weight of their lines through each cell.
    weights: [[u32; 25]; 2],
    /// The weight of all the attacker's lines.
    total: u32,
}

impl CellWeights {
    /// Counts only the lines that each player could fill in so many `moves`.
    pub(super) fn new(grid: &'static Grid, attacker: &Marks, defender: &Marks, moves: [u32; 2]) -> Self {
        let live = [attacker.winnable(defender, moves[0]), defender.winnable(attacker, moves[1])];
        let mut weights = [[0; 25]; 2];
        let mut totals = [0; 2];
        for (side, marks) in [attacker, defender].into_iter().enumerate() {
            for line in bits(live[side]) {
                let weight = marks.weight(line);
                bits(grid.lines[line]).for_each(|cell| weights[side][cell] += weight);
                totals[side] += weight;
            }
        }
        Self { grid, live: live[0] | live[1], weights, total: totals[0] }
    }

    /// How promising a cell looks.
    pub(super) fn weight(&self, cell: usize) -> u32 {
        2 * self.weights[0][cell] + self.weights[1][cell]
    }

    /// The cells worth trying, best first. A cell is not, if one before it lies on all of its live lines.
    fn candidates(&self, cells: u32) -> impl Iterator<Item = usize> {
        let mut left = cells;
        let mut tried = 0u32;
        std::iter::from_fn(move || {
            loop {
                let cell = bits(left).max_by_key(|&cell| self.weight(cell))?;
                left &= !(1 << cell);
                let lines = bits(self.grid.through[cell] & self.live);
                if lines.fold(tried, |rivals, line| rivals & self.grid.lines[line]) == 0 {
                    tried |= 1 << cell;
                    return Some(cell);
                }
            }
        })
    }
}

/// A search for one player's win. The other is content with a draw.
pub(super) struct Solver<'a> {
    pub(super) grid: &'static Grid,
    pub(super) memo: &'a mut Memo,
    pub(super) meter: &'a mut Meter,
}

impl Solver<'_> {
    /// A position here takes about as long as this many nodes of the other engines.
    pub(super) const COST: u64 = 8;

    /// Whether the attacker, who is to move, can force a line within so many of their own `moves`.
    pub(super) fn wins(
        &mut self,
        attacker: &Marks,
        defender: &Marks,
        moves: u32,
    ) -> Result<bool, OutOfBudget> {
        let free = self.grid.cells & !(attacker.cells | defender.cells);
        let moves = moves.min(free.count_ones().div_ceil(2));
        let wins_now = attacker.winnable(defender, moves.min(1)) != 0;
        let threats = self.grid.threats(defender, attacker);
        if wins_now || moves <= 1 || several(threats) {
            return Ok(wins_now);
        }
        if threats != 0 {
            let blocked = self.grid.add(*attacker, threats.trailing_zeros() as usize);
            return self.wins_waiting(&blocked, defender, moves - 1);
        }

        // The bounds are on the number of moves that the win takes.
        let key = attacker.key(defender);
        let mut needs = self.memo.get(key).unwrap_or(Bounds { low: 2, high: NEVER as i32 + 1 });
        if !needs.decide(moves as i32 + 1) {
            let before = self.meter.used();
            if self.attack(attacker, defender, moves)? {
                needs.high = moves as i32;
            } else {
                needs.low = moves as i32 + 1;
            }
            self.memo.put(key, needs, self.meter.used() - before);
        }
        Ok(needs.high <= moves as i32)
    }

    fn attack(&mut self, attacker: &Marks, defender: &Marks, moves: u32) -> Result<bool, OutOfBudget> {
        self.meter.spend(Self::COST)?;
        let cell_weights = CellWeights::new(self.grid, attacker, defender, [moves, moves - 1]);
        if cell_weights.total < HARMLESS {
            return Ok(false);
        }
        // With more weight than this, a blockade is too rare to be worth looking for.
        let attack = Attack { lines: attacker.winnable(defender, moves), marks: attacker.cells };
        if cell_weights.total < FULL && self.is_blockaded(attack)? {
            return Ok(false);
        }
        for cell in cell_weights.candidates(self.grid.cells & !(attacker.cells | defender.cells)) {
            if self.wins_waiting(&self.grid.add(*attacker, cell), defender, moves - 1)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Like [`wins`](Self::wins), with the defender to move.
    pub(super) fn wins_waiting(
        &mut self,
        attacker: &Marks,
        defender: &Marks,
        moves: u32,
    ) -> Result<bool, OutOfBudget> {
        let free = self.grid.cells & !(attacker.cells | defender.cells);
        let moves = moves.min(free.count_ones() / 2);
        if moves == 0 || defender.winnable(attacker, 1) != 0 {
            return Ok(false);
        }
        let threats = self.grid.threats(attacker, defender);
        if threats != 0 {
            let blocked = self.grid.add(*defender, threats.trailing_zeros() as usize);
            return Ok(several(threats) || self.wins(attacker, &blocked, moves)?);
        }
        self.meter.spend(Self::COST)?;
        let cell_weights = CellWeights::new(self.grid, attacker, defender, [moves, moves]);
        if bits(free).any(|cell| cell_weights.total - cell_weights.weights[0][cell] < HARMLESS) {
            return Ok(false);
        }
        for cell in cell_weights.candidates(free) {
            if !self.wins(attacker, &self.grid.add(*defender, cell), moves)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
