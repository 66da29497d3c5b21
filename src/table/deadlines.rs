//! What happens when nobody moves: clocks run out, wins can be claimed, forgotten matches expire.

use std::time::Duration;

use tokio::time::Instant;

use super::Table;
use super::record::any_call;
use crate::config::Config;
use crate::games::Seat;
use crate::protocol::{DeadlineKind, Reason};
use crate::scoresheet::{LogEntry, Owner, Setup, Uptime};

/// Nobody with a key is waiting for a match among guests, and a stranger can make any number of them.
const GUEST_MATCH_LIFE: Duration = Duration::from_secs(24 * 60 * 60);

/// When a match without a clock ends, if nobody moves.
pub(crate) fn expiry(setup: &Setup, last_move: Uptime, config: &Config) -> Uptime {
    let keyed = setup.seats.iter().any(|seat| matches!(seat.owner, Owner::Account(_)));
    let life = setup.terms.time_for_move().unwrap_or(config.play.forget_after());
    last_move + if keyed { life } else { life.min(GUEST_MATCH_LIFE) }
}

impl Table {
    /// What the seat to move must do by when, apart from its clock.
    pub(super) fn deadline(&self) -> Option<(DeadlineKind, Uptime)> {
        let sheet = &self.sheet;
        let config = &self.services.config.get();
        let seat = sheet.seat(sheet.turn()?);
        if let Some(until) = self.clock_waits_until() {
            Some((DeadlineKind::Return, until))
        } else if sheet.setup.terms.days.is_some() {
            Some((DeadlineKind::Move, expiry(&sheet.setup, sheet.last_move, config)))
        } else if self.must_attend() && !seat.moved_in_match && sheet.flag_fall().is_some() {
            Some((DeadlineKind::FirstMove, sheet.clock_start + config.play.first_move_time()))
        } else {
            None
        }
    }

    /// Somebody is kept waiting by whoever stays away from this table.
    pub(super) fn must_attend(&self) -> bool {
        self.sheet.setup.is_timed_between_people() && !self.sheet.setup.has_first_rules()
    }

    /// Who loses if nobody moves, why, and when.
    pub(super) fn ending_deadline(&self) -> Option<(Seat, Reason, Uptime)> {
        let seat = self.sheet.turn()?;
        // A move that was made in time may still be on its way.
        let flag = self.sheet.flag_fall().map(|(_, at)| at + self.excuses.lag(seat));
        let (reason, at) = match (self.deadline(), flag) {
            (Some((DeadlineKind::Return, _)), _) => return None,
            (Some((_, at)), flag) => (Reason::Timeout, flag.map_or(at, |flag| flag.min(at))),
            (None, Some(flag)) => (Reason::Timeout, flag),
            (None, None) => (
                Reason::Abandoned,
                expiry(&self.sheet.setup, self.sheet.last_move, &self.services.config.get()),
            ),
        };
        Some((seat, reason, at))
    }

    /// Whom this owner can claim against, and from when. With no owner: whom anybody can. It is only ever the seat
    /// to move, since nobody is waiting for the others.
    pub(super) fn claim(&self, owner: Option<Owner>) -> Option<(Seat, Uptime)> {
        let setup = &self.sheet.setup;
        let play = &self.services.config.get().play;
        if setup.is_solo() || setup.terms.days.is_some() || self.sheet.ending.is_some() {
            return None;
        }
        let seat = self.sheet.turn()?;
        let awaited = setup.owner(seat).filter(|awaited| awaited.is_person() && Some(*awaited) != owner)?;
        let absent_since = self.attendance.absent_since(awaited);
        if setup.terms.clock.is_some() {
            let restart_wait_end = self.excuses.awaits(awaited).unwrap_or_default();
            let since = absent_since.filter(|_| self.must_attend())?.max(restart_wait_end);
            return Some((seat, since + play.timed_claim_after()));
        }
        let when_idle = self.sheet.last_move + play.claim_after();
        match (awaited, absent_since) {
            (Owner::Guest(_), Some(since)) => Some((seat, when_idle.min(since + play.guest_claim_after()))),
            _ => Some((seat, when_idle)),
        }
    }

    pub(super) fn next_deadline(&self) -> Option<Instant> {
        if self.stalled.is_some() {
            return self.computer.held_until();
        }
        let uptimes = self.ending_deadline().map(|(_, _, at)| at).into_iter().chain(self.excuses.due());
        uptimes.map(|at| self.services.store.instant(at)).chain(self.caller.map(|(_, at)| at)).min()
    }

    pub(super) async fn meet_deadlines(&mut self) {
        if self.attendance.serve_spectators(Instant::now()) {
            self.announce_spectators();
        }
        if self.next_deadline().is_none_or(|due| Instant::now() < due) {
            return;
        }
        let now = self.services.store.now();
        // A failure stalls the table, which brings it back here later.
        let _ = match (self.stalled, self.caller, self.ending_deadline()) {
            (Some(_), ..) => self.enter_all(&[]).await,
            _ if self.excuses.due().is_some_and(|due| due <= now) => return self.store_wait().await,
            (None, Some((seat, _)), _) => self.enter(LogEntry::Call(seat, any_call())).await,
            (None, None, Some((seat, reason, at))) if at <= now => {
                self.enter(LogEntry::Retire(seat, reason)).await
            }
            (None, None, _) => Ok(()),
        };
    }
}
