//! A finished match in a few words, from the side of the player whose match it is.

use crate::protocol::{Decision, MatchSummary, words};
use crate::ui::prelude::*;

pub(in crate::ui) fn opponents(summary: &MatchSummary) -> String {
    let own = summary.own_seat.map(|seat| seat.index());
    let others = summary.seats.iter().enumerate().filter(|(index, _)| Some(*index) != own);
    words::list(others.map(|(_, seat)| words::opponent(summary.terms.game, seat)), "and")
}

pub(in crate::ui) fn verdict(summary: &MatchSummary, look: Look) -> Span<'static> {
    let (word, style) = match (summary.outcome.result(), summary.own_seat) {
        (None, _) => ("no result", look.faint),
        _ if summary.is_uncounted_win() => ("not counted", look.faint),
        (Some(Decision::Draw), _) => ("drawn", look.muted),
        (Some(Decision::Win(winner)), Some(own)) if winner == own => ("won", look.good),
        (Some(_), Some(_)) => ("lost", look.bad),
        (Some(_), None) => ("played", look.muted),
    };
    Span::styled(word, style)
}
