//! Puts the parts of the table together.

use super::layout::{Layout, Panels};
use super::score::ScoreCard;
use super::{Phase, TablePage, header, moves, status, toss};
use crate::protocol::words;
use crate::ui::boards::Scene;
use crate::ui::kit::{Area, Canvas, Key, World};

/// A panel with one row inside.
const LEAST_PANEL: i32 = 3;

impl TablePage {
    /// There is somebody to talk to, or somebody has talked.
    pub(super) fn has_company(&self) -> bool {
        !self.state.solo || !self.is_seated() || self.state.spectator_count > 0 || self.said.last().is_some()
    }

    pub(super) fn draw_table(&mut self, canvas: &mut Canvas, world: &World) {
        let layout = Layout::new(canvas.area(), self.board(), 2);
        self.draw_header(canvas);
        let wants_chat = world.welcome.chat && (self.has_company() || self.chatting);
        let mut chat = match self.phase() {
            Phase::Calling { caller } => {
                let is_yours = self.state.yours.contains(&caller);
                toss::draw_call(
                    &mut canvas.within(canvas.area().split_top(1).1),
                    &self.state.seats,
                    caller,
                    is_yours,
                );
                Area::default()
            }
            Phase::Tossing { toss, thrown } => {
                canvas.clickable(canvas.area(), Key::Enter);
                toss::draw_throw(
                    &mut canvas.within(canvas.area().split_top(1).1),
                    &self.state.seats,
                    toss,
                    thrown,
                );
                Area::default()
            }
            _ => self.draw_play(canvas, world, &layout, wants_chat),
        };
        if self.chatting && chat.height <= LEAST_PANEL {
            chat = match layout.panels {
                Panels::Beside(side) => side.split_top(side.height - 7).1,
                Panels::Folded { .. } => canvas.area().split_top(canvas.height() - 7).1,
            };
        }
        if wants_chat && chat.height >= LEAST_PANEL {
            let (look, mut inside) = (canvas.look, canvas.panel(chat, "Chat", self.chatting));
            if self.said.last().is_none() && !self.chatting {
                inside.line(0, 0, "Tab to say hello", look.faint);
            }
            self.chat.draw(&mut inside, &self.said, self.chatting);
        }
        if let Some(dialog) = &self.dialog {
            let fits = dialog.size(layout.stage.width).1 <= layout.stage.height;
            dialog.draw(&mut canvas.within(if fits { layout.stage } else { canvas.area() }));
        }
    }

    fn draw_header(&self, canvas: &mut Canvas) {
        let state = self.shown();
        let (count, named) = (self.state.spectator_count, &self.state.spectators);
        let mut watching = Vec::new();
        if count > 0 {
            let more = (count > named.len()).then(|| format!("{} more", count - named.len()));
            let names = named.iter().map(ToString::to_string).chain(more);
            watching = vec![format!("{} watching", words::list(names, "and")), format!("{count} watching")];
        }
        let code =
            state.seat_code.filter(|_| state.outcome.is_none()).map(|code| format!("seat code {code}"));
        let hinted = state.hinted.then(|| "hinted".to_owned());
        let private = state.terms.private.then(|| "private".to_owned());
        let tally = self.tally().filter(|_| self.state.outcome.is_none());
        let asides = [&watching, code.as_slice(), tally.as_slice(), hinted.as_slice(), private.as_slice()];
        header::draw(canvas, &state.terms, state.round, &asides);
    }

    fn draw_moves(&self, canvas: &mut Canvas, area: Area, scene: &Scene) {
        if area.height >= LEAST_PANEL {
            let (mut list, count) = (canvas.panel(area, "Moves", false), self.shown().view.move_count());
            let first = count.saturating_sub(list.height() as usize);
            moves::draw(&mut list, self.board(), scene, first..count, count.saturating_sub(1));
        }
    }

    /// Returns the place for the chat.
    fn draw_play(&self, canvas: &mut Canvas, world: &World, layout: &Layout, wants_chat: bool) -> Area {
        let (look, state, board, phase) = (canvas.look, self.shown(), self.board(), self.phase());
        let cast = state.cast();
        let playing = phase == Phase::Playing && self.is_seated();
        let scene = Scene {
            cast: &cast,
            hues: board.hues(&cast, look),
            score: std::array::from_fn(|seat| state.seats.get(seat).map_or(0, |seat| seat.score)),
            cursor: playing.then_some(&self.cursor),
            active: playing && state.is_your_turn(),
            advice: self.hint.as_ref().filter(|_| playing).map(|hint| hint.play),
            moved: self.moved,
            covered: phase == Phase::Covered,
        };
        let card = ScoreCard {
            seats: &state.seats,
            board,
            scene: &scene,
            to: state.terms.to,
            turn: state.turn(),
            running: state.running.filter(|_| self.held.is_none()),
            passed: self.passed.0.map(|seat| (seat, self.passed.1)),
        };
        if matches!(phase, Phase::Covered | Phase::RoundOver) {
            canvas.clickable(
                Area { height: layout.status.bottom() - layout.stage.y, ..layout.stage },
                Key::Enter,
            );
        }
        board.draw(&mut canvas.within(layout.board), &scene);

        let chat = match layout.panels {
            Panels::Beside(side) => {
                let rest = match &state.outcome {
                    Some(outcome) => self.draw_finale(canvas, side, outcome, &scene),
                    None => {
                        let (area, rest) = side.split_top(card.rows());
                        card.draw(canvas, area);
                        rest
                    }
                };
                let for_moves = match wants_chat {
                    true if rest.height < 9 => 0,
                    true => rest.height / 2,
                    false => rest.height,
                };
                let (area, chat) = rest.split_top(for_moves);
                self.draw_moves(canvas, area, &scene);
                chat
            }
            Panels::Folded { line, spare } => {
                card.draw_line(canvas, line);
                if !wants_chat {
                    self.draw_moves(canvas, spare, &scene);
                }
                if let Some(outcome) = &state.outcome {
                    let (above, bar) = layout.status.split_top(layout.status.height - 2);
                    let headline = self.headline(look, &scene, canvas.width());
                    if state.view.status().is_over() {
                        canvas.within(above).centered(0, &headline.0, headline.1);
                    }
                    self.draw_finale_line(canvas, bar, outcome);
                    return spare;
                }
                spare
            }
        };
        let detail = self.detail(canvas, world, &scene, chat.height >= LEAST_PANEL);
        status::draw(canvas, layout, &self.headline(look, &scene, canvas.width()), detail.as_ref());
        chat
    }
}
