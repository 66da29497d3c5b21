//! Matches in JSON: in play, summed up, replayed and reviewed.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::{each, joined, terms, time};
use crate::games::Seat;
use crate::protocol::{MatchSummary, Outcome, Replay, Reviewed, SeatInfo, SeatKind, TableState, Toss};
use crate::text::{stepping, time_left};

pub(super) fn state(state: &TableState) -> Value {
    let status = state.view.status();
    let legal = if state.is_your_turn() { state.view.legal() } else { Vec::new() };
    let now = Instant::now();
    let clocks = (0..state.seats.len()).map(|seat| time_left(state, Seat::new(seat), now).map(milliseconds));
    let claim = |(seat, from): (Seat, Instant)| json!({ "against": seat, "in_ms": milliseconds(from.saturating_duration_since(now)) });
    joined([
        json!({ "event": "state", "match": state.id }),
        terms(&state.terms),
        json!({
            "players": each(&state.seats, |seat| json!(seat.info.name)),
            "you": state.you,
            "round": state.round,
            "score": each(&state.seats, |seat| json!(seat.score)),
            "status": status.id(),
            "turn": state.turn(),
            "winner": status.winner(),
            "moves": state.view.moves(),
            "legal": each(legal, |play| json!(play.to_string())),
            "view": state.view.json(),
            "seats": each(&state.seats, |seat| joined([
                seat_info(&seat.info),
                json!({
                    "bot": seat.bot,
                    "rating": seat.rating.map(|rating| rating.points),
                    "present": seat.present,
                    "retired": seat.retired,
                }),
            ])),
            "clocks_ms": clocks.collect::<Option<Vec<_>>>(),
            "claim": state.claim.map(claim),
            "watchers": state.spectator_count,
        }),
        state.toss.map_or(Value::Null, toss),
        state.seat_code.map_or(Value::Null, |code| json!({ "seat_code": code })),
        state.join_code.map_or(Value::Null, |code| json!({ "join_code": code })),
    ])
}

fn toss(toss: Toss) -> Value {
    match toss {
        Toss::Landed { caller, call, coin } => {
            json!({ "toss": { "caller": caller, "call": call, "coin": coin } })
        }
        Toss::Calling { .. } | Toss::Lot => Value::Null,
    }
}

fn milliseconds(duration: Duration) -> u64 {
    duration.as_millis().try_into().unwrap_or(u64::MAX)
}

fn seat_info(seat: &SeatInfo) -> Value {
    let (kind, level) = match seat.kind {
        SeatKind::Member => ("member", None),
        SeatKind::Guest => ("guest", None),
        SeatKind::Local => ("local", None),
        SeatKind::Computer(level) => ("computer", Some(level)),
    };
    json!({ "kind": kind, "level": level, "mark": seat.mark })
}

pub(super) fn outcome(outcome: &Outcome) -> Value {
    json!({
        "winner": outcome.winner,
        "reason": outcome.reason.id(),
        "counted": outcome.counted,
        "ratings": each(&outcome.ratings, |change| json!({
            "seat": change.seat,
            "before": change.before.points,
            "after": change.after.points,
            "provisional": change.after.provisional,
        })),
    })
}

pub(super) fn summary(summary: &MatchSummary) -> Value {
    joined([
        json!({ "match": summary.id }),
        terms(&summary.terms),
        json!({ "players": each(&summary.seats, |seat| json!(seat.name)), "score": summary.score }),
        outcome(&summary.outcome),
        json!({ "seats": each(&summary.seats, seat_info), "hinted": summary.hinted, "ended": time(summary.ended) }),
    ])
}

pub(super) fn replay(replay: &Replay) -> Value {
    let cast = replay.cast();
    let seats = || (0..replay.summary.seats.len()).map(Seat::new);
    let rounds = each(&replay.rounds, |record| {
        let end = record.view_after(usize::MAX, None);
        let deal = || each(seats(), |seat| record.view_after(0, Some(seat)).json());
        json!({
            "status": end.status().id(),
            "winner": end.status().winner(),
            "moves": end.moves(),
            "steps": each(stepping::steps(record, &cast), |step| json!({
                "seat": step.seat,
                "move": step.play.map(|play| play.to_string()),
                "text": step.sentence,
            })),
            "deal": replay.summary.terms.game.has_secrets().then(deal),
            "view": end.json(),
        })
    });
    joined([json!({ "event": "replay" }), summary(&replay.summary), json!({ "rounds": rounds })])
}

pub(super) fn review(Reviewed { replay, round, review }: &Reviewed) -> Value {
    joined([
        json!({ "event": "review" }),
        summary(&replay.summary),
        json!({
            "round": round + 1,
            "rounds": replay.rounds.len(),
            "losing_move": review.losing_move,
            "steps": each(&review.steps, |step| json!({
                "seat": step.seat,
                "move": step.played.to_string(),
                "value": step.value,
                "exact": step.exact,
                "better": step.better.map(|play| play.to_string()),
                "comment": step.comment,
            })),
        }),
    ])
}
