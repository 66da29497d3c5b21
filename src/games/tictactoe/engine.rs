//! The computer's three levels.

use rand::Rng;
use rand::seq::{IndexedRandom, IteratorRandom};

use super::lines::{Grid, bits};
use super::{Board, Cell};
use crate::games::budget::{Meter, Spent};
use crate::games::game::{Engine, Verdict};
use crate::games::{Level, Seat};

fn pick(cells: u32, rng: &mut impl Rng) -> Option<Cell> {
    bits(cells).choose(rng).map(Cell::new)
}

fn solve(grid: &Grid, mine: u32, theirs: u32, meter: &mut Meter) -> Result<i32, Spent> {
    meter.spend(1)?;
    let free = grid.cells & !(mine | theirs);
    if free == 0 || grid.winning_cells(mine, theirs) != 0 {
        return Ok(i32::from(free != 0));
    }
    let threats = grid.winning_cells(theirs, mine);
    let mut best = -1;
    for cell in bits(if threats == 0 { free } else { threats }) {
        best = best.max(-solve(grid, theirs, mine | 1 << cell, meter)?);
        if best == 1 {
            break;
        }
    }
    Ok(best)
}

impl Engine for Board {
    fn sure_move(&self, level: Level, rng: &mut impl Rng) -> Option<Cell> {
        let (mine, theirs) = self.sides();
        let wins = self.grid().winning_cells(mine, theirs);
        let blocks = self.grid().winning_cells(theirs, mine);
        match level {
            Level::Easy => pick(self.free(), rng),
            Level::Medium => pick(wins, rng).or_else(|| pick(blocks, rng)).or_else(|| pick(self.free(), rng)),
            Level::Hard => pick(wins, rng).or_else(|| pick(blocks, rng)),
        }
    }

    fn think(&self, meter: &mut Meter, rng: &mut impl Rng) -> Option<Cell> {
        self.evaluate(meter)?.best.choose(rng).copied()
    }

    fn explain(&self, cell: Cell) -> String {
        let (mine, theirs) = self.sides();
        let through =
            |mine, theirs| self.grid().open_lines(mine, theirs, 1).find(|line| line & cell.bit() != 0);
        match (through(mine, theirs), through(theirs, mine)) {
            (Some(line), _) => format!("completes {}", self.line_name(line)),
            (_, Some(line)) => format!("blocks {}", self.line_name(line)),
            _ => "keeps the most chances".into(),
        }
    }

    fn evaluate(&self, meter: &mut Meter) -> Option<Verdict<Cell>> {
        let (mine, theirs) = self.sides();
        let wins = self.grid().winning_cells(mine, theirs);
        if wins != 0 {
            return Some(Verdict { value: 1, exact: true, best: bits(wins).map(Cell::new).collect() });
        }
        let values: Vec<_> = bits(self.free())
            .map(|cell| (cell, solve(self.grid(), theirs, mine | 1 << cell, meter)))
            .collect();
        let value = values.iter().map(|(_, value)| -value.unwrap_or(0)).max()?;
        let best = values.iter().filter(|(_, reply)| -reply.unwrap_or(0) == value);
        let exact = values.iter().all(|(_, value)| value.is_ok());
        Some(Verdict { value, exact, best: best.map(|&(cell, _)| Cell::new(cell)).collect() })
    }

    fn outcome(&self) -> Option<(i32, i32)> {
        Some((self.status().winner().map_or(0, |seat| if seat == Seat::FIRST { 1 } else { -1 }), 1))
    }
}
