//! What each session is shown. This is the only place where a match becomes a view, which hides its secrets.

use std::sync::Arc;

use super::{Actor, Pace, SessionAtTable, SessionMessage, Stall, Table, offers, toss};
use crate::games::Seat;
use crate::protocol::{Cause, Deadline, Event, SeatState, TableState};
use crate::scoresheet::{Owner, Scoresheet};

impl Table {
    /// Sends everybody the present state, followed by `more`. If a round has just ended, its last state goes first.
    pub(super) fn send_state(&mut self, cause: Cause, round_end: Option<&Scoresheet>, more: &[Event]) {
        let message_for = |owner| {
            let mut events = Vec::new();
            if let Some(sheet) = round_end {
                events.push(Event::State(self.table_state(sheet, owner, cause)));
                events.push(self.state_event(owner, Cause::NewRound));
            } else {
                events.push(self.state_event(owner, cause));
            }
            events.extend_from_slice(more);
            SessionMessage::from_table(self.handle.id, events)
        };
        for player in self.attendance.players() {
            player.mailbox.post(message_for(player.owner));
        }
        if self.attendance.spectator_count() > 0 {
            let message = message_for(None);
            self.attendance.tell_spectators(message);
        }
    }

    /// Sends everybody the state after a change that is not a move, such as a player leaving.
    pub(super) fn send_update(&mut self) {
        self.send_state(Cause::Update, None, self.stall_notice().as_slice());
    }

    /// Leaves the spectators out. In a crowd somebody is always coming or going, and they need not all hear of it.
    pub(super) fn send_update_to_players(&self) {
        for player in self.attendance.players() {
            let events = self.state_and_stall_notice(player.owner, Cause::Update);
            player.mailbox.post(SessionMessage::from_table(self.handle.id, events));
        }
    }

    /// Answers the `board` command, whose sender need not be at the table.
    pub(super) fn show_board(&mut self, actor: &Actor) {
        self.attendance.flush_to(actor.session);
        let events = self.state_and_stall_notice(actor.owner, Cause::Asked);
        actor.mailbox.post(match self.attendance.get(actor.session) {
            Some(_) => SessionMessage::from_table(self.handle.id, events),
            None => SessionMessage::Elsewhere(events.collect()),
        });
    }

    /// Sends one session all that it needs on sitting down.
    pub(super) fn send_whole_table(&self, to: &SessionAtTable, stall_notice: Option<Event>) {
        let mut events = vec![self.state_event(to.owner, Cause::Arrived)];
        events.extend(to.owner.and_then(|owner| offers::awaiting_answer(&self.sheet, owner)));
        events.extend(self.over_event());
        events.extend(stall_notice);
        if to.pace == Pace::Followable {
            events.extend(self.attendance.earlier_chat(to.owner));
        }
        to.mailbox.post(SessionMessage::from_table(self.handle.id, events));
    }

    /// During a stall this follows every state. Without it, a line session would keep waiting for the computer's move.
    pub(super) fn stall_notice(&self) -> Option<Event> {
        self.stall.map(|_| Stall::notice(self.handle.id))
    }

    fn state_and_stall_notice(&self, owner: Option<Owner>, cause: Cause) -> impl Iterator<Item = Event> {
        std::iter::once(self.state_event(owner, cause)).chain(self.stall_notice())
    }

    fn state_event(&self, owner: Option<Owner>, cause: Cause) -> Event {
        Event::State(self.table_state(&self.sheet, owner, cause))
    }

    /// The result, once there is one.
    pub(super) fn over_event(&self) -> Option<Event> {
        let outcome = self.outcome.clone()?;
        let setup = &self.sheet.setup;
        let seats = setup.seats.iter().map(|seat| seat.info()).collect();
        let score = setup.all_seats().map(|seat| self.sheet.seat(seat).score).collect();
        Some(Event::Over { id: setup.id, terms: setup.terms, seats, score, outcome })
    }

    pub(super) fn spectators_state(&self) -> Arc<TableState> {
        self.table_state(&self.sheet, None, Cause::Update)
    }

    /// The table as `owner` may see it, or with `None` as a spectator may. `sheet` is the present scoresheet, or
    /// that of a round which has just ended.
    pub(super) fn table_state(
        &self,
        sheet: &Scoresheet,
        owner: Option<Owner>,
        cause: Cause,
    ) -> Arc<TableState> {
        let setup = &sheet.setup;
        let you = owner.and_then(|owner| sheet.acting_seat(owner));
        let instant = |at| self.services.store.instant(at).into_std();
        let is_stalled = self.stall.is_some();
        let clocks_are_held = is_stalled || self.credits.clock_held_until(&self.sheet).is_some();
        let running = sheet.flag_fall().filter(|_| !clocks_are_held);
        let deadlines = self.deadlines();
        let deadline = deadlines.for_turn().filter(|_| !is_stalled && sheet.turn().is_some());
        let can_be_aborted = sheet.ending.is_none() && !setup.is_binding();
        Arc::new(TableState {
            id: setup.id,
            cause,
            terms: setup.terms,
            seats: setup.all_seats().map(|seat| self.seat_state(sheet, seat)).collect(),
            you,
            yours: owner.into_iter().flat_map(|owner| setup.seats_of(owner)).collect(),
            round: sheet.round_number,
            view: sheet.round.view(you),
            toss: toss::shown(sheet, self.pending_call),
            running: running.map(|(seat, _)| (seat, instant(sheet.clock_start))),
            offer: sheet.offer.clone(),
            claim: deadlines.claim_in_time(owner).map(|claim| (claim.against, instant(claim.from))),
            deadline: deadline.map(|(kind, at)| Deadline { kind, at: instant(at) }),
            may_abort: can_be_aborted && you.is_some_and(|seat| !sheet.counts_for(seat)),
            may_undo: owner.is_some_and(|owner| sheet.seat_to_take_back(owner).is_some()),
            outcome: self.outcome.clone(),
            spectators: self.attendance.spectator_names(),
            spectator_count: self.attendance.spectator_count(),
            solo: setup.is_solo(),
            hinted: sheet.hinted,
            tally_draws: self.series.draws(),
            join_code: setup.join_code.filter(|_| owner.is_some()),
        })
    }

    fn seat_state(&self, sheet: &Scoresheet, seat: Seat) -> SeatState {
        let setup = &sheet.setup.seats[seat.index()];
        let player = self.presence.last_seen(seat);
        SeatState {
            info: setup.info(),
            bot: player.is_some_and(|player| player.bot),
            rating: player.and_then(|player| player.rating(sheet.setup.terms.game)),
            score: sheet.seat(seat).score,
            tally: self.series.wins(seat),
            time_left: sheet.time_left(seat),
            present: !setup.owner.is_person() || self.attendance.has(setup.owner),
            is_cut_off: self.presence.is_cut_off(setup.owner),
            retired: sheet.seat(seat).retired && sheet.ending.is_none(),
        }
    }
}
