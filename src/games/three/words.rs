//! Three of a Kind in words.

use super::rules::TURN_LIMIT;
use super::{Action, Source, View};
use crate::games::game::Describe;
use crate::games::text::{count, list};
use crate::games::{PlayerNames, Seat, Status};

impl View {
    fn describe_hand(&self, seat: Seat, players: &PlayerNames) -> Option<String> {
        let places = self.hand(seat)?.into_iter().enumerate();
        let cards = places.filter_map(|(place, card)| Some((place + 1, card?.name())));
        let holds = players.does(seat, "hold");
        Some(if self.status.is_over() || self.pending.is_some() {
            format!("{holds} the {}.", list(cards.map(|(_, name)| name), "and"))
        } else {
            let numbered: Vec<_> = cards.map(|(place, name)| format!("{place}, {name}")).collect();
            format!("{holds}: {}.", numbered.join("; "))
        })
    }
}

impl Describe for View {
    fn describe(&self, players: &PlayerNames) -> Vec<String> {
        let Some(revealed) = self.revealed() else { return vec!["The cards are being dealt.".into()] };
        let mut lines = Vec::new();
        if !self.status.is_over() {
            let deck = count(self.deck, "card", "cards");
            lines.push(format!("The revealed card is the {}. The hidden deck has {deck}.", revealed.name()));
            let earlier: Vec<_> = self.pile.iter().rev().skip(1).take(4).map(|card| card.name()).collect();
            if !earlier.is_empty() {
                lines.push(format!("Discarded before it: {}.", list(earlier, "and")));
            }
            lines
                .extend(self.pending.map(|card| format!("The {} is set aside until the draw.", card.name())));
        }
        lines.extend([0, 1].into_iter().filter_map(|seat| self.describe_hand(Seat::new(seat), players)));
        lines
    }

    fn last_move(&self, players: &PlayerNames) -> Option<String> {
        let (last, after) = match self.log.as_slice() {
            [.., last, Action::Reshuffled] => (last, " The discards were shuffled into a new hidden deck."),
            log => (log.last()?, ""),
        };
        let (seat, did) = match *last {
            Action::Discarded { seat, card, .. } => (seat, format!("discarded the {}", card.name())),
            Action::Drew { seat, source: Source::Revealed, card: Some(card) } => {
                (seat, format!("took the revealed {}", card.name()))
            }
            Action::Drew { seat, card: Some(card), .. } => (seat, format!("drew the {}", card.name())),
            Action::Drew { seat, card: None, .. } => (seat, "drew a hidden card".into()),
            Action::Reshuffled => return None,
        };
        Some(format!("{} {did}.{after}", players.subject(seat)))
    }

    fn tell(&self, part: &[&str], players: &PlayerNames) -> Option<String> {
        match part {
            ["hand", ..] => {
                let hand = self.viewer.and_then(|seat| self.describe_hand(seat, players));
                Some(hand.unwrap_or_else(|| "You hold no cards.".into()))
            }
            ["discards", ..] if self.pile.is_empty() => Some("The pile is empty.".into()),
            ["discards", ..] => Some(format!(
                "From the top: {}.",
                list(self.pile.iter().rev().map(|card| card.name()), "and")
            )),
            _ => None,
        }
    }

    fn goal(&self) -> &'static str {
        "Get three of a kind to win."
    }

    fn prompt(&self) -> String {
        match self.pending.and(self.revealed()) {
            Some(card) => format!("Type h to draw a hidden card, or r to take the {}.", card.name()),
            None => "Type 1 to 4 to discard that card.".into(),
        }
    }

    fn ending(&self, players: &PlayerNames) -> Option<String> {
        match (self.status, self.winning_rank()) {
            (Status::Playing(_), _) => None,
            (Status::Drawn, _) => Some(format!("Draw: no three of a kind in {TURN_LIMIT} turns")),
            (Status::Won(seat), None) => Some(players.does(seat, "win")),
            (Status::Won(seat), Some(rank)) => {
                Some(format!("{} with three {}", players.does(seat, "win"), rank.plural()))
            }
        }
    }
}
