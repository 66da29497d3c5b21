//! What the benchmarks and fuzz targets need of the inner parts. Not a stable interface.

pub mod baseline;
pub mod engines;
pub mod fuzz;
pub mod storage;

pub use crate::learning::generator::{puzzles, rated_again};
