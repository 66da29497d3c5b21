//! Pairing those who want a quick match.

use std::time::Duration;

use tokio::sync::oneshot;

use super::conduct::walkout_words;
use super::pending::PendingMatch;
use super::seeks::Seeker;
use super::starting::{NewMatch, RESULT_READING_TIME};
use super::{LobbyState, Step};
use crate::mailbox::SessionId;
use crate::protocol::{Answer, ErrorCode, Identity, QuickTerms, Rating, Refusal, words};

impl LobbyState {
    pub(super) fn quick(&mut self, session: SessionId, wanted: QuickTerms) -> Result<Step, Refusal> {
        self.check_room_for_match(session)?;
        let seeker = Seeker { session, player: self.roster.session(session)?.player, wanted };
        if wanted.rated == Some(true) && seeker.player.is_guest() {
            return Err(ErrorCode::KeyNeeded.because("A rated match needs a key. Leave out --rated."));
        }
        let delay = match self.conduct.pairing_wait(seeker.player) {
            _ if self.is_in_timed_match(session, Duration::ZERO) => {
                Some("You are paired once this match is over.".to_owned())
            }
            wait => wait.map(walkout_words),
        };
        if delay.is_none()
            && let Some(new) = self.pair(seeker, self.seeks.all())
        {
            return Ok(Step::Start(Box::new(NewMatch { asker: Some(session), ..new })));
        }
        self.seeks.add(seeker);
        let terms = words::quick_terms(&wanted);
        let meanwhile = delay.as_deref().unwrap_or("You can play the computer meanwhile.");
        Ok(Step::Answer(Answer::saying(format!("Waiting for somebody to play {terms}. {meanwhile}"))))
    }

    /// Pairs those who could not be paired when they asked.
    pub(super) fn pair_seekers(&mut self) {
        for group in self.seeks.groups() {
            for seeker in &group {
                if self.is_free(seeker)
                    && let Some(new) = self.pair(*seeker, &group)
                {
                    // If it cannot start, both go on waiting.
                    self.start_match(new, oneshot::channel().0);
                }
            }
        }
    }

    fn is_free(&self, seeker: &Seeker) -> bool {
        !self.starts.is_starting(seeker.player)
            && !self.starts.is_frozen(seeker.player)
            && self.conduct.pairing_wait(seeker.player).is_none()
            && !self.is_in_timed_match(seeker.session, RESULT_READING_TIME)
    }

    /// A match with the free seeker whose rating is nearest.
    fn pair(&self, seeker: Seeker, others: &[Seeker]) -> Option<NewMatch> {
        let me = self.roster.identity(seeker.session).ok()?;
        let points =
            |it: &Identity| it.player.rating(seeker.wanted.terms.game).unwrap_or(Rating::UNRATED).points;
        let (other, _) = others
            .iter()
            .filter(|other| other.suits(&seeker) && self.is_free(other))
            .filter_map(|other| Some((other, self.roster.identity(other.session).ok()?)))
            .filter(|(other, it)| !it.blocked.contains(&seeker.player) && !me.blocked.contains(&other.player))
            .min_by_key(|(_, it)| points(it).abs_diff(points(me)))?;
        let pair = [self.participant(other.session).ok()?, self.participant(seeker.session).ok()?];
        Some(self.new_match(&PendingMatch::quick(seeker.wanted, pair), None))
    }
}
