//! The full screen and the line faces (text and JSON) behind one set of calls.

mod frame_budget;
mod notifications;
mod seatings;
mod time_alerts;

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use self::frame_budget::FrameBudget;
use self::notifications::Notifier;
pub(crate) use self::seatings::{Reach, Seatings, Situation};
use self::time_alerts::TimeAlerts;
use super::shared::Animations;
use super::{Services, SessionRequest};
use crate::lobby::FaceWants;
use crate::protocol::grammar::Format;
use crate::protocol::{
    Address, Cause, Command, Entrance, Event, FaceName, NoticeKind, Pass, REACTION_TIME, Refusal,
    SeatingNumber, TableState, words,
};
use crate::table::Pace;
use crate::text::{Farewell, Lines};
use crate::ui::{Client, Screen};

/// With this many bytes of output waiting, a face is full.
const MOST_OUTPUT: usize = 32 * 1024;

/// Turns a client's bytes into commands, and events into bytes for the client.
pub(crate) struct Face {
    kind: Kind,
    /// What `--json` or `--text` asked for.
    format: Option<Format>,
    pub(crate) entrance: Entrance,
    /// What goes ahead of the face's own output, such as the last bytes of the face that it has replaced.
    unsent: Vec<u8>,
    /// The server's address, from the welcome on.
    address: Option<Address>,
    pub(crate) seatings: Seatings,
    time_alerts: TimeAlerts,
    notifier: Notifier,
    /// Somebody waits for the player's move at this table. In text mode, a browser's tab says so.
    is_awaited: bool,
}

enum Kind {
    Screen(Box<Screen>, FrameBudget),
    Lines(Box<Lines>),
}

/// What the client asked for.
pub(crate) struct Typed {
    /// The command, or why a line was not one.
    pub(crate) command: Result<Command, Refusal>,
    /// The seating that it was meant for.
    pub(crate) seating: SeatingNumber,
}

impl Face {
    /// A line face, whatever the client could show.
    pub(crate) fn lines(services: &Services, request: &SessionRequest, format: Option<Format>) -> Self {
        let line_bytes = services.config.get().limits.line_bytes;
        // A browser edits its own lines.
        let edits_lines = request.terminal.is_some() && request.entrance != Entrance::Browser;
        let lines = Lines::new(format.unwrap_or(Format::Text), edits_lines, line_bytes);
        Self::new(Kind::Lines(Box::new(lines)), format, request.entrance)
    }

    /// The full screen, unless the client cannot show it or the player has asked for lines.
    pub(crate) fn choose(
        services: &Services,
        request: &SessionRequest,
        format: Option<Format>,
        preferred: FaceName,
    ) -> Self {
        let wants_lines = format.is_some() || preferred == FaceName::Text || request.has_user_for_text();
        let terminal = request.terminal.as_ref().filter(|terminal| !wants_lines && terminal.term != "dumb");
        let Some(terminal) = terminal else { return Self::lines(services, request, format) };
        let limits = &services.config.get().limits;
        let client = Client {
            term: terminal.term.clone(),
            env: request.env.clone(),
            columns: terminal.columns,
            rows: terminal.rows,
            paste_bytes: limits.paste_bytes,
            line_bytes: limits.line_bytes,
        };
        let new_screen =
            if request.entrance == Entrance::Browser { Screen::for_browser } else { Screen::new };
        let screen = Box::new(new_screen(client, Instant::now()));
        let budget = FrameBudget::new(services.limits.cpu_percent(request.address));
        Self::new(Kind::Screen(screen, budget), format, request.entrance)
    }

    fn new(kind: Kind, format: Option<Format>, entrance: Entrance) -> Self {
        Self {
            entrance,
            kind,
            format,
            unsent: Vec::new(),
            address: None,
            seatings: Seatings::default(),
            time_alerts: TimeAlerts::default(),
            notifier: Notifier::default(),
            is_awaited: false,
        }
    }

    /// Becomes the face that the player now prefers, if the client allows. Says whether it changed.
    pub(crate) fn change(
        &mut self,
        services: &Services,
        request: &SessionRequest,
        preferred: FaceName,
    ) -> bool {
        let new = Self::choose(services, request, self.format, preferred);
        if new.is_full_screen() == self.is_full_screen() {
            return false;
        }
        let old = std::mem::replace(self, new);
        self.unsent = old.last_bytes(&Farewell::default());
        true
    }

    pub(crate) fn is_full_screen(&self) -> bool {
        matches!(self.kind, Kind::Screen(..))
    }

    /// A client with a terminal needs a carriage return too.
    pub(crate) fn line_end(&self) -> &'static str {
        match &self.kind {
            Kind::Screen(..) => "\r\n",
            Kind::Lines(lines) => lines.line_end(),
        }
    }

    /// False for a session that only answers one query.
    pub(crate) fn has_welcomed(&self) -> bool {
        self.address.is_some()
    }

    /// Prints a guest's way back in the shell behind the full screen, where it stays however the screen ends.
    fn print_way_back(&mut self, pass: Pass) {
        if let (Kind::Screen(screen, _), Some(address)) = (&mut self.kind, &self.address) {
            self.unsent.extend(
                screen.print_behind(&format!("You are a guest. To come back: {}", pass.way_back(address))),
            );
        }
    }

    /// Has the browser save a file.
    pub(crate) fn download(&mut self, name: &str, text: &str) {
        self.unsent
            .extend(message_for_browser(text, |text| json!({ "download": { "name": name, "text": text } })));
    }

    /// Whether a person is at the other end, rather than a program.
    pub(crate) fn is_read_live(&self) -> bool {
        match &self.kind {
            Kind::Screen(..) => true,
            Kind::Lines(lines) => lines.is_read_live() || self.entrance == Entrance::Browser,
        }
    }

    /// What the lobby and the tables need to know about this face.
    pub(crate) fn wants(&self) -> FaceWants {
        let is_read_live = self.is_read_live();
        match self.kind {
            Kind::Screen(..) => {
                FaceWants { pace: Pace::Followable, snapshots: true, lockstep: false, is_read_live }
            }
            Kind::Lines(_) => FaceWants { pace: Pace::Brisk, snapshots: false, lockstep: true, is_read_live },
        }
    }

    /// Call before the welcome, with the SSH command.
    pub(crate) fn opens_with(&mut self, command: &Command) {
        if let Kind::Lines(lines) = &mut self.kind {
            lines.opens_with(command);
        }
    }

    /// The full screen takes a link's command, because it may ask for a name first. A line face gives it back.
    pub(crate) fn follow_link(&mut self, command: Command, occasion: Option<String>) -> Option<Command> {
        let Kind::Screen(screen, _) = &mut self.kind else { return Some(command) };
        screen.follow_link(command, occasion);
        None
    }

    /// Queues input, which [`Self::next_command`] reads.
    pub(crate) fn feed(&mut self, bytes: &[u8], round_trip: Duration) {
        let now = Instant::now();
        match &mut self.kind {
            Kind::Screen(screen, _) => {
                screen.set_round_trip(round_trip);
                screen.feed(bytes, now);
            }
            Kind::Lines(lines) => lines.feed(bytes, now),
        }
        self.seatings.note_input(self.unread(), now);
    }

    pub(crate) fn end_input(&mut self) {
        if let Kind::Lines(lines) = &mut self.kind {
            lines.end_input();
        }
        self.seatings.note_input(self.unread(), Instant::now());
    }

    pub(crate) fn resize(&mut self, columns: u16, rows: u16) {
        if let Kind::Screen(screen, _) = &mut self.kind {
            screen.resize(columns, rows);
        }
    }

    /// How many bytes of input it has yet to read.
    pub(crate) fn unread(&self) -> usize {
        match &self.kind {
            Kind::Screen(screen, _) => screen.backlog(),
            Kind::Lines(lines) => lines.backlog(),
        }
    }

    /// Reads input until it makes a command. It may stop early, and leave input unread.
    pub(crate) fn next_command(&mut self) -> Option<Typed> {
        let typed = match &mut self.kind {
            Kind::Screen(screen, _) => {
                self.seatings.start_reading(screen.has_partial_command());
                screen.set_input_seating(self.seatings.of_input());
                let request = screen.next_command(Instant::now());
                request.map(|(command, seating)| Typed { command: Ok(command), seating })
            }
            Kind::Lines(lines) => {
                self.seatings.start_reading(lines.has_partial_line());
                lines.next_command().map(|command| Typed { command, seating: self.seatings.of_input() })
            }
        };
        self.seatings.finish_reading(self.unread());
        typed
    }

    /// Somebody else's command has seated the session. A person who `was_in_play` at another table may have a move
    /// for it on its way, or be about to press the key, so they get time to react.
    pub(crate) fn seat_unasked(&mut self, was_in_play: bool, round_trip: Duration) {
        let needs_grace = self.is_read_live() && was_in_play;
        self.seatings.seat_unasked(if needs_grace { REACTION_TIME + round_trip } else { Duration::ZERO });
    }

    /// Shows an event of the lobby, or of the table at which the session sits.
    pub(crate) fn show(&mut self, event: &Event) {
        if self.is_read_live()
            && let Some(notification) = self.notifier.follow(event, Instant::now())
        {
            self.unsent.extend(notification.into_bytes());
        }
        match event {
            Event::State(state) => {
                self.seatings.note_state_shown();
                self.time_alerts.follow(state, if self.is_full_screen() { "Press W" } else { "Type claim" });
                self.is_awaited = state.others_await_you();
            }
            Event::Welcome(welcome) => {
                self.address = Some(welcome.address.clone());
                if let Some(pass) = welcome.lasting_pass() {
                    self.print_way_back(pass);
                }
            }
            // A browser's cookie keeps the pass, so the screen need not show it.
            Event::Pass { .. } if self.entrance == Entrance::Browser => return,
            Event::Pass { pass, .. } => self.print_way_back(*pass),
            Event::Left { .. } => {
                self.seatings.mark_seen();
                self.time_alerts = TimeAlerts::default();
                self.is_awaited = false;
            }
            _ => {}
        }
        match &mut self.kind {
            Kind::Screen(screen, _) => {
                if matches!(event, Event::State(_) | Event::Left { .. }) {
                    screen.set_table_seating(self.seatings.current());
                    screen.set_input_seating(self.seatings.of_input());
                }
                screen.show(event, Instant::now());
            }
            Kind::Lines(lines) => lines.show(event),
        }
    }

    /// Shows an event of a match at whose table the session does not sit.
    pub(crate) fn show_elsewhere(&mut self, event: &Event) {
        match &mut self.kind {
            Kind::Screen(..) => words::elsewhere(event).iter().for_each(|notice| self.show(notice)),
            Kind::Lines(lines) => lines.show_elsewhere(event),
        }
    }

    /// Decides whether a move is animated. Call before its state is shown.
    pub(crate) fn plan_animation(&mut self, state: &TableState, animations: &Animations) {
        let spectators = if state.is_seated() { 0 } else { state.spectator_count };
        if let Kind::Screen(screen, _) = &mut self.kind
            && state.cause == Cause::Move
            && !animations.grant(spectators)
        {
            screen.skip_animation(Instant::now());
        }
    }

    /// Whether it can take more output. Frames never pile up, because the full screen skips them.
    pub(crate) fn has_room(&self) -> bool {
        let pending = match &self.kind {
            Kind::Screen(..) => 0,
            Kind::Lines(lines) => lines.pending(),
        };
        self.unsent.len() + pending < MOST_OUTPUT
    }

    /// Whether this is a good time to take its output. A frame waits for its budget. It also waits for unread keys,
    /// which would make it out of date at once, unless they are waiting for room.
    pub(crate) fn may_send(&self) -> bool {
        match &self.kind {
            Kind::Screen(screen, budget) => {
                (screen.backlog() == 0 || !self.has_room()) && budget.allows_frame()
            }
            Kind::Lines(_) => true,
        }
    }

    /// Whether it is giving a long answer, one piece for each call of [`Self::take_output`].
    pub(crate) fn is_streaming(&self) -> bool {
        matches!(&self.kind, Kind::Lines(lines) if lines.is_streaming())
    }

    /// The bytes to send to the client now.
    pub(crate) fn take_output(&mut self) -> Vec<u8> {
        let now = Instant::now();
        self.seatings.note_output_taken(now);
        self.give_due_alert(now);
        let bytes = match &mut self.kind {
            Kind::Screen(screen, budget) => budget.draw_if(screen.needs_frame(now), || screen.frame(now)),
            Kind::Lines(lines) if self.entrance == Entrance::Browser => {
                text_for_browser(&lines.take_output(), self.is_awaited)
            }
            Kind::Lines(lines) => lines.take_output(),
        };
        if self.unsent.is_empty() { bytes } else { [std::mem::take(&mut self.unsent), bytes].concat() }
    }

    fn give_due_alert(&mut self, now: Instant) {
        let Some(alert) = self.time_alerts.take_due(now) else { return };
        match &mut self.kind {
            Kind::Screen(screen, _) => screen.alert(alert, now),
            Kind::Lines(_) if self.format == Some(Format::Json) => {}
            Kind::Lines(lines) => lines.show(&NoticeKind::Info.saying(alert)),
        }
    }

    /// When it has something to do although nothing has happened.
    pub(crate) fn wake_at(&self) -> Option<Instant> {
        let alert = self.time_alerts.next_due();
        let Kind::Screen(screen, budget) = &self.kind else { return alert };
        match budget.next_frame() {
            Some(next_frame) => Some(next_frame.into_std()),
            None => screen.wake_at().into_iter().chain(alert).min(),
        }
    }

    /// What is still to be sent, then what restores the terminal, then the farewell.
    pub(crate) fn last_bytes(self, farewell: &Farewell<'_>) -> Vec<u8> {
        let is_browser = self.entrance == Entrance::Browser;
        let goodbye = || message_for_browser(farewell.text, |text| json!({ "goodbye": text }));
        let bytes = match self.kind {
            Kind::Screen(..) if is_browser => goodbye(),
            Kind::Lines(mut lines) if is_browser => {
                [text_for_browser(&lines.take_output(), false), goodbye()].concat()
            }
            Kind::Screen(mut screen, _) => screen.farewell(farewell.text),
            Kind::Lines(mut lines) => {
                lines.farewell(farewell);
                lines.take_output()
            }
        };
        [self.unsent, bytes].concat()
    }
}

fn text_for_browser(text: &[u8], is_awaited: bool) -> Vec<u8> {
    message_for_browser(
        &String::from_utf8_lossy(text),
        |text| json!({ "text": text, "your_turn": is_awaited }),
    )
}

/// No text makes no message.
fn message_for_browser(text: &str, message: impl FnOnce(&str) -> Value) -> Vec<u8> {
    if text.is_empty() { Vec::new() } else { format!("{}\n", message(text)).into_bytes() }
}
