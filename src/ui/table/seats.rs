//! Who plays: a card for each side, and the line that the cards fold into.

use std::time::Instant;

use super::clock::ClockFace;
use crate::games::{GameKind, Seat};
use crate::protocol::{Clock, SeatKind, SeatState, Terms};
use crate::ui::boards::{Board, Scene};
use crate::ui::prelude::*;

/// A column of panels this tall has room for large clocks.
const TALL: u16 = 30;

/// Their player has left the table or lost the connection.
pub(super) fn is_absent(seat: &SeatState) -> bool {
    !seat.present && matches!(seat.info.kind, SeatKind::Member | SeatKind::Guest)
}

/// What the widgets of this module show.
pub(in crate::ui) struct Seats<'a> {
    pub(in crate::ui) seats: &'a [SeatState],
    pub(in crate::ui) terms: &'a Terms,
    pub(in crate::ui) board: &'a dyn Board,
    pub(in crate::ui) scene: &'a Scene<'a>,
    /// The viewer's own seat: its card is the lower one, and it comes first in a row.
    pub(in crate::ui) near: Seat,
    pub(in crate::ui) turn: Option<Seat>,
    pub(in crate::ui) running: Option<(Seat, Instant)>,
}

impl Seats<'_> {
    pub(super) fn in_order(&self) -> impl Iterator<Item = (Seat, &SeatState)> {
        let all = self.seats.iter().enumerate().map(|(index, state)| (Seat::new(index), state));
        all.cycle().skip(self.near.index()).take(self.seats.len())
    }

    fn is_timed(&self) -> bool {
        self.seats.iter().any(|state| state.time_left.is_some())
    }

    fn clock(&self, seat: Seat, state: &SeatState, ui: &mut Ui) -> Option<ClockFace> {
        let since = self.running.filter(|(running, _)| *running == seat).map(|(_, since)| since);
        Some(ClockFace::new(state.time_left?, since, self.scene.hue(seat), ui))
    }

    /// The text, after a pointer if the seat is to move.
    fn pointer(&self, seat: Seat, text: &str, look: Look) -> Span<'static> {
        let pointer = if self.turn == Some(seat) { look.glyphs.pointer } else { " " };
        Span::styled(format!("{pointer}{text}"), self.scene.hue(seat).ink.bold())
    }

    /// The pointer, the mark and the name.
    fn name<'a>(&self, seat: Seat, state: &'a SeatState, look: Look) -> Line<'a> {
        let hue = self.scene.hue(seat);
        let style = match self.turn == Some(seat) {
            _ if state.retired || is_absent(state) => look.faint,
            true => hue.ink.bold(),
            false => hue.ink,
        };
        let mark = if self.board.shows_marks() { self.scene.mark(seat) } else { "" };
        self.pointer(seat, &format!("{mark} "), look) + Span::styled(state.info.name.as_str(), style)
    }

    fn points(&self, seat: Seat) -> Span<'static> {
        let points = self.board.points(seat).map_or(String::new(), |points| format!(" {points}"));
        Span::styled(points, self.scene.hue(seat).ink.bold())
    }

    /// A pip for each round that is needed to win.
    fn rounds(&self, seat: Seat, state: &SeatState, look: Look) -> Line<'static> {
        let needed = if self.terms.to > 1 { self.terms.to } else { 0 };
        let won =
            Span::styled(look.glyphs.dot.repeat(state.score.min(needed).into()), self.scene.hue(seat).ink);
        won + Span::styled(look.glyphs.ring.repeat(needed.saturating_sub(state.score).into()), look.faint)
    }

    /// Renders the opponents' card at the top of `area` and the viewer's at the bottom. Returns what is between.
    pub(in crate::ui) fn render_cards(&self, area: Rect, buf: &mut Buffer, ui: &mut Ui) -> Rect {
        let large_clock = self.is_timed() && self.seats.len() == 2 && area.height >= TALL && !ui.look.ascii;
        let all: Vec<_> = self.in_order().collect();
        let (near, far) = all.split_at(all.len().min(1));
        let [far, near] = [far, near].map(|shown| SeatCard { seats: self, shown, large_clock });
        let [top, between, bottom] =
            Layout::vertical([Length(far.height()), Min(0), Length(near.height())]).areas(area);
        ui.part(Part::Card { is_near: false }, top, |ui| far.render(top, buf, ui));
        ui.part(Part::Card { is_near: true }, bottom, |ui| near.render(bottom, buf, ui));
        between
    }
}

struct SeatCard<'a> {
    seats: &'a Seats<'a>,
    shown: &'a [(Seat, &'a SeatState)],
    large_clock: bool,
}

impl SeatCard<'_> {
    /// Of the name, the large clock and the gauge.
    fn rows_of_each(&self) -> [u16; 3] {
        let has_gauge = self.seats.is_timed() || self.seats.terms.to > 1;
        [1, if self.large_clock { ClockFace::LARGE_ROWS } else { 0 }, has_gauge.into()]
    }

    fn height(&self) -> u16 {
        self.rows_of_each().iter().sum::<u16>() * self.shown.len() as u16 + 2
    }

    fn render_seat(&self, area: Rect, buf: &mut Buffer, (seat, state): (Seat, &SeatState), ui: &mut Ui) {
        let look = ui.look;
        let seats = self.seats;
        let [top, large, bottom] = Layout::vertical(self.rows_of_each()).areas(area);
        let points = seats.points(seat);
        let tag = tag(state, seats.terms.game, look);
        let room = top.width.saturating_sub(points.columns() + tag.columns());
        let mut name = ellipsize(seats.name(seat, state, look), room, look);
        name.push_span(tag);
        name.render(top, buf);
        points.into_right_aligned_line().render(top, buf);

        let mut rounds = seats.rounds(seat, state, look);
        if rounds.columns() > 0 {
            rounds.spans.insert(0, " ".into());
        }
        let Some(clock) = seats.clock(seat, state, ui) else {
            return rounds.render(bottom, buf);
        };
        clock.large(large, buf);
        let time = if self.large_clock { Span::default() } else { clock.plain() };
        let [gauge, digits] = Layout::horizontal([Min(0), Length(time.columns())]).spacing(1).areas(bottom);
        clock.gauge(seats.terms.clock.map(Clock::initial).unwrap_or_default(), rounds).render(gauge, buf);
        time.render(digits, buf);
    }
}

impl StatefulWidget for SeatCard<'_> {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let mut block = panel("", false, ui.look).padding(Padding::right(1));
        if let Some((seat, _)) = self.shown.iter().find(|(seat, _)| self.seats.turn == Some(*seat)) {
            block = block.border_style(self.seats.scene.hue(*seat).soft);
        }
        let each = self.rows_of_each().iter().sum::<u16>();
        let areas = Layout::vertical(self.shown.iter().map(|_| each)).split(block.surround(area, buf));
        for (seat, area) in self.shown.iter().zip(areas.iter()) {
            self.render_seat(*area, buf, *seat, ui);
        }
    }
}

/// What follows a name on a card.
fn tag(seat: &SeatState, game: GameKind, look: Look) -> Span<'static> {
    let about = match (seat.info.kind, seat.rating) {
        _ if seat.retired => return Span::styled(" out", look.bad),
        _ if is_absent(seat) => return Span::styled(" not here", look.bad),
        (SeatKind::Computer(level), _) => format!(" level {}", game.level_number(level)),
        (SeatKind::Guest, _) if !seat.info.name.is_guest() => " guest".to_owned(),
        (_, Some(rating)) => format!(" {rating}"),
        (_, None) => String::new(),
    };
    Span::styled(if seat.bot { format!(" bot{about}") } else { about }, look.faint)
}

/// All the seats in one row.
pub(in crate::ui) struct SeatLine<'a>(pub(in crate::ui) &'a Seats<'a>);

impl StatefulWidget for SeatLine<'_> {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let Self(seats) = self;
        let look = ui.look;
        let count = seats.seats.len().max(1) as u16;
        let each = (area.width + 1) / count;
        let roomy = each >= 16;
        let parts: Vec<_> = seats
            .in_order()
            .map(|(seat, state)| {
                let mut figures = Line::from(seats.points(seat));
                if roomy && seats.terms.to > 1 {
                    figures
                        .push_span(Span::styled(format!(" {}/{}", state.score, seats.terms.to), look.muted));
                }
                if let Some(clock) =
                    seats.clock(seat, state, ui).filter(|_| roomy || seats.turn == Some(seat))
                {
                    figures.extend([" ".into(), clock.bracketed()]);
                }
                // Where only the mover's clock is shown, the others' names make way for it.
                let share = if seats.is_timed() && !roomy { 0 } else { each.saturating_sub(1) };
                let mut name = seats.name(seat, state, look);
                match share.saturating_sub(figures.columns()) {
                    room @ 6.. => name = ellipsize(name, room, look),
                    _ => name = seats.pointer(seat, seats.scene.mark(seat), look).into(),
                }
                name.extend(figures);
                name
            })
            .collect();
        let areas = Layout::horizontal(parts.iter().map(Measure::columns))
            .flex(Flex::SpaceBetween)
            .split(area.centered_horizontally(Length(60)));
        parts.iter().zip(areas.iter()).for_each(|(part, area)| part.render(*area, buf));
    }
}
