//! Today's puzzle as the lobby shows it, and how many have solved it.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use tokio::time::Instant;

use crate::learning::{Day, Puzzle, PuzzleId};
use crate::protocol::{DailyPuzzle, words};
use crate::store::{Store, StoreError};

/// The date is looked at no less often than this, in case the machine's has been changed.
const LONGEST_SLEEP: Duration = Duration::from_secs(3600);

pub(super) struct Daily {
    /// The days that had a puzzle when the server started, perhaps by the choice of an earlier release. Any other day
    /// gets the one that this release chooses.
    stored: BTreeMap<Day, PuzzleId>,
    /// The latest day for which the number of solvers is known, and that number.
    solvers: (Day, u32),
    /// The day that it was when the date was last looked at, and when to look again.
    today: Day,
    next_look: Instant,
}

fn next_look(today: Day) -> Instant {
    Instant::now() + words::until(today.plus(1).start()).clamp(Duration::from_secs(1), LONGEST_SLEEP)
}

impl Daily {
    pub(super) async fn load(store: &Store) -> Result<Self, StoreError> {
        let today = Day::today();
        Ok(Self {
            stored: store.daily_puzzles(Day(i32::MIN), Day(i32::MAX)).await?.into_iter().collect(),
            solvers: (today, store.solvers(today).await?),
            today,
            next_look: next_look(today),
        })
    }

    pub(super) fn due(&self) -> Instant {
        self.next_look
    }

    /// Whether another day has begun since the last call.
    pub(super) fn take_new_day(&mut self, now: Instant) -> bool {
        if now < self.next_look {
            return false;
        }
        let before = std::mem::replace(&mut self.today, Day::today());
        self.next_look = next_look(self.today);
        before != self.today
    }

    /// Counts can arrive out of order, so the highest wins. One for another day's puzzle is ignored.
    pub(super) fn update_solvers(&mut self, day: Day, count: u32) {
        if day == Day::today() {
            self.solvers = (day, count.max(self.solvers_on(day)));
        }
    }

    fn solvers_on(&self, day: Day) -> u32 {
        if self.solvers.0 == day { self.solvers.1 } else { 0 }
    }

    /// Today's puzzle. `previous` is reused as far as it is still up to date.
    pub(super) fn puzzle(&self, previous: Option<&Arc<DailyPuzzle>>) -> Option<Arc<DailyPuzzle>> {
        let day = Day::today();
        let solvers = self.solvers_on(day);
        match previous.filter(|previous| previous.day == day) {
            Some(previous) if previous.solvers == solvers => return Some(Arc::clone(previous)),
            Some(previous) => return Some(Arc::new(DailyPuzzle { solvers, ..DailyPuzzle::clone(previous) })),
            None => {}
        }
        let puzzle =
            self.stored.get(&day).map_or_else(|| Puzzle::choose_for_day(day), |id| Puzzle::find(*id))?;
        let exercise = puzzle.exercise()?;
        let view = exercise.start.view(None);
        Some(Arc::new(DailyPuzzle { day, view, cast: exercise.cast(), goal: exercise.goal(), solvers }))
    }
}
