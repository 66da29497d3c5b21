//! Time that a clock is not charged for: the player's round trip, a slow commit, and the server's restart.

use std::time::Duration;

use super::Table;
use crate::games::{MAX_SEATS, Seat};
use crate::scoresheet::{Draft, LogEntry, LogLine, Owner, Uptime};

/// Less than this is not worth an entry in the log.
const LEAST_EXCUSED: Duration = Duration::from_millis(20);
/// How often a wait for the players is stored, so that another crash charges them little of it.
const STORE_WAIT_EVERY: Duration = Duration::from_secs(5);

#[derive(Default)]
pub(super) struct Excuses {
    /// What each seat's moves lose on the way, as of its latest command.
    lag: [Duration; MAX_SEATS],
    restart: Option<RestartWait>,
    /// Pauses that the scoresheet has and the store has not. They go with the next commit.
    pub(super) unstored: Vec<LogLine>,
}

/// After a restart, nobody's clock runs until they are back or the wait is over.
struct RestartWait {
    absent: Vec<Owner>,
    until: Uptime,
    /// The wait has been excused up to here.
    settled: Uptime,
    stored: Uptime,
}

impl Excuses {
    pub(super) fn lag(&self, seat: Seat) -> Duration {
        self.lag[seat.index()]
    }

    /// The end of the wait, if this owner is still waited for.
    pub(super) fn awaits(&self, owner: Owner) -> Option<Uptime> {
        self.restart.as_ref().filter(|wait| wait.absent.contains(&owner)).map(|wait| wait.until)
    }

    /// When the wait for the players next needs attention.
    pub(super) fn due(&self) -> Option<Uptime> {
        self.restart.as_ref().map(|wait| wait.until.min(wait.stored + STORE_WAIT_EVERY))
    }
}

impl Table {
    /// The client cannot choose its round trip, but it can delay its answers, so the host caps it.
    pub(super) fn set_lag(&mut self, owner: Owner, round_trip: Duration) {
        let lag = round_trip.min(Duration::from_millis(self.services.config.get().play.lag_allowance_ms));
        self.sheet.setup.seats_of(owner).for_each(|seat| self.excuses.lag[seat.index()] = lag);
    }

    /// The pause that goes ahead of this seat's move. It never exceeds the time taken, so none is gained.
    pub(super) fn lag_pause(&self, draft: &Draft, seat: Seat, now: Uptime) -> Option<LogEntry> {
        let pause = self.excuses.lag(seat).min(now - draft.sheet.clock_start);
        (draft.sheet.flag_fall().is_some() && pause >= LEAST_EXCUSED).then_some(LogEntry::Pause(pause))
    }

    /// A clock starts when the move is shown, which is when its commit ends.
    pub(super) fn excuse_commit(&mut self, began: Uptime) {
        let took = self.services.store.now() - began;
        if took >= LEAST_EXCUSED {
            self.excuse(took);
        }
    }

    fn excuse(&mut self, time: Duration) {
        let mut draft = Draft::new(&self.sheet, self.services.store.now());
        if self.sheet.flag_fall().is_some() && draft.add(&LogEntry::Pause(time), &mut rand::rng()).is_ok() {
            self.sheet = draft.sheet;
            self.excuses.unstored.append(&mut draft.lines);
        }
    }

    /// Begins the wait, if the match's last entry, made at `last_entry`, is from before this run of the server.
    pub(super) fn wait_after_restart(&mut self, last_entry: Uptime) {
        let store = &self.services.store;
        let setup = &self.sheet.setup;
        let start = store.run_start();
        let until = store.run_start() + self.services.config.get().play.restart_wait();
        if setup.terms.clock.is_some() && self.outcome.is_none() && last_entry <= start && store.now() < until
        {
            let absent = self.sheet.active_people().filter_map(|seat| setup.owner(seat)).collect();
            self.excuses.restart = Some(RestartWait { absent, until, settled: start, stored: start });
        }
    }

    /// When the wait ends, if it is holding the clock of whoever is to move.
    pub(super) fn clock_waits_until(&self) -> Option<Uptime> {
        self.excuses.awaits(self.sheet.setup.owner(self.sheet.turn()?)?)
    }

    /// Excuses the wait so far. It comes before anything that changes who is to move, or who is waited for.
    pub(super) fn settle_wait(&mut self) {
        let holds_clock = self.clock_waits_until().is_some();
        let now = self.services.store.now();
        let Some(wait) = &mut self.excuses.restart else { return };
        let waited = now.min(wait.until) - std::mem::replace(&mut wait.settled, now);
        if holds_clock && !waited.is_zero() {
            self.excuse(waited);
        }
    }

    pub(super) fn stop_waiting_for(&mut self, owner: Owner) {
        self.settle_wait();
        if let Some(wait) = &mut self.excuses.restart {
            wait.absent.retain(|absent| *absent != owner);
        }
    }

    /// Stores the wait so far, and ends it if it is over.
    pub(super) async fn store_wait(&mut self) {
        self.settle_wait();
        let now = self.services.store.now();
        if let Some(wait) = &mut self.excuses.restart {
            wait.stored = now;
        }
        if let Some(wait) = self.excuses.restart.take_if(|wait| wait.until <= now || wait.absent.is_empty()) {
            wait.absent.into_iter().for_each(|owner| self.attendance.count_absence_from(owner, wait.until));
        }
        self.store_excuses().await;
    }

    pub(super) async fn store_excuses(&mut self) {
        if !self.excuses.unstored.is_empty() {
            // A failure stalls the table, which tries again.
            let _ = self.enter_all(&[]).await;
        }
    }
}
