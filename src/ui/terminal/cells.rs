//! The cells that a client shows, at four bytes each, and the painting of those that differ.

use crossterm::cursor::{MoveRight, MoveTo};
use unicode_normalization::UnicodeNormalization;

use super::pen::Pen;
use super::queue;
use crate::ui::kit::{Cell, Grid, Part, SYMBOL_BITS, is_simple};

/// A cell is a symbol in the low bits, and an index into [`Shown::pens`] above them.
const MOST_PENS: usize = 1 << (32 - SYMBOL_BITS);
const USUAL_FRAME_BYTES: usize = 512;
/// The right half of a wide symbol.
const COVERED: u32 = 0;
/// Equal to no cell, so always painted.
const UNKNOWN: u32 = 1;

#[derive(Debug, Default)]
pub(super) struct Shown {
    columns: u16,
    cells: Vec<u32>,
    /// A hash of each row as it was drawn. Most rows of most frames need no closer look.
    rows: Vec<u64>,
    pens: Vec<Pen>,
    pen: Pen,
    /// `None` after a symbol whose width terminals may disagree about.
    cursor: Option<(u16, u16)>,
}

/// The last pen looked up for a space, and for anything else.
type Recent = [(Pen, u32); 2];

impl Shown {
    pub(super) fn blank(grid: &Grid) -> Self {
        let (columns, rows) = (grid.size().0, usize::from(grid.size().1));
        let cells = vec![u32::from(' '); usize::from(columns) * rows];
        Self { columns, cells, rows: vec![0; rows], pens: vec![Pen::default()], ..Self::default() }
    }

    pub(super) fn can_follow(&self, grid: &Grid) -> bool {
        let same_size = (self.columns, self.rows.len() as u16) == grid.size();
        same_size && (1..MOST_PENS / 2).contains(&self.pens.len())
    }

    pub(super) fn paint(&mut self, grid: &Grid, ascii: bool, out: &mut String) {
        for (y, row) in grid.rows().enumerate() {
            let hash = hash(row, ascii);
            if std::mem::replace(&mut self.rows[y], hash) != hash {
                self.paint_row(grid, row, y, ascii, out);
            }
        }
    }

    fn paint_row(&mut self, grid: &Grid, row: &[Cell], y: usize, ascii: bool, out: &mut String) {
        let (start, mut recent) = (y * row.len(), Recent::default());
        let mut x = 0;
        while let Some(cell) = row.get(x) {
            let (code, columns) = match cell.part {
                Part::Whole if ascii => (ascii_code(grid, cell.code), 1),
                Part::Whole => (cell.code.max(' '.into()), 1),
                Part::LeftHalf if ascii => ('?'.into(), 1),
                Part::LeftHalf if row.get(x + 1).is_some_and(|next| next.part == Part::RightHalf) => {
                    (cell.code, 2)
                }
                Part::LeftHalf | Part::RightHalf => (' '.into(), 1),
            };
            let is_space = code == u32::from(' ');
            let pen = if is_space { Pen::of(cell).for_space() } else { Pen::of(cell) };
            let slot = &mut recent[usize::from(is_space)];
            if slot.0 != pen {
                *slot = (pen, self.index_of(pen));
            }
            let packed = slot.1 << SYMBOL_BITS | code;
            if self.cells[start + x] != packed {
                if out.is_empty() {
                    out.reserve(USUAL_FRAME_BYTES);
                }
                self.move_to(x as u16, y as u16, out);
                if !is_space || self.pen.for_space() != pen {
                    self.pen.change_to(pen, out);
                }
                self.cells[start + x] = packed;
                match char::from_u32(code).filter(|character| is_simple(*character)) {
                    Some(character) => {
                        out.push(character);
                        self.cursor = (x + 1 < row.len()).then_some((x as u16 + 1, y as u16));
                    }
                    None => self.paint_doubtful(grid.symbol(code, &mut [0; 4]), columns, x, y, out),
                }
            }
            x += columns;
        }
    }

    /// A terminal may draw a symbol narrower than it should, leaving a stale cell, or draw each character of
    /// a cluster, running over the cells that follow.
    fn paint_doubtful(&mut self, symbol: &str, columns: usize, x: usize, y: usize, out: &mut String) {
        if columns == 2 {
            out.push_str("  ");
            queue(out, MoveTo(x as u16, y as u16));
        }
        out.push_str(symbol);
        self.cursor = None;
        let width = usize::from(self.columns);
        let reach = self.cells[y * width..][..width].iter_mut().skip(x).take(2 * symbol.chars().count());
        for (offset, cell) in reach.enumerate().skip(1) {
            *cell = if offset < columns { COVERED } else { UNKNOWN };
        }
    }

    fn index_of(&mut self, pen: Pen) -> u32 {
        let index = self.pens.iter().position(|known| *known == pen).unwrap_or_else(|| {
            self.pens.push(pen);
            self.pens.len() - 1
        });
        (index % MOST_PENS) as u32
    }

    pub(super) fn move_to(&mut self, x: u16, y: u16, out: &mut String) {
        match self.cursor.replace((x, y)) {
            Some(at) if at == (x, y) => {}
            Some((column, row)) if row == y && column < x => queue(out, MoveRight(x - column)),
            _ => queue(out, MoveTo(x, y)),
        }
    }
}

/// A chain of folded multiplications, as in wyhash. A collision would only leave a row stale.
fn hash(row: &[Cell], ascii: bool) -> u64 {
    const ODD: [u64; 2] = [0x9e37_79b9_7f4a_7c15, 0xd6e8_feb8_6659_fd93];
    row.iter().fold(u64::from(ascii), |hash, cell| {
        let [low, high] = cell.words();
        let product = u128::from(low ^ hash ^ ODD[0]) * u128::from(high ^ ODD[1]);
        product as u64 ^ (product >> 64) as u64
    })
}

fn ascii_code(grid: &Grid, code: u32) -> u32 {
    match code {
        0x20..0x7f => code,
        _ => grid.symbol(code, &mut [0; 4]).chars().next().map_or(' ', to_ascii).clamp(' ', '~').into(),
    }
}

/// For what players and the server wrote. Screens choose their own ASCII glyphs.
pub(super) fn to_ascii(character: char) -> char {
    match character {
        '·' | '–' | '—' | '−' => '-',
        '‘' | '’' => '\'',
        '“' | '”' => '"',
        '…' => '~',
        '×' => 'x',
        _ => std::iter::once(character).nfd().next().filter(char::is_ascii).unwrap_or('?'),
    }
}
