//! What is done as time passes, without anybody asking.

use std::time::Duration;

use super::{Store, rating, reports};

const INTERVAL: Duration = Duration::from_hours(1);

impl Store {
    /// Never returns. The store logs its own failures, and the next round tries again.
    pub(crate) async fn run_maintenance(self) {
        loop {
            while self.tidy().await {}
            tokio::time::sleep(INTERVAL).await;
        }
    }

    /// Does one small batch, so that moves are committed in between. Says whether there may be more.
    pub(crate) async fn tidy(&self) -> bool {
        let batch = self.write(|tx| {
            reports::drop_expired(tx)?;
            Ok(rating::update_idle_standings(tx)?)
        });
        batch.await.unwrap_or(false)
    }
}
