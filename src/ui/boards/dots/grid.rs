//! The dots, edges and boxes.

use ratatui::layout::Size;

use super::{Dot, Geometry, edge_under, typed_dot};
use crate::games::dots::{self, Direction, Edge};
use crate::games::{self, Move};
use crate::ui::boards::{Scene, ZONE};
use crate::ui::prelude::*;
use crate::ui::widgets::Pixels;

/// Each has a shape of its own, so that none is told by colour alone.
#[derive(Clone, Copy)]
enum Stroke {
    Drawn,
    Latest,
    Cursor,
    Advice,
}

fn middle_row(area: Rect) -> Rect {
    Rect { y: area.y + (area.height - 1) / 2, height: 1, ..area }
}

/// Renders the parts of one board.
struct Painter<'a> {
    geometry: Geometry,
    look: Look,
    buf: &'a mut Buffer,
}

impl Painter<'_> {
    fn edge(&mut self, edge: Edge, stroke: Stroke, style: Style) {
        let look = self.look;
        let thick = self.geometry.is_thick() && !self.look.ascii;
        let [across, down] = match stroke {
            Stroke::Drawn if thick => [if look.tints { " " } else { "█" }; 2],
            Stroke::Cursor if thick => ["▒"; 2],
            Stroke::Drawn => look.pick(["━", "┃"], ["-", "|"]),
            Stroke::Latest => look.pick(["═", "║"], ["=", "#"]),
            Stroke::Cursor => look.pick(["╍", "╏"], [".", ":"]),
            Stroke::Advice => [look.pick("•", "?"); 2],
        };
        // As a background, a thick line shows around the discs that lie over its ends.
        let style = match (stroke, style.fg) {
            (Stroke::Drawn | Stroke::Latest, Some(ink)) if thick && look.tints => {
                Style { fg: look.background.bg, bg: Some(ink), ..style }
            }
            _ => style,
        };
        let glyph = if edge.direction() == Direction::Down { down } else { across };
        Fill::new(glyph).style(style).render(self.geometry.line(edge), self.buf);
    }

    fn dot(&mut self, dot: Dot) {
        let area = self.geometry.dot(dot);
        let look = self.look;
        let style = self.look.muted;
        if !self.geometry.is_thick() || look.ascii {
            return Fill::new(look.pick("●", "+")).style(style).render(area, self.buf);
        }
        let radius = if self.geometry.pitch >= 12 { 3.0 } else { 2.2 };
        let ink = |x: i32, y: i32| ((x as f32 - 2.5).hypot(y as f32 - 2.5) <= radius).then_some(style);
        Pixels { ink, look }.render(area.outer(Margin::new(2, 1)), self.buf);
    }

    fn all_dots(&mut self) {
        for dot in self.geometry.dots() {
            self.dot(dot);
        }
    }

    /// Of a large dot only the middle is lit: the whole of it would triple the bytes of a step.
    fn lit_dots(&mut self, dots: [Dot; 2], style: Style) {
        let large = if self.look.colored { "█" } else { "▒" };
        let glyph = self.look.pick(if self.geometry.is_thick() { large } else { "◆" }, "@");
        dots.into_iter()
            .for_each(|dot| Fill::new(glyph).style(style).render(self.geometry.dot(dot), self.buf));
    }

    /// Each box of a chain bears its length, with an `o` in a loop. Those that can be taken bear a `!`.
    fn chains(&mut self, chains: &dots::Chains) {
        let look = self.look;
        let mut label = |&(row, col): &(usize, usize), text: &str, style: Style| {
            let inside = self.geometry.inside(Dot { row, col });
            self.buf.set_style(inside, style);
            Span::raw(text).into_centered_line().render(middle_row(inside), self.buf);
        };
        let hued = || chains.all.iter().zip(look.players[2..].iter().rev().cycle());
        for (chain, hue) in hued() {
            let text = format!("{}{}", chain.boxes.len(), if chain.is_loop { "o" } else { "" });
            let style = if chain.boxes.len() > 2 { hue.tint } else { look.muted };
            chain.boxes.iter().for_each(|place| label(place, &text, style));
        }
        chains.on_offer.iter().for_each(|place| label(place, "!", look.gold.tint));
        // The undrawn edges join a long chain's boxes into one band.
        for (chain, hue) in hued().filter(|(chain, _)| chain.boxes.len() > 2) {
            chain.edges.iter().for_each(|edge| self.buf.set_style(self.geometry.line(*edge), hue.tint));
        }
    }

    fn owned_box(&mut self, corner: Dot, mark: &str, hue: Hue, fresh: bool) {
        let look = self.look;
        let inside = self.geometry.inside(corner);
        let surface = if fresh { hue.solid } else { hue.tint };
        if look.tints || fresh {
            self.buf.set_style(inside, surface);
        } else if self.geometry.pitch > 2 {
            Fill::new(look.glyphs.shade).style(hue.soft).render(inside, self.buf);
        }
        Span::styled(format!(" {mark} "), surface.bold())
            .into_centered_line()
            .render(middle_row(inside), self.buf);
    }
}

pub(super) struct Grid<'a> {
    pub(super) board: &'a dots::View,
    pub(super) scene: &'a Scene<'a>,
}

impl Grid<'_> {
    /// The edge under the cursor, unless another is being typed.
    fn aimed(&self) -> Option<Edge> {
        let cursor = self.scene.cursor.filter(|cursor| typed_dot(&cursor.typed).is_none())?;
        Some(edge_under(self.board.size(), cursor))
    }

    fn lit(&self) -> Option<[Dot; 2]> {
        let typed = || Some([typed_dot(&self.scene.cursor?.typed)?; 2]);
        self.aimed().map(Dot::ends_of).or_else(typed)
    }

    pub(super) fn row_to_follow(&self, size: Size) -> u16 {
        let followed = self.lit().filter(|_| self.scene.active).or(self.board.last().map(Dot::ends_of));
        followed.or(self.lit()).map_or(0, |[top, _]| Geometry::fitting(self.board.size(), size).dot(top).y)
    }

    fn paint_position(&self, painter: &mut Painter, fresh: Option<Edge>) {
        let Self { board, scene } = self;
        let size = board.size();
        for corner in painter.geometry.dots().filter(|dot| dot.row < size.rows && dot.col < size.cols) {
            if let Some(seat) = board.box_owner(corner.row, corner.col) {
                let fresh = fresh.is_some_and(|edge| Edge::around(corner.row, corner.col).contains(&edge));
                painter.owned_box(corner, scene.mark(seat), scene.hue(seat), fresh);
            }
        }
        for edge in Edge::all(size) {
            match board.edge_owner(edge).map(|seat| scene.hue(seat)) {
                Some(_) if fresh == Some(edge) => painter.edge(edge, Stroke::Latest, painter.look.strong),
                Some(hue) if board.last() == Some(edge) => painter.edge(edge, Stroke::Latest, hue.ink.bold()),
                Some(hue) => painter.edge(edge, Stroke::Drawn, hue.soft),
                None => {}
            }
        }
    }

    fn render_labels(&self, area: Rect, buf: &mut Buffer, geometry: Geometry, look: Look) {
        let size = self.board.size();
        let lit = self.lit().filter(|_| self.scene.active);
        let style = |is_lit: &dyn Fn(&Dot) -> bool| {
            if lit.iter().flatten().any(is_lit) { look.key } else { look.faint }
        };
        for (row, digit) in (0..=size.rows).zip('1'..) {
            let y = geometry.dot(Dot { row, col: 0 }).y;
            buf[(area.x, y)].set_char(digit).set_style(style(&|dot| dot.row == row));
        }
        for (col, letter) in (0..=size.cols).zip('a'..) {
            let x = geometry.dot(Dot { row: 0, col }).x;
            buf[(x, area.y)].set_char(letter).set_style(style(&|dot| dot.col == col));
        }
    }
}

impl StatefulWidget for Grid<'_> {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let board = self.board;
        let scene = self.scene;
        let look = ui.look;
        let geometry = Geometry::fitting(board.size(), area.as_size()).centered_in(area);
        let mut painter = Painter { geometry, look, buf };
        self.paint_position(&mut painter, board.last().filter(|_| scene.frame(ui, 140, 1).is_some()));

        if scene.overlay {
            painter.chains(&board.chains());
        }
        for play in scene.also_advised {
            if let Move::Dots(edge) = play {
                painter.edge(*edge, Stroke::Advice, look.notable);
            }
        }

        let cursor_style = if scene.active { look.key } else { look.border };
        match self.aimed() {
            Some(edge) if board.edge_owner(edge).is_none() => {
                painter.edge(edge, Stroke::Cursor, cursor_style)
            }
            Some(edge) if scene.active => painter.edge(edge, Stroke::Drawn, look.accent),
            _ => {}
        }
        let advice = if let Some(Move::Dots(edge)) = scene.advice { Some(edge) } else { None };
        if let Some(edge) = advice {
            painter.edge(edge, Stroke::Advice, look.notable);
        }
        painter.all_dots();
        if let Some(dots) = self.lit() {
            painter.lit_dots(dots, cursor_style);
        }
        if let Some(edge) = advice {
            painter.lit_dots(Dot::ends_of(edge), look.gold.ink);
        }
        self.render_labels(area, buf, geometry, look);

        for (index, edge) in Edge::all(board.size()).enumerate().filter(|_| scene.cursor.is_some()) {
            ui.clickable(geometry.reach(edge).intersection(area), Target::new(ZONE, index));
        }
    }
}

pub(super) fn illustrate(area: Rect, buf: &mut Buffer, look: Look) {
    let Some(geometry) = Geometry::unlabelled(games::Size { rows: 2, cols: 4 }, area.as_size()) else {
        return;
    };
    let mut painter = Painter { geometry: geometry.centered_in(area), look, buf };
    let [one, other, ..] = look.players;
    for (row, col, mark, hue) in [(0, 0, "A", one), (1, 2, "B", other), (0, 1, "A", one)] {
        painter.owned_box(Dot { row, col }, mark, hue, false);
        Edge::around(row, col).into_iter().for_each(|edge| painter.edge(edge, Stroke::Drawn, hue.soft));
    }
    painter.edge(Edge::new(0, 4, Direction::Down), Stroke::Drawn, other.soft);
    painter.edge(Edge::new(2, 0, Direction::Across), Stroke::Drawn, other.soft);
    painter.edge(Edge::new(1, 3, Direction::Across), Stroke::Drawn, one.soft);
    painter.all_dots();
}
