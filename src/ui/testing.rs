//! What the full screen's tests share.

use std::num::NonZeroU16;

use proptest::test_runner::{Config, RngSeed};

pub(super) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// One side of an emulator.
pub(super) fn side(cells: u16) -> NonZeroU16 {
    NonZeroU16::new(cells).unwrap()
}
