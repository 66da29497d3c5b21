//! Why a move is good, as a phrase that follows its name.

use super::book::Book;
use super::course::OPENING_DISCS;
use super::grid::{Cells, each};
use super::perfect::Perfect;
use super::position::Position;
use super::solver::Solver;
use super::tactics::{Line, Trap};
use super::words::place;
use super::{Cell, Column};
use crate::games::budget::{Meter, OutOfBudget};
use crate::games::text::count;

/// The nodes granted for a reason. Most of what it needs was proven when the move was chosen.
const REASON_NODES: u64 = 100_000;

pub(super) fn explain(position: &Position, cell: Cells, meter: &mut Meter) -> String {
    at_a_glance(position, cell).unwrap_or_else(|| {
        let proven = meter.grant(REASON_NODES, |meter| {
            Solver::with(meter, |solver| {
                outcome(position, cell, &mut Perfect { solver, book: Book::built_in() })
            })
        });
        match (purpose(position, cell), proven) {
            (Some(purpose), Ok(outcome)) => format!("{purpose}, and {outcome}"),
            (Some(phrase), Err(OutOfBudget)) | (None, Ok(phrase)) => phrase,
            (None, Err(OutOfBudget)) => "keeps the most lines open for you".to_owned(),
        }
    })
}

/// A reason that needs nothing added: the move wins, blocks or sets a trap.
fn at_a_glance(position: &Position, cell: Cells) -> Option<String> {
    if let Some(line) = Line::through(cell, position.my_discs) {
        return Some(format!("makes four in {}", line.name()));
    }
    if let Some(line) = Line::through(cell, position.their_discs()) {
        return Some(format!("blocks {}", line.name()));
    }
    let finish = position.trap_set_by(cell)?;
    Some(match finish.trap {
        Trap::NoSafeMove => "leaves your opponent no move except under your threat".to_owned(),
        _ => format!("makes {}", finish.in_words()),
    })
}

/// What the move visibly does.
fn purpose(position: &Position, cell: Cells) -> Option<String> {
    let allows_trap = |cell| position.trap_allowed_by(cell).is_some();
    let lasting = position.lasting_threats_made_by(cell);
    if position.after(cell).blocks() != 0 {
        Some("makes a threat that must be blocked".to_owned())
    } else if !allows_trap(cell)
        && each(position.safe_moves()).filter(|&other| allows_trap(other)).count() > 1
    {
        Some("stops a double threat".to_owned())
    } else if lasting != 0 {
        Some(format!("makes a threat at {}", place(Cell::of(lasting))))
    } else if Column::of(cell) == Column::CENTRE && position.disc_count <= OPENING_DISCS {
        Some("takes the centre, where the most lines cross".to_owned())
    } else {
        None
    }
}

/// What the move is proven to lead to.
fn outcome(position: &Position, cell: Cells, perfect: &mut Perfect) -> Result<String, OutOfBudget> {
    let after = position.after(cell);
    if let Some(discs) = perfect.discs_to_win(position)?
        && perfect.solver.loses_within(&after, discs - 1)?
    {
        return Ok(format!("wins in {discs} moves, whatever your opponent does"));
    }
    if perfect.keeps(position, cell, 1)? {
        return Ok("wins with best play".to_owned());
    }
    if perfect.keeps(position, cell, 0)? {
        return Ok("holds the draw".to_owned());
    }
    let replies = after.playable().count_ones() as usize;
    Ok(match perfect.mistakes_above(&after, 1, None) {
        Ok(Some(mistakes @ 1..)) => {
            let ways = count(mistakes as usize, "way", "ways");
            format!("gives your opponent, who is winning, {ways} out of {replies} to go wrong")
        }
        _ => "plays on, although your opponent can win with best play".to_owned(),
    })
}
