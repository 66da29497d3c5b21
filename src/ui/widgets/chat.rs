//! Chat with scroll-back, for the lobby and the table.

use std::collections::VecDeque;

use super::Field;
use crate::protocol::{ChatLine, Command, Name, Room, words};
use crate::ui::prelude::*;

const SCROLL_BACK: usize = 64;

#[derive(Clone, Debug, Default)]
pub(crate) struct ChatLog {
    lines: VecDeque<LoggedLine>,
}

#[derive(Clone, Debug)]
struct LoggedLine {
    line: ChatLine,
    mentions_me: bool,
}

impl ChatLog {
    /// The shell rings for mentions, whichever room they are in.
    pub(crate) fn push(&mut self, line: &ChatLine, mentions_me: bool) {
        if self.lines.len() == SCROLL_BACK {
            self.lines.pop_front();
        }
        self.lines.push_back(LoggedLine { line: line.clone(), mentions_me });
    }

    pub(crate) fn len(&self) -> usize {
        self.lines.len()
    }

    pub(crate) fn last(&self) -> Option<&ChatLine> {
        self.lines.back().map(|logged| &logged.line)
    }

    /// Whether the line is already here: a table sends its scroll-back afresh on catching up.
    pub(crate) fn holds(&self, line: &ChatLine) -> bool {
        self.lines.iter().any(|logged| logged.line.sender == line.sender && logged.line.text == line.text)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ChatFocus {
    Kept,
    /// Esc or Tab: the page takes the keyboard back.
    Lost,
}

#[derive(Clone, Copy)]
enum Action {
    Send,
    Scroll,
    Leave,
}

/// The line being typed, and how far back the player has scrolled.
#[derive(Debug)]
pub(crate) struct ChatBox {
    field: Field,
    rows_back: u16,
}

impl ChatBox {
    /// A click anywhere on the box.
    pub(crate) const TARGET: Target = Target { zone: Target::CHAT_ZONE, index: 0 };

    pub(crate) fn new(world: &World) -> Self {
        Self { field: Field::new(world.welcome.chat_characters), rows_back: 0 }
    }

    fn keymap() -> Keymap<Action> {
        let mut keys = Keymap::new();
        keys.add(Key::Enter, Action::Send, "Enter", "send");
        keys.add(SCROLLING, Action::Scroll, "Up Down", "scroll");
        keys.add(&[Key::Esc, Key::Tab, Key::BackTab][..], Action::Leave, "Esc", "back").essential();
        keys
    }

    pub(crate) fn line(&self) -> &str {
        self.field.text()
    }

    pub(crate) fn keys(&self) -> Vec<KeyHelp> {
        Self::keymap().into_help()
    }

    /// For every input while the box has the keyboard, and for the wheel over it.
    pub(crate) fn input(&mut self, input: &Input, cx: &mut Context) -> ChatFocus {
        match (input, Self::keymap().find(input)) {
            (Input::Scroll { rows, .. }, _) => self.scroll(-rows),
            (_, Some((Action::Scroll, key))) => {
                let rows = if matches!(key, Key::Up | Key::Down) { 1 } else { 5 };
                self.scroll(if matches!(key, Key::Up | Key::PageUp) { rows } else { -rows });
            }
            (_, Some((Action::Leave, _))) => return ChatFocus::Lost,
            (_, Some((Action::Send, _))) if self.field.text().trim().is_empty() => {}
            (_, Some((Action::Send, _))) => cx.send(Command::Say(self.field.text().to_owned())),
            (_, None) => {
                self.field.input(input);
            }
        }
        ChatFocus::Kept
    }

    /// Pass on the page's replies: the line is cleared only once it has been taken.
    pub(crate) fn reply(&mut self, command: &Command, reply: Reply) {
        if matches!(command, Command::Say(_)) && reply.is_ok() {
            self.field.set("");
            self.rows_back = 0;
        }
    }

    fn scroll(&mut self, rows: i16) {
        self.rows_back = self.rows_back.saturating_add_signed(rows);
    }
}

/// The latest lines at the bottom, and under them the line being typed, if there is one.
pub(crate) struct ChatView<'a> {
    pub(crate) chat: &'a mut ChatBox,
    pub(crate) log: &'a ChatLog,
    pub(crate) focused: bool,
    pub(crate) name_style: &'a dyn Fn(&Name) -> Style,
}

impl StatefulWidget for ChatView<'_> {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let look = ui.look;
        let chat = self.chat;
        ui.clickable(area, ChatBox::TARGET);
        let typing = self.focused || !chat.field.text().is_empty();
        let [lines, input] = Layout::vertical([Min(0), Length(typing.into())]).areas(area);
        if typing {
            let [prompt, field] = Layout::horizontal([Length(2), Min(0)]).areas(input);
            Span::styled(">", if self.focused { look.key } else { look.faint }).render(prompt, buf);
            chat.field.view("Say something", self.focused).render(field, buf, ui);
        }

        // Each line takes a row at least, so no earlier one can be in view.
        let wanted = usize::from(lines.height) + usize::from(chat.rows_back);
        let latest = self.log.lines.iter().skip(self.log.len().saturating_sub(wanted));
        let text = wrapped(Text::from_iter(latest.map(|logged| logged.line(self.name_style, look))));
        let height = wrapped_rows(&text, lines.width);
        let hidden = height.saturating_sub(lines.height);
        chat.rows_back = chat.rows_back.min(hidden);
        let [_, bottom] = Layout::vertical([Min(0), Length(height.min(lines.height))]).areas(lines);
        text.scroll((hidden - chat.rows_back, 0)).render(bottom, buf);
        if let Some(last) = lines.rows().next_back().filter(|_| chat.rows_back > 0) {
            Line::from(Span::styled(look.glyphs.down, look.key)).right_aligned().render(last, buf);
        }
    }
}

impl LoggedLine {
    fn line(&self, name_style: &dyn Fn(&Name) -> Style, look: Look) -> Line<'_> {
        let ChatLine { sender, from, text, room, earlier, is_achievement } = &self.line;
        if *is_achievement {
            return Line::styled(format!("{} {from} {text}", look.glyphs.separator), look.muted);
        }
        let style = match (self.mentions_me, earlier) {
            (true, _) => look.notable,
            (false, true) => look.muted,
            (false, false) => look.text,
        };
        Line::from(vec![
            Span::styled(from.as_str(), name_style(from).bold()),
            Span::styled(words::guest_mark(*sender, from), look.faint),
            Span::styled(if *room == Room::Spectators { " (watching)  " } else { "  " }, look.faint),
            Span::styled(&**text, style),
        ])
    }
}
