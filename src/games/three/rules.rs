//! The cards on the table, and what may be done with them.

use std::fmt;

use rand::Rng;
use rand::seq::SliceRandom;

use super::{Card, Rank, View};
use crate::games::about::About;
use crate::games::game::Game;
use crate::games::typing::skip;
use crate::games::{Illegal, Seat, Size, Status};

/// A round that reaches this many turns is drawn.
pub(super) const TURN_LIMIT: usize = 500;

/// Four places. A discard leaves its place empty, and the drawn card fills it.
pub type Hand = [Option<Card>; 4];

/// Where a card is drawn from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    /// The top of the hidden deck: `h`.
    Hidden,
    /// The top of the discard pile: `r`.
    Revealed,
}

/// Half a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    /// Discards the card in this place, counted from 0 and written from `1`.
    Discard(u8),
    /// Draws a card.
    Draw(Source),
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Discard(place) => (usize::from(*place) + 1).fmt(f),
            Self::Draw(Source::Hidden) => f.pad("h"),
            Self::Draw(Source::Revealed) => f.pad("r"),
        }
    }
}

/// Something that happened at the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action {
    /// A player discarded.
    Discarded {
        /// Who.
        seat: Seat,
        /// From which place in the hand, counted from 0.
        place: u8,
        /// What.
        card: Card,
    },
    /// A player drew.
    Drew {
        /// Who.
        seat: Seat,
        /// From where.
        source: Source,
        /// What, if the viewer may know.
        card: Option<Card>,
    },
    /// All discards but the top one became the hidden deck.
    Reshuffled,
}

/// Cards as shuffled, top first. A deal gives four to seat 0, four to seat 1, and turns up the ninth.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::games) struct Shuffle(Vec<Card>);

impl fmt::Display for Shuffle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.iter().map(Card::to_string).collect::<Vec<_>>().join(" "))
    }
}

/// A round of Three of a Kind, with every secret.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::games) struct Table {
    status: Status,
    hands: [Hand; 2],
    /// The top is last, as it is in `pile`.
    deck: Vec<Card>,
    pile: Vec<Card>,
    /// The card that started the pile.
    turned_up: Option<Card>,
    /// The discard that is set aside until its owner has drawn.
    pending: Option<Card>,
    turns: usize,
    log: Vec<Action>,
}

/// The rank of which these cards hold three.
pub(super) fn triple<'a>(cards: impl IntoIterator<Item = &'a Card>) -> Option<Rank> {
    let mut held = [0; Rank::COUNT];
    cards.into_iter().map(|card| card.rank()).find(|rank| {
        held[rank.index()] += 1;
        held[rank.index()] == 3
    })
}

impl Table {
    fn is_dealt(&self) -> bool {
        !self.pile.is_empty()
    }

    /// The cards that the next shuffle takes, in order.
    fn to_shuffle(&self) -> Vec<Card> {
        let mut cards =
            self.pile.split_last().map_or_else(|| Card::deck().collect(), |(_, rest)| rest.to_vec());
        cards.sort_unstable();
        cards
    }

    fn is_misdeal(&self, cards: &[Card]) -> bool {
        !self.is_dealt() && cards.chunks(4).take(2).any(|hand| triple(hand).is_some())
    }

    fn discard(&mut self, seat: Seat, place: u8) -> Result<(), Illegal> {
        if self.pending.is_some() {
            return Err(Illegal::because("You have discarded. Now draw: h for hidden, r for revealed."));
        }
        let card =
            self.hands[seat.index()].get_mut(usize::from(place)).and_then(Option::take).ok_or_else(|| {
                Illegal::because("Choose a card to discard by its place in your hand, from 1 to 4.")
            })?;
        self.pending = Some(card);
        self.log.push(Action::Discarded { seat, place, card });
        Ok(())
    }

    fn draw(&mut self, seat: Seat, source: Source) -> Result<(), Illegal> {
        let discard = self.pending.take().ok_or_else(|| Illegal::because("Discard a card first: 1 to 4."))?;
        let card = match source {
            Source::Hidden => self.deck.pop(),
            Source::Revealed => self.pile.pop(),
        };
        let hand = &mut self.hands[seat.index()];
        hand.iter_mut().filter(|place| place.is_none()).for_each(|place| *place = card);
        self.pile.push(discard);
        self.log.push(Action::Drew { seat, source, card });
        self.turns += 1;
        self.status = match triple(hand.iter().flatten()) {
            Some(_) => Status::Won(seat),
            None if self.turns >= TURN_LIMIT => Status::Drawn,
            None => Status::Playing(seat.other()),
        };
        Ok(())
    }
}

impl Table {
    /// "discard 3" could mean the third card, or a three that is held in another place.
    fn check_not_a_rank(&self, place: u8) -> Result<(), Illegal> {
        let hand = self.status.turn().and_then(|seat| self.view(Some(seat)).hand(seat)).unwrap_or_default();
        let is_of_rank =
            |card: &Option<Card>| card.is_some_and(|card| card.rank().index() == usize::from(place));
        match hand.iter().position(is_of_rank) {
            Some(other) if place > 0 && !is_of_rank(&hand[usize::from(place)]) => {
                Err(Illegal::because(format!(
                    "Which card? Type {0} for the one in place {0}, or {1} for your {0}.",
                    place + 1,
                    other + 1
                )))
            }
            _ => Ok(()),
        }
    }
}

fn how_to_move() -> Illegal {
    Illegal::because("Discard with 1 to 4, then draw with h (hidden) or r (revealed).")
}

impl Game for Table {
    type Move = Move;
    type Chance = Shuffle;
    type View = View;

    const ABOUT: &'static About = &super::about::ABOUT;

    fn new(_size: Option<Size>, _seats: usize, first: Seat) -> Self {
        Self {
            status: Status::Playing(first),
            hands: [[None; 4]; 2],
            deck: Vec::new(),
            pile: Vec::new(),
            turned_up: None,
            pending: None,
            turns: 0,
            log: Vec::new(),
        }
    }

    fn status(&self) -> Status {
        self.status
    }

    fn parse_move(&self, text: &str) -> Result<Move, Illegal> {
        match text.as_bytes() {
            [digit @ b'1'..=b'4'] => Ok(Move::Discard(digit - b'1')),
            b"h" | b"H" => Ok(Move::Draw(Source::Hidden)),
            b"r" | b"R" => Ok(Move::Draw(Source::Revealed)),
            _ => Err(how_to_move()),
        }
    }

    fn read_moves(&self, mut words: &[&str]) -> Result<Vec<Move>, Illegal> {
        if let [word] = words
            && let Some((place @ ("1" | "2" | "3" | "4"), source @ ("h" | "r"))) = word.split_at_checked(1)
        {
            return self.read_moves(&[place, source]);
        }
        let mut moves = Vec::new();
        let is_spelt_out = skip(&mut words, &["discard"]);
        let says_card = is_spelt_out && skip(&mut words, &["card"]);
        if let Some(word) = words.first().filter(|word| is_spelt_out || word.starts_with(char::is_numeric)) {
            let Move::Discard(place) = self.parse_move(word)? else { return Err(how_to_move()) };
            if is_spelt_out && !says_card {
                self.check_not_a_rank(place)?;
            }
            moves.push(Move::Discard(place));
            words = &words[1..];
            if words.is_empty() {
                return Ok(moves);
            }
        }
        for filler in [&["and"][..], &["then"], &["draw", "take"], &["from"], &["the", "a"]] {
            skip(&mut words, filler);
        }
        moves.push(Move::Draw(match words {
            ["h" | "hidden" | "deck"] | ["hidden", "card" | "deck"] => Source::Hidden,
            ["r" | "revealed" | "pile"] | ["revealed", "card"] => Source::Revealed,
            _ => return Err(how_to_move()),
        }));
        Ok(moves)
    }

    fn play(&mut self, seat: Seat, play: Move) -> Result<(), Illegal> {
        match play {
            _ if self.wants_chance() => Err(Illegal::because("The cards are being shuffled.")),
            Move::Discard(place) => self.discard(seat, place),
            Move::Draw(source) => self.draw(seat, source),
        }
    }

    fn retire(&mut self, seat: Seat) {
        self.status = Status::Won(seat.other());
    }

    fn view(&self, viewer: Option<Seat>) -> View {
        let may_see = |seat: Seat| self.status.is_over() || viewer == Some(seat);
        let censor = |&action: &Action| match action {
            Action::Drew { seat, source: Source::Hidden, .. } if !may_see(seat) => {
                Action::Drew { seat, source: Source::Hidden, card: None }
            }
            public => public,
        };
        View {
            viewer,
            status: self.status,
            hands: [0, 1].map(|seat| may_see(Seat::new(seat)).then_some(self.hands[seat])),
            deck: self.deck.len(),
            pile: self.pile.clone(),
            turned_up: self.turned_up,
            pending: self.pending,
            turns: self.turns,
            log: self.log.iter().map(censor).collect(),
        }
    }

    fn wants_chance(&self) -> bool {
        self.deck.is_empty() && !self.status.is_over()
    }

    fn roll(&self, rng: &mut impl Rng) -> Option<Shuffle> {
        let mut cards = self.wants_chance().then(|| self.to_shuffle())?;
        loop {
            cards.shuffle(rng);
            if !self.is_misdeal(&cards) {
                return Some(Shuffle(cards));
            }
        }
    }

    fn parse_chance(&self, text: &str) -> Result<Shuffle, Illegal> {
        text.split_whitespace().map(str::parse).collect::<Result<_, _>>().map(Shuffle)
    }

    fn apply_chance(&mut self, Shuffle(cards): &Shuffle) -> Result<(), Illegal> {
        if !self.wants_chance() {
            return Err(Illegal::because("No shuffle is due."));
        }
        let mut sorted = cards.clone();
        sorted.sort_unstable();
        if sorted != self.to_shuffle() {
            return Err(Illegal::because("Those are not the cards to be shuffled."));
        }
        if self.is_misdeal(cards) {
            return Err(Illegal::because("A deal that holds three of a rank is dealt again."));
        }
        self.deck = cards.iter().rev().copied().collect();
        if self.is_dealt() {
            self.pile.drain(..self.pile.len() - 1);
            self.log.push(Action::Reshuffled);
        } else {
            self.hands.as_flattened_mut().fill_with(|| self.deck.pop());
            self.turned_up = self.deck.pop();
            self.pile.extend(self.turned_up);
        }
        Ok(())
    }
}
