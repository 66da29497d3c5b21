//! A few of the people who are here.

use super::Rows;
use crate::ui::lobby::row::person_row;
use crate::ui::lobby::tabs::others_free_first;
use crate::ui::prelude::*;

pub(in crate::ui::lobby) const LISTED: usize = 10;

pub(super) fn rows(world: &World) -> Rows {
    match others_free_first(world).take(LISTED).count() as u16 {
        0 => Rows::NONE,
        count => Rows { least: count.min(2) + 2, with_picture: 0, most: count + 2 },
    }
}

pub(super) fn render(area: Rect, buf: &mut Buffer, ui: &mut Ui) {
    let world = ui.world();
    let inner = panel("Here now", false, ui.look).surround(area, buf);
    for (person, row) in others_free_first(&world).take(LISTED).zip(inner.rows()) {
        person_row(person, &world).render_line(row, buf, ui.look);
    }
}
