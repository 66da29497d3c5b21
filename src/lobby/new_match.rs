//! All that is needed to start a match, however its players came together.

use std::sync::Arc;

use super::pending_match::{Participant, PendingMatch};
use super::{Location, Roster};
use crate::mailbox::SessionId;
use crate::pool::Asker;
use crate::protocol::MatchId;
use crate::scoresheet::{Owner, Setup};
use crate::table::{Rematch, Seating, Series, SessionAtTable};

/// A match that is about to start.
pub(super) struct NewMatch {
    /// Its terms, seats, stakes and origin.
    pub(super) setup: Setup,
    pub(super) series: Series,
    /// The sessions to bring to the table, if any. Those of players who hold no seat come to watch.
    pub(super) sessions: Vec<SessionId>,
    /// The session whose command starts it, if any.
    pub(super) asker: Option<SessionId>,
    /// The invitation or open table that it uses up, if there is one with this id.
    pub(super) uses: Option<MatchId>,
}

impl NewMatch {
    /// The match for a pending one whose seats are all taken.
    pub(super) fn from_pending(pending: &PendingMatch, asker: Option<SessionId>, roster: &Roster) -> Self {
        let usual_mark = |player| roster.player(player)?.identity.settings.mark.clone();
        let setup = pending.line_up(usual_mark);
        let has_picked_marks = pending.new_seats(usual_mark).iter().any(|seat| seat.mark.is_some());
        let session_to_bring = |participant: &Participant| {
            if !pending.lasting || participant.session == asker {
                return participant.session;
            }
            // An invitation that was made long ago is no reason to take its host away from another table.
            let in_lobby =
                roster.sessions_of(participant.player.id).filter(|(_, online)| online.at == Location::Lobby);
            in_lobby.map(|(session, _)| session).max_by_key(|session| Some(*session) == participant.session)
        };
        Self {
            series: Series::new(&setup).with_picked_marks(has_picked_marks),
            setup,
            sessions: pending.participants().filter_map(session_to_bring).collect(),
            asker,
            uses: Some(pending.id),
        }
    }

    /// The rematch that the table of the match `old_id` has asked for.
    pub(super) fn rematch(rematch: Rematch, old_id: MatchId, roster: &Roster) -> Self {
        let Rematch { setup, series, mut sessions, asker } = rematch;
        // Anybody who has gone to another table in the meantime stays there.
        sessions.retain(|&session| {
            let Ok(online) = roster.session(session) else { return false };
            // Include the requester: their location update may still be pending.
            let is_requester = session == asker && !online.follows;
            online.at.table() == Some(old_id) || is_requester
        });
        Self { setup, series, sessions, asker: Some(asker), uses: None }
    }

    /// The sessions that are brought to the table, and then those that follow one of its players' matches.
    pub(super) fn sessions_to_seat(&self, roster: &Roster) -> Vec<SessionAtTable> {
        let mut seated = Vec::new();
        for &session in &self.sessions {
            let seating = if Some(session) == self.asker { Seating::Asked } else { Seating::Brought };
            seated.extend(self.session_at_table(roster, session, seating));
        }
        for player in self.setup.players() {
            for (session, online) in roster.sessions_of(player) {
                if online.follows && !self.sessions.contains(&session) {
                    seated.extend(self.session_at_table(roster, session, Seating::Following));
                }
            }
        }
        seated
    }

    /// `None` if the session has ended.
    fn session_at_table(
        &self,
        roster: &Roster,
        session: SessionId,
        seating: Seating,
    ) -> Option<SessionAtTable> {
        let online = roster.session(session).ok()?;
        let owner = Owner::Account(online.player);
        Some(SessionAtTable {
            session,
            mailbox: online.info.mailbox.clone(),
            identity: Arc::clone(roster.identity(session).ok()?),
            owner: self.setup.seats_of(owner).next().map(|_| owner),
            asker: Asker::player(online.player, online.info.network),
            pace: online.info.wants.pace,
            seating,
        })
    }
}
