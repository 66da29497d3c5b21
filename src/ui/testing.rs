//! What the full screen's tests share.

use proptest::test_runner::{Config, RngSeed};

pub(super) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
