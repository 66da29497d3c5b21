//! A finished match in a few words, from the side of the player whose match it is.

use crate::protocol::{MatchSummary, Reason, words};
use crate::ui::prelude::*;

pub(in crate::ui) fn opponents(summary: &MatchSummary) -> String {
    let own = summary.own_seat.map(|seat| seat.index());
    let others = summary.seats.iter().enumerate().filter(|(index, _)| Some(*index) != own);
    words::list(others.map(|(_, seat)| words::opponent(summary.terms.game, seat)), "and")
}

pub(in crate::ui) fn verdict(summary: &MatchSummary, look: Look) -> Span<'static> {
    let (word, style) = match (summary.outcome.winner, summary.own_seat) {
        _ if summary.outcome.reason == Reason::Aborted => ("no result", look.faint),
        (None, _) => ("drawn", look.muted),
        (winner, own) if winner == own => ("won", look.good),
        (Some(_), Some(_)) => ("lost", look.bad),
        (Some(_), None) => ("played", look.muted),
    };
    Span::styled(word, style)
}
