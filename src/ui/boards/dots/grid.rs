//! The dots, edges and boxes.

use ratatui::style::Style;

use super::{edge_under, typed_dot};
use crate::games::dots::{self, Direction, Edge};
use crate::games::{Move, Size};
use crate::ui::boards::{Extent, Scene, ZONE};
use crate::ui::kit::{Area, Canvas, Target, width};
use crate::ui::look::Hue;

/// Rows from one dot to the next.
const PITCHES: [i32; 11] = [20, 16, 14, 12, 10, 8, 6, 5, 4, 3, 2];
/// The row numbers and their gap. As much again is kept on the right, so that the dots are centred.
const MARGIN: i32 = 3;

#[derive(Clone, Copy)]
enum Stroke {
    Drawn,
    Latest,
    Cursor,
    Advice,
}

impl Stroke {
    /// Across and down. Each has a shape of its own, so none is told by colour alone.
    fn glyphs(self, ascii: bool) -> [&'static str; 2] {
        match (self, ascii) {
            (Self::Drawn, false) => ["━", "┃"],
            (Self::Latest, false) => ["═", "║"],
            (Self::Cursor, false) => ["╍", "╏"],
            (Self::Advice, false) => ["•", "•"],
            (Self::Drawn, true) => ["-", "|"],
            (Self::Latest, true) => ["=", "#"],
            (Self::Cursor, true) => [".", ":"],
            (Self::Advice, true) => ["?", "?"],
        }
    }
}

pub(super) struct Grid {
    size: Size,
    pitch: i32,
    /// The letters have a row of their own. Without one they stand in for the top dots.
    headed: bool,
}

impl Grid {
    pub(super) fn fitting(size: Size, room: Extent) -> Self {
        let headed = |pitch| Self { size, pitch, headed: true };
        let mut grids = PITCHES.into_iter().map(headed).chain([Self { size, pitch: 2, headed: false }]);
        grids.find(|grid| grid.extent().fits(room)).unwrap_or(headed(2))
    }

    pub(super) fn extent(&self) -> Extent {
        let (x, y) = self.dot(self.size.rows, self.size.cols);
        Extent::new(x + 1 + 2 * MARGIN, y + 1 + i32::from(self.headed))
    }

    fn dot(&self, row: usize, col: usize) -> (i32, i32) {
        (2 * self.pitch * col as i32, self.pitch * row as i32)
    }

    /// Between its dots.
    fn line(&self, edge: Edge) -> Area {
        let (x, y) = self.dot(edge.row(), edge.col());
        match edge.direction() {
            Direction::Across => Area::new(x + 1, y, 2 * self.pitch - 1, 1),
            Direction::Down => Area::new(x, y + 1, 1, self.pitch - 1),
        }
    }

    /// A line is a thin thing to click, so it takes in some of the boxes beside it.
    fn reach(&self, edge: Edge) -> Area {
        match edge.direction() {
            Direction::Across => self.line(edge).inset(0, -self.pitch / 4),
            Direction::Down => self.line(edge).inset(-self.pitch / 2, 0),
        }
    }

    fn stroke(&self, canvas: &mut Canvas, edge: Edge, stroke: Stroke, style: Style) {
        let glyph = stroke.glyphs(canvas.look.ascii)[usize::from(edge.direction() == Direction::Down)];
        canvas.fill(self.line(edge), glyph, style);
    }

    fn draw_dots(&self, canvas: &mut Canvas) {
        let look = canvas.look;
        for (row, col) in (0..=self.size.rows).flat_map(|row| (0..=self.size.cols).map(move |col| (row, col)))
        {
            let (x, y) = self.dot(row, col);
            canvas.text(x, y, look.pick("●", "+"), look.muted);
        }
    }

    fn light_dot(&self, canvas: &mut Canvas, (row, col): (usize, usize), style: Style) {
        let (x, y) = self.dot(row, col);
        canvas.text(x, y, canvas.look.pick("◆", "@"), style);
    }

    fn fill_box(&self, canvas: &mut Canvas, (row, col): (usize, usize), mark: &str, hue: Hue, fresh: bool) {
        let (look, (x, y)) = (canvas.look, self.dot(row, col));
        let inside = Area::new(x + 1, y + 1, 2 * self.pitch - 1, self.pitch - 1);
        let surface = if fresh { hue.solid } else { hue.tint };
        if look.tints || fresh {
            canvas.fill(inside, " ", surface);
        } else if self.pitch > 2 {
            canvas.fill(inside, look.glyphs.shade, hue.soft);
        }
        let (x, y) = (inside.x + (inside.width - width(mark)) / 2, y + self.pitch / 2);
        canvas.fill(Area::new(x - 1, y, width(mark) + 2, 1).intersection(inside), " ", surface);
        canvas.text(x, y, mark, surface.bold());
    }

    pub(super) fn draw(&self, canvas: &mut Canvas, board: &dots::View, scene: &Scene) {
        let cursor = scene.cursor.map(|cursor| edge_under(self.size, cursor));
        let typed = scene.cursor.and_then(|cursor| typed_dot(&cursor.typed));
        let lit = match (typed, cursor) {
            (Some(dot), _) => Some([dot; 2]),
            (None, cursor) => cursor.map(ends),
        };

        // The letters stay where they are while the rest scrolls.
        let heading = i32::from(self.headed);
        let (rows, all_rows) = (canvas.height() - heading, self.extent().height - heading);
        let followed = lit.filter(|_| scene.active).or(board.last().map(ends)).or(lit);
        let middle = followed.map_or(0, |[(top, _), _]| self.pitch * top as i32);
        let top = (middle - rows / 2 + 1).min(all_rows - rows).max(0);
        let look = canvas.look;
        let label = |is_lit: bool| if is_lit && scene.active { look.key } else { look.faint };
        for (more, y, arrow) in
            [(top > 0, 1, look.glyphs.up), (top + rows < all_rows, rows, look.glyphs.down)]
        {
            if more {
                canvas.text(canvas.width() - 1, y, arrow, look.key);
            }
        }
        let mut window = canvas.within(canvas.area().split_top(heading).1);
        for (row, digit) in (0..=self.size.rows).zip('1'..) {
            let is_lit = lit.iter().flatten().any(|dot| dot.0 == row);
            window.put(0, self.dot(row, 0).1 - top, digit, label(is_lit));
        }

        let mut field = window.within(Area::new(MARGIN, -top, window.width() - MARGIN, all_rows));
        self.draw_position(&mut field, board, scene);
        let style = if scene.active { look.key } else { look.border };
        match cursor.filter(|_| typed.is_none()) {
            Some(edge) if board.edge_owner(edge).is_none() => {
                self.stroke(&mut field, edge, Stroke::Cursor, style)
            }
            Some(edge) if scene.active => field.tint(self.line(edge), look.accent),
            _ => {}
        }
        lit.into_iter().flatten().for_each(|dot| self.light_dot(&mut field, dot, style));
        if let Some(Move::Dots(edge)) = scene.advice {
            self.stroke(&mut field, edge, Stroke::Advice, look.gold.ink.bold());
            ends(edge).into_iter().for_each(|dot| self.light_dot(&mut field, dot, look.gold.ink));
        }
        for (col, letter) in (0..=self.size.cols).zip('a'..) {
            let is_lit = lit.iter().flatten().any(|dot| dot.1 == col);
            canvas.put(MARGIN + self.dot(0, col).0, 0, letter, label(is_lit));
        }
    }

    fn draw_position(&self, canvas: &mut Canvas, board: &dots::View, scene: &Scene) {
        let fresh = board.last().filter(|_| scene.frame(canvas, 140, 1).is_some());
        self.draw_dots(canvas);
        for (row, col) in (0..self.size.rows).flat_map(|row| (0..self.size.cols).map(move |col| (row, col))) {
            if let Some(seat) = board.box_owner(row, col) {
                let fresh = fresh.is_some_and(|edge| Edge::around(row, col).contains(&edge));
                self.fill_box(canvas, (row, col), scene.mark(seat), scene.hue(seat), fresh);
            }
        }
        for (index, edge) in Edge::all(self.size).enumerate() {
            if scene.cursor.is_some() {
                canvas.clickable(self.reach(edge), Target::new(ZONE, index));
            }
            match board.edge_owner(edge).map(|seat| scene.hue(seat)) {
                Some(_) if fresh == Some(edge) => {
                    self.stroke(canvas, edge, Stroke::Latest, canvas.look.strong)
                }
                Some(hue) if board.last() == Some(edge) => {
                    self.stroke(canvas, edge, Stroke::Latest, hue.ink.bold())
                }
                Some(hue) => self.stroke(canvas, edge, Stroke::Drawn, hue.soft),
                None => {}
            }
        }
    }
}

fn ends(edge: Edge) -> [(usize, usize); 2] {
    let down = usize::from(edge.direction() == Direction::Down);
    [(edge.row(), edge.col()), (edge.row() + down, edge.col() + 1 - down)]
}

pub(super) fn picture(canvas: &mut Canvas) {
    let grid = Grid { size: Size { rows: 2, cols: 4 }, pitch: 2, headed: false };
    let [one, other, ..] = canvas.look.players;
    grid.draw_dots(canvas);
    for (row, col, mark, hue) in [(0, 0, "A", one), (1, 2, "B", other), (0, 1, "A", one)] {
        grid.fill_box(canvas, (row, col), mark, hue, false);
        Edge::around(row, col)
            .into_iter()
            .for_each(|edge| grid.stroke(canvas, edge, Stroke::Drawn, hue.soft));
    }
    grid.stroke(canvas, Edge::new(0, 4, Direction::Down), Stroke::Drawn, other.soft);
    grid.stroke(canvas, Edge::new(2, 0, Direction::Across), Stroke::Drawn, other.soft);
    grid.stroke(canvas, Edge::new(1, 3, Direction::Across), Stroke::Drawn, one.soft);
}
