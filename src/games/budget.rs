//! How long an engine may think.

use std::any::Any;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::memo::Generation;

/// A limit on thinking. When it runs out, the engine answers with the best that it has.
#[derive(Clone, Debug)]
pub struct Budget {
    limit: Limit,
    /// The nodes are only a floor under the time, for the sake of endings.
    is_floored: bool,
    stop: Option<Arc<AtomicBool>>,
    search: Option<Arc<Search>>,
}

/// It is reached once both the nodes and the time are spent.
#[derive(Clone, Copy, Debug)]
struct Limit {
    nodes: u64,
    time: Duration,
}

/// One question that an engine is asked again and again, a slice of time at each go. Each slice finds
/// what the earlier ones proved, so together they do nearly what one long search would.
#[derive(Debug)]
pub(crate) struct Search {
    generation: Generation,
    /// Every slice makes the same random choices, and so works on the same moves.
    seed: u64,
    unfinished: AtomicBool,
    /// How far [`Meter::in_steps`] has come.
    paused: Mutex<Option<Box<dyn Any + Send>>>,
}

impl Search {
    pub(crate) fn new(seed: u64) -> Arc<Self> {
        Arc::new(Self {
            generation: Generation::fresh(),
            seed,
            unfinished: false.into(),
            paused: None.into(),
        })
    }

    fn paused(&self) -> MutexGuard<'_, Option<Box<dyn Any + Send>>> {
        self.paused.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether it has a fixed budget, and must be given slices until that is spent.
    pub(crate) fn is_owed_more(&self) -> bool {
        self.paused().is_some()
    }

    /// Whether another slice might better the latest answer.
    pub(crate) fn is_unfinished(&self) -> bool {
        self.unfinished.load(Ordering::Relaxed)
    }
}

impl Budget {
    /// About this many positions, so that a seeded run repeats exactly.
    pub fn nodes(nodes: u64) -> Self {
        Self { limit: Limit { nodes, time: Duration::ZERO }, is_floored: false, stop: None, search: None }
    }

    /// This much time, counted from when the engine starts.
    pub fn time(time: Duration) -> Self {
        Self { limit: Limit { nodes: 0, time }, is_floored: false, stop: None, search: None }
    }

    /// Also stops as soon as `flag` is set.
    #[must_use]
    pub fn stop_when(self, flag: Arc<AtomicBool>) -> Self {
        Self { stop: Some(flag), ..self }
    }

    /// Allows so many nodes, however long they take.
    pub(crate) fn at_least(self, nodes: u64) -> Self {
        Self { limit: Limit { nodes, ..self.limit }, is_floored: true, ..self }
    }

    /// Makes this the next slice of `search`.
    pub(crate) fn slice_of(self, search: &Arc<Search>) -> Self {
        search.unfinished.store(false, Ordering::Relaxed);
        Self { search: Some(Arc::clone(search)), ..self }
    }

    pub(super) fn start(self) -> Meter {
        let generation = self.search.as_ref().map_or_else(Generation::fresh, |search| search.generation);
        Meter::new(self, generation)
    }
}

/// A budget being spent.
#[derive(Debug)]
pub(super) struct Meter {
    budget: Budget,
    generation: Generation,
    started: Instant,
    used: u64,
    next_check: u64,
    spent: bool,
}

/// The budget ran out before a search finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct OutOfBudget;

impl Meter {
    /// Nodes between checks of the clock and the stop flag.
    const STRIDE: u64 = 512;

    fn new(budget: Budget, generation: Generation) -> Self {
        Self { budget, generation, started: Instant::now(), used: 0, next_check: 0, spent: false }
    }

    /// No budget but what is granted, and what `generation` has proven.
    pub(super) fn within(generation: Generation) -> Self {
        Self::new(Budget::nodes(0), generation)
    }

    /// Pays for `nodes` positions.
    #[inline]
    pub(super) fn spend(&mut self, nodes: u64) -> Result<(), OutOfBudget> {
        self.used += nodes;
        if self.used >= self.next_check {
            self.check();
        }
        if self.spent { Err(OutOfBudget) } else { Ok(()) }
    }

    #[cold]
    fn check(&mut self) {
        let Limit { nodes, time } = self.budget.limit;
        self.next_check = self.used + Self::STRIDE;
        self.spent = self.budget.stop.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed))
            || (self.used >= nodes && self.started.elapsed() >= time);
    }

    pub(super) fn is_spent(&mut self) -> bool {
        self.check();
        self.spent
    }

    /// Gives up the nodes of [`Budget::at_least`], in a position that is too far from its end for them to prove anything.
    pub(super) fn forgo_floor(&mut self) {
        if self.budget.is_floored {
            self.budget.limit.nodes = 0;
        }
    }

    pub(super) fn is_slice(&self) -> bool {
        self.budget.search.is_some()
    }

    /// How many nodes have been paid for.
    pub(super) fn used(&self) -> u64 {
        self.used
    }

    /// The entries of the memo that this search may read.
    pub(super) fn generation(&self) -> Generation {
        self.generation
    }

    /// The seed for random choices, if this is a slice of a longer search.
    pub(super) fn seed(&self) -> Option<u64> {
        self.budget.search.as_ref().map(|search| search.seed)
    }

    /// Asks for another slice. Only work that is kept from one slice to the next should.
    pub(super) fn ask_for_more(&self) {
        if let Some(search) = &self.budget.search {
            search.unfinished.store(true, Ordering::Relaxed);
        }
    }

    /// Runs `work` on so many nodes, whatever is left. The stop flag still holds.
    pub(super) fn grant<T>(&mut self, nodes: u64, work: impl FnOnce(&mut Self) -> T) -> T {
        self.run(Limit { nodes, time: Duration::ZERO }, work)
    }

    /// Runs `step` for as long as it says that there is more to do. A slice runs only the steps that it has
    /// time for, and keeps their state for the next.
    pub(super) fn in_steps<S: Clone + Send + 'static>(
        &mut self,
        start: impl FnOnce(&mut Self) -> S,
        mut step: impl FnMut(&mut S, &mut Self) -> bool,
    ) -> S {
        let search = self.budget.search.clone();
        let paused = search.as_ref().and_then(|search| search.paused().take()?.downcast().ok());
        let mut state = paused.map_or_else(|| start(self), |state| *state);
        while step(&mut state, self) {
            if let Some(search) = search.as_ref().filter(|_| self.is_spent()) {
                *search.paused() = Some(Box::new(state.clone()));
                break;
            }
        }
        state
    }

    /// Runs `work` on a fraction of what is left.
    pub(super) fn share<T>(&mut self, fraction: f64, work: impl FnOnce(&mut Self) -> T) -> T {
        let nodes = (self.budget.limit.nodes.saturating_sub(self.used) as f64 * fraction) as u64;
        let left = self.budget.limit.time.saturating_sub(self.started.elapsed());
        let time = Duration::try_from_secs_f64(left.as_secs_f64() * fraction).unwrap_or(left);
        self.run(Limit { nodes, time }, work)
    }

    fn run<T>(&mut self, limit: Limit, work: impl FnOnce(&mut Self) -> T) -> T {
        let mut part = Self::new(Budget { limit, ..self.budget.clone() }, self.generation);
        let result = work(&mut part);
        self.used += part.used;
        self.check();
        result
    }
}
