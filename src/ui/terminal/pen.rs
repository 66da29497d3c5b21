//! Colours and attributes, and the shortest code that changes one set into another.
//!
//! crossterm's own colour commands obey the server's `NO_COLOR`, and send the 16 colours as 256.

use std::fmt::Write;

use ratatui::buffer::Cell;
use ratatui::style::{Color, Modifier};
use serde::{Serialize, Serializer};

const ATTRIBUTES: [(Modifier, u8); 5] = [
    (Modifier::BOLD, 1),
    (Modifier::DIM, 2),
    (Modifier::ITALIC, 3),
    (Modifier::UNDERLINED, 4),
    (Modifier::REVERSED, 7),
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Pen {
    ink: ColorCode,
    paper: ColorCode,
    modifier: Modifier,
}

/// Remembers the last cell's pens. Most cells have their neighbour's style, and finding a pen is slow.
#[derive(Default)]
pub(super) struct PenCache {
    style: (Color, Color, Modifier),
    /// For a symbol in that style, and for a space. Each has its index.
    pens: [Option<(Pen, u32)>; 2],
}

impl PenCache {
    /// The cell's pen, and what `index_of` gives for that.
    #[inline]
    pub(super) fn of(
        &mut self,
        cell: &Cell,
        is_space: bool,
        index_of: impl FnOnce(Pen) -> u32,
    ) -> (Pen, u32) {
        let style = (cell.fg, cell.bg, cell.modifier);
        if self.style != style {
            *self = Self { style, pens: [None; 2] };
        }
        *self.pens[usize::from(is_space)].get_or_insert_with(|| {
            let pen = Pen { ink: cell.fg.into(), paper: cell.bg.into(), modifier: cell.modifier };
            let pen = if is_space { pen.for_space() } else { pen };
            (pen, index_of(pen))
        })
    }
}

impl Pen {
    pub(super) fn inks_spaces(self) -> bool {
        self.modifier.intersects(Modifier::REVERSED | Modifier::UNDERLINED)
    }

    /// As much of the pen as shows in a space.
    pub(super) fn for_space(self) -> Self {
        if self.inks_spaces() { self } else { Self { paper: self.paper, ..Self::default() } }
    }

    pub(super) fn change_to(&mut self, wanted: Self, out: &mut String) {
        if *self == wanted {
            return;
        }
        out.push_str("\x1b[");
        let dropped = self.modifier - wanted.modifier;
        // The Linux console makes a bright colour with bold, which outlasts the colour and ends with SGR 22.
        if self.ink.is_bright() && !(wanted.ink.is_bright() && dropped.is_empty()) {
            out.push_str("0;");
            *self = Self::default();
        } else if dropped == Modifier::BOLD
            && !wanted.modifier.contains(Modifier::DIM)
            && wanted.paper != ColorCode::default()
        {
            out.push_str("22;");
        } else if !dropped.is_empty() {
            out.push_str("0;");
            *self = Self::default();
        }
        for (_, code) in
            ATTRIBUTES.iter().filter(|(flag, _)| (wanted.modifier - self.modifier).contains(*flag))
        {
            let _ = write!(out, "{code};");
        }
        if self.ink != wanted.ink {
            wanted.ink.write(30, out);
        }
        if self.paper != wanted.paper {
            wanted.paper.write(40, out);
        }
        if out.ends_with(';') {
            out.pop();
            out.push('m');
        } else {
            out.truncate(out.len() - "\x1b[".len());
        }
        *self = wanted;
    }
}

/// For the browser page: the ink, the paper, and a bit for each of [`ATTRIBUTES`].
impl Serialize for Pen {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let bits = ATTRIBUTES
            .iter()
            .enumerate()
            .map(|(bit, (flag, _))| u8::from(self.modifier.contains(*flag)) << bit);
        (self.ink, self.paper, bits.sum::<u8>()).serialize(serializer)
    }
}

/// For the browser page: null for the default, a number among the 256, or `#rrggbb`.
impl Serialize for ColorCode {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            [2, red, green, blue] => serializer.collect_str(&format_args!("#{red:02x}{green:02x}{blue:02x}")),
            [5, index, ..] | [_, index @ 0..=7, ..] => serializer.serialize_u8(index),
            [_, bright @ 60..=67, ..] => serializer.serialize_u8(bright - 60 + 8),
            _ => serializer.serialize_none(),
        }
    }
}

/// A `Color` as four plain bytes, which compare far faster than the enum: every cell of every frame is compared.
/// The first is that which follows SGR 38 or 48, or 0 for a named colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct ColorCode([u8; 4]);

impl Default for ColorCode {
    fn default() -> Self {
        Color::Reset.into()
    }
}

impl From<Color> for ColorCode {
    fn from(color: Color) -> Self {
        let offset = match color {
            Color::Rgb(red, green, blue) => return Self([2, red, green, blue]),
            Color::Indexed(index) => return Self([5, index, 0, 0]),
            Color::Black => 0,
            Color::Red => 1,
            Color::Green => 2,
            Color::Yellow => 3,
            Color::Blue => 4,
            Color::Magenta => 5,
            Color::Cyan => 6,
            Color::Gray => 7,
            Color::Reset => 9,
            Color::DarkGray => 60,
            Color::LightRed => 61,
            Color::LightGreen => 62,
            Color::LightYellow => 63,
            Color::LightBlue => 64,
            Color::LightMagenta => 65,
            Color::LightCyan => 66,
            Color::White => 67,
        };
        Self([0, offset, 0, 0])
    }
}

impl ColorCode {
    fn is_bright(self) -> bool {
        matches!(self.0, [0, 60..=67, ..])
    }

    /// `base` is 30 for ink and 40 for paper.
    fn write(self, base: u8, out: &mut String) {
        let _ = match self.0 {
            [2, red, green, blue] => write!(out, "{};2;{red};{green};{blue};", base + 8),
            [5, index, ..] => write!(out, "{};5;{index};", base + 8),
            [_, offset, ..] => write!(out, "{};", base + offset),
        };
    }
}
