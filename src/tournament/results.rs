//! What the ending of a match is worth in its tournament. Pure.

use crate::games::Seat;
use crate::protocol::{ARENA_DRAW_MOVES, Pairing, PairingResult, Reason, TournamentFormat};
use crate::store::{EndedPairing, StoredTournament};

pub(super) enum Verdict {
    /// The pairing with its result.
    Counts(Pairing),
    /// The match of a Swiss has still to be started.
    NotBegun,
    /// The match never began, and its players are free for another.
    Void,
    /// An arena's player has given up to the same opponent again without playing. It does not count, or two players
    /// could collect points that way faster than anybody can play.
    RepeatedForfeit,
}

pub(super) fn judge(tournament: &StoredTournament, pairing: Pairing, ended: &EndedPairing) -> Verdict {
    let is_arena = tournament.plan.format == TournamentFormat::Arena;
    let both_moved = ended.moves.iter().all(|moves| *moves > 0);
    let (result, is_forfeited) = match (ended.reason, ended.winner) {
        // A round cannot be paired again.
        (None, _) if pairing.round.is_some() => return Verdict::NotBegun,
        (Some(Reason::Aborted), _) if pairing.round.is_some() => (PairingResult::BothLost, true),
        (None | Some(Reason::Aborted), _) => return Verdict::Void,
        (Some(reason), Some(winner)) => {
            let result =
                if winner == Seat::FIRST { PairingResult::FirstWon } else { PairingResult::SecondWon };
            (result, reason != Reason::Played && !both_moved)
        }
        (Some(Reason::Agreed), None)
            if !both_moved || (is_arena && ended.moves.iter().sum::<usize>() < ARENA_DRAW_MOVES) =>
        {
            (PairingResult::BothLost, true)
        }
        (Some(_), None) => (PairingResult::Drawn, false),
    };
    let pairing = Pairing { result: Some(result), is_forfeited, ..pairing };
    // Staying away is not among these: it pauses the loser, so it cannot be repeated quickly.
    let gave_up = is_arena && ended.reason == Some(Reason::Resigned);
    match forfeit_between(&pairing) {
        Some(players)
            if gave_up
                && tournament.pairings.iter().any(|earlier| forfeit_between(earlier) == Some(players)) =>
        {
            Verdict::RepeatedForfeit
        }
        _ => Verdict::Counts(pairing),
    }
}

/// The winner and the loser, if the pairing was won by forfeit.
fn forfeit_between(pairing: &Pairing) -> Option<[usize; 2]> {
    let winner = pairing.result.filter(|_| pairing.is_forfeited)?.winner()?;
    Some([pairing.players[winner], pairing.players[1 - winner]])
}

/// The entrant who lost by running out of time, or by staying away, without a single move.
pub(super) fn no_show(pairing: Pairing, ended: &EndedPairing) -> Option<usize> {
    let loser = ended.winner?.other().index();
    let stayed_away = matches!(ended.reason?, Reason::Timeout | Reason::Abandoned) && ended.moves[loser] == 0;
    stayed_away.then_some(pairing.players[loser])
}
