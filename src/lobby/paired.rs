//! Starting a match that a tournament has paired.

use std::time::Duration;

use super::open_matches::SeatHolder;
use super::roster::OnlineSession;
use super::starting::{NewMatch, RESULT_READING_TIME};
use super::{LobbyState, Location};
use crate::mailbox::{Reply, SessionId};
use crate::protocol::{Answer, ErrorCode, First, MatchId, Name, NoticeKind, PlayerId, Refusal, Terms};
use crate::scoresheet::{NewSeat, Origin, Owner, Setup, line_up};
use crate::table::{Pace, Series};

pub(crate) struct PairedMatch {
    pub(crate) id: MatchId,
    pub(crate) terms: Terms,
    pub(crate) casual: bool,
    /// The first starts.
    pub(crate) players: [PairedPlayer; 2],
}

pub(crate) struct PairedPlayer {
    pub(crate) owner: Owner,
    pub(crate) name: Name,
    /// `None` for a guest who has yet to come back.
    pub(crate) player: Option<PlayerId>,
    /// The one that entered. Another may be showing the standings to a room.
    pub(crate) session: Option<SessionId>,
}

/// Whether a player could start a timed match now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Availability {
    Free,
    Busy,
    Away,
}

impl LobbyState {
    /// With their present name. `None` if they are not connected.
    pub(crate) fn availability(&self, player: PlayerId) -> Option<(Name, Availability)> {
        let name = self.name_of(player).filter(|_| self.sessions_that_stay(player).next().is_some())?;
        Some((
            name,
            if self.free_session(player).is_some() { Availability::Free } else { Availability::Busy },
        ))
    }

    /// Newest first.
    fn sessions_that_stay(&self, player: PlayerId) -> impl Iterator<Item = (SessionId, &OnlineSession)> {
        self.roster.sessions_of(player).rev().filter(|(_, online)| online.info.stays)
    }

    /// The session to seat in a timed match. One that follows can play several at once.
    fn free_session(&self, player: PlayerId) -> Option<SessionId> {
        let follower = self.sessions_that_stay(player).find(|(_, online)| online.follows);
        let is_reading_or_playing = |(session, online): (SessionId, &OnlineSession)| {
            let grace =
                if online.info.wants.pace == Pace::Followable { RESULT_READING_TIME } else { Duration::ZERO };
            self.is_in_timed_match(session, grace)
        };
        let is_paired = self
            .matches
            .of(player)
            .any(|it| it.setup.terms.tournament.is_some() && it.setup.terms.clock.is_some());
        let is_busy = is_paired
            || self.starts.is_starting(player)
            || self.sessions_that_stay(player).any(is_reading_or_playing);
        follower.or(self.sessions_that_stay(player).next().filter(|_| !is_busy)).map(|(session, _)| session)
    }

    /// A match of days takes nobody from a game, nor from a result that they are looking at.
    fn idle_session(&self, player: PlayerId, only: Option<SessionId>) -> Option<SessionId> {
        let is_idle = |online: &OnlineSession| match online.at.table().and_then(|id| self.matches.get(id)) {
            Some(open) => open.ended.is_some() && online.info.wants.pace == Pace::Brisk,
            None => online.at == Location::Lobby,
        };
        self.sessions_that_stay(player)
            .find(|(session, online)| only.is_none_or(|only| only == *session) && is_idle(online))
            .map(|(session, _)| session)
    }

    pub(super) fn start_paired(&mut self, paired: PairedMatch, reply: Reply<Answer>) {
        match self.paired_match(paired) {
            Ok(new) => self.start_match(new, reply),
            Err(refusal) => self.answer(reply, |_| Err(refusal)),
        }
    }

    fn paired_match(
        &self,
        PairedMatch { id, terms, casual, players }: PairedMatch,
    ) -> Result<NewMatch, Refusal> {
        self.check_room_on_server()?;
        let here = || {
            players
                .iter()
                .filter_map(|it| Some((it.player.filter(|id| self.name_of(*id).is_some())?, it.owner)))
        };
        let seat = |paired: &PairedPlayer| {
            let player = paired.player?;
            let mut here = self.sessions_that_stay(player).map(|(session, _)| session);
            let entered =
                here.find(|it| Some(*it) == paired.session).filter(|_| !self.roster.follows(player));
            match terms.clock {
                Some(_) => self.free_session(player).map(|newest| entered.unwrap_or(newest)),
                None => self.idle_session(player, entered),
            }
        };
        let sessions: Vec<_> = players.iter().filter_map(seat).collect();
        if terms.clock.is_some() && sessions.len() < players.len() {
            return Err(ErrorCode::Unavailable.because("A player is no longer free."));
        }
        let new_seat =
            |it: &PairedPlayer| NewSeat { owner: it.owner, local: false, name: it.name.clone(), mark: None };
        let new_seats = players.iter().map(new_seat).collect();
        let setup = Setup {
            id,
            ..line_up(terms, new_seats, 0, Some(&First::Me), Origin::Tournament, &mut rand::rng())
        };
        let setup = if casual { setup.casual() } else { setup };
        let holders = here().map(|(player, owner)| SeatHolder::new(player, owner)).collect();
        Ok(NewMatch { series: Series::new(&setup), setup, holders, sessions, asker: None, uses: None })
    }

    /// For a player who was not brought to the table.
    pub(super) fn tell_of_pairing(&self, player: PlayerId, id: MatchId) {
        let news = format!("Your next tournament match has started. To play it: resume {id}");
        self.roster.tell(player, NoticeKind::Info.about(id, news));
    }
}
