//! The grid and what lies in its cells.

use ratatui::layout::Size;

use super::marks::{Light, Mark};
use super::{cell_count, cell_under};
use crate::games::tictactoe::{self, Cell};
use crate::ui::boards::{MoveValue, Scene, ZONE, fits_in};
use crate::ui::prelude::*;
use crate::ui::widgets::Tint;

const TALLEST_CELL: u16 = 23;

#[derive(Clone, Copy)]
pub(super) struct Geometry {
    side: u16,
    /// Its height is odd, so that the number has a middle row.
    cell: Size,
}

impl Geometry {
    pub(super) fn fitting(side: usize, room: Size) -> Self {
        let columns = |rows| match rows {
            1 => 5,
            3 => 8,
            _ => 2 * rows + 4,
        };
        let with_rows = |rows| Self { side: side as u16, cell: Size::new(columns(rows), rows) };
        let mut choices = (1..=TALLEST_CELL).rev().step_by(2).map(with_rows);
        choices.find(|it| fits_in(it.size(), room)).unwrap_or(with_rows(1))
    }

    pub(super) fn size(self) -> Size {
        Size::new(self.side * (self.cell.width + 1) - 1, self.side * (self.cell.height + 1) - 1)
    }

    fn place(self, area: Rect, cell: Cell) -> Rect {
        let row = cell.index() as u16 / self.side;
        let column = cell.index() as u16 % self.side;
        let Size { width, height } = self.cell;
        Rect::new(area.x + column * (width + 1), area.y + row * (height + 1), width, height)
    }

    fn render_lines(self, area: Rect, buf: &mut Buffer, look: Look) {
        let lines = if self.cell.height > 5 { look.glyphs.heavy_line } else { look.glyphs.line };
        let columns =
            || area.columns().skip(self.cell.width.into()).step_by(usize::from(self.cell.width) + 1);
        for column in columns() {
            Fill::new(lines.vertical).style(look.faint).render(column, buf);
        }
        for row in area.rows().skip(self.cell.height.into()).step_by(usize::from(self.cell.height) + 1) {
            Fill::new(lines.horizontal).style(look.faint).render(row, buf);
            columns().for_each(|column| Fill::new(lines.cross).render(column.intersection(row), buf));
        }
    }
}

pub(super) struct Grid<'a> {
    pub(super) board: &'a tictactoe::View,
    pub(super) scene: &'a Scene<'a>,
}

impl StatefulWidget for Grid<'_> {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let Self { board, scene } = self;
        let look = ui.look;
        let geometry = Geometry::fitting(board.side(), area.as_size());
        let line = board.winning_line();
        let cursor = scene.cursor.map(|cursor| cell_under(board, cursor));
        let (pulse, flash) = match line.is_empty() {
            true => (None, scene.frame(ui, 140, 1)),
            false => (scene.frame(ui, 220, 5), None),
        };
        geometry.render_lines(area, buf, look);
        for cell in (0..cell_count(board)).map(Cell::new) {
            let area = geometry.place(area, cell);
            let advised = scene.advice == Some(cell.into());
            if scene.is_highlighted(cell.index() / board.side(), cell.index() % board.side()) {
                Tint { hue: look.gold, look }.render(area, buf);
            }
            let aimed = cursor == Some(cell);
            let last = board.last() == Some(cell);
            if cursor.is_some() {
                ui.clickable(area, Target::new(ZONE, cell.index()));
            }
            if let Some(seat) = board.owner(cell) {
                let light = match (line.contains(&cell), pulse) {
                    (true, Some(0 | 2 | 4)) => Light::Glowing,
                    (true, _) => Light::Winning,
                    _ if !line.is_empty() => Light::Dimmed,
                    _ if last && flash.is_some() => Light::Flashing,
                    _ => Light::Glowing,
                };
                Mark { symbol: scene.mark(seat), hue: scene.hue(seat), light, look }.render(area, buf);
                if last && line.is_empty() && !aimed {
                    Span::styled(look.pick("•", "*"), scene.hue(seat).ink)
                        .into_right_aligned_line()
                        .render(area, buf);
                }
            } else {
                let style = if aimed && scene.active { look.key } else { look.faint };
                let number = Span::styled(cell.to_string(), if advised { look.notable } else { style });
                if advised {
                    buf.set_style(area, look.gold.tint);
                }
                render_free_cell(number, scene.value_of(cell), area, buf, look);
            }
            if advised {
                Corners { style: look.gold.ink, look }.render(area, buf);
                if area.height > 1 {
                    Span::styled(look.glyphs.star, look.gold.ink)
                        .render(area.centered_horizontally(Length(1)), buf);
                }
            }
            if aimed && !advised {
                Corners { style: if scene.active { look.accent } else { look.border }, look }
                    .render(area, buf);
            }
        }
    }
}

/// The number of a free cell, with the value of playing there under it, or in a flat cell beside it.
fn render_free_cell(number: Span, value: Option<&MoveValue>, area: Rect, buf: &mut Buffer, look: Look) {
    let mut line = Line::from(number);
    match value {
        Some(value) if area.height == 1 => line.push_span(value.label(1, look)),
        Some(value) => {
            let below = area.centered_vertically(Length(1)).offset(Offset::new(0, 1));
            value.label(area.width - 2, look).into_centered_line().render(below, buf);
        }
        None => {}
    }
    let middle = area.centered(Length(line.columns()), Length(1));
    line.render(middle, buf);
}

/// The cursor: only the corners of a border, which cost fewer bytes to move than all of it.
struct Corners {
    style: Style,
    look: Look,
}

impl Widget for Corners {
    fn render(self, area: Rect, buf: &mut Buffer) {
        if area.height == 1 {
            Span::styled("[", self.style).render(area, buf);
            return Span::styled("]", self.style).into_right_aligned_line().render(area, buf);
        }
        let frame = area.inner(Margin::new((area.height > 5).into(), 0));
        let mut border = Buffer::empty(frame);
        Block::bordered().border_set(self.look.glyphs.heavy_border).render(frame, &mut border);
        let columns = (area.height + 1) / 3;
        let rows = area.height / 6 + 1;
        for at in frame.positions() {
            let near_side = (at.x - frame.x).min(frame.right() - 1 - at.x) < columns;
            let near_end = (at.y - frame.y).min(frame.bottom() - 1 - at.y) < rows;
            if near_side && near_end && border[at].symbol() != " " {
                buf[at].set_symbol(border[at].symbol()).set_style(self.style);
            }
        }
    }
}

pub(super) fn illustrate(area: Rect, buf: &mut Buffer, look: Look) {
    let geometry = Geometry::fitting(3, area.as_size());
    let area = area.centered(Length(geometry.size().width), Length(geometry.size().height));
    geometry.render_lines(area, buf, look);
    for (cell, symbol) in [(0, "X"), (2, "O"), (4, "X"), (6, "O"), (8, "X")] {
        let hue = if symbol == "X" { look.x } else { look.o };
        Mark { symbol, hue, light: Light::Glowing, look }.render(geometry.place(area, Cell::new(cell)), buf);
    }
}
