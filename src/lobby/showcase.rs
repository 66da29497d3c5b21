//! What the lobby shows of other people's matches: the board of the best one, and the latest results.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::protocol::{MatchId, Outcome, RecentResult, TableState};
use crate::scoresheet::Setup;

const RESULTS_KEPT: usize = 5;

#[derive(Default)]
pub(super) struct Showcase {
    /// The last state that a table was asked for. Its match may no longer be the best.
    position: Option<Arc<TableState>>,
    /// Newest first.
    results: VecDeque<Arc<RecentResult>>,
}

impl Showcase {
    pub(super) fn position_of(&self, id: MatchId) -> Option<&Arc<TableState>> {
        self.position.as_ref().filter(|state| state.id == id)
    }

    /// Says whether the board now looks different.
    pub(super) fn show(&mut self, state: Arc<TableState>) -> bool {
        let stage = |state: &TableState| (state.round, state.view.move_count(), state.toss.is_some());
        let is_new = self.position_of(state.id).is_none_or(|shown| stage(shown) != stage(&state));
        if is_new {
            self.position = Some(state);
        }
        is_new
    }

    /// Says whether the result is one to show.
    pub(super) fn record(&mut self, setup: &Setup, outcome: Outcome) -> bool {
        let is_shown = outcome.counted && !setup.terms.private;
        if is_shown {
            let seats = setup.seats.iter().map(|seat| seat.info()).collect();
            self.results.truncate(RESULTS_KEPT - 1);
            self.results.push_front(Arc::new(RecentResult {
                id: setup.id,
                terms: setup.terms,
                seats,
                outcome,
            }));
        }
        is_shown
    }

    pub(super) fn results(&self) -> Vec<Arc<RecentResult>> {
        self.results.iter().cloned().collect()
    }
}
