//! What each session is shown. This is the only place where a match becomes a view.

use std::sync::Arc;

use super::{SessionMessage, Table};
use crate::games::Seat;
use crate::protocol::{Cause, Coin, Deadline, Event, SeatState, TableState, Toss};
use crate::scoresheet::{Owner, Scoresheet};

impl Table {
    /// Sends everybody the state, after that of `round_end` if a round has just ended, and then `more`.
    pub(super) fn announce(&mut self, cause: Cause, round_end: Option<&Scoresheet>, more: &[Event]) {
        let message = |owner| {
            let ended = round_end.map(|sheet| Event::State(self.table_state(sheet, owner, cause)));
            let current = self.state_for(owner, if ended.is_some() { Cause::NewRound } else { cause });
            SessionMessage::from_table(
                self.handle.id,
                ended.into_iter().chain([current]).chain(more.iter().cloned()),
            )
        };
        self.attendance.players().for_each(|player| player.mailbox.post(message(player.owner)));
        if self.attendance.spectator_count() > 0 {
            let message = message(None);
            self.attendance.broadcast.tell(message);
        }
    }

    /// Tells only the players: among many spectators, somebody is always coming or going.
    pub(super) fn announce_spectators(&self) {
        for player in self.attendance.players() {
            let state = self.state_for(player.owner, Cause::Update);
            player
                .mailbox
                .post(SessionMessage::from_table(self.handle.id, [state].into_iter().chain(self.trouble())));
        }
    }

    pub(super) fn state_for(&self, owner: Option<Owner>, cause: Cause) -> Event {
        Event::State(self.table_state(&self.sheet, owner, cause))
    }

    pub(super) fn over_event(&self) -> Option<Event> {
        let setup = &self.sheet.setup;
        let seats = setup.seats.iter().map(|seat| seat.info()).collect();
        let score = setup.all_seats().map(|seat| self.sheet.seat(seat).score).collect();
        Some(Event::Over { id: setup.id, terms: setup.terms, seats, score, outcome: self.outcome.clone()? })
    }

    pub(super) fn spectators_state(&self) -> Arc<TableState> {
        self.table_state(&self.sheet, None, Cause::Update)
    }

    pub(super) fn table_state(
        &self,
        sheet: &Scoresheet,
        owner: Option<Owner>,
        cause: Cause,
    ) -> Arc<TableState> {
        let setup = &sheet.setup;
        let you = owner.and_then(|owner| sheet.acting_seat(owner));
        let instant = |at| self.services.store.instant(at).into_std();
        let running =
            sheet.flag_fall().filter(|_| self.stalled.is_none() && self.clock_waits_until().is_none());
        let deadline = self.deadline().filter(|_| self.stalled.is_none() && sheet.turn().is_some());
        Arc::new(TableState {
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
            offer: sheet.offer.clone(),
            claim: self.claim(owner).map(|(seat, at)| (seat, instant(at))),
            deadline: deadline.map(|(kind, at)| Deadline { kind, at: instant(at) }),
            may_abort: sheet.ending.is_none()
                && !setup.is_binding()
                && you.is_some_and(|seat| !sheet.counts_for(seat)),
            may_undo: owner.is_some_and(|owner| sheet.seat_to_take_back(owner).is_some()),
            outcome: self.outcome.clone(),
            spectators: self.attendance.spectator_names(),
            spectator_count: self.attendance.spectator_count(),
            solo: setup.is_solo(),
            hinted: sheet.hinted,
            tally_draws: self.series.draws,
            seat_code: owner.and_then(Owner::seat_code),
            join_code: setup.join_code.filter(|_| owner.is_some()),
        })
    }

    fn seat_state(&self, sheet: &Scoresheet, seat: Seat) -> SeatState {
        let setup = &sheet.setup.seats[seat.index()];
        let known = self.attendance.known[seat.index()].as_ref();
        SeatState {
            info: setup.info(),
            bot: known.is_some_and(|player| player.bot),
            rating: known.and_then(|player| player.rating(sheet.setup.terms.game)),
            score: sheet.seat(seat).score,
            tally: self.series.wins[seat.index()],
            time_left: sheet.time_left(seat),
            present: !setup.owner.is_person() || self.attendance.has(setup.owner),
            retired: sheet.seat(seat).retired && sheet.ending.is_none(),
        }
    }

    /// The order of seats was drawn fairly when the match was made, so the coin shows the call exactly when the
    /// caller has the better seat: half of the time, whatever they call.
    fn toss(&self, sheet: &Scoresheet) -> Option<Toss> {
        if !sheet.setup.tossed || sheet.has_begun() || sheet.ending.is_some() {
            return None;
        }
        Some(match (sheet.call, self.caller) {
            (Some((caller, call)), _) => {
                let other = if call == Coin::Heads { Coin::Tails } else { Coin::Heads };
                let winner = sheet.setup.terms.better_seat(sheet.setup.seats.len());
                Toss::Landed { caller, call, coin: if caller == winner { call } else { other } }
            }
            (None, Some((caller, _))) => Toss::Calling { caller },
            (None, None) => Toss::Lot,
        })
    }
}
