//! The board, and what may be done on it.

use std::convert::Infallible;

use serde_json::json;

use super::about::SIZE;
use super::grid::{COLUMNS, Cell, Cells, Column, Direction, ROWS, each};
use super::position::{CELL_COUNT, Position};
use crate::games::about::About;
use crate::games::game::{Game, GameView};
use crate::games::symmetry::{Diagram, Piece};
use crate::games::typing::{is_digits, number, skip};
use crate::games::{Illegal, Seat, Size, Status};

/// A round of Four in a Row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    first: Seat,
    viewer: Option<Seat>,
    status: Status,
    /// From the side of whoever moves next, or would if the round went on.
    pub(super) position: Position,
    pub(super) moves: Vec<Column>,
}

impl Board {
    /// Whose turn it is, or how the round ended.
    pub fn status(&self) -> Status {
        self.status
    }

    /// Whose disc is in a cell.
    pub fn owner(&self, cell: Cell) -> Option<Seat> {
        [Seat::FIRST, Seat::FIRST.other()].into_iter().find(|&seat| self.discs(seat) & cell.bit() != 0)
    }

    /// Where a disc that is dropped in `column` lands. `None` if the column is full.
    pub fn landing(&self, column: Column) -> Option<Cell> {
        each(self.position.landing(column)).map(Cell::of).next()
    }

    /// The cell of the latest disc.
    pub fn last(&self) -> Option<Cell> {
        each(self.position.taken & self.moves.last()?.cells()).map(Cell::of).last()
    }

    /// The cells of every completed line; empty until there is one.
    pub fn winning_line(&self) -> Vec<Cell> {
        let discs = self.position.their_discs();
        let lines = Direction::ALL.map(|direction| direction.lines_from(direction.line_starts(discs)));
        each(lines.into_iter().fold(0, |cells, line| cells | line)).map(Cell::of).collect()
    }

    /// The empty cells in which a disc of `seat` would complete a line, whether or not one can land there yet.
    pub fn threats(&self, seat: Seat) -> Vec<Cell> {
        let is_next = seat == self.mover(self.moves.len());
        let threats = if is_next { self.position.my_threats } else { self.position.their_threats };
        each(threats).map(Cell::of).collect()
    }

    pub(super) fn discs(&self, seat: Seat) -> Cells {
        if seat == self.mover(self.moves.len()) {
            self.position.my_discs
        } else {
            self.position.their_discs()
        }
    }

    /// The seat that moves once so many moves have been made.
    pub(super) fn mover(&self, moves: usize) -> Seat {
        if moves.is_multiple_of(2) { self.first } else { self.first.other() }
    }

    /// `column` is not full.
    fn drop_disc(&mut self, column: Column) {
        let seat = self.mover(self.moves.len());
        let cell = self.position.landing(column);
        let wins = cell & self.position.my_threats != 0;
        self.position = self.position.after(cell);
        self.moves.push(column);
        self.status = if wins {
            Status::Won(seat)
        } else if self.position.disc_count == CELL_COUNT {
            Status::Drawn
        } else {
            Status::Playing(seat.other())
        };
    }
}

fn no_such_column() -> Illegal {
    Illegal::because(format!("Choose a column by its number, from 1 to {COLUMNS}."))
}

impl Game for Board {
    type Move = Column;
    type Chance = Infallible;
    type View = Self;

    const ABOUT: &'static About = &super::about::ABOUT;

    fn new(_size: Option<Size>, _seats: usize, first: Seat) -> Self {
        Self {
            first,
            viewer: None,
            status: Status::Playing(first),
            position: Position::default(),
            moves: Vec::new(),
        }
    }

    fn status(&self) -> Status {
        self.status
    }

    fn parse_move(&self, text: &str) -> Result<Column, Illegal> {
        number(text).and_then(Column::numbered).ok_or_else(no_such_column)
    }

    fn read_moves(&self, mut words: &[&str]) -> Result<Vec<Column>, Illegal> {
        for optional in [&["drop"][..], &["in", "into"], &["the"], &["column", "col"]] {
            skip(&mut words, optional);
        }
        match words {
            ["centre" | "center" | "middle"] | ["centre" | "center" | "middle", "column"] => {
                Ok(vec![Column::CENTRE])
            }
            [word] => Ok(vec![self.parse_move(word)?]),
            _ => Err(no_such_column()),
        }
    }

    /// Solvers write a round as one run of digits, `4453`, and books name the columns `a` to `g`.
    fn respell_record(&self, words: &[&str]) -> Option<Vec<String>> {
        let is_lettered = |word: &&str| word.bytes().all(|byte| (b'a'..=b'g').contains(&byte));
        let characters = words.iter().flat_map(|word| word.bytes());
        if words.iter().all(|word| is_digits(word)) {
            Some(characters.map(|digit| char::from(digit).to_string()).collect())
        } else if words.iter().all(is_lettered) {
            Some(characters.map(|letter| (letter - b'a' + 1).to_string()).collect())
        } else {
            None
        }
    }

    fn play(&mut self, _seat: Seat, column: Column) -> Result<(), Illegal> {
        if self.landing(column).is_none() {
            return Err(Illegal::because(format!("Column {column} is full.")));
        }
        self.drop_disc(column);
        Ok(())
    }

    fn retire(&mut self, seat: Seat) {
        self.status = Status::Won(seat.other());
    }

    fn view(&self, viewer: Option<Seat>) -> Self {
        Self { viewer, ..self.clone() }
    }
}

impl GameView for Board {
    type Move = Column;

    fn status(&self) -> Status {
        self.status
    }

    fn viewer(&self) -> Option<Seat> {
        self.viewer
    }

    fn history(&self) -> impl Iterator<Item = (Seat, Column)> {
        self.moves.iter().enumerate().map(|(index, &column)| (self.mover(index), column))
    }

    fn options(&self) -> Vec<Column> {
        each(self.position.playable()).map(Column::of).collect()
    }

    fn json(&self) -> serde_json::Value {
        let cells: Vec<_> = Cell::all().map(|cell| self.owner(cell)).collect();
        json!({ "cells": cells })
    }

    fn rewind(&self, moves: usize) -> Option<Self> {
        let mut board = Self::new(None, 2, self.first).view(self.viewer);
        self.moves.iter().take(moves).for_each(|&column| board.drop_disc(column));
        Some(board)
    }

    fn after(&self, column: Column) -> Option<Self> {
        let mut board = self.clone();
        board.play(self.status.turn()?, column).ok()?;
        Some(board)
    }

    fn diagram(&self) -> Option<Diagram> {
        let piece = |cell: Cell| {
            let kind = usize::from(self.owner(cell)? != self.first);
            Some(Piece { row: ROWS - cell.row(), col: cell.column().index(), kind })
        };
        Some(Diagram::new(SIZE, Cell::all().filter_map(piece)))
    }
}
