//! What has been proven of each move in a position with no box on offer.

use super::Edge;
use super::solver::Solver;
use crate::games::budget::{Meter, OutOfBudget};
use crate::games::memo::{Bounds, Memo};

#[derive(Clone)]
pub(super) struct Proof {
    /// The cuts that might be best, likeliest first, each with bounds on its value.
    cuts: Vec<(usize, Bounds)>,
    /// For each rope, a name that it shares with its mirror images.
    twins: Vec<Option<Edge>>,
    estimate: i32,
}

impl Proof {
    /// `ranking` holds the cuts, best first, each with its estimated value.
    pub(super) fn new(coins: i32, twins: Vec<Option<Edge>>, ranking: &[(usize, f32)]) -> Self {
        let cuts = ranking.iter().map(|&(rope, _)| (rope, Bounds::within(coins))).collect();
        let mut proof = Self { cuts, twins, estimate: 0 };
        proof.reorder(ranking);
        proof
    }

    /// Takes a later ranking of the same cuts, and keeps what has been proven.
    pub(super) fn reorder(&mut self, ranking: &[(usize, f32)]) {
        self.cuts.sort_by_cached_key(|cut| ranking.iter().position(|ranked| ranked.0 == cut.0));
        self.estimate = ranking.first().map_or(0, |&(_, value)| value.round() as i32);
    }

    pub(super) fn bounds(&self) -> Bounds {
        let most = |side: fn(&Bounds) -> i32| self.cuts.iter().map(|cut| side(&cut.1)).max().unwrap_or(0);
        Bounds { low: most(|bounds| bounds.low), high: most(|bounds| bounds.high) }
    }

    /// The estimate, kept within what is proven.
    pub(super) fn value(&self) -> i32 {
        self.estimate.clamp(self.bounds().low, self.bounds().high)
    }

    /// Whether cutting `rope` reaches `target`.
    pub(super) fn test(
        &mut self,
        solver: &mut Solver,
        rope: usize,
        target: i32,
        memo: &mut Memo,
        meter: &mut Meter,
    ) -> Result<bool, OutOfBudget> {
        let found = solver.test_cut(rope, target, memo, meter)?;
        for (_, bounds) in self.cuts.iter_mut().filter(|cut| self.twins[cut.0] == self.twins[rope]) {
            *bounds = bounds.and(found);
        }
        Ok(found.low >= target)
    }

    /// Asks first whether the value reaches `target`, and then closes in on it.
    pub(super) fn prove(
        &mut self,
        solver: &mut Solver,
        mut target: i32,
        memo: &mut Memo,
        meter: &mut Meter,
    ) -> Result<(), OutOfBudget> {
        while !self.bounds().is_exact() {
            let known = self.bounds();
            target = target.clamp(known.low + 1, known.high);
            while !self.bounds().decide(target)
                && let Some(&(rope, _)) = self.cuts.iter().find(|cut| !cut.1.decide(target))
            {
                self.test(solver, rope, target, memo, meter)?;
            }
            target = self.estimate;
        }
        Ok(())
    }

    /// The best cut for a player who needs `to_win`: a proven win, or else the likeliest of those
    /// that are not proven worse than another.
    pub(super) fn choice(&self, to_win: i32) -> Option<usize> {
        let Bounds { low, high } = self.bounds();
        let is_open = |bounds: Bounds| bounds.high > low && (bounds.high >= to_win || high < to_win);
        let keeps =
            |bounds: Bounds| if low == high || low >= to_win { bounds.low == low } else { is_open(bounds) };
        self.cuts.iter().find(|cut| keeps(cut.1)).map(|cut| cut.0)
    }
}
