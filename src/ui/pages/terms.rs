//! The terms that the dialogs for a match and for a tournament both offer.

use crate::games::Size;
use crate::protocol::{Clock, Terms};
use crate::ui::widgets::neighbour;

/// Minutes, and seconds added for each turn.
const CLOCKS: [(u32, u32); 8] = [(1, 0), (1, 2), (2, 2), (3, 2), (5, 0), (5, 3), (10, 5), (15, 10)];
/// For each move.
const DAYS: [u8; 4] = [1, 3, 7, 14];

pub(super) fn next_square(terms: &Terms, backwards: bool) -> Option<Size> {
    let squares: Vec<_> =
        terms.game.sizes().into_iter().filter(|size| size.rows == size.cols).map(Some).collect();
    neighbour(&squares, &terms.size.map(|size| Size::square(size.rows)), backwards)
}

/// Each is a clock, or days for each move.
pub(super) fn time_controls(with_days: bool) -> impl Iterator<Item = (Option<Clock>, Option<u8>)> {
    let clocks = CLOCKS.map(|(minutes, increment)| (Some(Clock { seconds: 60 * minutes, increment }), None));
    clocks.into_iter().chain(DAYS.into_iter().filter(move |_| with_days).map(|days| (None, Some(days))))
}

pub(super) fn open_to(is_listed: bool) -> &'static str {
    if is_listed { "everybody here" } else { "people with the code" }
}
