//! One match as the lobby knows it: who may sit in its seats, and what its table last reported.

use std::net::IpAddr;
use std::sync::Arc;

use jiff::Timestamp;
use tokio::time::Instant;

use super::Roster;
use crate::protocol::{Name, OwnMatch, PlayerId, Rating};
use crate::scoresheet::{Owner, Setup, Uptime};
use crate::table::{self, TableHandle, TableServices, TableStatus};

/// An unfinished match, or a finished one that somebody is still at.
pub(super) struct OpenMatch {
    pub(super) setup: Arc<Setup>,
    pub(super) holders: Vec<SeatHolder>,
    pub(super) status: TableStatus,
    /// `None` while the match is asleep.
    pub(super) table: Option<TableHandle>,
    pub(super) ended: Option<Instant>,
    /// The network that it counts against, until it ends.
    pub(super) network: Option<IpAddr>,
    /// Its key in the list of live matches, if it is on it.
    pub(super) live_rank: Option<LiveRank>,
    /// While it is asleep: when its table must be woken for a deadline.
    pub(super) wake_time: Option<Instant>,
}

/// What makes a match worth watching, most important first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct LiveRank {
    pub(super) between_people: bool,
    pub(super) lowest_rating: i32,
    pub(super) spectators: usize,
}

/// A player who has a seat in the match.
pub(super) struct SeatHolder {
    pub(super) player: PlayerId,
    /// `None` if they have not left since they last sat down.
    pub(super) departure: Option<Departure>,
}

/// How a player last left a table.
#[derive(Clone, Copy)]
pub(super) struct Departure {
    pub(super) at: Uptime,
    pub(super) on_purpose: bool,
}

impl OpenMatch {
    pub(super) fn holder(&self, player: PlayerId) -> Option<&SeatHolder> {
        self.holders.iter().find(|holder| holder.player == player)
    }

    /// `None` if it is not the turn of a player who holds a seat.
    pub(super) fn to_move(&self) -> Option<PlayerId> {
        self.setup.owner(self.status.turn?)?.player()
    }

    /// The player as an owner of seats, if they have any here.
    pub(super) fn owner_of(&self, player: PlayerId) -> Option<Owner> {
        self.holder(player).map(|_| Owner::Account(player))
    }

    /// The names of all the seats but the player's own.
    pub(super) fn opponents_of(&self, player: PlayerId) -> Vec<Name> {
        let own = self.owner_of(player);
        let others = self.setup.seats.iter().filter(|seat| seat.local || Some(seat.owner) != own);
        others.map(|seat| seat.name.clone()).collect()
    }

    /// Whether it belongs on the list of live matches.
    pub(super) fn can_be_watched(&self) -> bool {
        self.status.attended && self.ended.is_none() && self.setup.terms.is_public()
    }

    /// Each seat's name, and its rating if its player is online.
    pub(super) fn names_and_ratings(&self, roster: &Roster) -> impl Iterator<Item = (Name, Option<Rating>)> {
        self.setup.seats.iter().map(|seat| {
            let account = seat.owner.player().filter(|_| !seat.local);
            let online = account.and_then(|player| roster.player(player));
            let rating = online.and_then(|online| online.identity.player.rating(self.setup.terms.game));
            (seat.name.clone(), rating)
        })
    }

    /// The match as a row in this player's list of matches.
    pub(super) fn as_seen_by(&self, player: PlayerId, services: &TableServices) -> OwnMatch {
        let expiry = table::expiry(&self.setup, self.status.last_move, &services.config.get());
        let time_left = expiry - services.store.now();
        OwnMatch {
            deadline: self.setup.terms.days.and_then(|_| Timestamp::now().checked_add(time_left).ok()),
            id: self.setup.id,
            terms: self.setup.terms,
            opponents: self.opponents_of(player),
            your_move: self.to_move() == Some(player),
            solo: self.setup.is_solo(),
        }
    }
}
