//! Who else is here, and who waits for a quick match.

use super::layout::{Rows, Shape};
use super::view::BorderKeys;
use super::{button, seekers};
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
        let wanted = (roster.len(world) + seekers(world).count()).min(Self::MOST_ROWS) as u16 + 2;
        match (roster.len(world), shape) {
            (0, Shape::Phone) if !focused => Rows::NONE,
            (0, _) => Rows::exactly(4),
            (_, Shape::Phone) if !focused => Rows::between(1, wanted),
            _ => Rows::between(wanted.min(5), wanted),
        }
    }

    /// Renders them from the top of `area`, and returns the rest.
    fn render_seekers(mut area: Rect, buf: &mut Buffer, ui: &mut Ui) -> Rect {
        let (look, world) = (ui.look, ui.world());
        for (digit, seek) in seekers(&world) {
            let row;
            [row, area] = Layout::vertical([Length(1), Min(0)]).areas(area);
            let wish = Span::styled(format!(" wants {}", seek.game.title()), look.notable);
            let name = Span::styled(format!("[{digit}] "), look.key) + Span::raw(seek.name.as_str());
            let control = digit.chars().next().map(|digit| button(digit).into());
            Button::new(ellipsize(name + wish, row.width, look), control).render(row, buf, ui);
        }
        area
    }
}

impl StatefulWidget for PlayersPanel<'_> {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let (look, world) = (ui.look, ui.world());
        if area.height < 3 {
            let rest = Self::render_seekers(area.inner(Margin::new(1, 0)), buf, ui);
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
        let list = Self::render_seekers(inner, buf, ui);
        RosterView { roster: self.roster, game: self.game, focused: self.focused }.render(list, buf, ui);
        if let Some(hidden @ 1..) = count.checked_sub(list.height.into()) {
            let is_exact = world.lobby.people.len() < super::header::EXACT_COUNT;
            let label = if is_exact { format!("to search {hidden} more") } else { "to search".to_owned() };
            BorderKeys(&[("I", &label, button('i').into())]).render(area, buf, ui);
        }
    }
}
