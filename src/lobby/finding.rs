//! Leading a session to the table that it asks for, and deciding whether it may sit or watch.

use std::time::Duration;

use super::register::Entry;
use super::{Found, State, Wanted, Whereabouts};
use crate::post::Ticket;
use crate::protocol::{ErrorCode, JoinCode, MatchId, PlayerId, Refusal, SeatCode};
use crate::scoresheet::{Owner, Uptime};

/// A player who lost the connection longer ago than this comes back to the lobby, not to the table.
const STILL_WARM: Duration = Duration::from_secs(30 * 60);

impl State {
    pub(super) fn find(&mut self, session: Ticket, wanted: Wanted) -> Result<Found, Refusal> {
        let player = self.roster.identity(session)?.player.id;
        let by_code = matches!(wanted, Wanted::Code(_));
        let id = self.match_wanted(player, wanted)?;
        let entry = self.register.get(id).ok_or_else(|| no_match(id))?;
        let owner = entry.holder(player).map(|holder| holder.owner);
        let admitted = owner.is_some() || !entry.setup.terms.private;
        // Even a seat that looks occupied: the guest's dead connection may not have timed out yet.
        let guests =
            entry.setup.seats.iter().filter(|seat| matches!(seat.owner, Owner::Guest(_)) && !seat.local);
        let is_held = |owner| entry.holders.iter().any(|holder| holder.owner == owner);
        let guest_seat = guests
            .filter(|seat| {
                by_code && owner.is_none() && !entry.over && (player.is_guest() || !is_held(seat.owner))
            })
            .min_by_key(|seat| is_held(seat.owner))
            .map(|seat| (seat.name.clone(), !is_held(seat.owner)));
        if !admitted && guest_seat.is_none() {
            return Err(ErrorCode::Private.because("That match is private."));
        }
        Ok(Found { table: self.wake(id).ok_or_else(|| no_match(id))?, owner, guest_seat, admitted })
    }

    fn match_wanted(&mut self, player: PlayerId, wanted: Wanted) -> Result<MatchId, Refusal> {
        let nothing = || ErrorCode::NoSuchMatch.because("You have no match to go back to.");
        match wanted {
            Wanted::Next => {
                let listed = || self.register.matches_of(player).first().map(|own| own.id);
                self.interrupted(player).or_else(listed).ok_or_else(nothing)
            }
            Wanted::Interrupted => self.interrupted(player).ok_or_else(nothing),
            Wanted::Own(id) => {
                self.register.get(id).and_then(|it| it.holder(player)).map(|_| id).ok_or(no_match(id))
            }
            Wanted::Seat(code) => self.take_seat(player, code),
            Wanted::Finished(setup, owner) => {
                let id = self.register.revisit(setup).setup.id;
                self.register.hold(id, player, owner);
                Ok(id)
            }
            Wanted::Code(code) => {
                self.register.with_join_code(code).map(|it| it.setup.id).ok_or(unknown_code(code))
            }
            Wanted::MatchOf(name) => {
                let absent = || ErrorCode::NoSuchPlayer.because(format!("{name} is not here."));
                let playing = |at| if let Whereabouts::Playing(id) = at { Some(id) } else { None };
                let visits =
                    self.roster.visits_of(self.roster.named(&name).ok_or_else(absent)?.identity.player.id);
                let idle = || ErrorCode::NoSuchMatch.because(format!("{name} is not playing just now."));
                visits.rev().find_map(|(_, visit)| playing(visit.at)).ok_or_else(idle)
            }
            Wanted::Show(id) => Ok(id),
        }
    }

    fn take_seat(&mut self, player: PlayerId, code: SeatCode) -> Result<MatchId, Refusal> {
        let id = match self.register.with_seat_code(code) {
            Some(id) => id,
            None => {
                let unknown =
                    || ErrorCode::BadCode.because("No seat has that code. Its match may have ended.");
                let setup = self.register.missed_ending(code).ok_or_else(unknown)?;
                self.register.revisit(setup).setup.id
            }
        };
        let owner = Owner::Guest(code);
        if self.register.get(id).and_then(|entry| entry.holder(player)).is_some_and(|it| it.owner != owner) {
            return Err(ErrorCode::NotAllowed.because("You already have another seat in that match."));
        }
        self.register.hold(id, player, owner);
        Ok(id)
    }

    /// The match in which a clock is running, or which the player did not mean to leave.
    fn interrupted(&self, player: PlayerId) -> Option<MatchId> {
        let now = self.hall.store.now();
        let urgency = |entry: &Entry| -> Option<(bool, bool, Uptime)> {
            let timed = entry.setup.terms.clock.is_some();
            let seated =
                self.roster.visits_of(player).any(|(_, it)| it.at == Whereabouts::Playing(entry.setup.id));
            let (left, on_purpose) =
                entry.holder(player)?.departure.unwrap_or((entry.standing.last_move, false));
            let warm = !on_purpose && (entry.standing.attended || now - left < STILL_WARM);
            (timed || seated || warm).then_some((timed, seated, left))
        };
        let candidates = self.register.of(player).filter_map(|entry| Some((urgency(entry)?, entry.setup.id)));
        candidates.max().map(|(_, id)| id)
    }
}

fn no_match(id: MatchId) -> Refusal {
    ErrorCode::NoSuchMatch.because(format!("You have no match {id} in play, and there is none to watch."))
}

pub(super) fn unknown_code(code: JoinCode) -> Refusal {
    ErrorCode::BadCode
        .because(format!("No table has the code {code}. It may have closed; ask for a new one."))
}
