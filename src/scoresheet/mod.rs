//! A match as its options and a log.

mod setup;

pub(crate) use setup::*;
