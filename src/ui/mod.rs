//! The full screen: bytes from a terminal become commands, and events become frames.
//!
//! Everything that draws is a ratatui widget. The module knows nothing of SSH or tasks, and reads no clock
//! that drives it: every call is told the time.

mod boards;
mod damage;
mod features;
mod input;
mod keymap;
mod lobby;
mod look;
mod page;
mod pages;
mod prelude;
mod render;
mod replay;
mod screen;
mod shell;
mod study;
mod table;
mod terminal;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;
mod widgets;
mod world;

pub(crate) use screen::{Client, Screen};
pub(crate) use terminal::{FRAME_PIECE_BYTES, reset_terminal};
