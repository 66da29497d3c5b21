//! The sessions at one table, and the delivery of events and chat to them.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use tokio::time::Instant;

use super::{Pace, PlaceId, ScrollBack, SessionAtTable, SessionMessage};
use crate::mailbox::{Broadcast, SessionId};
use crate::protocol::{ChatLine, Event, Identity, MatchId, Name, PlayerId};
use crate::scoresheet::Owner;

/// How many spectators the table's state lists by name.
const NAMED_SPECTATORS: usize = 5;
/// Changes among the spectators are batched for this long, so that they cost the players one redraw.
const SPECTATOR_UPDATE_DELAY: Duration = Duration::from_millis(400);

/// Players get each event at once. Spectators get it through a paced broadcast, so that a crowd cannot delay a move.
pub(super) struct Attendance {
    /// The table is ending on purpose, for a new one to take its place.
    pub(super) is_reloading: bool,
    id: MatchId,
    players: Vec<Attendee>,
    spectators: BTreeMap<SessionId, Attendee>,
    last_place: PlaceId,
    to_spectators: Broadcast<SessionMessage>,
    /// When the players are to be told that spectators have come or gone.
    spectator_update: Option<Instant>,
    players_chat: ScrollBack,
    spectators_chat: ScrollBack,
}

/// A session, and the place that it was last given.
struct Attendee {
    place: PlaceId,
    session: SessionAtTable,
}

impl Attendance {
    pub(super) fn new(id: MatchId) -> Self {
        Self {
            id,
            is_reloading: false,
            players: Vec::new(),
            spectators: BTreeMap::new(),
            last_place: PlaceId::default(),
            to_spectators: Broadcast::new(),
            spectator_update: None,
            players_chat: ScrollBack::default(),
            spectators_chat: ScrollBack::default(),
        }
    }

    /// Gives the session a new place, which replaces any that it had here.
    pub(super) fn add(&mut self, session: SessionAtTable) -> PlaceId {
        let id = session.session;
        self.take(id);
        self.last_place.0 += 1;
        let attendee = Attendee { place: self.last_place, session };
        if attendee.session.owner.is_some() {
            self.players.push(attendee);
        } else {
            self.to_spectators.add(id, attendee.session.mailbox.clone(), false);
            self.spectators.insert(id, attendee);
            self.schedule_spectator_update();
        }
        self.last_place
    }

    /// Removes the session, unless it has been given a newer place than this one.
    pub(super) fn remove(&mut self, session: SessionId, place: PlaceId) -> Option<SessionAtTable> {
        if self.find(session)?.place != place {
            return None;
        }
        self.take(session).map(|attendee| attendee.session)
    }

    fn take(&mut self, session: SessionId) -> Option<Attendee> {
        if let Some(index) = self.players.iter().position(|player| player.session.session == session) {
            return Some(self.players.remove(index));
        }
        let spectator = self.spectators.remove(&session)?;
        self.to_spectators.remove(session);
        self.schedule_spectator_update();
        Some(spectator)
    }

    fn find(&self, session: SessionId) -> Option<&Attendee> {
        let player = self.players.iter().find(|player| player.session.session == session);
        player.or_else(|| self.spectators.get(&session))
    }

    pub(super) fn get(&self, session: SessionId) -> Option<&SessionAtTable> {
        self.find(session).map(|attendee| &attendee.session)
    }

    /// Replaces a session's identity. Returns the owner whose seats it holds, if it is a player.
    pub(super) fn set_identity(&mut self, session: SessionId, identity: Arc<Identity>) -> Option<Owner> {
        let player = self.players.iter_mut().find(|player| player.session.session == session);
        let attendee = player.or(self.spectators.get_mut(&session))?;
        attendee.session.identity = identity;
        attendee.session.owner
    }

    pub(super) fn players(&self) -> impl Iterator<Item = &SessionAtTable> {
        self.players.iter().map(|player| &player.session)
    }

    fn spectators(&self) -> impl Iterator<Item = &SessionAtTable> {
        self.spectators.values().map(|spectator| &spectator.session)
    }

    pub(super) fn everybody(&self) -> impl Iterator<Item = &SessionAtTable> {
        self.players().chain(self.spectators())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.players.is_empty() && self.spectators.is_empty()
    }

    /// Whether any session holds this owner's seats.
    pub(super) fn has(&self, owner: Owner) -> bool {
        self.players().any(|player| player.owner == Some(owner))
    }

    /// Whether any player wants this pace. Spectators have no say.
    pub(super) fn wants(&self, pace: Pace) -> bool {
        self.players().any(|player| player.pace == pace)
    }

    /// The name of a player at the table who has blocked this one.
    pub(super) fn blocker_of(&self, player: PlayerId) -> Option<&Name> {
        let blocker = self.players().find(|other| other.identity.blocked.contains(&player))?;
        Some(&blocker.identity.player.name)
    }

    pub(super) fn spectator_count(&self) -> usize {
        self.spectators.len()
    }

    /// The names of the first few.
    pub(super) fn spectator_names(&self) -> Vec<Name> {
        self.spectators()
            .take(NAMED_SPECTATORS)
            .map(|spectator| spectator.identity.player.name.clone())
            .collect()
    }

    /// Sends an event to the players, leaving out the sessions of `except`.
    pub(super) fn tell_players(&self, except: Option<Owner>, event: Event) {
        let message = SessionMessage::from_table(self.id, [event]);
        for player in self.players().filter(|player| player.owner != except) {
            player.mailbox.post(message.clone());
        }
    }

    /// A crowd hears it a moment later, so that the players' screens are drawn first.
    pub(super) fn tell_spectators(&mut self, message: SessionMessage) {
        self.to_spectators.tell(message);
        self.to_spectators.give_way();
    }

    /// Delivers what the broadcast still owes this session, so that it cannot arrive after something newer.
    pub(super) fn flush_to(&mut self, session: SessionId) {
        self.to_spectators.serve(session);
    }

    /// When [`Self::serve_spectators`] or [`Self::take_spectator_update`] next has something to do.
    pub(super) fn due(&self) -> Option<Instant> {
        [self.to_spectators.due(), self.spectator_update].into_iter().flatten().min()
    }

    /// Sends the next batch of the broadcast, if it is due.
    pub(super) fn serve_spectators(&mut self, now: Instant) {
        if self.to_spectators.due().is_some_and(|due| due <= now) {
            self.to_spectators.serve_batch();
        }
    }

    /// Whether it is time to tell the players that spectators have come or gone.
    pub(super) fn take_spectator_update(&mut self, now: Instant) -> bool {
        self.spectator_update.take_if(|due| *due <= now).is_some()
    }

    fn schedule_spectator_update(&mut self) {
        self.spectator_update.get_or_insert_with(|| Instant::now() + SPECTATOR_UPDATE_DELAY);
    }

    pub(super) fn say_to_players(&mut self, line: ChatLine) {
        self.tell_players(None, Event::Chat(line.clone()));
        self.players_chat.add(line);
    }

    /// The speaker sees their own line at once.
    pub(super) fn say_to_spectators(&mut self, speaker: SessionId, line: ChatLine) {
        self.tell_spectators(SessionMessage::from_table(self.id, [Event::Chat(line.clone())]));
        self.flush_to(speaker);
        self.spectators_chat.add(line);
    }

    /// Without a name, the player's lines are deleted.
    pub(super) fn rename_speaker(&mut self, player: PlayerId, name: Option<&Name>) {
        self.players_chat.rename(player, name);
        self.spectators_chat.rename(player, name);
    }

    /// The recent chat of the players or, with no owner, of the spectators.
    pub(super) fn earlier_chat(&self, owner: Option<Owner>) -> impl Iterator<Item = Event> {
        let chat = if owner.is_some() { &self.players_chat } else { &self.spectators_chat };
        chat.lines().cloned().map(Event::Chat)
    }
}

impl Drop for Attendance {
    /// A table that ends with sessions at it is being reloaded, or has panicked.
    fn drop(&mut self) {
        for session in self.everybody() {
            session.mailbox.post(SessionMessage::TableLost { id: self.id, has_failed: !self.is_reloading });
        }
    }
}
