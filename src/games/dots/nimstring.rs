//! Proves who gets control, by solving Berlekamp's nimstring: the game in which boxes do not count,
//! and whoever must open the first long chain or loop loses.
//!
//! Long ropes are never cut in it, so they part the board into regions that are played side by side.
//! Each region is worth a nimber, and the player to move gets control unless the nimbers cancel out.
//! That takes a hundredth of the work of proving the margin on 5x5, and far less on larger boards.

use super::ropes::{Region, Ropes};
use crate::games::bits::BitSet;
use crate::games::budget::{Meter, OutOfBudget};
use crate::games::memo::{Memo, Packed};

/// A position here takes about as long as this many nodes of the solver.
const COST: u64 = 2;

/// The nimbers that a region may yet turn out to have, a bit for each. Those of a board stay far below 16.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Nimbers(u16);

impl Nimbers {
    const ANY: Self = Self(u16::MAX);

    fn only(nimber: u32) -> Self {
        Self(1 << (nimber % u16::BITS))
    }

    /// Whether the region has this nimber, if that is known.
    fn decide(self, nimber: u32) -> Option<bool> {
        let only = Self::only(nimber);
        (self == only || self.0 & only.0 == 0).then_some(self == only)
    }
}

impl Packed for Nimbers {
    fn pack(self) -> u16 {
        self.0
    }

    fn unpack(bits: u16) -> Self {
        Self(bits)
    }
}

/// Regions side by side: the largest, whose nimber need only be compared, and the sum of the others'.
#[derive(Clone, Copy)]
struct Sum<const W: usize> {
    largest: Option<Region<W>>,
    others: u32,
}

/// A cut, which does what is wanted if the largest region that it leaves has this nimber.
#[derive(Clone, Copy)]
struct Branch<const W: usize> {
    rope: usize,
    region: Region<W>,
    nimber: u32,
    order: u32,
}

/// The search's working space. What it proves is kept in the memo.
#[derive(Default)]
pub(super) struct Nimstring<const W: usize> {
    /// The branches of every position on the current path.
    branches: Vec<Branch<W>>,
}

struct NimberSearch<'a, const W: usize> {
    ropes: &'a mut Ropes<W>,
    branches: &'a mut Vec<Branch<W>>,
    memo: &'a mut Memo,
    meter: &'a mut Meter,
}

/// How many ropes the largest region has. Each one more doubles the work, or nearly.
pub(super) fn difficulty<const W: usize>(ropes: &Ropes<W>) -> usize {
    let mut left = ropes.short();
    let mut most = 0;
    while let Some(region) = ropes.region(left) {
        left = left - region.ropes;
        most = most.max(region.ropes.len());
    }
    most
}

impl<const W: usize> Nimstring<W> {
    /// Whether the player to move can get control.
    pub(super) fn mover_wins(
        &mut self,
        ropes: &mut Ropes<W>,
        memo: &mut Memo,
        meter: &mut Meter,
    ) -> Result<bool, OutOfBudget> {
        let short = ropes.short();
        let mut search = NimberSearch { ropes, branches: &mut self.branches, memo, meter };
        match search.split(short)? {
            Sum { largest: Some(region), others } => Ok(!search.has_nimber(region, others)?),
            Sum { largest: None, .. } => Ok(false),
        }
    }

    /// The same for the player who must move once `rope` has been cut.
    pub(super) fn mover_wins_after(
        &mut self,
        ropes: &mut Ropes<W>,
        rope: usize,
        memo: &mut Memo,
        meter: &mut Meter,
    ) -> Result<bool, OutOfBudget> {
        let undo = ropes.cut(rope).1;
        let wins = self.mover_wins(ropes, memo, meter);
        ropes.undo(&undo);
        wins
    }
}

impl<const W: usize> NimberSearch<'_, W> {
    #[inline]
    fn known(&self, region: Region<W>) -> Nimbers {
        let mut ropes = region.ropes;
        ropes.pop();
        if ropes.is_empty() { Nimbers::only(1) } else { self.memo.get(region.key).unwrap_or(Nimbers::ANY) }
    }

    #[inline]
    fn split(&mut self, mut left: BitSet<W>) -> Result<Sum<W>, OutOfBudget> {
        let mut sum = Sum { largest: None, others: 0 };
        while let Some(mut region) = self.ropes.region(left) {
            left = left - region.ropes;
            let Some(largest) = &mut sum.largest else {
                sum.largest = Some(region);
                continue;
            };
            if region.ropes.len() > largest.ropes.len() {
                std::mem::swap(largest, &mut region);
            }
            sum.others ^= self.nimber(region)?;
        }
        Ok(sum)
    }

    fn nimber(&mut self, region: Region<W>) -> Result<u32, OutOfBudget> {
        let known = self.known(region);
        let mut nimber = known.0.trailing_zeros();
        while known != Nimbers::only(nimber) && nimber + 1 < u16::BITS && !self.has_nimber(region, nimber)? {
            nimber += 1;
        }
        Ok(nimber)
    }

    /// A region's nimber is the least that no cut leads to.
    fn has_nimber(&mut self, region: Region<W>, nimber: u32) -> Result<bool, OutOfBudget> {
        if let Some(answer) = self.known(region).decide(nimber) {
            return Ok(answer);
        }
        let base = self.branches.len();
        let before = self.meter.used();
        let reached = self.reaches(region, nimber);
        self.branches.truncate(base);
        let only = Nimbers::only(nimber);
        if reached? {
            self.memo.put(region.key, Nimbers(self.known(region).0 & !only.0), self.meter.used() - before);
            return Ok(false);
        }
        for less in 0..nimber {
            if self.has_nimber(region, less)? {
                return Ok(false);
            }
        }
        self.memo.put(region.key, only, self.meter.used() - before);
        Ok(true)
    }

    /// Whether some cut in `region` leaves regions whose nimbers add up to `wanted`.
    fn reaches(&mut self, region: Region<W>, wanted: u32) -> Result<bool, OutOfBudget> {
        let base = self.branches.len();
        for rope in region.ropes.iter() {
            self.meter.spend(COST)?;
            let undo = self.ropes.cut(rope).1;
            let sum = self.split(region.ropes & self.ropes.short());
            self.ropes.undo(&undo);
            match sum? {
                Sum { largest: Some(region), others } => {
                    let nimber = wanted ^ others;
                    let order = 2 * region.ropes.len() as u32 + nimber;
                    self.branches.push(Branch { rope, region, nimber, order });
                }
                Sum { largest: None, .. } if wanted == 0 => return Ok(true),
                Sum { largest: None, .. } => {}
            }
        }
        self.memo.prefetch(self.branches[base..].iter().map(|branch| branch.region.key));
        let settles = |branch: &Branch<W>| self.known(branch.region) == Nimbers::only(branch.nimber);
        if self.branches[base..].iter().any(settles) {
            return Ok(true);
        }

        self.branches[base..].sort_unstable_by_key(|branch| branch.order);
        for index in base..self.branches.len() {
            let Branch { rope, region, nimber, .. } = self.branches[index];
            let found = self.known(region).decide(nimber).map(Ok).unwrap_or_else(|| {
                let undo = self.ropes.cut(rope).1;
                let found = self.has_nimber(region, nimber);
                self.ropes.undo(&undo);
                found
            });
            if found? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
