//! The tables at which a session is present: the one that it sits at, and those that it follows.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::Instant;

use crate::protocol::{Event, MatchId, NoticeKind, OfferKind};
use crate::table::{Place, Seating};

/// Finished matches are still followed, for the sake of a rematch, until this many have finished after them.
const FINISHED_FOLLOWED: usize = 8;
/// A table that fails again this soon is left alone.
const RECOVERY_GAP: Duration = Duration::from_secs(10);

#[derive(Default)]
pub(super) struct Places {
    current: Option<Current>,
    /// `None` until `follow`.
    following: Option<Box<Following>>,
    recoveries: Vec<(MatchId, Instant)>,
}

/// The session's own table, as of the last state that the face was given.
struct Current {
    place: Arc<Place>,
    ply: Option<usize>,
    awaits_computer: bool,
    /// The player has resigned, or the match is over.
    is_out: bool,
    is_over: bool,
    /// Somebody else seated the player, who has begun no command since.
    is_unforeseen: bool,
    /// The offer that waits for the player's answer.
    offer: Option<OfferKind>,
}

#[derive(Default)]
struct Following {
    places: Vec<Arc<Place>>,
    /// Oldest first.
    finished: Vec<MatchId>,
    /// Matches whose state the session is yet to be sent.
    owed: Vec<MatchId>,
    /// The last table command named its match, so the input is a bot's and not a script.
    is_aiming: bool,
}

/// Where the events of a table go.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Attention {
    Current,
    Followed,
    None,
}

impl Places {
    pub(super) fn current(&self) -> Option<&Arc<Place>> {
        self.current.as_ref().map(|current| &current.place)
    }

    pub(super) fn current_id(&self) -> Option<MatchId> {
        self.current().map(|place| place.match_id())
    }

    /// How many moves of the round the face has been given.
    pub(super) fn ply(&self) -> Option<usize> {
        self.current.as_ref()?.ply
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &Arc<Place>> {
        self.current().into_iter().chain(self.following.iter().flat_map(|following| &following.places))
    }

    pub(super) fn get(&self, id: MatchId) -> Option<&Arc<Place>> {
        self.all().find(|place| place.match_id() == id)
    }

    pub(super) fn attention(&self, id: MatchId) -> Attention {
        match self.get(id) {
            Some(_) if self.current_id() == Some(id) => Attention::Current,
            Some(_) => Attention::Followed,
            None => Attention::None,
        }
    }

    /// A script's next line must wait for the computer's reply. A bot's other matches must not.
    pub(super) fn awaits_computer(&self) -> bool {
        self.current.as_ref().is_some_and(|it| it.awaits_computer)
            && !self.following.as_ref().is_some_and(|it| it.is_aiming)
    }

    pub(super) fn set_aiming(&mut self, is_aiming: bool) {
        if let Some(following) = &mut self.following {
            following.is_aiming = is_aiming;
        }
    }

    pub(super) fn offer_to_answer(&self) -> Option<OfferKind> {
        self.current.as_ref()?.offer
    }

    /// The player has a seat at this table, in a match that goes on.
    pub(super) fn is_in_play(&self) -> bool {
        self.current.as_ref().is_some_and(|it| it.place.owner.is_some() && !it.is_out)
    }

    pub(super) fn is_at_unfinished_match(&self) -> bool {
        self.current.as_ref().is_some_and(|it| !it.is_over)
    }

    /// The player sits in a timed match against a person.
    pub(super) fn is_on_the_clock(&self) -> bool {
        self.is_in_play() && self.current().is_some_and(|place| place.setup.is_timed_between_people())
    }

    pub(super) fn is_table_unforeseen(&self) -> bool {
        self.current.as_ref().is_some_and(|it| it.is_unforeseen)
    }

    pub(super) fn begin_command(&mut self) {
        if let Some(current) = &mut self.current {
            current.is_unforeseen = false;
        }
    }

    /// Changes tables, unless that would take the player from a timed match against a person unasked, or by a
    /// command that was under way when the match began.
    pub(super) fn sit_down(&mut self, place: Arc<Place>, seating: Seating) -> bool {
        let id = place.match_id();
        let is_unasked = seating == Seating::Brought || (self.is_table_unforeseen() && !self.is_following());
        if is_unasked && self.is_on_the_clock() && self.current_id() != Some(id) {
            self.follow(place);
            return false;
        }
        if let Some(Current { place: old, is_over, .. }) =
            self.current.take_if(|it| it.place.match_id() != id)
        {
            let old_id = old.match_id();
            self.follow(old);
            if is_over {
                self.note_finished(old_id);
            }
        }
        self.set_aiming(false);
        self.unfollow(id);
        self.current = Some(Current {
            place,
            ply: None,
            awaits_computer: false,
            is_out: false,
            is_over: false,
            is_unforeseen: seating == Seating::Brought,
            offer: None,
        });
        true
    }

    /// Says whether the session was at a table. An unfinished match of its own is still followed.
    pub(super) fn stand_up(&mut self) -> bool {
        match self.current.take() {
            Some(Current { place, is_over: true, .. }) => place.leave(),
            Some(Current { place, .. }) => self.follow(place),
            None => return false,
        }
        true
    }

    /// Keeps a place without going to its table, or leaves it if the session follows no such match.
    pub(super) fn follow(&mut self, place: Arc<Place>) {
        if let Some(current) = self.current.as_mut().filter(|it| it.place.match_id() == place.match_id()) {
            current.place = place;
            return;
        }
        self.unfollow(place.match_id());
        match &mut self.following {
            Some(following) if place.owner.is_some() => following.places.push(place),
            _ => place.leave(),
        }
    }

    fn unfollow(&mut self, id: MatchId) {
        let Some(following) = &mut self.following else { return };
        following.places.extract_if(.., |place| place.match_id() == id).for_each(Place::leave);
        following.finished.retain(|finished| *finished != id);
    }

    /// Leaves a followed table for good, if its match is over.
    pub(super) fn leave_if_finished(&mut self, id: MatchId) {
        if self.following.as_ref().is_some_and(|following| following.finished.contains(&id)) {
            self.unfollow(id);
        }
    }

    /// Forgets a table that has failed.
    pub(super) fn forget(&mut self, id: MatchId) {
        self.current.take_if(|current| current.place.match_id() == id);
        self.unfollow(id);
    }

    pub(super) fn is_following(&self) -> bool {
        self.following.is_some()
    }

    /// From now on places are kept, and the states of these matches are owed.
    pub(super) fn start_following(&mut self, mut owed: Vec<MatchId>) {
        owed.reverse();
        self.following.get_or_insert_default().owed = owed;
    }

    pub(super) fn next_owed(&mut self) -> Option<MatchId> {
        self.following.as_mut()?.owed.pop()
    }

    /// Takes note of an event of this table on its way to the face.
    pub(super) fn observe(&mut self, table: MatchId, event: &Event) {
        match (self.current.as_mut().filter(|it| it.place.match_id() == table), event) {
            (Some(current), Event::State(state)) => {
                current.ply = Some(state.view.move_count());
                current.awaits_computer = state.you.is_some() && state.computer_to_move();
                let is_asked =
                    |seats: &[_]| state.is_seated() && !state.yours.iter().any(|it| seats.contains(it));
                current.offer = state.offer.as_ref().filter(|it| is_asked(&it.seats)).map(|it| it.kind);
                current.offer.take_if(|kind| (*kind == OfferKind::Rematch) != state.outcome.is_some());
                current.is_over = state.outcome.is_some();
                current.is_out =
                    current.is_over || state.yours.iter().all(|it| state.seats[it.index()].retired);
            }
            // The reply may be long in coming, and the player must be able to leave.
            (Some(current), Event::Notice(notice)) if notice.kind == NoticeKind::Trouble => {
                current.awaits_computer = false;
            }
            (None, Event::Over { .. }) => self.note_finished(table),
            _ => {}
        }
    }

    fn note_finished(&mut self, id: MatchId) {
        let Some(following) = self.following.as_mut().filter(|it| !it.finished.contains(&id)) else { return };
        following.finished.push(id);
        if following.finished.len() > FINISHED_FOLLOWED {
            let oldest = following.finished[0];
            self.unfollow(oldest);
        }
    }

    /// Whether to go back to a table that has failed.
    pub(super) fn may_recover(&mut self, id: MatchId) -> bool {
        self.recoveries.retain(|(_, at)| at.elapsed() <= RECOVERY_GAP);
        let is_first = self.recoveries.iter().all(|(failed, _)| *failed != id);
        if is_first {
            self.recoveries.push((id, Instant::now()));
        }
        is_first
    }
}
