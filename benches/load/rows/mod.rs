//! The rows of the table. Every run starts its servers afresh.

mod arena;
mod beside;
mod browsers;
mod link;
mod puzzles;
mod scale;

use std::time::Duration;

use anyhow::Result;

use crate::report::Report;
use crate::{Options, Row, soak};

pub(crate) const MOVE_EVERY: Duration = Duration::from_secs(3);

pub(crate) async fn measure(options: &Options, report: &mut Report) -> Result<()> {
    let at_scale = [Row::Memory, Row::Keys, Row::SignIns, Row::Idle, Row::Moves, Row::Growth];
    if at_scale.into_iter().any(|row| options.wants(row)) {
        scale::measure(options, report).await?;
    }
    if options.wants(Row::Engines) {
        beside::engines(options, report).await?;
    }
    if options.wants(Row::Spectators) {
        beside::spectators(options, report).await?;
    }
    if options.wants(Row::Replays) {
        beside::replays(options, report).await?;
    }
    if options.wants(Row::Arena) {
        arena::measure(options, report).await?;
    }
    if options.wants(Row::Puzzles) {
        puzzles::measure(options, report).await?;
    }
    if options.wants(Row::Browsers) {
        browsers::measure(options, report).await?;
    }
    if options.wants(Row::Bytes) {
        link::bytes(options, report).await?;
    }
    if options.wants(Row::Far) {
        link::far_away(options, report).await?;
    }
    if options.wants(Row::Soak) {
        soak::measure(options, report).await?;
    }
    Ok(())
}
