//! What a search has proven so far: one table of fixed size for each thread that thinks.

use std::cell::Cell;
use std::sync::atomic::{AtomicU64, Ordering};

/// 16 bytes each, so 16 MiB.
const SLOTS: usize = 1 << 20;

/// A value is known to lie in `low..=high`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Bounds {
    pub(super) low: i32,
    pub(super) high: i32,
}

impl Bounds {
    /// Anywhere from `-limit` to `limit`.
    pub(super) fn within(limit: i32) -> Self {
        Self { low: -limit, high: limit }
    }

    /// What both say together.
    pub(super) fn and(self, other: Self) -> Self {
        Self { low: self.low.max(other.low), high: self.high.min(other.high) }
    }

    /// Bounds on the greater of two values.
    pub(super) fn or(self, other: Self) -> Self {
        Self { low: self.low.max(other.low), high: self.high.max(other.high) }
    }

    /// Whether they tell if the value reaches `target`.
    pub(super) fn decide(self, target: i32) -> bool {
        self.low >= target || self.high < target
    }

    pub(super) fn is_exact(self) -> bool {
        self.low == self.high
    }
}

/// What the memo can hold: sixteen bits.
pub(super) trait Packed {
    fn pack(self) -> u16;
    fn unpack(bits: u16) -> Self;
}

/// Each bound must fit an `i8`.
impl Packed for Bounds {
    #[inline]
    fn pack(self) -> u16 {
        u16::from_le_bytes([self.low as u8, self.high as u8])
    }

    #[inline]
    fn unpack(bits: u16) -> Self {
        let [low, high] = bits.to_le_bytes().map(|byte| i32::from(byte as i8));
        Self { low, high }
    }
}

/// Marks the entries of one search. Others count as empty, so a new search starts from nothing, and
/// repeats exactly, without paying to clear the table.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Generation(u64);

impl Generation {
    pub(super) fn fresh() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// A table of results by well-scrambled key. When full, it forgets cheap ones.
#[derive(Default)]
pub(super) struct Memo {
    /// A key, and then the generation, the effort and the result. As plain zeroed numbers, they take no
    /// memory until they are written.
    slots: Vec<[u64; 2]>,
    /// Skipping so many slots keeps each pair within one cache line.
    skew: usize,
    /// Takes a key to the first slot of a pair.
    pair_mask: usize,
    generation: u64,
}

thread_local! {
    static SPARE: Cell<Memo> = Cell::default();
}

impl Memo {
    /// An empty table for one search. `slots` is a power of two.
    pub(super) fn with_slots(slots: usize, generation: Generation) -> Self {
        let pair_mask = slots - 2;
        let slots = vec![[0; 2]; slots + 1];
        let skew = slots.as_ptr().addr() / size_of::<[u64; 2]>() % 2;
        Self { slots, skew, pair_mask, generation: generation.0 }
    }

    /// Lends this thread's table, with what is left in it of `generation`.
    pub(super) fn with<T>(generation: Generation, work: impl FnOnce(&mut Self) -> T) -> T {
        let mut memo = SPARE.take();
        if memo.slots.is_empty() {
            memo = Self::with_slots(SLOTS, generation);
        }
        memo.generation = generation.0;
        let result = work(&mut memo);
        SPARE.set(memo);
        result
    }

    /// The first of the two slots in which `key` may be.
    #[inline]
    fn pair(&self, key: u64) -> usize {
        (key as usize & self.pair_mask) + self.skew
    }

    /// Brings the slots of several keys into the cache, with the waits for memory overlapping.
    #[inline]
    pub(super) fn prefetch(&self, keys: impl Iterator<Item = u64>) {
        std::hint::black_box(keys.fold(0, |all, key| all ^ self.slots[self.pair(key)][0]));
    }

    #[inline]
    fn holds(&self, index: usize, key: u64) -> bool {
        let [stored, data] = self.slots[index];
        (stored == key) & (data >> 24 == self.generation)
    }

    #[inline]
    pub(super) fn get<T: Packed>(&self, key: u64) -> Option<T> {
        let costly = self.pair(key);
        let index = costly + usize::from(!self.holds(costly, key));
        let found = T::unpack(self.slots[index][1] as u16);
        std::hint::select_unpredictable(self.holds(index, key), Some(found), None)
    }

    /// Of each two slots, the first keeps the result that took most `effort`, and the second the newest.
    #[inline]
    pub(super) fn put(&mut self, key: u64, result: impl Packed, effort: u64) {
        let costly = self.pair(key);
        let effort = u64::from((effort | 1).ilog2());
        let held = self.slots[costly][1];
        let entry = [key, self.generation << 24 | effort << 16 | u64::from(result.pack())];
        if held >> 24 != self.generation || self.holds(costly, key) {
            self.slots[costly] = entry;
        } else if effort >= held >> 16 & 0xff {
            self.slots[costly + 1] = std::mem::replace(&mut self.slots[costly], entry);
        } else {
            self.slots[costly + 1] = entry;
        }
    }
}
