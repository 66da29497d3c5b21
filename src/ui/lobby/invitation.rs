//! The first of the invitations that wait for the player.

use super::button;
use super::layout::Rows;
use crate::protocol::{Invitation, words};
use crate::ui::boards;
use crate::ui::prelude::*;
use crate::ui::widgets::{Button, Buttons};

pub(super) struct InvitationPanel {
    /// Letters go to the chat, so Esc must come first.
    pub(super) is_typing: bool,
}

impl InvitationPanel {
    fn text(invitation: &Invitation, look: Look) -> Paragraph<'_> {
        let from = Span::styled(invitation.from.as_str(), look.notable)
            + Span::raw(format!("{} invites you to", words::guest_mark(invitation.sender, &invitation.from)));
        wrapped(vec![from, words::terms_for(&invitation.terms, invitation.seats).into()])
    }

    pub(super) fn rows(width: u16, world: &World) -> Rows {
        let needed = |invitation| Rows::exactly(wrapped_rows(&Self::text(invitation, world.look), width) + 3);
        world.agenda.invitations.first().map_or(Rows::NONE, needed)
    }
}

impl StatefulWidget for InvitationPanel {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let look = ui.look;
        let world = ui.world();
        let Some(invitation) = world.agenda.invitations.first() else { return };
        let title = match world.agenda.invitations.len() {
            _ if !boards::fits(&invitation.terms, world.window) => "Invitation: board will scroll".to_owned(),
            1 => "Invitation".to_owned(),
            count => format!("Invitation, 1 of {count}"),
        };
        let block = panel(Span::styled(title, look.notable), true, look).border_style(look.gold.ink);
        let [text, answers] = Layout::vertical([Min(0), Length(1)]).areas(block.surround(area, buf));
        Self::text(invitation, look).render(text, buf);
        let [yes, no] = if self.is_typing { ["Esc Y", "Esc N"] } else { ["Y", "N"] };
        let buttons = [
            Button::boxed(yes, "Accept", button('y'), look),
            Button::boxed(no, "Decline", button('n'), look),
        ];
        Buttons::new(buttons).render(answers, buf, ui);
    }
}
