//! Puts the widgets of the table together.

use super::header::Header;
use super::layout::{self, Emphasis, Panels, TableLayout};
use super::match_over::{self, MatchOver};
use super::moves::MoveList;
use super::narrator::Narrator;
use super::seats::{SeatLine, Seats};
use super::status::StatusLines;
use super::toss::CoinToss;
use super::turn_marker::TurnMarker;
use super::{Phase, TablePage};
use crate::games::Seat;
use crate::protocol::words;
use crate::ui::boards::{BoardView, Scene};
use crate::ui::prelude::*;

/// A panel with one row inside.
const LEAST_PANEL: u16 = 3;

impl StatefulWidget for &mut TablePage {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let layout = TableLayout::new(area, self.board(), self.emphasis(ui));
        let wants_chat = ui.world().welcome.chat && (self.has_company() || self.chat.focused);
        if let Some((_, from)) = self.state.claim {
            // The footer then gains a key.
            ui.wake_at(from);
        }
        ui.part(Part::Header, layout.header, |ui| self.header(ui).render(layout.header, buf, ui));

        let mut chat = Rect::ZERO;
        match self.phase() {
            Phase::Calling { .. } | Phase::Tossing => {
                let under_header = Layout::vertical([Length(1), Min(0)]).split(area)[1];
                ui.cover_parts();
                CoinToss { state: &self.state, thrown: self.thrown }.render(under_header, buf, ui);
            }
            _ => chat = self.render_play(&layout, buf, wants_chat, ui),
        }
        if self.chat.focused && chat.is_empty() {
            ui.cover_parts();
            chat = match layout.panels {
                Panels::Beside(side) => side,
                Panels::Folded { spare, .. } => spare,
            };
        }
        if !chat.is_empty() {
            let hues = self.board().hues(&self.state.cast(), ui.look);
            let players: Vec<_> = self
                .state
                .seats
                .iter()
                .zip(hues)
                .map(|(seat, hue)| (seat.info.name.clone(), hue.ink))
                .collect();
            ui.part(Part::Chat, chat, |ui| self.chat.panel(&players).render(chat, buf, ui));
        }
        if let Some(dialog) = &self.dialog {
            let fits = dialog.size(layout.stage.width, ui.look).height <= layout.stage.height;
            dialog.render(if fits { layout.stage } else { area }, buf, ui);
        }
    }
}

impl TablePage {
    fn emphasis(&self, ui: &Ui) -> Emphasis {
        if self.chat.focused {
            Emphasis::Chat
        } else if self.state.outcome.is_some() && layout::has_room_for_choices(ui.world().window) {
            Emphasis::Choices
        } else {
            Emphasis::Board
        }
    }

    fn header(&self, ui: &Ui) -> Header<'_> {
        let state = self.shown();
        let count = self.state.spectator_count;
        let named = &self.state.spectators;
        let mut asides = Vec::new();
        if let waiting @ 1.. = ui.world().awaiting_move(Some(state.id)).len() {
            let key = format!("{} M next", ui.look.glyphs.separator);
            asides.push(vec![format!("{waiting} waiting for you {key}"), format!("{waiting} waiting {key}")]);
        }
        if count > 0 {
            let more = (count > named.len()).then(|| format!("{} more", count - named.len()));
            let names = words::list(named.iter().map(ToString::to_string).chain(more), "and");
            asides.push(vec![format!("{names} watching"), format!("{count} watching")]);
        }
        let is_on = self.state.outcome.is_none();
        // A match of a Swiss that is still on belongs to its current round.
        if let Some(card) =
            ui.world().tournament(state.terms.tournament).filter(|it| is_on && it.rounds.is_some())
        {
            asides.push(vec![format!("Swiss, {}", card.progress()), card.progress()]);
        }
        asides
            .extend(match_over::tally(&self.state).map(|tally| vec![format!("Matches won: {tally}"), tally]));
        let others =
            [state.hinted.then(|| "with help".to_owned()), state.terms.private.then(|| "private".to_owned())];
        asides.extend(others.into_iter().flatten().map(|aside| vec![aside]));
        if state.faces_guest() {
            asides.push(
                ["matches with guests are not rated", "guests are not rated"].map(str::to_owned).into(),
            );
        }
        // A dropped link leaves this row on a guest's screen.
        let way_back = |pass: crate::protocol::Pass| {
            let line = pass.way_back(&ui.world().welcome.address);
            let labelled = format!("To come back: {line}");
            vec![
                format!("{labelled} (Ctrl-P hides)"),
                labelled,
                line,
                // Without its label, it would look like a code to share.
                format!("pass {pass}"),
            ]
        };
        let pass = ui.world().shown_pass().filter(|_| is_on && state.is_seated());
        Header {
            terms: &state.terms,
            round: state.round,
            asides,
            essential: pass.map(way_back).unwrap_or_default(),
        }
    }

    /// Renders all but the chat, and returns the place for that.
    fn render_play(&self, layout: &TableLayout, buf: &mut Buffer, wants_chat: bool, ui: &mut Ui) -> Rect {
        let look = ui.look;
        let state = self.shown();
        let board = self.board();
        let phase = self.phase();
        let cast = state.cast();
        let playing = phase == Phase::Playing && state.is_seated();
        let scene = &Scene {
            cursor: playing.then_some(self.board_input.cursor()),
            active: playing && state.is_your_turn(),
            advice: self.hint.as_ref().filter(|_| playing).map(|hint| hint.play),
            overlay: self.shows_overlay,
            moved: self.moved,
            covered: phase == Phase::Covered,
            ..Scene::still(board, &cast, &state.seats, look)
        };
        let seats = &Seats {
            seats: &state.seats,
            terms: &state.terms,
            board,
            scene,
            near: state.yours.first().copied().unwrap_or(Seat::FIRST),
            turn: state.turn(),
            running: state.running.filter(|_| self.held.is_none()),
        };
        let steps = &if state.outcome.is_some() { self.next_steps(&ui.world()) } else { Vec::new() };
        let over = state.outcome.as_ref().map(|outcome| MatchOver { state, outcome, steps, scene, look });
        if matches!(phase, Phase::Covered | Phase::RoundOver) {
            ui.clickable(layout.stage, Key::Enter);
            ui.clickable(layout.status, Key::Enter);
        }
        ui.part(Part::Board, layout.board, |ui| BoardView { board, scene }.render(layout.board, buf, ui));
        TurnMarker { seats, passed: self.passed }.render(layout.turn_marker, buf, ui);

        let shows_choices = self.emphasis(ui) == Emphasis::Choices;
        let [moves, chat] = match layout.panels {
            Panels::Beside(side) => {
                let rest = match over {
                    Some(over) => over.render_panel(self.next_step.selection, side, buf, ui),
                    None => seats.render_cards(side, buf, ui),
                };
                Layout::vertical([Min(0), Length(if wants_chat { self.chat_rows(rest.height) } else { 0 })])
                    .areas(rest)
            }
            Panels::Folded { seats: line, spare } => {
                SeatLine(seats).render(line, buf, ui);
                let rest = match over.filter(|_| shows_choices) {
                    Some(over) => over.render_panel(self.next_step.selection, spare, buf, ui),
                    None => spare,
                };
                let rest = if rest.height < LEAST_PANEL { Rect::ZERO } else { rest };
                if wants_chat { [Rect::ZERO, rest] } else { [rest, Rect::ZERO] }
            }
        };
        let length = state.view.move_count();
        let list = MoveList { board, scene, length, played: length, shown: length, review: None, zone: None };
        ui.part(Part::Moves, moves, |ui| list.render(moves, buf, ui));

        let width = layout.status.width.saturating_sub(2);
        let narrator = Narrator { page: self, scene, look, width, way_to_board: ui.world().way_to_board() };
        let mut status = StatusLines { headline: narrator.headline(), detail: None, stage: layout.stage };
        match (over, layout.panels) {
            (Some(over), Panels::Folded { .. }) if !shows_choices => {
                let below = if layout.turn_marker.is_empty() {
                    layout.status
                } else {
                    layout.status.union(layout.turn_marker)
                };
                let [above, bar] = Layout::vertical([Min(0), Length(2)]).areas(below);
                status.detail = narrator.detail(!chat.is_empty(), ui);
                let left_out = status.detail.clone().filter(|it| it.columns() > above.width * above.height);
                if left_out.is_none() {
                    status.render(above, buf);
                }
                over.render_bar(left_out, bar, buf, ui);
            }
            _ => {
                status.detail = narrator.detail(!chat.is_empty(), ui);
                status.render(layout.status, buf);
            }
        }
        chat
    }

    /// The chat's share of the rows that it and the moves have between them.
    fn chat_rows(&self, rows: u16) -> u16 {
        let is_used = self.chat.focused || !self.chat.is_empty();
        match rows {
            ..LEAST_PANEL => 0,
            ..7 if !is_used => 0,
            _ if !is_used => LEAST_PANEL,
            LEAST_PANEL..8 => rows,
            _ => rows / 2,
        }
    }
}
