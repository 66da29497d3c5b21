//! The full screen and the line faces behind one set of calls.

use std::time::{Duration, Instant};

use super::SessionRequest;
use super::animations::Animations;
use super::low_time::LowTime;
use super::stale::{Backlog, StaleInput};
use crate::config::Config;
use crate::lobby::FaceWants;
use crate::protocol::grammar::Format;
use crate::protocol::{
    Cause, Command, Event, FaceName, NoticeKind, REACTION_TIME, Refusal, TableState, words,
};
use crate::table::Pace;
use crate::text::{Farewell, Lines};
use crate::ui::{Client, Screen};

pub(super) struct Face {
    kind: Kind,
    /// What `--json` or `--text` asked for.
    format: Option<Format>,
    /// The last bytes of the face that this one has replaced.
    unsent: Vec<u8>,
    stale: StaleInput,
    low_time: LowTime,
}

enum Kind {
    Screen(Box<Screen>),
    Lines(Box<Lines>),
}

/// A command, or why a line was not one.
pub(super) struct Typed {
    pub(super) command: Result<Command, Refusal>,
    /// It was sent before the player could know that they had been brought to their present table.
    pub(super) is_stale: bool,
}

impl Face {
    pub(super) fn lines(request: &SessionRequest, format: Option<Format>, config: &Config) -> Self {
        let lines =
            Lines::new(format.unwrap_or(Format::Text), request.terminal.is_some(), config.limits.line_bytes);
        Self::new(Kind::Lines(Box::new(lines)), format)
    }

    /// The full screen, unless the client cannot show it or the player has asked for lines.
    pub(super) fn choose(
        request: &SessionRequest,
        format: Option<Format>,
        preferred: FaceName,
        config: &Config,
    ) -> Self {
        let wants_lines =
            format.is_some() || preferred == FaceName::Text || request.user.eq_ignore_ascii_case("text");
        match &request.terminal {
            Some(terminal) if !wants_lines && terminal.term != "dumb" => {
                let client = Client {
                    term: terminal.term.clone(),
                    env: request.env.clone(),
                    columns: terminal.columns,
                    rows: terminal.rows,
                    paste_bytes: config.limits.paste_bytes,
                    line_bytes: config.limits.line_bytes,
                };
                Self::new(Kind::Screen(Box::new(Screen::new(client, Instant::now()))), format)
            }
            _ => Self::lines(request, format, config),
        }
    }

    fn new(kind: Kind, format: Option<Format>) -> Self {
        Self { kind, format, unsent: Vec::new(), stale: StaleInput::default(), low_time: LowTime::default() }
    }

    /// Becomes the face that the player now prefers, if the client allows. Says whether it changed.
    pub(super) fn change(&mut self, request: &SessionRequest, preferred: FaceName, config: &Config) -> bool {
        let new = Self::choose(request, self.format, preferred, config);
        let changes = std::mem::discriminant(&new.kind) != std::mem::discriminant(&self.kind);
        if changes {
            self.unsent = std::mem::replace(self, new).last_bytes(&Farewell::default());
        }
        changes
    }

    pub(super) fn wants(&self) -> FaceWants {
        match self.kind {
            Kind::Screen(_) => FaceWants { pace: Pace::Followable, snapshots: true, lockstep: false },
            Kind::Lines(_) => FaceWants { pace: Pace::Brisk, snapshots: false, lockstep: true },
        }
    }

    /// Call before the welcome, with the SSH command.
    pub(super) fn opens_with(&mut self, command: &Command) {
        if let Kind::Lines(lines) = &mut self.kind {
            lines.opens_with(command);
        }
    }

    pub(super) fn feed(&mut self, bytes: &[u8], round_trip: Duration) {
        let now = Instant::now();
        match &mut self.kind {
            Kind::Screen(screen) => {
                screen.set_round_trip(round_trip);
                screen.feed(bytes, now);
            }
            Kind::Lines(lines) => lines.feed(bytes, now),
        }
        self.stale.fed(self.backlog(), now);
    }

    pub(super) fn end_input(&mut self) {
        if let Kind::Lines(lines) = &mut self.kind {
            lines.end_input();
        }
    }

    pub(super) fn resize(&mut self, columns: u16, rows: u16) {
        if let Kind::Screen(screen) = &mut self.kind {
            screen.resize(columns, rows);
        }
    }

    fn backlog(&self) -> Backlog {
        match &self.kind {
            Kind::Screen(screen) => {
                Backlog { unread: screen.backlog(), has_partial_line: screen.has_partial_command() }
            }
            Kind::Lines(lines) => {
                Backlog { unread: lines.backlog(), has_partial_line: lines.has_partial_line() }
            }
        }
    }

    /// Input bytes that it has yet to read.
    pub(super) fn unread(&self) -> usize {
        self.backlog().unread
    }

    /// The session has changed tables by its own command.
    pub(super) fn changed_tables(&mut self) {
        self.stale = StaleInput::default();
        if let Kind::Screen(screen) = &mut self.kind {
            screen.set_brought(false);
        }
    }

    /// Somebody else's command has seated the session. A person who was `in_play` elsewhere may have a move for that
    /// table on its way, or in their fingers.
    pub(super) fn brought_to_table(&mut self, in_play: bool, round_trip: Duration) {
        if let Kind::Screen(screen) = &mut self.kind {
            screen.set_brought(true);
        }
        let grace = if self.is_read_live() && in_play { REACTION_TIME + round_trip } else { Duration::ZERO };
        self.stale = StaleInput::after_seating(self.backlog(), grace);
    }

    /// A person is at the other end, rather than a program.
    pub(super) fn is_read_live(&self) -> bool {
        match &self.kind {
            Kind::Screen(_) => true,
            Kind::Lines(lines) => lines.is_read_live(),
        }
    }

    /// The client has yet to be sent the table that the session was brought to.
    pub(super) fn owes_new_table(&self) -> bool {
        self.stale.is_table_unsent()
    }

    pub(super) fn next_command(&mut self) -> Option<Typed> {
        let before = self.backlog();
        let command = match &mut self.kind {
            Kind::Screen(screen) => screen.next_command(Instant::now()).map(Ok),
            Kind::Lines(lines) => lines.next_command(),
        };
        let is_stale = self.stale.read(before, self.backlog());
        command.map(|command| Typed { command, is_stale })
    }

    pub(super) fn show(&mut self, event: &Event) {
        match event {
            Event::State(state) => {
                self.stale.state_shown();
                self.low_time.follow(state);
            }
            Event::Left => self.low_time = LowTime::default(),
            _ => {}
        }
        match &mut self.kind {
            Kind::Screen(screen) => screen.show(event, Instant::now()),
            Kind::Lines(lines) => lines.show(event),
        }
    }

    /// Call before a state is shown at its table.
    pub(super) fn plan_animation(&mut self, state: &TableState, animations: &Animations) {
        let spectators = if state.is_seated() { 0 } else { state.spectator_count };
        if let Kind::Screen(screen) = &mut self.kind
            && state.cause == Cause::Move
            && !animations.grant(spectators)
        {
            screen.skip_animation(Instant::now());
        }
    }

    /// Shows an event of a match at whose table the session does not sit.
    pub(super) fn show_elsewhere(&mut self, event: &Event) {
        match &mut self.kind {
            Kind::Screen(_) => words::elsewhere(event).iter().for_each(|notice| self.show(notice)),
            Kind::Lines(lines) => lines.show_elsewhere(event),
        }
    }

    /// Bytes that wait for the client. The full screen has none: it skips frames instead.
    pub(super) fn pending(&self) -> usize {
        match &self.kind {
            Kind::Screen(_) => 0,
            Kind::Lines(lines) => lines.pending(),
        }
    }

    /// It gives its output a piece at a time.
    pub(super) fn is_streaming(&self) -> bool {
        matches!(&self.kind, Kind::Lines(lines) if lines.is_streaming())
    }

    pub(super) fn take_output(&mut self) -> Vec<u8> {
        let now = Instant::now();
        self.stale.output_taken(now);
        match (self.low_time.take(now), &mut self.kind) {
            (Some(warning), Kind::Screen(screen)) => screen.alert(warning, now),
            (Some(warning), Kind::Lines(lines)) if self.format != Some(Format::Json) => {
                lines.show(&NoticeKind::Info.saying(warning))
            }
            _ => {}
        }
        let bytes = match &mut self.kind {
            Kind::Screen(screen) => screen.frame(now),
            Kind::Lines(lines) => lines.take_output(),
        };
        if self.unsent.is_empty() { bytes } else { [std::mem::take(&mut self.unsent), bytes].concat() }
    }

    pub(super) fn wake_at(&self) -> Option<Instant> {
        let redraw = match &self.kind {
            Kind::Screen(screen) => screen.wake_at(),
            Kind::Lines(_) => None,
        };
        redraw.into_iter().chain(self.low_time.next_at()).min()
    }

    /// What is still to be sent, what restores the terminal, and the words.
    pub(super) fn last_bytes(self, farewell: &Farewell<'_>) -> Vec<u8> {
        let bytes = match self.kind {
            Kind::Screen(mut screen) => screen.farewell(farewell.text),
            Kind::Lines(mut lines) => {
                lines.farewell(farewell);
                lines.take_output()
            }
        };
        [self.unsent, bytes].concat()
    }
}
