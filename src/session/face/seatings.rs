//! The one counter that tells whether a command or a result was meant for the table that the session is at.
//!
//! The counter rises each time the session is seated. Input carries the number of the latest seating that the
//! client had been sent when it arrived, a command carries the number of its input, and a result carries the
//! number of its command. [`Seatings::is_stale`] compares.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use crate::protocol::{Aim, Command, Event, SeatingNumber};

/// What a command or a result would do to the session's table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reach {
    /// Nothing.
    None,
    /// It acts on the table, or takes the table's place.
    ActsOnTable,
    /// It takes the player to another table.
    LeavesTable,
    /// On the full screen it opens a page over the table.
    CoversTable,
}

impl Reach {
    pub(crate) fn of_command(command: &Command) -> Self {
        match command {
            Command::Table(_)
            | Command::Aimed(Aim { match_id: None, .. }, _)
            | Command::Lobby
            | Command::Short(_)
            | Command::Decline { from: None, .. }
            | Command::Say(_)
            | Command::Study(_) => Self::ActsOnTable,
            Command::Propose(_)
            | Command::Accept(_)
            | Command::Join(_)
            | Command::Quick(_)
            | Command::Resume(_)
            | Command::Watch(_) => Self::LeavesTable,
            Command::Query(_)
            | Command::Account(_)
            | Command::Tournament(_)
            | Command::Export(_)
            | Command::Wait(_)
            | Command::Admin(_) => Self::CoversTable,
            Command::Aimed(..)
            | Command::Decline { .. }
            | Command::Cancel
            | Command::Dismiss
            | Command::Follow
            | Command::Report { .. }
            | Command::Feedback(_)
            | Command::Quit => Self::None,
        }
    }

    /// The reach of an event that follows the answer to a command.
    pub(crate) fn of_result(event: &Event) -> Self {
        match event {
            Event::Study(..) | Event::Advice(_) => Self::ActsOnTable,
            Event::PassWanted(_) => Self::CoversTable,
            _ => Self::None,
        }
    }
}

/// What decides how much harm something stale could do.
#[derive(Clone, Copy)]
pub(crate) struct Situation {
    pub(crate) has_full_screen: bool,
    /// A person would lose sight of the table, or a clock would run with nobody there.
    pub(crate) must_stay_at_table: bool,
}

/// How far the news of the latest seating has got on its way to the client.
#[derive(Clone, Copy, Default)]
enum Progress {
    /// The client knows of it.
    #[default]
    Seen,
    /// The table's state has not come yet.
    Seated { grace: Duration },
    /// The face has the state, and its output has not been taken since.
    Shown { grace: Duration },
    /// The state has been sent. The player is taken to have seen it at this time.
    Sent { seen_at: Instant },
}

/// Consecutive bytes of unread input that carry the same number.
struct Run {
    seating: SeatingNumber,
    bytes: usize,
}

#[derive(Default)]
pub(crate) struct Seatings {
    current: SeatingNumber,
    /// The number that arriving input gets.
    seen: SeatingNumber,
    progress: Progress,
    /// The numbers of the face's unread input, oldest first.
    unread: VecDeque<Run>,
    /// The number of the input that the face is reading.
    reading: SeatingNumber,
    /// The number of the latest command, which its results carry.
    command: SeatingNumber,
}

impl Seatings {
    pub(crate) fn current(&self) -> SeatingNumber {
        self.current
    }

    /// Whether something that carries `seating` must be refused or dropped.
    pub(crate) fn is_stale(&self, seating: SeatingNumber, reach: Reach, situation: Situation) -> bool {
        let could_do_harm = match reach {
            Reach::None => false,
            Reach::ActsOnTable => true,
            Reach::LeavesTable => situation.must_stay_at_table,
            Reach::CoversTable => situation.has_full_screen,
        };
        could_do_harm && seating < self.current
    }

    pub(crate) fn begin_command(&mut self, seating: SeatingNumber) {
        self.command = seating;
    }

    /// The number that the results of the latest command carry.
    pub(crate) fn of_command(&self) -> SeatingNumber {
        self.command
    }

    /// The session has been seated by its own command, so what it typed ahead is meant for the new table.
    pub(crate) fn seat_as_asked(&mut self) {
        self.current = self.current.next();
        self.mark_seen();
    }

    /// The session has been seated by somebody else's command. Input keeps the old number until the table has been
    /// sent, and for `grace` after that.
    pub(super) fn seat_unasked(&mut self, grace: Duration) {
        self.current = self.current.next();
        self.progress = Progress::Seated { grace };
    }

    /// Gives the current number to all unread input, and to the latest command.
    pub(super) fn mark_seen(&mut self) {
        self.progress = Progress::Seen;
        self.seen = self.current;
        self.reading = self.current;
        self.command = self.current;
        for run in &mut self.unread {
            run.seating = self.current;
        }
    }

    /// Whether the client has yet to be sent the table that somebody else has seated it at.
    pub(crate) fn is_table_unsent(&self) -> bool {
        matches!(self.progress, Progress::Seated { .. } | Progress::Shown { .. })
    }

    pub(super) fn note_state_shown(&mut self) {
        if let Progress::Seated { grace } = self.progress {
            self.progress = Progress::Shown { grace };
        }
    }

    pub(super) fn note_output_taken(&mut self, now: Instant) {
        if let Progress::Shown { grace } = self.progress {
            self.progress = Progress::Sent { seen_at: now + grace };
        }
    }

    /// Numbers the input that has just arrived. `unread` counts all of the face's unread bytes.
    pub(super) fn note_input(&mut self, unread: usize, now: Instant) {
        if matches!(self.progress, Progress::Sent { seen_at } if seen_at <= now) {
            self.progress = Progress::Seen;
            self.seen = self.current;
        }
        let bytes = unread.saturating_sub(self.numbered_bytes());
        match self.unread.back_mut() {
            _ if bytes == 0 => {}
            Some(run) if run.seating == self.seen => run.bytes += bytes,
            _ => self.unread.push_back(Run { seating: self.seen, bytes }),
        }
    }

    /// Call before the face reads. A line keeps the number of its first byte until it ends.
    pub(super) fn start_reading(&mut self, is_inside_line: bool) {
        if let Some(run) = self.unread.front().filter(|_| !is_inside_line) {
            self.reading = run.seating;
        }
    }

    /// The number of the input that the face is reading.
    pub(super) fn of_input(&self) -> SeatingNumber {
        self.reading
    }

    /// Call after the face has read. `unread` counts the bytes that are left.
    pub(super) fn finish_reading(&mut self, unread: usize) {
        let mut consumed = self.numbered_bytes().saturating_sub(unread);
        while let Some(run) = self.unread.pop_front_if(|run| run.bytes <= consumed) {
            consumed -= run.bytes;
        }
        if let Some(run) = self.unread.front_mut() {
            run.bytes -= consumed;
        }
    }

    fn numbered_bytes(&self) -> usize {
        self.unread.iter().map(|run| run.bytes).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Reads until `left` bytes are unread, and says whether a move in them would be stale.
    fn reads_stale_move(seatings: &mut Seatings, is_inside_line: bool, left: usize) -> bool {
        seatings.start_reading(is_inside_line);
        seatings.finish_reading(left);
        let situation = Situation { has_full_screen: false, must_stay_at_table: false };
        seatings.is_stale(seatings.of_input(), Reach::ActsOnTable, situation)
    }

    fn send_table(seatings: &mut Seatings, now: Instant) {
        seatings.note_state_shown();
        seatings.note_output_taken(now);
    }

    #[test]
    fn input_is_stale_until_the_new_table_has_been_sent() {
        let now = Instant::now();
        let mut seatings = Seatings::default();
        seatings.note_input(2, now);
        seatings.seat_unasked(Duration::ZERO);
        seatings.note_output_taken(now);
        seatings.note_input(4, now);
        send_table(&mut seatings, now);
        seatings.note_input(6, now);
        assert_eq!([4, 2, 0].map(|left| reads_stale_move(&mut seatings, false, left)), [true, true, false]);
    }

    #[test]
    fn input_that_crosses_the_new_table_is_stale_for_the_grace() {
        let now = Instant::now();
        let grace = Duration::from_millis(600);
        let mut seatings = Seatings::default();
        seatings.seat_unasked(grace);
        send_table(&mut seatings, now);
        for (after, is_stale) in [(grace / 2, true), (grace, false)] {
            seatings.note_input(2, now + after);
            assert_eq!(reads_stale_move(&mut seatings, false, 0), is_stale);
        }
    }

    #[test]
    fn a_line_belongs_to_the_table_at_which_it_was_begun() {
        let now = Instant::now();
        let mut seatings = Seatings::default();
        seatings.seat_unasked(Duration::ZERO);
        send_table(&mut seatings, now);
        seatings.note_input(4, now);
        assert!(reads_stale_move(&mut seatings, true, 2));
        assert!(!reads_stale_move(&mut seatings, false, 0));
    }

    #[test]
    fn input_typed_ahead_of_a_table_that_was_asked_for_is_meant_for_it() {
        let mut seatings = Seatings::default();
        seatings.note_input(2, Instant::now());
        seatings.seat_as_asked();
        assert!(!reads_stale_move(&mut seatings, false, 0));
    }
}
