//! Tic-Tac-Toe at the table.

mod grid;
mod marks;

use std::ops::Range;

use grid::Grid;

use super::{Binding, Board, Cursor, Entry, Extent, Need, Scene, Step};
use crate::games::tictactoe::{self, Cell};
use crate::games::{Cast, MAX_SEATS, Move, View};
use crate::ui::kit::{ARROWS, Canvas, Key, Keys};
use crate::ui::look::{Hue, Look};

const MOVE: Binding = Binding::new(Keys::Many(ARROWS), "arrows", "move", "move the cursor; hjkl do too");
const VI_KEYS: Binding = Binding::unlisted(Keys::Letters("hjkl"));
const DIGITS: Keys = Keys::Letters("0123456789");

const SMALL_BOARD_KEYS: &[Binding] =
    &[Binding::new(DIGITS, "1-9", "play", "play that cell").needing(Need::Itself), MOVE, VI_KEYS];
const LARGE_BOARD_KEYS: &[Binding] = &[
    Binding::new(DIGITS, "number", "jump", "put the cursor on that cell").needing(Need::WithEnter),
    Binding::unlisted(Keys::One(Key::Backspace)),
    MOVE,
    VI_KEYS,
];

fn cell_count(board: &tictactoe::View) -> usize {
    board.side() * board.side()
}

fn cell_under(board: &tictactoe::View, cursor: &Cursor) -> Cell {
    match cursor.at {
        Some(Move::TicTacToe(cell)) if cell.index() < cell_count(board) => cell,
        _ => Cell::new((board.side() - 1) / 2 * (board.side() + 1)),
    }
}

fn type_digit(board: &tictactoe::View, digit: char, cursor: &mut Cursor) -> Step {
    let cells = cell_count(board);
    let numbers = [format!("{}{digit}", cursor.typed), digit.to_string()];
    let Some(number) = numbers.iter().filter_map(|text| text.parse().ok()).find(|n| (1..=cells).contains(n))
    else {
        cursor.typed.clear();
        return Step::Refuse(format!("The cells are numbered 1 to {cells}."));
    };
    let cell = Cell::new(number - 1);
    cursor.go(cell);
    if cells <= 9 {
        return Step::Typed(cell.into());
    }
    cursor.typed = number.to_string();
    Step::Stay
}

impl Board for tictactoe::View {
    fn extent(&self, room: Extent) -> Extent {
        Grid::fitting(self.side(), room).extent()
    }

    fn draw(&self, canvas: &mut Canvas, scene: &Scene) {
        Grid::fitting(self.side(), Extent::of(canvas)).draw(canvas, self, scene);
    }

    fn picture(&self, canvas: &mut Canvas) {
        let (look, grid) = (canvas.look, Grid::fitting(3, Extent::of(canvas)));
        grid.draw_lines(canvas);
        for (cell, mark) in [(0, "X"), (2, "O"), (4, "X"), (6, "O"), (8, "X")] {
            let hue = if mark == "X" { look.x } else { look.o };
            marks::draw(&mut canvas.within(grid.place(Cell::new(cell))), mark, hue, marks::Light::Glowing);
        }
    }

    fn keys(&self) -> &'static [Binding] {
        if cell_count(self) <= 9 { SMALL_BOARD_KEYS } else { LARGE_BOARD_KEYS }
    }

    fn press(&self, key: Key, cursor: &mut Cursor) -> Step {
        match (key, key.direction()) {
            (_, Some((right, down))) => {
                let (side, at) = (self.side() as i32, cell_under(self, cursor).index() as i32);
                let [row, column] = [at / side + down, at % side + right].map(|line| line.clamp(0, side - 1));
                cursor.go(Cell::new((row * side + column) as usize));
            }
            (Key::Char(digit), _) => return type_digit(self, digit, cursor),
            _ => cursor.typed.clear(),
        }
        Step::Stay
    }

    fn aim(&self, cursor: &Cursor) -> Move {
        cell_under(self, cursor).into()
    }

    fn target(&self, index: usize) -> Option<Move> {
        (index < cell_count(self)).then(|| Cell::new(index).into())
    }

    fn journal(&self, moves: Range<usize>, _look: &Look) -> Vec<Entry> {
        let history = View::from(self.clone()).history().into_iter().take(moves.end).skip(moves.start);
        history.map(|(seat, cell)| Entry { seat, text: cell.to_string() }).collect()
    }

    fn prompt(&self, cursor: &Cursor) -> Option<String> {
        (!cursor.typed.is_empty()).then(|| format!("Enter plays {}", cursor.typed))
    }

    /// X is red and O is blue; a symbol of a player's own takes whichever is left.
    fn hues(&self, cast: &Cast, look: &Look) -> [Hue; MAX_SEATS] {
        let is =
            |seat: usize, mark: &str| cast.marks.get(seat).is_some_and(|own| own.eq_ignore_ascii_case(mark));
        let (first, second) = if is(0, "O") || is(1, "X") { (look.o, look.x) } else { (look.x, look.o) };
        [first, second, first, second]
    }

    fn remark(&self) -> Option<String> {
        (self.run() > 3).then(|| format!("{} in a row wins", self.run()))
    }
}
