//! Somebody else's match, small: who plays, and the board.

use super::seats::{SeatLine, Seats};
use crate::games::Seat;
use crate::protocol::TableState;
use crate::ui::boards::{self, BoardView, Scene};
use crate::ui::prelude::*;

pub(in crate::ui) struct MatchPreview<'a>(pub(in crate::ui) &'a TableState);

impl StatefulWidget for MatchPreview<'_> {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let look = ui.look;
        let state = self.0;
        let [line, field] = Layout::vertical([Length(1), Min(0)]).spacing(1).areas(area);
        let board = boards::of(&state.view);
        let cast = state.cast();
        let scene = &Scene::still(board, &cast, &state.seats, look);
        // Without clocks, which would send every onlooker a frame each second.
        let mut seats = state.seats.clone();
        seats.iter_mut().for_each(|seat| seat.time_left = None);
        let seats = Seats {
            seats: &seats,
            terms: &state.terms,
            board,
            scene,
            near: Seat::FIRST,
            turn: state.turn(),
            running: None,
        };
        SeatLine(&seats).render(line, buf, ui);
        BoardView { board, scene }.render(field, buf, ui);
    }
}
