//! Proves a position's value: how many more of the remaining boxes the player to move will take.

use super::coins::Run;
use super::nimstring::Nimstring;
use super::ropes::{Gift, NARROW, Preview, Ropes};
use crate::games::budget::{Meter, OutOfBudget};
use crate::games::memo::{Bounds, Memo};

/// Past this many ropes, counting safe ones twice, a proof takes far longer than a second.
const REACH: usize = 64;

/// With fewer ropes, or fewer boxes, asking who gets control costs more than it saves.
const CONTROL_PAYS: (usize, i32) = (13, 26);

/// A cut, and the key of the position after it.
#[derive(Clone, Copy)]
struct Branch {
    key: u64,
    gift: Gift,
    rope: u8,
    /// Cuts that leave few ropes come first, and then small gifts.
    order: i16,
}

/// A search that answers "is the value at least this?", and remembers what it learns on the way.
pub(super) struct Solver {
    ropes: Ropes<NARROW>,
    /// If there is one, cuts that win control are tried first.
    nimstring: Option<Nimstring<NARROW>>,
    /// The branches of every position on the current path.
    branches: Vec<Branch>,
}

impl Solver {
    /// `None` if the position is out of reach.
    pub(super) fn new(runs: &[Run], nimstring: Option<Nimstring<NARROW>>) -> Option<Self> {
        let ropes = Ropes::new(runs).filter(|ropes| ropes.alive().len() + ropes.safe().len() <= REACH)?;
        Some(Self { ropes, nimstring, branches: Vec::new() })
    }

    /// Bounds on the value of cutting `rope`, tight enough to tell whether it reaches `target`.
    pub(super) fn test_cut(
        &mut self,
        rope: usize,
        target: i32,
        memo: &mut Memo,
        meter: &mut Meter,
    ) -> Result<Bounds, OutOfBudget> {
        let (gift, undo) = self.ropes.cut(rope);
        let bounds = self.test_gift(gift, target, memo, meter);
        self.ropes.undo(&undo);
        bounds
    }

    fn test_gift(
        &mut self,
        gift: Gift,
        target: i32,
        memo: &mut Memo,
        meter: &mut Meter,
    ) -> Result<Bounds, OutOfBudget> {
        let mut rest = memo.get(self.ropes.key()).unwrap_or(Bounds::within(self.ropes.coins()));
        // The cut fails if the opponent does well by taking all, or by declining.
        let take_all = 1 - target - gift.boxes;
        let decline = target + gift.boxes - 2 * gift.decline;
        for question in [decline, take_all].into_iter().skip(usize::from(gift.decline == 0)) {
            if !gift.bounds(rest).decide(target) && !rest.decide(question) {
                rest = self.test(rest, question, memo, meter)?;
            }
        }
        Ok(gift.bounds(rest))
    }

    /// Tightens `known` until it tells whether the value reaches `target`.
    fn test(
        &mut self,
        known: Bounds,
        target: i32,
        memo: &mut Memo,
        meter: &mut Meter,
    ) -> Result<Bounds, OutOfBudget> {
        let base = self.branches.len();
        let before = meter.used();
        let found = self.search(target, memo, meter);
        self.branches.truncate(base);
        let bounds = known.and(found?);
        memo.put(self.ropes.key(), bounds, meter.used() - before);
        Ok(bounds)
    }

    fn search(&mut self, target: i32, memo: &mut Memo, meter: &mut Meter) -> Result<Bounds, OutOfBudget> {
        let base = self.branches.len();
        let coins = self.ropes.coins();
        let mut bounds = Bounds { low: -coins, high: -coins };
        let cuts = self.ropes.candidates();
        meter.spend(cuts.len() as u64)?;
        self.ropes.preview(cuts, |rope, Preview { gift, key, shrinks }| {
            let order = (gift.boxes - 3 * shrinks) as i16;
            self.branches.push(Branch { key, gift, rope: rope as u8, order });
        });

        // The table may settle it without any search.
        memo.prefetch(self.branches[base..].iter().map(|branch| branch.key));
        let mut open = base;
        for index in base..self.branches.len() {
            let branch = self.branches[index];
            let value =
                branch.gift.bounds(memo.get(branch.key).unwrap_or(Bounds::within(coins - branch.gift.boxes)));
            if value.low >= target {
                return Ok(Bounds { low: value.low, high: coins });
            }
            // Written without a branch, which would often be mispredicted.
            let fails = value.high < target;
            bounds = bounds.or(if fails { value } else { bounds });
            self.branches[open] = branch;
            open += usize::from(!fails);
        }
        self.branches.truncate(open);

        self.branches[base..].sort_unstable_by_key(|branch| branch.order);
        self.promote_control(base, memo, meter)?;
        for index in base..open {
            let value = self.test_cut(self.branches[index].rope.into(), target, memo, meter)?;
            if value.low >= target {
                return Ok(Bounds { low: value.low, high: coins });
            }
            bounds = bounds.or(value);
        }
        Ok(bounds)
    }

    /// Moves the first branch from `base` on that wins control to the front. It nearly always settles the
    /// question, where any branch does.
    fn promote_control(
        &mut self,
        base: usize,
        memo: &mut Memo,
        meter: &mut Meter,
    ) -> Result<(), OutOfBudget> {
        let Self { ropes, nimstring: Some(nimstring), branches } = self else { return Ok(()) };
        let pays = ropes.alive().len() >= CONTROL_PAYS.0 && ropes.coins() >= CONTROL_PAYS.1;
        if !pays || !nimstring.mover_wins(ropes, memo, meter)? {
            return Ok(());
        }
        for index in base..branches.len() {
            let Branch { rope, gift, .. } = branches[index];
            if gift.decline == 0 && !nimstring.mover_wins_after(ropes, rope.into(), memo, meter)? {
                branches[base..=index].rotate_right(1);
                break;
            }
        }
        Ok(())
    }
}
