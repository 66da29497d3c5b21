//! The list of a round's moves.

use std::ops::Range;

use crate::ui::boards::{Board, Scene};
use crate::ui::kit::{Area, Canvas, width};

/// Draws `moves` from the top of `canvas`, with the one at index `current` standing out.
pub(in crate::ui) fn draw(
    canvas: &mut Canvas,
    board: &dyn Board,
    scene: &Scene,
    moves: Range<usize>,
    current: usize,
) {
    let look = canvas.look;
    let digits = width(&moves.end.to_string());
    let entries = board.journal(moves.clone(), look);
    let longest_name = scene.cast.names.iter().map(|name| width(name)).max().unwrap_or(0);
    let longest_text = entries.iter().map(|entry| width(&entry.text)).max().unwrap_or(0);
    let name = Area::new(digits + 1, 0, longest_name.min(canvas.width() - digits - longest_text - 3), 1);
    for ((y, index), entry) in (0..).zip(moves).zip(&entries) {
        let hue = scene.hue(entry.seat);
        canvas.right(digits, y, &(index + 1).to_string(), look.faint);
        canvas.fitted(name.x, y, name.width, scene.name(entry.seat), hue.ink);
        canvas.line(
            name.right() + 2,
            y,
            &entry.text,
            if index == current { look.strong } else { look.muted },
        );
    }
}
