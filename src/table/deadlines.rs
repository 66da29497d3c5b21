//! What happens when nobody moves: clocks run out, wins can be claimed, forgotten matches expire.

use std::time::Duration;

use tokio::time::Instant;

use super::Table;
use super::record::any_call;
use crate::config::Config;
use crate::games::Seat;
use crate::protocol::Reason;
use crate::scoresheet::{LogEntry, Owner, Setup, Uptime};

/// Nobody with a key is waiting for a match among guests, and a stranger can make any number of them.
const GUEST_MATCH_LIFE: Duration = Duration::from_secs(24 * 60 * 60);

/// When a match in which nobody moves is forgotten.
pub(crate) fn expiry(setup: &Setup, last_move: Uptime, config: &Config) -> Uptime {
    let keyed = setup.seats.iter().any(|seat| matches!(seat.owner, Owner::Account(_)));
    let life = config.play.forget_after();
    last_move + if keyed { life } else { life.min(GUEST_MATCH_LIFE) }
}

impl Table {
    /// Who loses if nobody moves, why, and when.
    pub(super) fn ending_deadline(&self) -> Option<(Seat, Reason, Uptime)> {
        let seat = self.sheet.turn()?;
        Some(match self.sheet.flag_fall() {
            Some((_, at)) => (seat, Reason::Timeout, at),
            None => (
                seat,
                Reason::Abandoned,
                expiry(&self.sheet.setup, self.sheet.last_move, &self.services.config),
            ),
        })
    }

    /// Whom this owner can claim against, and from when. With no owner: whom anybody can.
    pub(super) fn claim(&self, owner: Option<Owner>) -> Option<(Seat, Uptime)> {
        let (setup, play) = (&self.sheet.setup, &self.services.config.play);
        if setup.terms.clock.is_some() || setup.is_solo() || self.sheet.ending.is_some() {
            return None;
        }
        let claim_against = |seat: Seat| {
            let idle = (self.sheet.turn() == Some(seat)).then(|| self.sheet.last_move + play.claim_after());
            let mut guests = self.attendance.guests_gone().iter();
            let gone = guests.find(|guest| setup.owner(seat) == Some(Owner::Guest(guest.code)));
            let gone = gone.map(|guest| guest.since + play.guest_claim_after());
            Some((seat, idle.into_iter().chain(gone).min()?))
        };
        let others = self.sheet.active_people().filter(|seat| setup.owner(*seat) != owner);
        others.filter_map(claim_against).min_by_key(|(_, at)| *at)
    }

    pub(super) fn next_deadline(&self) -> Option<Instant> {
        if self.stalled.is_some() {
            return self.computer.held_until();
        }
        let ending = self.ending_deadline().map(|(_, _, at)| self.services.store.instant(at));
        ending.into_iter().chain(self.caller.map(|(_, at)| at)).min()
    }

    pub(super) async fn meet_deadlines(&mut self) {
        let now = Instant::now();
        if self.attendance.serve_spectators(now) {
            self.announce_spectators();
        }
        if self.next_deadline().is_none_or(|due| now < due) {
            return;
        }
        // A failure stalls the table, which brings it back here later.
        let _ = match (self.stalled, self.caller, self.ending_deadline()) {
            (Some(_), ..) => self.enter_all(&[]).await,
            (None, Some((seat, _)), _) => self.enter(LogEntry::Call(seat, any_call())).await,
            (None, None, Some((seat, reason, _))) => self.enter(LogEntry::Retire(seat, reason)).await,
            (None, None, None) => Ok(()),
        };
    }
}
