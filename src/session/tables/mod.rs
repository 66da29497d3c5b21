//! A session's dealings with matches: proposing one, finding its table, playing there, and what comes after.

mod finding;
mod following;
mod places;
mod playing;
mod proposing;
mod questions;
mod results;
mod suggesting;

pub(crate) use self::finding::TableFinder;
pub(crate) use self::places::{Attention, Places};
pub(crate) use self::playing::Playing;
pub(crate) use self::proposing::propose;
pub(crate) use self::questions::{Questions, Resolved};
pub(crate) use self::results::UnseenResults;
pub(crate) use self::suggesting::Suggester;
