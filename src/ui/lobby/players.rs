//! Who else is here.

use super::border_keys::BorderKeys;
use super::button;
use super::layout::{Rows, Shape};
use crate::games::GameKind;
use crate::ui::prelude::*;
use crate::ui::widgets::{Button, Roster, RosterView};

pub(super) struct PlayersPanel<'a> {
    pub(super) roster: &'a mut Roster,
    pub(super) game: GameKind,
    pub(super) focused: bool,
}

impl PlayersPanel<'_> {
    const MOST_ROWS: usize = 14;

    pub(super) fn rows(roster: &Roster, focused: bool, shape: Shape, world: &World) -> Rows {
        let wanted = roster.len(world).min(Self::MOST_ROWS) as u16 + 2;
        match (roster.len(world), shape) {
            (0, Shape::Phone) if !focused => Rows::NONE,
            (0, _) => Rows::exactly(4),
            (_, Shape::Phone) if !focused => Rows::between(1, wanted),
            _ => Rows::between(wanted.min(5), wanted),
        }
    }
}

impl StatefulWidget for PlayersPanel<'_> {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let look = ui.look;
        let world = ui.world();
        if area.height < 3 {
            let rest = area.inner(Margin::new(1, 0));
            let names: Vec<_> =
                self.roster.first(10, &world).map(|person| person.player.name.as_str()).collect();
            let line =
                ellipsize(Span::styled(format!("Here: {}", names.join(", ")), look.muted), rest.width, look);
            return Button::new(line, Some(button('i').into())).render(rest, buf, ui);
        }
        let inner = panel("Players", self.focused, look).surround(area, buf);
        let count = self.roster.len(&world);
        if count == 0 && !world.lobby.people.is_empty() {
            return wrapped("Nobody else is here yet. The computer is always ready.")
                .style(look.muted)
                .render(inner, buf);
        }
        RosterView { roster: self.roster, game: self.game, focused: self.focused }.render(inner, buf, ui);
        if let Some(hidden @ 1..) = count.checked_sub(inner.height.into()) {
            let is_exact = world.lobby.people.len() < super::header::EXACT_COUNT;
            let label = if is_exact { format!("to search {hidden} more") } else { "to search".to_owned() };
            BorderKeys(&[("I", &label, button('i').into())]).render(area, buf, ui);
        }
    }
}
