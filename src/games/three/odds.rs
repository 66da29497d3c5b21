//! A hand's chance of winning the race to three of a rank.

use super::belief::{Belief, Counts, ranks, with};
use super::{Rank, Source};

// Round figures, checked with the strength benchmark.

/// How much of my chance the opponent's pair costs me, by how many of its rank are still to be had.
const PAIR_STRENGTH: [f32; 3] = [0.0, 0.16, 0.25];
/// The same for a hand with no pair.
const NO_PAIR_STRENGTH: f32 = 0.16;
/// What it is worth to me if they spend a turn on a second pair.
const WASTED_TURN: f32 = 0.02;
/// How often a careless opponent uses the discard that would win.
const CARELESS_WIN: f32 = 0.3;
/// The chance that a sensible one throws a given single card in their next turn.
const THROWN_NEXT: f32 = 0.45;
/// The chance that they throw it in time, if not then.
const THROWN_LATER: f32 = 0.55;
/// The ways in which a card in the deck reaches me: I draw it, or they draw it and throw it.
const MY_REACH: f32 = 1.7;
/// The same for them, as I hold back what they may need.
const THEIR_REACH: f32 = 1.3;
/// The chance in each turn that even a dead hand comes good.
const LUCK: f32 = 0.01;

/// Where the unseen cards of one rank probably are.
#[derive(Clone, Copy, Default)]
pub(super) struct Outlook {
    pub(super) unseen: u8,
    /// How many the hidden deck is expected to hold.
    in_deck: f32,
    /// The chance that the opponent holds exactly one.
    single: f32,
    /// The chance that their next discard is one.
    next: f32,
    /// The chance that a discard of this rank wins the round for the opponent.
    pub(super) fatal: f32,
    /// How much it would help them otherwise. Luring them into a poor pair counts against that.
    help: f32,
}

impl Outlook {
    /// The outlook once one of these cards has come out of the deck.
    fn less_one(self) -> Self {
        let unseen = self.unseen.saturating_sub(1);
        let left = f32::from(unseen) / f32::from(self.unseen.max(1));
        let fatal = if unseen < 2 { 0.0 } else { self.fatal * left * left };
        Self {
            unseen,
            in_deck: self.in_deck * left,
            single: self.single * left,
            next: self.next * left,
            fatal,
            ..self
        }
    }

    /// What discarding this rank multiplies the chance of winning by.
    fn safety(self) -> f32 {
        1.0 - self.fatal - self.help
    }
}

#[derive(Clone, Copy)]
pub(super) struct Odds {
    pub(super) ranks: [Outlook; Rank::COUNT],
    /// The size of the hidden deck.
    deck: f32,
    /// The opponent's chance of winning in each turn.
    danger: f32,
}

impl Odds {
    pub(super) fn new(belief: &Belief, deck: usize) -> Self {
        let mut outlooks =
            belief.unseen.map(|unseen| Outlook { unseen, in_deck: unseen.into(), ..Outlook::default() });
        let mut outs = 0.0;
        let strength = |outs: u8| PAIR_STRENGTH[usize::from(outs.min(2))];
        for (hand, chance, sensible) in belief.hands() {
            let pairs = hand.iter().filter(|group| group.1 == 2);
            let pair = pairs.map(|&(rank, _)| belief.unseen[rank].saturating_sub(2)).max();
            outs += sensible * pair.map_or(1.0, f32::from);
            for &(rank, held) in hand {
                let outlook = &mut outlooks[rank];
                outlook.in_deck -= chance * f32::from(held);
                outlook.next += (chance - sensible) * f32::from(held) / 4.0;
                if held > 1 {
                    outlook.fatal += sensible + CARELESS_WIN * (chance - sensible);
                    continue;
                }
                let new = strength(outlook.unseen.saturating_sub(1));
                outlook.single += chance;
                outlook.next += THROWN_NEXT * sensible;
                outlook.help += sensible
                    * pair.map_or(new - NO_PAIR_STRENGTH, |old| (new - strength(old)) / 2.0 - WASTED_TURN);
            }
        }
        let deck = deck.max(1) as f32;
        Self { ranks: outlooks, deck, danger: THEIR_REACH * outs / deck + LUCK }
    }

    /// The chance of winning by throwing a card of rank `thrown`, keeping `kept`, and drawing from `source`.
    pub(super) fn of_turn(&self, kept: Counts, thrown: usize, revealed: usize, source: Source) -> f32 {
        let after = |odds: &Self, drawn: usize| match kept[drawn] {
            2 => 1.0,
            _ => self.ranks[thrown].safety() * odds.of_hand(with(kept, drawn)),
        };
        if source == Source::Revealed {
            return after(self, revealed);
        }
        let draw = |rank: usize| {
            let mut odds = *self;
            odds.ranks[rank] = self.ranks[rank].less_one();
            self.ranks[rank].in_deck / self.deck * after(&odds, rank)
        };
        ranks().map(draw).sum()
    }

    /// Four cards, with the opponent to move.
    fn of_hand(&self, hand: Counts) -> f32 {
        let fed: f32 = ranks().filter(|&rank| hand[rank] == 2).map(|rank| self.ranks[rank].next).sum();
        let throw = |thrown: usize| {
            let mut kept = hand;
            kept[thrown] -= 1;
            self.ranks[thrown].safety() * self.of_kept(kept)
        };
        fed + (1.0 - fed) * ranks().filter(|&rank| hand[rank] > 0).map(throw).fold(0.0, f32::max)
    }

    /// Three cards, about to draw: a race between their pair, the pairs that they may yet make, and
    /// the opponent.
    fn of_kept(&self, kept: Counts) -> f32 {
        let pair = ranks().find(|&rank| kept[rank] == 2).map(|rank| self.ranks[rank]);
        let held = pair.map_or(0.0, |pair| self.of_pair(pair));
        let mut gain = 0.0;
        let mut pace = self.danger + pair.map_or(0.0, |pair| self.pace(pair));
        for single in ranks().filter(|&rank| kept[rank] == 1).map(|rank| self.ranks[rank]) {
            let pairs = self.pace(single) + single.next;
            gain += pairs * (self.of_pair(single.less_one()) - held).max(0.0);
            pace += pairs;
        }
        held + gain / pace
    }

    fn of_pair(&self, pair: Outlook) -> f32 {
        let fed = THROWN_LATER * pair.single;
        let pace = self.pace(pair) + LUCK;
        fed + (1.0 - fed) * pace / (pace + self.danger)
    }

    /// The chance in each turn that a card of this rank reaches me from the deck.
    fn pace(&self, outlook: Outlook) -> f32 {
        MY_REACH * outlook.in_deck.max(0.0) / self.deck
    }
}
