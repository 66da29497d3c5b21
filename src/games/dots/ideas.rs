//! Recognises the ideas that decide a round.

use super::coins::Layout;
use super::reasons::amount;
use super::{Board, Edge};
use crate::games::Idea;

/// Gives boxes away while safe edges remain, and is right to.
const SACRIFICE: Idea = Idea::named("sacrifice");
/// Leaves the last boxes of a chain or a loop, so that the opponent must open the next.
const DOUBLE_CROSS: Idea = Idea::named("double-cross");
/// Leaves the opponent nothing but long chains and loops to open.
const CONTROL: Idea = Idea::named("control");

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
        let words =
            format!("A double-cross: it leaves {given} on purpose, and whoever takes them must move again.");
        Some((DOUBLE_CROSS, words))
    } else if before.on_offer > 0 {
        None
    } else if has_short(&before) && !has_short(&after) {
        let first = if after.on_offer > 0 { format!("after taking {given}, ") } else { String::new() };
        Some((
            CONTROL,
            format!("This takes control: {first}the other player must open a long chain or a loop."),
        ))
    } else if is_sound && after.on_offer > 0 && before.safe_edges().next().is_some() {
        Some((
            SACRIFICE,
            format!("A sacrifice: it gives away {given} on purpose, to change how the chains form."),
        ))
    } else {
        None
    }
}
