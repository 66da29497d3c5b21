//! The sessions at one table, and what they have said.

use std::collections::BTreeMap;
use std::time::Duration;

use tokio::time::Instant;

use super::{Pace, PlaceId, ScrollBack, SessionAtTable, SessionMessage};
use crate::mailbox::{Broadcast, SessionId};
use crate::protocol::{ChatLine, Event, MatchId, Name, Player, PlayerId};
use crate::scoresheet::{Owner, Setup, Uptime};

const NAMED_SPECTATORS: usize = 5;
/// Spectators who come and go within this time cost the players one redraw.
const SPECTATOR_NEWS: Duration = Duration::from_millis(400);

pub(super) struct Attendance {
    id: MatchId,
    players: Vec<(PlaceId, SessionAtTable)>,
    spectators: BTreeMap<SessionId, (PlaceId, SessionAtTable)>,
    last_place: PlaceId,
    /// Paces what goes to the spectators.
    pub(super) broadcast: Broadcast<SessionMessage>,
    absences: Vec<Absence>,
    /// Each seat's owner as last seen here.
    pub(super) known: Vec<Option<Player>>,
    players_chat: ScrollBack,
    spectators_chat: ScrollBack,
    spectator_news: Option<Instant>,
}

/// A person who has a seat and is not at the table.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Absence {
    pub(super) owner: Owner,
    since: Uptime,
}

impl Absence {
    /// `known`, and every other person in the match as gone from `now`.
    pub(crate) fn all(setup: &Setup, mut known: Vec<Self>, now: Uptime) -> Vec<Self> {
        for owner in setup.seats.iter().map(|seat| seat.owner).filter(|owner| owner.is_person()) {
            if known.iter().all(|absence| absence.owner != owner) {
                known.push(Self { owner, since: now });
            }
        }
        known
    }
}

impl Attendance {
    pub(super) fn new(setup: &Setup, absences: Vec<Absence>, now: Uptime) -> Self {
        Self {
            id: setup.id,
            players: Vec::new(),
            spectators: BTreeMap::new(),
            last_place: PlaceId::default(),
            broadcast: Broadcast::new(),
            absences: Absence::all(setup, absences, now),
            known: vec![None; setup.seats.len()],
            players_chat: ScrollBack::default(),
            spectators_chat: ScrollBack::default(),
            spectator_news: None,
        }
    }

    pub(super) fn players(&self) -> impl Iterator<Item = &SessionAtTable> {
        self.players.iter().map(|(_, player)| player)
    }

    pub(super) fn everybody(&self) -> impl Iterator<Item = &SessionAtTable> {
        self.players().chain(self.spectators.values().map(|(_, spectator)| spectator))
    }

    fn find(&self, session: SessionId) -> Option<&(PlaceId, SessionAtTable)> {
        self.players.iter().find(|(_, it)| it.session == session).or_else(|| self.spectators.get(&session))
    }

    pub(super) fn get(&self, session: SessionId) -> Option<&SessionAtTable> {
        self.find(session).map(|(_, found)| found)
    }

    pub(super) fn get_mut(&mut self, session: SessionId) -> Option<&mut SessionAtTable> {
        let candidates = self.players.iter_mut().chain(self.spectators.get_mut(&session));
        candidates.map(|(_, it)| it).find(|it| it.session == session)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.players.is_empty() && self.spectators.is_empty()
    }

    pub(super) fn has(&self, owner: Owner) -> bool {
        self.players().any(|player| player.owner == Some(owner))
    }

    pub(super) fn wants(&self, pace: Pace) -> bool {
        self.players().any(|player| player.pace == pace)
    }

    pub(super) fn absences(&self) -> &[Absence] {
        &self.absences
    }

    pub(super) fn absent_since(&self, owner: Owner) -> Option<Uptime> {
        self.absences.iter().find(|absence| absence.owner == owner).map(|absence| absence.since)
    }

    pub(super) fn count_absence_from(&mut self, owner: Owner, since: Uptime) {
        self.absences
            .iter_mut()
            .filter(|absence| absence.owner == owner)
            .for_each(|absence| absence.since = since);
    }

    /// A player at the table who has blocked this one.
    pub(super) fn blocker_of(&self, player: PlayerId) -> Option<&Name> {
        self.players().find(|it| it.identity.blocked.contains(&player)).map(|it| &it.identity.player.name)
    }

    pub(super) fn spectator_count(&self) -> usize {
        self.spectators.len()
    }

    pub(super) fn spectator_names(&self) -> Vec<Name> {
        self.spectators
            .values()
            .take(NAMED_SPECTATORS)
            .map(|(_, it)| it.identity.player.name.clone())
            .collect()
    }

    pub(super) fn due(&self) -> Option<Instant> {
        [self.broadcast.due(), self.spectator_news].into_iter().flatten().min()
    }

    /// Does what is due, and says whether the players should hear of a change among the spectators.
    pub(super) fn serve_spectators(&mut self, now: Instant) -> bool {
        if self.broadcast.due().is_some_and(|due| due <= now) {
            self.broadcast.serve_batch();
        }
        self.spectator_news.take_if(|due| *due <= now).is_some()
    }

    /// Tells the players, except those who hold the seats of `but`.
    pub(super) fn tell_players(&self, but: Option<Owner>, event: Event) {
        let message = SessionMessage::from_table(self.id, [event]);
        self.players().filter(|it| it.owner != but).for_each(|it| it.mailbox.post(message.clone()));
    }

    pub(super) fn say_to_players(&mut self, line: ChatLine) {
        self.tell_players(None, Event::Chat(line.clone()));
        self.players_chat.add(line);
    }

    pub(super) fn say_to_spectators(&mut self, speaker: SessionId, line: ChatLine) {
        self.broadcast.tell(SessionMessage::from_table(self.id, [Event::Chat(line.clone())]));
        self.broadcast.serve(speaker);
        self.spectators_chat.add(line);
    }

    pub(super) fn rename_speaker(&mut self, player: PlayerId, name: Option<&Name>) {
        self.players_chat.rename(player, name);
        self.spectators_chat.rename(player, name);
    }

    pub(super) fn earlier_chat(&self, owner: Option<Owner>) -> impl Iterator<Item = Event> {
        let chat = if owner.is_some() { &self.players_chat } else { &self.spectators_chat };
        chat.lines().cloned().map(Event::Chat)
    }

    /// It replaces any place that the session had here.
    pub(super) fn add(&mut self, newcomer: SessionAtTable) -> PlaceId {
        self.forget(newcomer.session);
        self.last_place.0 += 1;
        if let Some(owner) = newcomer.owner {
            self.absences.retain(|absence| absence.owner != owner);
            self.players.push((self.last_place, newcomer));
        } else {
            self.broadcast.add(newcomer.session, newcomer.mailbox.clone(), false);
            self.spectators.insert(newcomer.session, (self.last_place, newcomer));
            self.spectators_changed();
        }
        self.last_place
    }

    /// Gives the owner and the player whose last session this was.
    pub(super) fn remove(
        &mut self,
        session: SessionId,
        place: PlaceId,
        now: Uptime,
    ) -> Option<(Owner, PlayerId)> {
        let (_, leaver) = self.find(session).filter(|(held, _)| *held == place)?;
        let owner = leaver.owner;
        let player = leaver.identity.player.id;
        self.forget(session);
        let owner = owner.filter(|owner| !self.has(*owner))?;
        self.absences.push(Absence { owner, since: now });
        Some((owner, player))
    }

    fn forget(&mut self, session: SessionId) {
        self.players.retain(|(_, player)| player.session != session);
        if self.spectators.remove(&session).is_some() {
            self.broadcast.remove(session);
            self.spectators_changed();
        }
    }

    fn spectators_changed(&mut self) {
        self.spectator_news.get_or_insert_with(|| Instant::now() + SPECTATOR_NEWS);
    }
}

impl Drop for Attendance {
    /// A table that ends in good order is empty, so this tells only of a panic.
    fn drop(&mut self) {
        self.everybody().for_each(|it| it.mailbox.post(SessionMessage::TableLost(self.id)));
    }
}
