//! Choosing an opponent for a player who wants a quick match.

use std::time::Duration;

use super::pending_match::{Participant, PendingMatch};
use super::seeks::Seeker;
use super::whereabouts::RESULT_READING_TIME;
use super::{Walkouts, Whereabouts};
use crate::protocol::{Identity, Rating};

/// The rules of who is paired with whom. [`Seeks`](super::Seeks) keeps the queue.
pub(super) struct QuickPairing<'a> {
    pub(super) whereabouts: Whereabouts<'a>,
    pub(super) walkouts: &'a Walkouts,
}

impl QuickPairing<'_> {
    /// Why a player who has just asked cannot be paired yet, in words for them.
    pub(super) fn reason_to_wait(&self, seeker: &Seeker) -> Option<String> {
        if self.whereabouts.is_in_timed_match(seeker.session, Duration::ZERO) {
            return Some("You get an opponent when this match is over.".to_owned());
        }
        self.walkouts.check(seeker.player).err().map(|refusal| refusal.message)
    }

    /// Whether a player in the queue can be taken to a match now.
    pub(super) fn is_free(&self, seeker: &Seeker) -> bool {
        let starts = self.whereabouts.starts;
        !starts.is_starting(seeker.player)
            && !starts.is_frozen(seeker.player)
            && !self.walkouts.must_wait(seeker.player)
            && !self.whereabouts.is_in_timed_match(seeker.session, RESULT_READING_TIME)
    }

    /// A match with the free candidate whose rating is nearest. Nobody is paired across a block.
    pub(super) fn pair(&self, seeker: &Seeker, candidates: &[Seeker]) -> Option<PendingMatch> {
        let roster = self.whereabouts.roster;
        let own = roster.identity(seeker.session).ok()?;
        let game = seeker.wanted.terms.game;
        let points = |identity: &Identity| identity.player.rating(game).unwrap_or(Rating::UNRATED).points;
        let rating_gap = |candidate: &Seeker| {
            let theirs = roster.identity(candidate.session).ok()?;
            let is_blocked =
                theirs.blocked.contains(&seeker.player) || own.blocked.contains(&candidate.player);
            (!is_blocked).then(|| points(theirs).abs_diff(points(own)))
        };
        let (opponent, _) = candidates
            .iter()
            .filter(|candidate| candidate.suits(seeker) && self.is_free(candidate))
            .filter_map(|candidate| Some((candidate, rating_gap(candidate)?)))
            .min_by_key(|(_, gap)| *gap)?;
        let host = Participant::of(roster, opponent.session).ok()?;
        let joiner = Participant::of(roster, seeker.session).ok()?;
        Some(PendingMatch::quick(seeker.wanted, [host, joiner]))
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::samples::{Visitor, member};
    use super::super::{OpenMatches, Roster, Starts};
    use super::*;
    use crate::games::GameKind;
    use crate::protocol::QuickTerms;

    const GAME: GameKind = GameKind::TicTacToe;

    #[test]
    fn the_nearest_rating_is_chosen_among_those_who_are_free_and_not_blocked() {
        let mut roster = Roster::default();
        let players = [(1, "ann", 1500), (2, "far", 1900), (3, "near", 1400), (4, "nearest", 1510)];
        let seekers = players.map(|(id, name, points)| {
            let mut player = member(id, name);
            player.ratings.push((GAME, Rating { points, provisional: false }));
            let visitor = Visitor::enter(&mut roster, player);
            Seeker { session: visitor.session, player: visitor.id, wanted: QuickTerms::standard(GAME) }
        });
        let [ann, far, near, nearest] = seekers;
        let opponent = |roster: &Roster, starts: &Starts| {
            let whereabouts = Whereabouts { roster, matches: &OpenMatches::default(), starts };
            let pairing = QuickPairing { whereabouts, walkouts: &Walkouts::new(Duration::ZERO) };
            pairing.pair(&ann, &seekers).map(|pending| pending.host_id())
        };

        let mut starts = Starts::default();
        assert_eq!(opponent(&roster, &starts), Some(nearest.player));
        roster.edit(nearest.player, |identity| identity.blocked.push(ann.player));
        assert_eq!(opponent(&roster, &starts), Some(near.player));
        starts.freeze(near.player);
        assert_eq!(opponent(&roster, &starts), Some(far.player));
        starts.freeze(far.player);
        assert_eq!(opponent(&roster, &starts), None);
    }
}
