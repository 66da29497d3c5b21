//! Pictures made of half blocks, which are nearly square.

use ratatui::style::Style;

use crate::ui::kit::{Area, Canvas};

/// `ink` is asked about two pixels for each cell of `area`, counted from its corner. Where it says `None`,
/// the background shows. A style's own background names the colour that surrounds it, which lets a whole run
/// of cells be sent in one pair of colours.
pub(crate) fn paint(canvas: &mut Canvas, area: Area, ink: impl Fn(i32, i32) -> Option<Style>) {
    let [full, upper, lower] = canvas.look.pick(["█", "▀", "▄"], ["#", "\"", "o"]);
    for (y, x) in (0..area.height).flat_map(|y| (0..area.width).map(move |x| (y, x))) {
        let (symbol, style) = match (ink(x, 2 * y), ink(x, 2 * y + 1)) {
            (None, None) => continue,
            (Some(top), None) => (upper, Style { bg: None, ..top }),
            (None, Some(bottom)) => (lower, Style { bg: None, ..bottom }),
            (Some(top), Some(bottom)) if top == bottom && top.fg == top.bg && canvas.look.tints => (" ", top),
            (Some(top), Some(bottom)) if top.fg == bottom.fg || canvas.look.ascii => (full, top),
            (Some(top), Some(bottom)) if bottom.bg == top.fg => (lower, bottom),
            (Some(top), Some(bottom)) => (upper, Style { bg: bottom.fg, ..top }),
        };
        canvas.fill(Area::new(area.x + x, area.y + y, 1, 1), symbol, style);
    }
}

/// Rows of `#` and `.` in the middle of `area`, each dot `scale` pixels wide and high.
pub(super) fn stamp(canvas: &mut Canvas, area: Area, rows: &[&str], scale: i32, style: Style) {
    let width = rows.first().map_or(0, |row| row.len() as i32) * scale;
    let (left, top) = ((area.width - width) / 2, (2 * area.height - rows.len() as i32 * scale + 1) / 2);
    paint(canvas, area, |x, y| {
        let [x, y] = [x - left, y - top].map(|pixel| usize::try_from(pixel.div_euclid(scale)).ok());
        (*rows.get(y?)?.as_bytes().get(x?)? == b'#').then_some(style)
    });
}
