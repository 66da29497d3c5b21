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
    /// Each item costs as much as redrawing `screens_each` screens.
    pub(crate) fn new(items: &'a [T], screens_each: usize) -> Self {
        Self { chunks: items.chunks(BATCH.div_ceil(screens_each)), has_begun: false }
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
    async fn costly_items_come_in_smaller_batches_and_only_the_gaps_take_time() {
        let start = Instant::now();
        let mut batches = Batches::new(&[(); 5], BATCH / 2);
        let mut given = Vec::new();
        while let Some(batch) = batches.next().await {
            given.push((batch.len(), start.elapsed()));
        }
        assert_eq!(given, [(2, Duration::ZERO), (2, REST), (1, 2 * REST)]);
        assert_eq!(start.elapsed(), 2 * REST);
    }
}
