//! What the lobby shows of other people's matches: the board of the best one, and the latest results.

use std::collections::VecDeque;
use std::sync::Arc;

use super::open_match::OpenMatch;
use crate::protocol::{MatchId, Name, Outcome, PlayerId, RecentResult, TableState};

const RESULTS_KEPT: usize = 5;

/// The featured position and the latest results, for the lobby's snapshots.
#[derive(Default)]
pub(super) struct Showcase {
    /// The position that a table last reported. Its match may not be the best any more.
    position: Option<Arc<TableState>>,
    /// Newest first.
    results: VecDeque<ShownResult>,
}

/// A result, and who played in it, so that it can follow a change of name.
struct ShownResult {
    result: Arc<RecentResult>,
    /// By seat. `None` for the computer, and for somebody at another player's keyboard.
    players: Vec<Option<PlayerId>>,
}

impl Showcase {
    pub(super) fn position_of(&self, id: MatchId) -> Option<&Arc<TableState>> {
        self.position.as_ref().filter(|state| state.id == id)
    }

    /// Returns whether the board looks different from before.
    pub(super) fn set_position(&mut self, state: Arc<TableState>) -> bool {
        let stage = |state: &TableState| (state.round, state.view.move_count(), state.toss.is_some());
        let is_new = self.position_of(state.id).is_none_or(|shown| stage(shown) != stage(&state));
        if is_new {
            self.position = Some(state);
        }
        is_new
    }

    /// Keeps the result if it is public and counts. Returns whether it was kept.
    pub(super) fn add_result(&mut self, ended: &OpenMatch, outcome: Outcome) -> bool {
        let setup = &ended.setup;
        if !outcome.counted || !setup.terms.is_public() {
            return false;
        }
        let seats = setup.seats.iter().map(|seat| seat.info()).collect();
        let result = Arc::new(RecentResult { id: setup.id, terms: setup.terms, seats, outcome });
        let players = setup.seats.iter().map(|seat| seat.owner.player().filter(|_| !seat.local)).collect();
        self.results.truncate(RESULTS_KEPT - 1);
        self.results.push_front(ShownResult { result, players });
        true
    }

    /// Without a name, the player's results are dropped. The board may bear the old name, so it is dropped too.
    pub(super) fn rename(&mut self, player: PlayerId, name: Option<&Name>) {
        self.position = None;
        let Some(name) = name else {
            self.results.retain(|shown| !shown.players.contains(&Some(player)));
            return;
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
