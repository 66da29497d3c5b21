//! End-to-end tests: the real `parlor` binary, real SSH connections and real SQLite.

// Test helpers fail by panicking, like the tests that call them.
#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used)]

mod lines;
mod support;
