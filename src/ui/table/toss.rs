//! The coin that decides who starts. It stands in for the board and the score, which would give the result away.

use std::time::{Duration, Instant};

use crate::games::Seat;
use crate::protocol::{Coin, SeatState, Toss};
use crate::ui::boards::paint;
use crate::ui::kit::{Area, Canvas};

const FRAME: Duration = Duration::from_millis(90);
/// How wide the coin looks in each frame; the other face shows while it is negative.
const SPIN: [f32; 13] = [0.6, 0.1, -0.6, -1.0, -0.6, 0.1, 0.6, 1.0, 0.6, 0.1, -0.7, 0.1, 0.7];

const HEADS: [&str; 5] = ["#...#", "#...#", "#####", "#...#", "#...#"];
const TAILS: [&str; 5] = ["#####", "..#..", "..#..", "..#..", "..#.."];
const UNKNOWN: [&str; 5] = [".###.", "#...#", "..##.", ".....", "..#.."];

fn name(seats: &[SeatState], seat: Seat) -> &str {
    seats.get(seat.index()).map_or("", |seat| seat.info.name.as_str())
}

fn side(coin: Coin) -> &'static str {
    if coin == Coin::Heads { "heads" } else { "tails" }
}

/// "It is heads: ann starts"
pub(super) fn result(toss: Toss, seats: &[SeatState]) -> Option<String> {
    let first = name(seats, Seat::FIRST);
    match toss {
        Toss::Calling { .. } => None,
        Toss::Landed { coin, .. } => Some(format!("It is {}: {first} starts", side(coin))),
        Toss::Lot => Some(format!("The lot is drawn: {first} starts")),
    }
}

pub(super) fn draw_call(canvas: &mut Canvas, seats: &[SeatState], caller: Seat, is_yours: bool) {
    let (look, y) = (canvas.look, draw_coin(canvas, None, 1.0));
    let caller = name(seats, caller);
    if !is_yours {
        canvas.centered(y, &format!("{caller} is calling the toss{}", look.pick("…", "...")), look.muted);
        return;
    }
    canvas.centered(y, &format!("Heads or tails, {caller}?"), look.strong);
    let middle = canvas.width() / 2;
    canvas.button(middle - 11, y + 2, "H", "Heads", 'h');
    canvas.button(middle + 2, y + 2, "T", "Tails", 't');
}

pub(super) fn draw_throw(canvas: &mut Canvas, seats: &[SeatState], toss: Toss, thrown: Instant) {
    let look = canvas.look;
    let frame = canvas.animation(thrown, FRAME, SPIN.len() as u32);
    let width = frame.and_then(|frame| SPIN.get(frame as usize)).copied().unwrap_or(1.0);
    let (face, called) = match toss {
        Toss::Landed { caller, call, coin } => {
            // Until the last turn the faces go by the call, so the spin tells nothing.
            let top = if frame.is_some_and(|frame| frame as usize + 1 < SPIN.len()) { call } else { coin };
            let under = if top == Coin::Heads { Coin::Tails } else { Coin::Heads };
            (
                Some(if width < 0.0 { under } else { top }),
                format!("{} calls {}", name(seats, caller), side(call)),
            )
        }
        _ => (None, "Who starts?".to_owned()),
    };
    let y = draw_coin(canvas, face, width.abs());
    canvas.centered(y, &called, look.muted);
    if let Some(result) = result(toss, seats).filter(|_| frame.is_none()) {
        canvas.centered(y + 2, &result, look.title);
    }
}

/// Returns the row for the words under it.
fn draw_coin(canvas: &mut Canvas, face: Option<Coin>, width: f32) -> i32 {
    let look = canvas.look;
    let scale = (canvas.height() / 20).clamp(1, 3);
    let rows = scale * if canvas.height() >= 16 { 9 } else { 7 };
    let group = canvas.area().centered(2 * rows + 1, rows + 4);
    let area = Area { height: rows, ..group };
    let (letter, initial) = match face {
        Some(Coin::Heads) => (HEADS, "H"),
        Some(Coin::Tails) => (TAILS, "T"),
        None => (UNKNOWN, "?"),
    };
    let radius = rows as f32 - 0.5;
    paint(canvas, area, |x, y| {
        let (x, y) = ((x - rows) as f32 / width, (y - rows + 1) as f32);
        let depth = radius - (x * x + y * y).sqrt();
        let [column, row] =
            [x, y].map(|offset| usize::try_from((offset / scale as f32).round() as i32 + 2).ok());
        let stamped =
            row.zip(column).and_then(|(row, column)| letter.get(row)?.as_bytes().get(column)) == Some(&b'#');
        let stamped = stamped && width > 0.5 && !look.ascii;
        match () {
            () if depth < 0.0 => None,
            () if depth < 1.3 * scale as f32 => Some(look.gold.soft),
            () if look.ascii => None,
            () if look.tints => Some(if stamped { look.coin_stamp } else { look.coin }),
            () => stamped.then_some(look.gold.ink),
        }
    });
    if look.ascii && width > 0.5 {
        canvas.text(area.x + rows, area.y + rows / 2, initial, look.gold.ink.bold());
    }
    area.bottom() + 1
}
