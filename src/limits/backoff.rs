//! A wait that doubles each time that somebody does the same unwelcome thing.

use std::hash::Hash;
use std::time::Duration;

use tokio::time::Instant;

use super::REMEMBERED;
use super::bounded_map::BoundedMap;

/// The wait stops doubling here, unless the first is longer.
const LONGEST_WAIT: Duration = Duration::from_secs(10 * 60);
/// Strikes are forgotten this long after the last.
const MEMORY: Duration = Duration::from_secs(60 * 60);

/// Counts strikes against each key, and says how long that key must wait.
pub(crate) struct Backoff<K> {
    /// Strikes that cost no wait.
    free: u32,
    first_wait: Duration,
    strikes: BoundedMap<K, Strikes>,
}

#[derive(Clone, Copy)]
struct Strikes {
    count: u32,
    last: Instant,
}

impl<K: Hash + Eq> Backoff<K> {
    pub(crate) fn new(free: u32, first_wait: Duration) -> Self {
        Self { free, first_wait, strikes: BoundedMap::new(REMEMBERED) }
    }

    pub(crate) fn strike(&mut self, key: K) {
        let recent = self.strikes.get(&key).filter(|strikes| strikes.last.elapsed() < MEMORY);
        let count = recent.map_or(1, |strikes| strikes.count.saturating_add(1));
        self.strikes.set(key, Strikes { count, last: Instant::now() });
    }

    pub(crate) fn forgive(&mut self, key: &K) {
        self.strikes.remove(key);
    }

    /// How much longer they must wait, if at all.
    pub(crate) fn wait(&self, key: &K) -> Option<Duration> {
        let Strikes { count, last } = self.strikes.get(key)?;
        let doublings = count.checked_sub(self.free + 1)?;
        let doubled = self.first_wait.saturating_mul(2_u32.saturating_pow(doublings));
        let whole_wait = doubled.min(LONGEST_WAIT.max(self.first_wait));
        whole_wait.checked_sub(last.elapsed()).filter(|wait| !wait.is_zero())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn the_wait_doubles_up_to_a_limit_and_is_forgotten() {
        let mut backoff = Backoff::new(1, Duration::from_secs(100));
        let waits = [(); 6].map(|()| {
            backoff.strike("ann");
            backoff.wait(&"ann").map(|wait| wait.as_secs())
        });
        assert_eq!(waits, [None, Some(100), Some(200), Some(400), Some(600), Some(600)]);
        assert_eq!(backoff.wait(&"bob"), None);

        tokio::time::advance(MEMORY).await;
        backoff.strike("ann");
        assert_eq!(backoff.wait(&"ann"), None);
    }
}
