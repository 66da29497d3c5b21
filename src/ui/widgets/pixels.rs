//! Drawings made of half blocks, which are nearly square.

use ratatui::layout::Size;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::block_font;
use crate::ui::prelude::*;

/// Asks `ink` about two pixels for each cell, counted from the area's corner. Where it says `None`, the
/// background shows. A style's own background names the colour that surrounds it, which lets a whole run of
/// cells be sent in one pair of colours.
pub(crate) struct Pixels<F> {
    pub(crate) ink: F,
    pub(crate) look: Look,
}

impl<F: Fn(i32, i32) -> Option<Style>> Widget for Pixels<F> {
    fn render(self, area: Rect, buf: &mut Buffer) {
        let look = self.look;
        let [full, upper, lower] = self.look.pick(["█", "▀", "▄"], ["#", "\"", "o"]);
        for position in area.intersection(buf.area).positions() {
            let x = i32::from(position.x - area.x);
            let y = 2 * i32::from(position.y - area.y);
            let (symbol, style) = match ((self.ink)(x, y), (self.ink)(x, y + 1)) {
                (None, None) => continue,
                (Some(top), None) => (upper, Style { bg: None, ..top }),
                (None, Some(bottom)) => (lower, Style { bg: None, ..bottom }),
                (Some(top), Some(bottom)) if top == bottom && top.fg == top.bg && look.tints => (" ", top),
                (Some(top), Some(bottom)) if top.fg == bottom.fg || look.ascii => (full, top),
                (Some(top), Some(bottom)) if bottom.bg == top.fg => (lower, bottom),
                (Some(top), Some(bottom)) => (upper, Style { bg: bottom.fg, ..top }),
            };
            buf[position].set_symbol(symbol).set_style(style);
        }
    }
}

/// Rows of `#` and `.` in the middle of the area, each `scale` pixels wide and high.
pub(crate) struct Bitmap<'a> {
    pub(crate) rows: &'a [&'a str],
    pub(crate) scale: u16,
    pub(crate) style: Style,
    pub(crate) look: Look,
}

impl Widget for Bitmap<'_> {
    fn render(self, area: Rect, buf: &mut Buffer) {
        let rows = self.rows;
        let scale = i32::from(self.scale.max(1));
        let left = (i32::from(area.width) - rows.first().map_or(0, |row| row.len() as i32) * scale) / 2;
        let top = (2 * i32::from(area.height) - rows.len() as i32 * scale + 1) / 2;
        let ink = |x: i32, y: i32| {
            let [x, y] = [x - left, y - top].map(|pixel| usize::try_from(pixel.div_euclid(scale)).ok());
            (*rows.get(y?)?.as_bytes().get(x?)? == b'#').then_some(self.style)
        };
        Pixels { ink, look: self.look }.render(area, buf);
    }
}

/// A number, a time or a name, in large figures and capitals.
pub(crate) struct BlockText<'a> {
    pub(crate) text: &'a str,
    pub(crate) scale: u16,
    pub(crate) style: Style,
    pub(crate) look: Look,
}

impl BlockText<'_> {
    fn row(text: &str, y: usize) -> String {
        text.chars().filter_map(|character| block_font::row(character, y)).collect::<Vec<_>>().join(".")
    }

    /// A name without its accents. It is empty if the font cannot show all of that, as with another script.
    pub(crate) fn letters_of(name: &str) -> String {
        let bare: String = name.nfd().filter(|letter| !is_combining_mark(*letter)).collect();
        if bare.chars().all(|letter| block_font::row(letter, 0).is_some()) { bare } else { String::new() }
    }

    /// At scale 1.
    pub(crate) fn width(text: &str) -> u16 {
        Self::row(text, 0).columns()
    }

    pub(crate) fn size(&self) -> Size {
        Size::new(Self::width(self.text) * self.scale, (block_font::HEIGHT as u16 * self.scale).div_ceil(2))
    }
}

impl Widget for BlockText<'_> {
    fn render(self, area: Rect, buf: &mut Buffer) {
        let Self { text, scale, style, look } = self;
        let rows: [_; block_font::HEIGHT] = std::array::from_fn(|y| Self::row(text, y));
        Bitmap { rows: &rows.each_ref().map(String::as_str), scale, style, look }.render(area, buf);
    }
}

/// ASCII, in letters of eight pixels by eight.
pub(crate) struct Letters<'a> {
    pub(crate) text: &'a str,
    pub(crate) style: Style,
    pub(crate) look: Look,
}

impl Widget for Letters<'_> {
    fn render(self, area: Rect, buf: &mut Buffer) {
        let glyphs =
            || self.text.bytes().filter_map(|byte| font8x8::legacy::BASIC_LEGACY.get(usize::from(byte)));
        let pixels = |bits: u8| (0..8).map(move |x| if bits >> x & 1 == 1 { '#' } else { '.' });
        let rows: [String; 8] =
            std::array::from_fn(|y| glyphs().flat_map(|glyph| pixels(glyph[y])).collect());
        Bitmap { rows: &rows.each_ref().map(String::as_str), scale: 1, style: self.style, look: self.look }
            .render(area, buf);
    }
}
