//! Small sets, held as the bits of a number.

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
