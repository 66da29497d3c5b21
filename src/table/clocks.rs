//! Time that a clock is not charged for: a player's network lag, a slow commit, and the wait after a restart.
//!
//! Each credit becomes a `pause` entry in the match's log, so that a replay gives the same clocks.

use std::time::Duration;

use crate::games::{MAX_SEATS, Seat};
use crate::scoresheet::{Draft, LogEntry, LogLine, Owner, Scoresheet, Setup, Uptime};

/// A shorter credit is not worth an entry in the log.
const MIN_CREDIT: Duration = Duration::from_millis(20);
/// How often the wait after a restart is stored, so that another crash charges the players little of it.
const STORE_WAIT_EVERY: Duration = Duration::from_secs(5);

/// Works out the time that is given back to the clocks of one match.
#[derive(Default)]
pub(super) struct ClockCredits {
    /// Each seat's network lag, as of its latest command.
    lag: [Duration; MAX_SEATS],
    restart_wait: Option<RestartWait>,
    /// Pauses that are on the scoresheet but not yet in the store. The next commit includes them.
    unstored: Vec<LogLine>,
}

/// After a restart, a player's clock does not run until they are back or the wait is over.
pub(super) struct RestartWait {
    /// The players who have not come back yet.
    pub(super) absent: Vec<Owner>,
    pub(super) until: Uptime,
    credited_up_to: Uptime,
    last_stored: Uptime,
}

impl ClockCredits {
    pub(super) fn lag(&self, seat: Seat) -> Duration {
        self.lag[seat.index()]
    }

    pub(super) fn set_lag(&mut self, setup: &Setup, owner: Owner, lag: Duration) {
        for seat in setup.seats_of(owner) {
            self.lag[seat.index()] = lag;
        }
    }

    /// The pause to log ahead of this seat's move. It never exceeds the time that the move took, so lag cannot
    /// gain a player time.
    pub(super) fn lag_pause(&self, sheet: &Scoresheet, seat: Seat, now: Uptime) -> Option<LogEntry> {
        let pause = self.lag(seat).min(now - sheet.clock_start);
        let clock_runs = sheet.flag_fall().is_some();
        (clock_runs && pause >= MIN_CREDIT).then_some(LogEntry::Pause(pause))
    }

    /// Credits the time that a commit took, since the next player sees the move only once it is stored.
    pub(super) fn credit_commit(&mut self, sheet: &mut Scoresheet, began: Uptime, now: Uptime) {
        let took = now - began;
        if took >= MIN_CREDIT {
            self.credit(sheet, took, now);
        }
    }

    /// Gives `time` back to the running clock, if there is one.
    fn credit(&mut self, sheet: &mut Scoresheet, time: Duration, now: Uptime) {
        if sheet.flag_fall().is_none() {
            return;
        }
        let mut draft = Draft::new(sheet, now);
        if draft.add(&LogEntry::Pause(time), &mut rand::rng()).is_ok() {
            *sheet = draft.sheet;
            self.unstored.append(&mut draft.lines);
        }
    }

    /// The pauses that the next commit must store ahead of its own entries.
    pub(super) fn unstored(&self) -> &[LogLine] {
        &self.unstored
    }

    pub(super) fn mark_stored(&mut self) {
        self.unstored.clear();
    }

    /// Holds the clock of every person in the match from `start` until they return, and no longer than `until`.
    pub(super) fn begin_restart_wait(&mut self, sheet: &Scoresheet, start: Uptime, until: Uptime) {
        let absent = sheet.active_people().filter_map(|seat| sheet.setup.owner(seat)).collect();
        self.restart_wait = Some(RestartWait { absent, until, credited_up_to: start, last_stored: start });
    }

    /// The end of the restart wait, if this owner has not come back yet.
    pub(super) fn awaited_until(&self, owner: Owner) -> Option<Uptime> {
        let wait = self.restart_wait.as_ref()?;
        wait.absent.contains(&owner).then_some(wait.until)
    }

    /// The end of the restart wait, if it is holding the clock of the seat to move.
    pub(super) fn clock_held_until(&self, sheet: &Scoresheet) -> Option<Uptime> {
        let owner = sheet.setup.owner(sheet.turn()?)?;
        self.awaited_until(owner)
    }

    /// Credits the restart wait up to `now`. Call it before the turn changes, so that the right clock gets the time.
    pub(super) fn credit_restart_wait(&mut self, sheet: &mut Scoresheet, now: Uptime) {
        let holds_clock = self.clock_held_until(sheet).is_some();
        let Some(wait) = &mut self.restart_wait else { return };
        let waited = now.min(wait.until) - wait.credited_up_to;
        wait.credited_up_to = now;
        if holds_clock && !waited.is_zero() {
            self.credit(sheet, waited, now);
        }
    }

    /// Ends the restart wait for one player, whose clock runs from now on.
    pub(super) fn stop_waiting_for(&mut self, sheet: &mut Scoresheet, owner: Owner, now: Uptime) {
        self.credit_restart_wait(sheet, now);
        if let Some(wait) = &mut self.restart_wait {
            wait.absent.retain(|absent| *absent != owner);
        }
    }

    /// When [`Self::advance_restart_wait`] is next due.
    pub(super) fn due(&self) -> Option<Uptime> {
        let wait = self.restart_wait.as_ref()?;
        Some(wait.until.min(wait.last_stored + STORE_WAIT_EVERY))
    }

    /// Credits the restart wait so far, for the caller to commit. Returns the wait if it has just ended.
    pub(super) fn advance_restart_wait(
        &mut self,
        sheet: &mut Scoresheet,
        now: Uptime,
    ) -> Option<RestartWait> {
        self.credit_restart_wait(sheet, now);
        self.restart_wait.as_mut()?.last_stored = now;
        self.restart_wait.take_if(|wait| wait.until <= now || wait.absent.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::{ANN, BOB, at, timed_match};
    use super::*;

    #[test]
    fn lag_is_credited_only_up_to_the_time_that_the_move_took() {
        let sheet = timed_match();
        let mut credits = ClockCredits::default();
        credits.set_lag(&sheet.setup, ANN, Duration::from_millis(300));
        let pause =
            |seat, now| credits.lag_pause(&sheet, Seat::new(seat), Uptime(now)).map(|it| it.to_string());
        assert_eq!(pause(0, 5000).as_deref(), Some("pause 300"));
        assert_eq!(pause(0, 100).as_deref(), Some("pause 100"));
        assert_eq!(pause(0, 10), None);
        assert_eq!(pause(1, 5000), None);
    }

    #[test]
    fn the_restart_wait_holds_a_clock_until_its_player_returns() {
        let mut sheet = timed_match();
        let mut credits = ClockCredits::default();
        credits.begin_restart_wait(&sheet, at(0), at(60));
        credits.stop_waiting_for(&mut sheet, BOB, at(10));
        assert_eq!(credits.clock_held_until(&sheet), Some(at(60)));

        credits.stop_waiting_for(&mut sheet, ANN, at(25));
        credits.credit_restart_wait(&mut sheet, at(40));
        assert_eq!(sheet.clock_start, at(25));
        assert_eq!(credits.unstored().len(), 2);
    }

    #[test]
    fn the_restart_wait_credits_nothing_past_its_end() {
        let mut sheet = timed_match();
        let mut credits = ClockCredits::default();
        credits.begin_restart_wait(&sheet, at(0), at(60));
        assert!(credits.advance_restart_wait(&mut sheet, at(5)).is_none());
        assert_eq!(credits.due(), Some(at(10)));

        let ended = credits.advance_restart_wait(&mut sheet, at(90)).unwrap();
        assert_eq!(ended.absent, [ANN, BOB]);
        assert_eq!(sheet.clock_start, at(60));
        assert_eq!(credits.due(), None);
    }
}
