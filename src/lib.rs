//! Parlor, a game server that people reach with `ssh`.

mod config;
mod limits;
mod metrics;
mod protocol;
mod scoresheet;
mod store;
mod text;

pub mod games;
