//! The position that searches work on: each run of coins shrunk to one rope.
//!
//! A move cuts a whole rope, and its coins go to the opponent, who may hand back the last few. So no
//! coin is ever loose, each chain is opened in one way only, and a chain is the same wherever it lies.

use rand::{Rng, RngExt};

use super::coins::{GROUND, Run};
use crate::games::bits::{BitSet, bits, scramble};
use crate::games::memo::Bounds;

/// The words in a set of ropes: searches are quickest with one, and three hold any board.
pub(super) const NARROW: usize = 1;
pub(super) const WIDE: usize = 3;

/// Stands for both ends of a loop.
const LOOP: u8 = GROUND as u8 + 1;

#[derive(Clone, Copy, Debug, Default)]
#[repr(align(4))]
struct Rope {
    /// Each is a joint (a coin with three or four strings), the ground, or [`LOOP`].
    ends: [u8; 2],
    coins: u8,
}

impl Rope {
    #[inline]
    fn new(one: u8, other: u8, coins: u8) -> Self {
        Self { ends: [one.min(other), one.max(other)], coins }
    }

    #[inline]
    fn key(self) -> u64 {
        scramble(u32::from_le_bytes([self.ends[0], self.ends[1], self.coins, 1]).into())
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
        let taken = -self.boxes - rest;
        std::hint::select_unpredictable(self.declines(rest), rest + 2 * self.decline - self.boxes, taken)
    }

    /// The value of a whole game of cuts, for the player who makes the first.
    #[inline]
    pub(super) fn total(gifts: &[Self]) -> i32 {
        gifts.iter().rev().fold(0, |rest, gift| gift.value(rest))
    }

    /// Whether the opponent does better to decline.
    #[inline]
    pub(super) fn declines(self, rest: i32) -> bool {
        (self.decline > 0) & (rest < -self.decline)
    }

    /// [`value`](Self::value), for all that `rest` may be.
    #[inline]
    pub(super) fn bounds(self, rest: Bounds) -> Bounds {
        let peak = std::hint::select_unpredictable(
            self.decline > 0,
            (-self.decline).max(rest.low).min(rest.high),
            rest.low,
        );
        Bounds { low: self.value(rest.low).min(self.value(rest.high)), high: self.value(peak) }
    }
}

/// The part of a position that is cheaper to copy than to undo.
#[derive(Clone, Copy, Debug)]
struct Summary<const W: usize> {
    /// The ropes with no coin, one, two, and more.
    by_coins: [BitSet<W>; 4],
    alive: BitSet<W>,
    /// The joints that have three strings. The others have four.
    forks: u64,
    key: u64,
    coins: i32,
}

/// A rope that grew, as it was, and the joint that it newly reached, with that joint's old ropes.
#[derive(Clone, Copy)]
struct Splice<const W: usize> {
    index: u8,
    rope: Rope,
    joint: u8,
    tied: BitSet<W>,
}

/// What [`Ropes::undo`] needs.
#[derive(Clone, Copy)]
pub(super) struct Undo<const W: usize> {
    summary: Summary<W>,
    splices: [Splice<W>; 2],
    count: u8,
}

/// What a cut would lead to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Preview {
    pub(super) gift: Gift,
    pub(super) key: u64,
    /// By how many the ropes would be fewer.
    pub(super) shrinks: i32,
}

/// Short ropes that are tied to each other by joints, and to no other short rope.
#[derive(Clone, Copy, Debug)]
pub(super) struct Region<const W: usize> {
    pub(super) ropes: BitSet<W>,
    /// It ignores where the long ropes at its joints lead, and how long they are.
    pub(super) key: u64,
}

/// A position with no box on offer, of up to `64 * W` ropes. Ropes keep their indices while they last.
#[derive(Clone, Debug)]
pub(super) struct Ropes<const W: usize> {
    ropes: [[Rope; 64]; W],
    /// For each joint, its ropes, dead ones included.
    at: [BitSet<W>; LOOP as usize + 1],
    summary: Summary<W>,
}

/// An end's bit in a set of joints; none for the ground or a loop.
#[inline]
fn joint_bit(end: u8) -> u64 {
    u64::from(usize::from(end) < GROUND) << (end % 64)
}

impl<const W: usize> Ropes<W> {
    /// Rope `n` is `runs[n]`. `None` if there are too many.
    pub(super) fn new(runs: &[Run]) -> Option<Self> {
        if runs.len() > 64 * W {
            return None;
        }
        let empty = BitSet::EMPTY;
        let summary = Summary { by_coins: [empty; _], alive: empty, forks: 0, key: 0, coins: 0 };
        let mut all = Self { ropes: [[Rope::default(); _]; _], at: [empty; _], summary };
        let mut strings = [0; LOOP as usize + 1];
        for (index, run) in runs.iter().enumerate() {
            let ends = run.ends.unwrap_or([LOOP.into(); 2]);
            all.insert(index, Rope::new(ends[0] as u8, ends[1] as u8, run.coins() as u8));
            all.summary.coins += run.coins() as i32;
            for end in ends {
                all.at[end] = all.at[end] | BitSet::of(index);
                strings[end] += 1;
            }
        }
        for (joint, &strings) in strings[..GROUND].iter().enumerate() {
            all.summary.coins += i32::from(strings > 0);
            all.summary.forks |= u64::from(strings == 3) << joint;
        }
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
    pub(super) fn alive(&self) -> BitSet<W> {
        self.summary.alive
    }

    /// The ropes that give nothing away.
    #[inline]
    pub(super) fn safe(&self) -> BitSet<W> {
        self.summary.by_coins[0]
    }

    /// The ropes of up to two coins, which cannot be declined.
    #[inline]
    pub(super) fn short(&self) -> BitSet<W> {
        self.summary.alive - self.summary.by_coins[3]
    }

    /// How many undrawn edges a rope stands for.
    pub(super) fn edges(&self, index: usize) -> usize {
        let rope = self.rope(index);
        usize::from(rope.coins) + usize::from(rope.ends[0] != LOOP)
    }

    /// The ropes that give away least; of long ones, the one that gains least for an opponent who declines.
    #[inline]
    pub(super) fn cheapest(&self) -> BitSet<W> {
        let [short @ .., long] = self.summary.by_coins;
        short.into_iter().find(|ropes| !ropes.is_empty()).unwrap_or_else(|| {
            let cost = |&index: &usize| {
                let Rope { ends, coins, .. } = self.rope(index);
                match ends {
                    [LOOP, _] => 2 * coins - 5,
                    [one, other] if one == other && usize::from(one) < GROUND => 2 * coins + 8,
                    _ => 2 * coins,
                }
            };
            long.iter().min_by_key(cost).map_or(BitSet::EMPTY, BitSet::of)
        })
    }

    /// One of the cheapest ropes, at random.
    #[inline]
    pub(super) fn plain_cut(&self, rng: &mut impl Rng) -> Option<usize> {
        let mut cheapest = self.cheapest();
        match cheapest.len() {
            0 | 1 => cheapest.pop(),
            choices => cheapest.iter().nth(rng.random_range(0..choices as u32) as usize),
        }
    }

    /// The cuts worth trying. Of the short chains, the long chains and the loops that stand alone,
    /// only the shortest of each kind is: one more coin moves a position's value by at most one.
    #[inline]
    pub(super) fn candidates(&self) -> BitSet<W> {
        let mut shortest = [(u8::MAX, BitSet::EMPTY); 3];
        let mut candidates = self.alive();
        for index in ((self.at[GROUND] | self.at[usize::from(LOOP)]) & (candidates - self.safe())).iter() {
            let Rope { ends, coins, .. } = self.rope(index);
            if usize::from(ends[0]) >= GROUND {
                let kind = usize::from(coins > 2) + usize::from(ends[0] == LOOP);
                if coins < shortest[kind].0 {
                    shortest[kind] = (coins, BitSet::of(index));
                }
                candidates = candidates - BitSet::of(index);
            }
        }
        candidates | shortest[0].1 | shortest[1].1 | shortest[2].1
    }

    /// The region of the first of `among`, which must be short ropes that make up whole regions.
    #[inline]
    pub(super) fn region(&self, among: BitSet<W>) -> Option<Region<W>> {
        let mut waiting = BitSet::of(among.iter().next()?);
        let mut ropes = waiting;
        let mut joints = 0;
        let mut key = 0u64;
        while let Some(index) = waiting.pop() {
            let rope = self.rope(index);
            key = key.wrapping_add(rope.key());
            for end in rope.ends {
                let tied = if usize::from(end) < GROUND { self.at[usize::from(end)] } else { BitSet::EMPTY };
                waiting = waiting | ((tied & among) - ropes);
                ropes = ropes | waiting;
                joints |= joint_bit(end);
            }
        }
        Some(Region { ropes, key: key ^ scramble(!(joints & self.summary.forks)) })
    }

    #[inline]
    pub(super) fn cut(&mut self, index: usize) -> (Gift, Undo<W>) {
        let splices = [Splice { index: 0, rope: Rope::default(), joint: 0, tied: BitSet::EMPTY }; 2];
        let mut undo = Undo { summary: self.summary, splices, count: 0 };
        let Rope { ends: [one, other], coins, .. } = self.remove(index);
        let mut boxes = i32::from(coins);
        if one != other || joint_bit(one) & !self.summary.forks != 0 {
            self.loosen(one, &mut undo);
            self.loosen(other, &mut undo);
        } else if usize::from(one) < GROUND
            && let Some(stem) = self.ropes_at(one).pop()
        {
            // A loop on a stem: the joint falls too, and then the stem.
            let stem = self.remove(stem);
            self.summary.forks ^= joint_bit(one);
            boxes += 1 + i32::from(stem.coins);
            self.loosen(stem.beyond(one), &mut undo);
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
    pub(super) fn undo(&mut self, undo: &Undo<W>) {
        self.summary = undo.summary;
        for &Splice { index, rope, joint, tied } in undo.splices[..undo.count.into()].iter().rev() {
            self.ropes[usize::from(index) / 64 % W][usize::from(index) % 64] = rope;
            self.at[usize::from(joint)] = tied;
        }
    }

    /// Takes note that a joint has lost a string. Down to two, it becomes part of a rope.
    #[inline]
    fn loosen(&mut self, joint: u8, undo: &mut Undo<W>) {
        self.summary.forks ^= joint_bit(joint);
        if joint_bit(joint) & !self.summary.forks == 0 {
            return;
        }
        let mut left = self.ropes_at(joint);
        let Some(index) = left.pop() else { return };
        let rope = self.remove(index);
        let (near, far, coins) = match left.pop().map(|second| self.remove(second)) {
            Some(second) => (rope.beyond(joint), second.beyond(joint), rope.coins + 1 + second.coins),
            None => (LOOP, LOOP, rope.coins + 1),
        };
        let at = &mut self.at[usize::from(far)];
        undo.splices[usize::from(undo.count)] = Splice { index: index as u8, rope, joint: far, tied: *at };
        undo.count += 1;
        *at = *at | BitSet::of(index);
        self.insert(index, Rope::new(near, far, coins));
    }

    #[inline]
    fn rope(&self, index: usize) -> Rope {
        self.ropes[index / 64 % W][index % 64]
    }

    #[inline]
    fn ropes_at(&self, joint: u8) -> BitSet<W> {
        self.at[usize::from(joint)] & self.summary.alive
    }

    #[inline]
    fn insert(&mut self, index: usize, rope: Rope) {
        self.ropes[index / 64 % W][index % 64] = rope;
        let Summary { by_coins, alive, key, .. } = &mut self.summary;
        let alike = &mut by_coins[usize::from(rope.coins.min(3))];
        *alive = *alive | BitSet::of(index);
        *alike = *alike | BitSet::of(index);
        *key = key.wrapping_add(rope.key());
    }

    #[inline]
    fn remove(&mut self, index: usize) -> Rope {
        let rope = self.rope(index);
        let Summary { by_coins, alive, key, .. } = &mut self.summary;
        let alike = &mut by_coins[usize::from(rope.coins.min(3))];
        *alive = *alive - BitSet::of(index);
        *alike = *alike - BitSet::of(index);
        *key = key.wrapping_sub(rope.key());
        rope
    }
}

impl Ropes<NARROW> {
    /// Tells `visit` what each of the `cuts` would do. Working joint by joint, it foresees most of them in
    /// far less time than it takes to make them.
    #[inline]
    pub(super) fn preview(&mut self, cuts: BitSet<NARROW>, mut visit: impl FnMut(usize, Preview)) {
        let mut changes = [0u64; 64];
        let mut splices = [0u8; 64];
        // Cuts whose splices share a rope, or that make a loop.
        let mut tangled = BitSet::<NARROW>::EMPTY;
        for joint in bits(self.summary.forks) {
            let mut left = self.ropes_at(joint as u8);
            let (Some(first), Some(second), Some(third)) = (left.pop(), left.pop(), left.pop()) else {
                tangled = tangled | self.ropes_at(joint as u8);
                continue;
            };
            let tied = [first, second, third].map(|index| (index % 64, self.rope(index)));
            let keys = tied.map(|(_, rope)| rope.key());
            for [cut, one, other] in [[0, 1, 2], [1, 2, 0], [2, 0, 1]] {
                let (index, rope) = tied[cut];
                let near = tied[one].1;
                let far = tied[other].1;
                let ends = [near, far, rope].map(|rope| rope.beyond(joint as u8));
                let joined = Rope::new(ends[0], ends[1], near.coins + 1 + far.coins).key();
                changes[index] =
                    changes[index].wrapping_add(joined).wrapping_sub(keys[one]).wrapping_sub(keys[other]);
                splices[index] += 1;
                let is_parallel = (ends[2] == ends[0]) | (ends[2] == ends[1]);
                if is_parallel & (joint_bit(ends[2]) & self.summary.forks != 0) {
                    tangled = tangled | BitSet::of(index);
                }
            }
        }
        for index in cuts.iter() {
            let rope = self.rope(index);
            if tangled.contains(index) | (rope.returns() & (usize::from(rope.ends[0]) != GROUND)) {
                let before = self.alive();
                let (gift, undo) = self.cut(index);
                visit(
                    index,
                    Preview { gift, key: self.key(), shrinks: (before - self.alive()).len() as i32 },
                );
                self.undo(&undo);
            } else {
                let gift = Gift { boxes: rope.coins.into(), decline: 2 * i32::from(rope.coins > 2) };
                let key = self.key().wrapping_sub(rope.key()).wrapping_add(changes[index % 64]);
                visit(index, Preview { gift, key, shrinks: 1 + i32::from(splices[index % 64]) });
            }
        }
    }
}
