//! Who was here lately, from where and under what name. It is kept in memory only, for `admin whois`.

use std::collections::VecDeque;
use std::net::IpAddr;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::time::Instant;

use crate::protocol::{Name, PlayerId};

/// Past either, the oldest goes.
const KEPT: usize = 20_000;
const KEPT_FOR: Duration = Duration::from_hours(24);

/// A visit that has ended, or a name that was given up.
#[derive(Clone)]
pub(super) struct Sighting {
    pub(super) player: PlayerId,
    pub(super) name: Name,
    pub(super) address: IpAddr,
}

/// Oldest first.
#[derive(Default)]
pub(super) struct Sightings(Mutex<VecDeque<(Instant, Sighting)>>);

impl Sightings {
    fn recent(&self) -> MutexGuard<'_, VecDeque<(Instant, Sighting)>> {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        while all.len() > KEPT || all.front().is_some_and(|(at, _)| at.elapsed() > KEPT_FOR) {
            all.pop_front();
        }
        all
    }

    pub(super) fn add(&self, sighting: Sighting) {
        self.recent().push_back((Instant::now(), sighting));
    }

    /// Newest first.
    pub(super) fn of(&self, player: PlayerId) -> Vec<Sighting> {
        self.recent().iter().rev().map(|(_, it)| it).filter(|it| it.player == player).cloned().collect()
    }

    /// Newest first.
    pub(super) fn addresses_of_guests(&self, name: &Name) -> Vec<IpAddr> {
        let bore_it = |it: &&Sighting| it.player.is_guest() && it.name.key() == name.key();
        self.recent().iter().rev().map(|(_, it)| it).filter(bore_it).map(|it| it.address).collect()
    }

    pub(super) fn forget(&self, player: PlayerId) {
        self.recent().retain(|(_, sighting)| sighting.player != player);
    }

    pub(super) fn last_bearer(&self, name: &Name) -> Option<PlayerId> {
        self.recent().iter().rfind(|(_, it)| it.name.key() == name.key()).map(|(_, it)| it.player)
    }
}
