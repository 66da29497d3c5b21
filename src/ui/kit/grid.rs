//! The cells of one frame, as plain numbers.
//!
//! ratatui's `Buffer` keeps a string in each cell, and filling and comparing those was two fifths of
//! the cost of a key.

use std::hash::{DefaultHasher, Hash, Hasher};

use ratatui::style::{Color, Modifier, Style};

/// Every symbol's code fits in this many bits.
pub(crate) const SYMBOL_BITS: u32 = 21;
/// Codes past the last character stand for clusters.
const FIRST_CLUSTER: u32 = char::MAX as u32 + 1;

/// In the order of their numbers.
const NAMED: [Color; 16] = {
    use Color::*;
    [
        Black,
        Red,
        Green,
        Yellow,
        Blue,
        Magenta,
        Cyan,
        Gray,
        DarkGray,
        LightRed,
        LightGreen,
        LightYellow,
        LightBlue,
        LightMagenta,
        LightCyan,
        White,
    ]
};

/// A colour that compares and hashes as one number. The default is the terminal's own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Shade(u32);

impl From<Color> for Shade {
    fn from(color: Color) -> Self {
        Self(u32::from_be_bytes(match color {
            Color::Rgb(red, green, blue) => [3, red, green, blue],
            Color::Indexed(index) => [2, 0, 0, index],
            other => NAMED.iter().position(|named| *named == other).map_or([0; 4], |at| [1, 0, 0, at as u8]),
        }))
    }
}

impl From<Shade> for Color {
    fn from(shade: Shade) -> Self {
        match shade.0.to_be_bytes() {
            [3, red, green, blue] => Self::Rgb(red, green, blue),
            [2, .., index] => Self::Indexed(index),
            [1, .., number] => NAMED[usize::from(number) % NAMED.len()],
            _ => Self::Reset,
        }
    }
}

/// The halves of a wide symbol are marked, so that one whose partner was drawn over can be blanked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    Whole,
    LeftHalf,
    RightHalf,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cell {
    /// A character, or what [`Grid::code`] gave for a cluster.
    pub(crate) code: u32,
    pub(crate) ink: Shade,
    pub(crate) paper: Shade,
    pub(crate) modifier: Modifier,
    pub(crate) part: Part,
}

impl Cell {
    pub(crate) const BLANK: Self = Self {
        code: ' ' as u32,
        ink: Shade(0),
        paper: Shade(0),
        modifier: Modifier::empty(),
        part: Part::Whole,
    };

    /// All of it, for hashing.
    pub(crate) fn words(&self) -> [u64; 2] {
        let rest = u64::from(self.modifier.bits()) | (self.part as u64) << 16;
        [u64::from(self.code) | u64::from(self.ink.0) << 32, u64::from(self.paper.0) | rest << 32]
    }
}

/// A style, made ready to be put on many cells. Colours that it lacks are left as they are.
#[derive(Clone, Copy)]
pub(super) struct Brush {
    ink: Option<Shade>,
    paper: Option<Shade>,
    add: Modifier,
    remove: Modifier,
}

impl Brush {
    pub(super) fn new(style: Style) -> Self {
        let (ink, paper) = (style.fg.map(Shade::from), style.bg.map(Shade::from));
        Self { ink, paper, add: style.add_modifier, remove: style.sub_modifier }
    }

    pub(super) fn tint(self, cell: &mut Cell) {
        cell.ink = self.ink.unwrap_or(cell.ink);
        cell.paper = self.paper.unwrap_or(cell.paper);
        cell.modifier = (cell.modifier | self.add) - self.remove;
    }

    pub(super) fn write(self, cell: &mut Cell, code: u32, part: Part) {
        *cell = Cell { code, part, modifier: Modifier::empty(), ..*cell };
        self.tint(cell);
    }
}

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Grid {
    columns: u16,
    rows: u16,
    pub(super) cells: Vec<Cell>,
    clusters: Vec<(u32, Box<str>)>,
}

impl Grid {
    /// Makes it ready for a frame, which must begin by clearing it: its cells may be the last frame's.
    pub(crate) fn reuse(&mut self, columns: u16, rows: u16) {
        (self.columns, self.rows) = (columns, rows);
        self.cells.resize(usize::from(columns) * usize::from(rows), Cell::BLANK);
        self.clusters.clear();
    }

    pub(crate) fn size(&self) -> (u16, u16) {
        (self.columns, self.rows)
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = &[Cell]> {
        self.cells.chunks(usize::from(self.columns).max(1))
    }

    /// A cluster's code is a hash of it, and so the same in every frame.
    pub(super) fn code(&mut self, symbol: &str) -> u32 {
        let mut characters = symbol.chars();
        match (characters.next(), characters.next()) {
            (only, None) => only.unwrap_or(' ').into(),
            _ => self.cluster_code(symbol),
        }
    }

    #[cold]
    fn cluster_code(&mut self, cluster: &str) -> u32 {
        let mut hasher = DefaultHasher::new();
        cluster.hash(&mut hasher);
        let code = FIRST_CLUSTER + hasher.finish() as u32 % ((1 << SYMBOL_BITS) - FIRST_CLUSTER);
        if let Err(place) = self.clusters.binary_search_by_key(&code, |(known, _)| *known) {
            self.clusters.insert(place, (code, cluster.into()));
        }
        code
    }

    /// What a code stands for. A single character is written into `room`.
    pub(crate) fn symbol<'a>(&'a self, code: u32, room: &'a mut [u8; 4]) -> &'a str {
        match char::from_u32(code) {
            Some(character) => character.encode_utf8(room),
            None => {
                let place = self.clusters.binary_search_by_key(&code, |(known, _)| *known);
                place.map_or(" ", |place| &self.clusters[place].1)
            }
        }
    }
}

#[cfg(any(test, feature = "internals"))]
impl Grid {
    /// Copies the frame onto a blank ratatui buffer of the same size.
    pub(crate) fn copy_to(&self, buffer: &mut ratatui::buffer::Buffer) {
        for (cell, copy) in self.cells.iter().zip(&mut buffer.content) {
            if cell.code != Cell::BLANK.code {
                copy.set_symbol(self.symbol(cell.code, &mut [0; 4]));
            }
            (copy.fg, copy.bg, copy.modifier) = (cell.ink.into(), cell.paper.into(), cell.modifier);
        }
    }

    /// Draws on a blank grid, and gives the picture as a ratatui buffer.
    #[cfg(test)]
    pub(crate) fn sketch(columns: u16, rows: u16, draw: impl FnOnce(&mut Self)) -> ratatui::buffer::Buffer {
        let mut grid = Self::default();
        grid.reuse(columns, rows);
        draw(&mut grid);
        let mut buffer = ratatui::buffer::Buffer::empty(ratatui::layout::Rect::new(0, 0, columns, rows));
        grid.copy_to(&mut buffer);
        buffer
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_colour_survives_packing() {
        let others =
            [Color::Reset, Color::Indexed(0), Color::Indexed(255), Color::Rgb(0, 0, 0), Color::Rgb(1, 2, 3)];
        for color in NAMED.into_iter().chain(others) {
            assert_eq!(Color::from(Shade::from(color)), color);
        }
    }

    #[test]
    fn characters_and_clusters_read_back() {
        let (mut grid, symbols) = (Grid::default(), ["a", "語", "e\u{301}", "❤\u{fe0f}", "e\u{301}"]);
        for (code, symbol) in symbols.map(|symbol| grid.code(symbol)).into_iter().zip(symbols) {
            assert_eq!(grid.symbol(code, &mut [0; 4]), symbol);
        }
    }
}
