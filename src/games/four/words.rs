//! Four in a Row in words. Rows count from the bottom, as discs fill them.

use super::grid::{Cells, Direction, each};
use super::tactics::Line;
use super::{Board, COLUMNS, Cell, Column, ROWS};
use crate::games::game::{Describe, GameView};
use crate::games::text::list;
use crate::games::typing::number;
use crate::games::{PlayerNames, Seat, Status};

/// "column 4, row 2".
pub(super) fn place(cell: Cell) -> String {
    format!("column {}, row {}", cell.column(), cell.row())
}

/// "column 4", or "columns 2 and 6": those in which `cells` lie.
pub(super) fn columns_of(cells: Cells) -> String {
    let columns: Vec<_> = Column::all().filter(|column| column.cells() & cells != 0).collect();
    format!("{} {}", if columns.len() == 1 { "column" } else { "columns" }, list(columns, "and"))
}

impl Line {
    /// "the bottom row", "row 3", "column 4" or "the diagonal that rises from column 2".
    pub(super) fn name(self) -> String {
        let start = Cell::of(self.cells);
        match self.direction {
            Direction::Across if start.row() == 1 => "the bottom row".to_owned(),
            Direction::Across => format!("row {}", start.row()),
            Direction::Up => format!("column {}", start.column()),
            Direction::Rising => format!("the diagonal that rises from column {}", start.column()),
            Direction::Falling => format!("the diagonal that falls from column {}", start.column()),
        }
    }
}

impl Board {
    fn tell_column(&self, column: Column, players: &PlayerNames) -> String {
        let cells = each(column.cells()).map(Cell::of);
        let owners: Vec<_> = cells.filter_map(|cell| Some(players.object(self.owner(cell)?))).collect();
        match owners.len() {
            0 => format!("Column {column} is empty."),
            ROWS => format!("Column {column}, which is full: {}.", owners.join(", ")),
            _ => format!("Column {column}: {}.", owners.join(", ")),
        }
    }

    fn tell_columns(&self, players: &PlayerNames) -> Vec<String> {
        let (used, empty): (Vec<_>, Vec<_>) = Column::all().partition(|column| self.moves.contains(column));
        let mut lines: Vec<_> = used.into_iter().map(|column| self.tell_column(column, players)).collect();
        match empty[..] {
            [] => {}
            [column] => lines.push(self.tell_column(column, players)),
            _ => lines.push(format!("Columns {} are empty.", list(empty, "and"))),
        }
        lines
    }

    fn tell_row(&self, row: usize, players: &PlayerNames) -> String {
        let said = |cell| self.owner(cell).map_or("empty".to_owned(), |seat| players.object(seat));
        let cells: Vec<_> = Cell::all().filter(|cell| cell.row() == row).map(said).collect();
        format!("Row {row}, from the left: {}.", cells.join(", "))
    }

    fn tell_free(&self) -> String {
        let room = |column: Column| (self.position.empty() & column.cells()).count_ones();
        let rooms: Vec<_> =
            self.options().into_iter().map(|it| format!("{} in column {it}", room(it))).collect();
        if rooms.is_empty() {
            "The board is full.".to_owned()
        } else {
            format!("Free cells: {}.", list(rooms, "and"))
        }
    }

    fn tell_threats(&self, players: &PlayerNames) -> String {
        let of = |seat: Seat| {
            let said = |cell: Cell| {
                let is_playable = self.landing(cell.column()) == Some(cell) && !self.status().is_over();
                format!("{}{}", place(cell), if is_playable { ", which can be played now" } else { "" })
            };
            let places: Vec<_> = self.threats(seat).into_iter().map(said).collect();
            let who = players.subject_in_prose(seat);
            (!places.is_empty()).then(|| format!("{who} would make four at {}.", places.join("; and at ")))
        };
        let sentences: Vec<_> = [Seat::FIRST, Seat::FIRST.other()].into_iter().filter_map(of).collect();
        if sentences.is_empty() {
            return "Nobody has a threat: no empty cell would make four.".to_owned();
        }
        sentences.join(" ")
    }
}

impl Describe for Board {
    fn describe(&self, players: &PlayerNames) -> Vec<String> {
        if self.moves.is_empty() {
            return vec![format!("The board is empty. It has {COLUMNS} columns of {ROWS} cells.")];
        }
        let mut lines = vec!["Each column is told from the bottom up.".to_owned()];
        lines.extend(self.tell_columns(players));
        lines
    }

    /// After their first turns, a player knows how columns are told.
    fn before_turn(&self, players: &PlayerNames) -> Vec<String> {
        if self.moves.len() < 4 { self.describe(players) } else { self.tell_columns(players) }
    }

    fn last_move(&self, players: &PlayerNames) -> Option<String> {
        let cell = self.last()?;
        let full = if cell.row() == ROWS { " That column is now full." } else { "" };
        Some(format!("{} dropped a disc in {}.{full}", players.subject(self.owner(cell)?), place(cell)))
    }

    fn tell(&self, part: &[&str], players: &PlayerNames) -> Option<String> {
        Some(match part {
            ["discs" | "column", column]
            | ["discs", "in" | "column", column]
            | ["discs", "in", "column", column] => match Column::numbered(number(column)?) {
                Some(column) => self.tell_column(column, players),
                None => format!("The columns run from 1 to {COLUMNS}."),
            },
            ["row", row] => match number(row)? {
                row @ 1..=ROWS => self.tell_row(row, players),
                _ => format!("The rows go from 1 at the bottom to {ROWS} at the top."),
            },
            ["free", ..] => self.tell_free(),
            ["threats", ..] => self.tell_threats(players),
            _ => return None,
        })
    }

    fn goal(&self) -> &'static str {
        "Get four discs in a line to win."
    }

    fn prompt(&self) -> String {
        match &self.options()[..] {
            [column] => format!("Only column {column} has room. Type {column}."),
            open if open.len() < COLUMNS && !open.is_empty() => {
                format!("Type a column: {}.", list(open, "or"))
            }
            _ => format!("Type a column, from 1 to {COLUMNS}."),
        }
    }

    fn pose(&self, players: &PlayerNames) -> (Vec<String>, String) {
        (self.describe(players), "Type the number of a column.".to_owned())
    }

    fn ending(&self, players: &PlayerNames) -> Option<String> {
        match self.status() {
            Status::Playing(_) => None,
            Status::Drawn => Some("Draw: the board is full".to_owned()),
            Status::Won(seat) => {
                let wins = players.does(seat, "win");
                let line =
                    self.last().and_then(|last| Line::through(last.bit(), self.position.their_discs()));
                Some(line.map_or(wins.clone(), |line| format!("{wins} with {}", line.name())))
            }
        }
    }
}
