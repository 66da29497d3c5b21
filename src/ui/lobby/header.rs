//! The logo, the greeting and the number of players.

use super::button;
use crate::ui::prelude::*;
use crate::ui::widgets::Pixels;

/// Above this many players the count is rounded, or every arrival would change every lobby's screen.
pub(super) const EXACT_COUNT: usize = 1000;

pub(super) fn rounded(people: usize) -> usize {
    if people < EXACT_COUNT { people } else { people - people % 100 }
}

fn online(world: &World) -> Line<'static> {
    let people = if world.lobby.people.is_empty() { world.welcome.online } else { world.lobby.people.len() };
    let count = format!(" {}{} online", rounded(people), if people < EXACT_COUNT { "" } else { "+" });
    Span::styled(world.look.glyphs.dot, world.look.good) + Span::styled(count, world.look.muted)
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

pub(super) struct Header;

impl StatefulWidget for Header {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let look = ui.look;
        let world = ui.world();
        let area = area.inner(Margin::new(1, 0));
        let name = Span::styled(world.player.name.as_str(), look.strong);
        let online = online(&world).right_aligned();
        if area.height <= 1 {
            let title = Span::styled("PARLOR  ", look.title) + name;
            ellipsize(title, area.width.saturating_sub(online.columns() + 1), look).render(area, buf);
            return online.render(area, buf);
        }
        // The top row is left for toasts.
        let scale = if area.height >= 6 && !look.ascii { 2 } else { 1 };
        let [_, rows, _] = Layout::vertical([Min(1), Length(2 * scale), Length(area.height / 6)]).areas(area);
        let [logo, words] = Layout::horizontal([Length(scale * look.glyphs.logo[0].columns()), Min(0)])
            .spacing(4)
            .areas(rows);
        let [_, upper, lower] = Layout::vertical([Min(0), Length(1), Length(1)]).areas(words);
        Logo(look).render(logo, buf);
        let greeting =
            Span::styled("Pull up a chair, ", look.muted) + name.clone() + Span::styled(".", look.muted);
        (&online)
            .render(if greeting.columns() + online.columns() < words.width { lower } else { upper }, buf);
        let [_, name, _] = Layout::horizontal(greeting.iter().map(Measure::columns)).areas(lower);
        measured(greeting).render(lower, buf);
        ui.button(name, buf, button('a'));
    }
}
