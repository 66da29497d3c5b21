//! X, O and players' own symbols, at any size.

use ratatui::style::{Color, Style};

use crate::ui::boards::pixels::{paint, stamp};
use crate::ui::kit::{Canvas, width};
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

    /// At this size every pixel has to be placed by eye.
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

/// `canvas` is the cell.
pub(super) fn draw(canvas: &mut Canvas, mark: &str, hue: Hue, light: Light) {
    let (look, middle) = (canvas.look, canvas.height() / 2);
    let (ink, glow) = match light {
        Light::Glowing => (hue.ink, hue.tint.bg),
        Light::Flashing => (look.text, hue.soft.fg.filter(|_| look.tints)),
        Light::Dimmed => (hue.soft, None),
        // A mark that reaches the edge of its cell would cut a solid block to pieces.
        Light::Winning if middle == 1 && look.tints => {
            canvas.clear(canvas.area(), hue.tint);
            (look.text, None)
        }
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
        Some(shape) if middle == 1 => stamp(canvas, canvas.area(), &shape.small(), 1, ink),
        Some(shape) => draw_shape(canvas, shape, ink, glow.filter(|_| !look.ascii)),
        None => draw_symbol(canvas, mark, ink, Style { bg: glow, ..ink }),
    }
}

fn draw_shape(canvas: &mut Canvas, shape: Shape, ink: Style, glow: Option<Color>) {
    let (ink, glow) = (Style { bg: glow.or(ink.bg), ..ink }, glow.map(|glow| Style::new().fg(glow).bg(glow)));
    let (columns, rows) = (canvas.width(), canvas.height());
    let across = (2 * (rows - 1 - rows / 7)) as f32;
    let stroke = across / 10.0;
    let (radius, halo) = (across / 2.0 - stroke + 0.02, stroke + (across / 16.0).max(0.8));
    paint(canvas, canvas.area(), |x, y| {
        match shape.distance((2 * x + 1 - columns) as f32 / 2.0, (y - rows) as f32 + 0.5, radius) {
            distance if distance <= stroke => Some(ink),
            distance if distance <= halo => glow,
            _ => None,
        }
    });
}

/// A symbol cannot be enlarged, so it gets a plaque of the size that a mark would have.
fn draw_symbol(canvas: &mut Canvas, mark: &str, ink: Style, surface: Style) {
    let rows = (canvas.height() * 2 / 3) | 1;
    let plaque = canvas.area().centered(2 * rows + 2 - canvas.width() % 2, rows);
    canvas.tint(plaque, surface);
    canvas.outline(plaque, &canvas.look.glyphs.border, ink);
    canvas.text((canvas.width() - width(mark)) / 2, canvas.height() / 2, mark, ink.bold());
}
