//! Who stood better, move by move: the first seat above the line and the second below it.

use std::cmp::Ordering;

use super::MOVE_ZONE;
use crate::games::{Review, Seat, Step};
use crate::ui::boards::{Board, Scene};
use crate::ui::kit::{Area, Canvas, Target};

fn leader(step: &Step) -> Option<Seat> {
    match step.value.cmp(&0) {
        Ordering::Greater => Some(Seat::FIRST),
        Ordering::Less => Some(Seat::FIRST.other()),
        Ordering::Equal => None,
    }
}

/// "A +3, proven", or in a game that counts nothing "X is winning, proven".
pub(super) fn standing(step: &Step, board: &dyn Board, scene: &Scene) -> String {
    let certainty = if step.exact { "proven" } else { "estimate" };
    match leader(step) {
        Some(seat) if board.points(seat).is_some() => {
            format!("{} +{}, {certainty}", scene.mark(seat), step.value.abs())
        }
        Some(seat) if step.exact => format!("{} is winning, {certainty}", scene.mark(seat)),
        Some(seat) => format!("{} leads, {certainty}", scene.mark(seat)),
        None => format!("level, {certainty}"),
    }
}

/// Each column with the move that it shows. Where moves must share one, the most telling has it.
fn columns(review: &Review, shown: usize, room: i32) -> impl Iterator<Item = (i32, usize, &Step)> {
    let (count, room) = (review.steps.len(), room.max(0) as usize);
    (0..room).filter_map(move |column| {
        let first = column * count / room;
        let shared = first..((column + 1) * count / room).max(first + 1);
        let telling =
            [shown.checked_sub(1), review.losing_move].into_iter().flatten().find(|it| shared.contains(it));
        let index = telling.unwrap_or(shared.end - 1);
        Some((column as i32, index, review.steps.get(index)?))
    })
}

pub(super) fn draw_panel(
    canvas: &mut Canvas,
    area: Area,
    review: &Review,
    shown: usize,
    board: &dyn Board,
    scene: &Scene,
) {
    let (look, mut canvas) = (canvas.look, canvas.panel(area, "Who stood better", false));
    let half = ((canvas.height() - 4) / 2).max(0);
    let (axis, mut unmarked) = (half + 1, review.losing_move);
    for (y, seat) in [(0, Seat::FIRST), (axis + half + 1, Seat::FIRST.other())] {
        let ink = scene.hue(seat).ink;
        let points = board.points(seat).map_or(String::new(), |points| points.to_string());
        let x = canvas.text(0, y, scene.mark(seat), ink.bold()) + 1;
        canvas.fitted(x, y, canvas.width() - x - 3, scene.name(seat), ink);
        canvas.right(canvas.width(), y, &points, ink.bold());
    }
    for (x, index, step) in columns(review, shown, canvas.width()) {
        if let Some(seat) = leader(step) {
            let (hue, up) = (scene.hue(seat), step.value > 0);
            let halves = (2 * half * step.value.abs() + review.scale - 1) / review.scale.max(1);
            for row in 0..((halves + 1) / 2).min(half) {
                let glyph = match () {
                    () if !step.exact => look.glyphs.shade,
                    () if 2 * row + 1 < halves || look.ascii => look.glyphs.block,
                    () if up => "▄",
                    () => "▀",
                };
                let y = if up { axis - 1 - row } else { axis + 1 + row };
                canvas.text(x, y, glyph, if index + 1 == shown { hue.ink } else { hue.soft });
            }
        }
        match () {
            () if unmarked.take_if(|losing| *losing == index).is_some() => {
                canvas.text(x, axis, "?", look.bad.bold())
            }
            () if index + 1 == shown => canvas.text(x, axis, look.glyphs.heavy.horizontal, look.key),
            () => canvas.text(x, axis, look.glyphs.border.horizontal, look.faint),
        };
        canvas.clickable(Area::new(x, 1, 1, 2 * half + 1), Target::new(MOVE_ZONE, index + 1));
    }
    if let Some(step) = shown.checked_sub(1).and_then(|index| review.steps.get(index)) {
        canvas.centered(canvas.height() - 1, &standing(step, board, scene), look.muted);
    }
}

/// The same in one row: the higher the bar, the better for the first seat.
pub(super) fn draw_line(canvas: &mut Canvas, review: &Review, shown: usize, scene: &Scene) {
    let (look, mut unmarked) = (canvas.look, review.losing_move);
    for (x, index, step) in columns(review, shown, canvas.width()) {
        let height = (7 * (step.value + review.scale) / (2 * review.scale.max(1))).clamp(0, 7);
        let ink = leader(step).map_or(look.faint, |seat| scene.hue(seat).soft);
        match () {
            () if unmarked.take_if(|losing| *losing == index).is_some() => {
                canvas.text(x, 0, "?", look.bad.bold())
            }
            () if index + 1 == shown => canvas.text(x, 0, look.glyphs.bars[height as usize], look.key),
            () => canvas.text(x, 0, look.glyphs.bars[height as usize], ink),
        };
        canvas.clickable(Area::new(x, 0, 1, 1), Target::new(MOVE_ZONE, index + 1));
    }
}
