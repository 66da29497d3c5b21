//! Picking out the sessions that an admin's command applies to.

use std::net::IpAddr;

use ipnet::IpNet;

use super::Roster;
use super::roster::OnlineSession;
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

    /// The players who would be disconnected, in alphabetical order.
    pub(super) fn names(&self, roster: &Roster) -> Vec<Name> {
        let covered = self.sessions(roster);
        let mut names: Vec<_> = covered.filter_map(|online| roster.name_of(online.player)).collect();
        names.sort_by(|one, other| one.spelling().cmp(other.spelling()));
        names.dedup();
        names
    }

    fn sessions<'a>(&'a self, roster: &'a Roster) -> impl Iterator<Item = &'a OnlineSession> {
        let covered = roster.sessions_with_ids().filter(|(session, online)| self.covers(*session, online));
        covered.map(|(_, online)| online)
    }

    fn covers(&self, session: SessionId, online: &OnlineSession) -> bool {
        let info = &online.info;
        match self {
            Self::Player(player) => online.player == *player,
            // Admins are spared, since they may be on the network that they are banning.
            Self::Network(network) => network.contains(&info.address) && !(info.admin)(),
            Self::OtherSessions(player, spared) => online.player == *player && session != *spared,
            Self::Key(key) => info.key.as_ref() == Some(key),
            Self::Browser(name) => info.browser.as_ref() == Some(name),
            Self::NonMembers(is_member) => info.key.as_ref().is_none_or(|key| !is_member(key, info.address)),
        }
    }
}
