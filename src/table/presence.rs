//! Coming to a table, leaving it and talking at it.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::{Pace, Place, PlaceId, Seating, SessionAtTable, SessionMessage, Table, not_at_table};
use crate::mailbox::SessionId;
use crate::protocol::{Cause, ChatLine, Identity, Name, NoticeKind, Player, PlayerId, Refusal, Room};
use crate::scoresheet::Owner;

impl Table {
    /// Seats the first sessions of a new match, so that each finds the others already there.
    pub(super) fn seat_all(&mut self, sessions: Vec<SessionAtTable>) {
        sessions.into_iter().for_each(|session| self.give_place(session));
        self.announce(Cause::Arrived, None, &[]);
    }

    pub(super) async fn admit(&mut self, newcomer: SessionAtTable) -> Result<(), Refusal> {
        if let Some(owner) = newcomer.owner {
            self.record_deal_seen(owner).await?;
            self.stop_waiting_for(owner);
            self.decline_if_blocked(owner, &newcomer.identity.blocked).await;
        }
        let returning = newcomer.owner.filter(|owner| !self.attendance.has(*owner));
        self.give_place(newcomer.clone());
        // One who returns hears of any trouble with everybody else, below.
        self.show_table(&newcomer, returning.is_none());
        if let Some(owner) = returning {
            let Player { id, name, .. } = &newcomer.identity.player;
            self.tell_of_presence(owner, *id, format!("{name} is back at the table."));
            self.refresh();
        }
        Ok(())
    }

    pub(super) fn resend(&mut self, session: SessionId) -> Result<(), Refusal> {
        // What a spectator is still owed must not come after the present state.
        self.attendance.broadcast.serve(session);
        self.show_table(self.attendance.get(session).ok_or_else(not_at_table)?, true);
        Ok(())
    }

    fn show_table(&self, to: &SessionAtTable, with_trouble: bool) {
        let mut events = vec![self.state_for(to.owner, Cause::Arrived)];
        events.extend(self.standing_offer(to.owner).into_iter().chain(self.over_event()));
        events.extend(self.trouble().filter(|_| with_trouble));
        if to.pace == Pace::Followable {
            events.extend(self.attendance.earlier_chat(to.owner));
        }
        to.mailbox.post(SessionMessage::from_table(self.handle.id, events));
    }

    fn give_place(&mut self, newcomer: SessionAtTable) {
        let SessionAtTable { session, owner, seating, .. } = newcomer;
        if let Some(owner) = owner {
            self.recognise(owner, &newcomer.identity.player);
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

    fn recognise(&mut self, owner: Owner, player: &Player) {
        let setup = Arc::clone(&self.sheet.setup);
        for seat in setup.seats_of(owner).map(|seat| seat.index()).filter(|seat| !setup.seats[*seat].local) {
            self.attendance.known[seat] = Some(player.clone());
            if matches!(owner, Owner::Account(_)) && setup.seats[seat].name != player.name {
                Arc::make_mut(&mut self.sheet.setup).seats[seat].name = player.name.clone();
            }
        }
    }

    pub(super) fn detach(&mut self, session: SessionId, place: PlaceId, on_purpose: bool) {
        let Some((owner, player)) = self.attendance.remove(session, place, self.services.store.now()) else {
            return;
        };
        let name = self.sheet.setup.name_of(owner);
        let news = match (on_purpose, &self.outcome) {
            (_, Some(_)) => format!("{name} has left the table."),
            (true, None) => format!("{name} has left the table. Their seat is kept."),
            (false, None) => format!("{name} has disconnected. Their seat is kept."),
        };
        // After a tournament's match it would be read at the next table, as news of the next opponent.
        if self.outcome.is_none() || self.sheet.setup.terms.tournament.is_none() {
            self.tell_of_presence(owner, player, news);
        }
        self.drop_rematch_offer(owner);
        self.refresh();
    }

    /// Somebody who keeps coming and going is told of less and less often. The state still shows who is there.
    fn tell_of_presence(&mut self, owner: Owner, player: PlayerId, news: String) {
        if self.presence_notices.wait(&owner).is_none() && self.attendance.blocker_of(player).is_none() {
            self.presence_notices.strike(owner);
            self.attendance.tell_players(Some(owner), NoticeKind::Presence.about(self.handle.id, news));
        }
    }

    pub(super) fn update_player(&mut self, session: SessionId, identity: Arc<Identity>) {
        let player = identity.player.clone();
        let Some(present) = self.attendance.get_mut(session) else { return };
        present.identity = identity;
        if let Some(owner) = present.owner {
            self.recognise(owner, &player);
            self.refresh();
        }
    }

    /// Without a name, the player's account has been deleted.
    pub(super) fn rename(&mut self, owner: Owner, player: PlayerId, name: Option<Name>) {
        self.attendance.rename_speaker(player, name.as_ref());
        let name = name.unwrap_or_else(Name::deleted);
        for seat in &mut Arc::make_mut(&mut self.sheet.setup).seats {
            if seat.owner == owner && !seat.local {
                seat.name = name.clone();
            }
        }
        self.refresh();
    }

    /// Spectators never hear the players. The players hear spectators only once the match is over.
    pub(super) fn say(&mut self, session: SessionId, text: Arc<str>) -> Result<(), Refusal> {
        let SessionAtTable { identity, owner, .. } = self.attendance.get(session).ok_or_else(not_at_table)?;
        let is_spectator = owner.is_none();
        let room = if is_spectator && self.outcome.is_none() { Room::Spectators } else { Room::Table };
        let player = &identity.player;
        let line = ChatLine {
            sender: player.id,
            from: player.name.clone(),
            text,
            room,
            earlier: false,
            is_deed: false,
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
