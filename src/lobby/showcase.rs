//! What the lobby shows of other people's matches: the board of the best one, and the latest results.

use std::collections::VecDeque;
use std::sync::Arc;

use super::open_matches::OpenMatch;
use crate::protocol::{MatchId, Name, Outcome, PlayerId, RecentResult, TableState};

const RESULTS_KEPT: usize = 5;

#[derive(Default)]
pub(super) struct Showcase {
    /// The last state that a table was asked for. Its match may no longer be the best.
    position: Option<Arc<TableState>>,
    /// Newest first.
    results: VecDeque<ShownResult>,
}

struct ShownResult {
    result: Arc<RecentResult>,
    /// By seat: the player whose own name the seat bears.
    players: Vec<Option<PlayerId>>,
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
    pub(super) fn record(&mut self, ended: &OpenMatch, outcome: Outcome) -> bool {
        let setup = &ended.setup;
        if !outcome.counted || !setup.terms.is_public() {
            return false;
        }
        let seats = setup.seats.iter().map(|seat| seat.info()).collect();
        let result = Arc::new(RecentResult { id: setup.id, terms: setup.terms, seats, outcome });
        let players =
            setup.seats.iter().map(|seat| ended.player_of(seat.owner).filter(|_| !seat.local)).collect();
        self.results.truncate(RESULTS_KEPT - 1);
        self.results.push_front(ShownResult { result, players });
        true
    }

    /// Without a name, the player's results are dropped. The board may bear the old name, so it is dropped too.
    pub(super) fn rename(&mut self, player: PlayerId, name: Option<&Name>) {
        self.position = None;
        let Some(name) = name else {
            return self.results.retain(|shown| !shown.players.contains(&Some(player)));
        };
        for shown in &mut self.results {
            if let Some(seat) = shown.players.iter().position(|seated| *seated == Some(player)) {
                Arc::make_mut(&mut shown.result).seats[seat].name = name.clone();
            }
        }
    }

    pub(super) fn results(&self) -> Vec<Arc<RecentResult>> {
        self.results.iter().map(|shown| Arc::clone(&shown.result)).collect()
    }
}
