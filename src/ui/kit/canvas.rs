//! Drawing that is clipped, and so cannot fail at any size.

use std::time::{Duration, Instant};

use ratatui::style::{Modifier, Style};

use super::grid::{Brush, Cell, Grid, Part};
use super::text::{for_each_cluster, is_simple, prefix};
use super::{Area, Spot, width, wrap};
use crate::ui::look::Look;

/// What a frame leaves behind, apart from its cells.
#[derive(Debug, Default)]
pub(crate) struct Marks {
    regions: Vec<Region>,
    /// What the pointer rests on; set by the shell.
    pub(crate) hovered: Option<Spot>,
    pub(crate) wake: Option<Instant>,
    pub(crate) cursor: Option<(u16, u16)>,
}

#[derive(Debug)]
struct Region {
    left: u16,
    top: u16,
    right: u16,
    bottom: u16,
    spot: Spot,
}

impl Marks {
    pub(crate) fn clear(&mut self) {
        self.regions.clear();
        self.wake = None;
        self.cursor = None;
    }

    /// Of overlapping regions, the one drawn last.
    pub(crate) fn spot_at(&self, x: u16, y: u16) -> Option<Spot> {
        let under = |it: &&Region| (it.left..it.right).contains(&x) && (it.top..it.bottom).contains(&y);
        self.regions.iter().rfind(under).map(|region| region.spot)
    }
}

/// A part of the frame. Coordinates count from its own top left corner, and may lie anywhere.
///
/// Text without a background of its own keeps the one that is there.
pub(crate) struct Canvas<'a> {
    grid: &'a mut Grid,
    marks: &'a mut Marks,
    /// This canvas, and the part of it that can be seen, in the grid's coordinates.
    place: Area,
    clip: Area,
    pub(crate) look: &'a Look,
    pub(crate) now: Instant,
}

impl<'a> Canvas<'a> {
    pub(crate) fn new(grid: &'a mut Grid, marks: &'a mut Marks, look: &'a Look, now: Instant) -> Self {
        let place = Area::new(0, 0, grid.size().0.into(), grid.size().1.into());
        Self { grid, marks, place, clip: place, look, now }
    }

    pub(crate) fn width(&self) -> i32 {
        self.place.width
    }

    pub(crate) fn height(&self) -> i32 {
        self.place.height
    }

    pub(crate) fn area(&self) -> Area {
        Area::new(0, 0, self.width(), self.height())
    }

    /// `area` may be larger than this canvas and start above or left of it: that is how a board scrolls.
    pub(crate) fn within(&mut self, area: Area) -> Canvas<'_> {
        let place = area.moved(self.place.x, self.place.y);
        let clip = place.intersection(self.clip);
        Canvas { grid: self.grid, marks: self.marks, place, clip, look: self.look, now: self.now }
    }

    fn visible(&self, area: Area) -> Area {
        area.moved(self.place.x, self.place.y).intersection(self.clip)
    }

    fn cell(&mut self, x: i32, y: i32) -> Option<&mut Cell> {
        let (x, y) = (x + self.place.x, y + self.place.y);
        let index = y * i32::from(self.grid.size().0) + x;
        self.clip.contains(x, y).then(|| self.grid.cells.get_mut(index as usize))?
    }

    fn each_cell(&mut self, area: Area, mut change: impl FnMut(&mut Cell)) {
        let area = self.visible(area);
        for y in area.y..area.bottom() {
            let start = (y * i32::from(self.grid.size().0) + area.x) as usize;
            if let Some(row) = self.grid.cells.get_mut(start..start + area.width as usize) {
                row.iter_mut().for_each(&mut change);
            }
        }
    }

    fn write(&mut self, x: i32, y: i32, code: u32, part: Part, brush: Brush) {
        if let Some(cell) = self.cell(x, y) {
            brush.write(cell, code, part);
        }
    }

    /// Returns the column after the text.
    pub(crate) fn text(&mut self, x: i32, y: i32, text: &str, style: Style) -> i32 {
        let (mut x, brush) = (x, Brush::new(style));
        if text.chars().all(is_simple) {
            for character in text.chars() {
                self.write(x, y, character.into(), Part::Whole, brush);
                x += 1;
            }
            return x;
        }
        for_each_cluster(text, |_, cluster, columns| {
            let code = self.grid.code(cluster);
            if columns == 1 {
                self.write(x, y, code, Part::Whole, brush);
            } else if columns == 2 {
                self.write(x, y, code, Part::LeftHalf, brush);
                self.write(x + 1, y, Cell::BLANK.code, Part::RightHalf, brush);
            }
            x += columns;
            true
        });
        x
    }

    pub(crate) fn put(&mut self, x: i32, y: i32, symbol: char, style: Style) -> i32 {
        self.text(x, y, symbol.encode_utf8(&mut [0; 4]), style)
    }

    pub(crate) fn spans(&mut self, x: i32, y: i32, spans: &[(&str, Style)]) -> i32 {
        spans.iter().fold(x, |x, (text, style)| self.text(x, y, text, *style))
    }

    /// Text cut to `columns`, with an ellipsis if it had to be.
    pub(crate) fn fitted(&mut self, x: i32, y: i32, columns: i32, text: &str, style: Style) -> i32 {
        if prefix(text, columns).len() == text.len() {
            return self.text(x, y, text, style);
        }
        let ellipsis = self.look.glyphs.ellipsis;
        let end = self.text(x, y, prefix(text, columns - 1).trim_end(), style);
        if columns > 0 { self.text(end, y, ellipsis, style) } else { x }
    }

    /// Text from `x` to the right edge at most.
    pub(crate) fn line(&mut self, x: i32, y: i32, text: &str, style: Style) -> i32 {
        self.fitted(x, y, self.width() - x, text, style)
    }

    pub(crate) fn centered(&mut self, y: i32, text: &str, style: Style) -> i32 {
        self.line(((self.width() - width(text)) / 2).max(0), y, text, style)
    }

    /// Text that ends before column `end`. Returns the column at which it starts.
    pub(crate) fn right(&mut self, end: i32, y: i32, text: &str, style: Style) -> i32 {
        let x = end - width(text);
        self.text(x, y, text, style);
        x
    }

    /// Text wrapped at the right edge. Returns the row after it.
    pub(crate) fn paragraph(&mut self, x: i32, y: i32, text: &str, style: Style) -> i32 {
        wrap(text, self.width() - x).fold(y, |y, line| {
            self.text(x, y, line, style);
            y + 1
        })
    }

    /// Paragraphs, wrapped and centred both ways. If they are too many, the last are cut.
    pub(crate) fn in_the_middle(&mut self, paragraphs: &[(String, Style)]) {
        let columns = self.width();
        let rows =
            || paragraphs.iter().flat_map(|(text, style)| wrap(text, columns).map(|row| (row, *style)));
        for (y, (row, style)) in ((self.height() - rows().count() as i32).max(0) / 2..).zip(rows()) {
            self.centered(y, row, style);
        }
    }

    /// `symbol` must be one column wide.
    pub(crate) fn fill(&mut self, area: Area, symbol: &str, style: Style) {
        let (code, brush) = (self.grid.code(symbol), Brush::new(style));
        self.each_cell(area, |cell| brush.write(cell, code, Part::Whole));
    }

    /// Blanks an area, keeping nothing of the style that was there.
    pub(crate) fn clear(&mut self, area: Area, style: Style) {
        let mut blank = Cell::BLANK;
        Brush::new(style).tint(&mut blank);
        self.each_cell(area, |cell| *cell = blank);
    }

    /// Restyles what is already drawn.
    pub(crate) fn tint(&mut self, area: Area, style: Style) {
        let brush = Brush::new(style);
        self.each_cell(area, |cell| brush.tint(cell));
    }

    /// Makes a click on `area` stand for a key or a target. Returns whether the pointer is on it.
    pub(crate) fn clickable(&mut self, area: Area, spot: impl Into<Spot>) -> bool {
        let (area, spot) = (self.visible(area), spot.into());
        if !area.is_empty() {
            let [left, top, right, bottom] =
                [area.x, area.y, area.right(), area.bottom()].map(|side| side as u16);
            self.marks.regions.push(Region { left, top, right, bottom, spot });
        }
        self.marks.hovered == Some(spot)
    }

    /// Nothing drawn so far can be clicked or typed in: a dialog lies over it.
    pub(crate) fn cover(&mut self) {
        self.marks.regions.clear();
        self.marks.cursor = None;
    }

    /// Fades what is drawn, for a dialog to stand out against.
    pub(crate) fn recede(&mut self, area: Area) {
        let faded =
            self.look.background.patch(self.look.border).remove_modifier(Modifier::BOLD | Modifier::REVERSED);
        self.tint(area, faded);
        self.cover();
    }

    /// Shows the terminal's own cursor here.
    pub(crate) fn cursor(&mut self, x: i32, y: i32) {
        let (x, y) = (x + self.place.x, y + self.place.y);
        self.marks.cursor = self.clip.contains(x, y).then_some((x as u16, y as u16));
    }

    /// Asks to be drawn again then. It holds for this frame only, and a time that has passed is ignored.
    pub(crate) fn wake_at(&mut self, when: Instant) {
        if when > self.now {
            self.marks.wake = Some(self.marks.wake.map_or(when, |earlier| earlier.min(when)));
        }
    }

    /// Which of `frames` frames, each `step` long, an animation that began at `start` has reached, asking for
    /// the next. `None` once it is over, or if the player has turned animation off.
    pub(crate) fn animation(&mut self, start: Instant, step: Duration, frames: u32) -> Option<u32> {
        let frame = self.now.saturating_duration_since(start).as_millis() / step.as_millis().max(1);
        let frame = u32::try_from(frame).ok().filter(|frame| *frame < frames && self.look.animate)?;
        self.wake_at(start + step * (frame + 1));
        Some(frame)
    }
}
