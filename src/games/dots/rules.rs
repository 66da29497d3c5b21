//! The board, and what may be done on it.

use std::convert::Infallible;

use serde_json::json;

use super::Edge;
use super::edge::dot_name;
use crate::games::about::About;
use crate::games::game::{Game, GameView};
use crate::games::symmetry::{Diagram, Piece};
use crate::games::typing::skip;
use crate::games::{Illegal, MAX_SEATS, Seat, Size, Status};

/// A round of Dots and Boxes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    size: Size,
    seats: usize,
    first: Seat,
    viewer: Option<Seat>,
    status: Status,
    /// For each seat that has retired, how many moves had been made by then.
    retired: [Option<u8>; MAX_SEATS],
    /// Two for each dot: the edge across from it, and the edge down.
    edges: Vec<Option<Seat>>,
    boxes: Vec<Option<Seat>>,
    moves: Vec<Edge>,
}

impl Board {
    /// How many rows and columns of boxes.
    pub fn size(&self) -> Size {
        self.size
    }

    /// How many seats, retired ones included.
    pub fn seats(&self) -> usize {
        self.seats
    }

    /// Whose turn it is, or how the round ended.
    pub fn status(&self) -> Status {
        self.status
    }

    /// Who drew an edge.
    pub fn edge_owner(&self, edge: Edge) -> Option<Seat> {
        self.edges[self.slot(edge)?]
    }

    /// Who closed the box at `row` and `col`, both counted from 0.
    pub fn box_owner(&self, row: usize, col: usize) -> Option<Seat> {
        (row < self.size.rows && col < self.size.cols).then(|| self.boxes[row * self.size.cols + col])?
    }

    /// How many of a box's sides are drawn.
    pub fn sides(&self, row: usize, col: usize) -> usize {
        Edge::around(row, col).into_iter().filter(|&edge| self.edge_owner(edge).is_some()).count()
    }

    /// How many boxes each seat has.
    pub fn scores(&self) -> Vec<usize> {
        let score = |seat| self.boxes.iter().filter(|&&owner| owner == Some(Seat::new(seat))).count();
        (0..self.seats).map(score).collect()
    }

    /// How many boxes are still open.
    pub fn boxes_left(&self) -> usize {
        self.boxes.iter().filter(|owner| owner.is_none()).count()
    }

    /// Whether a seat has resigned or run out of time.
    pub fn is_retired(&self, seat: Seat) -> bool {
        self.retired.get(seat.index()).is_some_and(Option::is_some)
    }

    /// The latest move.
    pub fn last(&self) -> Option<Edge> {
        self.moves.last().copied()
    }

    /// Every move: who made it, the edge, and how many boxes it closed.
    pub fn log(&self) -> Vec<(Seat, Edge, usize)> {
        let mut sides = vec![0; self.boxes.len()];
        let entry = |(seat, edge): (Seat, Edge)| {
            let mut closed = 0;
            for (row, col) in edge.boxes(self.size) {
                sides[row * self.size.cols + col] += 1;
                closed += usize::from(sides[row * self.size.cols + col] == 4);
            }
            (seat, edge, closed)
        };
        self.history().map(entry).collect()
    }

    /// The most sides that a box beside `edge` has: 3 means that drawing it scores.
    pub(super) fn most_sides(&self, edge: Edge) -> usize {
        edge.boxes(self.size).map(|(row, col)| self.sides(row, col)).max().unwrap_or(0)
    }

    /// The board once the seat to move has drawn `edge`.
    pub(super) fn after(&self, edge: Edge) -> Option<Self> {
        let mut board = self.clone();
        board.play(self.status.turn()?, edge).ok()?;
        Some(board)
    }

    fn slot(&self, edge: Edge) -> Option<usize> {
        edge.fits(self.size)
            .then(|| 2 * (edge.row() * (self.size.cols + 1) + edge.col()) + edge.direction() as usize)
    }

    fn off_the_board(&self) -> Illegal {
        let last = dot_name(self.size.rows, self.size.cols);
        Illegal::because(format!("That line is off the board. The dots run from a1 to {last}."))
    }

    /// The seats still playing, starting with the one after `seat`.
    pub(super) fn active_after(&self, seat: Seat) -> impl Iterator<Item = Seat> {
        let seats = (1..=self.seats).map(move |step| Seat::new((seat.index() + step) % self.seats));
        seats.filter(|&seat| !self.is_retired(seat))
    }

    fn pass_turn(&mut self, seat: Seat) {
        let next = self.active_after(seat).next();
        self.status = next.map_or(Status::Drawn, Status::Playing);
    }

    fn result(&self) -> Status {
        let scores = self.scores();
        let most = self.active_after(self.first).map(|seat| scores[seat.index()]).max();
        let mut leaders = self.active_after(self.first).filter(|seat| Some(scores[seat.index()]) == most);
        match (leaders.next(), leaders.next()) {
            (Some(seat), None) => Status::Won(seat),
            _ => Status::Drawn,
        }
    }
}

impl Game for Board {
    type Move = Edge;
    type Chance = Infallible;
    type View = Self;

    const ABOUT: &'static About = &super::about::ABOUT;

    fn new(size: Option<Size>, seats: usize, first: Seat) -> Self {
        let size = size.unwrap_or(Size::square(3));
        Self {
            size,
            seats,
            first,
            viewer: None,
            status: Status::Playing(first),
            retired: [None; MAX_SEATS],
            edges: vec![None; 2 * (size.rows + 1) * (size.cols + 1)],
            boxes: vec![None; size.rows * size.cols],
            moves: Vec::new(),
        }
    }

    fn status(&self) -> Status {
        self.status
    }

    fn parse_move(&self, text: &str) -> Result<Edge, Illegal> {
        let edge: Edge = text.parse()?;
        if edge.fits(self.size) { Ok(edge) } else { Err(self.off_the_board()) }
    }

    fn read_moves(&self, mut words: &[&str]) -> Result<Vec<Edge>, Illegal> {
        for filler in ["draw", "edge", "line", "from"] {
            skip(&mut words, &[filler]);
        }
        let dots: String = match words {
            [one, "to" | "-" | "–", other] | [one, other] => format!("{one}{other}"),
            _ => words.join(" "),
        };
        Ok(vec![self.parse_move(&dots.replacen(['-', '–', ':', '/'], "", 1))?])
    }

    /// Little Golem names an edge by its midpoint, on a grid that has a point for every dot, edge and box.
    fn respell_record(&self, words: &[&str]) -> Option<Vec<String>> {
        words.iter().map(|word| Some(Edge::at_midpoint(word)?.to_string())).collect()
    }

    fn play(&mut self, seat: Seat, edge: Edge) -> Result<(), Illegal> {
        let slot = self.slot(edge).ok_or_else(|| self.off_the_board())?;
        if self.edges[slot].is_some() {
            return Err(Illegal::because(format!("The line {edge} is already drawn.")));
        }
        self.edges[slot] = Some(seat);
        self.moves.push(edge);
        let mut scored = false;
        for (row, col) in edge.boxes(self.size) {
            if self.sides(row, col) == 4 {
                self.boxes[row * self.size.cols + col] = Some(seat);
                scored = true;
            }
        }
        if !scored {
            self.pass_turn(seat);
        } else if self.boxes_left() == 0 {
            self.status = self.result();
        }
        Ok(())
    }

    fn retire(&mut self, seat: Seat) {
        self.retired[seat.index()].get_or_insert(self.moves.len() as u8);
        if self.active_after(seat).count() == 1 {
            self.status = self.result();
        } else if self.status == Status::Playing(seat) {
            self.pass_turn(seat);
        }
    }

    fn view(&self, viewer: Option<Seat>) -> Self {
        Self { viewer, ..self.clone() }
    }
}

impl GameView for Board {
    type Move = Edge;

    fn status(&self) -> Status {
        self.status
    }

    fn viewer(&self) -> Option<Seat> {
        self.viewer
    }

    fn history(&self) -> impl Iterator<Item = (Seat, Edge)> {
        self.moves.iter().filter_map(|&edge| Some((self.edge_owner(edge)?, edge)))
    }

    fn options(&self) -> Vec<Edge> {
        Edge::all(self.size).filter(|&edge| self.edge_owner(edge).is_none()).collect()
    }

    fn json(&self) -> serde_json::Value {
        json!({ "boxes": self.scores(), "owners": self.boxes })
    }

    fn after(&self, edge: Edge) -> Option<Self> {
        Self::after(self, edge)
    }

    /// The grid has a point for every dot, edge and box. Who drew an edge makes no difference to the play.
    fn diagram(&self) -> Option<Diagram> {
        let grid = Size { rows: 2 * self.size.rows + 1, cols: 2 * self.size.cols + 1 };
        let pieces = self.moves.iter().map(|edge| {
            let (end_row, end_col) = edge.end();
            Piece { row: edge.row() + end_row, col: edge.col() + end_col, kind: 0 }
        });
        Some(Diagram::new(grid, pieces))
    }

    fn rewind(&self, moves: usize) -> Option<Self> {
        let mut board = Self::new(Some(self.size), self.seats, self.first).view(self.viewer);
        for made in 0..=moves.min(self.moves.len()) {
            for seat in (0..self.seats).filter(|&seat| self.retired[seat] == Some(made as u8)) {
                // A retirement that ended the round is not part of the position.
                if board.active_after(self.first).count() > 2 {
                    board.retire(Seat::new(seat));
                }
            }
            if let Some(&edge) = self.moves.get(made).filter(|_| made < moves) {
                board.play(self.edge_owner(edge)?, edge).ok()?;
            }
        }
        Some(board)
    }
}
