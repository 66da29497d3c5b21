//! A match as its setup and a log. Pure: replaying the log gives the state, so reconnecting, restarting the
//! server, history and review are one mechanism.

mod draft;
mod lineup;
mod log_entry;
mod replay;
mod setup;
mod state;
mod take_back;
#[cfg(test)]
mod tests;

pub(crate) use draft::Draft;
pub(crate) use lineup::{NewSeat, line_up};
pub(crate) use log_entry::LogEntry;
pub(crate) use setup::*;
pub(crate) use state::Scoresheet;
