//! The board, and what may be done on it.

use std::convert::Infallible;
use std::fmt;

use serde_json::json;

use super::lines::{Grid, Marks};
use crate::games::about::About;
use crate::games::bits::bits;
use crate::games::game::{Game, GameView};
use crate::games::symmetry::{Diagram, Piece};
use crate::games::typing::{is_digits, number, skip};
use crate::games::{Illegal, Seat, Size, Status};

/// A cell. It displays as its number, counted from 1, row by row from the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell(u8);

impl Cell {
    /// The cell at this index, counted from 0.
    pub const fn new(index: usize) -> Self {
        Self(if index > u8::MAX as usize { u8::MAX } else { index as u8 })
    }

    /// Its index, counted from 0.
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The number that players type.
    pub const fn number(self) -> usize {
        self.index() + 1
    }

    /// Its bit in a set of cells; none if it is off every board.
    pub(super) fn bit(self) -> u32 {
        1u32.checked_shl(self.0.into()).unwrap_or(0)
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.number().fmt(f)
    }
}

/// A round of Tic-Tac-Toe.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    side: usize,
    first: Seat,
    viewer: Option<Seat>,
    status: Status,
    marks: [u32; 2],
    moves: Vec<Cell>,
}

impl Board {
    /// How many cells make a side.
    pub fn side(&self) -> usize {
        self.side
    }

    /// How many in a row win.
    pub fn run(&self) -> usize {
        self.grid().run as usize
    }

    /// Whose turn it is, or how the round ended. A draw always means that no line can be completed.
    pub fn status(&self) -> Status {
        self.status
    }

    /// Whose mark is in a cell.
    pub fn owner(&self, cell: Cell) -> Option<Seat> {
        self.marks.iter().position(|marks| marks & cell.bit() != 0).map(Seat::new)
    }

    /// The owner of every cell, row by row.
    pub fn cells(&self) -> Vec<Option<Seat>> {
        (0..self.side * self.side).map(|index| self.owner(Cell::new(index))).collect()
    }

    /// The latest move.
    pub fn last(&self) -> Option<Cell> {
        self.moves.last().copied()
    }

    /// The cells of every completed line, in order; empty until one is.
    pub fn winning_line(&self) -> Vec<Cell> {
        bits(self.completed().fold(0, |cells, line| cells | line)).map(Cell::new).collect()
    }

    pub(super) fn completed(&self) -> impl Iterator<Item = u32> {
        let filled = |line: &u32| self.marks.iter().any(|marks| line & !marks == 0);
        self.grid().lines.iter().copied().filter(filled)
    }

    pub(super) fn grid(&self) -> &'static Grid {
        Grid::of(self.side)
    }

    pub(super) fn free(&self) -> u32 {
        self.grid().cells & !(self.marks[0] | self.marks[1])
    }

    /// The marks of the player who moves next, then the opponent's.
    pub(super) fn sides(&self) -> (u32, u32) {
        let mover = self.mover(self.moves.len());
        (self.marks[mover.index()], self.marks[mover.other().index()])
    }

    /// [`sides`](Self::sides), with what each makes of the lines.
    pub(super) fn players(&self) -> (Marks, Marks) {
        let (next, last) = self.sides();
        (self.grid().marks(next), self.grid().marks(last))
    }

    fn mover(&self, ply: usize) -> Seat {
        if ply.is_multiple_of(2) { self.first } else { self.first.other() }
    }

    fn no_such_cell(&self) -> Illegal {
        Illegal::because(format!("Choose a cell by its number, from 1 to {}.", self.side * self.side))
    }

    fn mark(&mut self, seat: Seat, cell: Cell) {
        self.marks[seat.index()] |= cell.bit();
        self.moves.push(cell);
        let (next, last) = self.players();
        let free = self.free().count_ones();
        self.status = if self.completed().next().is_some() {
            Status::Won(seat)
        } else if next.winnable(&last, free.div_ceil(2)) | last.winnable(&next, free / 2) != 0 {
            Status::Playing(seat.other())
        } else {
            Status::Drawn
        };
    }
}

impl Game for Board {
    type Move = Cell;
    type Chance = Infallible;
    type View = Self;

    const ABOUT: &'static About = &super::about::ABOUT;

    fn new(size: Option<Size>, _seats: usize, first: Seat) -> Self {
        let side = size.map_or(3, |size| size.rows);
        Self { side, first, viewer: None, status: Status::Playing(first), marks: [0; 2], moves: Vec::new() }
    }

    fn status(&self) -> Status {
        self.status
    }

    fn parse_move(&self, text: &str) -> Result<Cell, Illegal> {
        number(text)
            .filter(|number| (1..=self.side * self.side).contains(number))
            .map(|number| Cell::new(number - 1))
            .ok_or_else(|| self.no_such_cell())
    }

    fn read_moves(&self, mut words: &[&str]) -> Result<Vec<Cell>, Illegal> {
        skip(&mut words, &["cell", "square"]);
        let side = self.side;
        // A column's letter and a row's number, as in Dots and Boxes.
        let by_column = |word: &str| {
            let column = usize::from(word.bytes().next()?.checked_sub(b'a')?);
            let row = number(word.get(1..)?)?;
            (column < side && (1..=side).contains(&row)).then(|| Cell::new((row - 1) * side + column))
        };
        Ok(vec![match words {
            ["centre" | "center" | "middle"] if side % 2 == 1 => Cell::new(side * side / 2),
            [word] => by_column(word).map_or_else(|| self.parse_move(word), Ok)?,
            _ => return Err(self.no_such_cell()),
        }])
    }

    /// Where every cell has one digit, a record may be written without spaces, as in `519`.
    fn respell_record(&self, words: &[&str]) -> Option<Vec<String>> {
        let [digits] = words else { return None };
        (self.side == 3 && digits.len() > 2 && is_digits(digits))
            .then(|| digits.chars().map(String::from).collect())
    }

    fn play(&mut self, seat: Seat, cell: Cell) -> Result<(), Illegal> {
        if cell.bit() & self.grid().cells == 0 {
            return Err(self.no_such_cell());
        }
        if self.owner(cell).is_some() {
            return Err(Illegal::because(format!("Cell {cell} is taken.")));
        }
        self.mark(seat, cell);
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
    type Move = Cell;

    fn status(&self) -> Status {
        self.status
    }

    fn viewer(&self) -> Option<Seat> {
        self.viewer
    }

    fn history(&self) -> impl Iterator<Item = (Seat, Cell)> {
        self.moves.iter().enumerate().map(|(ply, &cell)| (self.mover(ply), cell))
    }

    fn options(&self) -> Vec<Cell> {
        bits(self.free()).map(Cell::new).collect()
    }

    fn json(&self) -> serde_json::Value {
        json!({ "cells": self.cells() })
    }

    fn after(&self, cell: Cell) -> Option<Self> {
        let mut board = self.clone();
        board.play(self.status.turn()?, cell).ok()?;
        Some(board)
    }

    fn diagram(&self) -> Option<Diagram> {
        let pieces = self.moves.iter().enumerate().map(|(ply, cell)| Piece {
            row: cell.index() / self.side,
            col: cell.index() % self.side,
            kind: ply % 2,
        });
        Some(Diagram::new(Size::square(self.side), pieces))
    }

    fn rewind(&self, moves: usize) -> Option<Self> {
        let mut board = Self::new(Some(Size::square(self.side)), 2, self.first).view(self.viewer);
        self.history().take(moves).for_each(|(seat, cell)| board.mark(seat, cell));
        Some(board)
    }
}
