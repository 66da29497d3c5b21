//! The computer's three levels.

use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{Rng, RngExt};

use super::{Move, Source, View};
use crate::games::Level;
use crate::games::budget::Meter;
use crate::games::game::{Engine, Sight};

impl View {
    /// Keeps pairs, takes a match, and sheds a single card of another rank.
    fn plain_move(&self, rng: &mut impl Rng) -> Option<Move> {
        let (hand, revealed) = (self.hand(self.viewer?)?, self.revealed()?.rank());
        let held = |rank| hand.iter().flatten().filter(|card| card.rank() == rank).count();
        if self.pending.is_some() {
            return Some(Move::Draw(if held(revealed) > 0 { Source::Revealed } else { Source::Hidden }));
        }
        let worth =
            |place: u8| hand[usize::from(place)].map(|card| (card.rank() == revealed, held(card.rank())));
        let least = (0..4).map(worth).min()?;
        (0..4).filter(|&place| worth(place) == least).choose(rng).map(Move::Discard)
    }
}

impl Engine for View {
    fn sure_move(&self, level: Level, rng: &mut impl Rng) -> Option<Move> {
        let loose = self.options().choose(rng).copied()?;
        if level == Level::Easy && rng.random_bool(0.5) { Some(loose) } else { self.plain_move(rng) }
    }

    fn think(&self, _meter: &mut Meter, rng: &mut impl Rng) -> Option<Move> {
        self.sure_move(Level::Hard, rng)
    }

    fn explain(&self, play: Move) -> String {
        match play {
            Move::Discard(_) => "sheds the card that you need least".into(),
            Move::Draw(Source::Hidden) => "tries the deck, as the revealed card is no help".into(),
            Move::Draw(Source::Revealed) => "matches a card in your hand".into(),
        }
    }
}
