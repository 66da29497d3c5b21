//! The full screen: bytes from a terminal become commands, and events become frames.
//!
//! It knows nothing of SSH or tasks, and reads no clock that drives it: every call is told the time.

mod boards;
mod decoder;
mod kit;
mod lobby;
mod look;
mod pages;
mod replay;
mod screen;
mod shell;
mod table;
mod terminal;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;

pub(crate) use screen::{Client, Screen};
