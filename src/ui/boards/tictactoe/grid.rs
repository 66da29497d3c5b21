//! The grid and what lies in its cells.

use ratatui::style::Style;

use super::marks::{self, Light};
use super::{cell_count, cell_under};
use crate::games::tictactoe::{self, Cell};
use crate::ui::boards::{Extent, Scene, ZONE};
use crate::ui::kit::{Area, Canvas, Target, width};

const TALLEST_CELL: i32 = 23;

pub(super) struct Grid {
    side: i32,
    /// Its height is odd, so that the number has a middle row.
    cell: Extent,
}

impl Grid {
    pub(super) fn fitting(side: usize, room: Extent) -> Self {
        let columns = |rows| match rows {
            1 => 5,
            3 => 8,
            _ => 2 * rows + 4,
        };
        let with_rows = |rows| Self { side: side as i32, cell: Extent::new(columns(rows), rows) };
        let mut grids = (1..=TALLEST_CELL).rev().step_by(2).map(with_rows);
        grids.find(|grid| grid.extent().fits(room)).unwrap_or(with_rows(1))
    }

    pub(super) fn extent(&self) -> Extent {
        Extent::new(self.side * (self.cell.width + 1) - 1, self.side * (self.cell.height + 1) - 1)
    }

    pub(super) fn place(&self, cell: Cell) -> Area {
        let (row, column) = (cell.index() as i32 / self.side, cell.index() as i32 % self.side);
        let Extent { width, height } = self.cell;
        Area::new(column * (width + 1), row * (height + 1), width, height)
    }

    pub(super) fn draw_lines(&self, canvas: &mut Canvas) {
        let (look, extent) = (canvas.look, self.extent());
        let lines = if self.cell.height > 5 { &look.glyphs.heavy } else { &look.glyphs.border };
        for line in 1..self.side {
            let x = line * (self.cell.width + 1) - 1;
            canvas.fill(Area::new(x, 0, 1, extent.height), lines.vertical, look.faint);
        }
        for y in (1..self.side).map(|line| line * (self.cell.height + 1) - 1) {
            canvas.fill(Area::new(0, y, extent.width, 1), lines.horizontal, look.faint);
            for line in 1..self.side {
                canvas.text(line * (self.cell.width + 1) - 1, y, lines.cross, look.faint);
            }
        }
    }

    pub(super) fn draw(&self, canvas: &mut Canvas, board: &tictactoe::View, scene: &Scene) {
        let (look, line) = (canvas.look, board.winning_line());
        let cursor = scene.cursor.map(|cursor| cell_under(board, cursor));
        let (pulse, flash) = match line.is_empty() {
            true => (None, scene.frame(canvas, 140, 1)),
            false => (scene.frame(canvas, 220, 5), None),
        };
        self.draw_lines(canvas);
        for cell in (0..cell_count(board)).map(Cell::new) {
            let mut canvas = canvas.within(self.place(cell));
            let (advised, aimed) = (scene.advice == Some(cell.into()), cursor == Some(cell));
            let last = board.last() == Some(cell);
            if cursor.is_some() {
                canvas.clickable(canvas.area(), Target::new(ZONE, cell.index()));
            }
            if let Some(seat) = board.owner(cell) {
                let light = match (line.contains(&cell), pulse) {
                    (true, Some(0 | 2 | 4)) => Light::Glowing,
                    (true, _) => Light::Winning,
                    _ if !line.is_empty() => Light::Dimmed,
                    _ if last && flash.is_some() => Light::Flashing,
                    _ => Light::Glowing,
                };
                marks::draw(&mut canvas, scene.mark(seat), scene.hue(seat), light);
                if last && line.is_empty() && !aimed {
                    canvas.text(canvas.width() - 1, 0, look.pick("•", "*"), scene.hue(seat).ink);
                }
            } else if advised {
                canvas.tint(canvas.area(), look.gold.tint);
                draw_number(&mut canvas, cell, look.gold.ink.bold());
            } else {
                draw_number(&mut canvas, cell, if aimed && scene.active { look.key } else { look.faint });
            }
            if advised {
                draw_corners(&mut canvas, look.gold.ink);
                if canvas.height() > 1 {
                    canvas.text(canvas.width() / 2, 0, look.glyphs.star, look.gold.ink);
                }
            } else if aimed {
                draw_corners(&mut canvas, if scene.active { look.accent } else { look.border });
            }
        }
    }
}

fn draw_number(canvas: &mut Canvas, cell: Cell, style: Style) {
    let number = cell.to_string();
    canvas.text((canvas.width() + 1 - width(&number)) / 2, canvas.height() / 2, &number, style);
}

fn draw_corners(canvas: &mut Canvas, style: Style) {
    let (border, rows) = (&canvas.look.glyphs.heavy, canvas.height());
    if rows == 1 {
        canvas.text(0, 0, "[", style);
        canvas.right(canvas.width(), 0, "]", style);
        return;
    }
    let frame = canvas.area().inset(i32::from(rows > 5), 0);
    let (columns, rows) = ((rows + 1) / 3, rows / 6 + 1);
    for (x, y) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
        let corner =
            Area::new(frame.x + x * (frame.width - columns), y * (frame.height - rows), columns, rows);
        canvas.within(corner).outline(frame.moved(-corner.x, -corner.y), border, style);
    }
}
