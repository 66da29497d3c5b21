//! The lobby's chat.

use super::border_keys::BorderKeys;
use super::button;
use super::layout::{Rows, Shape};
use crate::protocol::Name;
use crate::ui::prelude::*;
use crate::ui::widgets::{Centered, ChatBox, ChatView};

pub(super) struct ChatPanel<'a> {
    pub(super) chat: &'a mut ChatBox,
    pub(super) focused: bool,
}

impl ChatPanel<'_> {
    pub(super) fn rows(focused: bool, shape: Shape, world: &World) -> Rows {
        let lines = world.chat.len().min(12) as u16;
        match shape {
            _ if !world.welcome.chat => Rows::NONE,
            _ if focused => Rows::between(5, lines + 3),
            Shape::Phone if lines == 0 => Rows::if_spare(3),
            Shape::Phone => Rows::between(1, lines + 2),
            Shape::Usual | Shape::Large | Shape::Wall => {
                // A lone line may wrap, and its start must not be lost.
                Rows::between(3, if lines == 1 { 4 } else { lines.min(4) + 2 })
            }
        }
    }
}

impl StatefulWidget for ChatPanel<'_> {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let look = ui.look;
        let world = ui.world();
        let name_style = &|name: &Name| {
            look.players[name.as_str().bytes().map(usize::from).sum::<usize>() % look.players.len()].ink
        };
        if let Some(line) = world.chat.last().filter(|_| area.height < 3) {
            let said = Span::styled(line.from.as_str(), name_style(&line.from))
                + if line.is_achievement { " " } else { "  " }.into()
                + Span::raw(&*line.text);
            let row = area.inner(Margin::new(1, 0));
            ellipsize(said, row.width, look).render(row, buf);
            return ui.button(row, buf, ChatBox::TARGET);
        }
        let inner = panel("Chat", self.focused, look).surround(area, buf);
        if world.chat.last().is_none() && !self.focused && self.chat.line().is_empty() {
            Centered(Text::styled("All quiet. Say hello!", look.faint)).render(inner, buf);
        }
        ChatView { chat: self.chat, log: &world.chat, focused: self.focused, name_style }
            .render(inner, buf, ui);
        if !self.focused {
            BorderKeys(&[("T", "to talk", button('t').into())]).render(area, buf, ui);
        }
    }
}
