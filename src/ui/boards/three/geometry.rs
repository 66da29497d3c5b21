//! Where the cards lie.

use ratatui::layout::{Position, Size};

use crate::ui::boards::fits_in;
use crate::ui::prelude::*;

const CARDS: [Size; 8] = [
    Size::new(23, 15),
    Size::new(19, 13),
    Size::new(13, 9),
    Size::new(11, 7),
    Size::new(9, 7),
    Size::new(7, 5),
    Size::new(5, 5),
    Size::new(5, 3),
];
/// The discards shown before the top one, and the columns shown of each.
pub(super) const EARLIER_DISCARDS: u16 = 4;
const EDGE_WIDTH: u16 = 3;
const SCORE_WIDTH: u16 = 12;

/// The hand that lies at the bottom, or the one across the table.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    Far,
    Near,
}

#[derive(Clone, Copy)]
pub(super) struct Geometry {
    card: Size,
    corner: Position,
}

impl Geometry {
    pub(super) fn fitting(room: Size) -> Self {
        let choices = CARDS.map(|card| Self { card, corner: Position::ORIGIN });
        choices.into_iter().find(|it| fits_in(it.size(), room)).unwrap_or(choices[CARDS.len() - 1])
    }

    pub(super) fn filling(area: Rect) -> Self {
        Self { corner: area.as_position(), ..Self::fitting(area.as_size()) }
    }

    pub(super) fn size(self) -> Size {
        let last = self.discard(Side::Near);
        Size::new(last.right() - self.corner.x, last.bottom() + 1 - self.corner.y)
    }

    pub(super) fn is_small(self) -> bool {
        self.card.width <= 5
    }

    /// A card in one of the three rows.
    fn card_at(self, x: u16, row: u16) -> Rect {
        let gap = (self.card.height + 1) / 5;
        Rect::from((Position::new(x, self.corner.y + row * (self.card.height + gap) + row / 2), self.card))
    }

    pub(super) fn place(self, side: Side, place: u16) -> Rect {
        let margin = if self.is_small() { 9 } else { (self.card.width + 2).max(11) };
        let gap = (self.card.width / 5).max(1);
        self.card_at(
            self.corner.x + margin + place * (self.card.width + gap),
            if side == Side::Far { 0 } else { 2 },
        )
    }

    /// Left of a hand.
    pub(super) fn name(self, side: Side) -> Rect {
        let first = self.place(side, 0);
        Rect::new(self.corner.x, first.y + first.height / 2, first.x - self.corner.x - 1, 1)
    }

    /// Where a discard waits for the draw.
    pub(super) fn discard(self, side: Side) -> Rect {
        self.place(side, 4).offset(Offset::new(if self.is_small() { 1 } else { 2 }, 0))
    }

    pub(super) fn pile(self) -> Rect {
        let rightmost = self.discard(Side::Far).x - EARLIER_DISCARDS * EDGE_WIDTH;
        self.card_at(self.place(Side::Far, 3).x.min(rightmost), 1)
    }

    /// What shows of the discard that lies this deep under the top one, counting from 0.
    pub(super) fn earlier_discard(self, depth: u16) -> Rect {
        let pile = self.pile();
        Rect { x: pile.right() + depth * EDGE_WIDTH, width: EDGE_WIDTH, ..pile }
    }

    pub(super) fn deck(self) -> Rect {
        let rightmost = self.pile().x - SCORE_WIDTH - 2 - self.card.width;
        self.card_at(self.place(Side::Far, 0).x.min(rightmost), 1)
    }

    pub(super) fn score(self) -> Rect {
        self.deck().union(self.pile()).centered(Length(SCORE_WIDTH), Length(3))
    }
}
