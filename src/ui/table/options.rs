//! What a player at a table may do, judged from its state.

use std::time::Instant;

use super::seats::is_absent;
use crate::games::Seat;
use crate::protocol::{OfferKind, TableState, words};

/// How a finished match can be gone over.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::ui) enum LookBack {
    Review,
    Replay,
}

impl TableState {
    pub(in crate::ui) fn name_of(&self, seat: Seat) -> &str {
        self.seats.get(seat.index()).map_or("", |seat| seat.info.name.as_str())
    }

    pub(in crate::ui) fn names_of(&self, seats: &[Seat]) -> String {
        words::list(seats.iter().map(|seat| self.name_of(*seat)), "and")
    }

    /// The seat has neither resigned nor run out of time.
    pub(in crate::ui) fn is_in_play(&self, seat: Seat) -> bool {
        self.seats.get(seat.index()).is_some_and(|seat| !seat.retired)
    }

    pub(in crate::ui) fn absent_seats(&self) -> Vec<Seat> {
        self.each_seat().filter(|(_, state)| is_absent(state)).map(|(seat, _)| seat).collect()
    }

    /// The seats that have agreed to an offer of this kind; none if there is no such offer.
    pub(in crate::ui) fn offering(&self, kind: OfferKind) -> &[Seat] {
        let is_timely = self.outcome.is_some() == (kind == OfferKind::Rematch);
        self.offer.as_ref().filter(|offer| offer.kind == kind && is_timely).map_or(&[], |offer| &offer.seats)
    }

    pub(in crate::ui) fn has_offered(&self, kind: OfferKind) -> bool {
        self.offering(kind).iter().any(|seat| self.yours.contains(seat))
    }

    pub(in crate::ui) fn is_asked_for(&self, kind: OfferKind) -> bool {
        self.is_seated() && !self.offering(kind).is_empty() && !self.has_offered(kind)
    }

    /// The offer that stands in a match under way.
    pub(in crate::ui) fn offer_in_play(&self) -> Option<OfferKind> {
        self.offer.as_ref().map(|offer| offer.kind).filter(|_| self.outcome.is_none())
    }

    pub(in crate::ui) fn can_undo(&self) -> bool {
        self.may_undo && self.offer_in_play().is_none()
    }

    pub(in crate::ui) fn can_claim(&self, now: Instant) -> bool {
        self.your_claim().is_some_and(|(_, from)| from <= now)
    }

    pub(in crate::ui) fn can_ask_for_rematch(&self) -> bool {
        let is_open = self.terms.tournament.is_none() && !self.has_offered(OfferKind::Rematch);
        self.is_seated() && is_open && self.absent_seats().is_empty()
    }

    pub(in crate::ui) fn look_back(&self) -> Option<LookBack> {
        let reviewable = self.terms.game.has_review_for(self.seats.len()) && self.view.move_count() > 0;
        self.outcome.as_ref()?.counted.then_some(if reviewable { LookBack::Review } else { LookBack::Replay })
    }
}
