//! What one seat knows.

use serde_json::json;

use super::rules::triple;
use super::{Action, Card, Hand, Move, Rank, Source};
use crate::games::game::GameView;
use crate::games::symmetry::Diagram;
use crate::games::{Seat, Status};

/// A round of Three of a Kind, as one seat or a spectator sees it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct View {
    pub(super) viewer: Option<Seat>,
    pub(super) status: Status,
    pub(super) hands: [Option<Hand>; 2],
    pub(super) deck: usize,
    pub(super) pile: Vec<Card>,
    pub(super) turned_up: Option<Card>,
    pub(super) pending: Option<Card>,
    pub(super) turns: usize,
    pub(super) log: Vec<Action>,
}

impl View {
    /// The seat whose view this is; `None` is a spectator.
    pub fn viewer(&self) -> Option<Seat> {
        self.viewer
    }

    /// Whose turn it is, or how the round ended.
    pub fn status(&self) -> Status {
        self.status
    }

    /// A seat's cards, if they are the viewer's own or the round is over.
    pub fn hand(&self, seat: Seat) -> Option<Hand> {
        *self.hands.get(seat.index())?
    }

    /// How many cards the hidden deck holds.
    pub fn deck(&self) -> usize {
        self.deck
    }

    /// The discard pile, with its top card last.
    pub fn discards(&self) -> &[Card] {
        &self.pile
    }

    /// The card that `r` would take.
    pub fn revealed(&self) -> Option<Card> {
        self.pile.last().copied()
    }

    /// The discard that is set aside while the seat to move has yet to draw.
    pub fn pending(&self) -> Option<Card> {
        self.pending
    }

    /// The place, counted from 0, that a seat's pending discard has left empty.
    pub fn gap(&self, seat: Seat) -> Option<usize> {
        match self.log.last()? {
            Action::Discarded { seat: mover, place, .. } if *mover == seat => Some(usize::from(*place)),
            _ => None,
        }
    }

    /// How many turns have been completed.
    pub fn turns(&self) -> usize {
        self.turns
    }

    /// All that has happened since the deal.
    pub fn log(&self) -> &[Action] {
        &self.log
    }

    /// The rank that won the round.
    pub fn winning_rank(&self) -> Option<Rank> {
        triple(self.hand(self.status.winner()?)?.iter().flatten())
    }
}

impl GameView for View {
    type Move = Move;

    fn status(&self) -> Status {
        self.status
    }

    fn viewer(&self) -> Option<Seat> {
        self.viewer
    }

    fn history(&self) -> impl Iterator<Item = (Seat, Move)> {
        self.log.iter().filter_map(|&action| match action {
            Action::Discarded { seat, place, .. } => Some((seat, Move::Discard(place))),
            Action::Drew { seat, source, .. } => Some((seat, Move::Draw(source))),
            Action::Reshuffled => None,
        })
    }

    fn options(&self) -> Vec<Move> {
        match self.pending {
            _ if self.deck == 0 => Vec::new(),
            Some(_) => vec![Move::Draw(Source::Hidden), Move::Draw(Source::Revealed)],
            None => (0..4).map(Move::Discard).collect(),
        }
    }

    fn json(&self) -> serde_json::Value {
        let cards = |hand: Hand| hand.into_iter().flatten().collect::<Vec<_>>();
        let mut view = json!({
            "hand": self.viewer.and_then(|seat| self.hand(seat)).map(cards),
            "revealed": self.revealed(),
            "discards": self.pile,
            "pending": self.pending,
            "deck": self.deck,
        });
        if self.status.is_over() {
            view["hands"] = json!(self.hands.map(|hand| hand.map(cards)));
        }
        view
    }

    fn rewind(&self, _moves: usize) -> Option<Self> {
        None
    }

    fn after(&self, _play: Move) -> Option<Self> {
        None
    }

    fn diagram(&self) -> Option<Diagram> {
        None
    }
}
