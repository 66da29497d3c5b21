//! Everything that only reads: queries, replays, reviews and exports.

mod exporting;
mod queries;
pub(crate) mod replays;
mod reviewing;

pub(crate) use self::exporting::Exporter;
pub(crate) use self::queries::Queries;
pub(crate) use self::replays::SharedRounds;
#[cfg(feature = "internals")]
pub(crate) use self::reviewing::REVIEW_MOVES;
