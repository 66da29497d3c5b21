//! What full pages have in common: their frame, their way back, and their paging.

use crate::protocol::{self, Paged};
use crate::ui::kit::{Area, Canvas, Key, Keymap, List, Spot, width};

const WIDEST: i32 = 100;
const SHORTEST: i32 = 23;
const TALLEST: i32 = 40;
/// Below this a border costs more than it gives.
const NARROW: i32 = 60;

/// Draws the heading, and returns the room under it. The top row holds nothing that a notice may not cover.
pub(super) fn page<'a>(canvas: &'a mut Canvas, title: &str) -> Canvas<'a> {
    page_for(canvas, title, TALLEST)
}

/// The columns inside a page.
pub(super) fn columns(canvas: &Canvas) -> i32 {
    (canvas.width() - 2).min(WIDEST) - if canvas.width() < NARROW { 0 } else { 4 }
}

/// A page that, in a tall window, is no taller than `rows` need.
pub(super) fn page_for<'a>(canvas: &'a mut Canvas, title: &str, rows: i32) -> Canvas<'a> {
    let look = canvas.look;
    let stage = canvas.area().centered((canvas.width() - 2).min(WIDEST), (rows + 3).clamp(SHORTEST, TALLEST));
    let (heading, body) = stage.split_top(1);
    if canvas.width() < NARROW {
        canvas.fitted(heading.x, heading.y, heading.width, title, look.title);
        return canvas.within(body);
    }
    canvas.text(heading.x + 1, heading.y, "PARLOR", look.title);
    canvas.panel(body, title, true)
}

/// The same without a border, which would be copied along with the text.
pub(super) fn bare_page<'a>(canvas: &'a mut Canvas, title: &str) -> Canvas<'a> {
    let margin = if canvas.width() < NARROW { 1 } else { 3 };
    let stage = canvas.area().centered((canvas.width() - 2 * margin).min(WIDEST), TALLEST);
    let top = i32::from(stage.height > 18);
    canvas.fitted(stage.x, stage.y + top, stage.width, title, canvas.look.title);
    canvas.within(stage.split_top(1 + 2 * top).1)
}

/// Up, down and the rest, for a page with a [`List`] and no text field.
pub(super) fn list_keys<A: Copy>(keys: &mut Keymap<A>, step: A) {
    keys.add(List::KEYS, step, "Up Down", "Move").help_only();
    keys.alias("jk", step);
}

pub(super) fn back_keys<A: Copy>(keys: &mut Keymap<A>, back: A) {
    keys.add(Key::Esc, back, "Esc", "back").help("Back").essential();
    keys.alias('q', back);
}

/// Binds N and B to the neighbouring pages that there are.
pub(super) fn paging_keys<A: Copy, T>(
    keys: &mut Keymap<A>,
    list: &Paged<T>,
    turn: fn(protocol::Paging) -> A,
) {
    let page = list.page;
    if list.more {
        keys.add('n', turn(protocol::Paging { number: page.number + 1, ..page }), "N", "next page");
    }
    if page.number > 1 {
        keys.add('b', turn(protocol::Paging { number: page.number - 1, ..page }), "B", "page before");
    }
}

/// One of a row of tabs. Returns where the next one starts.
pub(super) fn tab(
    canvas: &mut Canvas,
    x: i32,
    y: i32,
    label: &str,
    chosen: bool,
    spot: impl Into<Spot>,
) -> i32 {
    let (look, area) = (canvas.look, Area::new(x, y, width(label) + 2, 1));
    canvas.text(x + 1, y, label, look.muted);
    canvas.hot(area, spot);
    if chosen {
        canvas.tint(area, look.selection);
    }
    area.right()
}

/// `◂ value ▸`. Only the chosen row shows its arrows, but those of any row can be clicked.
pub(super) fn stepper(canvas: &mut Canvas, x: i32, value: &str, chosen: bool, spots: [Spot; 2]) {
    let look = canvas.look;
    let end =
        canvas.fitted(x + 2, 0, canvas.width() - x - 4, value, if chosen { look.strong } else { look.text });
    if chosen {
        canvas.text(x, 0, look.glyphs.left, look.key);
        canvas.text(end + 1, 0, look.glyphs.right, look.key);
    }
    canvas.clickable(Area::new(x - 1, 0, 3, 1), spots[0]);
    canvas.clickable(Area::new(x + 2, 0, canvas.width(), 1), spots[1]);
}

/// The neighbour of `current` in a ring of choices; from outside the ring, its first or last.
pub(super) fn neighbour<T: PartialEq + Clone>(ring: &[T], current: &T, forwards: bool) -> T {
    let index = match (ring.iter().position(|choice| choice == current), forwards) {
        (Some(index), true) => (index + 1) % ring.len(),
        (Some(index @ 1..), false) => index - 1,
        (None, true) => 0,
        (_, false) => ring.len().saturating_sub(1),
    };
    ring.get(index).unwrap_or(current).clone()
}

/// A sentence in the middle of a list that has no rows.
pub(super) fn empty(canvas: &mut Canvas, text: &str) {
    let (style, area) = (canvas.look.muted, canvas.area().centered(56, canvas.height()));
    canvas.within(area).in_the_middle(&[(text.to_owned(), style)]);
}
