//! The matches that wait for their players, indexed by player, by join code and by deadline.

use std::collections::{BTreeSet, HashMap};

use tokio::time::Instant;

use super::PendingMatch;
use super::changes::{Changed, PlayerIndex};
use crate::protocol::{Challenge, Invitation, JoinCode, MatchId, Name, Pending, PlayerId};

/// To change a pending match, take it out and insert it again. That keeps the indexes correct.
#[derive(Default)]
pub(super) struct PendingMatches {
    all: HashMap<MatchId, PendingMatch>,
    by_player: PlayerIndex,
    by_code: HashMap<JoinCode, MatchId>,
    by_deadline: BTreeSet<(Instant, MatchId)>,
    /// The open tables that everybody is shown. Ordering them by deadline puts the oldest first.
    listed: BTreeSet<(Instant, MatchId)>,
    listing_changed: bool,
    changed: Vec<Changed>,
}

impl PendingMatches {
    pub(super) fn len(&self) -> usize {
        self.all.len()
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &PendingMatch> {
        self.all.values()
    }

    pub(super) fn insert(&mut self, pending: PendingMatch) {
        for player in pending.everybody() {
            self.by_player.add(player, pending.id);
            self.changed.push(player.into());
        }
        self.by_code.extend(pending.code.map(|code| (code, pending.id)));
        self.by_deadline.insert((pending.deadline, pending.id));
        if pending.proposal.listed {
            self.listed.insert((pending.deadline, pending.id));
            self.listing_changed = true;
        }
        self.all.insert(pending.id, pending);
    }

    pub(super) fn take(&mut self, id: MatchId) -> Option<PendingMatch> {
        let pending = self.all.remove(&id)?;
        for player in pending.everybody() {
            self.by_player.remove(player, id);
            self.changed.push(player.into());
        }
        if let Some(code) = pending.code {
            self.by_code.remove(&code);
        }
        self.by_deadline.remove(&(pending.deadline, id));
        self.listing_changed |= self.listed.remove(&(pending.deadline, id));
        Some(pending)
    }

    /// When the next one expires.
    pub(super) fn due(&self) -> Option<Instant> {
        self.by_deadline.first().map(|(at, _)| *at)
    }

    pub(super) fn take_expired(&mut self, now: Instant) -> Option<PendingMatch> {
        let &(deadline, id) = self.by_deadline.first()?;
        if deadline <= now { self.take(id) } else { None }
    }

    pub(super) fn with_code(&self, code: JoinCode) -> Option<&PendingMatch> {
        self.all.get(self.by_code.get(&code)?)
    }

    /// The listed tables, each with its host.
    pub(super) fn challenges(&self) -> impl Iterator<Item = (PlayerId, Challenge)> {
        let listed = self.listed.iter().filter_map(|(_, id)| self.all.get(id));
        listed.filter_map(|pending| Some((pending.host.player.id, pending.challenge()?)))
    }

    /// Those that the player hosts, sits in or is invited to.
    pub(super) fn of(&self, player: PlayerId) -> impl Iterator<Item = &PendingMatch> {
        self.by_player.of(player).iter().filter_map(|id| self.all.get(id))
    }

    pub(super) fn ids_of(&self, player: PlayerId, wanted: impl Fn(&PendingMatch) -> bool) -> Vec<MatchId> {
        self.of(player).filter(|pending| wanted(pending)).map(|pending| pending.id).collect()
    }

    /// Those that the player is invited to, and has not answered.
    pub(super) fn awaiting(&self, player: PlayerId) -> impl Iterator<Item = &PendingMatch> {
        self.of(player).filter(move |pending| pending.awaits(player))
    }

    pub(super) fn invitations_to(&self, player: PlayerId) -> impl Iterator<Item = Invitation> {
        self.awaiting(player).map(PendingMatch::invitation)
    }

    /// Those that the player hosts or has sat down at.
    pub(super) fn agreed_by(&self, player: PlayerId) -> impl Iterator<Item = Pending> {
        self.of(player).filter(move |pending| !pending.awaits(player)).map(PendingMatch::summary)
    }

    /// The opposite invitation to `mine`, if there is one: from the invited player to the host, on the same terms.
    pub(super) fn crossing(&self, mine: &PendingMatch) -> Option<&PendingMatch> {
        let host = mine.host.player.id;
        let other = mine.awaited().next()?.id;
        self.of(host).find(|theirs| {
            let is_same_match = theirs.proposal.terms == mine.proposal.terms
                && theirs.seats.len() == 2
                && mine.seats.len() == 2;
            is_same_match && theirs.host_id() == other && theirs.awaits(host)
        })
    }

    pub(super) fn rename(&mut self, player: PlayerId, name: &Name) {
        for id in self.by_player.of(player) {
            let Some(pending) = self.all.get_mut(id) else { continue };
            pending.rename(player, name);
            self.changed.extend(pending.everybody().map(Changed::from));
            self.listing_changed |= pending.proposal.listed;
        }
    }

    /// The players whom changes have affected since the last call.
    pub(super) fn take_changed(&mut self) -> Vec<Changed> {
        std::mem::take(&mut self.changed)
    }

    /// Whether the listed tables have changed since the last call.
    pub(super) fn take_listing_changed(&mut self) -> bool {
        std::mem::take(&mut self.listing_changed)
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::super::pending_match::Participant;
    use super::super::tests::samples::player;
    use super::*;
    use crate::games::GameKind;
    use crate::protocol::{Player, PlayerId, Proposal, SeatWish, Terms};

    fn ann_invites(other: Player) -> PendingMatch {
        let seats = vec![SeatWish::Me { mark: None }, SeatWish::Invited(other.name.clone())];
        let proposal = Proposal::new(Terms::standard(GameKind::ALL[0]), seats);
        let host = Participant::new(player(PlayerId(1), "ann"), None);
        PendingMatch::new(proposal, host, vec![other])
    }

    #[test]
    fn an_invitation_is_rated_only_between_accounts() {
        assert!(ann_invites(player(PlayerId(2), "bob")).invitation().terms.is_rated());
        assert!(!ann_invites(player(PlayerId(-2), "gus")).invitation().terms.is_rated());
    }

    #[test]
    fn an_expired_invitation_leaves_every_index_and_both_sides_are_noted() {
        let gus = PlayerId(-2);
        let mut all = PendingMatches::default();
        let mut pending = ann_invites(player(gus, "gus"));
        pending.expire_after(Duration::from_secs(60));
        all.insert(pending);
        let due = all.due().unwrap();
        assert!(all.take_expired(due - Duration::from_secs(1)).is_none());
        all.changed.clear();
        assert!(all.take_expired(due).is_some());
        assert_eq!((all.len(), all.of(gus).count(), all.due(), all.changed.len()), (0, 0, None, 2));
    }
}
