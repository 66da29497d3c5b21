//! The full screen and the line faces behind one set of calls.

use std::time::Instant;

use super::SessionRequest;
use crate::config::Config;
use crate::protocol::grammar::Format;
use crate::protocol::{Command, ErrorCode, Event, FaceName, Refusal};
use crate::table::Pace;
use crate::text::Lines;
use crate::ui::{Client, Screen};

pub(super) enum Face {
    Screen(Box<Screen>),
    Lines(Box<Lines>),
}

impl Face {
    pub(super) fn lines(arrival: &SessionRequest, format: Option<Format>, config: &Config) -> Self {
        let format = format.unwrap_or(Format::Text);
        Self::Lines(Box::new(Lines::new(format, arrival.terminal.is_some(), config.limits.line_bytes)))
    }

    /// The full screen, unless the client cannot show it or the player has asked for lines.
    pub(super) fn choose(
        arrival: &SessionRequest,
        format: Option<Format>,
        preferred: FaceName,
        config: &Config,
    ) -> Self {
        let wants_lines =
            format.is_some() || preferred == FaceName::Text || arrival.user.eq_ignore_ascii_case("text");
        match &arrival.terminal {
            Some(terminal) if !wants_lines && terminal.term != "dumb" => {
                let client = Client {
                    term: terminal.term.clone(),
                    env: arrival.env.clone(),
                    columns: terminal.columns,
                    rows: terminal.rows,
                    paste_bytes: config.limits.paste_bytes,
                    line_bytes: config.limits.line_bytes,
                };
                Self::Screen(Box::new(Screen::new(client, Instant::now())))
            }
            _ => Self::lines(arrival, format, config),
        }
    }

    pub(super) fn is_screen(&self) -> bool {
        matches!(self, Self::Screen(_))
    }

    pub(super) fn pace(&self) -> Pace {
        if self.is_screen() { Pace::Followable } else { Pace::Brisk }
    }

    pub(super) fn feed(&mut self, bytes: &[u8]) {
        match self {
            Self::Screen(screen) => screen.feed(bytes, Instant::now()),
            Self::Lines(lines) => lines.feed(bytes),
        }
    }

    pub(super) fn backlog(&self) -> usize {
        match self {
            Self::Screen(screen) => screen.backlog(),
            Self::Lines(lines) => lines.backlog(),
        }
    }

    pub(super) fn next_command(&mut self) -> Option<Result<Command, Refusal>> {
        match self {
            Self::Screen(screen) => screen.next_command(Instant::now()).map(Ok),
            Self::Lines(lines) => lines.next_command(),
        }
    }

    pub(super) fn show(&mut self, event: &Event) {
        match self {
            Self::Screen(screen) => screen.show(event, Instant::now()),
            Self::Lines(lines) => lines.show(event),
        }
    }

    /// Bytes that wait for the client. The full screen has none: it skips frames instead.
    pub(super) fn pending(&self) -> usize {
        match self {
            Self::Screen(_) => 0,
            Self::Lines(lines) => lines.pending(),
        }
    }

    pub(super) fn take_output(&mut self) -> Vec<u8> {
        match self {
            Self::Screen(screen) => screen.frame(Instant::now()),
            Self::Lines(lines) => lines.take_output(),
        }
    }

    pub(super) fn wake_at(&self) -> Option<Instant> {
        match self {
            Self::Screen(screen) => screen.wake_at(),
            Self::Lines(_) => None,
        }
    }

    /// What is still to be sent, what restores the terminal, and the words.
    pub(super) fn last_bytes(self, words: &str, error: Option<ErrorCode>) -> Vec<u8> {
        match self {
            Self::Screen(mut screen) => screen.farewell(words),
            Self::Lines(mut lines) => {
                lines.farewell(words, error);
                lines.take_output()
            }
        }
    }
}
