//! A match as its setup and a log. Pure: replaying the log gives the state, so reconnecting, restarting the
//! server, history and review are one mechanism.

mod draft;
mod entry;
mod lineup;
mod setup;
mod sheet;
#[cfg(test)]
mod tests;

pub(crate) use draft::Draft;
pub(crate) use entry::Entry;
pub(crate) use lineup::{Entrant, line_up};
pub(crate) use setup::*;
pub(crate) use sheet::Sheet;
