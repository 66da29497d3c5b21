//! Tournaments in JSON.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Number;

use super::answers::Paging;
use super::table::SeatIndex;
use super::{Terms, Time, each};
use crate::games::Seat;
use crate::protocol::{
    self, EarlyEnd, EntrantActivity, Record, StandingsView, TournamentFormat, TournamentStatus,
};

#[derive(Serialize, JsonSchema)]
pub(in crate::text) struct Tournament<'a> {
    code: &'a str,
    name: String,
    format: TournamentFormat,
    status: TournamentStatus,
    organiser: &'a str,
    #[serde(flatten)]
    terms: Terms,
    /// An arena's length.
    minutes: Option<f64>,
    /// A Swiss's latest round, or 0 before the first.
    round: Option<usize>,
    /// How many rounds a Swiss has. Until it starts, this can change as players enter.
    rounds: Option<usize>,
    /// In the break between two rounds of a Swiss: when the next starts.
    next_round: Option<Time>,
    /// Why a Swiss ended before its last round.
    ended_early: Option<EarlyEnd>,
    /// How often each pair meets in a round robin.
    cycles: Option<usize>,
    /// Nobody new can enter.
    closed: bool,
    listed: bool,
    /// Guests cannot enter.
    keys_only: bool,
    entrants: usize,
    /// When it starts by itself.
    starts: Option<Time>,
    /// When the arena ends, or when it ended.
    ends: Option<Time>,
}

#[derive(Serialize, JsonSchema)]
pub(in crate::text) struct Standings<'a> {
    #[serde(flatten)]
    tournament: Tournament<'a>,
    /// Best first.
    players: Vec<Standing<'a>>,
    /// Oldest first. The first page has the latest.
    matches: Vec<Match<'a>>,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize, JsonSchema)]
struct Standing<'a> {
    rank: usize,
    name: &'a str,
    /// A program, or the computer.
    bot: bool,
    /// Null unless this is the computer.
    level: Option<&'static str>,
    points: Points,
    #[serde(flatten)]
    record: Record,
    /// Buchholz in a Swiss, and Sonneborn-Berger in the other formats.
    tie_break: Points,
    /// Sonneborn-Berger in a Swiss.
    second_tie_break: Option<Points>,
    /// The next match scores double.
    streak: bool,
    activity: EntrantActivity,
}

#[derive(Serialize, JsonSchema)]
struct Match<'a> {
    /// Null for a bye, and for a match that was decided before it began.
    r#match: Option<&'a str>,
    /// Null unless it is a Swiss.
    round: Option<usize>,
    /// A bye has one.
    players: Vec<&'a str>,
    /// Only once it is over; null if nobody won.
    #[serde(skip_serializing_if = "Option::is_none")]
    winner: Option<Option<SeatIndex>>,
    /// Only once it is over.
    #[serde(skip_serializing_if = "Option::is_none")]
    result: Option<protocol::ResultKind>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Placing {
    name: String,
    game: &'static str,
    format: TournamentFormat,
    ended: Option<Time>,
    entrants: usize,
    rank: usize,
    points: Points,
}

/// Whole where it can be.
#[derive(Serialize, JsonSchema)]
struct Points(Number);

impl From<protocol::Points> for Points {
    fn from(points: protocol::Points) -> Self {
        let fraction = Number::from_f64(points.as_f64()).filter(|_| points.as_f64().fract() > 0.0);
        Self(fraction.unwrap_or_else(|| (points.0 / protocol::Points::ONE.0).into()))
    }
}

impl<'a> From<&'a protocol::TournamentCard> for Tournament<'a> {
    fn from(card: &'a protocol::TournamentCard) -> Self {
        let plan = &card.plan;
        let is_open = card.status == TournamentStatus::Open;
        Self {
            code: card.code.as_str(),
            name: plan.title(),
            format: plan.format,
            status: card.status,
            organiser: card.organiser.as_str(),
            terms: Terms { rated: plan.rated != Some(false), ..plan.terms.into() },
            minutes: plan.length.map(|length| length.as_secs_f64() / 60.0),
            round: card.rounds.map(|rounds| rounds.current),
            rounds: card.rounds.map(|rounds| rounds.total),
            next_round: card.next_round.map(Time::from),
            ended_early: card.rounds.and_then(|rounds| rounds.early_end),
            cycles: (plan.format == TournamentFormat::RoundRobin).then_some(plan.cycles),
            closed: card.why_no_entry().is_some(),
            listed: plan.listed,
            keys_only: plan.rated == Some(true),
            entrants: card.entrants,
            starts: card.due.filter(|_| is_open).map(Time::from),
            ends: card.due.filter(|_| !is_open).map(Time::from),
        }
    }
}

impl<'a> From<&'a StandingsView> for Standings<'a> {
    fn from(StandingsView { standings, page, .. }: &'a StandingsView) -> Self {
        let latest = page.matches_in_json().of((0..standings.matches.len()).rev());
        let pairing = |pairing: &'a protocol::StandingsMatch| Match {
            r#match: pairing.id.as_ref().map(|id| id.as_str()),
            round: pairing.round,
            players: standings.names(pairing),
            result: pairing.kind(),
            winner: pairing.result.map(|result| result.winner().map(|seat| Seat::new(seat).into())),
        };
        let players = page.players_in_json().of(standings.players.iter());
        Self {
            tournament: (&standings.card).into(),
            players: each(players.items),
            matches: latest.items.iter().rev().map(|index| pairing(&standings.matches[*index])).collect(),
            paging: Paging { page: latest.page.number, more: latest.more || players.more },
        }
    }
}

impl<'a> From<&'a protocol::Standing> for Standing<'a> {
    fn from(standing: &'a protocol::Standing) -> Self {
        Self {
            rank: standing.rank,
            name: standing.name.as_str(),
            bot: standing.is_bot || standing.level.is_some(),
            level: standing.level.map(|level| level.id()),
            points: standing.points.into(),
            record: standing.record,
            tie_break: standing.tie_break.into(),
            second_tie_break: standing.second_tie_break.map(Points::from),
            streak: standing.on_streak,
            activity: standing.activity,
        }
    }
}

impl From<&protocol::Placing> for Placing {
    fn from(protocol::Placing { card, rank, points }: &protocol::Placing) -> Self {
        Self {
            name: card.plan.title(),
            game: card.plan.terms.game.id(),
            format: card.plan.format,
            ended: card.due.map(Time::from),
            entrants: card.entrants,
            rank: *rank,
            points: (*points).into(),
        }
    }
}
