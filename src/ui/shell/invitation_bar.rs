//! An invitation, shown above any page but the lobby. It takes no key from the page.

use crate::protocol::{Invitation, words};
use crate::ui::boards;
use crate::ui::prelude::*;
use crate::ui::widgets::Button;

/// In a narrower window the answers stand one above the other.
const ROOMY: u16 = 72;
const ANSWERS_COLUMNS: u16 = 29;

pub(super) struct InvitationBar {
    text: Paragraph<'static>,
    roomy: bool,
    /// A text field has the keys, so Esc must come first.
    is_typing: bool,
}

impl InvitationBar {
    pub(super) fn new(invitation: &Invitation, is_typing: bool, world: &World) -> Self {
        let from = format!("{}{}", invitation.from, words::guest_mark(invitation.sender, &invitation.from));
        let terms = words::invitation_terms(invitation);
        let scrolls = if boards::fits(&invitation.terms, world.window) { "" } else { " (scrolls)" };
        let roomy = world.window.width >= ROOMY;
        let long = format!("{from} invites you: {terms}{scrolls}");
        let is_too_long = roomy && long.columns() + ANSWERS_COLUMNS + 3 > world.window.width;
        let text = wrapped(if is_too_long { format!("{from}: {terms}{scrolls}") } else { long });
        Self { text, roomy, is_typing }
    }

    fn columns(&self) -> Layout {
        Layout::horizontal([
            Min(0),
            Length(if self.roomy { ANSWERS_COLUMNS } else { 6 + 4 * u16::from(self.is_typing) }),
        ])
        .horizontal_margin(1)
        .spacing(1)
    }

    /// Enough for the whole of the terms: nobody should accept a clock that they were not shown.
    pub(super) fn height(&self, area: Rect) -> u16 {
        let [text, _] = self.columns().areas(area);
        wrapped_rows(&self.text, text.width).max(if self.roomy { 1 } else { 2 })
    }
}

impl StatefulWidget for InvitationBar {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let style = ui.look.gold.solid;
        let [text, answers] = self.columns().areas(area);
        Clear.render(area, buf);
        buf.set_style(area, style);
        let (layout, labels) = match self.roomy {
            true => (Layout::horizontal([13, 14]).spacing(2), [" Accept", " Decline"]),
            false => (Layout::vertical([1, 1]), [" yes", " no"]),
        };
        let caps = match (self.is_typing, self.roomy) {
            (true, _) => ["Esc ^Y", "Esc ^N"],
            (_, true) => ["Ctrl-Y", "Ctrl-N"],
            _ => ["^Y", "^N"],
        };
        self.text.render(text, buf);
        for ((area, (cap, label)), letter) in
            layout.areas::<2>(answers).into_iter().zip(caps.into_iter().zip(labels)).zip(['y', 'n'])
        {
            let line = Span::styled(cap, style.bold()) + Span::raw(label);
            Button::new(line, Some(Target::new(Target::INVITATION_ZONE, letter as usize).into()))
                .render(area, buf, ui);
        }
    }
}
