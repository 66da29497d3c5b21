//! Finished matches as lines of JSON or rows of CSV.

use std::sync::Arc;

use super::replay::{self, Pieces};
use crate::games::MAX_SEATS;
use crate::protocol::grammar::Format;
use crate::protocol::{MatchSummary, Replay, RoundRecord, clean};

const HEADINGS: [&str; 10 + MAX_SEATS] = [
    "match",
    "ended",
    "game",
    "size",
    "clock",
    "rated",
    "player_1",
    "player_2",
    "player_3",
    "player_4",
    "winner",
    "reason",
    "round_wins",
    "moves",
];

#[derive(Clone, Copy)]
pub(crate) enum ExportFormat {
    JsonLines,
    Csv,
}

impl ExportFormat {
    pub(crate) fn heading(self) -> Vec<u8> {
        match self {
            Self::JsonLines => Vec::new(),
            Self::Csv => clean::csv_row(HEADINGS),
        }
    }

    pub(crate) fn row(self, replay: Replay) -> Pieces {
        match self {
            Self::Csv => Box::new(std::iter::once(clean::csv_row(cells(&replay)))),
            Self::JsonLines => replay::pieces(Arc::new(replay), Format::Json, "\n"),
        }
    }
}

fn cells(Replay { summary, rounds }: &Replay) -> Vec<String> {
    let MatchSummary { id, terms, seats, score, outcome, ended, .. } = summary;
    let name = |seat: usize| seats.get(seat).map(|seat| seat.name.to_string());
    let moves =
        |round: &RoundRecord| round.moves().map(|(_, play)| play.to_string()).collect::<Vec<_>>().join(" ");
    let about = [
        Some(id.to_string()),
        Some(format!("{ended:.0}")),
        Some(terms.game.to_string()),
        terms.size.map(|size| size.to_string()),
        terms.clock.map(|clock| clock.to_string()),
        Some(terms.is_rated().to_string()),
    ];
    let result = [
        outcome.winner.and_then(|seat| name(seat.index())),
        Some(outcome.reason.id().to_owned()),
        // With a dash or a colon, a spreadsheet would take it for a date or a time.
        Some(score.iter().map(u8::to_string).collect::<Vec<_>>().join(" to ")),
        Some(rounds.iter().map(moves).collect::<Vec<_>>().join(" | ")),
    ];
    about.into_iter().chain((0..MAX_SEATS).map(name)).chain(result).map(Option::unwrap_or_default).collect()
}
