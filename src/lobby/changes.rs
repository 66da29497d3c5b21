//! What the lobby's parts have in common: an index by player, and a note of whom a change affects.

use std::collections::HashMap;

use crate::protocol::{MatchId, PlayerId};

/// A player whose row in the list of who is here, or whose agenda, may be out of date.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Changed {
    pub(super) player: PlayerId,
    /// Set if all that changed is whose turn it is in this match. A session at its table knows that already.
    pub(super) turn_in: Option<MatchId>,
}

impl From<PlayerId> for Changed {
    fn from(player: PlayerId) -> Self {
        Self { player, turn_in: None }
    }
}

/// Each player's matches, oldest first. A player with none has no entry.
#[derive(Default)]
pub(super) struct PlayerIndex(HashMap<PlayerId, Vec<MatchId>>);

impl PlayerIndex {
    pub(super) fn of(&self, player: PlayerId) -> &[MatchId] {
        self.0.get(&player).map_or(&[], Vec::as_slice)
    }

    pub(super) fn add(&mut self, player: PlayerId, id: MatchId) {
        self.0.entry(player).or_default().push(id);
    }

    pub(super) fn remove(&mut self, player: PlayerId, id: MatchId) {
        if let Some(ids) = self.0.get_mut(&player) {
            ids.retain(|other| *other != id);
            if ids.is_empty() {
                self.0.remove(&player);
            }
        }
    }
}
