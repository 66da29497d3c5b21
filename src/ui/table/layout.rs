//! Where the board and the panels go in a window.

use ratatui::layout::Size;

use crate::ui::boards::Board;
use crate::ui::prelude::*;

/// The narrowest window that has panels beside the board.
const WIDE: u16 = 80;
/// The lowest narrow window that has the choices after a match under the board, as on an upright phone.
const TALL: u16 = 36;
/// The stage at 80x24. A smaller board is centred in it, so that the panels keep their place.
const STAGE: Size = Size::new(52, 19);
const TALLEST_SIDE: u16 = 34;
const STATUS_ROWS: u16 = 2;

/// Whether a window of this width has [`Panels::Folded`].
pub(super) fn folds_panels(width: u16) -> bool {
    width < WIDE
}

/// Whether the end of a match gets a panel with its choices, and not just two rows.
pub(super) fn has_room_for_choices(window: Size) -> bool {
    window.width >= WIDE || window.height >= TALL
}

pub(in crate::ui) struct TableLayout {
    pub(in crate::ui) header: Rect,
    pub(in crate::ui) board: Rect,
    /// The board and the space around it.
    pub(in crate::ui) stage: Rect,
    /// Under the stage, and as wide. Empty where there is no row to spare.
    pub(in crate::ui) turn_marker: Rect,
    /// Under the stage and the panels.
    pub(in crate::ui) status: Rect,
    pub(in crate::ui) panels: Panels,
}

#[derive(Clone, Copy)]
pub(in crate::ui) enum Panels {
    Beside(Rect),
    /// The seats are one line above the board. A tall window has rows to spare at the bottom.
    Folded {
        seats: Rect,
        spare: Rect,
    },
}

/// What a page asks of the layout.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::ui) enum Emphasis {
    Board,
    /// The chat must have rows, even those of the status.
    Chat,
    /// The choices after a match must have rows.
    Choices,
    /// Wider panels, for a review's graph and comments.
    Panels,
}

impl TableLayout {
    pub(in crate::ui) fn new(area: Rect, board: &dyn Board, emphasis: Emphasis) -> Self {
        if folds_panels(area.width) {
            Self::narrow(area, board, emphasis)
        } else {
            Self::wide(area, board, emphasis)
        }
    }

    fn wide(area: Rect, board: &dyn Board, emphasis: Emphasis) -> Self {
        let side = (if emphasis == Emphasis::Panels { 33 } else { 26 } + (area.width - WIDE) / 5).min(40);
        let most = Size::new(area.width - side - 2, area.height.saturating_sub(2 + STATUS_ROWS));
        // Space is only left empty once there is more of it than at 80x24.
        let air = Size::new(
            most.width.saturating_sub(STAGE.width) / 6,
            most.height.saturating_sub(STAGE.height) / 5,
        );
        let size = board.size(Size::new(most.width - air.width, most.height - air.height));
        let width = (size.width + air.width.min(20)).max(STAGE.width).min(most.width);
        let height = size.height.max(STAGE.height).min(most.height);
        let gap = u16::from(air.height >= 2);

        let group = area.centered_horizontally(Length(width + side + 2));
        let [header, _, main, status] =
            Layout::vertical([1, gap, height + gap + 1, STATUS_ROWS]).flex(Flex::Center).areas(group);
        let [left, side] = Layout::horizontal([width, side]).spacing(1).areas(main);
        let [stage, marker] = Layout::vertical([Min(0), Length(1)]).spacing(gap).areas(left);
        let board = stage.centered(Length(size.width), Length(size.height));
        let panels = Panels::Beside(side.centered_vertically(Length(TALLEST_SIDE)));
        Self { header, board, stage, turn_marker: marker, status, panels }
    }

    fn narrow(area: Rect, board: &dyn Board, emphasis: Emphasis) -> Self {
        const CHAT_ROWS: u16 = 6;
        const CHOICE_ROWS: u16 = 14;
        let [header, seats, rest] = Layout::vertical([Length(1), Length(1), Min(0)]).areas(area);
        let leaving = |rows: u16| board.size(Size::new(rest.width, rest.height.saturating_sub(rows)));
        let mut size = leaving(STATUS_ROWS);
        let free = |size: Size| rest.height.saturating_sub(size.height).max(STATUS_ROWS);
        let [marker, status, spare] = match free(size) {
            _ if emphasis == Emphasis::Choices => {
                size = std::cmp::min_by_key(size, leaving(3 + CHOICE_ROWS), |size| size.height);
                [0, 3, free(size).saturating_sub(4).clamp(CHOICE_ROWS, CHOICE_ROWS + 4)]
            }
            rows @ 11.. => [1, 3, (rows - 5).min(12)],
            _ if emphasis == Emphasis::Chat => {
                size = std::cmp::min_by_key(size, leaving(CHAT_ROWS), |size| size.height);
                [0, 0, free(size)]
            }
            4.. => [1, 3, 0],
            3 => [1, 2, 0],
            _ => [0, 2, 0],
        };
        let [stage, marker, status, spare] =
            Layout::vertical([Min(0), Length(marker), Length(status), Length(spare)]).areas(rest);
        let board = stage.centered(Length(size.width), Length(size.height));
        let panels = Panels::Folded { seats: seats.inner(Margin::new(1, 0)), spare };
        Self { header, board, stage, turn_marker: marker, status, panels }
    }
}
