//! Small sets, held as the bits of a number.

use std::ops::{BitAnd, BitOr, Sub};

/// The index of each bit that is set, lowest first.
#[inline]
pub(super) fn bits(set: impl Into<u64>) -> impl Iterator<Item = usize> {
    let mut set = set.into();
    std::iter::from_fn(move || {
        if set == 0 {
            return None;
        }
        let index = set.trailing_zeros() as usize;
        set &= set - 1;
        Some(index)
    })
}

/// Whether a set has two members or more.
#[inline]
pub(super) fn several(set: impl Into<u64>) -> bool {
    let set = set.into();
    set & set.wrapping_sub(1) != 0
}

/// Spreads a number's bits evenly, and never maps two numbers to one.
#[inline]
pub(super) fn scramble(mut value: u64) -> u64 {
    value = (value ^ value >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    value = (value ^ value >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ value >> 31
}

/// A set of numbers below `64 * WORDS`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct BitSet<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> BitSet<WORDS> {
    pub(super) const EMPTY: Self = Self([0; WORDS]);

    /// The set that holds only `member`.
    #[inline]
    pub(super) fn of(member: usize) -> Self {
        let mut set = Self::EMPTY;
        set.0[member / 64 % WORDS] = 1 << (member % 64);
        set
    }

    #[inline]
    pub(super) fn is_empty(self) -> bool {
        self.0.iter().all(|&word| word == 0)
    }

    #[inline]
    pub(super) fn len(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline]
    pub(super) fn contains(self, member: usize) -> bool {
        !(self & Self::of(member)).is_empty()
    }

    /// Removes the least member.
    #[inline]
    pub(super) fn pop(&mut self) -> Option<usize> {
        let (index, word) = self.0.iter_mut().enumerate().find(|(_, word)| **word != 0)?;
        let member = 64 * index + word.trailing_zeros() as usize;
        *word &= *word - 1;
        Some(member)
    }

    /// The members, least first.
    #[inline]
    pub(super) fn iter(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || self.pop())
    }
}

impl<const WORDS: usize> BitOr for BitSet<WORDS> {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] | other.0[index]))
    }
}

impl<const WORDS: usize> BitAnd for BitSet<WORDS> {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] & other.0[index]))
    }
}

impl<const WORDS: usize> Sub for BitSet<WORDS> {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] & !other.0[index]))
    }
}
