//! Who is here: players, their sessions and their names.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Arc;

use tokio::sync::Mutex;

use super::changes::Changed;
use super::directory::{Directory, NameHold};
use crate::mailbox::{Mailbox, SessionId};
use crate::protocol::{
    Activity, Address, ErrorCode, Event, Identity, MatchId, Name, Person, PlayerId, Refusal,
};
use crate::table::{Pace, SessionMessage};

/// The players who are online and their sessions, and the way to send them events.
#[derive(Default)]
pub(super) struct Roster {
    sessions: HashMap<SessionId, OnlineSession>,
    players: HashMap<PlayerId, OnlinePlayer>,
    directory: Directory,
    changed: Vec<Changed>,
    /// Sessions that have just come to the lobby. They are shown it once the directory is up to date.
    arrived: Vec<SessionId>,
}

/// What a session tells the lobby of itself.
pub(crate) struct SessionInfo {
    pub(crate) mailbox: Mailbox<SessionMessage>,
    pub(crate) wants: FaceWants,
    /// False for a session that ends as soon as its one query is answered.
    pub(crate) stays: bool,
    pub(crate) address: IpAddr,
    /// The network that its matches count against; `None` if it is exempt.
    pub(crate) network: Option<IpAddr>,
    /// The fingerprint of its key, or of the key that linked its browser; `None` for a guest.
    pub(crate) key: Option<String>,
    /// The name of its browser, if that is linked to the account.
    pub(crate) browser: Option<String>,
    /// Whether it is an admin's. This is asked each time, since the host can change the list.
    pub(crate) admin: Arc<dyn Fn() -> bool + Send + Sync>,
    /// For the `ssh` lines that it is given to share.
    pub(crate) server: Address,
}

/// What a session's interface (the full screen, text or JSON) needs from the rest of the server.
#[derive(Clone, Copy)]
pub(crate) struct FaceWants {
    pub(crate) pace: Pace,
    /// It shows the present state instead of a stream of events. So it wants snapshots of the lobby, its agenda and
    /// earlier chat, and it can recover from missed events.
    pub(crate) snapshots: bool,
    /// Its input may be a script, so a command waits until the computer has answered the one before.
    pub(crate) lockstep: bool,
    /// A person reads it, who may connect again after a lost connection.
    pub(crate) is_read_live: bool,
}

/// Where a session is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Location {
    Lobby,
    Playing(MatchId),
    Watching(MatchId),
}

/// One session, as the lobby knows it.
pub(super) struct OnlineSession {
    pub(super) info: SessionInfo,
    pub(super) player: PlayerId,
    pub(super) at: Location,
    /// It is sent the events of all its player's matches, wherever it is.
    pub(super) follows: bool,
    /// How many lines of the lobby's chat had been said when it last left the lobby.
    pub(super) chat_lines_seen: u64,
}

impl SessionInfo {
    /// Whether somebody sits at the other end, and goes on after their first command.
    pub(super) fn is_person(&self) -> bool {
        self.stays && self.wants.is_read_live
    }
}

/// One player, who may have several sessions.
pub(super) struct OnlinePlayer {
    pub(super) identity: Arc<Identity>,
    /// Held by whoever changes the identity, so that the store and the lobby get changes in the same order.
    pub(super) editing: Arc<Mutex<()>>,
    /// Oldest first.
    sessions: Vec<SessionId>,
}

impl Location {
    pub(super) fn table(self) -> Option<MatchId> {
        match self {
            Self::Lobby => None,
            Self::Playing(id) | Self::Watching(id) => Some(id),
        }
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

    /// Also notes the session's player as changed.
    pub(super) fn session_mut(&mut self, session: SessionId) -> Result<&mut OnlineSession, Refusal> {
        let online = self.sessions.get_mut(&session).ok_or_else(not_signed_in)?;
        self.changed.push(online.player.into());
        Ok(online)
    }

    pub(super) fn sessions(&self) -> impl ExactSizeIterator<Item = &OnlineSession> {
        self.sessions.values()
    }

    pub(super) fn sessions_with_ids(&self) -> impl Iterator<Item = (SessionId, &OnlineSession)> {
        self.sessions.iter().map(|(session, online)| (*session, online))
    }

    /// Oldest first.
    pub(super) fn sessions_of(
        &self,
        player: PlayerId,
    ) -> impl DoubleEndedIterator<Item = (SessionId, &OnlineSession)> {
        let sessions = self.players.get(&player).into_iter().flat_map(|online| &online.sessions);
        sessions.filter_map(|session| Some((*session, self.sessions.get(session)?)))
    }

    /// Whether any session of the player follows their matches.
    pub(super) fn follows(&self, player: PlayerId) -> bool {
        self.sessions_of(player).any(|(_, online)| online.follows)
    }

    /// Whether the table of this match sends its events to any session of the player.
    pub(super) fn attends(&self, player: PlayerId, id: MatchId) -> bool {
        self.sessions_of(player).any(|(_, online)| online.follows || online.at == Location::Playing(id))
    }

    /// The session's player, if a person sits there and not a program.
    pub(super) fn person_at(&self, session: SessionId) -> Option<PlayerId> {
        self.sessions.get(&session).filter(|online| online.info.is_person()).map(|online| online.player)
    }

    pub(super) fn is_online(&self, player: PlayerId) -> bool {
        self.players.contains_key(&player)
    }

    /// Those whom the player has blocked. Empty for a player who is not online.
    pub(super) fn blocked_by(&self, player: PlayerId) -> &[PlayerId] {
        self.player(player).map_or(&[], |online| &online.identity.blocked)
    }

    pub(super) fn name_of(&self, player: PlayerId) -> Option<Name> {
        self.player(player).map(|online| online.identity.player.name.clone())
    }

    pub(super) fn player(&self, player: PlayerId) -> Option<&OnlinePlayer> {
        self.players.get(&player)
    }

    pub(super) fn identity(&self, session: SessionId) -> Result<&Arc<Identity>, Refusal> {
        let player = self.session(session)?.player;
        let online = self.player(player).ok_or_else(not_signed_in)?;
        Ok(&online.identity)
    }

    pub(super) fn named(&self, name: &Name) -> Option<&Identity> {
        let player = self.directory.find(name)?;
        Some(&self.player(player)?.identity)
    }

    pub(super) fn people(&self) -> impl Iterator<Item = &Arc<Person>> {
        self.directory.people()
    }

    /// Sends an event to every session of the player.
    pub(super) fn tell(&self, player: PlayerId, event: Event) {
        self.post(player, &SessionMessage::news(event));
    }

    pub(super) fn post(&self, player: PlayerId, message: &SessionMessage) {
        for (_, online) in self.sessions_of(player) {
            online.info.mailbox.post(message.clone());
        }
    }

    /// Returns the player's identity. One who is online already keeps the identity that their other sessions have.
    pub(super) fn add(&mut self, session: SessionId, info: SessionInfo, identity: Identity) -> Arc<Identity> {
        let player = identity.player.id;
        let online = self.players.entry(player).or_insert_with(|| OnlinePlayer {
            identity: Arc::new(identity),
            editing: Arc::default(),
            sessions: Vec::new(),
        });
        online.sessions.push(session);
        self.sessions.insert(
            session,
            OnlineSession { info, player, at: Location::Lobby, follows: false, chat_lines_seen: 0 },
        );
        self.directory.release(session);
        self.changed.push(player.into());
        self.arrived.push(session);
        Arc::clone(&online.identity)
    }

    /// A player goes offline with their last session.
    pub(super) fn remove(&mut self, session: SessionId) -> Option<OnlineSession> {
        self.directory.release(session);
        let gone = self.sessions.remove(&session)?;
        self.changed.push(gone.player.into());
        let online = self.players.get_mut(&gone.player)?;
        online.sessions.retain(|other| *other != session);
        if online.sessions.is_empty() {
            self.directory.remove(&online.identity.player);
            self.players.remove(&gone.player);
        }
        Some(gone)
    }

    /// The players who are online and have blocked this one.
    pub(super) fn blockers_of(&self, blocked: PlayerId) -> Vec<PlayerId> {
        let blockers = self.players.iter().filter(|(_, online)| online.identity.blocked.contains(&blocked));
        blockers.map(|(player, _)| *player).collect()
    }

    /// Changes an identity, and sends it to the player's sessions.
    pub(super) fn edit(&mut self, player: PlayerId, edit: impl FnOnce(&mut Identity)) {
        let Some(online) = self.players.get_mut(&player) else { return };
        // The name may change, so the row is removed here and added again by the next flush.
        self.directory.remove(&online.identity.player);
        edit(Arc::make_mut(&mut online.identity));
        let message = SessionMessage::Identity(Arc::clone(&online.identity));
        self.post(player, &message);
        self.changed.push(player.into());
    }

    /// Brings the player's row in the directory up to date. Returns whether it has changed, or may have gone.
    pub(super) fn update_directory(&mut self, player: PlayerId, activity: Activity) -> bool {
        let Some(online) = self.players.get(&player) else { return true };
        self.directory.update(Person { player: online.identity.player.clone(), activity })
    }

    /// Reserves a name for the session, and returns whether that succeeded.
    pub(super) fn hold_name(&mut self, session: SessionId, hold: NameHold) -> bool {
        let asker = self.sessions.get(&session).map(|online| online.player);
        self.directory.hold(session, asker, hold)
    }

    pub(super) fn release_name(&mut self, session: SessionId) {
        self.directory.release(session);
    }

    /// Has the next flush show the lobby to this session.
    pub(super) fn mark_arrived(&mut self, session: SessionId) {
        self.arrived.push(session);
    }

    pub(super) fn take_arrived(&mut self) -> Vec<SessionId> {
        std::mem::take(&mut self.arrived)
    }

    /// The players whom changes have affected since the last call.
    pub(super) fn take_changed(&mut self) -> Vec<Changed> {
        std::mem::take(&mut self.changed)
    }
}
