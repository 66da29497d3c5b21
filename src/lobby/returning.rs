//! What is kept for a person whose connection is lost, and where they are led when they connect again.

use std::sync::Arc;
use std::time::Duration;

use super::open_match::{Departure, OpenMatch};
use super::pending_match::{Heir, LostSession};
use super::{LobbyState, Location, SessionInfo};
use crate::mailbox::SessionId;
use crate::protocol::{JoinCode, MatchId, PlayerId};

/// How long an open table waits for its host. A phone drops its connection just when its owner goes to another app to
/// send the link.
const RECONNECT_TIME: Duration = Duration::from_mins(5);
/// A player who lost the connection, or whose match ended, longer ago than this comes back to the lobby.
const RECENTLY: Duration = Duration::from_mins(30);

impl LobbyState {
    /// A person's session has ended. Its open tables go to their newest other one, or else wait a while if the
    /// connection was lost.
    pub(super) fn pass_on_tables(
        &mut self,
        host: PlayerId,
        ended: SessionId,
        info: SessionInfo,
        on_purpose: bool,
    ) {
        let (heir, life) = match self.heir(host, ended) {
            Some(heir) => (Heir::Session(heir), self.open_table_life()),
            None if on_purpose => return,
            None => (Heir::Nobody(Arc::new(LostSession { id: ended, info })), RECONNECT_TIME),
        };
        self.invitations.hand_over_open_tables(host, |from| from == Some(ended), &heir, life);
    }

    /// A person who comes back hosts the tables that waited for them, whatever they came for.
    pub(super) fn adopt_waiting_tables(&mut self, session: SessionId) {
        let Some(host) = self.roster.person_at(session) else { return };
        let life = self.open_table_life();
        self.invitations.hand_over_open_tables(host, |from| from.is_none(), &Heir::Session(session), life);
    }

    /// Takes a person's tables from their other sessions, whose connections may be dead. A program keeps its own.
    pub(super) fn take_over_tables(&mut self, session: SessionId) -> Option<JoinCode> {
        let host = self.roster.person_at(session)?;
        let is_a_persons =
            |from: Option<SessionId>| from.is_some_and(|from| self.roster.person_at(from).is_some());
        let life = self.open_table_life();
        self.invitations.hand_over_open_tables(host, is_a_persons, &Heir::Session(session), life);
        self.tables_hosted_by(session).next()
    }

    /// The codes of the open tables that this person's session hosts.
    pub(crate) fn tables_hosted_by(&self, session: SessionId) -> impl Iterator<Item = JoinCode> {
        let tables =
            self.roster.person_at(session).into_iter().flat_map(|host| self.invitations.pending().of(host));
        tables.filter(move |table| table.host.session == Some(session)).filter_map(|table| table.code)
    }

    /// The codes of all the player's open tables, whether or not the player is here.
    pub(crate) fn open_tables_of(&self, host: PlayerId) -> Vec<JoinCode> {
        let tables = self.invitations.pending().of(host).filter(|table| table.host_id() == host);
        tables.filter_map(|table| table.code).collect()
    }

    /// The codes of the open tables that close if this person's session quits.
    pub(crate) fn tables_closing_with(&self, session: SessionId) -> Vec<JoinCode> {
        let has_heir = self.roster.person_at(session).and_then(|host| self.heir(host, session)).is_some();
        if has_heir { Vec::new() } else { self.tables_hosted_by(session).collect() }
    }

    /// The player's newest other session at which a person sits.
    fn heir(&self, player: PlayerId, of: SessionId) -> Option<SessionId> {
        let mut sessions = self.roster.sessions_of(player).rev();
        sessions
            .find(|(session, online)| *session != of && online.info.is_person())
            .map(|(session, _)| session)
    }

    fn open_table_life(&self) -> Duration {
        self.services.config.get().play.open_table_life()
    }

    /// The match to take a returning player back to: a timed one first, then one at which they have another session,
    /// then the one from which they were last disconnected.
    pub(crate) fn interrupted_match(&self, player: PlayerId) -> Option<MatchId> {
        let now = self.services.store.now();
        let urgency = |open: &OpenMatch| {
            let id = open.setup.id;
            let is_timed = open.setup.terms.clock.is_some();
            let is_seated = self.is_seated_at(player, id);
            // With no departure on record, as after a restart, the player counts as disconnected at the last move.
            let assumed = Departure { at: open.status.last_move, on_purpose: false };
            let departure = open.holder(player)?.departure.unwrap_or(assumed);
            let still_matters = open.status.attended || now - departure.at < RECENTLY;
            let was_disconnected = !departure.on_purpose && still_matters;
            (is_timed || is_seated || was_disconnected).then_some((is_timed, is_seated, departure.at, id))
        };
        let (.., id) = self.matches.of(player).filter_map(urgency).max()?;
        Some(id)
    }

    /// A match that has just ended, that the player did not choose to leave, and at which an opponent may be waiting
    /// for a rematch.
    pub(crate) fn interrupted_result(&self, player: PlayerId) -> Option<MatchId> {
        let is_interrupted = |open: &&OpenMatch| {
            let id = open.setup.id;
            let has_left =
                open.holder(player).and_then(|holder| holder.departure).is_some_and(|it| it.on_purpose);
            let has_program_there = (self.roster.sessions_of(player))
                .any(|(_, online)| online.at == Location::Playing(id) && !online.info.is_person());
            let is_recent = open.ended.is_some_and(|ended| ended.elapsed() < RECENTLY);
            let may_be_repeated = is_recent && open.setup.terms.tournament.is_none();
            may_be_repeated && self.has_opponent_at(player, id) && !has_left && !has_program_there
        };
        self.matches.finished_of(player).filter(is_interrupted).last().map(|open| open.setup.id)
    }

    /// [`Self::interrupted_result`] for the player of a session. A program is never led back to a result.
    pub(crate) fn result_awaiting(&self, session: SessionId) -> Option<MatchId> {
        self.interrupted_result(self.roster.person_at(session)?)
    }

    /// Whether another of the match's players is at its table now.
    pub(crate) fn has_opponent_at(&self, player: PlayerId, id: MatchId) -> bool {
        let mut holders = self.matches.get(id).into_iter().flat_map(|open| &open.holders);
        holders.any(|other| other.player != player && self.is_seated_at(other.player, id))
    }

    fn is_seated_at(&self, player: PlayerId, id: MatchId) -> bool {
        self.roster.sessions_of(player).any(|(_, online)| online.at == Location::Playing(id))
    }
}
