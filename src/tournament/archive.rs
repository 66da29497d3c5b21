//! The standings of tournaments that are over, and so have no task.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::tally::Tally;
use super::{Published, publishing};
use crate::protocol::TournamentCode;
use crate::store::{Store, StoreError, StoredTournament};

const KEPT: usize = 4;

/// Keeps the tallies that were counted last, which can no longer change. Names can, so those are read each time.
#[derive(Default)]
pub(super) struct Archive(Mutex<VecDeque<(TournamentCode, Arc<Tally>)>>);

impl Archive {
    pub(super) async fn published(
        &self,
        store: &Store,
        code: TournamentCode,
    ) -> Result<Option<Published>, StoreError> {
        let kept = self.tallies().iter().find(|(kept, _)| *kept == code).map(|(_, tally)| Arc::clone(tally));
        if let Some(tally) = kept {
            let members = store.tournament_members(code).await?;
            return Ok(members.map(|members| publishing::of_stored(&members, &tally)));
        }
        let count = |stored: StoredTournament| {
            let tally = Tally::of(&stored);
            (publishing::of_stored(&stored, &tally), tally)
        };
        let Some((published, tally)) = store.tournament(code, count).await? else { return Ok(None) };
        if published.standings.card.status.is_over() {
            let mut tallies = self.tallies();
            tallies.push_front((code, Arc::new(tally)));
            tallies.truncate(KEPT);
        }
        Ok(Some(published))
    }

    fn tallies(&self) -> MutexGuard<'_, VecDeque<(TournamentCode, Arc<Tally>)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
