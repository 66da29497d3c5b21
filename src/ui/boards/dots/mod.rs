//! Dots and Boxes at the table.

mod cursor;
mod geometry;
mod grid;

use std::ops::Range;

use ratatui::layout;

use cursor::{edge_under, neighbour};
use geometry::{Dot, Geometry};
use grid::Grid;

use super::scene::{essential, key, unlisted};
use super::{Board, Cursor, ListedMove, MoveKeys, Pressed, Scene};
use crate::games::dots::{self, Edge};
use crate::games::{Move, PlayerNames, Seat, Size};
use crate::ui::prelude::*;

const MOST_ROWS_ON_A_PHONE: usize = 5;

const KEYS: &[KeyHelp] = &[
    essential(key(Keys::Many(ARROWS), "arrows", "move", "choose a line that is not drawn yet")),
    key(Keys::Letters("abcdefghi"), "a1b1", "type", "draw a line by typing its two dots"),
    unlisted(Keys::Letters("0123456789")),
    unlisted(Keys::One(Key::Backspace)),
];

/// The dot with which a typed edge starts.
fn typed_dot(typed: &str) -> Option<Dot> {
    let [letter, digit, ..] = typed.as_bytes() else { return None };
    Some(Dot { row: digit.checked_sub(b'1')?.into(), col: letter.checked_sub(b'a')?.into() })
}

fn type_character(size: Size, character: char, cursor: &mut Cursor) -> Pressed {
    let last_letter = char::from(b'a' + size.cols as u8);
    let last_digit = char::from(b'1' + size.rows as u8);
    let wants_letter = cursor.typed.len().is_multiple_of(2);
    if character.is_ascii_digit() && wants_letter {
        return Pressed::Refuse("Type the letter first. A line is two dots, such as a1b1.".into());
    }
    if !(('a'..=last_letter).contains(&character) || ('1'..=last_digit).contains(&character)) {
        cursor.typed.clear();
        return Pressed::Refuse(format!("The dots go from a1 to {last_letter}{last_digit}."));
    }
    if character.is_ascii_alphabetic() && !wants_letter {
        cursor.typed.pop();
    }
    cursor.typed.push(character);
    if cursor.typed.len() < 4 {
        return Pressed::Stay;
    }
    match std::mem::take(&mut cursor.typed).parse::<Edge>() {
        Ok(edge) => {
            cursor.go(edge);
            Pressed::Typed(edge.into())
        }
        Err(why) => Pressed::Refuse(why.to_string()),
    }
}

impl Board for dots::View {
    fn size(&self, room: layout::Size) -> layout::Size {
        Geometry::fitting(self.size(), room).size()
    }

    fn render(&self, area: Rect, buf: &mut Buffer, scene: &Scene, ui: &mut Ui) {
        Grid { board: self, scene }.render(area, buf, ui);
    }

    fn row_to_follow(&self, size: layout::Size, scene: &Scene) -> u16 {
        Grid { board: self, scene }.row_to_follow(size)
    }

    fn illustrate(&self, area: Rect, buf: &mut Buffer, look: Look) {
        grid::illustrate(area, buf, look);
    }

    fn keys(&self) -> MoveKeys {
        MoveKeys { keys: KEYS, need_enter: true }
    }

    fn press(&self, key: Key, cursor: &mut Cursor) -> Pressed {
        match (key, key.direction()) {
            (Key::Char(character), _) => return type_character(self.size(), character, cursor),
            (_, Some(way)) => cursor.go(neighbour(self, edge_under(self, cursor), way)),
            _ => cursor.typed.truncate(cursor.typed.len().saturating_sub(1)),
        }
        Pressed::Stay
    }

    fn aim(&self, cursor: &Cursor) -> Move {
        edge_under(self, cursor).into()
    }

    fn confirm(&self, cursor: &Cursor) -> Pressed {
        match cursor.typed.as_str() {
            "" => Pressed::Play(self.aim(cursor)),
            typed => Pressed::Refuse(format!("{typed} is not a whole line. Type both dots, such as a1b1.")),
        }
    }

    fn target(&self, index: usize) -> Option<Move> {
        Edge::all(self.size()).nth(index).map(Move::from)
    }

    fn listed_moves(&self, moves: Range<usize>, _look: Look) -> Vec<ListedMove> {
        let entry = |(seat, edge, closed)| match closed {
            0 => ListedMove { seat, text: format!("{edge}") },
            _ => ListedMove { seat, text: format!("{edge} +{closed}") },
        };
        self.log().into_iter().take(moves.end).skip(moves.start).map(entry).collect()
    }

    fn prompt(&self, cursor: &Cursor) -> Option<String> {
        Some(match cursor.typed.as_str() {
            "" => edge_under(self, cursor).to_string(),
            typed => format!("{typed:_<4}"),
        })
    }

    fn narrate(&self, cast: &PlayerNames, _look: Look, briefly: bool) -> Option<String> {
        let edge = self.last()?;
        let seat = self.status().turn()?;
        let closed =
            edge.boxes(self.size()).filter(|&(row, col)| self.box_owner(row, col) == Some(seat)).count();
        if closed == 0 && briefly && self.size().rows > MOST_ROWS_ON_A_PHONE {
            // The edge may have scrolled out of sight.
            let mover = self.edge_owner(edge).filter(|mover| cast.you != Some(*mover))?;
            return Some(format!("{} drew {edge}.", cast.names.get(mover.index())?));
        }
        let boxes = ["a box", "two boxes"].get(closed.checked_sub(1)?)?;
        Some(match cast.names.get(seat.index()).filter(|_| cast.you != Some(seat)) {
            Some(name) => format!("{name} closed {boxes} and moves again."),
            None => format!("You closed {boxes}. Move again."),
        })
    }

    fn points(&self, seat: Seat) -> Option<usize> {
        self.scores().get(seat.index()).copied()
    }

    fn overlay_summary(&self, _cast: &PlayerNames) -> String {
        self.chains().counts()
    }

    fn remark(&self) -> Option<String> {
        match self.boxes_left() {
            0 => Some("No boxes left".into()),
            1 => Some("1 box left".into()),
            left => Some(format!("{left} boxes left")),
        }
    }
}
