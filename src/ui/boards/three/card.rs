//! Playing cards, at any size.

use ratatui::style::Style;

use crate::games::three::{Card, Suit};
use crate::ui::boards::pixels::stamp;
use crate::ui::kit::{Area, Canvas};
use crate::ui::look::Look;

const WIDEST_RANK: i32 = 5;
/// From ace to king. Ranks are all that count in this game, so they are what is drawn large.
const RANKS: [[&str; 5]; 13] = [
    [".#.", "#.#", "###", "#.#", "#.#"],
    ["###", "..#", "###", "#..", "###"],
    ["###", "..#", ".##", "..#", "###"],
    ["#.#", "#.#", "###", "..#", "..#"],
    ["###", "#..", "###", "..#", "###"],
    ["###", "#..", "###", "#.#", "###"],
    ["###", "..#", "..#", "..#", "..#"],
    ["###", "#.#", "###", "#.#", "###"],
    ["###", "#.#", "###", "..#", "###"],
    ["#.###", "#.#.#", "#.#.#", "#.#.#", "#.###"],
    ["..#", "..#", "..#", "#.#", "###"],
    [".###.", "#...#", "#...#", "#..#.", ".##.#"],
    ["#.#", "#.#", "##.", "#.#", "#.#"],
];

fn suit(card: Card, look: &Look) -> &'static str {
    let [clubs, diamonds, hearts, spades] = look.glyphs.suits;
    match card.suit() {
        Suit::Clubs => clubs,
        Suit::Diamonds => diamonds,
        Suit::Hearts => hearts,
        Suit::Spades => spades,
    }
}

pub(super) fn name(card: Card, look: &Look) -> String {
    format!("{}{}", card.rank().label(), suit(card, look))
}

fn ink(card: Card, look: &Look) -> Style {
    if card.suit().is_red() { look.card.patch(look.red_suit) } else { look.card }
}

pub(super) fn face(canvas: &mut Canvas, area: Area, card: Card) {
    if area.width >= WIDEST_RANK + 2 { bold_face(canvas, area, card) } else { plain_face(canvas, area, card) }
}

fn plain_face(canvas: &mut Canvas, area: Area, card: Card) {
    let (look, mut canvas) = (canvas.look, canvas.within(area));
    let (rank, suit, ink) = (card.rank().label(), suit(card, look), ink(card, look));
    canvas.clear(canvas.area(), look.card);
    canvas.outline(canvas.area(), &look.glyphs.border, look.card_edge);
    let after_rank = canvas.text(1, 1, rank, ink.bold());
    if area.height <= 3 {
        canvas.text(after_rank, 1, suit, ink);
    } else {
        canvas.text(area.width / 2, area.height / 2, suit, ink);
        canvas.right(area.width - 1, area.height - 2, rank, ink.bold());
    }
}

/// With its rank drawn large, if the look allows that at this height.
pub(super) fn bold_face(canvas: &mut Canvas, area: Area, card: Card) {
    let (look, inset) = (canvas.look, i32::from(!canvas.look.bright_cards));
    if look.ascii || area.height < 5 + 2 * inset {
        return plain_face(canvas, area, card);
    }
    let (mut canvas, suit, ink) = (canvas.within(area), suit(card, look), ink(card, look));
    canvas.clear(canvas.area(), look.card);
    if !look.bright_cards {
        canvas.outline(canvas.area(), &look.glyphs.border, look.card_edge);
    }
    canvas.spans(1, inset, &[(card.rank().label(), ink.bold()), (suit, ink)]);
    canvas.text(area.width - 2, area.height - 1 - inset, suit, ink);
    let middle = canvas.area().inset(1, 1 + inset);
    let scale = (middle.width / WIDEST_RANK).min(2 * middle.height / 5).max(1);
    stamp(&mut canvas, middle, &RANKS[card.rank().index()], scale, ink);
}

pub(super) fn back(canvas: &mut Canvas, area: Area) {
    let look = canvas.look;
    canvas.clear(area, look.background.patch(look.card_back.tint));
    canvas.outline(area, &look.glyphs.border, look.card_back.ink);
    let pattern = if look.tints { look.pick("╳", "x") } else { look.glyphs.shade };
    canvas.fill(area.inset(1, 1), pattern, look.card_back.soft);
}

/// Where a card was, or will be.
pub(super) fn space(canvas: &mut Canvas, area: Area) {
    canvas.outline(area, &canvas.look.glyphs.border, canvas.look.border);
}

/// Turns a face that is already drawn to gold.
pub(super) fn gild(canvas: &mut Canvas, area: Area) {
    let look = canvas.look;
    match look.gilt {
        Some(gilt) => canvas.tint(area, gilt),
        None => canvas.outline(area, &look.glyphs.heavy, look.gold.ink),
    }
}

/// The edge of a card that lies under the one on its left.
pub(super) fn sliver(canvas: &mut Canvas, area: Area, card: Card) {
    let (look, mut canvas) = (canvas.look, canvas.within(area));
    let ink = if card.suit().is_red() { look.x.ink } else { look.text };
    canvas.outline(Area::new(-1, 0, area.width + 1, area.height), &look.glyphs.border, look.faint);
    canvas.right(2, 1, card.rank().label(), ink);
    canvas.text(1, 2, suit(card, look), ink);
}
