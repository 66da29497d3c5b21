//! Play among three or four, where nothing can be proven: each choice is tried in sampled games in
//! which everyone takes what is offered and gives away as little as they can.

use rand::Rng;

use super::Edge;
use super::coins::Layout;
use super::ropes::Ropes;
use super::sampler::plain_cut;
use crate::games::MAX_SEATS;
use crate::games::bits::bits;
use crate::games::budget::Meter;

/// More samples of each choice than this change little.
const ENOUGH: usize = 2_000;

/// The boxes that the winner of a sampled game is credited with, beyond its own.
const WIN_BONUS: i32 = 4;

struct Choice {
    edge: Edge,
    ropes: Ropes,
    /// In playing order, from the player who chooses.
    scores: [i32; MAX_SEATS],
    /// Who cuts next.
    mover: usize,
    total: i32,
}

impl Choice {
    fn sample(&mut self, players: usize, rng: &mut impl Rng) {
        let (mut ropes, mut scores, mut mover) = (self.ropes.clone(), self.scores, self.mover);
        while let Some(rope) = plain_cut(&ropes, rng) {
            mover = (mover + 1) % players;
            scores[mover] += ropes.cut(rope).0.boxes;
        }
        let wins = scores[1..players].iter().all(|&other| other < scores[0]);
        self.total += scores[0] + if wins { WIN_BONUS } else { 0 };
    }
}

/// A move for the first of the players, whose `scores` are in playing order.
pub(super) fn choose(
    layout: &Layout,
    ropes: &Ropes,
    scores: &[i32],
    meter: &mut Meter,
    rng: &mut impl Rng,
) -> Option<Edge> {
    let choice = |edge, ropes, mover: usize, boxes| {
        let mut scores: [i32; MAX_SEATS] = std::array::from_fn(|seat| scores.get(seat).copied().unwrap_or(0));
        scores[mover] += boxes;
        Choice { edge, ropes, scores, mover, total: 0 }
    };
    let mut choices: Vec<_> = if let Some((capture, decline)) = layout.capture.zip(layout.decline) {
        let boxes = decline.boxes as i32;
        vec![choice(capture, ropes.clone(), 0, boxes), choice(decline.edge, ropes.clone(), 1, boxes)]
    } else {
        // A sacrifice only looks good against the sampled players while safe edges remain.
        let cuts = if ropes.safe() == 0 { ropes.candidates() } else { ropes.safe() };
        let cut = |rope: usize| {
            let mut ropes = ropes.clone();
            let boxes = ropes.cut(rope).0.boxes;
            choice(layout.runs[rope].opening(), ropes, 1, boxes)
        };
        bits(cuts).map(cut).collect()
    };
    for _ in 0..ENOUGH {
        choices.iter_mut().for_each(|choice| choice.sample(scores.len(), rng));
        if meter.spend((choices.len() * layout.runs.len()) as u64).is_err() {
            break;
        }
    }
    choices.iter().min_by_key(|choice| -choice.total).map(|choice| choice.edge)
}
