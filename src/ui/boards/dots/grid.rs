//! The dots, edges and boxes.

use ratatui::layout::Size;

use super::cursor::edge_under;
use super::{Dot, Geometry, typed_dot};
use crate::games::dots::{self, Direction, Edge};
use crate::games::{self, Move, Square};
use crate::ui::boards::{MoveValue, Scene, ZONE};
use crate::ui::prelude::*;
use crate::ui::widgets::Tint;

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
        let [across, down] = match stroke {
            Stroke::Drawn => look.pick(["━", "┃"], ["-", "|"]),
            Stroke::Latest => look.pick(["═", "║"], ["=", "#"]),
            Stroke::Cursor => look.pick(["╍", "╏"], [".", ":"]),
            Stroke::Advice => [look.pick("•", "?"); 2],
        };
        let glyph = if edge.direction() == Direction::Down { down } else { across };
        Fill::new(glyph).style(style).render(self.geometry.line(edge), self.buf);
    }

    fn all_dots(&mut self) {
        for dot in self.geometry.dots() {
            Fill::new(self.look.pick("●", "+"))
                .style(self.look.muted)
                .render(self.geometry.dot(dot), self.buf);
        }
    }

    fn lit_dots(&mut self, dots: [Dot; 2], style: Style) {
        for dot in dots {
            Fill::new(self.look.pick("◆", "@")).style(style).render(self.geometry.dot(dot), self.buf);
        }
    }

    /// Writes `text` in the middle of a box, with a space on each side where there is room.
    fn label(&mut self, corner: Dot, text: &str, style: Style) {
        let inside = self.geometry.inside(corner);
        let padded = if text.columns() + 2 <= inside.width { format!(" {text} ") } else { text.to_owned() };
        Span::styled(padded, style).into_centered_line().render(middle_row(inside), self.buf);
    }

    /// Each box of a chain shows the chain's length, and a long chain is tinted as one band. A box that can be
    /// taken now shows a `!`.
    fn chains(&mut self, chains: &dots::Chains) {
        let look = self.look;
        let tint = Tint { hue: look.players[3], look };
        for chain in &chains.all {
            let is_long = chain.boxes.len() > 2;
            for edge in chain.edges.iter().filter(|_| is_long) {
                tint.render(self.geometry.line(*edge), self.buf);
            }
            for &(row, col) in &chain.boxes {
                let inside = self.geometry.inside(Dot { row, col });
                if is_long {
                    tint.render(inside, self.buf);
                }
                let style = if is_long { tint.hue.ink } else { look.muted };
                self.label(Dot { row, col }, &chain_label(chain, inside.width), style);
            }
        }
        for &(row, col) in &chains.on_offer {
            self.label(Dot { row, col }, "!", look.notable);
        }
    }

    /// Writes a move's value over the middle of its edge.
    fn value(&mut self, edge: Edge, value: &MoveValue) {
        const WIDEST: u16 = 3;
        let row = middle_row(self.geometry.line(edge));
        let label = value.label(WIDEST, self.look);
        let x = (row.x + row.width / 2).saturating_sub(label.columns() / 2);
        let place = Rect { x, width: label.columns(), ..row };
        label.render(place, self.buf);
    }

    fn owned_box(&mut self, corner: Dot, mark: &str, hue: Hue, fresh: bool) {
        let inside = self.geometry.inside(corner);
        if fresh {
            self.buf.set_style(inside, hue.solid);
            self.label(corner, mark, hue.solid.bold());
        } else {
            Tint { hue, look: self.look }.render(inside, self.buf);
            self.label(corner, mark, hue.ink.bold());
        }
    }
}

/// The length of a chain. A loop says that it is one, or has brackets where a box is too narrow for the word.
fn chain_label(chain: &dots::Chain, columns: u16) -> String {
    let length = chain.boxes.len();
    let named = format!("loop {length}");
    match chain.is_loop {
        false => length.to_string(),
        true if named.columns() <= columns => named,
        true => format!("({length})"),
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
        Some(edge_under(self.board, cursor))
    }

    /// The ends of the `aimed` edge, or else the dot that has been typed.
    fn lit(&self, aimed: Option<Edge>) -> Option<[Dot; 2]> {
        let typed = || Some([typed_dot(&self.scene.cursor?.typed)?; 2]);
        aimed.map(Dot::ends_of).or_else(typed)
    }

    pub(super) fn row_to_follow(&self, size: Size) -> u16 {
        let lit = self.lit(self.aimed());
        let followed = lit.filter(|_| self.scene.active).or(self.board.last().map(Dot::ends_of));
        followed.or(lit).map_or(0, |[top, _]| Geometry::fitting(self.board.size(), size).dot(top).y)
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
                Some(_) if board.last() == Some(edge) => {
                    painter.edge(edge, Stroke::Latest, painter.look.strong)
                }
                Some(hue) => painter.edge(edge, Stroke::Drawn, hue.ink),
                None => {}
            }
        }
    }

    fn render_labels(
        &self,
        area: Rect,
        buf: &mut Buffer,
        geometry: Geometry,
        lit: Option<[Dot; 2]>,
        look: Look,
    ) {
        let size = self.board.size();
        let lit = lit.filter(|_| self.scene.active);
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

        for &Square { row, col } in
            scene.highlights.iter().filter(|it| board.box_owner(it.row, it.col).is_none())
        {
            Tint { hue: look.gold, look }.render(geometry.inside(Dot { row, col }), painter.buf);
        }
        if scene.overlay {
            painter.chains(&board.chains());
        }

        let cursor_style = if scene.active { look.key } else { look.border };
        let aimed = self.aimed();
        let lit = self.lit(aimed);
        if let Some(edge) = aimed.filter(|edge| board.edge_owner(*edge).is_none()) {
            painter.edge(edge, Stroke::Cursor, cursor_style);
        }
        let advice = if let Some(Move::Dots(edge)) = scene.advice { Some(edge) } else { None };
        if let Some(edge) = advice {
            painter.edge(edge, Stroke::Advice, look.notable);
        }
        for value in scene.values {
            if let Move::Dots(edge) = value.play {
                painter.value(edge, value);
            }
        }
        painter.all_dots();
        if let Some(dots) = lit {
            painter.lit_dots(dots, cursor_style);
        }
        if let Some(edge) = advice {
            painter.lit_dots(Dot::ends_of(edge), look.gold.ink);
        }
        self.render_labels(area, buf, geometry, lit, look);

        let free = Edge::all(board.size()).enumerate().filter(|(_, edge)| board.edge_owner(*edge).is_none());
        for (index, edge) in free.filter(|_| scene.cursor.is_some()) {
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
        Edge::around(row, col).into_iter().for_each(|edge| painter.edge(edge, Stroke::Drawn, hue.ink));
    }
    painter.edge(Edge::new(0, 4, Direction::Down), Stroke::Drawn, other.ink);
    painter.edge(Edge::new(2, 0, Direction::Across), Stroke::Drawn, other.ink);
    painter.edge(Edge::new(1, 3, Direction::Across), Stroke::Drawn, one.ink);
    painter.all_dots();
}
