//! Leading a session to the table that it asks for, and deciding whether it may sit or watch.

use std::sync::Arc;

use super::LobbyState;
use super::invitations::unknown_code;
use super::open_match::OpenMatch;
use crate::mailbox::SessionId;
use crate::protocol::{ErrorCode, JoinCode, MatchId, Name, PlayerId, Refusal, SeatCode};
use crate::scoresheet::{Owner, Setup};
use crate::store::GuestResult;
use crate::table::TableHandle;

/// The ways in which a session can name a table.
#[derive(Clone)]
pub(crate) enum WantedTable {
    Match(MatchId),
    /// The match of a guest's seat, which becomes this player's.
    Seat(SeatCode),
    /// A finished match, in which the player sat as this owner.
    Finished(Arc<Setup>, Owner),
    Code(JoinCode),
}

/// A running table, and what the session may do at it.
pub(crate) struct FoundTable {
    pub(crate) table: TableHandle,
    /// Whose seats the session may take; `None` to watch.
    pub(crate) owner: Option<Owner>,
    /// For somebody who came by the join code and has no seat: a guest's seat that may be theirs.
    pub(crate) guest_seat: Option<GuestSeat>,
    /// False if all that the session may do is offer a seat code.
    pub(crate) admitted: bool,
}

/// A guest's seat that the session may claim with its seat code.
pub(crate) struct GuestSeat {
    pub(crate) name: Name,
    pub(crate) is_empty: bool,
}

impl LobbyState {
    /// Finds the table, and wakes it if it is asleep.
    pub(super) fn find(&mut self, session: SessionId, wanted: WantedTable) -> Result<FoundTable, Refusal> {
        let player = self.roster.session(session)?.player;
        let by_code = matches!(wanted, WantedTable::Code(_));
        let id = match wanted {
            WantedTable::Match(id) => id,
            WantedTable::Seat(code) => self.take_guest_seat(player, code)?,
            WantedTable::Code(code) => self.match_with_code(code).ok_or_else(|| unknown_code(code))?,
            WantedTable::Finished(setup, owner) => {
                let id = self.matches.reopen(setup).setup.id;
                self.matches.hold(id, player, owner);
                id
            }
        };
        let open = self.matches.get(id).ok_or_else(|| no_match(id))?;
        let owner = open.owner_of(player);
        let admitted = owner.is_some() || !open.setup.terms.private;
        let may_be_returning = by_code && owner.is_none() && open.ended.is_none();
        let guest_seat = if may_be_returning { guest_seat_for(open, player) } else { None };
        if !admitted && guest_seat.is_none() {
            return Err(ErrorCode::Private.because("That match is private."));
        }
        let table = self.matches.wake(id, &self.services).ok_or_else(|| no_match(id))?;
        Ok(FoundTable { table, owner, guest_seat, admitted })
    }

    /// Gives the player the seat that has this code, and returns its match.
    fn take_guest_seat(&mut self, player: PlayerId, code: SeatCode) -> Result<MatchId, Refusal> {
        let unknown = || ErrorCode::BadCode.because("No seat has that code. Its match may have ended.");
        let id = self.matches.with_seat_code(code).ok_or_else(unknown)?;
        let owner = Owner::Guest(code);
        if self
            .matches
            .get(id)
            .and_then(|open| open.holder(player))
            .is_some_and(|holder| holder.owner != owner)
        {
            return Err(ErrorCode::NotAllowed.because("You already have another seat in that match."));
        }
        self.matches.hold(id, player, owner);
        if self.matches.get(id).is_some_and(|open| open.ended.is_some()) {
            self.roster.add_guest_result(player, GuestResult { id, seat: code });
        }
        Ok(id)
    }
}

fn no_match(id: MatchId) -> Refusal {
    ErrorCode::NoSuchMatch.because(format!("You have no match {id} in play, and there is none to watch."))
}

/// A guest's seat that may be this player's. An empty one comes first.
fn guest_seat_for(open: &OpenMatch, player: PlayerId) -> Option<GuestSeat> {
    let guest_seats =
        open.setup.seats.iter().filter(|seat| matches!(seat.owner, Owner::Guest(_)) && !seat.local);
    guest_seats
        .map(|seat| GuestSeat { name: seat.name.clone(), is_empty: open.player_of(seat.owner).is_none() })
        // A guest is offered even a seat that is held: their dead connection may not have timed out yet.
        .filter(|seat| seat.is_empty || player.is_guest())
        .min_by_key(|seat| !seat.is_empty)
}
