//! Somebody else's match, small: who plays, and the board.

use ratatui::layout::Size;

use super::seats::{SeatLine, Seats};
use crate::games::Seat;
use crate::protocol::TableState;
use crate::ui::boards::{self, BoardView, Scene};
use crate::ui::prelude::*;

pub(in crate::ui) struct MatchPreview<'a> {
    pub(in crate::ui) state: &'a TableState,
    /// Clocks cost a frame each second, which is too much for every screen in a lobby.
    pub(in crate::ui) has_clocks: bool,
}

impl StatefulWidget for MatchPreview<'_> {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let look = ui.look;
        let Self { state, has_clocks } = self;
        let board = boards::of(&state.view);
        // In a tall panel, the names stay with the board.
        let board_rows = board.size(Size::new(area.width, area.height.saturating_sub(2))).height;
        let [line, field] = Layout::vertical([1, board_rows]).spacing(1).flex(Flex::Center).areas(area);
        let cast = state.cast();
        let scene = &Scene::still(board, &cast, &state.seats, look);
        let mut seats = state.seats.clone();
        if !has_clocks {
            seats.iter_mut().for_each(|seat| seat.time_left = None);
        }
        let seats = Seats {
            seats: &seats,
            terms: &state.terms,
            board,
            scene,
            near: Seat::FIRST,
            turn: state.turn(),
            running: state.running.filter(|_| has_clocks),
        };
        SeatLine(&seats).render(line, buf, ui);
        BoardView { board, scene }.render(field, buf, ui);
    }
}
