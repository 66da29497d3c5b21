//! Warns a player whose clock is running out, or whose time for a first move is.

use std::time::{Duration, Instant};

use crate::games::MAX_SEATS;
use crate::protocol::{DeadlineKind, MatchId, Name, TableState, words};

/// When each warning comes: at this much time left, or on a short clock at its starting time divided by this.
const WARNINGS: [(Duration, u32); 2] = [(Duration::from_secs(30), 2), (Duration::from_secs(10), 4)];

/// How long before the deadline of a first move its warning comes.
const LAST_CALL: Duration = Duration::from_secs(10);

#[derive(Default)]
pub(super) struct LowTimeWarnings {
    match_id: Option<MatchId>,
    /// The time left at which each warning comes in this match.
    thresholds: [Duration; WARNINGS.len()],
    /// How many of the warnings each seat has had.
    given: [u8; MAX_SEATS],
    running: Option<RunningClock>,
    /// When to warn of the deadline for a first move, and the warning.
    first_move: Option<(Instant, String)>,
}

/// A clock of the player's that is running.
struct RunningClock {
    seat: usize,
    /// Given only in hot seat, where "you" could mean anybody.
    name: Option<Name>,
    started: Instant,
    runs_out: Instant,
}

impl LowTimeWarnings {
    /// Takes note of the clocks in the table's latest state.
    pub(super) fn follow(&mut self, state: &TableState) {
        if self.match_id != Some(state.id) {
            let starting_time =
                Duration::from_secs(state.terms.clock.map_or(0, |clock| clock.seconds.into()));
            let thresholds = WARNINGS.map(|(time_left, divisor)| time_left.min(starting_time / divisor));
            *self = Self { match_id: Some(state.id), thresholds, ..Self::default() };
        }
        self.running = self.own_running_clock(state);
        self.first_move = first_move_warning(state).filter(|(due, _)| *due > Instant::now());
    }

    fn own_running_clock(&mut self, state: &TableState) -> Option<RunningClock> {
        let (seat, started) = state.running?;
        if !state.yours.contains(&seat) || state.outcome.is_some() {
            return None;
        }
        let player = state.seats.get(seat.index())?;
        let time_left = player.time_left?;
        // A warning is repeated only once the clock has climbed to twice its threshold. Otherwise an increment
        // could bring one at every move.
        let still_near = self.thresholds.iter().filter(|threshold| time_left < 2 * **threshold).count();
        let given = self.given.get_mut(seat.index())?;
        *given = (*given).min(still_near as u8);
        let name = (state.yours.len() > 1).then(|| player.info.name.clone());
        Some(RunningClock { seat: seat.index(), name, started, runs_out: started + time_left })
    }

    /// When the next warning is due.
    pub(super) fn next_due(&self) -> Option<Instant> {
        self.clock_due().into_iter().chain(self.first_move.as_ref().map(|(due, _)| *due)).min()
    }

    fn clock_due(&self) -> Option<Instant> {
        let clock = self.running.as_ref()?;
        let threshold = self.thresholds.get(usize::from(self.given[clock.seat]))?;
        let due = clock.runs_out.checked_sub(*threshold).unwrap_or(clock.started);
        Some(due.max(clock.started))
    }

    /// The warning, if one is due.
    pub(super) fn take_due(&mut self, now: Instant) -> Option<String> {
        if let Some((_, warning)) = self.first_move.take_if(|(due, _)| *due <= now) {
            return Some(warning);
        }
        if self.clock_due()? > now {
            return None;
        }
        let clock = self.running.as_ref()?;
        let time_left = clock.runs_out.saturating_duration_since(now);
        self.given[clock.seat] =
            self.thresholds.iter().filter(|threshold| time_left <= **threshold).count() as u8;
        let who = clock.name.as_ref().map_or("You have".to_owned(), |name| format!("{name} has"));
        Some(format!("Time is low. {who} {} left.", words::duration(time_left)))
    }
}

fn first_move_warning(state: &TableState) -> Option<(Instant, String)> {
    let deadline = state.deadline.filter(|it| it.kind == DeadlineKind::FirstMove && state.is_your_turn())?;
    let warning = words::first_move_due(&words::duration(LAST_CALL), &state.terms);
    Some((deadline.at.checked_sub(LAST_CALL)?, warning))
}
