//! What full pages have in common: their frame, their way back, and the keys of their lists.

use crate::games::GameKind;
use crate::protocol::{Paged, Paging};
use crate::ui::prelude::*;
use crate::ui::widgets::{Centered, Picked, Selection, TabBar};

const WIDEST: u16 = 100;
const SHORTEST: u16 = 23;
const TALLEST: u16 = 44;
/// Below this a border costs more than it gives.
const NARROW: u16 = 60;
/// From this many columns inside the frame, a page shows all that it has.
pub(super) const ROOMY: u16 = 70;

/// A page's heading and border. The top row holds nothing that a toast may not cover.
pub(super) struct PageFrame<'a> {
    pub(super) title: &'a str,
    /// The border is no taller than these need.
    pub(super) rows: usize,
    pub(super) look: Look,
}

impl PageFrame<'_> {
    /// The columns inside the frame.
    pub(super) fn columns(area: Rect) -> u16 {
        area.width.saturating_sub(2).min(WIDEST) - if area.width < NARROW { 0 } else { 4 }
    }

    fn stage(&self, area: Rect) -> Rect {
        let height = (self.rows + 3).clamp(SHORTEST.into(), TALLEST.into()) as u16;
        area.centered(Length(area.width.saturating_sub(2).min(WIDEST)), Length(height))
    }

    /// The same with no border, which would be copied along with the text.
    pub(super) fn surround_bare(self, area: Rect, buf: &mut Buffer) -> Rect {
        let margin = u16::from(area.width >= NARROW && area.height > 18);
        let stage = self.stage(area).inner(Margin::new(2 * margin, margin));
        let [heading, body] = Layout::vertical([Length(1), Min(0)]).spacing(margin).areas(stage);
        ellipsize(Span::styled(self.title, self.look.title), heading.width, self.look).render(heading, buf);
        body
    }
}

impl Surround for PageFrame<'_> {
    fn surround(self, area: Rect, buf: &mut Buffer) -> Rect {
        if area.width < NARROW {
            return self.surround_bare(area, buf);
        }
        let [heading, body] = Layout::vertical([Length(1), Min(0)]).areas(self.stage(area));
        Span::styled(" PARLOR", self.look.title).render(heading, buf);
        let [body] = Layout::vertical([(self.rows + 2).clamp(9, TALLEST.into()) as u16]).areas(body);
        panel(self.title, true, self.look).surround(body, buf)
    }
}

/// Up, down and the rest, for a page with a [`Selection`] and no text field.
pub(super) fn list_keys<A: Copy>(keys: &mut Keymap<A>, step: A) {
    keys.add(Selection::KEYS, step, "Up Down", "Move").not_in_footer();
    keys.alias("jk", step);
}

/// Moves the selection in a list of `length` rows, and returns what `input` asks for. A click on a row is Enter.
pub(super) fn list_input<A: Copy>(
    keys: &Keymap<A>,
    selection: &mut Selection,
    length: usize,
    input: &Input,
) -> Option<(A, Key)> {
    match selection.input(input, length) {
        Some(Picked::Clicked) => keys.find(&Input::Key(Key::Enter)),
        _ => keys.find(input),
    }
}

pub(super) fn back_keys<A: Copy>(keys: &mut Keymap<A>, back: A) {
    keys.add_back(back).about("Back");
    keys.alias('q', back);
}

/// Binds N and B to the neighbouring pages that there are.
pub(super) fn paging_keys<A: Copy, T>(keys: &mut Keymap<A>, list: &Paged<T>, turn: fn(Paging) -> A) {
    let page = list.page;
    if list.more {
        keys.add('n', turn(Paging { number: page.number + 1, ..page }), "N", "next page");
    }
    if page.number > 1 {
        keys.add('b', turn(Paging { number: page.number - 1, ..page }), "B", "page before");
    }
}

/// A sentence for the middle of a list that has no rows.
pub(super) fn placeholder(text: &str, area: Rect, buf: &mut Buffer, look: Look) {
    Centered(Text::styled(text, look.muted)).render(area.centered_horizontally(Length(56)), buf);
}

/// A tab for each game, in the order of [`GameKind::ALL`].
pub(super) fn game_tabs(chosen: GameKind, zone: u8) -> TabBar {
    let chosen = GameKind::ALL.iter().position(|game| *game == chosen).unwrap_or(0);
    TabBar::new(GameKind::ALL.iter().copied().map(GameKind::title), chosen, zone)
}
