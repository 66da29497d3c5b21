//! What the opponent probably holds, given every card shown and all that they took, passed and threw.
//!
//! Suits never matter, so there are only 1,820 hands. Each has a weight, and each event in the log
//! multiplies it by how likely that event would have been with that hand.

use std::sync::LazyLock;

use super::{Action, Card, Rank, Source, View};
use crate::games::Seat;

/// How many cards of each rank.
pub(super) type Counts = [u8; Rank::COUNT];

/// The two kinds of opponent: how often each moves at random, and how common each is.
const CARELESSNESS: [f32; 2] = [0.03, 0.8];
const PRIOR: [f32; 2] = [0.8, 0.2];

/// A weight for each kind of opponent.
type Weight = [f32; 2];

/// Every hand of three ranks, and of four.
struct Hands {
    /// Three cards, and the index in `full` of the hand that each rank would make of them.
    kept: Vec<(Counts, [u16; Rank::COUNT])>,
    full: Vec<Counts>,
    /// For each hand in `full`, its ranks, and how many it has of each.
    groups: Vec<Vec<(usize, u8)>>,
}

static HANDS: LazyLock<Hands> = LazyLock::new(|| {
    let grow = |hands: &[Counts]| {
        let mut grown: Vec<_> =
            hands.iter().flat_map(|&hand| ranks().map(move |rank| with(hand, rank))).collect();
        grown.sort_unstable();
        grown.dedup();
        grown
    };
    let kept = grow(&grow(&grow(&[Counts::default()])));
    let full = grow(&kept);
    let find = |hand: Counts| full.partition_point(|&other| other < hand) as u16;
    let kept =
        kept.into_iter().map(|hand| (hand, std::array::from_fn(|rank| find(with(hand, rank))))).collect();
    let groups = full.iter().map(|hand| ranks().zip(*hand).filter(|group| group.1 > 0).collect()).collect();
    Hands { kept, full, groups }
});

pub(super) fn ranks() -> std::ops::Range<usize> {
    0..Rank::COUNT
}

pub(super) fn with(mut hand: Counts, rank: usize) -> Counts {
    hand[rank] += 1;
    hand
}

pub(super) fn counts<'a>(cards: impl IntoIterator<Item = &'a Card>) -> Counts {
    cards.into_iter().fold(Counts::default(), |hand, card| with(hand, card.rank().index()))
}

/// How likely a sensible player is to throw `thrown`, keep `kept`, and take the revealed card or not.
fn sense(kept: &Counts, thrown: usize, revealed: usize, takes: bool) -> f32 {
    let hand = with(*kept, thrown);
    let spare = ranks().filter(|&rank| hand[rank] == 1 && rank != revealed).count();
    let throw = match hand[thrown] {
        _ if thrown == revealed => 0.0,
        1 => 1.0 / spare as f32,
        _ if spare == 0 => 0.5,
        _ => 0.0,
    };
    let take = match kept[revealed] {
        0 => 0.0,
        // A second pair is a matter of taste.
        1 if kept.contains(&2) => 0.9,
        _ => 1.0,
    };
    throw * if takes { take } else { 1.0 - take }
}

/// The chances of what the opponent holds.
pub(super) struct Belief {
    /// The cards that are in the hidden deck or in the opponent's hand.
    pub(super) unseen: Counts,
    weights: Vec<Weight>,
}

impl Belief {
    /// The belief of `me`, whose turn it is.
    pub(super) fn of(view: &View, me: Seat) -> Option<Self> {
        let mut dealt = view.hand(me)?;
        for action in view.log.iter().rev() {
            if let Action::Discarded { seat, place, card } = *action
                && seat == me
            {
                dealt[usize::from(place)] = Some(card);
            }
        }
        let mut pile = vec![view.turned_up?];
        let mut belief = Self::dealt(counts(dealt.iter().flatten().chain(&pile)));
        let mut thrown = None;
        for &action in &view.log {
            match action {
                Action::Discarded { card, .. } => thrown = Some(card),
                Action::Drew { seat, source, card } => {
                    let revealed = pile.last()?.rank().index();
                    let takes = source == Source::Revealed;
                    if seat != me {
                        belief.see_turn(thrown?.rank().index(), revealed, takes);
                    } else if !takes {
                        belief.see_draw(card?.rank().index());
                    }
                    pile.truncate(pile.len() - usize::from(takes));
                    pile.extend(thrown);
                }
                Action::Reshuffled => {
                    pile.drain(..pile.len() - 1).for_each(|card| belief.unseen[card.rank().index()] += 1);
                }
            }
        }
        belief.normalise();
        Some(belief)
    }

    /// Each hand that the opponent may hold, as ranks and their counts; its chance; and the part of
    /// that chance in which they play sensibly.
    pub(super) fn hands(&self) -> impl Iterator<Item = (&[(usize, u8)], f32, f32)> {
        let weighed = HANDS.groups.iter().map(Vec::as_slice).zip(&self.weights);
        weighed
            .map(|(hand, [sensible, careless])| (hand, sensible + careless, *sensible))
            .filter(|hand| hand.1 > 0.0)
    }

    fn dealt(seen: Counts) -> Self {
        let unseen = seen.map(|seen| 4 - seen);
        let ways = |hand: &Vec<(usize, u8)>| {
            let choose = |&(rank, held): &(usize, u8)| match held {
                1 => u16::from(unseen[rank]),
                2 => u16::from(unseen[rank] * unseen[rank].saturating_sub(1) / 2),
                _ => 0,
            };
            f32::from(hand.iter().map(choose).product::<u16>())
        };
        Self {
            unseen,
            weights: HANDS.groups.iter().map(ways).map(|ways| PRIOR.map(|prior| prior * ways)).collect(),
        }
    }

    /// A card that I draw was more likely to come if the opponent holds few like it.
    fn see_draw(&mut self, rank: usize) {
        for (hand, weight) in HANDS.full.iter().zip(&mut self.weights) {
            let in_deck = f32::from(self.unseen[rank].saturating_sub(hand[rank]));
            *weight = weight.map(|weight| weight * in_deck);
        }
        self.unseen[rank] -= 1;
    }

    fn see_turn(&mut self, thrown: usize, revealed: usize, takes: bool) {
        self.unseen[thrown] -= 1;
        let mut next = vec![Weight::default(); self.weights.len()];
        for (kept, grown) in &HANDS.kept {
            let before = self.weights[usize::from(grown[thrown])];
            if before == Weight::default() {
                continue;
            }
            let sensible = sense(kept, thrown, revealed, takes);
            let at_random = f32::from(kept[thrown] + 1) / 8.0;
            let weight =
                [0, 1].map(|kind| before[kind] * (sensible + CARELESSNESS[kind] * (at_random - sensible)));
            // The round went on, so the draw did not make three.
            for rank in if takes { revealed..revealed + 1 } else { ranks() }.filter(|&rank| kept[rank] < 2) {
                let ways = if takes { 1.0 } else { f32::from(self.unseen[rank].saturating_sub(kept[rank])) };
                let after = &mut next[usize::from(grown[rank])];
                *after = [after[0] + ways * weight[0], after[1] + ways * weight[1]];
            }
        }
        self.unseen[revealed] += u8::from(takes);
        self.weights = next;
        self.normalise();
    }

    fn normalise(&mut self) {
        let total: f32 = self.weights.iter().map(|weight| weight[0] + weight[1]).sum();
        let scale = 1.0 / total.max(f32::MIN_POSITIVE);
        self.weights.as_flattened_mut().iter_mut().for_each(|weight| *weight *= scale);
    }
}
