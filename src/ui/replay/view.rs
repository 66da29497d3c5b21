//! Puts the widgets of a replay together.

use super::{MOVE_ZONE, ReplayPage, Views, reviewing};
use crate::games::{Seat, Status, View};
use crate::protocol::{Reason, SeatState, words};
use crate::ui::boards::{self, BoardView, Scene};
use crate::ui::prelude::*;
use crate::ui::table::header::Header;
use crate::ui::table::layout::{Emphasis, Panels, TableLayout};
use crate::ui::table::moves::MoveList;
use crate::ui::table::seats::{SeatLine, Seats};
use crate::ui::table::status::StatusLines;
use crate::ui::table::turn_marker::TurnMarker;

impl StatefulWidget for &mut ReplayPage {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        match (&self.views, self.reviewed()) {
            (Some(views), Some(reviewed)) => self.render_review(reviewed, views, area, buf, ui),
            (Some(views), None) => self.render_replay(views, area, buf, ui),
            (None, _) => {}
        }
    }
}

impl ReplayPage {
    fn render_replay(&self, views: &Views, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let look = ui.look;
        let view = &views.shown;
        let board = boards::of(view);
        let cast = self.replay.cast();
        let states = self.seats(view);
        let scene = &Scene {
            overlay: self.shows_overlay,
            moved: self.moved,
            ..Scene::still(board, &cast, &states, look)
        };
        let terms = &self.replay.summary.terms;
        let turn = view.status().turn();
        let seats = &Seats { seats: &states, terms, board, scene, near: self.viewer, turn, running: None };

        let layout = TableLayout::new(area, board, Emphasis::Board);
        self.render_header("replay", layout.header, buf, ui);
        BoardView { board, scene }.render(layout.board, buf, ui);
        TurnMarker { seats, passed: None }.render(layout.turn_marker, buf, ui);
        let list = match layout.panels {
            Panels::Beside(side) => seats.render_cards(side, buf, ui),
            Panels::Folded { seats: line, spare } => {
                SeatLine(seats).render(line, buf, ui);
                spare
            }
        };
        let length = self.length();
        let at_the_end = boards::of(&views.at_the_end);
        let zone = Some(MOVE_ZONE);
        MoveList { board: at_the_end, scene, length, played: length, shown: self.shown, review: None, zone }
            .render(list, buf, ui);

        let at = format!("Move {} of {length}", self.shown);
        let headline = match view.last_move(&cast) {
            Some(sentence) if matches!(layout.panels, Panels::Beside(_)) => format!("{at}: {sentence}"),
            Some(_) => at,
            None => format!("The start of {}", words::count(length, "move")),
        };
        let detail = match self.reviewing {
            Some(percent) => Some(Span::styled(reviewing(percent), look.muted)),
            None if self.shows_overlay => Some(Span::styled(board.overlay_summary(&cast), look.accent)),
            None => self.ending(view, scene).map(|ending| Span::styled(ending, look.notable)),
        };
        StatusLines { headline: Span::styled(headline, look.strong), detail, stage: layout.stage }
            .render(layout.status, buf);
    }

    /// `kind` is "replay" or "review".
    pub(super) fn render_header(&self, kind: &str, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let summary = &self.replay.summary;
        let asides = vec![vec![format!("{kind} {}", summary.id), kind.to_owned()]];
        Header { terms: &summary.terms, round: self.round + 1, asides, essential: Vec::new() }
            .render(area, buf, ui);
    }

    /// The seats as they stood at the position on show.
    fn seats(&self, view: &View) -> Vec<SeatState> {
        let results = || self.results.iter().copied().take(self.round).chain([view.status()]);
        let seats = self.replay.summary.seats.iter().enumerate().map(|(index, info)| SeatState {
            info: info.clone(),
            bot: false,
            rating: None,
            score: results().filter(|result| *result == Status::Won(Seat::new(index))).count() as u8,
            tally: 0,
            time_left: None,
            present: true,
            is_cut_off: false,
            retired: false,
        });
        seats.collect()
    }

    fn ending(&self, view: &View, scene: &Scene) -> Option<String> {
        let summary = &self.replay.summary;
        let is_the_end = self.shown == self.length() && self.round + 1 == self.replay.rounds.len();
        let round =
            view.ending(scene.cast).filter(|_| summary.outcome.reason == Reason::Played || !is_the_end);
        round.or_else(|| is_the_end.then(|| words::outcome(&summary.terms, &summary.seats, &summary.outcome)))
    }
}
