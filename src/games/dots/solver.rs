//! Proves a position's value: how many more of the remaining boxes the player to move will take.

use super::ropes::{Gift, Ropes};
use crate::games::bits::bits;
use crate::games::budget::{Meter, OutOfBudget};
use crate::games::memo::{Bounds, Memo};

/// A cut, and what is known of the position after it.
#[derive(Clone, Copy)]
struct Branch {
    rope: usize,
    gift: Gift,
    key: u64,
    rest: Bounds,
    /// Small gifts come first, and then cuts that leave few ropes.
    order: i32,
}

/// A search that answers "is the value at least this?", and remembers what it learns on the way.
pub(super) struct Solver<'a> {
    ropes: Ropes,
    memo: &'a mut Memo,
    /// The branches of every position on the current path.
    branches: Vec<Branch>,
}

impl<'a> Solver<'a> {
    pub(super) fn new(ropes: Ropes, memo: &'a mut Memo) -> Self {
        Self { ropes, memo, branches: Vec::new() }
    }

    /// Bounds on the value of cutting `rope`, tight enough to tell whether it reaches `target`.
    pub(super) fn test_cut(
        &mut self,
        rope: usize,
        target: i32,
        meter: &mut Meter,
    ) -> Result<Bounds, OutOfBudget> {
        let (gift, undo) = self.ropes.cut(rope);
        let bounds = self.test_gift(gift, target, meter);
        self.ropes.undo(&undo);
        bounds
    }

    fn test_gift(&mut self, gift: Gift, target: i32, meter: &mut Meter) -> Result<Bounds, OutOfBudget> {
        let mut rest = self.known();
        // The cut fails if the opponent does well by taking all, or by declining.
        let take_all = 1 - target - gift.boxes;
        let decline = target + gift.boxes - 2 * gift.decline;
        for question in [decline, take_all].into_iter().skip(usize::from(gift.decline == 0)) {
            if !gift.bounds(rest).decide(target) && !rest.decide(question) {
                rest = self.test(rest, question, meter)?;
            }
        }
        Ok(gift.bounds(rest))
    }

    fn known(&self) -> Bounds {
        self.memo.get(self.ropes.key()).unwrap_or(Bounds::within(self.ropes.coins()))
    }

    /// Tightens `known` until it tells whether the value reaches `target`.
    fn test(&mut self, known: Bounds, target: i32, meter: &mut Meter) -> Result<Bounds, OutOfBudget> {
        let (base, before) = (self.branches.len(), meter.used());
        let found = self.search(target, meter);
        self.branches.truncate(base);
        let bounds = known.and(found?);
        self.memo.put(self.ropes.key(), bounds, meter.used() - before);
        Ok(bounds)
    }

    fn search(&mut self, target: i32, meter: &mut Meter) -> Result<Bounds, OutOfBudget> {
        let (base, coins) = (self.branches.len(), self.ropes.coins());
        let mut bounds = Bounds { low: -coins, high: -coins };
        let mut looked = 0;
        for rope in bits(self.ropes.candidates()) {
            let (gift, undo) = self.ropes.cut(rope);
            let (key, rest) = (self.ropes.key(), Bounds::within(self.ropes.coins()));
            let order = 4 * gift.boxes + self.ropes.alive().count_ones() as i32;
            self.ropes.undo(&undo);
            looked += 1;
            let most = gift.bounds(rest).high;
            if most < target {
                bounds.high = bounds.high.max(most);
            } else {
                self.branches.push(Branch { rope, gift, key, rest, order });
            }
        }
        meter.spend(looked)?;

        // The table may settle it without any search. In a loop of their own, its cache misses overlap.
        for branch in &mut self.branches[base..] {
            branch.rest = self.memo.get(branch.key).unwrap_or(branch.rest);
        }
        let values = self.branches[base..].iter().map(|branch| branch.gift.bounds(branch.rest).low);
        bounds.low = values.fold(bounds.low, i32::max);
        if bounds.low >= target {
            return Ok(Bounds { low: bounds.low, high: coins });
        }

        self.branches[base..].sort_unstable_by_key(|branch| branch.order);
        for index in base..self.branches.len() {
            let Branch { rope, gift, rest, .. } = self.branches[index];
            let mut value = gift.bounds(rest);
            if !value.decide(target) {
                value = self.test_cut(rope, target, meter)?;
            }
            if value.low >= target {
                return Ok(Bounds { low: value.low, high: coins });
            }
            bounds = Bounds { low: bounds.low.max(value.low), high: bounds.high.max(value.high) };
        }
        Ok(bounds)
    }
}
