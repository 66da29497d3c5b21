//! Pairing those who want a quick match.

use std::time::Duration;

use tokio::sync::oneshot;

use super::pending::PendingMatch;
use super::seeks::Seeker;
use super::starting::{NewMatch, RESULT_READING_TIME};
use super::{LobbyState, Step};
use crate::games::GameKind;
use crate::mailbox::SessionId;
use crate::protocol::{Answer, Identity, Rating, Refusal};

impl LobbyState {
    pub(super) fn quick(&mut self, session: SessionId, game: GameKind) -> Result<Step, Refusal> {
        self.check_room_for_match(session)?;
        let seeker = Seeker { session, player: self.roster.session(session)?.player, game };
        let is_busy = self.is_in_timed_match(session, Duration::ZERO);
        if !is_busy && let Some(new) = self.pair(seeker) {
            return Ok(Step::Start(Box::new(NewMatch { asker: Some(session), ..new })));
        }
        self.seeks.add(seeker);
        let meanwhile = if is_busy {
            "You are paired once this match is over."
        } else {
            "You can play the computer meanwhile."
        };
        Ok(Step::Answer(Answer::saying(format!(
            "Waiting for somebody to play {}. {meanwhile}",
            game.title()
        ))))
    }

    /// Pairs those who could not be paired when they asked.
    pub(super) fn pair_seekers(&mut self) {
        for seeker in self.seeks.all().to_vec() {
            if self.is_free(&seeker)
                && let Some(new) = self.pair(seeker)
            {
                // If it cannot start, both go on waiting.
                self.start_match(new, oneshot::channel().0);
            }
        }
    }

    fn is_free(&self, seeker: &Seeker) -> bool {
        !self.starts.is_starting(seeker.player)
            && !self.starts.is_frozen(seeker.player)
            && !self.is_in_timed_match(seeker.session, RESULT_READING_TIME)
    }

    /// A match with the free seeker whose rating is nearest.
    fn pair(&self, seeker: Seeker) -> Option<NewMatch> {
        let me = self.roster.identity(seeker.session).ok()?;
        let points = |it: &Identity| it.player.rating(seeker.game).unwrap_or(Rating::UNRATED).points;
        let (other, _) = (self.seeks.all().iter())
            .filter(|other| other.game == seeker.game && other.player != seeker.player && self.is_free(other))
            .filter_map(|other| Some((other, self.roster.identity(other.session).ok()?)))
            .filter(|(other, it)| !it.blocked.contains(&seeker.player) && !me.blocked.contains(&other.player))
            .min_by_key(|(_, it)| points(it).abs_diff(points(me)))?;
        let pair = [self.participant(other.session).ok()?, self.participant(seeker.session).ok()?];
        Some(self.new_match(&PendingMatch::quick(seeker.game, pair), None))
    }
}
