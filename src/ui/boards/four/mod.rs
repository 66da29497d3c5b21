//! Four in a Row at the table.

mod discs;
mod geometry;
mod painter;
mod rack;

use std::ops::Range;

use ratatui::layout::Size;

use discs::Disc;
use geometry::Geometry;
use rack::Rack;

use super::scene::{essential, key, unlisted};
use super::{Board, Cursor, ListedMove, MoveKeys, Pressed, Scene};
use crate::games::four::{self, COLUMNS, Column};
use crate::games::{MAX_SEATS, Move, PlayerNames, Seat, View};
use crate::ui::prelude::*;

const KEYS: &[KeyHelp] = &[
    essential(key(Keys::Letters("0123456789"), "1-7", "drop", "drop a disc in that column")),
    key(Keys::Many(ARROWS), "arrows", "move", "choose a column with Left and Right; Down drops the disc"),
    unlisted(Keys::Letters("hjkl")),
];

/// Until the cursor is moved, it rests on the column with room that is nearest to the centre.
fn column_under(board: &four::View, cursor: &Cursor) -> Column {
    if let Some(Move::Four(column)) = cursor.at {
        return column;
    }
    let open = Column::all().filter(|&column| board.landing(column).is_some());
    open.min_by_key(|column| column.distance_from_centre()).unwrap_or(Column::CENTRE)
}

impl Board for four::View {
    fn size(&self, room: Size) -> Size {
        Geometry::fitting(room).size()
    }

    fn render(&self, area: Rect, buf: &mut Buffer, scene: &Scene, ui: &mut Ui) {
        Rack { board: self, scene }.render(area, buf, ui);
    }

    fn illustrate(&self, area: Rect, buf: &mut Buffer, look: Look) {
        rack::illustrate(area, buf, look);
    }

    fn keys(&self) -> MoveKeys {
        MoveKeys { keys: KEYS, need_enter: false }
    }

    fn press(&self, key: Key, cursor: &mut Cursor) -> Pressed {
        let current = column_under(self, cursor);
        match (key, key.direction()) {
            (_, Some(step)) if step.y > 0 => Pressed::Play(current.into()),
            (_, Some(step)) => {
                let index = current.index().saturating_add_signed(step.x as isize);
                cursor.go(Column::new(index).unwrap_or(current));
                Pressed::Stay
            }
            (Key::Char(digit), _) => {
                match digit.to_digit(10).and_then(|number| Column::numbered(number as usize)) {
                    Some(column) => {
                        cursor.go(column);
                        Pressed::Typed(column.into())
                    }
                    None => Pressed::Refuse(format!("The columns are numbered 1 to {COLUMNS}.")),
                }
            }
            _ => Pressed::Stay,
        }
    }

    fn aim(&self, cursor: &Cursor) -> Move {
        column_under(self, cursor).into()
    }

    fn target(&self, index: usize) -> Option<Move> {
        Column::new(index).map(Move::from)
    }

    fn listed_moves(&self, moves: Range<usize>, _look: Look) -> Vec<ListedMove> {
        let history = View::from(self.clone()).history().into_iter().take(moves.end).skip(moves.start);
        history.map(|(seat, column)| ListedMove { seat, text: column.to_string() }).collect()
    }

    fn hues(&self, cast: &PlayerNames, look: Look) -> [Hue; MAX_SEATS] {
        std::array::from_fn(|seat| Disc::of(Seat::new(seat), cast).hue(look))
    }

    fn token(&self, seat: Seat, cast: &PlayerNames, look: Look) -> Option<&'static str> {
        Some(Disc::of(seat, cast).glyph(look))
    }

    fn overlay_summary(&self, cast: &PlayerNames) -> String {
        let of = |seat: Seat| format!("{} {}", cast.object_in_prose(seat), self.threats(seat).len());
        format!("Threats: {}, {}", of(Seat::FIRST), of(Seat::FIRST.other()))
    }
}
