//! The commands of a table. Each may be aimed with `--match`.

use super::arguments::{Arguments, Sorted};
use super::values;
use crate::protocol::{Aim, Command, Detail, Refusal, Restart, TableCommand};

/// More than any round has: Three of a Kind is drawn after 1,000 moves.
pub(super) const LAST_PLY: usize = 100_000;
const MOVES_TOLD: usize = 10;

/// A command without arguments of its own.
pub(super) fn bare(arguments: &mut Arguments<'_>, command: TableCommand) -> Result<Command, Refusal> {
    aimed(&arguments.sort(0)?, command)
}

/// The game judges the move, so all that is not an option goes to it.
pub(super) fn play(arguments: &mut Arguments<'_>) -> Result<Command, Refusal> {
    let sorted = arguments.sort(usize::MAX)?;
    sorted.word(0).ok_or_else(|| arguments.missing("a move"))?;
    aimed(&sorted, TableCommand::Move(sorted.words.join(" ")))
}

pub(super) fn moves(arguments: &mut Arguments<'_>) -> Result<Command, Refusal> {
    let sorted = arguments.sort(1)?;
    let most = match sorted.word(0) {
        None => MOVES_TOLD,
        Some(all) if all.eq_ignore_ascii_case("all") => LAST_PLY,
        Some(number) => values::number("moves", number, 1..=LAST_PLY)?,
    };
    aimed(&sorted, TableCommand::Tell(Detail::Moves(most)))
}

pub(super) fn tell(arguments: &mut Arguments<'_>) -> Result<Command, Refusal> {
    let sorted = arguments.sort(usize::MAX)?;
    aimed(&sorted, TableCommand::Tell(Detail::Part(sorted.words.join(" "))))
}

pub(super) fn restart(arguments: &mut Arguments<'_>) -> Result<Command, Refusal> {
    let sorted = arguments.sort(1)?;
    let choices = [("round", Restart::Round), ("match", Restart::Match)];
    let what = values::choice("thing to restart called", sorted.word(0).unwrap_or("round"), &choices)?;
    aimed(&sorted, TableCommand::Restart(what))
}

pub(super) fn call(arguments: &mut Arguments<'_>) -> Result<Command, Refusal> {
    let sorted = arguments.sort(1)?;
    let side = values::coin(sorted.word(0).ok_or_else(|| arguments.missing("heads or tails"))?)?;
    aimed(&sorted, TableCommand::Call(side))
}

fn aimed(sorted: &Sorted<'_>, command: TableCommand) -> Result<Command, Refusal> {
    let aim = Aim {
        match_id: sorted.read("--match", values::match_id)?,
        ply: sorted.number("--ply", 0..=LAST_PLY)?,
    };
    Ok(if aim == Aim::default() { Command::Table(command) } else { Command::Aimed(aim, command) })
}
