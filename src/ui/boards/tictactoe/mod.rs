//! Tic-Tac-Toe at the table.

mod grid;
mod marks;

use std::ops::Range;

use ratatui::layout;

use grid::{Geometry, Grid};

use super::scene::{essential, key, unlisted};
use super::{Board, Cursor, ListedMove, MoveKeys, Pressed, Scene};
use crate::games::tictactoe::{self, Cell};
use crate::games::{MAX_SEATS, Move, PlayerNames, View};
use crate::ui::prelude::*;

const MOVE: KeyHelp = key(Keys::Many(ARROWS), "arrows", "move", "move the cursor; hjkl do too");
const VI_KEYS: KeyHelp = unlisted(Keys::Letters("hjkl"));
const DIGITS: Keys = Keys::Letters("0123456789");

const SMALL_BOARD_KEYS: &[KeyHelp] =
    &[essential(key(DIGITS, "1-9", "play", "play that cell")), MOVE, VI_KEYS];
const LARGE_BOARD_KEYS: &[KeyHelp] = &[
    essential(key(DIGITS, "number", "jump", "put the cursor on that cell")),
    unlisted(Keys::One(Key::Backspace)),
    MOVE,
    VI_KEYS,
];

fn cell_count(board: &tictactoe::View) -> usize {
    board.side() * board.side()
}

/// Until the player moves it, the cursor is on the middle cell, or on the next free one.
fn cell_under(board: &tictactoe::View, cursor: &Cursor) -> Cell {
    let count = cell_count(board);
    let middle = (board.side() - 1) / 2 * (board.side() + 1);
    let mut from_middle = (middle..count).chain(0..middle).map(Cell::new);
    match cursor.at {
        Some(Move::TicTacToe(cell)) if cell.index() < count => cell,
        _ => from_middle.find(|cell| board.owner(*cell).is_none()).unwrap_or(Cell::new(middle)),
    }
}

fn type_digit(board: &tictactoe::View, digit: char, cursor: &mut Cursor) -> Pressed {
    let cells = cell_count(board);
    let numbers = [format!("{}{digit}", cursor.typed), digit.to_string()];
    let Some(number) = numbers.iter().filter_map(|text| text.parse().ok()).find(|n| (1..=cells).contains(n))
    else {
        cursor.typed.clear();
        return Pressed::Refuse(format!("The cells are numbered 1 to {cells}."));
    };
    let cell = Cell::new(number - 1);
    cursor.go(cell);
    if cells <= 9 {
        return Pressed::Typed(cell.into());
    }
    cursor.typed = number.to_string();
    Pressed::Stay
}

impl Board for tictactoe::View {
    fn size(&self, room: layout::Size) -> layout::Size {
        Geometry::fitting(self.side(), room).size()
    }

    fn render(&self, area: Rect, buf: &mut Buffer, scene: &Scene, ui: &mut Ui) {
        Grid { board: self, scene }.render(area, buf, ui);
    }

    fn illustrate(&self, area: Rect, buf: &mut Buffer, look: Look) {
        grid::illustrate(area, buf, look);
    }

    fn keys(&self) -> MoveKeys {
        let is_large = cell_count(self) > 9;
        MoveKeys { keys: if is_large { LARGE_BOARD_KEYS } else { SMALL_BOARD_KEYS }, need_enter: is_large }
    }

    fn press(&self, key: Key, cursor: &mut Cursor) -> Pressed {
        match (key, key.direction()) {
            (_, Some(step)) => {
                let side = self.side() as i32;
                let at = cell_under(self, cursor).index() as i32;
                let [row, column] =
                    [at / side + step.y, at % side + step.x].map(|line| line.clamp(0, side - 1));
                cursor.go(Cell::new((row * side + column) as usize));
            }
            (Key::Char(digit), _) => return type_digit(self, digit, cursor),
            _ => cursor.typed.clear(),
        }
        Pressed::Stay
    }

    fn aim(&self, cursor: &Cursor) -> Move {
        cell_under(self, cursor).into()
    }

    fn target(&self, index: usize) -> Option<Move> {
        (index < cell_count(self)).then(|| Cell::new(index).into())
    }

    fn listed_moves(&self, moves: Range<usize>, _look: Look) -> Vec<ListedMove> {
        let history = View::from(self.clone()).history().into_iter().take(moves.end).skip(moves.start);
        history.map(|(seat, cell)| ListedMove { seat, text: cell.to_string() }).collect()
    }

    fn prompt(&self, cursor: &Cursor) -> Option<String> {
        (!cursor.typed.is_empty()).then(|| format!("Enter plays {}", cursor.typed))
    }

    /// X is red and O is blue; a symbol of a player's own takes whichever is left.
    fn hues(&self, cast: &PlayerNames, look: Look) -> [Hue; MAX_SEATS] {
        let is =
            |seat: usize, mark: &str| cast.marks.get(seat).is_some_and(|own| own.eq_ignore_ascii_case(mark));
        let (first, second) = if is(0, "O") || is(1, "X") { (look.o, look.x) } else { (look.x, look.o) };
        [first, second, first, second]
    }

    fn remark(&self) -> Option<String> {
        (self.run() > 3).then(|| format!("{} in a row wins", self.run()))
    }
}
