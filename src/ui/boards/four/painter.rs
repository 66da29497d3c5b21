//! Draws a [`Picture`] of the board: with round discs of pixels where there is room, and else with characters.

use ratatui::layout::Position;
use ratatui::widgets::Borders;

use super::discs::Disc;
use super::geometry::{Geometry, PIXELS_FROM};
use crate::games::four::{COLUMNS, Column, ROWS};
use crate::ui::prelude::*;
use crate::ui::widgets::Pixels;

/// What each cell shows, by row from the bottom and then by column.
pub(super) type Picture = [[Slot; COLUMNS]; ROWS];

#[derive(Clone, Copy, Default)]
pub(super) struct Slot {
    pub(super) disc: Option<Disc>,
    pub(super) halo: Option<Halo>,
    /// The disc is faded, so that a winning line stands out.
    pub(super) is_dimmed: bool,
}

/// A ring around a cell. Where the rack is not painted, brackets stand for it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Halo {
    Latest,
    Winning,
    /// A comment speaks of this cell.
    Mentioned,
    /// Such a disc would make four here.
    Threat(Disc),
}

impl Halo {
    fn style(self, look: Look) -> Style {
        match self {
            Self::Latest | Self::Winning => look.strong,
            Self::Mentioned => look.key,
            Self::Threat(disc) => disc.paint(look),
        }
    }

    /// A threat has none, since its own mark is enough.
    fn brackets(self) -> Option<[&'static str; 2]> {
        match self {
            Self::Latest => Some(["(", ")"]),
            Self::Winning | Self::Mentioned => Some(["[", "]"]),
            Self::Threat(_) => None,
        }
    }
}

/// The part of a cell in which a pixel lies.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Zone {
    /// The middle, which is darker on a painted yellow disc.
    Core,
    /// The rest of what a yellow disc leaves hollow when it is drawn as a ring.
    Inner,
    Rim,
    Halo,
    Outside,
}

pub(super) struct Painter<'a> {
    pub(super) geometry: Geometry,
    pub(super) area: Rect,
    pub(super) buf: &'a mut Buffer,
    pub(super) look: Look,
}

impl Painter<'_> {
    /// Whether the rack is a block of colour with holes in it. Otherwise it is an outline.
    fn is_painted(&self) -> bool {
        self.geometry.has_pixels() && self.look.tints && !self.look.ascii
    }

    /// Whether a disc is a [sketch](Disc::sketch). Small ones made of ASCII pixels are hard to tell apart.
    fn is_sketched(&self) -> bool {
        self.look.ascii && self.geometry.pitch.height == PIXELS_FROM
    }

    pub(super) fn picture(&mut self, picture: &Picture) {
        if !self.is_painted() {
            self.outline();
        }
        if self.geometry.has_pixels() && !self.is_sketched() {
            self.pixels(picture);
        }
        for (row, slots) in (1..=usize::from(self.geometry.rows)).zip(picture) {
            for (column, slot) in Column::all().zip(slots) {
                self.characters(*slot, self.geometry.centre(self.area, column, row));
            }
        }
    }

    /// The disc that waits above a column. Where there is little room, only its lower edge shows.
    pub(super) fn hovering(&mut self, disc: Disc, column: Column) {
        let sky = self.geometry.sky(self.area);
        let x = self.geometry.x(self.area, column);
        let look = self.look;
        if !self.geometry.has_pixels() || self.is_sketched() {
            return self.write(
                Position::new(x, sky.bottom() - 1),
                Span::styled(disc.glyph(look), disc.hue(look).ink).into(),
            );
        }
        let slot = Slot { disc: Some(disc), ..Slot::default() };
        let pitch = i32::from(self.geometry.pitch.width);
        let middle = 2 * i32::from(sky.height) - pitch / 2;
        let is_painted = self.is_painted();
        let ink = |px: i32, py: i32| {
            disc_ink(slot, zone(px - i32::from(x - sky.x), py - middle, pitch), is_painted, look)
        };
        Pixels { ink, look }.render(sky, self.buf);
    }

    /// Writes in the middle of a cell.
    pub(super) fn label(&mut self, column: Column, row: usize, text: Line) {
        self.write(self.geometry.centre(self.area, column, row), text);
    }

    /// `emphasis` is a surface that sets a number apart from the others.
    pub(super) fn column_number(&mut self, column: Column, emphasis: Option<Style>) {
        let look = self.look;
        let style = match emphasis {
            Some(surface) => surface,
            // The rack is dark in every theme.
            None if self.is_painted() && self.geometry.has_base => look.card_back.ink,
            None => look.muted,
        };
        let padding = if self.geometry.pitch.width > 2 && emphasis.is_some() { " " } else { "" };
        let at = Position::new(self.geometry.x(self.area, column), self.geometry.numbers_y(self.area));
        self.write(at, Span::styled(format!("{padding}{column}{padding}"), style).into());
    }

    pub(super) fn row_numbers(&mut self) {
        for row in 1..=ROWS {
            let at = Position::new(self.area.x, self.geometry.y(self.area, row));
            self.write(at, Span::styled(row.to_string(), self.look.faint).into());
        }
    }

    fn write(&mut self, middle: Position, text: Line) {
        let width = text.width() as u16;
        text.render(Rect::new(middle.x.saturating_sub(width / 2), middle.y, width, 1), self.buf);
    }

    fn outline(&mut self) {
        let base = if self.geometry.has_base { Borders::BOTTOM } else { Borders::NONE };
        let walls =
            Block::new().borders(Borders::LEFT | Borders::RIGHT | base).border_set(self.look.glyphs.border);
        walls.border_style(self.look.card_back.soft).render(self.geometry.rack(self.area), self.buf);
    }

    fn pixels(&mut self, picture: &Picture) {
        let look = self.look;
        let is_painted = self.is_painted();
        let pitch = i32::from(self.geometry.pitch.width);
        let rows = i32::from(self.geometry.rows);
        let blue = look.card_back.tint.bg;
        // Every colour is given the rack's as its background, so that a run of cells needs few changes of colour.
        let on_rack = |style: Style| Style { bg: blue.filter(|_| is_painted), ..style };
        let slot_at = |across: i32, down: i32| {
            let slots = picture.get(usize::try_from(rows - 1 - down).ok()?).filter(|_| down >= 0)?;
            slots.get(usize::try_from(across).ok()?).copied()
        };
        // Without a base, the rack gives up its top edge so as to keep its bottom one.
        let lift = i32::from(!self.geometry.has_base);
        let ink = |x: i32, y: i32| {
            let y = y + lift;
            // A pixel in the gap between two cells belongs to both.
            let neighbours =
                [(x, y), (x - 1, y), (x, y - 1)].map(|(x, y)| (x.div_euclid(pitch), y.div_euclid(pitch)));
            let mut ink = is_painted.then_some(Style { fg: blue, ..look.text });
            for (across, down) in neighbours {
                let Some(slot) = slot_at(across, down) else { continue };
                match (zone(x - across * pitch - pitch / 2, y - down * pitch - pitch / 2, pitch), slot.halo) {
                    (Zone::Halo, Some(halo)) if is_painted => {
                        ink = Some(Style { fg: halo.style(look).fg, ..look.text })
                    }
                    (Zone::Halo | Zone::Outside, _) => {}
                    (zone, _) => return disc_ink(slot, zone, is_painted, look).map(on_rack),
                }
            }
            ink.map(on_rack)
        };
        Pixels { ink, look }.render(self.geometry.rack(self.area), self.buf);
    }

    /// Whatever of a cell is not drawn in pixels.
    fn characters(&mut self, slot: Slot, centre: Position) {
        let look = self.look;
        if self.is_painted() {
            return;
        }
        let has_pixels = self.geometry.has_pixels();
        if let Some(disc) = slot.disc.filter(|_| self.is_sketched()) {
            let style = if slot.is_dimmed { disc.dimmed(look) } else { disc.hue(look).ink };
            for (y, line) in (centre.y..).zip(disc.sketch()) {
                self.write(Position { y, ..centre }, Span::styled(line, style).into());
            }
        }
        let mut middle = match slot.disc {
            // Brackets alone are easy to miss between large discs.
            Some(disc) if has_pixels && slot.halo == Some(Halo::Winning) => {
                let is_solid = disc == Disc::Red && !look.ascii;
                let ink = disc.hue(look).ink;
                Span::styled(look.glyphs.star, if is_solid { ink.reversed() } else { ink })
            }
            Some(_) if has_pixels => Span::default(),
            Some(disc) if slot.is_dimmed => Span::styled(disc.glyph(look), disc.dimmed(look)),
            Some(disc) => Span::styled(disc.glyph(look), disc.hue(look).ink),
            None => Span::styled(look.pick("·", "."), look.faint),
        };
        if let Some(halo) = slot.halo
            && let Some(brackets) = halo.brackets()
        {
            let reach = if has_pixels { self.geometry.pitch.width / 2 } else { 1 };
            if self.geometry.pitch.width > 2 {
                for (x, bracket) in [centre.x - reach, centre.x + reach].into_iter().zip(brackets) {
                    self.write(Position { x, ..centre }, Span::styled(bracket, halo.style(look)).into());
                }
            } else {
                // Brackets would run into those of the next cell.
                middle.style = middle.style.reversed();
            }
        }
        self.write(centre, middle.into());
    }
}

/// Where a pixel lies that is so far from the centre of a cell.
fn zone(right: i32, down: i32, pitch: i32) -> Zone {
    // A large disc leaves more of the rack around it.
    let radius = if pitch < 12 { pitch - 1 } else { pitch - 3 } as f32 / 2.0;
    match ((right * right + down * down) as f32).sqrt() {
        distance if distance < (radius - 1.6).min(radius * 0.58) => Zone::Core,
        distance if distance < radius * 0.58 => Zone::Inner,
        distance if distance < radius => Zone::Rim,
        distance if distance < radius + 1.0 => Zone::Halo,
        _ => Zone::Outside,
    }
}

/// The colour of a pixel of a disc. `None` lets the background show.
fn disc_ink(slot: Slot, zone: Zone, is_painted: bool, look: Look) -> Option<Style> {
    let disc = slot.disc?;
    let hue = disc.hue(look);
    match zone {
        Zone::Halo | Zone::Outside => None,
        Zone::Core | Zone::Inner if disc == Disc::Yellow && !is_painted => None,
        Zone::Core if disc == Disc::Yellow => Some(hue.soft),
        _ if slot.is_dimmed => Some(disc.dimmed(look)),
        _ => Some(disc.paint(look)),
    }
}
