//! Checks the reasons of Tic-Tac-Toe, by trying moves.

use super::Case;
use crate::games::{Move, PlayerNames, Round, Seat};

/// The moves with which the player to move wins at once, each with the words in which the round then ends.
fn wins(round: &Round) -> Vec<(Move, String)> {
    let win = |play| {
        let end = round.after(play).unwrap();
        end.status().winner()?;
        Some((play, end.view(None).ending(&PlayerNames::default())?))
    };
    round.legal().into_iter().filter_map(win).collect()
}

/// The endings that the player who has just moved can reach in one more move, if no reply stops them all.
fn unstoppable_threats(round: &Round) -> Option<Vec<String>> {
    let after_replies: Vec<_> =
        round.legal().into_iter().map(|reply| wins(&round.after(reply).unwrap())).collect();
    let is_unstoppable = !after_replies.is_empty() && after_replies.iter().all(|wins| !wins.is_empty());
    is_unstoppable.then(|| after_replies.concat().into_iter().map(|(_, ending)| ending).collect())
}

/// Checks that `seat` forks with its move of this number in `line`, in the places named. Gives that move.
fn check_fork(case: &Case, line: Vec<Move>, seat: Seat, number: usize, places: &str) -> Move {
    let mut round = case.before.clone();
    let mut own = Vec::new();
    for play in line {
        own.extend((round.status().turn() == Some(seat)).then_some(play));
        round.advance(play).unwrap();
        if own.len() == number {
            break;
        }
    }
    let endings = unstoppable_threats(&round).unwrap();
    for place in places
        .trim_start_matches("at both ends of ")
        .trim_start_matches("in ")
        .replace(", ", " and ")
        .split(" and ")
    {
        assert!(endings.iter().any(|ending| ending.contains(place)), "{place}: {endings:?}");
    }
    own[number - 1]
}

pub(super) fn check_reason(case: &Case) {
    let you = case.mover;
    let completes = |round: &Round, line: &str| wins(round).iter().any(|(_, ending)| ending.contains(line));
    assert!(!case.explanation.highlights.is_empty());

    if let Some(said) = case.reads("You could have won at once, by completing {}.") {
        assert!(completes(&case.before, said[0]));
    } else if let Some(said) = case.reads("You did not block {}, so bob can complete it.") {
        assert!(completes(&case.before.after(case.played).unwrap(), said[0]));
        assert!(!completes(&case.before.after(case.better).unwrap(), said[0]));
    } else if let Some(said) =
        case.reads("You missed a fork: one move made two threats at once, {}. Only {}.")
    {
        check_fork(case, case.as_bettered(), you, 1, said[0]);
    } else if let Some(said) =
        case.reads("You could have won {}, it takes {} moves to make two threats at once, {}.")
    {
        let number = said[1].parse().unwrap();
        check_fork(case, case.as_bettered(), you, number, said[2]);
        if said[0].starts_with("by making one threat after another") {
            let mut round = case.before.clone();
            for pair in case.as_bettered().chunks(2).take(number - 1) {
                round.advance(pair[0]).unwrap();
                let is_block = |reply: &Move| wins(&round.after(*reply).unwrap()).is_empty();
                assert_eq!(round.legal().into_iter().filter(is_block).collect::<Vec<_>>(), [pair[1]]);
                round.advance(pair[1]).unwrap();
            }
        }
    } else if let Some(said) =
        case.reads("Now bob can make a fork with {}: two threats at once, {}. Only {}.")
    {
        assert_eq!(check_fork(case, case.as_played(), you.other(), 1, said[1]).to_string(), said[0]);
    } else if let Some(said) =
        case.reads("Now bob can make a fork in {} moves: two threats at once, {}. Only {}.")
    {
        check_fork(case, case.as_played(), you.other(), said[0].parse().unwrap(), said[1]);
    } else {
        panic!("nothing checks this reason: {:?}", case.explanation.reason);
    }
}
