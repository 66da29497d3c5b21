//! What a review puts into the layout that it shares with puzzles and the analysis board.

use super::graph::Graph;
use super::{MOVE_ZONE, ReplayPage, Views};
use crate::games::{Seat, Step, View};
use crate::protocol::Reviewed;
use crate::ui::boards::{self, BoardView, Scene};
use crate::ui::prelude::*;
use crate::ui::study::layout::StudyLayout;
use crate::ui::table::moves::MoveList;

impl ReplayPage {
    pub(super) fn render_review(
        &self,
        reviewed: &Reviewed,
        views: &Views,
        area: Rect,
        buf: &mut Buffer,
        ui: &mut Ui,
    ) {
        let look = ui.look;
        let review = &reviewed.review;
        let (view, end) = match &self.punishment {
            Some(punishment) => (&punishment.view, &punishment.end),
            None => (&views.shown, &views.at_the_end),
        };
        let board = boards::of(view);
        let cast = self.replay.cast();
        let step = self.step_shown();
        let scene = &Scene {
            advice: step.and_then(|step| step.better).filter(|_| self.punishment.is_none()),
            highlights: step.and_then(|step| step.explanation.as_ref()).map_or(&[], |it| &it.highlights),
            overlay: self.shows_overlay,
            moved: self.moved,
            ..Scene::still(board, &cast, &[], look)
        };
        let moves = MoveList {
            board: boards::of(end),
            scene,
            length: end.move_count(),
            played: self.punishment.as_ref().map_or(end.move_count(), |punishment| punishment.first),
            shown: view.move_count(),
            review: Some(review).filter(|_| self.punishment.is_none()),
            zone: Some(MOVE_ZONE),
        };
        let layout = StudyLayout {
            board: BoardView { board, scene },
            moves,
            comment: self.comment(reviewed, view, look),
            status: Span::styled(self.score(view, scene), look.strong),
            notice: self.shows_overlay.then(|| Span::styled(board.overlay_summary(&cast) + ".", look.accent)),
            has_graph: review.steps.iter().any(|step| !step.unclear),
        };
        let areas = layout.render(area, buf, ui);
        self.render_header("review", areas.header, buf, ui);
        if !areas.graph.is_empty() {
            let upper = reviewed.you.unwrap_or(Seat::FIRST);
            Graph { review, upper, shown: self.shown, board, scene }.render(areas.graph, buf, ui);
        }
    }

    /// "Move 12 of 24 · ann 3, bob 2"
    fn score(&self, view: &View, scene: &Scene) -> String {
        let at = match &self.punishment {
            Some(_) => format!("Best play after move {}", self.shown),
            None => format!("Move {} of {}", self.shown, self.length()),
        };
        let points = |seat| Some(format!("{} {}", scene.name(seat), boards::of(view).points(seat)?));
        match points(self.viewer).zip(points(self.viewer.other())) {
            Some((near, far)) => format!("{at}. Score: {near}, {far}"),
            None => at,
        }
    }

    fn comment(&self, reviewed: &Reviewed, view: &View, look: Look) -> Vec<Span<'static>> {
        let players = reviewed.players();
        let mut verdict = reviewed.verdict().into_iter().filter(|_| self.shows_verdict);
        let Some(step) = self.step_shown() else {
            return vec![Span::styled("The start. Press Right to step through the moves.", look.strong)];
        };
        let headline = match (&self.punishment, verdict.next()) {
            (Some(_), _) => Span::styled("The board shows how it could go on.", look.notable),
            (None, Some(verdict)) if self.is_verdict_about_shown_move(reviewed) => {
                Span::styled(verdict, look.strong)
            }
            (None, Some(verdict)) => Span::styled(format!("{verdict} {}", self.name_move(step)), look.strong),
            (None, None) if step.is_mistake() => Span::styled(self.name_move(step), look.bad.bold()),
            (None, None) => Span::styled(self.name_move(step), look.strong),
        };
        let standing = match view.ending(&players).filter(|_| self.punishment.is_some()) {
            Some(ending) => ending,
            None => reviewed.review.standing(self.shown - 1, &players),
        };

        let mut comment = vec![headline];
        comment.extend(step.comment.clone().map(|text| Span::styled(text, look.text)));
        comment
            .extend(step.theme().map(|theme| Span::styled(format!("Theme: {}.", theme.title), look.accent)));
        if !self.shows_verdict || self.punishment.is_some() {
            comment.push(Span::styled(standing + ".", look.muted));
        }
        comment.extend(verdict.map(|text| Span::styled(text, look.muted)));
        comment
    }

    fn is_verdict_about_shown_move(&self, reviewed: &Reviewed) -> bool {
        !self.step_shown().is_some_and(Step::is_mistake)
            || reviewed.review.blamed_move().is_some_and(|index| index + 1 == self.shown)
    }

    fn name_move(&self, step: &Step) -> String {
        let name = self.replay.summary.seats.get(step.seat.index()).map_or("", |seat| seat.name.as_str());
        let kind = if step.is_mistake() { ", a mistake" } else { "" };
        format!("Move {}: {name} played {}{kind}.", self.shown, step.played)
    }
}
