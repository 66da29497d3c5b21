//! What each player is doing, and so whether a new match may take them to its table.

use std::time::Duration;

use super::pending_match::PendingMatch;
use super::roster::OnlineSession;
use super::{Location, OpenMatches, Roster, Starts};
use crate::mailbox::SessionId;
use crate::protocol::{Activity, ErrorCode, PlayerId, Refusal};
use crate::table::Pace;

/// How long a player can look at the end of a timed match before another match takes them away.
pub(super) const RESULT_READING_TIME: Duration = Duration::from_secs(4);

/// Whether a player could start a timed match now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Availability {
    Free,
    Busy,
    Away,
}

/// Answers the questions that need both the sessions and the matches. It changes nothing.
#[derive(Clone, Copy)]
pub(super) struct Whereabouts<'a> {
    pub(super) roster: &'a Roster,
    pub(super) matches: &'a OpenMatches,
    pub(super) starts: &'a Starts,
}

impl<'a> Whereabouts<'a> {
    /// What the player is doing at a table, if they are at one. Playing counts before watching.
    pub(super) fn table_activity(self, player: PlayerId) -> Option<Activity> {
        let game_of = |id| self.matches.get(id).map(|open| open.setup.terms.game);
        let activities = self.roster.sessions_of(player).filter_map(|(_, online)| match online.at {
            Location::Lobby => None,
            Location::Playing(id) => game_of(id).map(Activity::Playing),
            Location::Watching(id) => game_of(id).map(Activity::Watching),
        });
        activities.max_by_key(|activity| matches!(activity, Activity::Playing(_)))
    }

    /// Whether the session is playing people against the clock, or was until less than `grace` ago.
    pub(super) fn is_in_timed_match(self, session: SessionId, grace: Duration) -> bool {
        let Ok(Location::Playing(id)) = self.roster.session(session).map(|online| online.at) else {
            return false;
        };
        let Some(open) = self.matches.get(id) else { return false };
        open.setup.is_timed_between_people() && open.ended.is_none_or(|ended| ended.elapsed() < grace)
    }

    /// Checks that those who agreed earlier are still free to play, now that `asker` has filled the last seat.
    pub(super) fn check_all_can_come(self, pending: &PendingMatch, asker: SessionId) -> Result<(), Refusal> {
        if pending.lasting {
            return Ok(());
        }
        for participant in pending.participants() {
            let Some(session) = participant.session else { continue };
            let follows = self.roster.session(session).is_ok_and(|online| online.follows);
            if session == asker || follows {
                continue;
            }
            let name = &participant.player.name;
            if self.starts.is_starting(participant.player.id) {
                return Err(ErrorCode::Unavailable.because(format!("{name} is starting another match.")));
            }
            // They would stay at their table, and their new clock would run without them.
            if pending.proposal.terms.clock.is_some() && self.is_in_timed_match(session, Duration::ZERO) {
                let why = format!("{name} is in a timed match. Try again when it is over.");
                return Err(ErrorCode::NotYet.because(why));
            }
        }
        Ok(())
    }

    pub(super) fn availability(self, player: PlayerId) -> Availability {
        if self.seatable_sessions(player).next().is_none() {
            Availability::Away
        } else if self.free_session(player).is_some() {
            Availability::Free
        } else {
            Availability::Busy
        }
    }

    /// The player's sessions, newest first, without those that end as soon as their one query is answered.
    pub(super) fn seatable_sessions(
        self,
        player: PlayerId,
    ) -> impl Iterator<Item = (SessionId, &'a OnlineSession)> {
        self.roster.sessions_of(player).rev().filter(|(_, online)| online.info.stays)
    }

    /// The session to seat in a tournament's timed match, unless the player is busy.
    pub(super) fn free_session(self, player: PlayerId) -> Option<SessionId> {
        // A session that follows can play several matches at once, so it is always free.
        if let Some((follower, _)) = self.seatable_sessions(player).find(|(_, online)| online.follows) {
            return Some(follower);
        }
        let (newest, _) = self.seatable_sessions(player).next()?;
        (!self.is_busy(player)).then_some(newest)
    }

    fn is_busy(self, player: PlayerId) -> bool {
        let has_timed_pairing = self.matches.of(player).any(|open| {
            let terms = &open.setup.terms;
            terms.tournament.is_some() && terms.clock.is_some()
        });
        let is_playing_or_reading_result = self.seatable_sessions(player).any(|(session, online)| {
            let is_person = online.info.wants.pace == Pace::Followable;
            self.is_in_timed_match(session, if is_person { RESULT_READING_TIME } else { Duration::ZERO })
        });
        has_timed_pairing || is_playing_or_reading_result || self.starts.is_starting(player)
    }

    /// Whether a match of days may take this session. It takes nobody from a game, nor a person from a result.
    pub(super) fn is_idle(self, online: &OnlineSession) -> bool {
        match online.at.table().and_then(|id| self.matches.get(id)) {
            Some(open) => open.ended.is_some() && online.info.wants.pace == Pace::Brisk,
            None => online.at == Location::Lobby,
        }
    }
}
