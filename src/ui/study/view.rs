//! What a problem and the analysis board put into the shared layout.

use super::layout::{MOVE_ZONE, StudyLayout};
use super::{Focus, StudyPage};
use crate::games::{PlayerNames, Seat, Square};
use crate::learning::{AdviceKind, AttemptStatus};
use crate::protocol::{AnalysisBoard, Problem, Study, level_after, words};
use crate::ui::boards::{self, BoardView, MoveValue, Scene};
use crate::ui::prelude::*;
use crate::ui::table::moves::MoveList;
use crate::ui::widgets::text::capitalized;

impl StatefulWidget for &mut StudyPage {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let look = ui.look;
        let board = boards::of(&self.view);
        let cast = self.study.cast();
        let values = self.values();
        let hinted = self.advice.as_ref().filter(|advice| match &advice.kind {
            AdviceKind::Clue(_) => false,
            AdviceKind::Move => true,
            AdviceKind::Opinion(opinion) => opinion.value.is_none(),
        });
        let scene = &Scene {
            cursor: self.takes_moves().then_some(self.board_input.cursor()),
            active: self.playback.is_none() && self.focus == Focus::Board,
            advice: hinted.map(|advice| advice.play),
            highlights: self.highlights(),
            values: &values,
            overlay: self.shows_overlay,
            moved: self.moved,
            ..Scene::still(board, &cast, &[], look)
        };
        let mut comment = match &self.study {
            Study::Problem(problem) => self.problem_comment(problem, look),
            Study::Board(board) => self.board_comment(board, look),
        };
        if self.shows_overlay && self.view.game().overlay().is_some() {
            comment.push(Span::styled(board.overlay_summary(&cast) + ".", look.accent));
        }
        let status = Span::styled(self.status(), look.strong);
        let shown = self.view.move_count();
        let played = match &self.study {
            Study::Problem(problem) => problem.attempt.moves_played(),
            Study::Board(_) => self.end.move_count(),
        };
        // A narrow window has no status line, so its words must say that the board is imagined, and show half a
        // typed move.
        let is_narrow = area.width < 80;
        if let Some(headline) = comment.first_mut().filter(|_| is_narrow && shown > played) {
            headline.content += " It could go on like this.";
        }
        // Cards do not show at a glance who has won. In a narrow window, the advice has been read and makes room.
        if shown > played && self.view.game().has_secrets() {
            if is_narrow {
                comment.truncate(1);
            }
            comment.extend(
                self.view.ending(&cast).map(|ending| Span::styled(capitalized(&ending) + ".", look.text)),
            );
        }
        let typing = (self.board_input.is_typing() && is_narrow).then(|| status.clone());
        let notice = self.complaint.clone().map(|complaint| Span::styled(complaint, look.bad)).or(typing);
        // While a problem is open, the list grows with the board and gives nothing away.
        let length =
            if self.playback.is_some() && self.takes_moves() { shown } else { self.end.move_count() };
        let moves = MoveList {
            board: boards::of(&self.end),
            scene,
            length,
            played,
            shown,
            review: None,
            zone: Some(MOVE_ZONE),
        };

        let layout = StudyLayout {
            board: BoardView { board, scene },
            moves,
            comment,
            status,
            notice,
            has_graph: false,
        };
        let header = layout.render(area, buf, ui).header;
        self.render_header(header, buf, &cast, scene, look);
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

    fn highlights(&self) -> &[Square] {
        match (&self.advice, &self.study) {
            (Some(advice), _) => advice.highlights(),
            (None, Study::Problem(problem)) => {
                problem.attempt.explanation.as_ref().map_or(&[], |it| &it.highlights)
            }
            (None, Study::Board(_)) => &[],
        }
    }

    fn values(&self) -> Vec<MoveValue> {
        let Some(AdviceKind::Opinion(opinion)) = self.advice.as_ref().map(|advice| &advice.kind) else {
            return Vec::new();
        };
        let is_margin = self.view.game().has_margins();
        let proven = opinion.values.iter().filter_map(|&(play, value)| Some((play, value?)));
        proven
            .map(|(play, value)| MoveValue { play, value, is_margin, is_best: Some(value) == opinion.value })
            .collect()
    }

    fn status(&self) -> String {
        let is_awaited =
            matches!(&self.study, Study::Board(board) if board.exploration.awaited_level().is_some());
        let is_choosing = self.focus == Focus::Board || self.board_input.is_typing();
        if self.takes_moves() && self.playback.is_none() && !is_awaited && is_choosing {
            let prompt = boards::of(&self.view).prompt(self.board_input.cursor());
            return prompt.map_or("Your move".to_owned(), |prompt| format!("Your move: {prompt}"));
        }
        match &self.study {
            Study::Problem(problem) if !problem.has_ended() => String::new(),
            Study::Problem(problem) if self.view.move_count() > problem.attempt.moves_played() => {
                format!("How it could go on: move {} of {}", self.view.move_count(), self.end.move_count())
            }
            _ => format!("Move {} of {}", self.view.move_count(), self.end.move_count()),
        }
    }

    fn problem_comment(&self, problem: &Problem, look: Look) -> Vec<Span<'static>> {
        let attempt = &problem.attempt;
        let has_moved = attempt.round.moves().len() > attempt.exercise.start.moves().len();
        let headline = match attempt.status {
            AttemptStatus::Solving if has_moved => {
                Span::styled(format!("{} Go on.", attempt.progress()), look.good.bold())
            }
            AttemptStatus::Solved => Span::styled("Solved!", look.good.bold()),
            AttemptStatus::Failed if !attempt.is_revealed => Span::styled("Not that.", look.bad.bold()),
            _ => Span::styled(attempt.exercise.goal(), look.strong),
        };
        let hint = self.advice.as_ref().map(|advice| Span::styled(advice.sentence(), look.notable));
        let mut teaching = problem.paragraphs().into_iter().map(|text| Span::styled(text, look.text));
        let offer =
            problem.finished_lesson().map(|lesson| format!("Lesson done. P plays {}.", level_after(lesson)));
        let mut standing =
            offer.into_iter().chain(problem.standing_in_words()).map(|text| Span::styled(text, look.accent));

        let mut comment = vec![headline];
        if attempt.status == AttemptStatus::Solving && has_moved {
            comment.push(Span::styled(attempt.exercise.goal(), look.text));
        }
        if attempt.status == AttemptStatus::Solving && !has_moved && hint.is_none() {
            comment.extend(problem.rule().map(|rule| Span::styled(rule, look.muted)));
        }
        comment.extend(hint);
        // After a success, the score matters more than the lesson to draw from it.
        if attempt.status == AttemptStatus::Solved && !problem.is_lesson() {
            comment.extend(teaching.next().into_iter().chain(standing.next()));
        }
        comment.extend(teaching.chain(standing));
        comment
    }

    fn board_comment(&self, board: &AnalysisBoard, look: Look) -> Vec<Span<'static>> {
        let exploration = &board.exploration;
        let cast = exploration.cast();
        let name = |seat: Seat| &cast.names[seat.index()];
        let headline = match self.view.status().turn() {
            Some(seat) => format!("Move {}: {} is to play.", self.view.move_count() + 1, name(seat)),
            None => self.view.ending(&cast).unwrap_or_default() + ".",
        };
        let advice = match &self.advice {
            Some(advice) => Some(Span::styled(advice.sentence(), look.notable)),
            None if self.is_engine_on && !exploration.legal().is_empty() => {
                Some(Span::styled("Thinking.", look.muted))
            }
            None => None,
        };
        let help = match exploration.opponent {
            Some((seat, level)) => {
                format!("The computer plays {}, at {}.", name(seat), words::level(self.view.game(), level))
            }
            None if board.own_match.is_some() => AnalysisBoard::ENGINE_OFF.to_owned(),
            None if self.is_engine_on && self.view.game().has_margins() => {
                "Each number is the final lead of whoever plays there.".to_owned()
            }
            None if self.is_engine_on => "Each mark is the result for whoever plays there.".to_owned(),
            None => "You move for both sides. You can also paste a list of moves.".to_owned(),
        };
        let mut comment = vec![Span::styled(headline, look.strong)];
        comment.extend(advice.into_iter().chain([Span::styled(help, look.muted)]));
        comment
    }
}
