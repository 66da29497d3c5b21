//! Judging a round, move by move.

use super::budget::Meter;
use super::game::Engine;
use super::{Move, Seat};

/// A round, with the engine's opinion of each move.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Review {
    /// One for each move, in order.
    pub steps: Vec<Step>,
    /// The index in `steps` of the move after which the loser never again stood level.
    /// `None` after a draw, or if the loser never did.
    pub losing_move: Option<usize>,
    /// The height of a graph: every value lies between `-scale` and `scale`. At least 1.
    pub scale: i32,
}

/// One move of a [`Review`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// Who moved.
    pub seat: Seat,
    /// The move.
    pub played: Move,
    /// The position's worth after the move, for seat 0, in the units of [`Analysis`](super::Analysis).
    pub value: i32,
    /// Whether `value` is proven, not estimated.
    pub exact: bool,
    /// A move that would have done better.
    pub better: Option<Move>,
    /// A sentence or two on what went wrong.
    pub comment: Option<String>,
}

/// What a position is worth to seat 0, and the engine's move in it.
struct Standing<M> {
    value: i32,
    exact: bool,
    best: Option<M>,
}

fn for_seat(seat: Seat, value: i32) -> i32 {
    if seat == Seat::FIRST { value } else { -value }
}

/// The standing before each move, and after the last.
fn standings<V: Engine>(view: &V, meter: &mut Meter) -> Option<Vec<Standing<V::Move>>> {
    let mut standings: Vec<Standing<_>> = Vec::new();
    // Proofs get harder toward the start, so they get the most time until one fails.
    for moves in (0..=view.history().count()).rev() {
        let position = view.rewind(moves)?;
        let outcome = position.outcome()?;
        let Some(seat) = position.status().turn() else {
            standings.push(Standing { value: outcome, exact: true, best: None });
            continue;
        };
        let is_proving = standings.last().is_none_or(|later| later.exact);
        let shares = if is_proving { (moves + 1).min(3) } else { moves + 1 };
        let evaluation = meter.share(1.0 / shares as f64, |meter| position.evaluate(meter))?;
        let best = evaluation.best.first().copied();
        standings.push(Standing { value: for_seat(seat, evaluation.value), exact: evaluation.exact, best });
    }
    standings.reverse();
    Some(standings)
}

/// What a move did to its player's prospects.
fn harm(before: i32, after: i32, proven: bool) -> String {
    match (before.signum(), after.signum()) {
        _ if !proven => "This is probably where the round was lost.".into(),
        (1, 0) => "This turns a win into a draw.".into(),
        (1, -1) => "This turns a win into a loss.".into(),
        (0, -1) => "This turns a draw into a loss.".into(),
        _ => format!("This costs {} in the final margin.", before - after),
    }
}

pub(super) fn review<V: Engine>(view: &V, meter: &mut Meter) -> Option<Review>
where
    Move: From<V::Move>,
{
    let standings = standings(view, meter)?;
    let last = standings.last()?.value;
    let loser = if last > 0 { Seat::FIRST.other() } else { Seat::FIRST };
    let last_level = standings.iter().rposition(|standing| for_seat(loser, standing.value) >= 0);

    let mut review = Review { steps: Vec::new(), losing_move: None, scale: 1 };
    for (index, (seat, played)) in view.history().enumerate() {
        let (before, after) = (&standings[index], &standings[index + 1]);
        let (was, is) = (for_seat(seat, before.value), for_seat(seat, after.value));
        let (proven, lost_it) = (before.exact && after.exact, seat == loser && last_level == Some(index));
        // Estimates swing from move to move, so they are blamed only for the turning point.
        let better = before.best.filter(|&best| best != played && is < was && (proven || lost_it));
        let mut comment = None;
        if let Some(better) = better {
            let why = view.rewind(index)?.explain(better, meter);
            comment =
                Some(format!("{} Better was {}, which {why}.", harm(was, is, proven), Move::from(better)));
            review.losing_move = review.losing_move.or(lost_it.then_some(index));
        }
        let (played, better) = (played.into(), better.map(Move::from));
        review.steps.push(Step { seat, played, value: after.value, exact: after.exact, better, comment });
        review.scale = review.scale.max(after.value.abs());
    }
    Some(review)
}
