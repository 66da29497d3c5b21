//! What others are playing, and how their matches ended.

use ratatui::layout::Size;

use super::border_keys::BorderKeys;
use super::layout::{Rows, Shape};
use super::{FEATURED_ZONE, LIVE_ZONE, RECENT_ZONE, button};
use crate::games::GameKind;
use crate::protocol::{LiveMatch, words};
use crate::ui::boards;
use crate::ui::prelude::*;
use crate::ui::table::preview::MatchPreview;
use crate::ui::widgets::{Listing, Selection};

/// The most matches that a panel lists.
pub(super) const LISTED: usize = 5;

fn list_rows(count: usize) -> Rows {
    if count == 0 { Rows::NONE } else { Rows::if_spare(count.min(LISTED) as u16 + 2) }
}

/// For each match: who plays, and where there is room, what.
fn render_list(matches: &[(String, GameKind)], zone: u8, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
    let look = ui.look;
    let widths = [Min(0), Length(if area.width >= 36 { 15 } else { 0 })];
    let row = |index: usize| {
        let (players, game) = &matches[index];
        [players.as_str().into(), Line::styled(game.title(), look.muted)]
    };
    Listing::new(&mut Selection::new(zone), matches.len(), widths, row)
        .without_pointer()
        .render(area, buf, ui);
}

/// The board of the best match in play.
pub(super) struct FeaturedPanel;

impl FeaturedPanel {
    pub(super) fn rows(width: u16, shape: Shape, world: &World) -> Rows {
        let Some(state) = world.lobby.featured.as_ref().filter(|_| shape >= Shape::Large) else {
            return Rows::NONE;
        };
        let size = boards::of(&state.view).size(Size::new(width, if shape == Shape::Wall { 19 } else { 11 }));
        if size.width <= width { Rows::if_spare(size.height + 4) } else { Rows::NONE }
    }
}

impl StatefulWidget for FeaturedPanel {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let look = ui.look;
        let world = ui.world();
        let Some(state) = &world.lobby.featured else { return };
        let inner = panel(format!("Live: {}", state.terms.game.title()), false, look).surround(area, buf);
        MatchPreview(state).render(inner, buf, ui);
        ui.clickable(inner, Target::new(FEATURED_ZONE, 0));
        BorderKeys(&[("W", "to watch", button('w').into())]).render(area, buf, ui);
    }
}

pub(super) struct LivePanel;

impl LivePanel {
    pub(super) fn rows(world: &World) -> Rows {
        list_rows(world.lobby.live.len())
    }
}

impl StatefulWidget for LivePanel {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let look = ui.look;
        let world = ui.world();
        let row = |live: &LiveMatch| {
            let names: Vec<_> = live.players.iter().map(|(name, _)| name.as_str()).collect();
            (names.join(" vs "), live.terms.game)
        };
        let matches: Vec<_> = world.lobby.live.iter().take(LISTED).map(row).collect();
        render_list(&matches, LIVE_ZONE, panel("In play", false, look).surround(area, buf), buf, ui);
        BorderKeys(&[("W", "to watch", button('w').into())]).render(area, buf, ui);
    }
}

pub(super) struct RecentPanel;

impl RecentPanel {
    pub(super) fn rows(world: &World) -> Rows {
        list_rows(world.lobby.recent.len())
    }
}

impl StatefulWidget for RecentPanel {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let look = ui.look;
        let world = ui.world();
        let recent = world.lobby.recent.iter().take(LISTED);
        let matches: Vec<_> = recent.map(|result| (words::result(result), result.terms.game)).collect();
        render_list(&matches, RECENT_ZONE, panel("Recent results", false, look).surround(area, buf), buf, ui);
    }
}
