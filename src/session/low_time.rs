//! Warns a player whose clock is running out.

use std::time::{Duration, Instant};

use crate::games::MAX_SEATS;
use crate::protocol::{MatchId, Name, TableState, words};

/// The times left at which a warning comes, and the share of a short clock that stands in for each.
const WARNINGS: [(Duration, u32); 2] = [(Duration::from_secs(30), 2), (Duration::from_secs(10), 4)];

#[derive(Default)]
pub(super) struct LowTime {
    id: Option<MatchId>,
    limits: [Duration; 2],
    /// How many of the warnings each seat has had.
    given: [u8; MAX_SEATS],
    running: Option<RunningClock>,
}

struct RunningClock {
    seat: usize,
    /// Only in hot seat, where "you" would be everybody.
    name: Option<Name>,
    since: Instant,
    ends: Instant,
}

impl LowTime {
    pub(super) fn follow(&mut self, state: &TableState) {
        if self.id != Some(state.id) {
            let start = Duration::from_secs(state.terms.clock.map_or(0, |clock| clock.seconds.into()));
            let limits = WARNINGS.map(|(limit, share)| limit.min(start / share));
            *self = Self { id: Some(state.id), limits, ..Self::default() };
        }
        let own = state.running.filter(|(seat, _)| state.yours.contains(seat) && state.outcome.is_none());
        self.running = own.and_then(|(seat, since)| {
            let held = state.seats.get(seat.index())?;
            let given = self.given.get_mut(seat.index())?;
            let left = held.time_left?;
            // A clock that its increment keeps near a limit is not warned of at every move.
            *given = (*given).min(self.limits.iter().filter(|limit| left < 2 * **limit).count() as u8);
            let name = (state.yours.len() > 1).then(|| held.info.name.clone());
            Some(RunningClock { seat: seat.index(), name, since, ends: since + left })
        });
    }

    pub(super) fn next_at(&self) -> Option<Instant> {
        let clock = self.running.as_ref()?;
        let limit = self.limits.get(usize::from(self.given[clock.seat]))?;
        Some(clock.ends.checked_sub(*limit).map_or(clock.since, |at| at.max(clock.since)))
    }

    /// The warning, if one is due.
    pub(super) fn take(&mut self, now: Instant) -> Option<String> {
        self.next_at().filter(|at| *at <= now)?;
        let clock = self.running.as_ref()?;
        let left = clock.ends.saturating_duration_since(now);
        self.given[clock.seat] = self.limits.iter().filter(|limit| left <= **limit).count() as u8;
        let who = clock.name.as_ref().map_or("You have".to_owned(), |name| format!("{name} has"));
        Some(format!("Time is low. {who} {} left.", words::duration(left)))
    }
}
