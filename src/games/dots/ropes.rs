//! The position that searches work on: each run of coins shrunk to one rope.
//!
//! A move cuts a whole rope, and its coins go to the opponent, who may hand back the last few. So no
//! coin is ever loose, each chain is opened in one way only, and a chain is the same wherever it lies.

use super::coins::{GROUND, Run};
use crate::games::bits::{bits, scramble, several};
use crate::games::memo::Bounds;

/// The most ropes that a position can have and still be searched.
pub(super) const MAX_ROPES: usize = 64;

/// Stands for both ends of a loop.
const LOOP: u8 = GROUND as u8 + 1;

#[derive(Clone, Copy, Debug, Default)]
struct Rope {
    /// Each is a joint (a coin with three or four strings), the ground, or [`LOOP`].
    ends: [u8; 2],
    coins: u8,
    key: u64,
}

impl Rope {
    #[inline]
    fn new(one: u8, other: u8, coins: u8) -> Self {
        let ends = [one.min(other), one.max(other)];
        let name = u32::from_le_bytes([ends[0], ends[1], coins, 1]);
        Self { ends, coins, key: scramble(name.into()) }
    }

    #[inline]
    fn beyond(&self, end: u8) -> u8 {
        self.ends[0] ^ self.ends[1] ^ end
    }

    #[inline]
    fn returns(&self) -> bool {
        self.ends[0] == self.ends[1]
    }
}

/// What a cut hands to the opponent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Gift {
    pub(super) boxes: i32,
    /// How many the opponent must hand back to avoid moving next; 0 if that cannot be done.
    pub(super) decline: i32,
}

impl Gift {
    /// The cut's value for the giver, if the rest is worth `rest` to whoever must move in it.
    #[inline]
    pub(super) fn value(self, rest: i32) -> i32 {
        if self.declines(rest) { rest + 2 * self.decline - self.boxes } else { -self.boxes - rest }
    }

    /// Whether the opponent does better to decline.
    #[inline]
    pub(super) fn declines(self, rest: i32) -> bool {
        self.decline > 0 && rest < -self.decline
    }

    /// [`value`](Self::value), for all that `rest` may be.
    #[inline]
    pub(super) fn bounds(self, rest: Bounds) -> Bounds {
        let peak = if self.decline > 0 { (-self.decline).clamp(rest.low, rest.high) } else { rest.low };
        Bounds { low: self.value(rest.low).min(self.value(rest.high)), high: self.value(peak) }
    }
}

/// The part of a position that is cheaper to copy than to undo.
#[derive(Clone, Copy, Debug, Default)]
struct Summary {
    /// The ropes with no coin, one, two, and more.
    by_coins: [u64; 4],
    alive: u64,
    key: u64,
    coins: i32,
}

/// What [`Ropes::undo`] needs.
#[derive(Clone, Copy, Default)]
pub(super) struct Undo {
    summary: Summary,
    /// Each rope that grew, as it was, and the joint that it newly reached, with that joint's old ropes.
    splices: [(usize, Rope, usize, u64); 2],
    count: usize,
}

/// A position with no box on offer. Ropes keep their indices while they last.
#[derive(Clone, Debug)]
pub(super) struct Ropes {
    ropes: [Rope; MAX_ROPES],
    /// For each joint, its ropes, dead ones included.
    at: [u64; LOOP as usize + 1],
    summary: Summary,
}

impl Ropes {
    /// Rope `n` is `runs[n]`. `None` if there are too many.
    pub(super) fn new(runs: &[Run]) -> Option<Self> {
        if runs.len() > MAX_ROPES {
            return None;
        }
        let mut all = Self { ropes: [Rope::default(); _], at: [0; _], summary: Summary::default() };
        for (index, run) in runs.iter().enumerate() {
            let [one, other] = run.ends.map_or([LOOP; 2], |ends| ends.map(|end| end as u8));
            all.insert(index, Rope::new(one, other, run.coins() as u8));
            all.at[usize::from(one)] |= 1 << index;
            all.at[usize::from(other)] |= 1 << index;
            all.summary.coins += run.coins() as i32;
        }
        all.summary.coins += all.at[..GROUND].iter().filter(|&&ropes| ropes != 0).count() as i32;
        Some(all)
    }

    /// Equal for positions with the same ropes between the same joints.
    #[inline]
    pub(super) fn key(&self) -> u64 {
        self.summary.key
    }

    /// How many boxes are left.
    #[inline]
    pub(super) fn coins(&self) -> i32 {
        self.summary.coins
    }

    #[inline]
    pub(super) fn alive(&self) -> u64 {
        self.summary.alive
    }

    /// The ropes that give nothing away.
    #[inline]
    pub(super) fn safe(&self) -> u64 {
        self.summary.by_coins[0]
    }

    /// The ropes that give away least; of long ones, the one that gains least for an opponent who declines.
    #[inline]
    pub(super) fn cheapest(&self) -> u64 {
        let [short @ .., long] = self.summary.by_coins;
        short.into_iter().find(|&ropes| ropes != 0).unwrap_or_else(|| {
            let cost = |&index: &usize| {
                let Rope { ends, coins, .. } = self.ropes[index];
                match ends {
                    [LOOP, _] => 2 * coins - 5,
                    [one, other] if one == other && usize::from(one) < GROUND => 2 * coins + 8,
                    _ => 2 * coins,
                }
            };
            bits(long).min_by_key(cost).map_or(0, |index| 1 << index)
        })
    }

    /// The cuts worth trying. Of the short chains, the long chains and the loops that stand alone,
    /// only the shortest of each kind is: one more coin moves a position's value by at most one.
    #[inline]
    pub(super) fn candidates(&self) -> u64 {
        let mut shortest = [(u8::MAX, 0); 3];
        let mut candidates = self.summary.alive;
        for index in bits(candidates & !self.safe()) {
            let Rope { ends, coins, .. } = self.ropes[index];
            if usize::from(ends[0]) >= GROUND {
                let kind = usize::from(coins > 2) + usize::from(ends[0] == LOOP);
                shortest[kind] = shortest[kind].min((coins, 1 << index));
                candidates &= !(1 << index);
            }
        }
        candidates | shortest[0].1 | shortest[1].1 | shortest[2].1
    }

    #[inline]
    pub(super) fn cut(&mut self, index: usize) -> (Gift, Undo) {
        let mut undo = Undo { summary: self.summary, ..Undo::default() };
        let Rope { ends: [one, other], coins, .. } = self.remove(index);
        let mut boxes = i32::from(coins);
        if one != other {
            self.splice(one, &mut undo);
            self.splice(other, &mut undo);
        } else if usize::from(one) < GROUND {
            let left = self.ropes_at(one);
            let stem = left.trailing_zeros() as usize;
            if several(left) || self.ropes[stem].returns() {
                self.splice(one, &mut undo);
            } else {
                // A loop on a stem: the joint falls too, and then the stem.
                let stem = self.remove(stem);
                boxes += 1 + i32::from(stem.coins);
                self.splice(stem.beyond(one), &mut undo);
            }
        }
        self.summary.coins -= boxes;
        let decline = match boxes {
            0..=2 => 0,
            _ if one == LOOP => 4,
            _ => 2,
        };
        (Gift { boxes, decline }, undo)
    }

    #[inline]
    pub(super) fn undo(&mut self, undo: &Undo) {
        self.summary = undo.summary;
        for &(index, rope, joint, ropes) in undo.splices[..undo.count].iter().rev() {
            self.ropes[index] = rope;
            self.at[joint] = ropes;
        }
    }

    /// Makes a joint that is down to two strings part of a rope.
    #[inline]
    fn splice(&mut self, joint: u8, undo: &mut Undo) {
        if usize::from(joint) >= GROUND {
            return;
        }
        let left = self.ropes_at(joint);
        let (index, others) = (left.trailing_zeros() as usize, left & (left - 1));
        let rope = self.ropes[index];
        let (near, far, coins) = if others == 0 {
            (LOOP, LOOP, rope.coins + 1)
        } else {
            let second = others.trailing_zeros() as usize;
            if several(others) || rope.returns() || self.ropes[second].returns() {
                return;
            }
            let second = self.remove(second);
            (rope.beyond(joint), second.beyond(joint), rope.coins + 1 + second.coins)
        };
        undo.splices[undo.count] = (index, rope, far.into(), self.at[usize::from(far)]);
        undo.count += 1;
        self.remove(index);
        self.insert(index, Rope::new(near, far, coins));
        self.at[usize::from(far)] |= 1 << index;
    }

    #[inline]
    fn ropes_at(&self, joint: u8) -> u64 {
        self.at[usize::from(joint)] & self.summary.alive
    }

    #[inline]
    fn insert(&mut self, index: usize, rope: Rope) {
        self.ropes[index] = rope;
        self.summary.alive |= 1 << index;
        self.summary.by_coins[usize::from(rope.coins.min(3))] |= 1 << index;
        self.summary.key = self.summary.key.wrapping_add(rope.key);
    }

    #[inline]
    fn remove(&mut self, index: usize) -> Rope {
        let rope = self.ropes[index];
        self.summary.alive &= !(1 << index);
        self.summary.by_coins[usize::from(rope.coins.min(3))] &= !(1 << index);
        self.summary.key = self.summary.key.wrapping_sub(rope.key);
        rope
    }
}
