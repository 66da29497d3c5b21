//! What a search has proven so far: one table of fixed size for each thread that thinks.

use std::cell::Cell;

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

    /// Whether they tell if the value reaches `target`.
    pub(super) fn decide(self, target: i32) -> bool {
        self.low >= target || self.high < target
    }

    pub(super) fn is_exact(self) -> bool {
        self.low == self.high
    }
}

/// A table of [`Bounds`], each within an `i8`, by well-scrambled key. When full, it forgets cheap results.
///
/// Entries carry the number of the search that wrote them, and others count as empty. So a new search
/// starts from nothing, and repeats exactly, without paying to clear the table.
#[derive(Default)]
pub(super) struct Memo {
    /// A key, and then the search's number, the effort, and the two bounds. As plain zeroed numbers,
    /// they take no memory until they are written.
    slots: Vec<[u64; 2]>,
    search: u64,
}

thread_local! {
    static SPARE: Cell<Memo> = Cell::default();
}

impl Memo {
    /// Lends this thread's table, empty.
    pub(super) fn with<T>(work: impl FnOnce(&mut Self) -> T) -> T {
        let mut memo = SPARE.take();
        if memo.slots.is_empty() {
            memo.slots = vec![[0; 2]; SLOTS];
        }
        memo.search += 1;
        let result = work(&mut memo);
        SPARE.set(memo);
        result
    }

    #[inline]
    fn holds(&self, index: usize, key: u64) -> bool {
        let [stored, data] = self.slots[index];
        stored == key && data >> 24 == self.search
    }

    #[inline]
    pub(super) fn get(&self, key: u64) -> Option<Bounds> {
        let costly = (key as usize % SLOTS) & !1;
        let index = if self.holds(costly, key) { costly } else { costly + 1 };
        let data = self.slots[index][1];
        self.holds(index, key).then(|| Bounds { low: ((data >> 8) as i8).into(), high: (data as i8).into() })
    }

    /// Of each two slots, the first keeps the result that took most `effort`, and the second the newest.
    #[inline]
    pub(super) fn put(&mut self, key: u64, bounds: Bounds, effort: u64) {
        let costly = (key as usize % SLOTS) & !1;
        let rank = self.search << 8 | u64::from((effort | 1).ilog2());
        let entry = [key, rank << 16 | u64::from(bounds.low as u8) << 8 | u64::from(bounds.high as u8)];
        if self.holds(costly, key) {
            self.slots[costly] = entry;
        } else if rank >= self.slots[costly][1] >> 16 {
            self.slots[costly + 1] = std::mem::replace(&mut self.slots[costly], entry);
        } else {
            self.slots[costly + 1] = entry;
        }
    }
}
