//! The tables at which a session is present through `follow`, without sitting there.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::protocol::MatchId;
use crate::table::Place;

/// A finished match stays followed, for the sake of a rematch, until this many have finished after it.
const FINISHED_FOLLOWED: usize = 8;

/// How many endings are remembered, so that a state which was owed does not bring one a second time.
const ENDINGS_REMEMBERED: usize = 1024;

#[derive(Default)]
pub(super) struct Following {
    places: Vec<Arc<Place>>,
    /// The followed matches that are over, oldest first.
    finished: VecDeque<MatchId>,
    /// The matches whose end the session has been told of, oldest first.
    ended: VecDeque<MatchId>,
    /// The matches whose current state the session has yet to be sent, each listed once.
    owed: VecDeque<MatchId>,
    /// The last table command named its match, so the input comes from a bot and not from a script.
    pub(super) names_its_matches: bool,
}

impl Following {
    pub(super) fn places(&self) -> &[Arc<Place>] {
        &self.places
    }

    pub(super) fn add(&mut self, place: Arc<Place>) {
        self.remove(place.match_id());
        self.places.push(place);
    }

    /// Leaves the match's table.
    pub(super) fn remove(&mut self, id: MatchId) {
        self.places.extract_if(.., |place| place.match_id() == id).for_each(Place::leave);
        self.finished.retain(|finished| *finished != id);
    }

    pub(super) fn is_finished(&self, id: MatchId) -> bool {
        self.finished.contains(&id)
    }

    pub(super) fn knows_of_end(&self, id: MatchId) -> bool {
        self.ended.contains(&id)
    }

    pub(super) fn note_finished(&mut self, id: MatchId) {
        self.owed.retain(|owed| *owed != id);
        if !self.knows_of_end(id) {
            self.ended.drain(..self.ended.len().saturating_sub(ENDINGS_REMEMBERED - 1));
            self.ended.push_back(id);
        }
        if !self.is_finished(id) {
            self.finished.push_back(id);
        }
        if self.finished.len() > FINISHED_FOLLOWED
            && let Some(oldest) = self.finished.pop_front()
        {
            self.remove(oldest);
        }
    }

    /// Owes the session a state of each of the player's `unfinished` matches, and of each followed match whose end
    /// it has not heard of. A match that is owed already keeps its place in the queue, so none can starve.
    pub(super) fn owe_states(&mut self, unfinished: Vec<MatchId>) {
        let followed = self.places.iter().map(|place| place.match_id());
        for id in unfinished.into_iter().chain(followed) {
            if !self.owed.contains(&id) && !self.ended.contains(&id) {
                self.owed.push_back(id);
            }
        }
    }

    pub(super) fn next_owed(&mut self) -> Option<MatchId> {
        self.owed.pop_front()
    }
}
