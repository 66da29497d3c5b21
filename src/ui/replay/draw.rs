//! The replay's screen.

use super::{MOVE_ZONE, ReplayPage, graph};
use crate::games::{Seat, Status, View};
use crate::protocol::{Reason, SeatState, words};
use crate::ui::boards::{self, Board, Scene};
use crate::ui::kit::{Area, Canvas, Target};
use crate::ui::look::Look;
use crate::ui::table::layout::{Layout, Panels};
use crate::ui::table::score::ScoreCard;
use crate::ui::table::status::{self, Line};
use crate::ui::table::{header, moves};

impl ReplayPage {
    pub(super) fn draw_replay(&self, canvas: &mut Canvas) {
        let Some((last, view)) = &self.views else { return };
        let (look, summary, board, cast) =
            (canvas.look, &self.replay.summary, boards::of(view), self.replay.cast());
        let step = self.review().and_then(|review| review.steps.get(self.shown.checked_sub(1)?));
        let seats = self.seats(view);
        let scene = Scene {
            cast: &cast,
            hues: board.hues(&cast, look),
            score: std::array::from_fn(|seat| seats.get(seat).map_or(0, |seat| seat.score)),
            cursor: None,
            active: false,
            advice: step.and_then(|step| step.better),
            moved: self.moved,
            covered: false,
        };
        let (to, turn) = (summary.terms.to, view.status().turn());
        let card = ScoreCard { seats: &seats, board, scene: &scene, to, turn, running: None, passed: None };

        let layout = Layout::new(canvas.area(), board, 3);
        let kind = if self.review().is_some() { "review" } else { "replay" };
        header::draw(
            canvas,
            &summary.terms,
            self.round + 1,
            &[&[format!("{kind} {}", summary.id), kind.to_owned()]],
        );
        board.draw(&mut canvas.within(layout.board), &scene);
        match (layout.panels, self.review()) {
            (Panels::Beside(side), review) => {
                let rows = if review.is_some() { (side.height / 2).clamp(10, 18) } else { card.rows() };
                let (top, rest) = side.split_top(rows);
                match review {
                    Some(review) => graph::draw_panel(canvas, top, review, self.shown, board, &scene),
                    None => card.draw(canvas, top),
                }
                self.draw_moves(canvas, rest, boards::of(last), &scene);
            }
            (Panels::Folded { line, spare }, Some(review)) if spare.is_empty() => {
                graph::draw_line(&mut canvas.within(line), review, self.shown, &scene);
            }
            (Panels::Folded { line, spare }, review) => {
                card.draw_line(canvas, line);
                match review {
                    Some(review) => graph::draw_panel(canvas, spare, review, self.shown, board, &scene),
                    None => self.draw_moves(canvas, spare, boards::of(last), &scene),
                }
            }
        }

        let (headline, detail) = self.captions(look, view, &scene, &layout);
        status::draw(canvas, &layout, &headline, detail.as_ref());
    }

    /// The seats as they stood at the position on show.
    fn seats(&self, view: &View) -> Vec<SeatState> {
        let earlier = self.replay.rounds.iter().take(self.round);
        let mut results: Vec<_> = earlier.map(|round| round.view_after(usize::MAX, None).status()).collect();
        results.push(view.status());
        let seats = self.replay.summary.seats.iter().enumerate().map(|(index, info)| SeatState {
            info: info.clone(),
            bot: false,
            rating: None,
            score: results.iter().filter(|result| **result == Status::Won(Seat::new(index))).count() as u8,
            tally: 0,
            time_left: None,
            present: true,
            retired: false,
        });
        seats.collect()
    }

    fn draw_moves(&self, canvas: &mut Canvas, area: Area, whole_round: &dyn Board, scene: &Scene) {
        if area.height < 3 {
            return;
        }
        let (look, mut list) = (canvas.look, canvas.panel(area, "Moves", false));
        let (rows, length) = (list.height() as usize, self.length());
        let first = self.shown.saturating_sub(rows / 2 + 1).min(length.saturating_sub(rows));
        let listed = first..length.min(first + rows);
        let current = self.shown.wrapping_sub(1);
        let entries = list.area().split_left(list.width() - 2, 0).0;
        moves::draw(&mut list.within(entries), whole_round, scene, listed.clone(), current);
        for (y, index) in (0..).zip(listed) {
            match self.review() {
                Some(review) if review.losing_move == Some(index) => {
                    list.right(list.width(), y, "??", look.bad.bold())
                }
                Some(review) if review.steps.get(index).is_some_and(|step| step.better.is_some()) => {
                    list.right(list.width(), y, "?", look.gold.ink)
                }
                _ => 0,
            };
            list.hot(list.area().row(y), Target::new(MOVE_ZONE, index + 1));
            if index == current {
                list.tint(list.area().row(y), look.hover);
            }
        }
    }

    fn captions(&self, look: &Look, view: &View, scene: &Scene, layout: &Layout) -> (Line, Option<Line>) {
        let is_folded = matches!(layout.panels, Panels::Folded { .. });
        let (summary, length) = (&self.replay.summary, self.length());
        let index = self.shown.checked_sub(1);
        let step = self.review().zip(index).and_then(|(review, index)| review.steps.get(index));
        let is_losing = index.is_some() && self.review().is_some_and(|review| review.losing_move == index);
        let at = format!("Move {} of {length}", self.shown);
        let headline = match (step, view.last_move(scene.cast)) {
            (Some(step), _) if is_losing => {
                (format!("{at}: {} was the losing move", step.played), look.bad.bold())
            }
            (Some(step), _) if is_folded => {
                (format!("{at}: {}", graph::standing(step, boards::of(view), scene)), look.strong)
            }
            (_, Some(sentence)) if !is_folded => (format!("{at}: {sentence}"), look.strong),
            _ if self.shown == 0 => (format!("The start of {}", words::count(length, "move")), look.strong),
            _ => (at, look.strong),
        };

        let is_the_end = self.shown == length && self.round + 1 == self.replay.rounds.len();
        let ending = || {
            let outcome = is_the_end.then(|| words::outcome(&summary.seats, &summary.outcome));
            let played_out = summary.outcome.reason == Reason::Played;
            let round = view.ending(scene.cast).filter(|_| played_out || !is_the_end);
            round.or(outcome).map(|text| (text, look.title))
        };
        let whole =
            step.and_then(|step| step.comment.clone()).filter(|text| status::has_room_for(layout, text));
        let brief = || Some(format!("Better was {}.", step?.better?));
        let comment = whole.or_else(brief).map(|text| (text, look.gold.ink));
        let waiting = self
            .awaits_review
            .then(|| (format!("Going over the moves{}", look.pick("…", "...")), look.muted));
        (headline, waiting.or(comment).or_else(ending))
    }
}
