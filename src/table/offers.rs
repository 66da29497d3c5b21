//! Making, accepting and refusing an offer, of whatever kind.

use super::acts::out_of_match;
use super::{Acted, Actor, Table};
use crate::games::Seat;
use crate::protocol::{
    ErrorCode, Event, Offer, OfferKind, Refusal, Withdrawn, WithdrawnKind, WithdrawnReason,
};
use crate::scoresheet::{Draft, LogEntry, Owner};

impl Table {
    /// Makes the offer, or agrees to it if it stands.
    pub(super) async fn offer(
        &mut self,
        kind: OfferKind,
        actor: &Actor,
        owner: Owner,
    ) -> Result<Acted, Refusal> {
        let (own, others): (Vec<_>, Vec<_>) =
            self.sheet.voters(kind).partition(|seat| self.sheet.setup.owner(*seat) == Some(owner));
        self.check_offer(kind, &own, &others)?;
        if own.iter().any(|seat| self.sheet.has_agreed(*seat)) {
            return Ok(Acted::Done(Some(format!("Your offer of {} stands.", kind.noun()))));
        }
        let all_agree = others.iter().all(|seat| self.sheet.has_agreed(*seat));
        if all_agree && kind == OfferKind::Rematch {
            // If it cannot start, the offer stands.
            let started = self.play_again(usize::from(!self.sheet.setup.terms.keep_start), actor).await?;
            self.sheet.offer = None;
            return Ok(started);
        }
        let is_first = self.sheet.offer.is_none();
        self.enter_offer(&own.into_iter().map(|seat| LogEntry::Offer(seat, kind)).collect::<Vec<_>>())
            .await?;
        if is_first {
            let from = self.sheet.setup.name_of(owner);
            self.attendance.tell_players(Some(owner), Event::Offer { id: self.handle.id, from, kind });
        }
        Ok(Acted::Done((!all_agree).then(|| format!("You have offered {}.", kind.noun()))))
    }

    fn check_offer(&self, kind: OfferKind, own: &[Seat], others: &[Seat]) -> Result<(), Refusal> {
        let setup = &self.sheet.setup;
        match kind {
            OfferKind::Draw if others.is_empty() => {
                Err(ErrorCode::NotAllowed
                    .because("Draws are offered between people. You can restart or resign."))
            }
            OfferKind::Draw
                if self.sheet.offer.is_none() && own.iter().all(|it| self.sheet.seat(*it).has_offered) =>
            {
                Err(ErrorCode::NotYet.because("You can offer a draw again after your next move."))
            }
            OfferKind::Draw => Ok(()),
            OfferKind::Rematch if self.outcome.is_none() => {
                Err(ErrorCode::NotYet.because("A rematch can be offered once this match is over."))
            }
            OfferKind::Rematch => {
                let mut others = others.iter().map(|seat| &setup.seats[seat.index()]);
                match others.find(|seat| !self.attendance.has(seat.owner)) {
                    Some(gone) => {
                        Err(ErrorCode::Unavailable.because(format!("{} has left the table.", gone.name)))
                    }
                    None => Ok(()),
                }
            }
        }
    }

    pub(super) async fn decline(&mut self, owner: Owner) -> Result<(), Refusal> {
        let offer =
            self.sheet.offer.clone().ok_or_else(|| ErrorCode::NoOffer.because("There is no offer."))?;
        if self.sheet.voters(offer.kind).all(|seat| self.sheet.setup.owner(seat) != Some(owner)) {
            return Err(out_of_match());
        }
        self.enter_offer(&[LogEntry::Decline]).await?;
        self.tell_withdrawn(&offer, owner);
        Ok(())
    }

    /// A rematch needs everybody at the table, so whoever leaves ends the offer.
    pub(super) fn drop_rematch_offer(&mut self, leaver: Owner) {
        if let Some(offer) = self.sheet.offer.take_if(|offer| offer.kind == OfferKind::Rematch) {
            self.tell_withdrawn(&offer, leaver);
        }
    }

    /// The log closes with the match, so what is offered after that is not stored.
    async fn enter_offer(&mut self, entries: &[LogEntry]) -> Result<(), Refusal> {
        if self.outcome.is_none() {
            return self.enter_all(entries).await;
        }
        let mut draft = Draft::new(&self.sheet, self.services.store.now());
        entries.iter().try_for_each(|entry| draft.add(entry, &mut rand::rng()))?;
        self.sheet = draft.sheet;
        self.refresh();
        Ok(())
    }

    /// The offer that waits for this owner's answer.
    pub(super) fn standing_offer(&self, owner: Option<Owner>) -> Option<Event> {
        let offer = self.sheet.offer.as_ref()?;
        let agreed = self.owners(offer);
        let from = self.sheet.setup.name_of(*agreed.first()?);
        (!agreed.contains(&owner?)).then_some(Event::Offer { id: self.handle.id, from, kind: offer.kind })
    }

    /// `by` ended the offer: it is cancelled if they had agreed to it, and declined if not.
    pub(super) fn tell_withdrawn(&self, offer: &Offer, by: Owner) {
        let (setup, agreed) = (&self.sheet.setup, self.owners(offer));
        let other = setup.seats.iter().map(|seat| seat.owner).find(|owner| owner.is_person() && *owner != by);
        let (from, to, reason) = match (agreed.first(), other) {
            (_, Some(other)) if agreed.contains(&by) => (by, other, WithdrawnReason::Cancelled),
            (Some(offerer), _) => (*offerer, by, WithdrawnReason::Declined),
            (None, _) => return,
        };
        let withdrawn = Withdrawn {
            from: setup.name_of(from),
            to: setup.name_of(to),
            kind: WithdrawnKind::Offer(offer.kind),
            reason,
            match_id: Some(setup.id),
        };
        self.attendance.tell_players(None, Event::Withdrawn(withdrawn));
    }

    fn owners(&self, offer: &Offer) -> Vec<Owner> {
        offer.seats.iter().filter_map(|seat| self.sheet.setup.owner(*seat)).collect()
    }
}
