//! Whose turn it is on an engine thread.
//!
//! Moves go before reviews. Within each kind the players take turns, however many jobs each has: a round gives each
//! of them one slice.

use std::collections::{BTreeMap, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::net::IpAddr;

use crate::protocol::PlayerId;

/// Reviews get one slice after this many of moves, so that a busy server still finishes them.
const MOVES_PER_REVIEW: u32 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Priority {
    /// A move or a hint, which holds up a game.
    Move,
    Review,
}

/// The player whose share of the engines' time a job uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Asker(u64);

impl Asker {
    /// A guest can be many guests at no cost, so those of one `network` have one share between them.
    pub(crate) fn player(id: PlayerId, network: Option<IpAddr>) -> Self {
        network.filter(|_| id.is_guest()).map_or_else(|| Self::of(id), Self::of)
    }

    pub(crate) fn of(player: impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        player.hash(&mut hasher);
        Self(hasher.finish())
    }
}

/// The jobs of one priority.
struct Lane<J> {
    /// By their round, and then by arrival.
    jobs: BTreeMap<(u64, u64), J>,
    /// That of the job that was taken last.
    round: u64,
    /// The round of each player's next job, if that is after the present one.
    next_round: HashMap<Asker, u64>,
}

pub(super) struct Queue<J> {
    lanes: [Lane<J>; 2],
    arrivals: u64,
    /// Slices of moves since a review last had one.
    reviews_passed_over: u32,
}

impl<J> Queue<J> {
    pub(super) fn new() -> Self {
        let lane = |()| Lane { jobs: BTreeMap::new(), round: 0, next_round: HashMap::new() };
        Self { lanes: [(); 2].map(lane), arrivals: 0, reviews_passed_over: 0 }
    }

    pub(super) fn waiting(&self, priority: Priority) -> usize {
        self.lanes[priority as usize].jobs.len()
    }

    pub(super) fn len(&self) -> usize {
        self.lanes.iter().map(|lane| lane.jobs.len()).sum()
    }

    /// Queues a job for one slice, in the first round in which its player has none.
    pub(super) fn push(&mut self, priority: Priority, asker: Asker, job: J) {
        let lane = &mut self.lanes[priority as usize];
        let next_round = lane.next_round.entry(asker).or_insert(lane.round);
        self.arrivals += 1;
        lane.jobs.insert((*next_round, self.arrivals), job);
        *next_round += 1;
    }

    pub(super) fn pop(&mut self) -> Option<J> {
        let reviews_wait = self.waiting(Priority::Review) > 0;
        let review_is_due = reviews_wait && self.reviews_passed_over >= MOVES_PER_REVIEW;
        let takes_move = self.waiting(Priority::Move) > 0 && !review_is_due;
        self.reviews_passed_over = if takes_move && reviews_wait { self.reviews_passed_over + 1 } else { 0 };
        let lane = &mut self.lanes[if takes_move { Priority::Move } else { Priority::Review } as usize];
        let ((round, _), job) = lane.jobs.pop_first()?;
        if round > lane.round || lane.jobs.is_empty() {
            // A turn that nobody else wanted is free.
            lane.next_round.retain(|_, next| *next > round && !lane.jobs.is_empty());
        }
        lane.round = round;
        Some(job)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn queue(jobs: &[(Priority, &'static str)]) -> Queue<&'static str> {
        let mut queue = Queue::new();
        jobs.iter().for_each(|&(priority, player)| queue.push(priority, Asker::of(player), player));
        queue
    }

    fn drain(mut queue: Queue<&'static str>) -> Vec<&'static str> {
        std::iter::from_fn(|| queue.pop()).collect()
    }

    #[test]
    fn a_move_goes_before_the_reviews_that_came_first() {
        let jobs = [(Priority::Review, "ann"), (Priority::Review, "bob"), (Priority::Move, "cleo")];
        assert_eq!(drain(queue(&jobs)), ["cleo", "ann", "bob"]);
    }

    #[test]
    fn a_player_with_many_jobs_gets_no_more_turns_than_another() {
        let jobs = ["ann", "ann", "ann", "bob", "cleo", "bob"].map(|player| (Priority::Move, player));
        assert_eq!(drain(queue(&jobs)), ["ann", "bob", "cleo", "ann", "bob", "ann"]);
    }

    #[test]
    fn a_newcomer_goes_before_those_who_have_had_their_turn() {
        let mut queue = queue(&["ann", "bob"].map(|player| (Priority::Move, player)));
        assert_eq!(queue.pop(), Some("ann"));
        for player in ["ann", "cleo"] {
            queue.push(Priority::Move, Asker::of(player), player);
        }
        assert_eq!(drain(queue), ["bob", "cleo", "ann"]);
    }

    #[test]
    fn guests_of_one_network_share_and_accounts_do_not() {
        let asker = |id, network: &str| Asker::player(id, network.parse().ok());
        let home = "192.0.2.1";
        let away = "192.0.2.2";
        assert_eq!(asker(PlayerId(-1), home), asker(PlayerId(-2), home));
        assert_ne!(asker(PlayerId(-1), home), asker(PlayerId(-1), away));
        let account = |id| crate::protocol::PlayerId(id);
        assert_ne!(asker(account(1), home), asker(account(2), home));
        assert_eq!(asker(account(1), home), asker(account(1), away));
    }

    #[test]
    fn moves_cannot_starve_a_review() {
        let mut jobs = vec![(Priority::Move, "ann"); 100];
        jobs.push((Priority::Review, "bob"));
        assert_eq!(drain(queue(&jobs))[MOVES_PER_REVIEW as usize], "bob");
    }
}
