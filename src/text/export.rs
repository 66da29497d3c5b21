//! Finished matches as lines of JSON or rows of CSV, and a tournament's table as CSV.

use std::sync::Arc;

use super::replay::{self, Pieces};
use crate::games::MAX_SEATS;
use crate::protocol::grammar::Format;
use crate::protocol::{
    MatchSummary, Name, Outcome, Replay, ResultKind, RoundRecord, Standing, Standings, StandingsMatch, Terms,
    clean,
};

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
/// These follow in a tournament's export.
const TOURNAMENT_HEADINGS: [&str; 4] = ["result", "points_1", "points_2", "organiser"];

const STANDINGS_HEADINGS: [&str; 7] = ["rank", "name", "points", "wins", "draws", "losses", "tie_break"];

pub(crate) fn standings_csv(standings: Arc<Standings>) -> Pieces {
    let row = move |index: usize| {
        let Standing { rank, name, points, record, tie_break, .. } = &standings.players.get(index)?;
        Some(clean::csv_row([
            rank.to_string(),
            name.to_string(),
            points.to_string(),
            record.wins.to_string(),
            record.draws.to_string(),
            record.losses.to_string(),
            tie_break.to_string(),
        ]))
    };
    Box::new(std::iter::once(clean::csv_headings(STANDINGS_HEADINGS)).chain((0..).map_while(row)))
}

#[derive(Clone, Copy)]
pub(crate) enum ExportFormat {
    JsonLines,
    Csv,
}

impl ExportFormat {
    pub(crate) fn heading(self, is_tournament: bool) -> Vec<u8> {
        let more = if is_tournament { &TOURNAMENT_HEADINGS[..] } else { &[] };
        match self {
            Self::JsonLines => Vec::new(),
            Self::Csv => clean::csv_headings(HEADINGS.iter().chain(more)),
        }
    }

    pub(crate) fn row(self, replay: Replay) -> Pieces {
        match self {
            Self::Csv => csv_piece(Row::of(&replay).cells()),
            Self::JsonLines => replay::pieces(Arc::new(replay), Format::Json, "\n"),
        }
    }

    /// One of a tournament's matches, under the names in its standings. A match that was never begun, or is no longer
    /// kept, has no replay: it has a row in CSV, so that the points add up, but no line in JSON.
    pub(crate) fn tournament_row(
        self,
        standings: &Standings,
        pairing: &StandingsMatch,
        mut replay: Option<Replay>,
    ) -> Pieces {
        let names = standings.names(pairing);
        for (seat, name) in replay.iter_mut().flat_map(|replay| &mut replay.summary.seats).zip(names) {
            seat.name = Name::trusted(name);
        }
        if matches!(self, Self::JsonLines) {
            return replay.map_or(Box::new(std::iter::empty()), |replay| self.row(replay));
        }
        let mut row = replay.as_ref().map_or_else(|| Row::without_match(standings, pairing), Row::of);
        // A match that the organiser has decided has a winner only in the tournament.
        row.winner = row.winner.or(pairing.result.and_then(|result| result.winner()));
        let result = match pairing.kind() {
            Some(ResultKind::Forfeit) => "forfeit",
            Some(ResultKind::DoubleForfeit) => "double_forfeit",
            Some(ResultKind::Bye) => "bye",
            Some(ResultKind::Played) | None => "played",
        };
        let points = pairing.points.map(|points| points.to_string());
        let organiser = match replay.map(|replay| replay.summary.outcome) {
            Some(Outcome { is_removal: true, .. }) => "removal",
            Some(Outcome { ruling: Some(_), .. }) => "ruling",
            _ => "",
        };
        csv_piece(row.cells().chain([result.to_owned()]).chain(points).chain([organiser.to_owned()]))
    }
}

fn csv_piece(cells: impl Iterator<Item = String>) -> Pieces {
    Box::new(std::iter::once(clean::csv_row(cells)))
}

/// The cells under [`HEADINGS`].
struct Row {
    id: String,
    ended: String,
    terms: Terms,
    players: Vec<String>,
    winner: Option<usize>,
    reason: &'static str,
    round_wins: String,
    moves: String,
}

impl Row {
    fn of(Replay { summary, rounds }: &Replay) -> Self {
        let MatchSummary { id, terms, seats, score, outcome, ended, .. } = summary;
        let moves = |round: &RoundRecord| {
            round.moves().map(|(_, play)| play.to_string()).collect::<Vec<_>>().join(" ")
        };
        Self {
            id: id.to_string(),
            ended: format!("{ended:.0}"),
            terms: *terms,
            players: seats.iter().map(|seat| seat.name.to_string()).collect(),
            winner: outcome.winner.map(|seat| seat.index()),
            reason: outcome.reason.id(),
            // With a dash or a colon, a spreadsheet would take it for a date or a time.
            round_wins: score.iter().map(u8::to_string).collect::<Vec<_>>().join(" to "),
            moves: rounds.iter().map(moves).collect::<Vec<_>>().join(" | "),
        }
    }

    fn without_match(standings: &Standings, pairing: &StandingsMatch) -> Self {
        Self {
            id: pairing.id.map(|id| id.to_string()).unwrap_or_default(),
            ended: String::new(),
            terms: standings.card.plan.terms,
            players: standings.names(pairing).into_iter().map(str::to_owned).collect(),
            winner: pairing.result.and_then(|result| result.winner()),
            reason: if pairing.is_forfeited { "forfeit" } else { "" },
            round_wins: String::new(),
            moves: String::new(),
        }
    }

    fn cells(mut self) -> impl Iterator<Item = String> {
        let terms = self.terms;
        let about = [
            self.id,
            self.ended,
            terms.game.to_string(),
            terms.size.map(|size| size.to_string()).unwrap_or_default(),
            terms.clock.map(|clock| clock.to_string()).unwrap_or_default(),
            terms.is_rated().to_string(),
        ];
        self.players.resize(MAX_SEATS, String::new());
        let winner = self.winner.map(|seat| self.players[seat].clone()).unwrap_or_default();
        about.into_iter().chain(self.players).chain([
            winner,
            self.reason.to_owned(),
            self.round_wins,
            self.moves,
        ])
    }
}
