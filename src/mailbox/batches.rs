//! The pace at which a crowd is told something. Each screen that is told redraws, and a player's move can wait behind
//! all the redraws of one batch.

use std::slice::Chunks;
use std::time::Duration;

/// Ten screens every millisecond, and up to 1 more for the timer: a few hear at once, and 2,000 within half a second.
pub(super) const BATCH: usize = 10;
pub(super) const REST: Duration = Duration::from_millis(1);

/// Hands out a list a few items at a time, and rests in between.
pub(crate) struct Batches<'a, T> {
    chunks: Chunks<'a, T>,
    has_begun: bool,
}

impl<'a, T> Batches<'a, T> {
    /// For items that each redraw a screen.
    pub(crate) fn of_screens(items: &'a [T]) -> Self {
        Self { chunks: items.chunks(BATCH), has_begun: false }
    }

    /// For items that each cost about as much as a whole batch of screens.
    pub(crate) fn of_one(items: &'a [T]) -> Self {
        Self { chunks: items.chunks(1), has_begun: false }
    }

    pub(crate) async fn next(&mut self) -> Option<&'a [T]> {
        let batch = self.chunks.next()?;
        if std::mem::replace(&mut self.has_begun, true) {
            tokio::time::sleep(REST).await;
        }
        Some(batch)
    }
}

#[cfg(test)]
mod tests {
    use tokio::time::Instant;

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn only_the_gaps_between_batches_take_time() {
        let start = Instant::now();
        let mut batches = Batches::of_screens(&[(); 2 * BATCH + 1]);
        let mut given = Vec::new();
        while let Some(batch) = batches.next().await {
            given.push((batch.len(), start.elapsed()));
        }
        assert_eq!(given, [(BATCH, Duration::ZERO), (BATCH, REST), (1, 2 * REST)]);
        assert_eq!(start.elapsed(), 2 * REST);
    }

    #[tokio::test(start_paused = true)]
    async fn costly_items_come_one_at_a_time() {
        let start = Instant::now();
        let mut batches = Batches::of_one(&['a', 'b']);
        assert_eq!(batches.next().await, Some(&['a'][..]));
        assert_eq!(batches.next().await, Some(&['b'][..]));
        assert_eq!(start.elapsed(), REST);
    }
}
