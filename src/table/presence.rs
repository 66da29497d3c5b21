//! What a table knows of the people who own its seats: who is away and since when, and who they are.

use std::time::Duration;

use crate::games::Seat;
use crate::limits::Backoff;
use crate::protocol::Player;
use crate::scoresheet::{Owner, Setup, Uptime};

/// How many of one player's arrivals and departures are announced before the rate limit begins.
const FREE_NOTICES: u32 = 5;

/// A person who has a seat and is not at the table.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Absence {
    owner: Owner,
    since: Uptime,
    /// They did not choose to leave, so they may soon be back.
    is_cut_off: bool,
}

impl Absence {
    /// An absence for every person in the match. Those who are not in `known` count as absent from `now`.
    pub(crate) fn all(setup: &Setup, mut known: Vec<Self>, now: Uptime) -> Vec<Self> {
        let people = setup.seats.iter().map(|seat| seat.owner).filter(|owner| owner.is_person());
        for owner in people {
            if known.iter().all(|absence| absence.owner != owner) {
                known.push(Self { owner, since: now, is_cut_off: false });
            }
        }
        known
    }
}

/// Tracks the seats' owners, where [`Attendance`](super::Attendance) tracks sessions. One owner may have several.
pub(super) struct Presence {
    absences: Vec<Absence>,
    /// By seat: its player as last seen at this table, for their rating and their label as a bot.
    last_seen: Vec<Option<Player>>,
    notices: Backoff<Owner>,
}

impl Presence {
    /// Everybody starts absent. `notice_wait` is the first gap between notices once they are rate limited.
    pub(super) fn new(setup: &Setup, absences: Vec<Absence>, now: Uptime, notice_wait: Duration) -> Self {
        Self {
            absences: Absence::all(setup, absences, now),
            last_seen: vec![None; setup.seats.len()],
            notices: Backoff::new(FREE_NOTICES, notice_wait),
        }
    }

    pub(super) fn mark_present(&mut self, owner: Owner) {
        self.absences.retain(|absence| absence.owner != owner);
    }

    /// The owner's last session has left the table.
    pub(super) fn mark_absent(&mut self, owner: Owner, now: Uptime, on_purpose: bool) {
        self.absences.push(Absence { owner, since: now, is_cut_off: !on_purpose });
    }

    /// Whoever is missing as a match starts has not chosen to leave it.
    pub(super) fn expect_absentees(&mut self) {
        self.absences.iter_mut().for_each(|absence| absence.is_cut_off = true);
    }

    /// If the owner is absent, their absence counts from `since` instead.
    pub(super) fn restart_absence(&mut self, owner: Owner, since: Uptime) {
        if let Some(absence) = self.absences.iter_mut().find(|absence| absence.owner == owner) {
            absence.since = since;
        }
    }

    pub(super) fn absences(&self) -> &[Absence] {
        &self.absences
    }

    pub(super) fn absent_since(&self, owner: Owner) -> Option<Uptime> {
        self.absences.iter().find(|absence| absence.owner == owner).map(|absence| absence.since)
    }

    pub(super) fn is_cut_off(&self, owner: Owner) -> bool {
        self.absences.iter().any(|absence| absence.owner == owner && absence.is_cut_off)
    }

    pub(super) fn is_anybody_else_absent(&self, owner: Owner) -> bool {
        self.absences.iter().any(|absence| absence.owner != owner)
    }

    pub(super) fn remember(&mut self, seat: Seat, player: &Player) {
        self.last_seen[seat.index()] = Some(player.clone());
    }

    pub(super) fn last_seen(&self, seat: Seat) -> Option<&Player> {
        self.last_seen[seat.index()].as_ref()
    }

    /// Whether to announce that this owner has come or gone. Somebody who keeps doing so is announced less and less
    /// often; the table's state still shows who is there.
    pub(super) fn allow_notice(&mut self, owner: Owner) -> bool {
        let is_allowed = self.notices.wait(&owner).is_none();
        if is_allowed {
            self.notices.strike(owner);
        }
        is_allowed
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::{ANN, BOB, at, untimed_match};
    use super::*;

    const NOTICE_WAIT: Duration = Duration::from_secs(60);

    #[test]
    fn an_absence_outlasts_the_table_going_to_sleep() {
        let setup = untimed_match().setup;
        let mut presence = Presence::new(&setup, Vec::new(), at(0), NOTICE_WAIT);
        presence.mark_present(ANN);
        presence.restart_absence(ANN, at(5));
        assert_eq!(presence.absent_since(ANN), None);
        assert!(presence.is_anybody_else_absent(ANN) && !presence.is_anybody_else_absent(BOB));

        let woken = Presence::new(&setup, presence.absences().to_vec(), at(100), NOTICE_WAIT);
        assert_eq!(woken.absent_since(BOB), Some(at(0)));
        assert_eq!(woken.absent_since(ANN), Some(at(100)));
    }

    #[tokio::test(start_paused = true)]
    async fn notices_of_coming_and_going_are_rate_limited_for_each_player() {
        let mut presence = Presence::new(&untimed_match().setup, Vec::new(), at(0), NOTICE_WAIT);
        assert_eq!((0..20).filter(|_| presence.allow_notice(ANN)).count(), 6);
        assert!(presence.allow_notice(BOB));
        tokio::time::advance(NOTICE_WAIT).await;
        assert!(presence.allow_notice(ANN));
    }
}
