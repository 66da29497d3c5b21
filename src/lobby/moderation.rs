//! Picking out the sessions that an admin's command applies to.

use std::net::IpAddr;

use ipnet::IpNet;

use super::roster::OnlineSession;
use super::{Roster, SessionInfo};
use crate::mailbox::SessionId;
use crate::protocol::{Name, PlayerId, Refusal};

/// Whether the key with this fingerprint may come in from this address.
type MemberCheck = dyn Fn(&str, IpAddr) -> bool + Send;

/// Which sessions to disconnect.
pub(crate) enum Kick {
    Player(PlayerId),
    Network(IpNet),
    /// The player's sessions, except this one.
    OtherSessions(PlayerId, SessionId),
    /// The sessions of a key, and of the browsers that it has linked.
    Key(String),
    Browser(String),
    /// Guests, and those whose key and address this function rejects.
    NonMembers(Box<MemberCheck>),
}

/// What a kick has done.
pub(crate) struct Kicked {
    /// The player's name for each session that was ended.
    pub(crate) names: Vec<Name>,
    /// How many open tables were closed that had been waiting for their host to connect again.
    pub(crate) waiting_tables: usize,
}

impl Kick {
    /// Tells the sessions to end, without waiting for them. Returns the player's name for each.
    pub(super) fn apply(&self, roster: &Roster, reason: &Refusal) -> Vec<Name> {
        let mut names = Vec::new();
        for online in self.sessions(roster) {
            online.info.mailbox.dismiss(reason.clone());
            names.extend(roster.name_of(online.player));
        }
        names
    }

    /// The player's name for each session that it covers.
    pub(super) fn names(&self, roster: &Roster) -> Vec<Name> {
        self.sessions(roster).filter_map(|online| roster.name_of(online.player)).collect()
    }

    fn sessions<'a>(&'a self, roster: &'a Roster) -> impl Iterator<Item = &'a OnlineSession> {
        let covered = roster
            .sessions_with_ids()
            .filter(|(session, online)| self.covers(*session, online.player, &online.info));
        covered.map(|(_, online)| online)
    }

    pub(super) fn covers(&self, session: SessionId, owner: PlayerId, info: &SessionInfo) -> bool {
        match self {
            Self::Player(player) => owner == *player,
            // Admins are spared, since they may be on the network that they are banning.
            Self::Network(network) => network.contains(&info.address) && !(info.admin)(),
            Self::OtherSessions(player, spared) => owner == *player && session != *spared,
            Self::Key(key) => info.key.as_ref() == Some(key),
            Self::Browser(name) => info.browser.as_ref() == Some(name),
            Self::NonMembers(is_member) => info.key.as_ref().is_none_or(|key| !is_member(key, info.address)),
        }
    }
}
