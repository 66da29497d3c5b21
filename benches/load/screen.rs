//! Just enough of a terminal to read Parlor's screens, cheap enough for ten thousand of them.

use std::fmt;

pub(crate) const COLUMNS: usize = 80;
pub(crate) const ROWS: usize = 24;
/// Stands for every character outside ASCII, except the list pointer.
const OTHER: u8 = b'|';
const POINTER: (char, u8) = ('▸', b'>');

/// The mode that marks the start and the end of a long frame.
const SYNCHRONIZED_UPDATE: usize = 2026;

type Cells = [[u8; COLUMNS]; ROWS];

#[derive(Clone, Copy)]
enum State {
    Ground,
    Utf8 { code: u32, left: u8 },
    Escape,
    Csi { numbers: [usize; 2], index: usize },
    Title,
}

pub(crate) struct Screen {
    cells: Cells,
    /// What is shown while a synchronized update is on its way.
    frozen: Option<Box<Cells>>,
    column: usize,
    row: usize,
    state: State,
}

impl Screen {
    pub(crate) fn new() -> Self {
        Self { cells: [[b' '; COLUMNS]; ROWS], frozen: None, column: 0, row: 0, state: State::Ground }
    }

    pub(crate) fn feed(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.state = self.step(byte);
        }
    }

    fn step(&mut self, byte: u8) -> State {
        match (self.state, byte) {
            (State::Title, 0x07) => {}
            (State::Title, _) | (State::Escape, b']') => return State::Title,
            (_, 0x1b) => return State::Escape,
            (State::Escape, b'[') => return State::Csi { numbers: [0; 2], index: 0 },
            (State::Csi { mut numbers, index }, ..0x40) => {
                if let (Some(number), b'0'..=b'9') = (numbers.get_mut(index), byte) {
                    *number = *number * 10 + usize::from(byte - b'0');
                }
                return State::Csi { numbers, index: index + usize::from(byte == b';') };
            }
            (State::Csi { numbers: [row, column], .. }, b'H') => {
                (self.row, self.column) = (row.saturating_sub(1), column.saturating_sub(1));
            }
            (State::Csi { numbers: [columns, _], .. }, b'C') => self.column += columns.max(1),
            (State::Csi { numbers: [SYNCHRONIZED_UPDATE, _], .. }, _) => {
                self.frozen = (byte == b'h').then(|| Box::new(self.cells));
            }
            (State::Csi { .. }, b'J') => self.cells = [[b' '; COLUMNS]; ROWS],
            (State::Utf8 { code, left }, _) => {
                let code = code << 6 | u32::from(byte & 0x3f);
                if left > 1 {
                    return State::Utf8 { code, left: left - 1 };
                }
                self.put(if code == u32::from(POINTER.0) { POINTER.1 } else { OTHER });
            }
            (State::Ground, 0xc0..) => {
                let length = byte.leading_ones();
                return State::Utf8 { code: u32::from(byte) & (0x7f >> length), left: length as u8 - 1 };
            }
            (State::Ground, b' '..=b'~') => self.put(byte),
            _ => {}
        }
        State::Ground
    }

    fn put(&mut self, symbol: u8) {
        if let Some(cell) = self.cells.get_mut(self.row).and_then(|row| row.get_mut(self.column)) {
            *cell = symbol;
        }
        self.column += 1;
    }

    fn visible(&self) -> &Cells {
        self.frozen.as_deref().unwrap_or(&self.cells)
    }

    pub(crate) fn is_updating(&self) -> bool {
        self.frozen.is_some()
    }

    pub(crate) fn shows(&self, text: &str) -> bool {
        str::from_utf8(self.visible().as_flattened()).is_ok_and(|all| all.contains(text))
    }

    pub(crate) fn word_after(&self, text: &str) -> Option<String> {
        let (_, rest) = str::from_utf8(self.visible().as_flattened()).ok()?.split_once(text)?;
        rest.split(' ').next().map(str::to_owned)
    }

    /// The numbers and edges in the Moves panel of Dots and Boxes, whose rows read `| 12 ann  a1b1`.
    pub(crate) fn moves(&self) -> impl Iterator<Item = (usize, &str)> {
        self.visible().iter().filter_map(|row| {
            let panel = &row[COLUMNS / 2..];
            let is_edge =
                |word: &[u8]| matches!(word, [b' ', b'a'..=b'i', b'1'..=b'9', b'a'..=b'i', b'1'..=b'9']);
            let (before, rest) = str::from_utf8(panel).ok()?.split_at(panel.windows(5).rposition(is_edge)?);
            let number = before.split_ascii_whitespace().rev().nth(1)?.parse().ok()?;
            Some((number, &rest[1..5]))
        })
    }
}

impl fmt::Display for Screen {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.visible().iter().try_for_each(|row| writeln!(f, "{}", String::from_utf8_lossy(row).trim_end()))
    }
}
