//! Puts the widgets of a replay together.

use super::graph::{self, Graph};
use super::{MOVE_ZONE, ReplayPage, reviewing};
use crate::games::{Seat, Status, Step, View};
use crate::protocol::{Reason, SeatState, words};
use crate::ui::boards::{self, BoardView, Scene};
use crate::ui::prelude::*;
use crate::ui::table::header::Header;
use crate::ui::table::layout::{Emphasis, Panels, TableLayout};
use crate::ui::table::moves::MoveList;
use crate::ui::table::seats::{SeatLine, Seats};
use crate::ui::table::status::StatusLines;
use crate::ui::table::turn_marker::TurnMarker;
use crate::ui::widgets::panel_rows;

impl StatefulWidget for &mut ReplayPage {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let Some(views) = &self.views else { return };
        let look = ui.look;
        let summary = &self.replay.summary;
        let review = self.review();
        let view = &views.shown;
        let board = boards::of(&views.shown);
        let cast = self.replay.cast();
        let states = self.seats(&views.shown);
        let advice = self.step_shown().and_then(|step| step.better);
        let scene = &Scene {
            advice,
            overlay: self.shows_overlay,
            moved: self.moved,
            ..Scene::still(board, &cast, &states, look)
        };
        let terms = &summary.terms;
        let turn = view.status().turn();
        let seats = &Seats { seats: &states, terms, board, scene, near: self.viewer, turn, running: None };
        let graph = review.map(|review| Graph { review, shown: self.shown, board, scene });
        let comment = self.step_shown().and_then(|step| step.comment.as_deref());
        let verdict = self.reviewed.as_ref().filter(|_| self.shows_verdict).map(|it| it.verdict().join(" "));
        let verdict = verdict.map(|verdict| wrapped(verdict).style(look.strong));

        let layout =
            TableLayout::new(area, board, if review.is_some() { Emphasis::Panels } else { Emphasis::Board });
        let kind = if review.is_some() { "review" } else { "replay" };
        let asides = vec![vec![format!("{kind} {}", summary.id), kind.to_owned()]];
        Header { terms, round: self.round + 1, asides, essential: Vec::new() }.render(layout.header, buf, ui);
        BoardView { board, scene }.render(layout.board, buf, ui);
        TurnMarker { seats, passed: None }.render(layout.turn_marker, buf, ui);

        let moves = match (layout.panels, graph) {
            (Panels::Beside(side), None) => seats.render_cards(side, buf, ui),
            (Panels::Beside(mut side), Some(graph)) => {
                if let Some(verdict) = &verdict {
                    let top;
                    [top, side] =
                        Layout::vertical([Length(panel_rows(verdict, side.width)), Min(0)]).areas(side);
                    verdict.render(panel("Verdict", true, look).surround(top, buf), buf);
                }
                let text = comment.map(|comment| wrapped(comment).style(look.gold.ink));
                let text_rows = text.as_ref().map_or(0, |text| panel_rows(text, side.width)).min(side.height);
                let graph_rows = ((side.height * 2 / 5) | 1).clamp(7, 15);
                let graph_rows = if graph_rows + text_rows <= side.height { graph_rows } else { 1 };
                let [top, middle, bottom] =
                    Layout::vertical([Length(graph_rows), Min(0), Length(text_rows)]).areas(side);
                graph.render(top, buf, ui);
                if let Some(text) = text {
                    text.render(panel("Comment", false, look).surround(bottom, buf), buf);
                }
                middle
            }
            (Panels::Folded { seats: line, spare }, Some(graph)) if spare.is_empty() => {
                graph.render(line, buf, ui);
                spare
            }
            (Panels::Folded { seats: line, spare }, graph) => {
                SeatLine(seats).render(line, buf, ui);
                match graph {
                    Some(graph) => {
                        graph.render(spare, buf, ui);
                        Rect::ZERO
                    }
                    None => spare,
                }
            }
        };
        let length = self.length();
        let shown = self.shown;
        let zone = Some(MOVE_ZONE);
        MoveList { board: boards::of(&views.at_the_end), scene, length, shown, review, zone }
            .render(moves, buf, ui);

        let is_folded = matches!(layout.panels, Panels::Folded { .. });
        let whole = comment.filter(|text| StatusLines::has_room_for(text, &layout)).map(str::to_owned);
        let idea = || Some(format!("The idea: {}.", self.step_shown()?.idea?.name()));
        let comment =
            whole.or_else(|| Some(format!("Better was {}.", advice?))).or_else(idea).filter(|_| is_folded);
        let detail = match comment {
            _ if self.reviewing.is_some() => {
                self.reviewing.map(|percent| Span::styled(reviewing(percent), look.muted))
            }
            Some(comment) => Some(Span::styled(comment, look.gold.ink)),
            None if self.shows_overlay => Some(Span::styled(board.overlay_summary(scene.cast), look.accent)),
            None => self.ending(view, scene).map(|ending| Span::styled(ending, look.notable)),
        };
        StatusLines { headline: self.headline(view, scene, is_folded, look), detail, stage: layout.stage }
            .render(layout.status, buf);
        if let Some(verdict) = verdict.filter(|_| is_folded) {
            // It takes the place of the status, and as many rows above that as it needs.
            let needed = wrapped_rows(&verdict, area.width).max(layout.status.height);
            let [_, over] = Layout::vertical([Min(0), Length(needed)])
                .areas(Rect { height: layout.status.bottom().saturating_sub(area.y), ..area });
            Clear.render(over, buf);
            verdict.centered().style(look.strong.patch(look.raised)).render(over, buf);
        }
    }
}

impl ReplayPage {
    /// The review's opinion of the last move on the board.
    fn step_shown(&self) -> Option<&Step> {
        self.review()?.steps.get(self.shown.checked_sub(1)?)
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
            retired: false,
        });
        seats.collect()
    }

    fn headline(&self, view: &View, scene: &Scene, is_folded: bool, look: Look) -> Span<'static> {
        let at = format!("Move {} of {}", self.shown, self.length());
        let is_losing =
            self.review().and_then(|review| review.losing_move).is_some_and(|index| index + 1 == self.shown);
        let text = match (self.step_shown(), view.last_move(scene.cast)) {
            (Some(step), _) if is_losing => {
                return Span::styled(format!("{at}: {} was the losing move", step.played), look.bad.bold());
            }
            (Some(step), _) if is_folded => {
                format!("{at}: {}", graph::standing(step, boards::of(view), scene))
            }
            (_, Some(sentence)) if !is_folded => format!("{at}: {sentence}"),
            _ if self.shown == 0 => format!("The start of {}", words::count(self.length(), "move")),
            _ => at,
        };
        Span::styled(text, look.strong)
    }

    fn ending(&self, view: &View, scene: &Scene) -> Option<String> {
        let summary = &self.replay.summary;
        let is_the_end = self.shown == self.length() && self.round + 1 == self.replay.rounds.len();
        let round =
            view.ending(scene.cast).filter(|_| summary.outcome.reason == Reason::Played || !is_the_end);
        round.or_else(|| is_the_end.then(|| words::outcome(&summary.seats, &summary.outcome)))
    }
}
