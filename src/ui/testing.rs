//! What the full screen's tests share.

use std::num::NonZeroU16;

use proptest::test_runner::{Config, RngSeed};
use ratatui::buffer::{Buffer, CellWidth};

use super::look::{Abilities, Look};
use crate::protocol::Settings;

pub(super) fn abilities() -> Abilities {
    Abilities::detect("xterm-256color", &[])
}

pub(super) fn look() -> Look {
    Look::new(&Settings::default(), abilities())
}

/// A line for each row, without the cells that wide symbols cover.
pub(super) fn text_of(buf: &Buffer) -> String {
    let row = |cells: &[ratatui::buffer::Cell]| {
        let mut text = String::new();
        let mut x = 0;
        while let Some(cell) = cells.get(x) {
            text.push_str(cell.symbol());
            x += usize::from(cell.cell_width().max(1));
        }
        text.trim_end().to_owned()
    };
    buf.content.chunks(usize::from(buf.area.width).max(1)).map(row).collect::<Vec<_>>().join("\n")
}

pub(super) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// One side of an emulator.
pub(super) fn side(cells: u16) -> NonZeroU16 {
    NonZeroU16::new(cells).unwrap()
}
