//! What the board shows of a position and a scene: the discs, the one that falls, and the marks between them.

use std::time::Duration;

use super::column_under;
use super::discs::Disc;
use super::geometry::Geometry;
use super::painter::{Halo, Painter, Picture, Slot};
use crate::games::Seat;
use crate::games::four::{self, Cell, Column, ROWS};
use crate::ui::boards::{Scene, ZONE};
use crate::ui::prelude::*;

/// How long a falling disc takes to pass one cell.
const FALL_MS: u64 = 40;
/// How long the winning line stays on or off while it pulses, and how many such frames there are.
const PULSE: Duration = Duration::from_millis(220);
const PULSE_FRAMES: u16 = 5;

pub(super) struct Rack<'a> {
    pub(super) board: &'a four::View,
    pub(super) scene: &'a Scene<'a>,
}

/// How far the animation of the latest move has come.
#[derive(Clone, Copy)]
enum Motion {
    /// The disc is passing this row.
    Falling(usize),
    /// It has landed, and the winning line is dark for a moment.
    Blinking,
    Still,
}

impl Rack<'_> {
    fn disc(&self, seat: Seat) -> Disc {
        Disc::of(seat, self.scene.cast)
    }

    /// The threats that are shown, each with the disc that would make four there.
    fn threats(&self) -> Vec<(Disc, Cell)> {
        if !self.scene.overlay || self.board.status().is_over() {
            return Vec::new();
        }
        let of = |seat| self.board.threats(seat).into_iter().map(move |cell| (self.disc(seat), cell));
        of(Seat::FIRST).chain(of(Seat::FIRST.other())).collect()
    }

    fn motion(&self, has_line: bool, ui: &mut Ui) -> Motion {
        let (Some(last), Some(moved)) = (self.board.last(), self.scene.moved) else { return Motion::Still };
        let cells_to_pass = (ROWS - last.row()) as u16;
        if let Some(frame) = self.scene.frame(ui, FALL_MS, cells_to_pass) {
            return Motion::Falling(ROWS - usize::from(frame));
        }
        let landed = moved + Duration::from_millis(FALL_MS) * cells_to_pass.into();
        match has_line.then(|| ui.animation(landed, PULSE, PULSE_FRAMES)).flatten() {
            Some(frame) if frame % 2 == 1 => Motion::Blinking,
            _ => Motion::Still,
        }
    }

    fn picture(&self, ui: &mut Ui) -> Picture {
        let board = self.board;
        let last = board.last();
        let line = board.winning_line();
        let motion = self.motion(!line.is_empty(), ui);
        let threats = self.threats();
        let mut picture = Picture::default();
        for cell in Cell::all() {
            let is_winning = line.contains(&cell);
            let halo = match motion {
                Motion::Falling(_) => None,
                _ if self.scene.is_highlighted(ROWS - cell.row(), cell.column().index()) => {
                    Some(Halo::Mentioned)
                }
                Motion::Blinking => None,
                _ if is_winning => Some(Halo::Winning),
                _ if last == Some(cell) => Some(Halo::Latest),
                _ => threats.iter().find(|(_, threat)| *threat == cell).map(|(disc, _)| Halo::Threat(*disc)),
            };
            let is_dimmed = !line.is_empty() && !is_winning && !matches!(motion, Motion::Falling(_));
            let disc = board.owner(cell).map(|seat| self.disc(seat));
            picture[cell.row() - 1][cell.column().index()] = Slot { disc, halo, is_dimmed };
        }
        if let (Motion::Falling(row), Some(last)) = (motion, last) {
            let column = last.column().index();
            picture[row - 1][column] = std::mem::take(&mut picture[last.row() - 1][column]);
        }
        picture
    }

    /// The disc that waits to be dropped, and its column.
    fn hovering(&self) -> Option<(Disc, Column)> {
        let cursor = self.scene.cursor.filter(|_| self.scene.active)?;
        Some((self.disc(self.board.status().turn()?), column_under(self.board, cursor)))
    }

    fn mark_threats(&self, painter: &mut Painter) {
        let look = painter.look;
        let threats = self.threats();
        for cell in Cell::all() {
            let owners = threats.iter().filter(|(_, threat)| *threat == cell);
            let marks: Vec<_> = owners.map(|(disc, _)| disc.threat(look)).collect();
            let text = match &marks[..] {
                [] => continue,
                [one, other] if painter.geometry.pitch.width > 2 => {
                    one.clone() + Span::raw(" ") + other.clone()
                }
                [one] => one.clone().into(),
                _ => Span::styled("!", look.strong).into(),
            };
            painter.label(cell.column(), cell.row(), text);
        }
    }

    /// Draws what is said of a move: in the cell where its disc would land, and on the column's number.
    fn mark_move(&self, column: Column, painter: &mut Painter) {
        let scene = self.scene;
        let look = painter.look;
        let is_advised = scene.advice == Some(column.into());
        let aimed = self.hovering().filter(|(_, aimed)| *aimed == column);
        let emphasis = match aimed {
            _ if is_advised => Some(look.gold.solid),
            // The number is written on the disc that hovers.
            Some((disc, _)) if !painter.geometry.has_base => Some(disc.surface(look)),
            Some(_) => Some(look.selection),
            None => None,
        };
        painter.column_number(column, emphasis);

        let room = if painter.geometry.has_pixels() { painter.geometry.pitch.width - 1 } else { 1 };
        let value = scene.value_of(column).map(|value| value.label(room, look));
        let label = value.or_else(|| is_advised.then(|| Span::styled(look.glyphs.star, look.notable)));
        if let (Some(cell), Some(label)) = (self.board.landing(column), label) {
            painter.label(column, cell.row(), label.into());
        }
    }
}

impl StatefulWidget for Rack<'_> {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let scene = self.scene;
        let geometry = Geometry::fitting(area.as_size());
        let mut painter = Painter { geometry, area, buf, look: ui.look };
        painter.picture(&self.picture(ui));
        painter.row_numbers();
        self.mark_threats(&mut painter);
        if let Some((disc, column)) = self.hovering() {
            painter.hovering(disc, column);
        }
        for column in Column::all() {
            self.mark_move(column, &mut painter);
            if scene.cursor.is_some() {
                ui.clickable(geometry.strip(area, column), Target::new(ZONE, column.index()));
            }
        }
    }
}

pub(super) fn illustrate(area: Rect, buf: &mut Buffer, look: Look) {
    // From the bottom row up. Red has won with a diagonal.
    const ROWS_SHOWN: [&str; 4] = [".RYYRR.", "..RYY..", "...RY..", "....R.."];
    let mut picture = Picture::default();
    for (slots, letters) in picture.iter_mut().zip(ROWS_SHOWN) {
        for (slot, letter) in slots.iter_mut().zip(letters.chars()) {
            slot.disc = match letter {
                'R' => Some(Disc::Red),
                'Y' => Some(Disc::Yellow),
                _ => None,
            };
        }
    }
    let geometry = Geometry::cropped(area.as_size(), ROWS_SHOWN.len() as u16);
    let area = area.centered(Length(geometry.size().width), Length(geometry.size().height));
    Painter { geometry, area, buf, look }.picture(&picture);
}
