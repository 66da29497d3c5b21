//! Tells input that was meant for the table before from input for this one.

use std::time::{Duration, Instant};

/// When somebody else's command seats a session, all that it has sent until that table is on its way to the client,
/// and for a grace after that, was typed without knowing of it.
#[derive(Default)]
pub(super) struct StaleInput {
    phase: Phase,
    /// How many of the unread bytes are stale. They are the first.
    unread: usize,
    /// The line being typed began with stale bytes.
    line: bool,
    grace: Duration,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Phase {
    /// The client has been sent its present table.
    #[default]
    Known,
    Seated,
    /// The table's state is with the face, whose output has not been taken since.
    Shown,
    /// It has been sent, and the grace ends at this time.
    Sent(Instant),
}

/// A face's input at one moment.
#[derive(Clone, Copy)]
pub(super) struct Backlog {
    pub(super) unread: usize,
    pub(super) has_partial_line: bool,
}

impl StaleInput {
    pub(super) fn after_seating(backlog: Backlog, grace: Duration) -> Self {
        Self { phase: Phase::Seated, unread: backlog.unread, line: backlog.has_partial_line, grace }
    }

    pub(super) fn is_table_unsent(&self) -> bool {
        matches!(self.phase, Phase::Seated | Phase::Shown)
    }

    pub(super) fn fed(&mut self, backlog: Backlog, now: Instant) {
        if self.is_table_unsent() || matches!(self.phase, Phase::Sent(until) if now < until) {
            self.unread = backlog.unread;
        }
    }

    pub(super) fn state_shown(&mut self) {
        if self.phase == Phase::Seated {
            self.phase = Phase::Shown;
        }
    }

    pub(super) fn output_taken(&mut self, now: Instant) {
        if self.phase == Phase::Shown {
            self.phase = Phase::Sent(now + self.grace);
        }
    }

    /// The face has read from `before` to `after`. Says whether a command found on the way is stale.
    pub(super) fn read(&mut self, before: Backlog, after: Backlog) -> bool {
        let consumed = before.unread.saturating_sub(after.unread);
        let is_stale = self.line || (self.unread > 0 && consumed > 0);
        self.unread = self.unread.saturating_sub(consumed);
        self.line = is_stale && after.has_partial_line;
        is_stale
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn unread(unread: usize) -> Backlog {
        Backlog { unread, has_partial_line: false }
    }

    #[test]
    fn input_is_stale_until_the_new_table_has_been_sent() {
        let mut stale = StaleInput::after_seating(unread(2), Duration::ZERO);
        let now = Instant::now();
        stale.output_taken(now);
        stale.state_shown();
        stale.fed(unread(4), now);
        stale.output_taken(now);
        stale.fed(unread(6), now);
        let verdicts =
            [(6, 6), (6, 4), (4, 2), (2, 0)].map(|(from, to)| stale.read(unread(from), unread(to)));
        assert_eq!(
            verdicts,
            [false, true, true, false],
            "a timer's command reads nothing, so it is never stale"
        );
    }

    #[test]
    fn input_that_crosses_the_new_table_is_stale_for_the_grace() {
        let now = Instant::now();
        let grace = Duration::from_millis(600);
        let mut stale = StaleInput::after_seating(unread(0), grace);
        stale.state_shown();
        stale.output_taken(now);
        for (after, is_stale) in [(grace / 2, true), (grace, false)] {
            stale.fed(unread(2), now + after);
            assert_eq!(stale.read(unread(2), unread(0)), is_stale);
        }
    }

    #[test]
    fn a_line_belongs_to_the_table_at_which_it_was_begun() {
        let typing = |count| Backlog { has_partial_line: true, ..unread(count) };
        let mut stale = StaleInput::after_seating(typing(0), Duration::ZERO);
        let now = Instant::now();
        stale.state_shown();
        stale.output_taken(now);
        stale.read(typing(1), typing(0));
        assert!(stale.read(typing(3), unread(2)));
        assert!(!stale.read(unread(2), unread(0)));
    }
}
