//! Where the board and the panels go in a window.

use crate::ui::boards::{Board, Extent};
use crate::ui::kit::Area;

/// The narrowest window that has panels beside the board.
const WIDE: i32 = 80;
/// The stage at 80x24. A smaller board is centred in it, so that the panels keep their place.
const STAGE: Extent = Extent::new(52, 20);

pub(in crate::ui) struct Layout {
    pub(in crate::ui) board: Area,
    /// The board and the space around it.
    pub(in crate::ui) stage: Area,
    /// Under the stage, and as wide as the window.
    pub(in crate::ui) status: Area,
    pub(in crate::ui) panels: Panels,
}

#[derive(Clone, Copy)]
pub(in crate::ui) enum Panels {
    Beside(Area),
    /// Into one line above the board. A tall window has rows to spare at the bottom.
    Folded {
        line: Area,
        spare: Area,
    },
}

impl Layout {
    /// `window` leaves out the footer. Its first row is the heading's.
    pub(in crate::ui) fn new(window: Area, board: &dyn Board, status_rows: i32) -> Self {
        let body = window.split_top(1).1;
        if window.width >= WIDE { Self::wide(body, board, status_rows) } else { Self::narrow(body, board) }
    }

    fn wide(body: Area, board: &dyn Board, status_rows: i32) -> Self {
        let side = (26 + (body.width - WIDE) / 5).min(40);
        let most = Extent::new(body.width - side - 2, body.height - status_rows);
        // Space is only left empty once there is more of it than at 80x24.
        let (air, leading) = ((most.width - STAGE.width) / 6, ((most.height - STAGE.height) / 4).max(0));
        let breath = i32::from(most.height >= STAGE.height);
        let extent = board.extent(Extent::new(most.width - air, most.height - leading - breath));
        let width = (extent.width + air.min(20)).max(STAGE.width).min(most.width);
        let height = extent.height.max(STAGE.height).min(most.height);
        let gap = i32::from(leading > 0);
        let group = body.centered(width + side + 2, height + gap + status_rows);
        let stage = Area::new(group.x, group.y, width, height);
        let below = stage.bottom() + gap;
        Self {
            board: stage.split_top(i32::from(height > extent.height)).1.centered(extent.width, extent.height),
            stage,
            status: Area::new(0, below, body.width, body.bottom() - below),
            panels: Panels::Beside(Area::new(stage.right() + 1, stage.y, side, height)),
        }
    }

    fn narrow(body: Area, board: &dyn Board) -> Self {
        const STATUS_ROWS: i32 = 3;
        const LEAST_SPARE: i32 = 6;
        let (line, rest) = body.split_top(1);
        let room = Extent::room_in(body.width, body.height + 2);
        let extent = board.extent(room);
        let free = rest.height - extent.height - STATUS_ROWS;
        let spare = if free >= LEAST_SPARE + 2 { (free - 2).min(12) } else { 0 };
        let (rest, spare) = rest.split_top(rest.height - spare);
        let (stage, status) = rest.split_top((rest.height - STATUS_ROWS).max(extent.height).min(room.height));
        let board = stage.centered(extent.width, extent.height);
        Self { board, stage, status, panels: Panels::Folded { line: line.inset(1, 0), spare } }
    }
}
