//! The cells that a client shows, at four bytes each, and the painting of those that differ.

use std::hash::{DefaultHasher, Hash, Hasher};

use crossterm::cursor::{MoveRight, MoveTo};
use ratatui::buffer::{Buffer, Cell, CellDiffOption};
use unicode_normalization::UnicodeNormalization;

use super::pen::Pen;
use super::queue;
use crate::ui::kit::is_simple;

/// A cell is a symbol in the low bits, and an index into [`Shown::pens`] above them.
const SYMBOL_BITS: u32 = 21;
/// Symbols past the last character are hashes of clusters.
const FIRST_CLUSTER: u32 = char::MAX as u32 + 1;
const MOST_PENS: usize = 1 << (32 - SYMBOL_BITS);
/// The right half of a wide symbol.
const COVERED: u32 = 0;
/// Equal to no cell, so always painted.
const UNKNOWN: u32 = 1;

#[derive(Debug, Default)]
pub(super) struct Shown {
    columns: u16,
    cells: Vec<u32>,
    pens: Vec<Pen>,
    pen: Pen,
    /// `None` after a symbol whose width terminals may disagree about.
    cursor: Option<(u16, u16)>,
}

/// The last pen looked up for a space, and for anything else.
type Recent = [(Pen, u32); 2];

impl Shown {
    pub(super) fn blank(buffer: &Buffer) -> Self {
        let cells = vec![u32::from(' '); buffer.content.len()];
        Self { columns: buffer.area.width, cells, pens: vec![Pen::default()], ..Self::default() }
    }

    pub(super) fn can_follow(&self, buffer: &Buffer) -> bool {
        let same_size = self.columns == buffer.area.width && self.cells.len() == buffer.content.len();
        same_size && (1..MOST_PENS / 2).contains(&self.pens.len())
    }

    pub(super) fn paint(&mut self, buffer: &Buffer, ascii: bool, out: &mut String) {
        let mut recent = Recent::default();
        for (y, row) in buffer.content.chunks(usize::from(self.columns).max(1)).enumerate() {
            self.paint_row(row, y, ascii, &mut recent, out);
        }
    }

    fn paint_row(&mut self, row: &[Cell], y: usize, ascii: bool, recent: &mut Recent, out: &mut String) {
        let start = y * row.len();
        let mut x = 0;
        while let Some(cell) = row.get(x) {
            let (symbol, columns) = match cell.diff_option {
                CellDiffOption::None => (cell.symbol(), 1),
                CellDiffOption::ForcedWidth(_) if ascii => ("?", 1),
                CellDiffOption::ForcedWidth(_) if row.get(x + 1).is_some_and(is_covered) => {
                    (cell.symbol(), 2)
                }
                _ => (" ", 1),
            };
            let code = symbol_code(symbol, ascii);
            let is_space = code == u32::from(' ');
            let pen = if is_space { Pen::of(cell).for_space() } else { Pen::of(cell) };
            let slot = &mut recent[usize::from(is_space)];
            if slot.0 != pen {
                *slot = (pen, self.index_of(pen));
            }
            let packed = slot.1 << SYMBOL_BITS | code;
            if self.cells[start + x] != packed {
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
                    None => self.paint_doubtful(symbol, columns, x, y, out),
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

fn is_covered(cell: &Cell) -> bool {
    cell.diff_option == CellDiffOption::Skip
}

fn symbol_code(symbol: &str, ascii: bool) -> u32 {
    if let [byte] = symbol.as_bytes() {
        return (*byte).clamp(b' ', b'~').into();
    }
    let mut characters = symbol.chars();
    match (characters.next().unwrap_or(' '), characters.next()) {
        (first, _) if ascii => to_ascii(first).into(),
        (only, None) => only.into(),
        _ => {
            let mut hasher = DefaultHasher::new();
            symbol.hash(&mut hasher);
            FIRST_CLUSTER + hasher.finish() as u32 % ((1 << SYMBOL_BITS) - FIRST_CLUSTER)
        }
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
