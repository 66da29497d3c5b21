//! Who is here: players, their sessions and their names.

use std::collections::{BTreeMap, HashMap};
use std::net::IpAddr;
use std::sync::Arc;

use tokio::sync::Mutex;

use super::changes::Changed;
use crate::mailbox::{Mailbox, SessionId};
use crate::protocol::{
    Activity, Address, ErrorCode, Event, Identity, MatchId, Name, Person, PlayerId, Refusal,
};
use crate::store::GuestResult;
use crate::table::{Pace, SessionMessage};

/// How many of a guest's matches are remembered.
const GUEST_RESULTS: usize = 200;

#[derive(Default)]
pub(super) struct Roster {
    sessions: HashMap<SessionId, OnlineSession>,
    players: HashMap<PlayerId, OnlinePlayer>,
    /// By [`Name::key`].
    by_name: HashMap<String, PlayerId>,
    /// By [`Name::spelling`].
    listed: BTreeMap<String, Arc<Person>>,
    holds: HashMap<SessionId, NameHold>,
    pub(super) changed: Vec<Changed>,
    /// Sessions that must be shown the lobby, once the list has been brought up to date.
    pub(super) arrived: Vec<SessionId>,
}

/// What a session tells the lobby of itself.
pub(crate) struct SessionInfo {
    pub(crate) mailbox: Mailbox<SessionMessage>,
    pub(crate) wants: FaceWants,
    /// It is not one that ends once its query is answered.
    pub(crate) stays: bool,
    pub(crate) address: IpAddr,
    /// The network that its matches count against; `None` if it is exempt.
    pub(crate) network: Option<IpAddr>,
    pub(crate) key: Option<String>,
    pub(crate) admin: Arc<dyn Fn() -> bool + Send + Sync>,
    /// For the `ssh` lines that it is given to share.
    pub(crate) server: Address,
}

/// All that the rest of the server knows of a face.
#[derive(Clone, Copy)]
pub(crate) struct FaceWants {
    pub(crate) pace: Pace,
    /// It shows the present, not a stream: it wants the lobby, its agenda and earlier chat, and can miss events.
    pub(crate) snapshots: bool,
    /// Its input may be a script, so a command waits until the computer has answered the one before.
    pub(crate) lockstep: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Location {
    Lobby,
    Playing(MatchId),
    Watching(MatchId),
}

pub(super) struct OnlineSession {
    pub(super) info: SessionInfo,
    pub(super) player: PlayerId,
    pub(super) at: Location,
    pub(super) follows: bool,
    /// How many lines of the lobby's chat had been said when it last left the lobby.
    pub(super) heard: u64,
}

/// One player, however many times connected.
pub(super) struct OnlinePlayer {
    pub(super) identity: Arc<Identity>,
    /// Held by whoever changes the identity, so that the store and the lobby get changes in the same order.
    pub(super) editing: Arc<Mutex<()>>,
    /// A guest's history. Oldest first.
    pub(super) guest_results: Vec<GuestResult>,
    /// Oldest first.
    sessions: Vec<SessionId>,
}

/// A name that a session is trying for.
pub(super) struct NameHold {
    pub(super) key: String,
    pub(super) for_guest: bool,
}

impl Location {
    pub(super) fn table(self) -> Option<MatchId> {
        match self {
            Self::Lobby => None,
            Self::Playing(id) | Self::Watching(id) => Some(id),
        }
    }
}

impl OnlineSession {
    /// Whether the table of this match of the player's sends it events.
    pub(super) fn attends(&self, id: MatchId) -> bool {
        self.follows || self.at == Location::Playing(id)
    }
}

fn not_signed_in() -> Refusal {
    ErrorCode::Busy.because("You are not signed in.")
}

impl Roster {
    pub(super) fn player_count(&self) -> usize {
        self.players.len()
    }

    pub(super) fn session(&self, session: SessionId) -> Result<&OnlineSession, Refusal> {
        self.sessions.get(&session).ok_or_else(not_signed_in)
    }

    pub(super) fn session_mut(&mut self, session: SessionId) -> Result<&mut OnlineSession, Refusal> {
        let online = self.sessions.get_mut(&session).ok_or_else(not_signed_in)?;
        self.changed.push(online.player.into());
        Ok(online)
    }

    pub(super) fn sessions(&self) -> impl ExactSizeIterator<Item = &OnlineSession> {
        self.sessions.values()
    }

    pub(super) fn sessions_of(
        &self,
        player: PlayerId,
    ) -> impl DoubleEndedIterator<Item = (SessionId, &OnlineSession)> {
        let sessions = self.players.get(&player).into_iter().flat_map(|online| &online.sessions);
        sessions.filter_map(|session| Some((*session, self.sessions.get(session)?)))
    }

    pub(super) fn follows(&self, player: PlayerId) -> bool {
        self.sessions_of(player).any(|(_, online)| online.follows)
    }

    pub(super) fn player(&self, player: PlayerId) -> Option<&OnlinePlayer> {
        self.players.get(&player)
    }

    pub(super) fn identity(&self, session: SessionId) -> Result<&Arc<Identity>, Refusal> {
        Ok(&self.player(self.session(session)?.player).ok_or_else(not_signed_in)?.identity)
    }

    pub(super) fn named(&self, name: &Name) -> Option<&Identity> {
        let player = self.by_name.get(name.set_apart().key()).or(self.by_name.get(name.key()))?;
        Some(&self.player(*player)?.identity)
    }

    pub(super) fn people(&self) -> impl Iterator<Item = &Arc<Person>> {
        self.listed.values()
    }

    pub(super) fn tell(&self, player: PlayerId, event: Event) {
        self.post(player, &SessionMessage::news(event));
    }

    pub(super) fn post(&self, player: PlayerId, message: &SessionMessage) {
        self.sessions_of(player).for_each(|(_, online)| online.info.mailbox.post(message.clone()));
    }

    /// A player who is here already keeps the identity that their other sessions have.
    pub(super) fn add(&mut self, session: SessionId, info: SessionInfo, identity: Identity) -> Arc<Identity> {
        let player = identity.player.id;
        let online = self.players.entry(player).or_insert_with(|| OnlinePlayer {
            identity: Arc::new(identity),
            editing: Arc::default(),
            guest_results: Vec::new(),
            sessions: Vec::new(),
        });
        online.sessions.push(session);
        self.sessions
            .insert(session, OnlineSession { info, player, at: Location::Lobby, follows: false, heard: 0 });
        self.holds.remove(&session);
        self.changed.push(player.into());
        self.arrived.push(session);
        Arc::clone(&online.identity)
    }

    pub(super) fn remove(&mut self, session: SessionId) -> Option<OnlineSession> {
        self.holds.remove(&session);
        let gone = self.sessions.remove(&session)?;
        self.changed.push(gone.player.into());
        let online = self.players.get_mut(&gone.player)?;
        online.sessions.retain(|other| *other != session);
        if online.sessions.is_empty() {
            self.unlist(gone.player);
            self.players.remove(&gone.player);
        }
        Some(gone)
    }

    pub(super) fn add_guest_result(&mut self, guest: PlayerId, result: GuestResult) {
        let Some(results) = self.players.get_mut(&guest).map(|online| &mut online.guest_results) else {
            return;
        };
        results.retain(|earlier| *earlier != result);
        results.drain(..results.len().saturating_sub(GUEST_RESULTS - 1));
        results.push(result);
    }

    /// Changes an identity, and sends it to the player's sessions.
    pub(super) fn edit(&mut self, player: PlayerId, edit: impl FnOnce(&mut Identity)) {
        // The name may change, so the next flush lists them afresh.
        self.unlist(player);
        let Some(online) = self.players.get_mut(&player) else { return };
        edit(Arc::make_mut(&mut online.identity));
        let message = SessionMessage::Identity(Arc::clone(&online.identity));
        self.post(player, &message);
        self.changed.push(player.into());
    }

    fn unlist(&mut self, player: PlayerId) {
        let Some(online) = self.players.get(&player) else { return };
        let name = &online.identity.player.name;
        // Two players can swap names in the store before the lobby has heard of both changes.
        if self.by_name.get(name.key()) == Some(&player) {
            self.by_name.remove(name.key());
        }
        let spelling: String = name.spelling().collect();
        if self.listed.get(&spelling).is_some_and(|person| person.player.id == player) {
            self.listed.remove(&spelling);
        }
    }

    /// Brings the player's row up to date. Says whether it has changed, or may have gone.
    pub(super) fn list(&mut self, player: PlayerId, activity: Activity) -> bool {
        let Some(online) = self.players.get(&player) else { return true };
        let person = Person { player: online.identity.player.clone(), activity };
        let spelling: String = person.player.name.spelling().collect();
        let changed = self.listed.get(&spelling).is_none_or(|listed| **listed != person);
        if changed {
            self.by_name.insert(person.player.name.key().to_owned(), player);
            self.listed.insert(spelling, Arc::new(person));
        }
        changed
    }

    /// Between two accounts the store decides; the lobby settles only what involves a guest.
    pub(super) fn hold_name(&mut self, session: SessionId, hold: NameHold) -> bool {
        let asker = self.sessions.get(&session).map(|online| online.player);
        let bearer = self.by_name.get(&hold.key).copied().filter(|id| Some(*id) != asker);
        let mut rivals = self.holds.iter().filter(|(holder, it)| **holder != session && it.key == hold.key);
        let taken = bearer.is_some_and(|id| hold.for_guest || id.is_guest())
            || rivals.any(|(_, rival)| hold.for_guest || rival.for_guest);
        if !taken {
            self.holds.insert(session, hold);
        }
        !taken
    }

    pub(super) fn release_name(&mut self, session: SessionId) {
        self.holds.remove(&session);
    }
}
