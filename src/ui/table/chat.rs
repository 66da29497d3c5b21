//! The talk at a table.

use crate::protocol::{ChatLine, Name};
use crate::ui::prelude::*;
use crate::ui::widgets::{ChatBox, ChatLog, ChatView};

/// The chat of one table, and whether it has the keyboard.
pub(super) struct TableChat {
    pub(super) input: ChatBox,
    log: ChatLog,
    /// Every key goes to the chat. Only the player changes this: by Tab, Esc, the menu or a click.
    pub(super) focused: bool,
    /// The player has just been told that the line is a move, and may send it all the same.
    pub(super) is_warned: bool,
    /// The last line is somebody else's, and newer than the last move.
    is_fresh: bool,
}

impl TableChat {
    pub(super) fn new(world: &World) -> Self {
        Self {
            input: ChatBox::new(world),
            log: ChatLog::default(),
            focused: false,
            is_warned: false,
            is_fresh: false,
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.log.last().is_none()
    }

    /// Returns whether the line is new.
    pub(super) fn hear(&mut self, line: &ChatLine, world: &World) -> bool {
        let is_new = !(line.earlier && self.log.holds(line));
        if is_new {
            self.log.push(line, world.is_mentioned_in(line));
            self.is_fresh = !line.earlier;
        }
        is_new
    }

    pub(super) fn unread(&self) -> Option<&ChatLine> {
        self.log.last().filter(|_| self.is_fresh)
    }

    pub(super) fn mark_read(&mut self) {
        self.is_fresh = false;
    }

    /// `players` have the colours of their seats, and anybody else has none.
    pub(super) fn panel<'a>(&'a mut self, players: &'a [(Name, Style)]) -> ChatPanel<'a> {
        ChatPanel { chat: self, players }
    }
}

pub(super) struct ChatPanel<'a> {
    chat: &'a mut TableChat,
    players: &'a [(Name, Style)],
}

impl StatefulWidget for ChatPanel<'_> {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let look = ui.look;
        let focused = self.chat.focused;
        // Two or three rows under a board on a phone are better spent on lines than on a border.
        let is_bare = focused && area.height < 4;
        let block = if is_bare {
            Block::new().padding(Padding::horizontal(1)).style(look.panel)
        } else {
            panel("Chat", focused, look)
        };
        Clear.render(area, buf);
        let inner = block.surround(area, buf);
        if self.chat.is_empty() && !focused && self.chat.input.line().is_empty() {
            // A phone has no Tab key.
            let is_browser = ui.world().welcome.entrance == crate::protocol::Entrance::Browser;
            Span::styled(if is_browser { "Click or tap to chat" } else { "Tab to say hello" }, look.faint)
                .render(inner, buf);
        }
        let name_style = &|name: &Name| {
            self.players.iter().find(|(player, _)| player == name).map_or(look.muted, |(_, ink)| *ink)
        };
        ChatView { chat: &mut self.chat.input, log: &self.chat.log, focused, name_style }
            .render(inner, buf, ui);
    }
}
