//! What each visitor is shown. This is the only place where a match becomes a view.

use std::sync::Arc;

use super::{Note, Table};
use crate::games::Seat;
use crate::protocol::{Cause, Coin, Event, Name, OfferKind, SeatState, TableState, Toss};
use crate::scoresheet::{Owner, Scoresheet};

impl Table {
    /// Sends everybody the state, after that of `round_end` if a round has just ended, and then `more`.
    pub(super) fn announce(&mut self, cause: Cause, round_end: Option<&Scoresheet>, more: &[Event]) {
        let note = |owner| {
            let ended = round_end.map(|sheet| self.picture(sheet, owner, cause));
            let current = self.state_for(owner, if ended.is_some() { Cause::NewRound } else { cause });
            Note::from_table(self.handle.id, ended.into_iter().chain([current]).chain(more.iter().cloned()))
        };
        self.company.players().for_each(|visitor| visitor.mailbox.post(note(visitor.owner)));
        if self.company.spectator_count() > 0 {
            let note = note(None);
            self.company.audience.tell(note);
        }
    }

    /// Tells only the players: with a big crowd, somebody is always coming or going.
    pub(super) fn announce_watchers(&self) {
        for visitor in self.company.players() {
            let state = self.state_for(visitor.owner, Cause::Update);
            visitor.mailbox.post(Note::from_table(self.handle.id, [state].into_iter().chain(self.trouble())));
        }
    }

    pub(super) fn state_for(&self, owner: Option<Owner>, cause: Cause) -> Event {
        self.picture(&self.sheet, owner, cause)
    }

    pub(super) fn over_event(&self) -> Option<Event> {
        let setup = &self.sheet.setup;
        let seats = setup.seats.iter().map(|seat| seat.info()).collect();
        Some(Event::Over { id: setup.id, terms: setup.terms, seats, outcome: self.outcome.clone()? })
    }

    /// The offer that waits for this owner's answer.
    pub(super) fn standing_offer(&self, owner: Option<Owner>) -> Option<Event> {
        let (kind, seats) = self.offer()?;
        let offerers: Vec<_> = seats.iter().filter_map(|seat| self.sheet.setup.owner(*seat)).collect();
        let from = self.name_of(*offerers.first()?);
        (!offerers.contains(&owner?)).then_some(Event::Offer { from, kind })
    }

    pub(super) fn offer(&self) -> Option<(OfferKind, Vec<Seat>)> {
        let (kind, seats) = match self.outcome {
            Some(_) => (OfferKind::Rematch, self.rematch_offers.clone()),
            None => {
                (OfferKind::Draw, self.sheet.active().filter(|it| self.sheet.seat(*it).offers_draw).collect())
            }
        };
        (!seats.is_empty()).then_some((kind, seats))
    }

    pub(super) fn name_of(&self, owner: Owner) -> Name {
        let seats = self.sheet.setup.seats.iter().filter(|seat| seat.owner == owner);
        seats.min_by_key(|seat| seat.local).map_or_else(Name::deleted, |seat| seat.name.clone())
    }

    /// The seat that this owner acts for: the one to move if it is theirs, else the first still playing.
    pub(super) fn acting_seat(sheet: &Scoresheet, owner: Owner) -> Option<Seat> {
        let status = sheet.round.status();
        let in_focus = status.turn().or(status.winner());
        sheet.setup.seats_of(owner).min_by_key(|seat| (Some(*seat) != in_focus, sheet.seat(*seat).retired))
    }

    fn picture(&self, sheet: &Scoresheet, owner: Option<Owner>, cause: Cause) -> Event {
        let setup = &sheet.setup;
        let you = owner.and_then(|owner| Self::acting_seat(sheet, owner));
        let instant = |at| self.hall.store.instant(at).into_std();
        let running = sheet.flag_fall().filter(|_| self.stalled.is_none());
        Event::State(Arc::new(TableState {
            id: setup.id,
            cause,
            terms: setup.terms,
            seats: setup.all_seats().map(|seat| self.seat_state(sheet, seat)).collect(),
            you,
            yours: owner.into_iter().flat_map(|owner| setup.seats_of(owner)).collect(),
            round: sheet.round_number,
            view: sheet.round.view(you),
            toss: self.toss(sheet),
            running: running.map(|(seat, _)| (seat, instant(sheet.clock_start))),
            offer: self.offer().map(|(kind, seats)| crate::protocol::Offer { kind, seats }),
            claim: self.claim(owner).map(|(seat, at)| (seat, instant(at))),
            outcome: self.outcome.clone(),
            spectators: self.company.watcher_names(),
            spectator_count: self.company.spectator_count(),
            solo: setup.is_solo(),
            hinted: sheet.hinted,
            tally_draws: self.series.draws,
            seat_code: if let Some(Owner::Guest(code)) = owner { Some(code) } else { None },
            join_code: setup.join_code.filter(|_| owner.is_some()),
        }))
    }

    fn seat_state(&self, sheet: &Scoresheet, seat: Seat) -> SeatState {
        let setup = &sheet.setup.seats[seat.index()];
        let known = self.company.known[seat.index()].as_ref();
        SeatState {
            info: setup.info(),
            bot: known.is_some_and(|player| player.bot),
            rating: known.and_then(|player| player.rating(sheet.setup.terms.game)),
            score: sheet.seat(seat).score,
            tally: self.series.wins[seat.index()],
            time_left: sheet.time_left(seat),
            present: !setup.owner.is_person() || self.company.has(setup.owner),
            retired: sheet.seat(seat).retired && sheet.ending.is_none(),
        }
    }

    /// The order of seats was drawn fairly when the match was made, so the coin shows the call exactly when the
    /// caller has seat 0: half of the time, whatever they call.
    fn toss(&self, sheet: &Scoresheet) -> Option<Toss> {
        if !sheet.setup.tossed || sheet.has_begun() || sheet.ending.is_some() {
            return None;
        }
        Some(match (sheet.call, self.caller) {
            (Some((caller, call)), _) => {
                let other = if call == Coin::Heads { Coin::Tails } else { Coin::Heads };
                Toss::Landed { caller, call, coin: if caller == Seat::FIRST { call } else { other } }
            }
            (None, Some((caller, _))) => Toss::Calling { caller },
            (None, None) => Toss::Lot,
        })
    }
}
