//! The tables at which a session is present: the one that it sits at, and those that it follows.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::Instant;

use super::following::Following;
use crate::protocol::{Event, MatchId, NoticeKind, OfferKind, TableState};
use crate::table::Place;

/// A table that fails again this soon is not recovered a second time.
const RECOVERY_GAP: Duration = Duration::from_secs(10);

#[derive(Default)]
pub(crate) struct Places {
    current: Option<Current>,
    /// `None` until `follow`.
    following: Option<Box<Following>>,
    /// The tables that have failed lately, and when.
    recoveries: Vec<(MatchId, Instant)>,
}

/// The table at which the session sits, as of the last state that the face was given.
struct Current {
    place: Arc<Place>,
    /// How many moves the round has had. `None` until the first state.
    ply: Option<usize>,
    awaits_computer: bool,
    /// The player has resigned, or the match is over.
    is_out: bool,
    is_over: bool,
    /// The offer that waits for the player's answer.
    offer: Option<OfferKind>,
}

impl Current {
    fn new(place: Arc<Place>) -> Self {
        Self { place, ply: None, awaits_computer: false, is_out: false, is_over: false, offer: None }
    }

    fn update(&mut self, state: &TableState) {
        self.ply = Some(state.view.move_count());
        self.awaits_computer = state.you.is_some() && state.computer_to_move();
        self.is_over = state.outcome.is_some();
        self.is_out = self.is_over || state.yours.iter().all(|seat| state.seats[seat.index()].retired);
        self.offer = offer_to_answer(state);
    }
}

/// The standing offer, if somebody else made it and the player can still accept it.
fn offer_to_answer(state: &TableState) -> Option<OfferKind> {
    let offer = state.offer.as_ref()?;
    let has_agreed = state.yours.iter().any(|seat| offer.seats.contains(seat));
    // A rematch is offered after a match, and everything else during it.
    let is_timely = (offer.kind == OfferKind::Rematch) == state.outcome.is_some();
    (state.is_seated() && !has_agreed && is_timely).then_some(offer.kind)
}

/// What a table is to the session, which decides how its events are shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Attention {
    Current,
    Followed,
    None,
}

impl Places {
    pub(crate) fn current(&self) -> Option<&Arc<Place>> {
        self.current.as_ref().map(|current| &current.place)
    }

    pub(crate) fn current_id(&self) -> Option<MatchId> {
        self.current().map(|place| place.match_id())
    }

    /// How many moves of the round the face has been given.
    pub(crate) fn ply(&self) -> Option<usize> {
        self.current.as_ref()?.ply
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = &Arc<Place>> {
        let followed = self.following.iter().flat_map(|following| following.places());
        self.current().into_iter().chain(followed)
    }

    pub(crate) fn get(&self, id: MatchId) -> Option<&Arc<Place>> {
        self.all().find(|place| place.match_id() == id)
    }

    pub(crate) fn attention(&self, id: MatchId) -> Attention {
        match self.get(id) {
            Some(_) if self.current_id() == Some(id) => Attention::Current,
            Some(_) => Attention::Followed,
            None => Attention::None,
        }
    }

    /// Whether a script's next line must wait for the computer's reply. A bot's does not, since it may be for
    /// another match.
    pub(crate) fn awaits_computer(&self) -> bool {
        let is_bot = self.following.as_ref().is_some_and(|following| following.names_its_matches);
        !is_bot && self.current.as_ref().is_some_and(|current| current.awaits_computer)
    }

    /// Notes whether the last table command named its match.
    pub(crate) fn set_names_its_matches(&mut self, names_its_matches: bool) {
        if let Some(following) = &mut self.following {
            following.names_its_matches = names_its_matches;
        }
    }

    pub(crate) fn offer_to_answer(&self) -> Option<OfferKind> {
        self.current.as_ref()?.offer
    }

    /// Whether the player has a seat at the current table, in a match that goes on.
    pub(crate) fn is_in_play(&self) -> bool {
        self.current.as_ref().is_some_and(|current| current.place.owner.is_some() && !current.is_out)
    }

    pub(crate) fn is_at_unfinished_match(&self) -> bool {
        self.current.as_ref().is_some_and(|current| !current.is_over)
    }

    /// Whether the player sits in a timed match against a person.
    pub(crate) fn is_on_the_clock(&self) -> bool {
        self.is_in_play() && self.current().is_some_and(|place| place.setup.is_timed_between_people())
    }

    /// Makes this the current table. A follower goes on following the one before.
    pub(crate) fn sit_down(&mut self, place: Arc<Place>) {
        let id = place.match_id();
        if let Some(old) = self.current.take_if(|current| current.place.match_id() != id) {
            let old_id = old.place.match_id();
            self.follow(old.place);
            if let Some(following) = self.following.as_mut().filter(|_| old.is_over) {
                following.note_finished(old_id);
            }
        }
        self.set_names_its_matches(false);
        self.unfollow(id);
        self.current = Some(Current::new(place));
    }

    /// Leaves the current table, and says whether there was one. A follower goes on following an unfinished match.
    pub(crate) fn stand_up(&mut self) -> bool {
        match self.current.take() {
            Some(Current { place, is_over: true, .. }) => place.leave(),
            Some(Current { place, .. }) => self.follow(place),
            None => return false,
        }
        true
    }

    /// Leaves the current table if its match is over, which declines a rematch.
    pub(crate) fn leave_result(&mut self) {
        if let Some(current) = self.current.take_if(|current| current.is_over) {
            current.place.leave();
        }
    }

    /// Keeps a place without going to its table. Only a follower can, and only in a match of its own: otherwise the
    /// place is given up.
    pub(crate) fn follow(&mut self, place: Arc<Place>) {
        match (&mut self.current, &mut self.following) {
            (Some(current), _) if current.place.match_id() == place.match_id() => current.place = place,
            (_, Some(following)) if place.owner.is_some() => following.add(place),
            _ => {
                self.unfollow(place.match_id());
                place.leave();
            }
        }
    }

    fn unfollow(&mut self, id: MatchId) {
        if let Some(following) = &mut self.following {
            following.remove(id);
        }
    }

    /// Leaves a followed table for good, if its match is over.
    pub(crate) fn leave_if_finished(&mut self, id: MatchId) {
        if self.following.as_ref().is_some_and(|following| following.is_finished(id)) {
            self.unfollow(id);
        }
    }

    /// Forgets a table that has failed.
    pub(crate) fn forget(&mut self, id: MatchId) {
        self.current.take_if(|current| current.place.match_id() == id);
        self.unfollow(id);
    }

    /// Whether a follower has been told that this match is over.
    pub(crate) fn knows_of_end(&self, id: MatchId) -> bool {
        let is_over_here =
            self.current.as_ref().is_some_and(|current| current.place.match_id() == id && current.is_over);
        self.following.as_ref().is_some_and(|following| is_over_here || following.knows_of_end(id))
    }

    pub(crate) fn is_following(&self) -> bool {
        self.following.is_some()
    }

    /// Makes the session a follower, which is owed the current state of each of its matches.
    pub(crate) fn start_following(&mut self, unfinished: Vec<MatchId>) {
        self.following.get_or_insert_default().owe_states(unfinished);
    }

    /// The next match whose state the session is owed.
    pub(crate) fn next_owed(&mut self) -> Option<MatchId> {
        self.following.as_mut()?.next_owed()
    }

    /// Takes note of a table's event on its way to the face.
    pub(crate) fn observe(&mut self, table: MatchId, event: &Event) {
        let current = self.current.as_mut().filter(|current| current.place.match_id() == table);
        match (current, &mut self.following, event) {
            (Some(current), _, Event::State(state)) => current.update(state),
            // The computer's reply may be long in coming, and the player must be able to leave.
            (Some(current), _, Event::Notice(notice)) if notice.kind == NoticeKind::Trouble => {
                current.awaits_computer = false;
            }
            (None, Some(following), Event::Over { .. }) => following.note_finished(table),
            _ => {}
        }
    }

    /// Whether to go back to a table that has failed.
    pub(crate) fn may_recover(&mut self, id: MatchId) -> bool {
        self.recoveries.retain(|(_, failed_at)| failed_at.elapsed() <= RECOVERY_GAP);
        let is_first_failure = self.recoveries.iter().all(|(failed, _)| *failed != id);
        if is_first_failure {
            self.recoveries.push((id, Instant::now()));
        }
        is_first_failure
    }
}
