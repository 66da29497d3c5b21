//! The cells that a client shows, and the painting of those that differ.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::Range;

use crossterm::cursor::{MoveRight, MoveTo};
use ratatui::buffer::{Buffer, Cell, CellWidth};
use ratatui::layout::{Position, Rect, Size};
use unicode_normalization::UnicodeNormalization;

use super::packed::PackedRows;
use super::pen::{Pen, PenCache};
use super::queue;

/// A cell is a symbol's code in this many low bits, and an index into [`Shown::pens`] above them.
pub(super) const SYMBOL_BITS: u32 = 21;
const MOST_PENS: usize = 1 << (32 - SYMBOL_BITS);
/// Codes past the last character are hashes of clusters.
const FIRST_CLUSTER: u32 = char::MAX as u32 + 1;
pub(super) const SPACE: u32 = ' ' as u32;
/// A cell under the right part of a wide symbol.
const COVERED: u32 = 0;
/// Equal to no cell, so always painted.
const UNKNOWN: u32 = 1;
const LEFT_TO_RIGHT_MARK: char = '\u{200e}';
const USUAL_FRAME_BYTES: usize = 512;

#[derive(Debug, Default)]
pub(super) struct Shown {
    size: Size,
    packed: PackedRows,
    /// The cells of the row that a diff is at. Empty between diffs.
    row: Vec<u32>,
    /// The terminal may have drawn a symbol over a cell that the last diff did not look at.
    pub(super) has_unknown_cells: bool,
    pens: Vec<Pen>,
    pen: Pen,
    /// `None` after a symbol whose width terminals may disagree about.
    cursor: Option<Position>,
}

/// A cell's symbol as this client is sent it.
#[derive(Clone, Copy)]
struct Symbol {
    code: u32,
    columns: usize,
    /// It is the last of some right-to-left text.
    ends_run: bool,
}

impl Symbol {
    fn narrow(character: char) -> Self {
        Self { code: character.into(), columns: 1, ends_run: false }
    }

    /// Of the first of `cells`, which run to the end of its row.
    #[inline]
    fn of(cells: &[Cell], ascii: bool) -> Self {
        match cells[0].symbol().as_bytes() {
            [byte @ b' '..=b'~'] => Self::narrow(char::from(*byte)),
            _ => Self::beyond_ascii(cells, ascii),
        }
    }

    fn beyond_ascii(cells: &[Cell], ascii: bool) -> Self {
        let narrow = Self::narrow;
        let text = cells[0].symbol();
        let mut characters = text.chars();
        if let (Some(only), "", false) = (characters.next(), characters.as_str(), ascii)
            && is_simple(only)
        {
            return narrow(only);
        }
        let mut characters = text.chars().filter(|character| !is_unsafe(*character));
        let Some(first) = characters.next() else { return narrow(' ') };
        let ends_run = is_right_to_left(first) && !goes_on_right_to_left(&cells[1..]);
        let code = match characters.next() {
            _ if ascii => return narrow(to_ascii(first)),
            None if is_simple(first) => return narrow(first),
            None if !ends_run => first.into(),
            _ => {
                let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one((text, ends_run));
                FIRST_CLUSTER + hash as u32 % ((1 << SYMBOL_BITS) - FIRST_CLUSTER)
            }
        };
        // A wide symbol that a later widget has partly covered cannot be shown.
        let columns = usize::from(text.cell_width());
        let is_whole = cells.get(1..columns).is_some_and(|rest| rest.iter().all(|cell| cell.symbol() == " "));
        if is_whole { Self { code, columns, ends_run } } else { narrow(' ') }
    }
}

/// A cell that differs from what the client shows.
pub(super) struct Change<'a> {
    pub(super) at: Position,
    symbol: Symbol,
    text: &'a str,
    pen: Pen,
    /// In [`Shown::pens`].
    pub(super) pen_index: usize,
}

impl Change<'_> {
    /// Its symbol, if that is one character which takes one column everywhere.
    pub(super) fn simple_character(&self) -> Option<char> {
        char::from_u32(self.symbol.code).filter(|character| is_simple(*character))
    }

    pub(super) fn safe_characters(&self) -> impl Iterator<Item = char> {
        self.text.chars().filter(|character| !is_unsafe(*character))
    }

    pub(super) fn columns(&self) -> usize {
        self.symbol.columns
    }
}

impl Shown {
    pub(super) fn pens(&self) -> &[Pen] {
        &self.pens
    }

    pub(super) fn blank(size: Size) -> Self {
        Self { size, pens: vec![Pen::default()], ..Self::default() }
    }

    pub(super) fn can_follow(&self, size: Size) -> bool {
        self.size == size && (1..MOST_PENS / 2).contains(&self.pens.len())
    }

    /// Writes the escape codes that bring a terminal up to date.
    pub(super) fn paint(&mut self, buf: &Buffer, kept: &[Rect], ascii: bool, out: &mut String) {
        self.diff(buf, kept, ascii, |shown, change| shown.paint_cell(change, out));
    }

    /// Records `buf` as what the client shows, and calls `send` for each cell that differs. The `kept` areas were not
    /// rendered, and stay as the client has them.
    pub(super) fn diff(
        &mut self,
        buf: &Buffer,
        kept: &[Rect],
        ascii: bool,
        mut send: impl FnMut(&mut Self, &Change<'_>),
    ) {
        let width = usize::from(self.size.width).max(1);
        let before = std::mem::take(&mut self.packed);
        let mut after = PackedRows::with_room_for(self.size.height.into(), buf.content.len());
        let mut kept = kept.to_vec();
        kept.sort_unstable_by_key(|area| area.x);
        self.row = vec![SPACE; width];
        self.has_unknown_cells = false;
        for ((y, row), packed) in (0..).zip(buf.content.chunks(width)).zip(before.iter()) {
            let mut rendered = rendered_columns(&kept, y, width).peekable();
            if rendered.peek().is_some() {
                packed.unpack(&mut self.row);
            }
            let mut has_changed = false;
            for columns in rendered {
                has_changed |= self.diff_row(row, y, columns, ascii, &mut send);
            }
            if has_changed {
                self.has_unknown_cells |= !kept.is_empty() && self.row.contains(&UNKNOWN);
                after.push(&self.row);
            } else {
                after.push_packed(packed);
            }
        }
        self.row = Vec::new();
        self.packed = after.compacted();
    }

    /// Says whether any cell differed.
    fn diff_row(
        &mut self,
        row: &[Cell],
        y: u16,
        columns: Range<usize>,
        ascii: bool,
        send: &mut impl FnMut(&mut Self, &Change<'_>),
    ) -> bool {
        let mut has_changed = false;
        let mut x = columns.start;
        let mut pens = PenCache::default();
        while let Some(cell) = row.get(x).filter(|_| x < columns.end) {
            let symbol = Symbol::of(&row[x..], ascii);
            let (pen, index) = pens.of(cell, symbol.code == SPACE, |pen| self.index_of(pen));
            let wanted = index << SYMBOL_BITS | symbol.code;
            if std::mem::replace(&mut self.row[x], wanted) != wanted {
                let at = Position::new(x as u16, y);
                send(self, &Change { at, symbol, text: cell.symbol(), pen, pen_index: index as usize });
                has_changed = true;
            }
            x += symbol.columns;
            if symbol.code == SPACE && !pen.inks_spaces() {
                // Most of a screen is blank, so the spaces that follow and have not changed are skipped quickly.
                let is_same = |next: &Cell| {
                    next.symbol() == " " && (next.bg, next.modifier) == (cell.bg, cell.modifier)
                };
                let rest = row[x..].iter().zip(&self.row[x..]).take(columns.end - x);
                x += rest.take_while(|(next, shown)| **shown == wanted && is_same(next)).count();
            }
        }
        has_changed
    }

    fn paint_cell(&mut self, change: &Change<'_>, out: &mut String) {
        let Change { at, symbol, text, pen, .. } = *change;
        if out.is_empty() {
            out.reserve(USUAL_FRAME_BYTES);
        }
        self.move_to(at, out);
        if symbol.code != SPACE || self.pen.for_space() != pen {
            self.pen.change_to(pen, out);
        }
        if let Some(character) = change.simple_character() {
            out.push(character);
            self.cursor = (at.x + 1 < self.size.width).then_some(Position::new(at.x + 1, at.y));
            return;
        }
        // A terminal may draw any other symbol too narrow, leaving a stale cell, or draw each character of a
        // cluster, running over the cells that follow.
        if symbol.columns > 1 {
            out.extend(std::iter::repeat_n(' ', symbol.columns));
            queue(out, MoveTo(at.x, at.y));
        }
        out.extend(change.safe_characters());
        if symbol.ends_run {
            // A terminal that reorders text would otherwise take the score beside a name for a part of it.
            out.push(LEFT_TO_RIGHT_MARK);
        }
        self.cursor = None;
        self.mark_overdrawn(change, symbol.columns.max(2 * text.chars().count()));
    }

    /// Notes that the client may have drawn this symbol over `reach` cells.
    pub(super) fn mark_overdrawn(&mut self, change: &Change<'_>, reach: usize) {
        let Change { at, symbol, .. } = *change;
        let rest = self.row.iter_mut().skip(at.x.into());
        for (offset, cell) in rest.take(reach).enumerate().skip(1) {
            *cell = if offset < symbol.columns { COVERED } else { UNKNOWN };
        }
    }

    fn index_of(&mut self, pen: Pen) -> u32 {
        let index = self.pens.iter().position(|known| *known == pen).unwrap_or_else(|| {
            self.pens.push(pen);
            self.pens.len() - 1
        });
        (index % MOST_PENS) as u32
    }

    pub(super) fn move_to(&mut self, to: Position, out: &mut String) {
        match self.cursor.replace(to) {
            Some(at) if at == to => {}
            Some(at) if at.y == to.y && at.x < to.x => queue(out, MoveRight(to.x - at.x)),
            _ => queue(out, MoveTo(to.x, to.y)),
        }
    }
}

/// The stretches of row `y` that lie between the `kept` areas, which are in order from the left.
fn rendered_columns(kept: &[Rect], y: u16, width: usize) -> impl Iterator<Item = Range<usize>> {
    let in_row = kept.iter().filter(move |area| (area.top()..area.bottom()).contains(&y));
    let starts = std::iter::once(0).chain(in_row.clone().map(|area| area.right().into()));
    let ends = in_row.map(|area| area.left().into()).chain([width]);
    starts.zip(ends).map(|(start, end)| start..end).filter(|columns| !columns.is_empty())
}

/// The blocks that Unicode keeps for such scripts.
fn is_right_to_left(character: char) -> bool {
    matches!(character, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefe}')
        || matches!(character, '\u{10800}'..='\u{10fff}' | '\u{1e800}'..='\u{1efff}')
}

/// Whether more right-to-left letters follow in the same phrase, which a border or a gap of two cells ends.
fn goes_on_right_to_left(cells: &[Cell]) -> bool {
    let mut after_space = false;
    for character in cells.iter().filter_map(|cell| cell.symbol().chars().next()) {
        let is_gap = std::mem::replace(&mut after_space, character == ' ') && after_space;
        if is_gap || character.is_alphanumeric() && !character.is_ascii_digit() || character >= '\u{2500}' {
            return is_right_to_left(character);
        }
    }
    false
}

/// Control codes, and the marks that reorder or break a line. ratatui lets the latter through.
fn is_unsafe(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Latin letters, punctuation, arrows, box drawing and blocks: one column each on every terminal.
pub(super) fn is_simple(character: char) -> bool {
    matches!(character, ' '..='~' | '\u{ae}'..='\u{2ff}' | '\u{2010}'..='\u{2027}' | '\u{2190}'..='\u{21ff}' | '\u{2500}'..='\u{25fc}')
}

/// For what players and the server wrote, and the axes of ratatui's charts. Screens choose their own glyphs.
pub(super) fn to_ascii(character: char) -> char {
    match character {
        '·' | '–' | '—' | '−' | '─' => '-',
        '‘' | '’' => '\'',
        '“' | '”' => '"',
        '…' => '~',
        '×' => 'x',
        '│' => '|',
        '└' => '+',
        _ => std::iter::once(character).nfd().next().filter(char::is_ascii).unwrap_or('?'),
    }
}
