//! The marker under the board that shows whose turn it is.

use std::time::{Duration, Instant};

use super::seats::Seats;
use crate::games::Seat;
use crate::ui::prelude::*;

/// As long as a new mark or edge flashes, so that one frame ends both.
const SLIDE: Duration = Duration::from_millis(140);
const SLIDE_FRAMES: u16 = 2;
/// The length of the bar between two names.
const BAR: u16 = 6;

/// The turn has gone from one seat to another.
#[derive(Clone, Copy)]
pub(in crate::ui) struct TurnPassed {
    pub(in crate::ui) from: Seat,
    pub(in crate::ui) at: Instant,
}

/// `ann ━━━━━━────── bob`: a bar in the mover's colour that slides to their name. The names keep it from being taken
/// for a timer. With more players, the bar lies behind the mover's name.
pub(in crate::ui) struct TurnMarker<'a> {
    pub(in crate::ui) seats: &'a Seats<'a>,
    pub(in crate::ui) passed: Option<TurnPassed>,
}

impl TurnMarker<'_> {
    /// A player's name, cut to fit `place`, with a space on each side.
    fn name(&self, seat: Seat, place: Rect, look: Look) -> Line<'_> {
        let scene = self.seats.scene;
        let style =
            if self.seats.turn == Some(seat) { scene.hue(seat).ink.bold() } else { scene.hue(seat).ink };
        let mut name = ellipsize(Span::styled(scene.name(seat), style), place.width.saturating_sub(2), look);
        name.spans.insert(0, " ".into());
        name.push_span(" ");
        name
    }

    fn render_track(&self, track: Rect, turn: Seat, order: &[Seat], buf: &mut Buffer, ui: &mut Ui) {
        let glyphs = ui.look.glyphs;
        let width = track.width / order.len().max(1) as u16;
        let start = |seat| width * order.iter().position(|it| *it == seat).unwrap_or(0) as u16;
        let sliding = self.passed.and_then(|TurnPassed { from, at }| {
            let done = ui.animation(at, SLIDE / SLIDE_FRAMES.into(), SLIDE_FRAMES)? + 1;
            Some((start(from) * (SLIDE_FRAMES + 1 - done) + start(turn) * done) / (SLIDE_FRAMES + 1))
        });
        let bar = Rect { x: track.x + sliding.unwrap_or(start(turn)), width, ..track };
        Fill::new(glyphs.line.horizontal).style(ui.look.border).render(track, buf);
        Fill::new(glyphs.heavy_line.horizontal).style(self.seats.scene.hue(turn).ink).render(bar, buf);
    }
}

impl StatefulWidget for TurnMarker<'_> {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let Some(turn) = self.seats.turn.filter(|_| !area.is_empty()) else { return };
        let look = ui.look;
        let order: Vec<_> = self.seats.in_order().map(|(seat, _)| seat).collect();
        if let [near, far] = order[..] {
            let [left, track, right] =
                Layout::horizontal([Constraint::Fill(1), Length(2 * BAR), Constraint::Fill(1)]).areas(area);
            self.render_track(track, turn, &order, buf, ui);
            self.name(near, left, look).right_aligned().render(left, buf);
            return self.name(far, right, look).render(right, buf);
        }
        let count = order.len().max(1) as u16;
        let track = area.centered_horizontally(Length(count * (area.width / count).min(16)));
        self.render_track(track, turn, &order, buf, ui);
        let places = Layout::horizontal(order.iter().map(|_| track.width / count)).split(track);
        for (seat, place) in order.iter().zip(places.iter()) {
            let name = self.name(*seat, place.inner(Margin::new(1, 0)), look);
            let place = place.centered_horizontally(Length(name.columns()));
            name.render(place, buf);
        }
    }
}
