//! What the pages that the player fills in have in common.

use crate::ui::prelude::*;

/// In these three zones, a target's index is that of a row.
pub(super) const ROWS_ZONE: u8 = 0;
pub(super) const BACK_ZONE: u8 = 1;
pub(super) const FORWARD_ZONE: u8 = 2;

pub(super) const ROW_KEYS: &[Key] = &[Key::Up, Key::Down, Key::Tab, Key::BackTab];

/// The most that a field for a player's name holds.
pub(super) const NAME_CHARACTERS: usize = 30;

/// In the middle of `row`. A click on it is Enter.
pub(super) fn render_submit(verb: &str, row: Rect, buf: &mut Buffer, ui: &mut Ui) {
    let label = Span::styled(format!("  Enter: {verb}  "), ui.look.selection.bold());
    let button = row.centered_horizontally(Length(label.columns()));
    label.render(button, buf);
    ui.clickable(button, Key::Enter);
}

/// For [`Page::reply`]: closes the page, or leaves it open with the refusal as its `fault`.
pub(super) fn close_unless_refused(reply: Reply, fault: &mut String, cx: &mut Context) -> bool {
    match reply {
        Ok(_) => cx.close(),
        Err(refusal) => fault.clone_from(&refusal.message),
    }
    reply.is_err()
}
