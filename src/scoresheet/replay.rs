//! Reading a stored log. A long one takes long, so this is not for the runtime's threads.

use std::sync::Arc;

use super::{LogEntry, LogLine, Scoresheet, Setup};
use crate::protocol::{ErrorCode, Refusal, RoundRecord, RoundStep};

impl Scoresheet {
    /// The state that a log leads to.
    pub(crate) fn replay(setup: Arc<Setup>, log: &[LogLine]) -> Result<Self, Refusal> {
        Self::replay_with(setup, log, |_, _| {})
    }

    /// The rounds that a log holds, without what was restarted or taken back.
    pub(crate) fn rounds(setup: Arc<Setup>, log: &[LogLine]) -> Result<Vec<RoundRecord>, Refusal> {
        let mut rounds = Vec::new();
        Self::replay_with(setup, log, |sheet, entry| sheet.add_to_rounds(entry, &mut rounds))?;
        Ok(rounds)
    }

    /// `applied` is given each entry, and the state after it.
    fn replay_with(
        setup: Arc<Setup>,
        log: &[LogLine],
        mut applied: impl FnMut(&Self, LogEntry),
    ) -> Result<Self, Refusal> {
        let mut sheet = Self::new(setup)?;
        for (index, line) in log.iter().enumerate() {
            let entry = LogEntry::parse(&line.text, &sheet.round, sheet.setup.seats.len());
            let Some(entry) = entry.filter(|entry| sheet.apply(entry, line.at).is_ok()) else {
                let message =
                    format!("Match {} is damaged at entry {index}. Please tell the host.", sheet.setup.id);
                return Err(ErrorCode::Storage.because(message));
            };
            applied(&sheet, entry);
        }
        Ok(sheet)
    }

    fn add_to_rounds(&self, entry: LogEntry, rounds: &mut Vec<RoundRecord>) {
        match (entry, rounds.last_mut()) {
            (LogEntry::Round | LogEntry::Restart, _) => {
                rounds.truncate(self.round_number.saturating_sub(1));
                rounds.push(RoundRecord { start: self.round.clone(), steps: Vec::new() });
            }
            (LogEntry::TakeBack(_), Some(round)) => round.keep_moves(self.round.view(None).move_count()),
            (LogEntry::Chance(chance), Some(round)) => round.steps.push(RoundStep::Chance(chance)),
            (LogEntry::Move(seat, play), Some(round)) => round.steps.push(RoundStep::Play(seat, play)),
            (LogEntry::Retire(seat, _), Some(round)) if self.ending.is_none() => {
                round.steps.push(RoundStep::Retire(seat));
            }
            _ => {}
        }
    }
}
