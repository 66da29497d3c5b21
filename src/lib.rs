//! Parlor, a game server that people reach with `ssh`.

mod admission;
mod cli;
mod config;
mod cpu;
mod keyboard;
mod learning;
mod limits;
mod lobby;
mod local;
mod mailbox;
mod metrics;
mod pool;
mod protocol;
mod referee;
mod scoresheet;
mod server;
mod session;
mod ssh;
mod store;
mod table;
mod text;
mod tournament;
mod ui;
mod web;

pub mod games;

pub use cli::run;
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals;
