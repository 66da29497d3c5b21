//! One player's result, and the records of wins, losses and draws that count it.

use rusqlite::{Connection, params};
use skillratings::Outcomes;

use super::Result;
use super::sql::Sql;
use crate::games::{GameKind, Seat};
use crate::protocol::PlayerId;
use crate::scoresheet::Ending;

/// The kinds of record besides the computer's levels.
pub(super) const RATED: &str = "rated";
pub(super) const CASUAL: &str = "casual";

/// What the ending means for this seat.
pub(super) fn outcome(ending: &Ending, seat: Seat) -> Outcomes {
    match ending.winner {
        Some(winner) if winner == seat => Outcomes::WIN,
        None if !ending.losers.contains(&seat) => Outcomes::DRAW,
        _ => Outcomes::LOSS,
    }
}

/// What an outcome adds to `wins, losses, draws`.
pub(super) fn tally(outcome: Outcomes) -> [bool; 3] {
    [Outcomes::WIN, Outcomes::LOSS, Outcomes::DRAW].map(|kind| outcome == kind)
}

/// Counts one outcome in the account's record of this kind.
pub(super) fn add_to_record(
    db: &Connection,
    account: PlayerId,
    game: GameKind,
    kind: &str,
    outcome: Outcomes,
) -> Result<()> {
    let [won, lost, drew] = tally(outcome);
    db.run(
        "INSERT INTO records (account, game, kind, wins, losses, draws) VALUES (?1, ?2, ?3, ?4, ?5, ?6)
         ON CONFLICT DO UPDATE SET wins = wins + ?4, losses = losses + ?5, draws = draws + ?6",
        params![account, game, kind, won, lost, drew],
    )?;
    Ok(())
}
