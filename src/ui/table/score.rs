//! The score card, and the line that it folds into.

use std::time::{Duration, Instant};

use crate::games::Seat;
use crate::protocol::{SeatKind, SeatState, words};
use crate::ui::boards::{Board, Scene};
use crate::ui::kit::{Area, Canvas, width};

const SHORT_OF_TIME: Duration = Duration::from_secs(10);
/// As long as a new mark or edge flashes, so that one frame ends both.
const SLIDE: Duration = Duration::from_millis(140);
const ROWS_EACH: i32 = 2;

pub(in crate::ui) struct ScoreCard<'a> {
    pub(in crate::ui) seats: &'a [SeatState],
    pub(in crate::ui) board: &'a dyn Board,
    pub(in crate::ui) scene: &'a Scene<'a>,
    /// Round wins needed.
    pub(in crate::ui) to: u8,
    pub(in crate::ui) turn: Option<Seat>,
    pub(in crate::ui) running: Option<(Seat, Instant)>,
    /// Where the marker slides from, and when it set off.
    pub(in crate::ui) passed: Option<(Seat, Instant)>,
}

impl ScoreCard<'_> {
    /// Its frame included.
    pub(in crate::ui) fn rows(&self) -> i32 {
        ROWS_EACH * self.seats.len() as i32 + i32::from(self.board.remark().is_some()) + 2
    }

    fn each_seat(&self) -> impl Iterator<Item = (Seat, &SeatState)> {
        self.seats.iter().enumerate().map(|(index, state)| (Seat::new(index), state))
    }

    pub(in crate::ui) fn draw(&self, canvas: &mut Canvas, area: Area) {
        let (look, mut canvas) = (canvas.look, canvas.panel(area, "Score", false));
        let edge = canvas.width();
        for (seat, state) in self.each_seat() {
            let y = ROWS_EACH * seat.index() as i32;
            let points = self.draw_points(&mut canvas, edge, y, seat);
            let name_end =
                if points < edge { points } else { self.draw_pips(&mut canvas, edge, y, seat, state) };
            let x = self.draw_name(&mut canvas, Area::new(2, y, name_end - 2, 1), seat, state);

            let mut end = self.draw_clock(&mut canvas, edge, y + 1, seat, state);
            if points < edge {
                end = self.draw_pips(&mut canvas, end, y + 1, seat, state);
            }
            let (detail, is_trouble) = detail(state);
            canvas.fitted(x, y + 1, end - x, &detail, if is_trouble { look.bad } else { look.faint });
        }
        if let Some(remark) = self.board.remark() {
            canvas.line(2, ROWS_EACH * self.seats.len() as i32, &remark, look.muted);
        }
        if let Some(seat) = self.turn {
            let y = self.marker_row(&mut canvas, seat);
            canvas.text(0, y, look.glyphs.pointer, self.scene.hue(seat).ink.bold());
        }
    }

    fn marker_row(&self, canvas: &mut Canvas, seat: Seat) -> i32 {
        let row = |seat: Seat| ROWS_EACH * seat.index() as i32;
        let Some((from, since)) = self.passed else { return row(seat) };
        let way = row(seat) - row(from);
        let frames = way.unsigned_abs().saturating_sub(1);
        let frame = canvas.animation(since, SLIDE / frames.max(1), frames);
        frame.map_or(row(seat), |frame| row(from) + way.signum() * (frame as i32 + 1))
    }

    pub(in crate::ui) fn draw_line(&self, canvas: &mut Canvas, line: Area) {
        let look = canvas.look;
        let count = self.seats.len().max(1) as i32;
        let each = ((line.width + 1) / count).min(30);
        let line = line.centered(each * count - 1, 1);
        let roomy = each >= 16;
        // Where only the mover's clock is shown, each of the others lends it a column.
        let timed = self.seats.iter().any(|state| state.time_left.is_some());
        let lent = i32::from(timed && !roomy && self.turn.is_some());
        let mut x = line.x;
        for (seat, state) in self.each_seat() {
            let columns = if self.turn == Some(seat) { each + lent * (count - 1) } else { each - lent };
            let mut part = canvas.within(Area::new(x, line.y, columns - 1, 1));
            x += columns;
            if self.turn == Some(seat) {
                part.text(0, 0, look.glyphs.pointer, self.scene.hue(seat).ink.bold());
            }
            // Figures stay beside the name that they belong to.
            let extras =
                [(state.time_left.is_some(), 6), (self.to > 1, 4), (self.board.points(seat).is_some(), 3)];
            let extras: i32 = extras.iter().filter(|(shows, _)| *shows).map(|(_, columns)| columns).sum();
            let mut end =
                part.width().min(2 + width(&state.info.mark) + width(state.info.name.as_str()) + extras);
            if roomy || self.turn == Some(seat) {
                end = self.draw_clock(&mut part, end, 0, seat, state);
            }
            if roomy && self.to > 1 {
                end = part.right(end, 0, &format!("{}/{}", state.score, self.to), look.muted) - 1;
            }

            end = self.draw_points(&mut part, end, 0, seat);
            self.draw_name(&mut part, Area::new(1, 0, end - 1, 1), seat, state);
        }
    }

    /// Returns the column at which the name starts.
    fn draw_name(&self, canvas: &mut Canvas, area: Area, seat: Seat, state: &SeatState) -> i32 {
        let look = canvas.look;
        let x = canvas.text(area.x, area.y, &state.info.mark, self.scene.hue(seat).ink.bold()) + 1;
        let style = match () {
            () if state.retired || is_away(state) => look.faint,
            () if self.turn == Some(seat) => look.strong,
            () => look.muted,
        };
        if area.right() - x > 1 {
            canvas.fitted(x, area.y, area.right() - x, state.info.name.as_str(), style);
        }
        x
    }

    /// This and the two below draw leftward from `end`, and return the end for whatever comes next.
    fn draw_points(&self, canvas: &mut Canvas, end: i32, y: i32, seat: Seat) -> i32 {
        let Some(points) = self.board.points(seat) else { return end };
        canvas.right(end, y, &points.to_string(), self.scene.hue(seat).ink.bold()) - 1
    }

    fn draw_pips(&self, canvas: &mut Canvas, end: i32, y: i32, seat: Seat, state: &SeatState) -> i32 {
        if self.to == 1 {
            return end;
        }
        let (look, x) = (canvas.look, end - i32::from(self.to));
        canvas.fill(Area::new(x, y, self.to.into(), 1), look.glyphs.ring, look.faint);
        canvas.fill(
            Area::new(x, y, state.score.min(self.to).into(), 1),
            look.glyphs.dot,
            self.scene.hue(seat).ink,
        );
        x - 1
    }

    fn draw_clock(&self, canvas: &mut Canvas, end: i32, y: i32, seat: Seat, state: &SeatState) -> i32 {
        let (look, Some(mut left)) = (canvas.look, state.time_left) else { return end };
        let mut style = look.muted;
        if let Some((_, since)) = self.running.filter(|(running, _)| *running == seat) {
            left = left.saturating_sub(canvas.now.saturating_duration_since(since));
            if !left.is_zero() {
                canvas.wake_at(canvas.now.max(since) + to_next_second(left));
            }
            style = if left <= SHORT_OF_TIME { look.bad.bold().reversed() } else { look.strong };
        }
        canvas.right(end, y, &words::clock(left), style) - 1
    }
}

/// How long until a countdown reads differently.
pub(super) fn to_next_second(left: Duration) -> Duration {
    match left.subsec_nanos() {
        0 => Duration::from_secs(1),
        nanoseconds => Duration::from_nanos(nanoseconds.into()),
    }
}

pub(super) fn is_away(seat: &SeatState) -> bool {
    !seat.present && matches!(seat.info.kind, SeatKind::Member | SeatKind::Guest)
}

/// What is said under a name, and whether it is bad news.
fn detail(seat: &SeatState) -> (String, bool) {
    let about = match (seat.info.kind, seat.rating) {
        _ if seat.retired => return ("out".into(), true),
        _ if is_away(seat) => return ("away".into(), true),
        (SeatKind::Computer(level), _) => level.to_string(),
        (_, Some(rating)) => rating.to_string(),
        (_, None) => String::new(),
    };
    (if seat.bot { format!("bot {about}") } else { about }, false)
}
