//! What full pages have in common: their frame, their way back, and the keys of their lists.

use super::forms;
use crate::games::GameKind;
use crate::protocol::{Paged, Paging};
use crate::ui::features::Feature;
use crate::ui::prelude::*;
use crate::ui::widgets::{Picked, Selection, TabBar};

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
    /// The `rows` of a page that has a picture, and so uses as much of a window as looks well.
    pub(super) const WITH_PICTURE: usize = 28;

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

/// A page whose list has no rows. It says why, and offers something to do.
pub(super) struct EmptyPage {
    pub(super) offer: &'static Feature,
}

impl EmptyPage {
    /// The page binds Enter, and calls this for it.
    pub(super) fn take_offer(&self, cx: &mut Context) {
        cx.effects.push(self.offer.effect(cx.world));
    }

    pub(super) fn render(&self, reason: &str, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let area = area.centered_horizontally(Length(56));
        let text = wrapped(reason).centered().style(ui.look.muted);
        let [above, button] =
            Layout::vertical([wrapped_rows(&text, area.width), 1]).spacing(1).flex(Flex::Center).areas(area);
        text.render(above, buf);
        forms::render_submit(self.offer.name, button, buf, ui);
    }
}

/// Splits the inside of a page into its list, which gets `list_columns`, and a preview of the chosen row beside that.
/// A narrow page has only `text_rows` for the preview, under the list.
pub(super) fn list_and_preview(area: Rect, list_columns: u16, text_rows: u16) -> [Rect; 2] {
    if area.width >= ROOMY {
        Layout::horizontal([Length(list_columns), Min(0)]).spacing(3).areas(area)
    } else {
        Layout::vertical([Min(0), Length(text_rows)]).areas(area)
    }
}

/// A picture, as large as there is room for, above `text_rows` of text.
pub(super) fn render_preview(
    picture: impl StatefulWidget<State = Ui>,
    text: Paragraph,
    text_rows: u16,
    area: Rect,
    buf: &mut Buffer,
    ui: &mut Ui,
) {
    let gap = u16::from(area.height > text_rows);
    let [above, below] = Layout::vertical([Min(0), Length(text_rows)]).spacing(gap).areas(area);
    picture.render(above, buf, ui);
    text.render(below, buf);
}

/// A tab for each game, in the order of [`GameKind::ALL`].
pub(super) fn game_tabs(chosen: GameKind, zone: u8) -> TabBar {
    let chosen = GameKind::ALL.iter().position(|game| *game == chosen).unwrap_or(0);
    TabBar::new(GameKind::ALL.iter().copied().map(GameKind::title), chosen, zone)
}
