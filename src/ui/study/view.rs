//! The board, and beside or under it what there is to say.

use ratatui::layout::Size;

use super::StudyPage;
use crate::games::{PlayerNames, Seat};
use crate::learning::{AttemptStatus, Exploration};
use crate::protocol::{Problem, ProblemSource, Study, level_after, words};
use crate::ui::boards::{self, BoardView, Scene};
use crate::ui::prelude::*;
use crate::ui::table::layout::{Emphasis, Panels, TableLayout};
use crate::ui::table::status::StatusLines;
use crate::ui::widgets::panel_rows;

/// What the page says, most pressing first.
struct Words {
    /// The goal, the verdict or whose turn it is.
    headline: Span<'static>,
    paragraphs: Vec<Span<'static>>,
}

impl StatefulWidget for &mut StudyPage {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let look = ui.look;
        let board = boards::of(&self.view);
        let (cast, Words { headline, paragraphs }) = match &self.study {
            Study::Problem(problem) => (problem.attempt.exercise.cast(), self.problem_words(problem, look)),
            Study::Board(it) => (it.cast(), self.board_words(it, look)),
        };
        let opinion = self.advice.as_ref().and_then(|advice| advice.opinion.as_ref());
        // Where every move will do, only the best is marked.
        let opinion = opinion.filter(|opinion| opinion.keeping.len() < self.view.legal().len());
        let keeping = opinion.map_or(&[][..], |opinion| &opinion.keeping);
        let scene = &Scene {
            cursor: self.takes_moves().then_some(self.board_input.cursor()),
            active: self.playing.is_none(),
            advice: self.advice.as_ref().map(|advice| advice.play).filter(|_| keeping.is_empty()),
            also_advised: keeping,
            overlay: self.shows_overlay,
            moved: self.moved,
            ..Scene::still(board, &cast, &[], look)
        };
        let complaint = self.complaint.clone().map(|complaint| Span::styled(complaint, look.bad));
        let chains = (self.shows_overlay && self.view.game().overlay().is_some())
            .then(|| Span::styled(board.overlay_summary(&cast) + ".", look.accent));

        let layout = TableLayout::new(area, board, Emphasis::Panels);
        self.render_header(layout.header, buf, &cast, scene, look);
        if let Panels::Beside(side) = layout.panels {
            BoardView { board, scene }.render(layout.board, buf, ui);
            let lines = paragraphs.into_iter().flat_map(|text| [Line::default(), text.into()]);
            let text = wrapped(Text::from_iter([headline.into()].into_iter().chain(lines)));
            let place = side.centered_vertically(Length(panel_rows(&text, side.width)));
            text.render(panel("", false, look).surround(place, buf), buf);
            let prompt = self.prompt().map_or_else(Span::default, |prompt| Span::styled(prompt, look.strong));
            let status = StatusLines { headline: prompt, detail: complaint.or(chains), stage: layout.stage };
            return status.render(layout.status, buf);
        }

        // Words give way, last first, to the smallest board. The headline and what follows it never do.
        let [_, body] = Layout::vertical([Length(1), Min(0)]).areas(area);
        let width = body.width.saturating_sub(2);
        let least = board.size(Size::new(body.width, 0)).height;
        let typing = self.prompt().filter(|_| self.board_input.is_typing()).map(Span::raw);
        let mut spans = vec![headline];
        spans.extend(complaint.or(typing).into_iter().chain(paragraphs).chain(chains));
        let paragraph = |spans: &[Span<'static>]| {
            wrapped(Line::from_iter(spans.iter().flat_map(|span| [span.clone(), Span::raw(" ")])))
        };
        while spans.len() > 2 && wrapped_rows(&paragraph(&spans), width) + least > body.height {
            spans.pop();
        }
        let text = paragraph(&spans);
        let spare = body.height.saturating_sub(least).min(6);
        let [top, bottom] =
            Layout::vertical([Min(0), Length(wrapped_rows(&text, width).max(spare))]).areas(body);
        BoardView { board, scene }.render(top, buf, ui);
        text.render(bottom.inner(Margin::new(1, 0)), buf);
    }
}

impl StudyPage {
    /// The title, and on the right the boxes that each side has, or the player's mark.
    fn render_header(&self, area: Rect, buf: &mut Buffer, cast: &PlayerNames, scene: &Scene, look: Look) {
        let area = area.inner(Margin::new(1, 0));
        let board = boards::of(&self.view);
        let step = if let Study::Problem(problem) = &self.study { problem.step() } else { None };
        let near = cast.you.unwrap_or(Seat::FIRST);
        let side = |seat: Seat| {
            let name = if area.width < 60 { scene.mark(seat) } else { scene.name(seat) };
            let words = match board.points(seat) {
                Some(points) => format!("  {name} {points}"),
                None if cast.you == Some(seat)
                    && (self.view.game().has_marks() || scene.tokens[0].is_some()) =>
                {
                    format!("  you are {}", scene.mark(seat))
                }
                None => String::new(),
            };
            Span::styled(words, scene.hue(seat).ink)
        };
        let sides = measured(Line::from_iter([near, near.other()].map(side))).right_aligned();
        let step = step.map(|(number, count)| format!(" {number}/{count}")).unwrap_or_default();
        let room = area.width.saturating_sub(sides.columns() + step.columns());
        (ellipsize(Span::styled(self.heading(), look.title), room, look) + Span::styled(step, look.muted))
            .render(area, buf);
        sides.render(area, buf);
    }

    fn prompt(&self) -> Option<String> {
        let is_awaited = matches!(&self.study, Study::Board(board) if board.awaited_level().is_some());
        let prompt = boards::of(&self.view).prompt(self.board_input.cursor());
        let prompt = prompt.map(|it| format!(": {it}")).unwrap_or_default();
        (self.takes_moves() && self.playing.is_none() && !is_awaited).then(|| format!("Your move{prompt}"))
    }

    fn problem_words(&self, problem: &Problem, look: Look) -> Words {
        let attempt = &problem.attempt;
        let has_moved = attempt.round.moves().len() > attempt.exercise.start.moves().len();
        let headline = match attempt.status {
            AttemptStatus::Solving if has_moved => Span::styled("Right so far. Go on.", look.good.bold()),
            AttemptStatus::Solving => Span::styled(attempt.exercise.goal(), look.strong),
            AttemptStatus::Solved => Span::styled("Solved!", look.good.bold()),
            AttemptStatus::Failed if attempt.is_revealed => {
                Span::styled(attempt.exercise.goal(), look.strong)
            }
            AttemptStatus::Failed => Span::styled("Not that.", look.bad.bold()),
        };
        let hint = self.advice.as_ref().map(|advice| Span::styled(advice.sentence(), look.notable));
        let standing =
            problem.standing.as_ref().filter(|_| matches!(problem.source, ProblemSource::Puzzle { .. }));
        let streak = standing.and_then(|it| it.streak_in_words());
        let offer =
            problem.finished_lesson().map(|lesson| format!("Lesson done. P plays {}.", level_after(lesson)));
        let paragraphs = [
            hint,
            problem.text().map(|text| Span::styled(text, look.text)),
            offer.or(streak).map(|text| Span::styled(text, look.notable)),
            standing.map(|standing| Span::styled(standing.rating_in_words(), look.muted)),
        ];
        Words { headline, paragraphs: paragraphs.into_iter().flatten().collect() }
    }

    fn board_words(&self, board: &Exploration, look: Look) -> Words {
        let cast = board.cast();
        let game = self.view.game();
        let name = |seat: Seat| cast.names[seat.index()].clone();
        let headline = match self.view.status().turn() {
            Some(seat) => format!("{} is to move.", name(seat)),
            None => self.view.ending(&cast).unwrap_or_default() + ".",
        };
        let advice = match &self.advice {
            Some(advice) if self.wants_advice => Some(Span::styled(advice.sentence(), look.notable)),
            _ => (self.wants_advice && !board.legal().is_empty())
                .then(|| Span::styled("Thinking.", look.muted)),
        };
        let sides = match board.opponent {
            Some((seat, level)) => {
                format!("The computer plays {}, at {}.", name(seat), words::level(game, level))
            }
            None => "You move for both sides.".to_owned(),
        };
        let paragraphs = advice.into_iter().chain([Span::styled(sides, look.muted)]).collect();
        Words { headline: Span::styled(headline, look.strong), paragraphs }
    }
}
