//! The lobby's chat.

use super::Rows;
use crate::protocol::Name;
use crate::ui::prelude::*;
use crate::ui::widgets::{Centered, ChatBox, ChatView};

/// On the Play tab, it takes room only once somebody has said something.
pub(super) fn latest_rows(world: &World) -> Rows {
    match world.chat.len().min(8) as u16 {
        0 => Rows::NONE,
        // One line may wrap, and its start must not be lost.
        lines => Rows { least: 4, with_picture: 0, most: lines + 3 },
    }
}

pub(super) fn whole_rows(world: &World) -> Rows {
    if world.welcome.chat { Rows::exactly(3) } else { Rows::NONE }
}

pub(super) fn render(chat: &mut ChatBox, focused: bool, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
    let look = ui.look;
    let world = ui.world();
    let name_style = &|name: &Name| {
        look.players[name.as_str().bytes().map(usize::from).sum::<usize>() % look.players.len()].ink
    };
    let mut block = panel("Chat", focused, look);
    if !focused {
        block = block.title_bottom(
            (Span::styled(" T", look.key) + Span::styled(" to talk ", look.muted)).right_aligned(),
        );
    }
    let inner = block.surround(area, buf);
    if world.chat.len() == 0 && !focused && chat.line().is_empty() {
        Centered(Text::styled("All quiet. Say hello!", look.faint)).render(inner, buf);
    }
    ChatView { chat, log: &world.chat, focused, name_style }.render(inner, buf, ui);
}
