//! End-to-end tests: the real `parlor` binary, real SSH connections and real SQLite.

// Test helpers fail by panicking, like the tests that call them.
#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used)]

mod clients;
mod command_line;
mod connections;
mod lines;
mod link;
mod observing;
mod player_limits;
mod signing_in;
mod startup;
mod stopping;
mod support;
mod table;
