//! Sessions coming to a table, leaving it, changing their names and chatting at it.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::{Place, PlaceId, Seating, SessionAtTable, SessionMessage, Table, offers};
use crate::mailbox::SessionId;
use crate::protocol::{
    Cause, ChatLine, ErrorCode, Identity, Name, NoticeKind, OfferKind, Player, PlayerId, Refusal, Room,
    WithdrawnReason,
};
use crate::scoresheet::Owner;

impl Table {
    /// Seats all the sessions of a new match before any is sent a state, so that each finds the others present.
    pub(super) fn seat_first_sessions(&mut self, sessions: Vec<SessionAtTable>) {
        for session in sessions {
            self.give_place(session);
        }
        self.presence.expect_absentees();
        self.send_state(Cause::Arrived, None, &[]);
        // In a match of days, nobody expects the others to be here.
        if self.sheet.setup.terms.days.is_none() {
            self.announce_missing_players();
        }
    }

    /// A host may have left between sending a link and a friend's following it.
    fn announce_missing_players(&mut self) {
        let setup = Arc::clone(&self.sheet.setup);
        for seat in setup.seats.iter().filter(|seat| !seat.local) {
            if let Some(player) = seat.owner.player().filter(|_| !self.attendance.has(seat.owner)) {
                let text = format!(
                    "{} is not at the table just now. Let them know that you have joined.",
                    seat.name
                );
                self.announce_presence(seat.owner, player, text);
            }
        }
    }

    /// Seats a player or a spectator at a match that has already started.
    pub(super) async fn attach(&mut self, newcomer: SessionAtTable) -> Result<(), Refusal> {
        if let Some(owner) = newcomer.owner {
            self.record_deal_seen(owner).await?;
            self.credits.stop_waiting_for(&mut self.sheet, owner, self.services.store.now());
            // The table knows whom a player has blocked only while they are here, so an offer may have got through.
            if offers::is_from_any_of(&self.sheet, &newcomer.identity.blocked) {
                let _ = self.decline_offer(owner).await;
            }
        }
        let returning = newcomer.owner.filter(|owner| !self.attendance.has(*owner));
        self.give_place(newcomer.clone());
        let Some(owner) = returning else {
            self.send_whole_table(&newcomer, self.stall_notice());
            return Ok(());
        };
        // The update that everybody gets carries any notice of a stall.
        self.send_whole_table(&newcomer, None);
        let Player { id, name, .. } = &newcomer.identity.player;
        self.announce_presence(owner, *id, format!("{name} is back at the table."));
        self.send_update();
        Ok(())
    }

    /// Sends a session everything again, as if it had just sat down.
    pub(super) fn resend(&mut self, session: SessionId) -> Result<(), Refusal> {
        self.attendance.flush_to(session);
        let session = self.attendance.get(session).ok_or_else(not_at_table)?;
        self.send_whole_table(session, self.stall_notice());
        Ok(())
    }

    /// Adds the session to the table, and posts it its [`Place`].
    fn give_place(&mut self, newcomer: SessionAtTable) {
        let SessionAtTable { session, owner, seating, .. } = newcomer;
        if let Some(owner) = owner {
            self.presence.mark_present(owner);
            self.remember_player(owner, &newcomer.identity.player);
        }
        let mailbox = newcomer.mailbox.clone();
        let place = Arc::new(Place {
            table: self.handle.clone(),
            setup: Arc::clone(&self.sheet.setup),
            owner,
            session,
            id: self.attendance.add(newcomer),
            on_purpose: AtomicBool::new(false),
        });
        mailbox.post(match seating {
            Seating::Following => SessionMessage::Following(place),
            Seating::Asked | Seating::Brought => SessionMessage::Seated(place, seating),
        });
    }

    /// Notes who sits in the owner's own seats. They also take the player's present name, unless that is a guest's, whose
    /// name in a tournament can differ.
    fn remember_player(&mut self, owner: Owner, player: &Player) {
        let setup = Arc::clone(&self.sheet.setup);
        for seat in setup.seats_of(owner) {
            let seat_setup = &setup.seats[seat.index()];
            if seat_setup.local {
                continue;
            }
            self.presence.remember(seat, player);
            if !owner.is_guest() && seat_setup.name != player.name {
                Arc::make_mut(&mut self.sheet.setup).seats[seat.index()].name = player.name.clone();
            }
        }
    }

    /// Removes a session. If it was a player's last one here, the others are told that the player has gone.
    pub(super) fn detach(&mut self, session: SessionId, place: PlaceId, on_purpose: bool) {
        let Some(leaver) = self.attendance.remove(session, place) else { return };
        let Some(owner) = leaver.owner.filter(|owner| !self.attendance.has(*owner)) else { return };
        self.presence.mark_absent(owner, self.services.store.now(), on_purpose);

        let name = self.sheet.setup.name_of(owner);
        let text = match (self.is_over(), on_purpose) {
            (true, true) => format!("{name} has left the table."),
            (true, false) => format!("{name} has disconnected, and may reconnect."),
            (false, true) => format!("{name} has left the table. Their seat is kept."),
            (false, false) => format!("{name} has disconnected. Their seat is kept."),
        };
        // After a tournament's match, the notice would be read at the next table and seem to be about that opponent.
        let is_between_pairings = self.is_over() && self.sheet.setup.terms.tournament.is_some();
        if !is_between_pairings {
            self.announce_presence(owner, leaver.identity.player.id, text);
        }
        // A rematch needs everybody at the table.
        if let Some(offer) = self.sheet.offer.take_if(|offer| offer.kind == OfferKind::Rematch) {
            let reason = if on_purpose { WithdrawnReason::Declined } else { WithdrawnReason::Expired };
            self.offer_failed(&offer, owner, reason);
        }
        self.send_update();
    }

    /// Tells the other players that this one has come or gone, unless they are blocked or do so too often.
    fn announce_presence(&mut self, owner: Owner, player: PlayerId, text: String) {
        if self.attendance.blocker_of(player).is_none() && self.presence.allow_notice(owner) {
            self.attendance.tell_players(Some(owner), NoticeKind::Presence.about(self.handle.id, text));
        }
    }

    pub(super) fn update_identity(&mut self, session: SessionId, identity: Arc<Identity>) {
        if let Some(owner) = self.attendance.set_identity(session, Arc::clone(&identity)) {
            self.remember_player(owner, &identity.player);
            self.send_update();
        }
    }

    /// Renames a player's seats and chat lines. Without a name, the player's account has been deleted.
    pub(super) fn rename(&mut self, owner: Owner, player: PlayerId, name: Option<Name>) {
        self.attendance.rename_speaker(player, name.as_ref());
        let name = name.unwrap_or_else(Name::deleted);
        Arc::make_mut(&mut self.sheet.setup).rename(owner, &name);
        self.send_update();
    }

    /// Spectators never hear the players. The players hear spectators only once the match is over.
    pub(super) fn say(&mut self, session: SessionId, text: Arc<str>) -> Result<(), Refusal> {
        let speaker = self.attendance.get(session).ok_or_else(not_at_table)?;
        let is_spectator = speaker.owner.is_none();
        let room = if is_spectator && !self.is_over() { Room::Spectators } else { Room::Table };
        let player = &speaker.identity.player;
        let line = ChatLine {
            sender: player.id,
            from: player.name.clone(),
            text,
            room,
            earlier: false,
            is_achievement: false,
        };
        if is_spectator {
            self.attendance.say_to_spectators(session, line.clone());
        }
        if room == Room::Table {
            self.attendance.say_to_players(line);
        }
        Ok(())
    }
}

fn not_at_table() -> Refusal {
    ErrorCode::NotAtTable.because("You are no longer at that table.")
}
