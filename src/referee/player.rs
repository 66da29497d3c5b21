//! One side of a contest: a level of the computer, or a program.

use anyhow::ensure;

use super::Contest;
use super::program::Program;
use crate::games::{Budget, Level};
use crate::protocol::clean;

pub(super) enum Player {
    Computer { level: Level, budget: Budget },
    Program(Box<Program>),
}

impl Player {
    /// Reads `computer`, `computer:LEVEL` or a command line.
    pub(super) fn parse(text: &str, contest: &Contest) -> anyhow::Result<Self> {
        let text = text.trim();
        ensure!(!text.is_empty(), "A player is computer:LEVEL or a command line, and cannot be empty.");
        let (word, level) = text.split_once(':').unwrap_or((text, Level::default().id()));
        if !word.trim().eq_ignore_ascii_case("computer") {
            return Ok(Self::Program(Box::new(Program::new(text, contest.move_time))));
        }
        let level = contest.game.parse_level(level).map_err(|why| anyhow::Error::msg(clean::line(&why)))?;
        Ok(Self::Computer { level, budget: Budget::nodes(contest.nodes) })
    }

    /// Ends its processes, if it has any.
    pub(super) async fn stop(&mut self) {
        if let Self::Program(program) = self {
            program.stop().await;
        }
    }
}
