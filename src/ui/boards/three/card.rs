//! Playing cards, at any size.

use ratatui::widgets::Borders;

use crate::games::three::{Card, Suit};
use crate::ui::prelude::*;
use crate::ui::widgets::Bitmap;

const WIDEST_RANK: u16 = 5;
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

fn suit(card: Card, look: Look) -> &'static str {
    let [clubs, diamonds, hearts, spades] = look.glyphs.suits;
    match card.suit() {
        Suit::Clubs => clubs,
        Suit::Diamonds => diamonds,
        Suit::Hearts => hearts,
        Suit::Spades => spades,
    }
}

pub(super) fn name(card: Card, look: Look) -> String {
    format!("{}{}", card.rank().label(), suit(card, look))
}

fn outline(style: Style, look: Look) -> Block<'static> {
    Block::bordered().border_set(look.glyphs.border).border_style(style)
}

pub(super) struct CardFace {
    card: Card,
    look: Look,
    large_rank: bool,
    gilded: bool,
}

impl CardFace {
    pub(super) fn new(card: Card, look: Look) -> Self {
        Self { card, look, large_rank: false, gilded: false }
    }

    /// Even on a card too narrow for the widest ranks.
    pub(super) fn with_large_rank(self) -> Self {
        Self { large_rank: true, ..self }
    }

    /// For a winning card, or one that a hint names.
    pub(super) fn gilded(self, gilded: bool) -> Self {
        Self { gilded, ..self }
    }
}

impl Widget for CardFace {
    fn render(self, area: Rect, buf: &mut Buffer) {
        let Self { card, look, .. } = self;
        let ink = if card.suit().is_red() { look.red_suit } else { Style { bg: None, ..look.card } };
        let rank = Span::styled(card.rank().label(), ink.bold());
        let suit = Span::styled(suit(card, look), ink);
        let has_room = (self.large_rank || area.width >= WIDEST_RANK + 2) && !look.ascii;
        let is_large = has_room && area.height >= if look.bright_cards { 5 } else { 7 };
        let mut block = match is_large && look.bright_cards {
            true => Block::new().padding(Padding::horizontal(1)),
            false => outline(look.card_edge, look),
        }
        .style(look.card);
        match look.gilt {
            _ if !self.gilded => {}
            Some(gilt) => block = block.style(look.card.patch(gilt)),
            None => block = block.border_set(look.glyphs.heavy_border).border_style(look.gold.ink),
        }
        Clear.render(area, buf);
        let inner = block.surround(area, buf);
        if inner.height <= 1 {
            return (rank + suit).render(inner, buf);
        }
        let [top, middle, bottom] = Layout::vertical([Length(1), Min(0), Length(1)]).areas(inner);
        if is_large {
            let scale = (middle.width / WIDEST_RANK).min(2 * middle.height / 5);
            Bitmap { rows: &RANKS[card.rank().index()], scale, style: ink, look }.render(middle, buf);
            (rank + suit.clone()).render(top, buf);
            suit.into_right_aligned_line().render(bottom, buf);
        } else {
            (&rank).render(top, buf);
            suit.into_centered_line().render(middle.centered_vertically(Length(1)), buf);
            rank.into_right_aligned_line().render(bottom, buf);
        }
    }
}

pub(super) struct CardBack(pub(super) Look);

impl Widget for CardBack {
    fn render(self, area: Rect, buf: &mut Buffer) {
        let Self(look) = self;
        let block = outline(look.card_back.ink, look).style(look.background.patch(look.card_back.tint));
        let pattern = if look.tints { look.pick("╳", "x") } else { look.glyphs.shade };
        Fill::new(pattern).style(look.card_back.soft).render(block.surround(area, buf), buf);
    }
}

/// Where a card was, or will be.
pub(super) fn empty_place(look: Look) -> Block<'static> {
    outline(look.border, look)
}

/// The edge of a card that lies under the one on its left.
pub(super) struct CardEdge(pub(super) Card, pub(super) Look);

impl Widget for CardEdge {
    fn render(self, area: Rect, buf: &mut Buffer) {
        let Self(card, look) = self;
        let ink = if card.suit().is_red() { look.x.ink } else { look.text };
        let inner = outline(look.faint, look).borders(Borders::ALL - Borders::LEFT).surround(area, buf);
        // On the smallest cards the suit stands in the bottom border.
        for (text, row) in
            [card.rank().label(), suit(card, look)].into_iter().zip(Rect { height: 2, ..inner }.rows())
        {
            Span::styled(text, ink).into_right_aligned_line().render(row, buf);
        }
    }
}
