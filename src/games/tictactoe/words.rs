//! Tic-Tac-Toe in words.

use super::{Board, Cell};
use crate::games::bits::bits;
use crate::games::game::{Describe, GameView};
use crate::games::text::list;
use crate::games::typing::number;
use crate::games::{PlayerNames, Status};

impl Board {
    /// "the top row", "column 2" or "the diagonal from 1 to 9".
    pub(super) fn line_name(&self, line: u32) -> String {
        let side = self.side();
        let start = bits(line).next().unwrap_or(0);
        let end = bits(line).last().unwrap_or(0);
        let name = |index: usize, kind: &str, near: &str, far: &str| match index {
            0 => format!("the {near} {kind}"),
            _ if index == side - 1 => format!("the {far} {kind}"),
            _ if 2 * index == side - 1 => format!("the middle {kind}"),
            _ => format!("{kind} {}", index + 1),
        };
        if start / side == end / side {
            name(start / side, "row", "top", "bottom")
        } else if start % side == end % side {
            name(start % side, "column", "left", "right")
        } else {
            format!("the diagonal from {} to {}", start + 1, end + 1)
        }
    }
}

impl Describe for Board {
    fn describe(&self, players: &PlayerNames) -> Vec<String> {
        let rows = (0..self.side()).map(|row| {
            let cells = (0..self.side()).map(|col| Cell::new(row * self.side() + col));
            let said =
                cells.map(|cell| self.owner(cell).map_or(cell.to_string(), |seat| players.mark(seat).into()));
            format!("Row {}: {}.", row + 1, said.collect::<Vec<_>>().join(", "))
        });
        rows.collect()
    }

    fn last_move(&self, players: &PlayerNames) -> Option<String> {
        let (seat, cell) = self.history().last()?;
        Some(format!("{} played {} in cell {cell}.", players.subject(seat), players.mark(seat)))
    }

    fn tell(&self, part: &[&str], players: &PlayerNames) -> Option<String> {
        match part {
            ["row", row] => {
                let told = self.describe(players).into_iter().nth(number(row)?.wrapping_sub(1));
                Some(told.unwrap_or_else(|| format!("The rows go from 1 to {}.", self.side())))
            }
            ["free", ..] => {
                let free = (0..self.side().pow(2)).map(Cell::new).filter(|cell| self.owner(*cell).is_none());
                let free = list(free, "and");
                Some(if free.is_empty() { "No cell is free.".into() } else { format!("Free: {free}.") })
            }
            _ => None,
        }
    }

    fn goal(&self) -> &'static str {
        if self.run() == 3 { "Get three in a row to win." } else { "Get four in a row to win." }
    }

    fn prompt(&self) -> String {
        format!("Type the number of a free cell, from 1 to {}.", self.side() * self.side())
    }

    fn ending(&self, players: &PlayerNames) -> Option<String> {
        match self.status() {
            Status::Playing(_) => None,
            Status::Drawn => Some("Draw: no line can be completed".into()),
            Status::Won(seat) => {
                let mut lines: Vec<_> = self.completed().map(|line| self.line_name(line)).collect();
                lines.dedup();
                let wins = players.does(seat, "win");
                Some(if lines.is_empty() { wins } else { format!("{wins} with {}", list(lines, "and")) })
            }
        }
    }
}
