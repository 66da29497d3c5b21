//! How each level plays, and the reasons that the computer gives.

use rand::seq::{IndexedRandom, IteratorRandom, SliceRandom};
use rand::{Rng, RngExt};

use super::belief::{Belief, Counts, counts, ranks};
use super::levels::COUNTER;
use super::odds::Odds;
use super::{Card, Hand, Move, Source, View};
use crate::games::Level;
use crate::games::budget::Meter;
use crate::games::game::{Depth, Engine, Evaluation, GameView};

/// How often `easy` moves at random.
const LOOSENESS: f64 = 0.5;

/// A hint mentions a risk from this chance up.
const WORRYING: f32 = 0.2;

/// The cards in front of the player to move.
struct Turn {
    hand: Hand,
    held: Counts,
    revealed: Card,
    pending: Option<Card>,
}

impl Turn {
    fn of(view: &View) -> Option<Self> {
        let hand = view.hand(view.viewer?)?;
        Some(Self {
            hand,
            held: counts(hand.iter().flatten()),
            revealed: view.revealed()?,
            pending: view.pending,
        })
    }

    fn matches(&self) -> u8 {
        self.held[self.revealed.rank().index()]
    }

    /// Keeps pairs, takes a match, and discards a single card of another rank.
    fn plain_move(&self, rng: &mut impl Rng) -> Option<Move> {
        if self.pending.is_some() {
            return Some(Move::Draw(if self.matches() > 0 { Source::Revealed } else { Source::Hidden }));
        }
        let worth = |place: u8| {
            let rank = self.hand[usize::from(place)]?.rank();
            Some((rank == self.revealed.rank(), self.held[rank.index()]))
        };
        let least = (0..4).map(worth).min()?;
        (0..4).filter(|&place| worth(place) == least).choose(rng).map(Move::Discard)
    }

    /// Keeps the cards of which most are still `unseen`, and gives no thought to the opponent.
    fn counted_move(&self, unseen: &Counts, rng: &mut impl Rng) -> Option<Move> {
        let revealed = self.revealed.rank().index();
        let takes = self.matches() == 2 || (self.matches() == 1 && unseen[revealed] > 0);
        if self.pending.is_some() {
            let has_pair = ranks().any(|rank| self.held[rank] == 2 && unseen[rank] >= unseen[revealed]);
            let takes = takes && (self.matches() == 2 || !has_pair);
            return Some(Move::Draw(if takes { Source::Revealed } else { Source::Hidden }));
        }
        let worth = |place: u8| {
            let rank = self.hand[usize::from(place)]?.rank().index();
            Some((takes && rank == revealed, self.held[rank] == 2 && unseen[rank] > 0, unseen[rank]))
        };
        let least = (0..4).map(worth).min()?;
        (0..4).filter(|&place| worth(place) == least).choose(rng).map(Move::Discard)
    }

    fn chance(&self, odds: &Odds, play: Move) -> Option<f32> {
        let mut kept = self.held;
        let revealed = self.revealed.rank().index();
        match play {
            Move::Draw(source) => Some(odds.of_turn(kept, self.pending?.rank().index(), revealed, source)),
            Move::Discard(place) => {
                let thrown = self.hand[usize::from(place)]?.rank().index();
                kept[thrown] -= 1;
                let draw = |source| odds.of_turn(kept, thrown, revealed, source);
                Some(draw(Source::Hidden).max(draw(Source::Revealed)))
            }
        }
    }

    fn explain_discard(&self, card: Card, odds: &Odds) -> String {
        let name = card.name();
        let rank = card.rank();
        let others = || self.hand.iter().flatten().map(|card| card.rank()).filter(|&other| other != rank);
        let feared = others()
            .find(|other| self.held[other.index()] == 1 && odds.ranks[other.index()].fatal > WORRYING);
        let unseen = odds.ranks[rank.index()].unseen;
        match feared {
            _ if self.matches() == 2 => format!("makes room for the {}, which wins", self.revealed.name()),
            Some(other) => {
                format!(
                    "discards the {name}, and holds back the {}, which your opponent may need",
                    other.name()
                )
            }
            None if unseen == 0 => {
                format!("discards the {name}, as every other {} has been seen", rank.name())
            }
            None if self.held[rank.index()] == 2 => {
                format!("breaks up your {}, as your other cards are the better bet", rank.plural())
            }
            None => match others().find(|other| self.held[other.index()] == 2) {
                Some(pair) => format!("discards the {name}, and keeps your pair of {}", pair.plural()),
                None => format!("discards the {name}, the card that you can best spare"),
            },
        }
    }

    fn explain_draw(&self, source: Source) -> String {
        let name = self.revealed.name();
        let rank = self.revealed.rank();
        let has_pair = ranks().any(|rank| self.held[rank] == 2);
        match (source, self.matches()) {
            (Source::Revealed, 0 | 1) => format!("makes a pair of {}", rank.plural()),
            (Source::Revealed, _) => format!("makes three {}, and wins", rank.plural()),
            (Source::Hidden, 0) => format!("tries the deck, as the {name} matches nothing that you hold"),
            (Source::Hidden, _) if has_pair => {
                "tries the deck for a win, as a second pair wins nothing".into()
            }
            (Source::Hidden, _) => format!("tries the deck, as too few {} are left to be had", rank.plural()),
        }
    }
}

impl View {
    /// For each rank, the cards that are neither in the viewer's hand nor discarded.
    fn unseen(&self) -> Option<Counts> {
        let hand = self.hand(self.viewer?)?;
        Some(counts(hand.iter().flatten().chain(&self.pile).chain(&self.pending)).map(|seen| 4 - seen))
    }

    fn odds(&self) -> Option<Odds> {
        Some(Odds::new(&Belief::of(self, self.viewer?)?, self.deck))
    }
}

impl Engine for View {
    fn sure_move(&self, level: Level, rng: &mut impl Rng) -> Option<Move> {
        let turn = Turn::of(self)?;
        let &any = self.options().choose(rng)?;
        match level {
            Level::Easy if rng.random_bool(LOOSENESS) => Some(any),
            COUNTER => turn.counted_move(&self.unseen()?, rng),
            Level::Hard if turn.matches() == 1 || (turn.matches() == 0 && turn.pending.is_none()) => None,
            _ => turn.plain_move(rng),
        }
    }

    fn think(&self, _level: Level, _meter: &mut Meter, rng: &mut impl Rng) -> Option<Move> {
        let turn = Turn::of(self)?;
        let odds = self.odds()?;
        let mut options = self.options();
        // Otherwise the place of a discard would hint at the cards beside it.
        options.shuffle(rng);
        let chances = options.into_iter().filter_map(|play| Some((turn.chance(&odds, play)?, play)));
        chances.max_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1)
    }

    fn explain(&self, play: Move, _meter: &mut Meter) -> String {
        let why = Turn::of(self).and_then(|turn| match play {
            Move::Discard(place) => Some(turn.explain_discard(turn.hand[usize::from(place)]?, &self.odds()?)),
            Move::Draw(source) => Some(turn.explain_draw(source)),
        });
        why.unwrap_or_default()
    }

    fn evaluate(&self, _depth: Depth, _meter: &mut Meter) -> Option<Evaluation<Move>> {
        None
    }

    fn outcome(&self) -> Option<i32> {
        None
    }
}
