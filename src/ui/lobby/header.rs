//! The logo, the tabs, the player's name and the number of players.

use super::tabs::Tab;
use crate::ui::prelude::*;
use crate::ui::widgets::{Pixels, TabBar};

/// A click on a tab arrives as its place in [`Tab::all`].
pub(super) const ZONE: u8 = 1;
/// Above this many players the count is rounded, or every arrival would change every lobby's screen.
const EXACT_COUNT: usize = 1000;

pub(super) fn rounded(people: usize) -> usize {
    if people < EXACT_COUNT { people } else { people - people % 100 }
}

/// "ann · 12 online"
fn name_and_count(world: &World, width: u16) -> Line<'_> {
    let look = world.look;
    let people = if world.lobby.people.is_empty() { world.welcome.online } else { world.lobby.people.len() };
    let more = if people < EXACT_COUNT { "" } else { "+" };
    let count =
        Span::styled(format!(" {} {}{more} online", look.glyphs.separator, rounded(people)), look.muted);
    let name = Span::styled(world.player.name.as_str(), look.strong);
    let mut line = ellipsize(name, width.saturating_sub(count.columns()), look);
    line.extend(world.has_server().then_some(count));
    line.right_aligned()
}

/// Two rows high, or twice as large in four.
struct Logo(Look);

impl Widget for Logo {
    fn render(self, area: Rect, buf: &mut Buffer) {
        let Self(look) = self;
        if area.height < 4 {
            return Text::from_iter(look.glyphs.logo).style(look.title).render(area, buf);
        }
        let ink = |x: i32, y: i32| {
            let symbol = look.glyphs.logo.get(y as usize / 4)?.chars().nth(x as usize / 2)?;
            (symbol == '█' || symbol == if y % 4 < 2 { '▀' } else { '▄' }).then_some(look.title)
        };
        Pixels { ink, look }.render(area, buf);
    }
}

/// Its height decides its form: two rows for a narrow window, three with the logo, or six with a large one.
pub(super) struct Header {
    pub(super) tab: Tab,
}

impl Header {
    /// What follows a tab's title: how many things wait there for the player.
    fn badge(tab: Tab, world: &World) -> String {
        const RAISED: [&str; 9] = ["¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"];
        let count = tab.waiting(world);
        match count.checked_sub(1).map(|index| RAISED.get(index).filter(|_| !world.look.ascii)) {
            None => String::new(),
            Some(Some(raised)) => format!(" {raised}"),
            Some(None) => format!(" {}", count.min(99)),
        }
    }

    fn render_narrow(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let world = ui.world();
        let [top, bottom] = Layout::vertical([1, 1]).areas(area);
        let top = top.inner(Margin::new(1, 0));
        let title = Span::styled("PARLOR ", ui.look.title);
        name_and_count(&world, top.width.saturating_sub(title.columns())).render(top, buf);
        title.render(top, buf);
        let tabs = Tab::all(&world);
        let titles = tabs.iter().map(|tab| format!("{}{}", tab.title(), Self::badge(*tab, &world)));
        let chosen = tabs.iter().position(|tab| *tab == self.tab).unwrap_or(0);
        TabBar::new(titles, chosen, ZONE).render(bottom, buf, ui);
    }

    /// In two rows: the titles, and a line under the chosen one.
    fn render_tabs(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let look = ui.look;
        let world = ui.world();
        let tabs = Tab::all(&world);
        let titles = tabs.iter().map(|&tab| {
            let title = Span::styled(tab.title(), if tab == self.tab { look.key } else { look.muted });
            Span::raw(" ") + title + Span::styled(Self::badge(tab, &world), look.notable) + Span::raw(" ")
        });
        let titles: Vec<_> = titles.collect();
        let places = Layout::horizontal(titles.iter().map(Measure::columns)).spacing(1).split(area);
        for (index, (title, place)) in titles.iter().zip(places.iter()).enumerate() {
            let [upper, lower] = Layout::vertical([1, 1]).areas(*place);
            title.render(upper, buf);
            if tabs[index] == self.tab {
                Fill::new(look.glyphs.heavy_line.horizontal).style(look.accent).render(lower, buf);
            }
            ui.clickable(lower, Target::new(ZONE, index));
            ui.button(upper, buf, Target::new(ZONE, index));
        }
    }
}

impl StatefulWidget for Header {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        if area.height <= 2 {
            return self.render_narrow(area, buf, ui);
        }
        let look = ui.look;
        let area = area.inner(Margin::new(1, 0));
        let scale = if area.height >= 6 && !look.ascii { 2 } else { 1 };
        // A toast covers the top row, so that has nothing but the name and the count.
        let [top, rows, _] =
            Layout::vertical([Min(1), Length(2 * scale), Length(area.height / 6)]).areas(area);
        let [logo, beside] = Layout::horizontal([Length(scale * look.glyphs.logo[0].columns()), Min(0)])
            .spacing(5)
            .areas(rows);
        let [above_tabs, tabs] = Layout::vertical([Min(0), Length(2)]).areas(beside);
        Logo(look).render(logo, buf);
        name_and_count(&ui.world(), beside.width).render(if scale > 1 { above_tabs } else { top }, buf);
        self.render_tabs(tabs, buf, ui);
    }
}
