//! Who plays whom next, and who starts. Pure.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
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
pub(super) fn arena(
    waiting: &[Waiting],
    scores: &[Score],
    blocks: &Blocks,
    others_will_come: bool,
) -> Vec<[usize; 2]> {
    let mut pairs = pair_by_rank(waiting, scores, others_will_come);
    separate_blocked(&mut pairs, waiting, scores, blocks);
    // Two who still cannot be kept apart wait a little for somebody else.
    let has_waited =
        |player: &usize| waiting.iter().any(|it| it.entrant == *player && it.waited >= REPEAT_AFTER);
    pairs.retain(|pair| !blocks.parts(*pair) || !others_will_come || pair.iter().all(has_waited));
    pairs.into_iter().map(|pair| starter_first(pair, scores)).collect()
}

/// Whoever has started fewer matches starts. If that is level, it is whoever did not start their last.
pub(super) fn starter_first(mut pair: [usize; 2], scores: &[Score]) -> [usize; 2] {
    pair.sort_by_key(|player| (scores[*player].starts, scores[*player].started_last()));
    pair
}

/// Each entrant who has blocked another, with that other.
#[derive(Default)]
pub(super) struct Blocks(pub(super) HashSet<[usize; 2]>);

impl Blocks {
    fn parts(&self, [one, other]: [usize; 2]) -> bool {
        self.0.contains(&[one, other]) || self.0.contains(&[other, one])
    }
}

fn have_just_met(scores: &[Score], [one, other]: [usize; 2]) -> bool {
    scores[one].last_opponent() == Some(other) || scores[other].last_opponent() == Some(one)
}

/// Gives two of whom one has blocked the other new partners: from another pair, or from those who are left over.
fn separate_blocked(pairs: &mut [[usize; 2]], waiting: &[Waiting], scores: &[Score], blocks: &Blocks) {
    for index in 0..pairs.len() {
        let [one, other] = pairs[index];
        if !blocks.parts([one, other]) {
            continue;
        }
        // Each choice is the pairs that it changes, by index.
        let mut choices: Vec<Vec<(usize, [usize; 2])>> = Vec::new();
        for (second, &[a, b]) in pairs.iter().enumerate().filter(|(second, _)| *second != index) {
            choices.push(vec![(index, [one, a]), (second, [other, b])]);
            choices.push(vec![(index, [one, b]), (second, [other, a])]);
        }
        let paired: HashSet<_> = pairs.as_flattened().iter().collect();
        let mut by_wait: Vec<_> =
            waiting.iter().filter(|it| it.entrant == one || it.entrant == other).collect();
        by_wait.sort_by_key(|it| Reverse(it.waited));
        for spare in waiting.iter().filter(|it| !paired.contains(&it.entrant)) {
            choices.extend(by_wait.iter().map(|kept| vec![(index, [kept.entrant, spare.entrant])]));
        }
        let allowed =
            choices.into_iter().filter(|choice| choice.iter().all(|(_, pair)| !blocks.parts(*pair)));
        let repeats = |choice: &Vec<(usize, [usize; 2])>| {
            choice.iter().filter(|(_, pair)| have_just_met(scores, *pair)).count()
        };
        for (changed, pair) in allowed.min_by_key(repeats).unwrap_or_default() {
            pairs[changed] = pair;
        }
    }
}

/// Pairs neighbours in rank who have not just met.
fn pair_by_rank(waiting: &[Waiting], scores: &[Score], others_will_come: bool) -> Vec<[usize; 2]> {
    let just_met = |one: usize, other: usize| have_just_met(scores, [one, other]);
    let mut queue: Vec<_> = waiting.iter().map(|it| it.entrant).collect();
    // Of an odd number, the one who has waited least is used only if needed.
    let newest = waiting.iter().enumerate().rev().min_by_key(|(_, it)| it.waited);
    let mut spare = newest.filter(|_| waiting.len() % 2 == 1).map(|(index, _)| queue.remove(index));
    let mut pairs = Vec::new();
    let mut left = Vec::new();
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
    pairs
}

/// The matches of a round robin that have not been begun, cycle by cycle, each with its starter first.
pub(super) fn unplayed(entries: &[Entry], cycles: usize, pairings: &[Pairing]) -> Vec<[usize; 2]> {
    let mut begun = counts(pairings.iter().map(|pairing| pairing.players));
    let field: Vec<_> = (0..entries.len()).filter(|player| entries[*player].is_in_field()).collect();
    let places = (0..field.len()).flat_map(|later| (0..later).map(move |earlier| (earlier, later)));
    // This gives everybody as many starts as not, or one more or fewer.
    let pair = |(cycle, (earlier, later)): (usize, (usize, usize))| match (cycle + earlier + later) % 2 {
        1 => [field[earlier], field[later]],
        _ => [field[later], field[earlier]],
    };
    let all = (0..cycles).flat_map(|cycle| places.clone().map(move |places| (cycle, places))).map(pair);
    let is_unplayed = |pair: &[usize; 2]| match begun.get_mut(pair) {
        Some(times @ 1..) => {
            *times -= 1;
            false
        }
        _ => true,
    };
    all.filter(is_unplayed).collect()
}

fn counts<T: Eq + std::hash::Hash>(items: impl Iterator<Item = T>) -> HashMap<T, usize> {
    let mut counts = HashMap::new();
    items.for_each(|item| *counts.entry(item).or_default() += 1);
    counts
}

/// Pairs all who are free and have yet to meet, starting with those who have most still to play.
pub(super) fn round_robin(unplayed: &[[usize; 2]], is_free: impl Fn(usize) -> bool) -> Vec<[usize; 2]> {
    let remaining = counts(unplayed.as_flattened().iter());
    let mut ready: Vec<_> =
        unplayed.iter().copied().filter(|pair| pair.iter().all(|it| is_free(*it))).collect();
    ready.sort_by_cached_key(|[one, other]| Reverse(remaining[one] + remaining[other]));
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
        let result = PairingResult::of_forfeit(players.map(|player| entries[player].is_out()))?;
        Some(Pairing { id: None, round: None, players: *players, result: Some(result), is_forfeited: true })
    };
    unplayed.iter().filter_map(forfeit).collect()
}
