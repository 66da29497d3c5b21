//! Leading a session to the table that it asks for, and deciding whether it may sit or watch.

use std::sync::Arc;

use super::LobbyState;
use super::invitations::unknown_code;
use super::open_match::OpenMatch;
use crate::mailbox::SessionId;
use crate::protocol::{ErrorCode, JoinCode, MatchId, Name, PlayerId, Refusal};
use crate::scoresheet::{Owner, Setup};
use crate::table::TableHandle;

/// The ways in which a session can name a table.
#[derive(Clone)]
pub(crate) enum WantedTable {
    Match(MatchId),
    /// A finished match in which the player had a seat.
    Finished(Arc<Setup>),
    Code(JoinCode),
}

/// A running table, and what the session may do at it.
pub(crate) struct FoundTable {
    pub(crate) table: TableHandle,
    /// Whose seats the session may take; `None` to watch.
    pub(crate) owner: Option<Owner>,
    /// For somebody who came by the join code and has no seat: a guest's seat that may be theirs.
    pub(crate) guest_seat: Option<GuestSeat>,
    /// False if all that the session may do is give a pass.
    pub(crate) admitted: bool,
}

/// A guest's seat that the visitor may have had, under a pass that they have not given.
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
            WantedTable::Code(code) => self.match_with_code(code).ok_or_else(|| unknown_code(code))?,
            WantedTable::Finished(setup) => self.matches.reopen(setup).setup.id,
        };
        let open = self.matches.get(id).ok_or_else(|| no_match(id))?;
        let owner = open.owner_of(player);
        let admitted = owner.is_some() || !open.setup.terms.private;
        let may_be_returning = by_code && owner.is_none() && open.ended.is_none();
        let guest_seat = if may_be_returning { self.guest_seat_for(open, player) } else { None };
        if !admitted && guest_seat.is_none() {
            return Err(ErrorCode::Private.because("That match is private."));
        }
        let table = self.matches.wake(id, &self.services).ok_or_else(|| no_match(id))?;
        Ok(FoundTable { table, owner, guest_seat, admitted })
    }

    /// A guest's seat that may be this player's. An empty one comes first.
    fn guest_seat_for(&self, open: &OpenMatch, player: PlayerId) -> Option<GuestSeat> {
        let guest_seats = open.setup.seats.iter().filter(|seat| seat.owner.is_guest() && !seat.local);
        let is_online = |owner: Owner| owner.player().is_some_and(|guest| self.roster.is_online(guest));
        guest_seats
            .map(|seat| GuestSeat { name: seat.name.clone(), is_empty: !is_online(seat.owner) })
            // A guest is offered even a seat that is held: their dead connection may not have timed out yet.
            .filter(|seat| seat.is_empty || player.is_guest())
            .min_by_key(|seat| !seat.is_empty)
    }
}

fn no_match(id: MatchId) -> Refusal {
    ErrorCode::NoSuchMatch
        .because(format!("Match {id} is not being played now, so you cannot join or watch it."))
}
