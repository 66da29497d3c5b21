//! X, O and players' own symbols, at any size.

use ratatui::style::Color;

use crate::ui::prelude::*;
use crate::ui::widgets::{Bitmap, Pixels};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Light {
    Glowing,
    /// It has just been played.
    Flashing,
    Winning,
    /// It has no part in the winning line.
    Dimmed,
}

#[derive(Clone, Copy)]
enum Figure {
    Cross,
    Ring,
}

impl Figure {
    /// How far a point lies from the middle of the stroke.
    fn distance(self, x: f32, y: f32, radius: f32) -> f32 {
        let length = |x: f32, y: f32| (x * x + y * y).sqrt();
        match self {
            Self::Cross => {
                let along = ((x.abs() + y.abs()) / 2.0).min(radius);
                length(x.abs() - along, y.abs() - along)
            }
            Self::Ring => (length(x, y) - radius).abs(),
        }
    }

    /// The formula gives ragged shapes at this size.
    fn small(self) -> [&'static str; 6] {
        match self {
            Self::Cross => ["#....#", ".#..#.", "..##..", "..##..", ".#..#.", "#....#"],
            Self::Ring => [".####.", "#....#", "#....#", "#....#", "#....#", ".####."],
        }
    }

    fn ascii(self) -> [&'static str; 3] {
        match self {
            Self::Cross => [r"\ /", "X", r"/ \"],
            Self::Ring => [".-.", "( O )", "'-'"],
        }
    }
}

/// Fills a cell of the grid.
pub(super) struct Mark<'a> {
    pub(super) symbol: &'a str,
    pub(super) hue: Hue,
    pub(super) light: Light,
    pub(super) look: Look,
}

impl Mark<'_> {
    /// `None` for a symbol of the player's own.
    fn figure(&self) -> Option<Figure> {
        match self.symbol {
            "X" => Some(Figure::Cross),
            "O" => Some(Figure::Ring),
            _ => None,
        }
    }
}

impl Widget for Mark<'_> {
    fn render(self, area: Rect, buf: &mut Buffer) {
        let hue = self.hue;
        let look = self.look;
        let is_small = area.height == 3;
        let (ink, glow) = match self.light {
            // Around a large mark, a grey tint would look like a shadow.
            Light::Glowing if !look.colored_tints && area.height > 1 && self.figure().is_some() => {
                (hue.ink, hue.soft.fg.filter(|_| look.tints && area.height > 5))
            }
            Light::Glowing => (hue.ink, hue.tint.bg),
            Light::Flashing => (look.text, hue.soft.fg.filter(|_| look.tints)),
            Light::Dimmed => (hue.soft, None),
            // A mark that reaches the edge of its cell would cut a solid block to pieces.
            Light::Winning if is_small && look.tints => {
                let background = if look.colored_tints { hue.tint.bg } else { hue.soft.fg };
                buf.set_style(area, Style { bg: background, ..hue.tint });
                (look.text, None)
            }
            Light::Winning => {
                buf.set_style(area, hue.solid);
                (hue.solid, None)
            }
        };
        match self.figure().filter(|_| area.height > 1) {
            Some(figure) if look.ascii && area.height <= 5 => {
                let rows = figure.ascii().map(|row| Span::styled(row, ink.bold()));
                Text::from_iter(rows).centered().render(area.centered_vertically(Length(3)), buf);
            }
            Some(figure) if is_small => {
                Bitmap { rows: &figure.small(), scale: 1, style: ink, look }.render(area, buf)
            }
            Some(figure) => drawing(figure, area, ink, glow.filter(|_| !look.ascii), look).render(area, buf),
            None => {
                // A symbol cannot be enlarged, so it gets a frame of the size that a mark would have.
                let rows = (area.height * 2 / 3) | 1;
                let frame = area.centered(Length(2 * rows + 2 - area.width % 2), Length(rows));
                let block =
                    if rows > 1 { Block::bordered().border_set(look.glyphs.border) } else { Block::new() };
                block.style(Style { bg: glow, ..ink }).render(frame, buf);
                Span::styled(self.symbol, ink.bold())
                    .into_centered_line()
                    .render(area.centered_vertically(Length(1)), buf);
            }
        }
    }
}

fn drawing(figure: Figure, area: Rect, ink: Style, glow: Option<Color>, look: Look) -> impl Widget {
    let stroke_ink = Style { bg: glow.or(ink.bg), ..ink };
    let glow = glow.map(|glow| ink.fg(glow).bg(glow));
    let columns = i32::from(area.width);
    let rows = i32::from(area.height);
    let across = (2 * (rows - 1 - rows / 7)) as f32;
    let stroke = across / 10.0;
    let radius = across / 2.0 - stroke + 0.02;
    let halo = stroke + (across / 16.0).max(0.8);
    let ink = move |x: i32, y: i32| match figure.distance(
        (2 * x + 1 - columns) as f32 / 2.0,
        (y - rows) as f32 + 0.5,
        radius,
    ) {
        distance if distance <= stroke => Some(stroke_ink),
        distance if distance <= halo => glow,
        _ => None,
    };
    Pixels { ink, look }
}
