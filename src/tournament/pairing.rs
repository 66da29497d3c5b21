//! Who plays whom next, and who starts. Pure.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::time::Duration;

use super::scoring::Score;
use crate::protocol::{Pairing, PairingResult};
use crate::store::Entry;

/// Two who have just met wait this long for anybody else to come free.
pub(super) const REPEAT_AFTER: Duration = Duration::from_secs(8);
/// An opponent is chosen from this many of the next in rank.
const NEAR: usize = 4;

/// An entrant of an arena who could start a match now.
#[derive(Clone, Copy, Debug)]
pub(super) struct Waiting {
    pub(super) entrant: usize,
    pub(super) waited: Duration,
}

/// `waiting` is in the order of rank. `others_will_come` is whether anybody else is in a match. Each pair has its
/// starter first.
pub(super) fn arena(waiting: &[Waiting], scores: &[Score], others_will_come: bool) -> Vec<[usize; 2]> {
    let just_met = |one: usize, other: usize| {
        scores[one].last_opponent == Some(other) || scores[other].last_opponent == Some(one)
    };
    let mut queue: Vec<_> = waiting.iter().map(|it| it.entrant).collect();
    // Of an odd number, the one who has waited least is used only if needed.
    let newest = waiting.iter().enumerate().rev().min_by_key(|(_, it)| it.waited);
    let mut spare = newest.filter(|_| waiting.len() % 2 == 1).map(|(index, _)| queue.remove(index));
    let (mut pairs, mut left) = (Vec::new(), Vec::new());
    while !queue.is_empty() {
        let one = queue.remove(0);
        let fit = queue.iter().enumerate().filter(|(_, other)| !just_met(one, **other)).take(NEAR);
        // Two who are both owed a start, or both owe one, are kept apart if that costs little.
        let same_need = |other: usize| scores[one].starts.signum() * scores[other].starts.signum() > 0;
        let nearest = fit.min_by_key(|(distance, other)| distance + NEAR * usize::from(same_need(**other)));
        match nearest.map(|(index, _)| index).map(|index| queue.remove(index)) {
            Some(other) => pairs.push([one, other]),
            None => match spare.take_if(|spare| !just_met(one, *spare)) {
                Some(other) => pairs.push([one, other]),
                None => left.push(one),
            },
        }
    }
    if let [one, other, ..] = left[..] {
        // They have just met, so they change partners with the nearest pair that allows it.
        let exchanges = |[a, b]: [usize; 2]| [[[a, one], [b, other]], [[a, other], [b, one]]];
        let allowed =
            |pair| exchanges(pair).into_iter().find(|new| new.iter().all(|[x, y]| !just_met(*x, *y)));
        let is_time = !others_will_come || waiting.iter().all(|it| it.waited >= REPEAT_AFTER);
        match pairs.iter().enumerate().rev().find_map(|(index, pair)| Some((index, allowed(*pair)?))) {
            Some((index, new)) => drop(pairs.splice(index..=index, new)),
            None => pairs.extend((pairs.is_empty() && is_time).then_some([one, other])),
        }
    }
    for pair in &mut pairs {
        pair.sort_by_key(|player| (scores[*player].starts, scores[*player].started_last));
    }
    pairs
}

/// The pairs of a round robin that have not been begun, each with its starter first.
pub(super) fn unplayed(entries: &[Entry], pairings: &[Pairing]) -> Vec<[usize; 2]> {
    let begun: HashSet<_> = pairings.iter().map(|pairing| pairing.players).collect();
    let field: Vec<_> = (0..entries.len()).filter(|player| entries[*player].is_listed()).collect();
    let places = (0..field.len()).flat_map(|later| (0..later).map(move |earlier| (earlier, later)));
    // This gives everybody as many starts as not, or one more or fewer.
    let pair = |(earlier, later): (usize, usize)| match (earlier + later) % 2 {
        1 => [field[earlier], field[later]],
        _ => [field[later], field[earlier]],
    };
    places.map(pair).filter(|pair| !begun.contains(pair)).collect()
}

/// Pairs all who are free and have yet to meet, starting with those who have most still to play.
pub(super) fn round_robin(unplayed: &[[usize; 2]], is_free: impl Fn(usize) -> bool) -> Vec<[usize; 2]> {
    let remaining = |player: usize| unplayed.iter().filter(|pair| pair.contains(&player)).count();
    let mut ready: Vec<_> =
        unplayed.iter().copied().filter(|pair| pair.iter().all(|it| is_free(*it))).collect();
    ready.sort_by_cached_key(|[one, other]| Reverse(remaining(*one) + remaining(*other)));
    let mut pairs = Vec::<[usize; 2]>::new();
    for pair in ready {
        if pairs.as_flattened().iter().all(|taken| !pair.contains(taken)) {
            pairs.push(pair);
        }
    }
    pairs
}

/// The matches of a round robin that withdrawals have decided.
pub(super) fn forfeits(entries: &[Entry], unplayed: &[[usize; 2]]) -> Vec<Pairing> {
    let forfeit = |players: &[usize; 2]| {
        let result = match players.map(|player| entries[player].is_out()) {
            [false, false] => return None,
            [false, true] => PairingResult::FirstWon,
            [true, false] => PairingResult::SecondWon,
            [true, true] => PairingResult::BothLost,
        };
        Some(Pairing { id: None, players: *players, result: Some(result) })
    };
    unplayed.iter().filter_map(forfeit).collect()
}
