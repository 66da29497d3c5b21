//! Playing cards, at any size.

use ratatui::style::Style;

use crate::games::three::{Card, Suit};
use crate::ui::boards::pixels::stamp;
use crate::ui::kit::{Area, Canvas};
use crate::ui::look::Look;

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
    let (look, mut canvas) = (canvas.look, canvas.within(area));
    let (rank, suit, ink) = (card.rank().label(), suit(card, look), ink(card, look));
    let (right, bottom) = (area.width - 1, area.height - 1);
    canvas.clear(canvas.area(), look.card);
    if bottom <= 2 {
        canvas.outline(canvas.area(), &look.glyphs.border, look.card_edge);
        canvas.spans(1, 1, &[(rank, ink.bold()), (suit, ink)]);
    } else if look.ascii || (!look.bright_cards && bottom <= 4) {
        canvas.outline(canvas.area(), &look.glyphs.border, look.card_edge);
        canvas.text(1, 1, rank, ink.bold());
        canvas.text(right / 2, bottom / 2, suit, ink);
        canvas.right(right, bottom - 1, rank, ink.bold());
    } else {
        let inset = i32::from(!look.bright_cards);
        if !look.bright_cards {
            canvas.outline(canvas.area(), &look.glyphs.border, look.card_edge);
        }
        canvas.spans(1, inset, &[(rank, ink.bold()), (suit, ink)]);
        canvas.text(right - 1, bottom - inset, suit, ink);
        let middle = canvas.area().inset(inset, 1 + inset);
        let scale = (middle.width / 5).min(2 * middle.height / 5).max(1);
        stamp(&mut canvas, middle, &RANKS[card.rank().index()], scale, ink);
    }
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
