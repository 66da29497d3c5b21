//! Perfect play: a position's value, and which of the moves that keep it to prefer.
//!
//! No answer depends on what the solver's table happens to hold, so the book comes out the same every time.

use std::cmp::Reverse;

use super::book::Book;
use super::grid::{Cells, first};
use super::ordering::by_promise;
use super::position::Position;
use super::solver::Solver;
use crate::games::budget::OutOfBudget;

/// A win that takes this many of the winner's discs, or fewer, is cheap to find. It is always preferred.
const QUICK_WIN: i32 = 6;

/// A position's value, and a move that keeps it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Verdict {
    /// For the player to move: 1, 0 or -1.
    pub(super) value: i32,
    /// Where the move's disc lands.
    pub(super) cell: Cells,
}

/// The solver, with a book to spare it the longest searches. It is never asked about a full board.
pub(super) struct Perfect<'a, 'b> {
    pub(super) solver: &'a mut Solver<'b>,
    pub(super) book: &'a Book,
}

impl Perfect<'_, '_> {
    /// The value, and the most promising move that keeps it.
    pub(super) fn verdict(&mut self, position: &Position) -> Result<Verdict, OutOfBudget> {
        if let Some(verdict) = self.book.get(position) {
            return Ok(verdict);
        }
        if position.wins() != 0 {
            return Ok(Verdict { value: 1, cell: first(position.wins()) });
        }
        let moves = by_promise(position, position.safe_moves());
        let Some(&likeliest) = moves.first() else {
            // Every move loses at once, but a block still looks like a fight.
            let cell = first(if position.blocks() != 0 { position.blocks() } else { position.playable() });
            return Ok(Verdict { value: -1, cell });
        };
        if let Some(discs) = self.discs_to_win(position)? {
            for &cell in &moves {
                if self.solver.loses_within(&position.after(cell), discs - 1)? {
                    return Ok(Verdict { value: 1, cell });
                }
            }
        }
        for value in [1, 0] {
            for &cell in &moves {
                if self.keeps(position, cell, value)? {
                    return Ok(Verdict { value, cell });
                }
            }
        }
        Ok(Verdict { value: -1, cell: likeliest })
    }

    /// What `hard` must find, however long it takes: the [verdict](Self::verdict), but in a lost position with
    /// the [trickiest](Self::trickiest) move.
    pub(super) fn choice(&mut self, position: &Position) -> Result<Verdict, OutOfBudget> {
        let verdict = self.verdict(position)?;
        if verdict.value >= 0 || self.book.get(position).is_some() {
            return Ok(verdict);
        }
        Ok(Verdict { cell: self.trickiest(position, verdict)?, ..verdict })
    }

    /// Whether the move to `cell` is worth `value` or more to its maker.
    pub(super) fn keeps(
        &mut self,
        position: &Position,
        cell: Cells,
        value: i32,
    ) -> Result<bool, OutOfBudget> {
        if value < 0 || cell & position.my_threats != 0 {
            return Ok(true);
        }
        let after = position.after(cell);
        match self.book.get(&after) {
            Some(verdict) => Ok(-verdict.value >= value),
            None => Ok(!self.solver.reaches(&after, 1 - value)?),
        }
    }

    /// The fewest discs with which the mover can force a line, if that is a [quick win](QUICK_WIN).
    pub(super) fn discs_to_win(&mut self, position: &Position) -> Result<Option<i32>, OutOfBudget> {
        for discs in 1..=QUICK_WIN {
            if self.solver.wins_within(position, discs)? {
                return Ok(Some(discs));
            }
        }
        Ok(None)
    }

    /// In a position that is not won, the move that keeps the value and has the most replies that are mistakes.
    /// Among equals it is the one that holds out longest, and then a quiet one, since a plain threat shows the
    /// opponent what to do.
    pub(super) fn trickiest(&mut self, position: &Position, verdict: Verdict) -> Result<Cells, OutOfBudget> {
        let mut candidates = Vec::new();
        for cell in by_promise(position, position.safe_moves()) {
            if self.keeps(position, cell, verdict.value)? {
                let after = position.after(cell);
                let holds_out = self.discs_to_win(&after)?.unwrap_or(QUICK_WIN + 1);
                candidates.push((Reverse(holds_out), after.blocks() != 0, cell));
            }
        }
        if let [(_, _, only)] = candidates[..] {
            return Ok(only);
        }
        candidates.sort_by_key(|&(holds_out, is_forcing, _)| (holds_out, is_forcing));

        let mut best = None;
        for (_, _, cell) in candidates {
            let to_beat = best.map(|(mistakes, _)| mistakes);
            if let Some(mistakes) = self.mistakes_above(&position.after(cell), -verdict.value, to_beat)? {
                best = Some((mistakes, cell));
            }
        }
        Ok(best.map_or(verdict.cell, |(_, cell)| cell))
    }

    /// How many moves throw away `value`, which is the position's own. It gives up, with `None`, as soon as it
    /// is plain that they are no more than `to_beat`.
    pub(super) fn mistakes_above(
        &mut self,
        position: &Position,
        value: i32,
        to_beat: Option<u32>,
    ) -> Result<Option<u32>, OutOfBudget> {
        let moves = position.playable().count_ones();
        let mut right = 0;
        for cell in by_promise(position, position.playable()) {
            // Some move keeps the value, even if none has been found yet.
            if Some(moves - right.max(1)) <= to_beat {
                return Ok(None);
            }
            right += u32::from(self.keeps(position, cell, value)?);
        }
        Ok(Some(moves - right).filter(|&mistakes| Some(mistakes) > to_beat))
    }

    /// The move that wins soonest, or else draws, or else loses latest. `None` if the round ends within two
    /// moves whatever is played.
    pub(super) fn best_by_score(&mut self, position: &Position) -> Result<Option<Cells>, OutOfBudget> {
        if position.wins() != 0 {
            return Ok(None);
        }
        let score = self.solver.score(position)?;
        for cell in by_promise(position, position.safe_moves()) {
            if !self.solver.reaches(&position.after(cell), 1 - score)? {
                return Ok(Some(cell));
            }
        }
        Ok(None)
    }
}
