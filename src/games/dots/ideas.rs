//! Recognises the ideas that decide a round.

use super::coins::Layout;
use super::reasons::amount;
use super::{Board, Edge};
use crate::games::Idea;

/// The idea in `edge`, and a sentence on it. Giving boxes away is an idea only if the move `is_sound`.
pub(super) fn of(board: &Board, edge: Edge, is_sound: bool) -> Option<(Idea, String)> {
    let before = Layout::of(board);
    let after = Layout::of(&board.after(edge)?);
    if board.most_sides(edge) == 3 || after.decline.is_some() || after.runs.is_empty() {
        return None;
    }
    let given = amount(after.on_offer);
    let has_short = |layout: &Layout| layout.runs.iter().any(|run| !run.is_long());
    if before.decline.is_some() {
        let words = format!("A double-cross: it leaves {given}, and whoever takes them must move again.");
        Some((Idea::DoubleCross, words))
    } else if before.on_offer > 0 {
        None
    } else if has_short(&before) && !has_short(&after) {
        let first = if after.on_offer > 0 { format!("after taking {given}, ") } else { String::new() };
        Some((
            Idea::Control,
            format!("This takes control: {first}the other player must open a long chain or a loop."),
        ))
    } else if is_sound && after.on_offer > 0 && before.safe_edges().next().is_some() {
        Some((
            Idea::Sacrifice,
            format!("A sacrifice: it gives away {given} while safe edges remain, to shape the chains."),
        ))
    } else {
        None
    }
}
