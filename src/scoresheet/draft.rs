//! Entries tried out on a copy of the scoresheet, to be stored before anybody sees them.

use rand::Rng;

use super::{LogEntry, LogLine, Scoresheet, Uptime};
use crate::protocol::Refusal;

pub(crate) struct Draft {
    pub(crate) sheet: Scoresheet,
    /// The scoresheet as a round ended, if the next has since begun.
    pub(crate) round_end: Option<Scoresheet>,
    pub(crate) lines: Vec<LogLine>,
    at: Uptime,
}

impl Draft {
    pub(crate) fn new(sheet: &Scoresheet, at: Uptime) -> Self {
        Self { sheet: sheet.clone(), round_end: None, lines: Vec::new(), at }
    }

    /// Adds an entry and whatever must follow before anybody can move: the next round, a deal, a reshuffle.
    pub(crate) fn add(&mut self, entry: &LogEntry, rng: &mut impl Rng) -> Result<(), Refusal> {
        self.write(entry)?;
        if self.sheet.ending.is_some() {
            return Ok(());
        }
        if self.sheet.round.status().is_over() {
            self.round_end = Some(self.sheet.clone());
            self.write(&LogEntry::Round)?;
        }
        while let Some(chance) = self.sheet.round.roll(rng) {
            self.write(&LogEntry::Chance(chance))?;
        }
        Ok(())
    }

    fn write(&mut self, entry: &LogEntry) -> Result<(), Refusal> {
        self.sheet.apply(entry, self.at)?;
        self.lines.push(LogLine { at: self.at, text: entry.to_string() });
        Ok(())
    }
}
