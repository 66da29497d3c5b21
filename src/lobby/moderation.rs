//! What moderation does to sessions. It changes nothing in the lobby, so it goes through
//! [`Lobby::read`](super::Lobby::read).

use std::net::IpAddr;

use ipnet::IpNet;

use super::LobbyState;
use super::roster::OnlineSession;
use crate::protocol::{Name, NoticeKind, PlayerId, Refusal};
use crate::table::SessionMessage;

pub(crate) enum Kick {
    Player(PlayerId),
    Network(IpNet),
    /// Those there who have no key.
    Guests(IpNet),
    Key(String),
    /// Those whose key, at their address, this does not let in.
    NonMembers(Box<dyn Fn(&str, IpAddr) -> bool + Send>),
}

impl Kick {
    fn covers(&self, online: &OnlineSession) -> bool {
        let info = &online.info;
        match self {
            Self::Player(player) => online.player == *player,
            // An admin may well be on the network that they are dealing with.
            Self::Network(network) => network.contains(&info.address) && !(info.admin)(),
            Self::Guests(network) => info.key.is_none() && network.contains(&info.address),
            Self::Key(key) => info.key.as_ref() == Some(key),
            Self::NonMembers(is_member) => info.key.as_ref().is_none_or(|key| !is_member(key, info.address)),
        }
    }
}

impl LobbyState {
    /// Tells sessions to end, without waiting for them, and gives the name of each.
    pub(crate) fn kick(&self, whom: &Kick, reason: &Refusal) -> Vec<Name> {
        let mut names = Vec::new();
        for online in self.roster.sessions().filter(|online| whom.covers(online)) {
            online.info.mailbox.dismiss(reason.clone());
            names.extend(self.name_of(online.player));
        }
        names
    }

    /// The names of the players who are here and whom `whom` means, in the order of a dictionary.
    pub(crate) fn names_covered(&self, whom: &Kick) -> Vec<Name> {
        let covered = self.roster.sessions().filter(|online| whom.covers(online));
        let mut names: Vec<_> = covered.filter_map(|online| self.name_of(online.player)).collect();
        names.sort_by(|one, other| one.spelling().cmp(other.spelling()));
        names.dedup();
        names
    }

    pub(crate) fn tell_admins(&self, text: String) {
        let message = SessionMessage::news(NoticeKind::Announcement.saying(text));
        let admins = self.roster.sessions().filter(|online| online.info.stays && (online.info.admin)());
        admins.for_each(|online| online.info.mailbox.post(message.clone()));
    }

    pub(crate) fn announce(&self, text: String) {
        let message = SessionMessage::news(NoticeKind::Announcement.saying(text));
        self.roster.sessions().for_each(|online| online.info.mailbox.post(message.clone()));
    }
}
