//! Tournaments in JSON.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Number;

use super::answers::Paging;
use super::table::SeatIndex;
use super::{Terms, Time, each};
use crate::games::Seat;
use crate::protocol::{self, EntrantActivity, Record, StandingsView, TournamentFormat, TournamentStatus};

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
    points: Points,
    #[serde(flatten)]
    record: Record,
    tie_break: Points,
    /// The next match scores double.
    streak: bool,
    activity: EntrantActivity,
}

#[derive(Serialize, JsonSchema)]
struct Match<'a> {
    /// Null for one that a withdrawal forfeited.
    r#match: Option<&'a str>,
    players: [&'a str; 2],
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
        let latest = page.of(standings.matches.iter().rev());
        let pairing = |pairing: &&'a protocol::StandingsMatch| Match {
            r#match: pairing.id.as_ref().map(|id| id.as_str()),
            players: standings.names(pairing),
            result: pairing.kind(),
            winner: pairing.result.map(|result| result.winner().map(|seat| Seat::new(seat).into())),
        };
        let players = each(&standings.players);
        let matches = latest.items.iter().rev().map(pairing).collect();
        Self { tournament: (&standings.card).into(), players, matches, paging: (&latest).into() }
    }
}

impl<'a> From<&'a protocol::Standing> for Standing<'a> {
    fn from(standing: &'a protocol::Standing) -> Self {
        let protocol::Standing { rank, points, record, tie_break, on_streak, activity, .. } = *standing;
        let name = standing.name.as_str();
        let points = points.into();
        let tie_break = tie_break.into();
        Self { rank, name, points, record, tie_break, streak: on_streak, activity }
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
