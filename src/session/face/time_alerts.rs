//! Alerts that come with the passing of time: a clock or the time for a first move runs low, or a win can be claimed.

use std::time::{Duration, Instant};

use crate::games::MAX_SEATS;
use crate::protocol::{DeadlineKind, MatchId, Name, TableState, words};

/// When each warning comes: at this much time left, or on a short clock at its starting time divided by this.
const WARNINGS: [(Duration, u32); 2] = [(Duration::from_secs(30), 2), (Duration::from_secs(10), 4)];

/// How long before the deadline of a first move its warning comes.
const LAST_CALL: Duration = Duration::from_secs(10);

#[derive(Default)]
pub(super) struct TimeAlerts {
    match_id: Option<MatchId>,
    /// The time left at which each warning comes in this match.
    thresholds: [Duration; WARNINGS.len()],
    /// How many of the warnings each seat has had.
    given: [u8; MAX_SEATS],
    running: Option<RunningClock>,
    /// The alert that does not come from a clock, and when it is due. On the player's turn it can be about their first
    /// move, and on another's about a claim.
    scheduled: Option<(Instant, String)>,
}

/// A clock of the player's that is running.
struct RunningClock {
    seat: usize,
    /// Given only in hot seat, where "you" could mean anybody.
    name: Option<Name>,
    started: Instant,
    runs_out: Instant,
}

impl TimeAlerts {
    /// Takes note of the table's latest state. `how_to_claim` says what the player must press or type for that.
    pub(super) fn follow(&mut self, state: &TableState, how_to_claim: &str) {
        if self.match_id != Some(state.id) {
            let starting_time =
                Duration::from_secs(state.terms.clock.map_or(0, |clock| clock.seconds.into()));
            let thresholds = WARNINGS.map(|(time_left, divisor)| time_left.min(starting_time / divisor));
            *self = Self { match_id: Some(state.id), thresholds, ..Self::default() };
        }
        self.running = self.own_running_clock(state);
        let alert = first_move_warning(state).or_else(|| claim_alert(state, how_to_claim));
        self.scheduled = alert.filter(|(due, _)| *due > Instant::now());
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

    /// When the next alert is due.
    pub(super) fn next_due(&self) -> Option<Instant> {
        self.clock_due().into_iter().chain(self.scheduled.as_ref().map(|(due, _)| *due)).min()
    }

    fn clock_due(&self) -> Option<Instant> {
        let clock = self.running.as_ref()?;
        let threshold = self.thresholds.get(usize::from(self.given[clock.seat]))?;
        let due = clock.runs_out.checked_sub(*threshold).unwrap_or(clock.started);
        Some(due.max(clock.started))
    }

    /// The alert, if one is due.
    pub(super) fn take_due(&mut self, now: Instant) -> Option<String> {
        if let Some((_, alert)) = self.scheduled.take_if(|(due, _)| *due <= now) {
            return Some(alert);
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

fn claim_alert(state: &TableState, how_to_claim: &str) -> Option<(Instant, String)> {
    let (seat, from) = state.your_claim()?;
    Some((from, words::claim_due(state, seat, how_to_claim)))
}
