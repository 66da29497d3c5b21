//! Making, accepting and refusing an offer, of whatever kind.

use super::acts::out_of_match;
use super::{Acted, Actor, Table};
use crate::games::Seat;
use crate::protocol::{
    ARENA_DRAW_MOVES, ErrorCode, Event, NoticeKind, Offer, OfferKind, PlayerId, Refusal, Withdrawn,
    WithdrawnKind, WithdrawnReason, words,
};
use crate::scoresheet::{Draft, LogEntry, Owner};

/// Keeps one match's log from growing without end.
const MOST_TAKE_BACKS: u32 = 200;

impl Table {
    /// Makes the offer, or agrees to it if it stands.
    pub(super) async fn offer(
        &mut self,
        kind: OfferKind,
        actor: &Actor,
        owner: Owner,
    ) -> Result<Acted, Refusal> {
        let (mut own, others): (Vec<_>, Vec<_>) =
            self.sheet.voters(kind).partition(|seat| self.sheet.setup.owner(*seat) == Some(owner));
        let is_first = match &self.sheet.offer {
            Some(standing)
                if standing.kind != kind && self.outcome.is_none() && kind != OfferKind::Rematch =>
            {
                let why =
                    format!("There is an offer of {} to settle first: decline-offer", standing.kind.noun());
                return Err(ErrorCode::NotYet.because(why));
            }
            standing => standing.as_ref().is_none_or(|standing| standing.kind != kind),
        };
        if is_first {
            self.check_new_offer(kind, owner, &own, &others)?;
            self.check_welcome(kind, actor, owner, &others)?;
            // The seat whose turn would be taken back stands first in the offer.
            own.sort_by_key(|seat| Some(*seat) != self.sheet.seat_to_take_back(owner));
        } else if own.iter().any(|seat| self.sheet.has_agreed(*seat)) {
            return Ok(Acted::Done(Some(format!("Your offer of {} stands.", kind.noun()))));
        }
        let entries: Vec<_> = own.iter().map(|seat| LogEntry::Offer(*seat, kind)).collect();
        if others.iter().all(|seat| self.sheet.has_agreed(*seat)) {
            let asker = self.sheet.offer.iter().flat_map(|offer| &offer.seats).chain(&own).next().copied();
            match kind {
                OfferKind::Draw => self.enter_all(&entries).await?,
                OfferKind::Undo => self.enter(LogEntry::TakeBack(asker.ok_or_else(out_of_match)?)).await?,
                OfferKind::Rematch => {
                    // If it cannot start, the offer stands.
                    self.play_again(self.sheet.setup.rematch_starter(), actor).await?;
                    self.sheet.offer = None;
                }
            }
            return Ok(Acted::Done(None));
        }
        self.enter_offer(&entries).await?;
        if is_first {
            let from = self.sheet.setup.name_of(owner);
            self.attendance.tell_players(Some(owner), Event::Offer { id: self.handle.id, from, kind });
            if kind == OfferKind::Draw
                && self.sheet.setup.is_binding()
                && self.sheet.moves_made() < ARENA_DRAW_MOVES
            {
                let warning = format!(
                    "A draw scores no points before both of you have moved, or in an arena before move {ARENA_DRAW_MOVES}."
                );
                self.attendance.tell_players(None, NoticeKind::Info.about(self.handle.id, warning));
            }
        }
        let verb = if kind == OfferKind::Undo { "asked for" } else { "offered" };
        Ok(Acted::Done(Some(format!("You have {verb} {}.", kind.noun()))))
    }

    /// Whether the rules allow it.
    fn check_new_offer(
        &self,
        kind: OfferKind,
        owner: Owner,
        own: &[Seat],
        others: &[Seat],
    ) -> Result<(), Refusal> {
        let sheet = &self.sheet;
        let setup = &self.sheet.setup;
        let gone = others
            .iter()
            .map(|seat| &setup.seats[seat.index()])
            .find(|seat| !self.attendance.has(seat.owner));
        let has_offered = !others.is_empty() && own.iter().all(|seat| sheet.seat(*seat).has_offered);
        Err(match (kind, gone) {
            (OfferKind::Rematch, _) if self.outcome.is_none() => {
                ErrorCode::NotYet.because("A rematch can be offered once this match is over.")
            }
            (OfferKind::Rematch, Some(gone)) => {
                ErrorCode::Unavailable.because(format!("{} has left the table.", gone.name))
            }
            (OfferKind::Draw, _) if others.is_empty() => {
                ErrorCode::NotAllowed.because("Draws are offered between people. You can restart or resign.")
            }
            (OfferKind::Draw, _) if has_offered => {
                ErrorCode::NotYet.because("You can offer a draw again after your next move.")
            }
            (OfferKind::Undo, _) if sheet.seat_to_take_back(owner).is_none() => ErrorCode::NotAllowed
                .because(if setup.terms.game.has_secrets() {
                    "A card that has been seen cannot be taken back: only a discard, before you draw."
                } else {
                    "You have no turn to take back in this round."
                }),
            (OfferKind::Undo, _) if has_offered => {
                ErrorCode::NotYet.because("You can ask again after your next move.")
            }
            (OfferKind::Undo, _) if sheet.take_backs >= MOST_TAKE_BACKS => {
                ErrorCode::LimitReached.because(format!("A match allows {MOST_TAKE_BACKS} take-backs."))
            }
            _ => return Ok(()),
        })
    }

    /// Whether the others should be troubled with it.
    fn check_welcome(
        &self,
        kind: OfferKind,
        actor: &Actor,
        owner: Owner,
        others: &[Seat],
    ) -> Result<(), Refusal> {
        if let Some(name) = self.attendance.blocker_of(actor.player).filter(|_| !others.is_empty()) {
            return Err(ErrorCode::Unavailable.because(format!("{name} is not taking offers.")));
        }
        self.refused.wait(&(owner, kind)).map_or(Ok(()), |wait| {
            let why = format!(
                "Your last offer came to nothing. You can make it again in {}.",
                words::duration(wait)
            );
            Err(ErrorCode::NotYet.because(why).retry_after(wait))
        })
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

    /// For a player who arrives: a table knows whom they have blocked only while they are at it.
    pub(super) async fn decline_if_blocked(&mut self, owner: Owner, blocked: &[PlayerId]) {
        let offerer = self.sheet.offer.as_ref().and_then(|offer| self.owners(offer).first().copied());
        if offerer.and_then(Owner::player).is_some_and(|player| blocked.contains(&player)) {
            let _ = self.decline(owner).await;
        }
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
    pub(super) fn tell_withdrawn(&mut self, offer: &Offer, by: Owner) {
        let setup = &self.sheet.setup;
        let agreed = self.owners(offer);
        if let Some(offerer) = agreed.first() {
            self.refused.strike((*offerer, offer.kind));
        }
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
            message: None,
        };
        self.attendance.tell_players(None, Event::Withdrawn(withdrawn));
    }

    fn owners(&self, offer: &Offer) -> Vec<Owner> {
        offer.seats.iter().filter_map(|seat| self.sheet.setup.owner(*seat)).collect()
    }
}
