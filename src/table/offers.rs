//! The rules for offers of a draw, a take-back or a rematch.
//!
//! The standing offer itself is on the scoresheet. [`Offers`] decides what a player's request comes to, and the table
//! carries that out.

use std::time::Duration;

use super::{Attendance, out_of_match};
use crate::games::Seat;
use crate::limits::Backoff;
use crate::protocol::{
    ARENA_DRAW_MOVES, ErrorCode, Event, NoticeKind, Offer, OfferKind, PlayerId, Refusal, Withdrawn,
    WithdrawnKind, WithdrawnReason, words,
};
use crate::scoresheet::{LogEntry, Owner, Scoresheet, Setup};

/// Keeps one match's log from growing without end.
const MAX_TAKE_BACKS: u32 = 200;

/// Judges offers, and makes a player wait before repeating one that failed.
pub(super) struct Offers {
    /// Offers that were declined or withdrawn, by who made them.
    failed: Backoff<(Owner, OfferKind)>,
}

/// A player's request to make an offer, or to agree to the same one from somebody else.
#[derive(Clone, Copy)]
pub(super) struct OfferRequest {
    pub(super) kind: OfferKind,
    pub(super) owner: Owner,
    pub(super) player: PlayerId,
}

/// What the table must do about an [`OfferRequest`].
#[derive(Debug)]
pub(super) enum OfferStep {
    /// Nothing: the player had agreed already.
    AlreadyAgreed,
    /// Log the player's agreement, and wait for the others. If the offer `is_new`, tell them of it.
    Wait { entries: Vec<LogEntry>, is_new: bool },
    /// Everybody has agreed to a draw or a take-back, which these entries carry out.
    Commit(Vec<LogEntry>),
    /// Everybody has agreed to a rematch.
    StartRematch,
}

/// The seats that must agree to an offer.
struct Voters {
    /// Those of the player who asks.
    own: Vec<Seat>,
    others: Vec<Seat>,
}

impl Offers {
    /// `first_wait` is how long a player must wait after their first offer that fails.
    pub(super) fn new(first_wait: Duration) -> Self {
        Self { failed: Backoff::new(0, first_wait) }
    }

    /// Decides what the request comes to. It changes nothing.
    pub(super) fn decide(
        &self,
        request: OfferRequest,
        sheet: &Scoresheet,
        attendance: &Attendance,
    ) -> Result<OfferStep, Refusal> {
        let OfferRequest { kind, owner, .. } = request;
        check_no_other_offer(sheet, kind)?;
        let (own, others) = sheet.voters(kind).partition(|seat| sheet.setup.owner(*seat) == Some(owner));
        let mut voters = Voters { own, others };

        let is_new = sheet.offer.as_ref().is_none_or(|standing| standing.kind != kind);
        if is_new {
            match kind {
                OfferKind::Rematch => check_rematch(sheet, attendance, &voters)?,
                OfferKind::Draw => check_draw(sheet, &voters)?,
                OfferKind::Undo => check_take_back(sheet, owner, &voters)?,
            }
            self.check_not_a_nuisance(request, attendance, &voters)?;
            // The seat whose turn would be taken back comes first in the offer.
            voters.own.sort_by_key(|seat| Some(*seat) != sheet.seat_to_take_back(owner));
        } else if voters.own.iter().any(|seat| sheet.has_agreed(*seat)) {
            return Ok(OfferStep::AlreadyAgreed);
        }

        let entries = voters.own.iter().map(|seat| LogEntry::Offer(*seat, kind)).collect();
        if !voters.others.iter().all(|seat| sheet.has_agreed(*seat)) {
            return Ok(OfferStep::Wait { entries, is_new });
        }
        Ok(match kind {
            OfferKind::Draw => OfferStep::Commit(entries),
            OfferKind::Undo => {
                let earlier_asker = sheet.offer.as_ref().and_then(|offer| offer.seats.first());
                let asker = earlier_asker.or(voters.own.first()).ok_or_else(out_of_match)?;
                OfferStep::Commit(vec![LogEntry::TakeBack(*asker)])
            }
            OfferKind::Rematch => OfferStep::StartRematch,
        })
    }

    /// Refuses an offer from somebody who is blocked, or whose last offer of this kind has only just failed.
    fn check_not_a_nuisance(
        &self,
        request: OfferRequest,
        attendance: &Attendance,
        voters: &Voters,
    ) -> Result<(), Refusal> {
        if !voters.others.is_empty()
            && let Some(name) = attendance.blocker_of(request.player)
        {
            return Err(ErrorCode::Unavailable.because(format!("{name} does not want offers right now.")));
        }
        let Some(wait) = self.failed.wait(&(request.owner, request.kind)) else { return Ok(()) };
        let why =
            format!("Your last offer was not accepted. You can make it again in {}.", words::duration(wait));
        Err(ErrorCode::NotYet.because(why).retry_after(wait))
    }

    /// Notes that `ended_by` has ended the offer, and returns the event that tells the players so. The offer is
    /// cancelled if they had agreed to it, and `reason` is for when they had not.
    pub(super) fn record_failure(
        &mut self,
        setup: &Setup,
        offer: &Offer,
        ended_by: Owner,
        reason: WithdrawnReason,
    ) -> Option<Event> {
        let offerer = offerer(setup, offer)?;
        self.failed.strike((offerer, offer.kind));
        let mut owners = setup.seats.iter().map(|seat| seat.owner);
        let other_person = owners.find(|owner| owner.is_person() && *owner != ended_by);
        let (from, to, reason) = match other_person {
            Some(other) if has_agreed(setup, offer, ended_by) => {
                (ended_by, other, WithdrawnReason::Cancelled)
            }
            _ => (offerer, ended_by, reason),
        };
        Some(Event::Withdrawn(Withdrawn {
            from: setup.name_of(from),
            to: setup.name_of(to),
            kind: WithdrawnKind::Offer(offer.kind),
            reason,
            match_id: Some(setup.id),
            message: None,
            is_replaced: false,
        }))
    }
}

impl Voters {
    /// Whether the player has already put an offer to the others since their last move.
    fn has_offered_this_move(&self, sheet: &Scoresheet) -> bool {
        !self.others.is_empty() && self.own.iter().all(|seat| sheet.seat(*seat).has_offered)
    }
}

/// During play, only one kind of offer can stand at a time.
fn check_no_other_offer(sheet: &Scoresheet, kind: OfferKind) -> Result<(), Refusal> {
    match &sheet.offer {
        Some(standing) if standing.kind != kind && sheet.ending.is_none() && kind != OfferKind::Rematch => {
            let why =
                format!("First answer the offer of {}. To say no, type: decline-offer", standing.kind.noun());
            Err(ErrorCode::NotYet.because(why))
        }
        _ => Ok(()),
    }
}

fn check_rematch(sheet: &Scoresheet, attendance: &Attendance, voters: &Voters) -> Result<(), Refusal> {
    if sheet.ending.is_none() {
        return Err(ErrorCode::NotYet.because("You can ask to play again when this match is over."));
    }
    let mut other_seats = voters.others.iter().map(|seat| &sheet.setup.seats[seat.index()]);
    match other_seats.find(|seat| !attendance.has(seat.owner)) {
        Some(absent) => {
            let why =
                format!("{} is not at the table. You can offer a rematch if they come back.", absent.name);
            Err(ErrorCode::Unavailable.because(why))
        }
        None => Ok(()),
    }
}

fn check_draw(sheet: &Scoresheet, voters: &Voters) -> Result<(), Refusal> {
    if voters.others.is_empty() {
        let instead = if sheet.setup.is_binding() { "resign" } else { "restart or resign" };
        return Err(ErrorCode::NotAllowed
            .because(format!("You can offer a draw only to another player. You can {instead}.")));
    }
    if voters.has_offered_this_move(sheet) {
        return Err(ErrorCode::NotYet.because("You can offer a draw again after your next move."));
    }
    Ok(())
}

fn check_take_back(sheet: &Scoresheet, owner: Owner, voters: &Voters) -> Result<(), Refusal> {
    if sheet.seat_to_take_back(owner).is_none() {
        let why = if sheet.setup.terms.game.has_secrets() {
            "You cannot take back a turn after you have drawn a card."
        } else {
            "You have no turn to take back in this round."
        };
        return Err(ErrorCode::NotAllowed.because(why));
    }
    if voters.has_offered_this_move(sheet) {
        return Err(ErrorCode::NotYet.because("You can ask again after your next move."));
    }
    if sheet.take_backs >= MAX_TAKE_BACKS {
        return Err(ErrorCode::LimitReached
            .because(format!("You can take back only {MAX_TAKE_BACKS} turns in a match.")));
    }
    Ok(())
}

/// The standing offer, provided that this owner has a say in it.
pub(super) fn to_decline(sheet: &Scoresheet, owner: Owner) -> Result<Offer, Refusal> {
    let offer = sheet.offer.clone().ok_or_else(|| ErrorCode::NoOffer.because("There is no offer."))?;
    let has_a_say = sheet.voters(offer.kind).any(|seat| sheet.setup.owner(seat) == Some(owner));
    if has_a_say { Ok(offer) } else { Err(out_of_match()) }
}

/// Whether the standing offer was made by one of these players.
pub(super) fn is_from_any_of(sheet: &Scoresheet, players: &[PlayerId]) -> bool {
    let offerer = sheet.offer.as_ref().and_then(|offer| offerer(&sheet.setup, offer));
    offerer.and_then(Owner::player).is_some_and(|player| players.contains(&player))
}

/// The event for an offer that waits for this owner's answer.
pub(super) fn awaiting_answer(sheet: &Scoresheet, owner: Owner) -> Option<Event> {
    let setup = &sheet.setup;
    let offer = sheet.offer.as_ref().filter(|offer| !has_agreed(setup, offer, owner))?;
    let from = setup.name_of(offerer(setup, offer)?);
    Some(Event::Offer { id: setup.id, from, kind: offer.kind })
}

/// Warns the players of a tournament's match that a draw this early may score nothing.
pub(super) fn early_draw_warning(sheet: &Scoresheet, kind: OfferKind) -> Option<Event> {
    if kind != OfferKind::Draw || !sheet.setup.is_binding() || sheet.moves_made() >= ARENA_DRAW_MOVES {
        return None;
    }
    let warning = format!(
        "This draw would score no points. Both of you must move first, and in an arena you must reach move {ARENA_DRAW_MOVES}."
    );
    Some(NoticeKind::Info.about(sheet.setup.id, warning))
}

fn offerer(setup: &Setup, offer: &Offer) -> Option<Owner> {
    setup.owner(*offer.seats.first()?)
}

fn has_agreed(setup: &Setup, offer: &Offer, owner: Owner) -> bool {
    offer.seats.iter().any(|seat| setup.owner(*seat) == Some(owner))
}

#[cfg(test)]
mod tests {
    use super::super::tests::{ANN, BOB, apply, at, play, untimed_match};
    use super::*;

    const FIRST_WAIT: Duration = Duration::from_secs(30);

    fn decide(
        offers: &Offers,
        sheet: &Scoresheet,
        owner: Owner,
        kind: OfferKind,
    ) -> Result<OfferStep, Refusal> {
        let request = OfferRequest { kind, owner, player: owner.player().unwrap() };
        offers.decide(request, sheet, &Attendance::new(sheet.setup.id))
    }

    fn make_offer(offers: &Offers, sheet: &mut Scoresheet, owner: Owner, kind: OfferKind) {
        let Ok(OfferStep::Wait { entries, is_new: true }) = decide(offers, sheet, owner, kind) else {
            panic!("the offer was not made");
        };
        apply(sheet, &entries, at(0));
    }

    #[test]
    fn a_take_back_needs_the_opponents_consent_and_undoes_the_askers_turn() {
        let offers = Offers::new(FIRST_WAIT);
        let mut sheet = untimed_match();
        assert_eq!(decide(&offers, &sheet, ANN, OfferKind::Undo).unwrap_err().code, ErrorCode::NotAllowed);
        play(&mut sheet, 0, "5", at(0));
        make_offer(&offers, &mut sheet, ANN, OfferKind::Undo);
        assert!(awaiting_answer(&sheet, BOB).is_some() && awaiting_answer(&sheet, ANN).is_none());
        assert!(matches!(decide(&offers, &sheet, ANN, OfferKind::Undo), Ok(OfferStep::AlreadyAgreed)));
        assert_eq!(decide(&offers, &sheet, BOB, OfferKind::Draw).unwrap_err().code, ErrorCode::NotYet);

        let Ok(OfferStep::Commit(entries)) = decide(&offers, &sheet, BOB, OfferKind::Undo) else { panic!() };
        assert!(matches!(entries[..], [LogEntry::TakeBack(Seat::FIRST)]));
    }

    #[tokio::test(start_paused = true)]
    async fn a_declined_offer_can_be_repeated_only_after_a_move_and_a_wait() {
        let mut offers = Offers::new(FIRST_WAIT);
        let mut sheet = untimed_match();
        make_offer(&offers, &mut sheet, ANN, OfferKind::Draw);
        let offer = to_decline(&sheet, BOB).unwrap();
        apply(&mut sheet, &[LogEntry::Decline], at(0));
        let told = offers.record_failure(&sheet.setup, &offer, BOB, WithdrawnReason::Declined);
        assert!(matches!(told, Some(Event::Withdrawn(Withdrawn { reason: WithdrawnReason::Declined, .. }))));

        let refusal = |sheet: &Scoresheet| decide(&offers, sheet, ANN, OfferKind::Draw).unwrap_err().message;
        assert!(refusal(&sheet).contains("after your next move"));
        play(&mut sheet, 0, "5", at(0));
        assert!(refusal(&sheet).contains("was not accepted"));
        tokio::time::advance(FIRST_WAIT).await;
        make_offer(&offers, &mut sheet, ANN, OfferKind::Draw);
    }
}
