//! A client's cells between two frames. Most of a screen is blank, or ASCII in the colours of its neighbour, so a
//! run-length encoding takes a third of the memory at 80x24, and far less in a large window.

use super::cells::{SPACE, SYMBOL_BITS};

/// Followed by how many more times the last cell comes.
const REPEAT: u8 = 0;
/// Followed by the four bytes of a cell.
const CELL: u8 = 1;

const SYMBOL_MASK: u32 = (1 << SYMBOL_BITS) - 1;

/// The rows, from the top. Each is packed by itself, so that one which has not changed need only be copied.
#[derive(Debug, Default)]
pub(super) struct PackedRows {
    bytes: Vec<u8>,
    /// How many of the bytes each row has.
    lengths: Vec<u32>,
}

/// A byte other than [`REPEAT`] and [`CELL`] is an ASCII symbol, whose pen is in [`LastPens`].
#[derive(Clone, Copy, Default)]
pub(super) struct PackedRow<'a>(&'a [u8]);

/// The pen of the last space, and that of the last other symbol. They are apart because a space has no ink.
#[derive(Default)]
struct LastPens([u32; 2]);

impl LastPens {
    fn of(&mut self, symbol: u32) -> &mut u32 {
        &mut self.0[usize::from(symbol == SPACE)]
    }
}

impl PackedRows {
    pub(super) fn with_room_for(rows: usize, cells: usize) -> Self {
        Self { bytes: Vec::with_capacity(2 * cells), lengths: Vec::with_capacity(rows) }
    }

    /// It never ends: the rows that were not packed are blank.
    pub(super) fn iter(&self) -> impl Iterator<Item = PackedRow<'_>> {
        let mut rest = &self.bytes[..];
        let rows = self.lengths.iter().map_while(move |length| rest.split_off(..*length as usize));
        rows.map(PackedRow).chain(std::iter::repeat(PackedRow::default()))
    }

    /// A copy in exactly the room that it needs, which is what an idle session keeps.
    pub(super) fn compacted(self) -> Self {
        Self { bytes: self.bytes.as_slice().into(), ..self }
    }

    pub(super) fn push_packed(&mut self, row: PackedRow) {
        self.bytes.extend(row.0);
        self.lengths.push(row.0.len() as u32);
    }

    pub(super) fn push(&mut self, cells: &[u32]) {
        let bytes = &mut self.bytes;
        let start = bytes.len();
        let mut pens = LastPens::default();
        for run in cells.chunk_by(|one, other| one == other) {
            let symbol = run[0] & SYMBOL_MASK;
            let pen = run[0] & !SYMBOL_MASK;
            let has_same_pen = std::mem::replace(pens.of(symbol), pen) == pen;
            if has_same_pen && (SPACE..0x80).contains(&symbol) {
                bytes.push(symbol as u8);
            } else {
                bytes.push(CELL);
                bytes.extend(run[0].to_le_bytes());
            }
            for repeats in run[1..].chunks(u8::MAX.into()) {
                bytes.extend([REPEAT, repeats.len() as u8]);
            }
        }
        self.lengths.push((bytes.len() - start) as u32);
    }
}

impl PackedRow<'_> {
    /// Overwrites `cells`. Those that were not packed become spaces.
    pub(super) fn unpack(self, cells: &mut Vec<u32>) {
        let count = cells.len();
        cells.clear();
        let mut pens = LastPens::default();
        let mut cell = SPACE;
        let mut bytes = self.0;
        while let Some((&first, rest)) = bytes.split_first() {
            bytes = match (first, rest) {
                (REPEAT, [times, rest @ ..]) => {
                    cells.resize(cells.len() + usize::from(*times), cell);
                    rest
                }
                (CELL, [a, b, c, d, rest @ ..]) => {
                    cell = u32::from_le_bytes([*a, *b, *c, *d]);
                    *pens.of(cell & SYMBOL_MASK) = cell & !SYMBOL_MASK;
                    cells.push(cell);
                    rest
                }
                (symbol, rest) => {
                    cell = *pens.of(symbol.into()) | u32::from(symbol);
                    cells.push(cell);
                    rest
                }
            };
        }
        cells.resize(count, SPACE);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::ui::testing::seeded;

    proptest! {
        #![proptest_config(seeded(200))]
        #[test]
        fn cells_come_back_as_they_were(
            runs in prop::collection::vec(
                (prop_oneof![Just(SPACE), 0..0x90_u32, 0..=SYMBOL_MASK], 0..3_u32, prop_oneof![1..3_usize, 250..600_usize]),
                0..30,
            ),
            width in 1..1000_usize,
        ) {
            let run = |(symbol, pen, length)| std::iter::repeat_n(pen << SYMBOL_BITS | symbol, length);
            let cells: Vec<u32> = runs.into_iter().flat_map(run).collect();
            let mut packed = PackedRows::default();
            cells.chunks(width).for_each(|row| packed.push(row));
            let mut copy = PackedRows::default();
            packed.iter().take(cells.len().div_ceil(width)).for_each(|row| copy.push_packed(row));
            for (row, packed) in cells.chunks(width).zip(copy.compacted().iter()) {
                let mut unpacked = vec![0; row.len()];
                packed.unpack(&mut unpacked);
                prop_assert_eq!(unpacked, row);
            }
        }
    }
}
