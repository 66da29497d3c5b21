//! A [`Screen`] wired to an emulator, and to a stand-in server that answers every query.

use std::sync::Arc;
use std::time::{Duration, Instant};

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::samples;
use crate::protocol::{
    AccountCommand, Answer, Command, ErrorCode, Event, Player, Refusal, SeatingNumber, Settings, Welcome,
};
use crate::ui::testing::{side, text_of};
use crate::ui::{Client, Screen};

pub(super) const UP: &str = "\x1b[A";
pub(super) const DOWN: &str = "\x1b[B";
pub(super) const RIGHT: &str = "\x1b[C";
pub(super) const LEFT: &str = "\x1b[D";
pub(super) const ESC: &str = "\x1b";

#[derive(Default)]
pub(super) struct Heard {
    pub(super) bells: usize,
    pub(super) title: String,
}

impl vt100::Callbacks for Heard {
    fn audible_bell(&mut self, _: &mut vt100::Screen) {
        self.bells += 1;
    }

    fn set_window_title(&mut self, _: &mut vt100::Screen, title: &[u8]) {
        self.title = String::from_utf8_lossy(title).into_owned();
    }
}

pub(super) struct Rig {
    pub(super) screen: Screen,
    pub(super) emulator: vt100::Parser<Heard>,
    pub(super) now: Instant,
    pub(super) sent: Vec<Command>,
    /// The reply to the next command.
    pub(super) refusal: Option<Refusal>,
    pub(super) last_frame: Vec<u8>,
    /// Whether each frame is checked by a whole one. Without that, a part can be left out many times running.
    pub(super) checks_frames: bool,
    /// Rises when the stand-in server seats the player.
    seating: SeatingNumber,
    player: Player,
    settings: Settings,
}

impl Rig {
    pub(super) fn welcomed(welcome: Welcome, term: &str, columns: u16, rows: u16) -> Self {
        let now = Instant::now();
        let client = Client {
            term: term.to_owned(),
            env: Vec::new(),
            columns,
            rows,
            paste_bytes: 4096,
            line_bytes: 4096,
        };
        let mut rig = Self {
            screen: Screen::new(client, now),
            emulator: vt100::Parser::new_with_callbacks(side(rows), side(columns), 0, Heard::default()),
            now,
            sent: Vec::new(),
            refusal: None,
            last_frame: Vec::new(),
            checks_frames: true,
            seating: SeatingNumber::default(),
            player: welcome.player.clone(),
            settings: welcome.settings.clone(),
        };
        rig.screen.show(&Event::Welcome(Arc::new(welcome)), now);
        rig
    }

    /// ann, with bob, cleo and dev.
    pub(super) fn new(columns: u16, rows: u16) -> Self {
        let mut rig = Self::welcomed(samples::welcome(), "xterm-256color", columns, rows);
        rig.show(samples::lobby(&["ann", "bob", "cleo", "dev"]));
        rig
    }

    /// With something in every panel.
    pub(super) fn busy(columns: u16, rows: u16) -> Self {
        let mut rig = Self::new(columns, rows);
        samples::bustle().iter().for_each(|event| rig.screen.show(event, rig.now));
        rig.settle();
        rig
    }

    /// Somebody else's command seats the player. The table's state is still to come.
    pub(super) fn seat_unasked(&mut self) {
        self.seating = self.seating.next();
    }

    pub(super) fn show(&mut self, event: Event) {
        if matches!(event, Event::State(_)) {
            self.screen.set_table_seating(self.seating);
        }
        self.screen.show(&event, self.now);
        self.settle();
        self.screen.set_input_seating(self.seating);
    }

    /// Waits long enough afterwards for a lone Esc to count.
    pub(super) fn press(&mut self, keys: &str) {
        self.screen.feed(keys.as_bytes(), self.now);
        self.wait(Duration::from_millis(60));
    }

    pub(super) fn wait(&mut self, time: Duration) {
        self.now += time;
        self.settle();
    }

    pub(super) fn resize(&mut self, columns: u16, rows: u16) {
        self.emulator.screen_mut().set_size(side(rows), side(columns));
        self.screen.resize(columns, rows);
        self.settle();
    }

    #[track_caller]
    pub(super) fn click_on(&mut self, text: &str) {
        let contents = self.text();
        let place = contents
            .lines()
            .enumerate()
            .find_map(|(y, row)| Some((row[..row.find(text)?].chars().count(), y)));
        let (x, y) = place.unwrap_or_else(|| panic!("no {text:?} in\n{contents}"));
        self.press(&format!("\x1b[<0;{};{}M", x + 1, y + 1));
    }

    fn settle(&mut self) {
        loop {
            let Some((command, seating)) = self.screen.next_command(self.now) else {
                if self.screen.backlog() == 0 {
                    break;
                }
                continue;
            };
            if seating < self.seating {
                self.screen.show(&Event::Refused(ErrorCode::Stale.because("That is stale.")), self.now);
                continue;
            }
            for event in self.serve(&command) {
                self.screen.show(&event, self.now);
            }
            self.sent.push(command);
        }
        self.last_frame = self.screen.frame(self.now);
        self.emulator.process(&self.last_frame);
        assert!(self.screen.wake_at().is_none_or(|wake| wake > self.now), "the session would spin");
        if self.checks_frames {
            self.check_nothing_was_left_out();
        }
    }

    /// A frame may leave out only what has not changed, so a whole one after it must find nothing to send.
    pub(super) fn check_nothing_was_left_out(&mut self) {
        let before = self.text();
        let rest = self.screen.whole_frame(self.now);
        self.emulator.process(&rest);
        assert!(rest.is_empty(), "the frame showed\n{before}\nin place of\n{}", self.text());
    }

    fn serve(&mut self, command: &Command) -> Vec<Event> {
        match (self.refusal.take(), command) {
            (Some(refusal), _) => vec![Event::Refused(refusal)],
            (_, Command::Query(query)) => vec![Event::Answer(samples::answer(query))],
            (_, Command::Account(AccountCommand::Set { name, value })) => {
                match self.settings.set(name, value) {
                    Ok(_) => {
                        let you = Event::You { player: self.player.clone(), settings: self.settings.clone() };
                        vec![Event::Answer(Answer::DONE), you]
                    }
                    Err(refusal) => vec![Event::Refused(refusal)],
                }
            }
            _ => vec![Event::Answer(Answer::DONE)],
        }
    }

    /// What the widgets render, which must also be what the emulator shows.
    pub(super) fn snapshot(&mut self) -> String {
        let (rows, columns) = self.emulator.screen().size();
        let mut buf = Buffer::empty(Rect::new(0, 0, columns.get(), rows.get()));
        self.screen.render(&mut buf, self.now);
        assert_eq!(text_of(&buf) + "\n", self.text());
        // The time until the next puzzle depends on when the test runs.
        let steady = |row: &str| match row.split_once(" new in ") {
            Some((before, _)) => format!("{} new in …", before.trim_end_matches('─')),
            None => row.to_owned(),
        };
        text_of(&buf).split('\n').map(steady).collect::<Vec<_>>().join("\n")
    }

    pub(super) fn text(&self) -> String {
        let screen = self.emulator.screen();
        screen.rows(0, screen.size().1.get()).map(|row| row.trim_end().to_owned() + "\n").collect()
    }

    #[track_caller]
    pub(super) fn sees(&self, text: &str) {
        assert!(self.text().contains(text), "no {text:?} in\n{}", self.text());
    }

    /// Checks the commands sent since the last check, each written as it would be typed.
    #[track_caller]
    pub(super) fn has_sent(&mut self, lines: &[&str]) {
        let parsed = lines.iter().map(|line| crate::protocol::grammar::parse(line).unwrap().unwrap());
        assert_eq!(std::mem::take(&mut self.sent), parsed.collect::<Vec<_>>(), "on\n{}", self.text());
    }
}
