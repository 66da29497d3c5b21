//! Who was here lately, from where and under what name. It is kept in memory only, for the admins.

use std::collections::VecDeque;
use std::net::IpAddr;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::time::Instant;

use crate::protocol::{Name, PlayerId};

/// The oldest visit is dropped when there are more than this many, or when it is older than this.
const MOST_VISITS: usize = 20_000;
const KEPT_FOR: Duration = Duration::from_hours(24);

/// A visit that has ended, or the part of one that was spent under an earlier name.
#[derive(Clone)]
pub(crate) struct Visit {
    pub(crate) player: PlayerId,
    pub(crate) name: Name,
    pub(crate) address: IpAddr,
}

/// Visits with the time at which each ended, oldest first.
#[derive(Default)]
pub(crate) struct RecentVisitors(Mutex<VecDeque<(Instant, Visit)>>);

impl RecentVisitors {
    pub(crate) fn add(&self, visit: Visit) {
        self.visits().push_back((Instant::now(), visit));
    }

    /// The player's visits, newest first.
    pub(crate) fn visits_of(&self, player: PlayerId) -> Vec<Visit> {
        self.newest_first(|visit| visit.player == player)
    }

    /// The visits of the guests who had this name, newest first.
    pub(crate) fn guests_named(&self, name: &Name) -> Vec<Visit> {
        self.newest_first(|visit| visit.player.is_guest() && visit.name.key() == name.key())
    }

    /// The player who last had this name.
    pub(crate) fn last_named(&self, name: &Name) -> Option<PlayerId> {
        self.visits().iter().rfind(|(_, visit)| visit.name.key() == name.key()).map(|(_, visit)| visit.player)
    }

    pub(crate) fn forget(&self, player: PlayerId) {
        self.visits().retain(|(_, visit)| visit.player != player);
    }

    fn newest_first(&self, is_wanted: impl Fn(&Visit) -> bool) -> Vec<Visit> {
        self.visits().iter().rev().map(|(_, visit)| visit).filter(|visit| is_wanted(visit)).cloned().collect()
    }

    /// Locks the list, and drops what is too old.
    fn visits(&self) -> MutexGuard<'_, VecDeque<(Instant, Visit)>> {
        let mut visits = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        while visits.len() > MOST_VISITS
            || visits.front().is_some_and(|(ended, _)| ended.elapsed() > KEPT_FOR)
        {
            visits.pop_front();
        }
        visits
    }
}
