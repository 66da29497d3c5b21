//! Chat with scroll-back, for the lobby and the table.

use std::collections::VecDeque;

use super::text::first_line;
use super::{Area, Canvas, Context, Field, Hint, Input, Key, Keymap, Reply, Target, World, width, wrap};
use crate::protocol::{ChatLine, Command, Room, clean};

const SCROLL_BACK: usize = 64;

#[derive(Debug, Default)]
pub(crate) struct ChatLog {
    lines: VecDeque<Said>,
}

#[derive(Debug)]
struct Said {
    line: ChatLine,
    mentions_me: bool,
}

impl ChatLog {
    /// The shell rings for mentions, whichever room they are in.
    pub(crate) fn push(&mut self, line: &ChatLine, mentions_me: bool) {
        if self.lines.len() == SCROLL_BACK {
            self.lines.pop_front();
        }
        self.lines.push_back(Said { line: line.clone(), mentions_me });
    }

    pub(crate) fn last(&self) -> Option<&ChatLine> {
        self.lines.back().map(|said| &said.line)
    }

    /// Whether the line is already here: a table sends its scroll-back afresh on catching up.
    pub(crate) fn holds(&self, line: &ChatLine) -> bool {
        self.lines.iter().any(|said| said.line.sender == line.sender && said.line.text == line.text)
    }
}

impl World {
    pub(crate) fn is_mentioned_in(&self, line: &ChatLine) -> bool {
        line.sender != self.player.id && clean::mentions(&line.text, &self.player.name)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Typed {
    Stay,
    /// Esc or Tab: the page takes the keyboard back.
    Leave,
}

#[derive(Clone, Copy)]
enum Action {
    Send,
    Scroll,
    Leave,
}

/// The line being typed, and how far back the player has scrolled.
#[derive(Debug)]
pub(crate) struct ChatPanel {
    field: Field,
    rows_back: i32,
}

impl ChatPanel {
    /// A click anywhere on the panel.
    pub(crate) const TARGET: Target = Target { zone: Target::CHAT_ZONE, index: 0 };

    pub(crate) fn new(world: &World) -> Self {
        Self { field: Field::new(world.welcome.chat_characters), rows_back: 0 }
    }

    fn keymap() -> Keymap<Action> {
        let mut keys = Keymap::new();
        keys.add(Key::Enter, Action::Send, "Enter", "send");
        keys.add(&[Key::Up, Key::Down, Key::PageUp, Key::PageDown][..], Action::Scroll, "Up Down", "scroll");
        keys.add(&[Key::Esc, Key::Tab, Key::BackTab][..], Action::Leave, "Esc", "back").essential();
        keys
    }

    pub(crate) fn hints(&self) -> Vec<Hint> {
        Self::keymap().into_hints()
    }

    /// For every input while the panel has the keyboard, and for the wheel over it.
    pub(crate) fn input(&mut self, input: &Input, cx: &mut Context) -> Typed {
        match (input, Self::keymap().find(input)) {
            (Input::Scroll { rows, .. }, _) => self.scroll(-rows),
            (_, Some((Action::Scroll, key))) => {
                let rows = if matches!(key, Key::Up | Key::Down) { 1 } else { 5 };
                self.scroll(if matches!(key, Key::Up | Key::PageUp) { rows } else { -rows });
            }
            (_, Some((Action::Leave, _))) => return Typed::Leave,
            (_, Some((Action::Send, _))) if self.field.text().trim().is_empty() => {}
            (_, Some((Action::Send, _))) => cx.send(Command::Say(self.field.text().to_owned())),
            (_, None) => {
                self.field.input(input);
            }
        }
        Typed::Stay
    }

    /// Pass on the page's replies: the line is cleared only once it has been taken.
    pub(crate) fn reply(&mut self, command: &Command, reply: Reply) {
        if matches!(command, Command::Say(_)) && reply.is_ok() {
            self.field.set("");
            self.rows_back = 0;
        }
    }

    fn scroll(&mut self, rows: i32) {
        self.rows_back = self.rows_back.saturating_add(rows).max(0);
    }

    /// Fills `canvas`, the inside of a panel. The last row is the line being typed, if there is one.
    pub(crate) fn draw(&mut self, canvas: &mut Canvas, log: &ChatLog, focused: bool) {
        let look = canvas.look;
        canvas.clickable(canvas.area(), Self::TARGET);
        let typing = focused || !self.field.text().is_empty();
        let rows = canvas.height() - i32::from(typing);
        if typing {
            canvas.text(0, rows, ">", if focused { look.key } else { look.faint });
            self.field.draw(canvas, Area::new(2, rows, canvas.width() - 2, 1), "Say something", focused);
        }
        let mut lines = canvas.within(canvas.area().split_top(rows).0);
        if self.rows_back > 0 {
            let all: usize = log.lines.iter().map(|said| said.rows(lines.width()).count()).sum();
            self.rows_back = self.rows_back.min(all as i32 - rows).max(0);
        }
        let mut bottom = rows + self.rows_back;
        for said in log.lines.iter().rev() {
            if bottom <= 0 {
                break;
            }
            bottom -= said.rows(lines.width()).count() as i32;
            said.draw(&mut lines, bottom);
        }
        if self.rows_back > 0 {
            lines.right(lines.width(), rows - 1, look.glyphs.down, look.key);
        }
    }
}

impl Said {
    const INDENT: i32 = 2;

    fn aside(&self) -> &'static str {
        if self.line.room == Room::Spectators { " (watching)" } else { "" }
    }

    fn text_column(&self) -> i32 {
        width(self.line.from.as_str()) + width(self.aside()) + 2
    }

    /// The first stands beside the name, and is empty if the name leaves too little room.
    fn rows(&self, columns: i32) -> impl Iterator<Item = &str> {
        let room = columns - self.text_column();
        let text = &*self.line.text;
        let (first, rest) =
            if room >= 8 || width(text) <= room { first_line(text, room) } else { ("", text) };
        std::iter::once(first).chain(wrap(rest, columns - Self::INDENT).filter(|row| !row.is_empty()))
    }

    fn draw(&self, canvas: &mut Canvas, top: i32) {
        let (look, name) = (canvas.look, self.line.from.as_str());
        let hue = look.players[name.bytes().map(usize::from).sum::<usize>() % look.players.len()];
        canvas.spans(0, top, &[(name, hue.ink.bold()), (self.aside(), look.faint)]);
        let style = match (self.mentions_me, self.line.earlier) {
            (true, _) => look.title,
            (false, true) => look.muted,
            (false, false) => look.text,
        };
        for (y, row) in (top..).zip(self.rows(canvas.width())) {
            canvas.text(if y == top { self.text_column() } else { Self::INDENT }, y, row, style);
        }
    }
}
