//! What moderation does to sessions. It changes nothing in the lobby, so it goes through
//! [`Lobby::read`](super::Lobby::read).

use ipnet::IpNet;

use super::LobbyState;
use super::roster::OnlineSession;
use crate::protocol::{NoticeKind, PlayerId, Refusal};
use crate::table::SessionMessage;

pub(crate) enum Kick {
    Player(PlayerId),
    Network(IpNet),
    /// Those there who have no key.
    Guests(IpNet),
    Key(String),
}

impl LobbyState {
    /// Tells sessions to end, without waiting for them, and says how many.
    pub(crate) fn kick(&self, whom: &Kick, reason: &Refusal) -> usize {
        let is_meant = |online: &&OnlineSession| match whom {
            Kick::Player(player) => online.player == *player,
            Kick::Network(network) => network.contains(&online.info.address),
            Kick::Guests(network) => online.info.key.is_none() && network.contains(&online.info.address),
            Kick::Key(key) => online.info.key.as_ref() == Some(key),
        };
        self.roster
            .sessions()
            .filter(is_meant)
            .map(|online| online.info.mailbox.dismiss(reason.clone()))
            .count()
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
