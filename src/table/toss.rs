//! The coin toss before a match: who calls it, and what the players see of it.

use rand::RngExt;
use rand::seq::IndexedRandom;
use tokio::time::Instant;

use super::{Pace, SessionAtTable};
use crate::games::Seat;
use crate::protocol::{Coin, Refusal, Toss};
use crate::scoresheet::{Draft, LogEntry, Owner, Scoresheet, Setup};

/// A toss that waits for a player's call.
#[derive(Clone, Copy)]
pub(super) struct PendingCall {
    seat: Seat,
    /// When the server calls for them.
    pub(super) deadline: Instant,
}

impl PendingCall {
    /// Arranges the toss of a new match between `players`. Returns the call to wait for, unless there is no toss or
    /// the server has called it in `draft`.
    pub(super) fn arrange(draft: &mut Draft, players: &[&SessionAtTable]) -> Result<Option<Self>, Refusal> {
        let rng = &mut rand::rng();
        let wants_pauses = players.iter().any(|session| session.pace == Pace::Followable);
        let terms = draft.sheet.setup.terms;
        if draft.sheet.awaits_call() {
            // A player who wants no pauses must not be kept waiting for somebody else's call.
            let brisk_player = players.iter().find(|session| session.pace == Pace::Brisk);
            let caller = brisk_player.or_else(|| players.choose(rng)).and_then(|session| session.owner);
            let callers_seats: Vec<_> =
                caller.into_iter().flat_map(|owner| draft.sheet.setup.seats_of(owner)).collect();
            let seat = callers_seats.choose(rng).copied().unwrap_or(Seat::FIRST);
            let call = Self { seat, deadline: Instant::now() + Toss::CALL_TIME };
            if wants_pauses && brisk_player.is_none() && !terms.has_quick_toss() {
                return Ok(Some(call));
            }
            draft.add(&call.at_random(), rng)?;
        }
        if draft.sheet.setup.tossed && wants_pauses {
            draft.add(&LogEntry::Pause(terms.toss_pause()), rng)?;
        }
        Ok(None)
    }

    /// For a match that was loaded before its toss had been called. The server calls it at once.
    pub(super) fn overdue(sheet: &Scoresheet) -> Option<Self> {
        let seat = sheet.active_people().next()?;
        sheet.awaits_call().then(|| Self { seat, deadline: Instant::now() })
    }

    /// The log entry for this owner's call, if the call is theirs to make.
    pub(super) fn by(self, setup: &Setup, owner: Owner, coin: Coin) -> Option<LogEntry> {
        (setup.owner(self.seat) == Some(owner)).then_some(LogEntry::Call(self.seat, coin))
    }

    /// The log entry for a call that the server makes on the player's behalf.
    pub(super) fn at_random(self) -> LogEntry {
        let coin = if rand::rng().random() { Coin::Heads } else { Coin::Tails };
        LogEntry::Call(self.seat, coin)
    }
}

/// The toss as the players see it, until the first move.
///
/// The order of seats was already drawn fairly when the match was made. So the coin shows the call exactly when the
/// caller has the better seat, which is half of the time whatever they call.
pub(super) fn shown(sheet: &Scoresheet, pending: Option<PendingCall>) -> Option<Toss> {
    let setup = &sheet.setup;
    if !setup.tossed || sheet.has_begun() || sheet.ending.is_some() {
        return None;
    }
    let Some((caller, call)) = sheet.call else {
        return Some(pending.map_or(Toss::Lot, |call| Toss::Calling { caller: call.seat }));
    };
    let other_side = if call == Coin::Heads { Coin::Tails } else { Coin::Heads };
    let caller_wins = caller == setup.terms.better_seat(setup.seats.len());
    let coin = if caller_wins { call } else { other_side };
    Some(Toss::Landed { caller, call, coin })
}
