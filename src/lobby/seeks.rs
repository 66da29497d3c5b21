//! The queue of players who wait for a quick match.

use std::collections::BTreeMap;
use std::time::Duration;

use tokio::time::Instant;

use super::changes::Changed;
use crate::games::GameKind;
use crate::mailbox::SessionId;
use crate::protocol::{PlayerId, QuickTerms};

/// Two players who want the same game stay in the queue while one is busy, so pairing is tried again this often.
const RETRY_EVERY: Duration = Duration::from_secs(1);

/// A player who waits for a quick match, in the session that asked for it.
#[derive(Clone, Copy)]
pub(super) struct Seeker {
    pub(super) session: SessionId,
    pub(super) player: PlayerId,
    pub(super) wanted: QuickTerms,
}

impl Seeker {
    /// Whether the two want the same match. A player with a key who names no stakes wants a rated match, but accepts
    /// a casual one with a guest.
    pub(super) fn suits(&self, other: &Self) -> bool {
        let mine = self.wanted.rated;
        let theirs = other.wanted.rated;
        let stakes_agree = if self.player.is_guest() || other.player.is_guest() {
            mine != Some(true) && theirs != Some(true)
        } else {
            mine.unwrap_or(true) == theirs.unwrap_or(true)
        };
        self.player != other.player && self.wanted.terms == other.wanted.terms && stakes_agree
    }
}

/// The queue, and the timer for trying to pair it again.
#[derive(Default)]
pub(super) struct Seeks {
    /// One for each player at most, longest wait first.
    waiting: Vec<Seeker>,
    retry: Option<Instant>,
    changed: Vec<Changed>,
}

impl Seeks {
    pub(super) fn all(&self) -> &[Seeker] {
        &self.waiting
    }

    /// The seekers in groups of two or more who want the same terms. Comparing every pair in the whole queue would
    /// stall a full lobby.
    pub(super) fn groups(&self) -> Vec<Vec<Seeker>> {
        let mut groups = BTreeMap::<_, Vec<Seeker>>::new();
        for seeker in &self.waiting {
            let terms = seeker.wanted.terms;
            let clock = terms.clock.map(|clock| (clock.seconds, clock.increment));
            groups.entry((terms.game.id(), terms.size, clock, terms.days)).or_default().push(*seeker);
        }
        groups.into_values().filter(|group| group.len() > 1).collect()
    }

    pub(super) fn of(&self, player: PlayerId) -> Option<&Seeker> {
        self.waiting.iter().find(|seeker| seeker.player == player)
    }

    /// Puts the seeker at the back of the queue, in place of any earlier seek of theirs.
    pub(super) fn add(&mut self, seeker: Seeker) {
        self.remove(seeker.player);
        self.waiting.push(seeker);
        self.changed.push(seeker.player.into());
        self.plan_retry(Instant::now());
    }

    pub(super) fn remove(&mut self, player: PlayerId) {
        if let Some(index) = self.waiting.iter().position(|seeker| seeker.player == player) {
            self.waiting.remove(index);
            self.changed.push(player.into());
        }
    }

    /// The players whom changes have affected since the last call.
    pub(super) fn take_changed(&mut self) -> Vec<Changed> {
        std::mem::take(&mut self.changed)
    }

    pub(super) fn due(&self) -> Option<Instant> {
        self.retry
    }

    /// Whether it is time to try pairing again. If so, the next try is planned.
    pub(super) fn take_retry(&mut self, now: Instant) -> bool {
        let is_due = self.retry.take_if(|at| *at <= now).is_some();
        if is_due {
            self.plan_retry(now);
        }
        is_due
    }

    /// A retry is needed only while two players want the same game.
    fn plan_retry(&mut self, now: Instant) {
        let wanted_by_two =
            |game| self.waiting.iter().filter(|seeker| seeker.wanted.terms.game == game).nth(1).is_some();
        if GameKind::ALL.iter().copied().any(wanted_by_two) {
            self.retry.get_or_insert(now + RETRY_EVERY);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn seeker(number: u64, game: usize) -> Seeker {
        Seeker {
            session: SessionId::next(),
            player: PlayerId(-(number as i64)),
            wanted: QuickTerms::standard(GameKind::ALL[game]),
        }
    }

    #[test]
    fn pairing_is_tried_again_only_while_two_want_the_same_game() {
        let mut seeks = Seeks::default();
        [seeker(1, 0), seeker(1, 1), seeker(2, 0)].into_iter().for_each(|it| seeks.add(it));
        assert_eq!((seeks.all().len(), seeks.due()), (2, None));

        seeks.add(seeker(3, 0));
        let first = seeks.due().unwrap();
        assert!(!seeks.take_retry(first - RETRY_EVERY) && seeks.take_retry(first));
        seeks.remove(PlayerId(-3));
        assert!(seeks.take_retry(first + RETRY_EVERY));
        assert_eq!(seeks.due(), None);
    }

    #[test]
    fn only_those_who_want_the_same_terms_are_compared() {
        let mut seeks = Seeks::default();
        let mut untimed = seeker(2, 0);
        untimed.wanted.terms.clock = None;
        [seeker(1, 0), untimed, seeker(3, 1), seeker(4, 0)].into_iter().for_each(|it| seeks.add(it));
        let grouped: Vec<_> = seeks.groups().concat().iter().map(|it| it.player).collect();
        assert_eq!(grouped, [1, 4].map(|number: i64| PlayerId(-number)));
    }
}
