//! Pairs one round of a Swiss tournament, by a minimum-weight matching over the whole field. Pure.

use integer_blossom::min_weight_perfect_matching;
use rand::Rng;
use rand::seq::SliceRandom;

use super::pairing::starter_first;
use super::scoring::Score;
use crate::protocol::Points;

// Each weight is more than all the lower ones can add up to, with 256 players and 20 rounds. So a pairing is judged
// by the first of these, and by a later one only where the earlier ones are equal.

/// A second meeting, or a second bye.
const FORBIDDEN: i64 = 1 << 48;
/// Two players who are both two starts ahead, or both two behind. One of them would then be three out.
const STARTS_OVERDUE: i64 = 1 << 39;
/// For each half point of the player who gets the bye.
const BYE_SCORE: i64 = 1 << 32;
/// For the square of the difference between two opponents, in half points.
const SCORE_GAP: i64 = 1 << 13;
/// For each start by which two opponents are both ahead, or both behind.
const SAME_NEED: i64 = 1;

#[derive(Debug, Default, PartialEq)]
pub(super) struct PairedRound {
    /// Each has its starter first. The leaders' match comes first.
    pub(super) pairs: Vec<[usize; 2]>,
    pub(super) bye: Option<usize>,
}

/// Pairs all of `field`, which indexes `scores`. `None` if that needs a second meeting or a second bye. Chance
/// decides between pairings that are equally good.
pub(super) fn pair(mut field: Vec<usize>, scores: &[Score], rng: &mut impl Rng) -> Option<PairedRound> {
    field.shuffle(rng);
    // In an odd field, whoever is matched with one more, imaginary player has the bye.
    let size = field.len().next_multiple_of(2);
    let mut costs = vec![0; size * size];
    for (row, &one) in field.iter().enumerate() {
        for column in row + 1..size {
            costs[row * size + column] = match field.get(column) {
                Some(&other) => meeting_cost(scores, one, other),
                None => bye_cost(&scores[one]),
            };
        }
    }
    let mut round = PairedRound::default();
    let partners = min_weight_perfect_matching(&costs, size);
    for (row, column) in partners.into_iter().enumerate().filter(|(row, column)| row < column) {
        if costs[row * size + column] >= FORBIDDEN {
            return None;
        }
        match field.get(column) {
            Some(&other) => round.pairs.push(starter_first([field[row], other], scores)),
            None => round.bye = Some(field[row]),
        }
    }
    round.pairs.sort_by_key(|[one, other]| -half_points(&scores[*one]) - half_points(&scores[*other]));
    Some(round)
}

fn half_points(score: &Score) -> i64 {
    (score.points.0 / Points::HALF.0).cast_signed()
}

fn meeting_cost(scores: &[Score], one: usize, other: usize) -> i64 {
    if scores[one].met.contains_key(&other) {
        return FORBIDDEN;
    }
    let gap = half_points(&scores[one]) - half_points(&scores[other]);
    let starts = [scores[one].starts, scores[other].starts];
    let shared_need = if starts[0] * starts[1] > 0 { starts[0].abs().min(starts[1].abs()) } else { 0 };
    STARTS_OVERDUE * i64::from(shared_need >= 2) + SCORE_GAP * gap * gap + SAME_NEED * i64::from(shared_need)
}

fn bye_cost(score: &Score) -> i64 {
    if score.has_had_bye { FORBIDDEN } else { BYE_SCORE * half_points(score) }
}
