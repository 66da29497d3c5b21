//! How large the board is drawn, and where its parts go.
//!
//! From the top, a drawing has room for the disc that hovers, the rows of cells, and a base with the numbers of
//! the columns. The numbers of the rows are on its left. An 80x24 window is one line short for round discs, so
//! there the base is left out, and its numbers go above the columns.

use ratatui::layout::{Position, Size};

use crate::games::four::{COLUMNS, Column, ROWS};
use crate::ui::boards::fits_in;
use crate::ui::prelude::*;

/// From one cell to the next, largest first. The upper ones are square in pixels of half a character each.
const PITCHES: [Size; 9] = [
    Size::new(16, 8),
    Size::new(14, 7),
    Size::new(12, 6),
    Size::new(10, 5),
    Size::new(8, 4),
    Size::new(6, 3),
    Size::new(4, 2),
    Size::new(4, 1),
    Size::new(2, 1),
];
/// A cell this tall has room for a round disc made of pixels. A lower one gets a character.
pub(super) const PIXELS_FROM: u16 = 3;

#[derive(Clone, Copy)]
pub(super) struct Geometry {
    pub(super) pitch: Size,
    /// The rows of cells that are drawn, from the bottom.
    pub(super) rows: u16,
    /// The height of the space above them.
    hover: u16,
    /// The width of the space for the numbers of the rows.
    margin: u16,
    pub(super) has_base: bool,
}

fn first_that_fits(choices: impl IntoIterator<Item = Geometry>, room: Size) -> Option<Geometry> {
    choices.into_iter().find(|geometry| fits_in(geometry.size(), room))
}

impl Geometry {
    /// The largest that fits, or else the smallest.
    pub(super) fn fitting(room: Size) -> Self {
        let with_base =
            PITCHES.map(|pitch| Self { pitch, rows: ROWS as u16, hover: 1, margin: 2, has_base: true });
        let choices = with_base.into_iter().flat_map(|full| {
            let without_base = (full.pitch.height == PIXELS_FROM).then_some(Self { has_base: false, ..full });
            std::iter::once(full).chain(without_base)
        });
        let [.., smallest] = with_base;
        let tightest = first_that_fits(choices, room).unwrap_or(smallest);
        let spare = room.height.saturating_sub(tightest.size().height);
        let whole_disc = if tightest.has_pixels() { tightest.pitch.height } else { 1 };
        Self { hover: whole_disc.min(1 + spare), ..tightest }
    }

    /// The lowest `rows` alone, for a picture.
    pub(super) fn cropped(room: Size, rows: u16) -> Self {
        let choices = PITCHES.map(|pitch| Self { pitch, rows, hover: 0, margin: 0, has_base: true });
        let [.., smallest] = choices;
        first_that_fits(choices, room).unwrap_or(smallest)
    }

    pub(super) fn size(self) -> Size {
        let width = self.margin + COLUMNS as u16 * self.pitch.width + self.walls();
        Size::new(width, self.hover + self.rows * self.pitch.height + u16::from(self.has_base))
    }

    pub(super) fn has_pixels(self) -> bool {
        self.pitch.height >= PIXELS_FROM
    }

    /// What the sides add to the width. The narrowest cells have no gap to spare for a wall.
    fn walls(self) -> u16 {
        if self.pitch.width > 2 { 1 } else { 3 }
    }

    /// The cells and the base.
    pub(super) fn rack(self, area: Rect) -> Rect {
        Rect::new(
            area.x + self.margin,
            area.y + self.hover,
            area.width - self.margin,
            area.height - self.hover,
        )
    }

    /// The space above the rack.
    pub(super) fn sky(self, area: Rect) -> Rect {
        Rect { y: area.y, height: self.hover, ..self.rack(area) }
    }

    /// The line on which the columns are numbered.
    pub(super) fn numbers_y(self, area: Rect) -> u16 {
        if self.has_base { area.bottom() - 1 } else { area.y }
    }

    /// The middle of a column.
    pub(super) fn x(self, area: Rect, column: Column) -> u16 {
        self.rack(area).x + self.walls() / 2 + column.index() as u16 * self.pitch.width + self.pitch.width / 2
    }

    /// The middle of a row, which counts from 1 at the bottom.
    pub(super) fn y(self, area: Rect, row: usize) -> u16 {
        self.rack(area).y + (self.rows - row as u16) * self.pitch.height + self.pitch.height / 2
    }

    pub(super) fn centre(self, area: Rect, column: Column, row: usize) -> Position {
        Position::new(self.x(area, column), self.y(area, row))
    }

    /// All that a click can hit to choose a column: from the top of the drawing to its base.
    pub(super) fn strip(self, area: Rect, column: Column) -> Rect {
        let x = self.x(area, column) - self.pitch.width / 2;
        Rect { x, width: self.pitch.width + 1, ..area }
    }
}
