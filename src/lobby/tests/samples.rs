//! Players and sessions for the unit tests of the lobby's parts.

use std::sync::Arc;

use crate::lobby::{FaceWants, Roster, SessionInfo};
use crate::mailbox::{Delivery, Inbox, SessionId};
use crate::protocol::{Address, Event, Identity, Name, Player, PlayerId, Settings};
use crate::table::{Pace, SessionMessage};

pub(in crate::lobby) fn player(id: PlayerId, name: &str) -> Player {
    Player {
        id,
        name: Name::trusted(name),
        bot: false,
        ratings: Vec::new(),
        beaten: Default::default(),
        learner: Default::default(),
    }
}

pub(in crate::lobby) fn member(id: i64, name: &str) -> Player {
    player(PlayerId(id), name)
}

pub(in crate::lobby) fn identity(player: Player) -> Identity {
    Identity { player, settings: Settings::default(), blocked: Vec::new() }
}

pub(super) fn session_info(inbox: &Inbox<SessionMessage>, pace: Pace) -> SessionInfo {
    SessionInfo {
        mailbox: inbox.mailbox(),
        wants: FaceWants { pace, snapshots: false, lockstep: true, is_read_live: pace == Pace::Followable },
        stays: true,
        admin: Arc::new(|| false),
        address: [127, 0, 0, 1].into(),
        network: Some([127, 0, 0, 1].into()),
        key: None,
        browser: None,
        server: Address::ssh("localhost", 2222, true),
    }
}

/// A session on a roster that no lobby is running.
pub(in crate::lobby) struct Visitor {
    pub(in crate::lobby) session: SessionId,
    pub(in crate::lobby) id: PlayerId,
    inbox: Inbox<SessionMessage>,
}

impl Visitor {
    pub(in crate::lobby) fn enter(roster: &mut Roster, player: Player) -> Self {
        let visitor = Self { session: SessionId::next(), id: player.id, inbox: Inbox::new() };
        roster.add(visitor.session, session_info(&visitor.inbox, Pace::Brisk), identity(player));
        roster.update_directory(visitor.id, crate::protocol::Activity::Lobby);
        visitor
    }

    /// Those that have been posted since the last call.
    pub(in crate::lobby) fn events(&mut self) -> Vec<Event> {
        let mut all = Vec::new();
        while let Some(Delivery::Message(SessionMessage::Events { events, .. })) = self.inbox.try_next() {
            all.extend_from_slice(&events);
        }
        all
    }
}
