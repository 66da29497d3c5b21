//! X, O and players' own symbols, at any size.

use ratatui::style::Style;

use crate::ui::boards::paint;
use crate::ui::kit::{Area, Canvas, width};
use crate::ui::look::Hue;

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
enum Shape {
    Cross,
    Ring,
}

impl Shape {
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

    fn ascii(self) -> [&'static str; 3] {
        match self {
            Self::Cross => [r"\ /", "X", r"/ \"],
            Self::Ring => [".-.", "( O )", "'-'"],
        }
    }
}

/// `canvas` is the cell.
pub(super) fn draw(canvas: &mut Canvas, mark: &str, hue: Hue, light: Light) {
    let (look, middle) = (canvas.look, canvas.height() / 2);
    let (ink, glow) = match light {
        Light::Glowing => (hue.ink, hue.tint.bg),
        Light::Flashing => (look.text, hue.soft.fg.filter(|_| look.tints)),
        Light::Dimmed => (hue.soft, None),
        Light::Winning => {
            canvas.clear(canvas.area(), hue.solid);
            (hue.solid, None)
        }
    };
    let shape = match mark {
        "X" => Some(Shape::Cross),
        "O" => Some(Shape::Ring),
        _ => None,
    };
    match shape.filter(|_| middle > 0) {
        Some(shape) if look.ascii && middle <= 2 => {
            for (y, row) in (middle - 1..).zip(shape.ascii()) {
                canvas.centered(y, row, ink.bold());
            }
        }
        Some(shape) => {
            draw_shape(canvas, shape, ink, glow.filter(|_| !look.ascii).map(|glow| Style::new().fg(glow)))
        }
        None => draw_symbol(canvas, mark, ink, Style { bg: glow, ..ink }),
    }
}

fn draw_shape(canvas: &mut Canvas, shape: Shape, ink: Style, glow: Option<Style>) {
    let (columns, rows) = (canvas.width(), canvas.height());
    let across = (2 * rows - 3 - 2 * (rows / 7)).max(5) as f32;
    let stroke = (across / 12.0).max(0.5);
    let (radius, halo) = (across / 2.0 - stroke, stroke + (across / 14.0).max(0.6));
    paint(canvas, canvas.area(), |x, y| {
        match shape.distance((x - columns / 2) as f32, (y - rows + 1) as f32, radius) {
            distance if distance <= stroke => Some(ink),
            distance if distance <= halo && rows > 3 => glow,
            _ => None,
        }
    });
}

/// A symbol cannot be enlarged, so it gets a plaque of the size that a mark would have.
fn draw_symbol(canvas: &mut Canvas, mark: &str, ink: Style, surface: Style) {
    let rows = (canvas.height() * 2 / 3) | 1;
    let plaque: Area = canvas.area().centered(2 * rows + 1, rows);
    canvas.tint(plaque, surface);
    canvas.outline(plaque, &canvas.look.glyphs.border, ink);
    canvas.text((canvas.width() - width(mark)) / 2, canvas.height() / 2, mark, ink.bold());
}
