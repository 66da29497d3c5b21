//! Matches in JSON: in play, summed up, replayed and reviewed.

use std::time::Instant;

use schemars::JsonSchema;
use serde::Serialize;

use super::{Terms, Time, each, milliseconds};
use crate::games::{self, Seat};
use crate::protocol::details::time_left;
use crate::protocol::{
    self, Coin, DeadlineKind, MatchSummary, Reason, Reviewed, SeatKind, SeatState, TableState,
};
use crate::text::stepping;

/// An index into `players`.
#[derive(Serialize, JsonSchema)]
pub(in crate::text) struct SeatIndex(usize);

/// The position as one seat, or a spectator, sees it. Each game has fields of its own.
#[derive(Serialize, JsonSchema)]
pub(super) struct View(
    #[schemars(with = "serde_json::Map<String, serde_json::Value>")] pub(super) serde_json::Value,
);

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum RoundStatus {
    Playing,
    Won,
    Drawn,
}

#[derive(Serialize, JsonSchema)]
pub(in crate::text) struct State<'a> {
    r#match: &'a str,
    #[serde(flatten)]
    terms: Terms,
    players: Vec<&'a str>,
    /// The seat that this session now acts for; null for a spectator.
    you: Option<SeatIndex>,
    round: usize,
    /// Rounds won by each seat.
    score: Vec<u8>,
    status: RoundStatus,
    turn: Option<SeatIndex>,
    /// Of the round.
    winner: Option<SeatIndex>,
    moves: Vec<String>,
    /// Empty unless it is your turn.
    legal: Vec<String>,
    view: View,
    seats: Vec<SeatInPlay<'a>>,
    clocks_ms: Option<Vec<u64>>,
    claim: Option<Claim>,
    deadline: Option<Deadline>,
    watchers: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    toss: Option<Toss>,
    /// Your pass, if you are a guest and have a seat.
    #[serde(skip_serializing_if = "Option::is_none")]
    seat_code: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    join_code: Option<&'a str>,
}

#[derive(Serialize, JsonSchema)]
struct SeatInfo<'a> {
    kind: Occupant,
    level: Option<&'static str>,
    mark: &'a str,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Occupant {
    Member,
    Guest,
    Local,
    Computer,
}

#[derive(Serialize, JsonSchema)]
struct SeatInPlay<'a> {
    #[serde(flatten)]
    info: SeatInfo<'a>,
    bot: bool,
    rating: Option<i32>,
    present: bool,
    retired: bool,
}

/// After `in_ms`, the command `claim` wins.
#[derive(Serialize, JsonSchema)]
struct Claim {
    against: SeatIndex,
    in_ms: u64,
}

/// What the seat to move must do within `in_ms`, apart from its clock.
#[derive(Serialize, JsonSchema)]
struct Deadline {
    kind: DeadlineKind,
    in_ms: u64,
}

#[derive(Serialize, JsonSchema)]
struct Toss {
    caller: SeatIndex,
    call: Coin,
    coin: Coin,
}

#[derive(Serialize, JsonSchema)]
pub(in crate::text) struct Outcome {
    winner: Option<SeatIndex>,
    reason: Reason,
    /// False if it ended before every side had moved.
    counted: bool,
    ratings: Vec<RatingChange>,
    /// For an aborted match to which a tournament's organiser gave a result.
    #[serde(skip_serializing_if = "Option::is_none")]
    ruling: Option<Ruling>,
    /// True if a tournament's organiser removed one of the players.
    #[serde(skip_serializing_if = "Option::is_none")]
    removal: Option<bool>,
}

#[derive(Serialize, JsonSchema)]
struct Ruling {
    /// Null for a draw.
    winner: Option<SeatIndex>,
}

#[derive(Serialize, JsonSchema)]
struct RatingChange {
    seat: SeatIndex,
    before: i32,
    after: i32,
    provisional: bool,
}

/// A finished match.
#[derive(Serialize, JsonSchema)]
pub(in crate::text) struct Summary<'a> {
    r#match: &'a str,
    #[serde(flatten)]
    terms: Terms,
    players: Vec<&'a str>,
    score: &'a [u8],
    #[serde(flatten)]
    outcome: Outcome,
    seats: Vec<SeatInfo<'a>>,
    hinted: bool,
    ended: Time,
}

#[derive(Serialize, JsonSchema)]
pub(in crate::text) struct Replay<'a> {
    #[serde(flatten)]
    summary: Summary<'a>,
    rounds: Vec<ReplayRound>,
}

#[derive(Serialize, JsonSchema)]
pub(in crate::text) struct ReplayRound {
    status: RoundStatus,
    winner: Option<SeatIndex>,
    moves: Vec<String>,
    steps: Vec<ReplayStep>,
    /// Each seat's first view, in a game with secrets.
    deal: Option<Vec<View>>,
    view: View,
}

#[derive(Serialize, JsonSchema)]
struct ReplayStep {
    seat: SeatIndex,
    /// Null where the seat dropped out instead.
    r#move: Option<String>,
    text: String,
}

#[derive(Serialize, JsonSchema)]
pub(in crate::text) struct Review<'a> {
    #[serde(flatten)]
    summary: Summary<'a>,
    round: usize,
    rounds: usize,
    /// Where the round was decided, and how well you played.
    verdict: String,
    /// An index into `steps`; null unless that move is proven to have lost.
    losing_move: Option<usize>,
    /// The index of the first step from which on the loss is proven.
    lost_by: Option<usize>,
    steps: Vec<ReviewStep<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct ReviewStep<'a> {
    seat: SeatIndex,
    r#move: String,
    /// After the move, for seat 0.
    value: i32,
    /// The value is proven.
    exact: bool,
    /// There is no estimate worth showing, and `value` is 0.
    unclear: bool,
    /// A move that is proven to do better.
    better: Option<String>,
    /// For a proven mistake, the id of its theme; null where no idea fits.
    theme: Option<&'static str>,
    /// For a proven mistake, the moves that punish it: best play by both sides.
    line: Option<Vec<String>>,
    /// For a proven mistake, best play after `better`.
    better_line: Option<Vec<String>>,
    /// For a proven mistake, the boxes or cells that `comment` speaks of.
    highlights: Option<Vec<super::study::RowAndColumn>>,
    /// What a good move does, such as `sacrifice`, `double-cross`, `control` or `fork`.
    idea: Option<&'static str>,
    comment: Option<&'a str>,
}

impl From<Seat> for SeatIndex {
    fn from(seat: Seat) -> Self {
        Self(seat.index())
    }
}

impl From<games::Status> for RoundStatus {
    fn from(status: games::Status) -> Self {
        match status {
            games::Status::Playing(_) => Self::Playing,
            games::Status::Won(_) => Self::Won,
            games::Status::Drawn => Self::Drawn,
        }
    }
}

impl State<'_> {
    pub(super) fn with_pass(self, pass: Option<protocol::Pass>) -> Self {
        Self { seat_code: pass.map(|pass| pass.to_string()), ..self }
    }
}

impl<'a> From<&'a TableState> for State<'a> {
    fn from(state: &'a TableState) -> Self {
        let status = state.view.status();
        let now = Instant::now();
        let legal = if state.is_your_turn() { state.view.legal() } else { Vec::new() };
        let clock = |seat| time_left(state, Seat::new(seat), now).map(milliseconds);
        Self {
            r#match: state.id.as_str(),
            terms: if state.you.is_some() { Terms::own(state.terms) } else { state.terms.into() },
            players: state.seats.iter().map(|seat| seat.info.name.as_str()).collect(),
            you: state.you.map(SeatIndex::from),
            round: state.round,
            score: state.seats.iter().map(|seat| seat.score).collect(),
            status: status.into(),
            turn: state.turn().map(SeatIndex::from),
            winner: status.winner().map(SeatIndex::from),
            moves: state.view.moves(),
            legal: legal.iter().map(ToString::to_string).collect(),
            view: View(state.view.json()),
            seats: each(&state.seats),
            clocks_ms: (0..state.seats.len()).map(clock).collect(),
            claim: state.claim.map(|(seat, from)| Claim {
                against: seat.into(),
                in_ms: milliseconds(from.saturating_duration_since(now)),
            }),
            deadline: state.deadline.map(|deadline| Deadline {
                kind: deadline.kind,
                in_ms: milliseconds(deadline.at.saturating_duration_since(now)),
            }),
            watchers: state.spectator_count,
            toss: state.toss.and_then(|toss| match toss {
                protocol::Toss::Landed { caller, call, coin } => {
                    Some(Toss { caller: caller.into(), call, coin })
                }
                protocol::Toss::Calling { .. } | protocol::Toss::Lot => None,
            }),
            seat_code: None,
            join_code: state.join_code.as_ref().map(|code| code.as_str()),
        }
    }
}

impl<'a> From<&'a protocol::SeatInfo> for SeatInfo<'a> {
    fn from(seat: &'a protocol::SeatInfo) -> Self {
        let (kind, level) = match seat.kind {
            SeatKind::Member => (Occupant::Member, None),
            SeatKind::Guest => (Occupant::Guest, None),
            SeatKind::Local => (Occupant::Local, None),
            SeatKind::Computer(level) => (Occupant::Computer, Some(level.id())),
        };
        Self { kind, level, mark: &seat.mark }
    }
}

impl<'a> From<&'a SeatState> for SeatInPlay<'a> {
    fn from(seat: &'a SeatState) -> Self {
        let SeatState { bot, present, retired, .. } = *seat;
        Self { info: (&seat.info).into(), bot, rating: seat.rating.map(|it| it.points), present, retired }
    }
}

impl From<&protocol::Outcome> for Outcome {
    fn from(outcome: &protocol::Outcome) -> Self {
        let change = |protocol::RatingChange { seat, before, after }: &protocol::RatingChange| RatingChange {
            seat: (*seat).into(),
            before: before.points,
            after: after.points,
            provisional: after.provisional,
        };
        Self {
            winner: outcome.winner.map(SeatIndex::from),
            reason: outcome.reason,
            counted: outcome.counted,
            ratings: outcome.ratings.iter().map(change).collect(),
            ruling: outcome.ruling.map(|ruling| Ruling { winner: ruling.winner().map(SeatIndex::from) }),
            removal: outcome.is_removal.then_some(true),
        }
    }
}

impl<'a> From<&'a MatchSummary> for Summary<'a> {
    fn from(summary: &'a MatchSummary) -> Self {
        Self {
            r#match: summary.id.as_str(),
            terms: summary.terms.into(),
            players: summary.seats.iter().map(|seat| seat.name.as_str()).collect(),
            score: &summary.score,
            outcome: (&summary.outcome).into(),
            seats: each(&summary.seats),
            hinted: summary.hinted,
            ended: summary.ended.into(),
        }
    }
}

impl<'a> From<&'a protocol::Replay> for Replay<'a> {
    /// Without its rounds, which are written one by one.
    fn from(replay: &'a protocol::Replay) -> Self {
        Self { summary: (&replay.summary).into(), rounds: Vec::new() }
    }
}

impl ReplayRound {
    pub(in crate::text) fn of(replay: &protocol::Replay, index: usize) -> Self {
        let summary = &replay.summary;
        let record = &replay.rounds[index];
        let cast = replay.cast();
        let step = |step: stepping::Told| ReplayStep {
            seat: step.seat.into(),
            r#move: step.play.map(|play| play.to_string()),
            text: step.sentence,
        };
        let end = record.view_after(usize::MAX, None);
        let first_view = |seat| View(record.view_after(0, Some(Seat::new(seat))).json());
        Self {
            status: end.status().into(),
            winner: end.status().winner().map(SeatIndex::from),
            moves: end.moves(),
            steps: stepping::steps(record, &cast).into_iter().map(step).collect(),
            deal: summary
                .terms
                .game
                .has_secrets()
                .then(|| (0..summary.seats.len()).map(first_view).collect()),
            view: View(end.json()),
        }
    }
}

impl<'a> From<&'a Reviewed> for Review<'a> {
    fn from(reviewed: &'a Reviewed) -> Self {
        let Reviewed { replay, round, review, .. } = reviewed;
        let mistake = |step: &'a games::Step| step.better.and(step.explanation.as_ref());
        let step = |step: &'a games::Step| ReviewStep {
            seat: step.seat.into(),
            r#move: step.played.to_string(),
            value: step.value,
            exact: step.exact,
            unclear: step.unclear,
            idea: step.idea.map(games::Idea::name),
            better: step.better.map(|play| play.to_string()),
            theme: mistake(step).and_then(|it| it.theme).map(|theme| theme.id),
            line: mistake(step).map(|it| super::study::names(&it.line)),
            better_line: mistake(step).map(|it| super::study::names(&it.better_line)),
            highlights: mistake(step).map(|it| super::study::squares(&it.highlights)),
            comment: step.comment.as_deref(),
        };
        Self {
            summary: (&replay.summary).into(),
            round: round + 1,
            rounds: replay.rounds.len(),
            verdict: reviewed.verdict().join(" "),
            losing_move: review.losing_move,
            lost_by: review.lost_by,
            steps: review.steps.iter().map(step).collect(),
        }
    }
}
