//! Judging a round, move by move.

use super::budget::Meter;
use super::game::Engine;
use super::{Move, Seat};

/// A round, with the engine's opinion of each move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Review {
    /// One for each move, in order.
    pub steps: Vec<Step>,
    /// The index in `steps` of the move after which the loser never again stood level.
    pub losing_move: Option<usize>,
    /// The height of a graph: every value lies between `-scale` and `scale`. At least 1.
    pub scale: i32,
}

/// One move of a [`Review`].
#[derive(Clone, Debug, PartialEq, Eq)]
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

pub(super) fn review<V: Engine>(view: &V, meter: &mut Meter) -> Option<Review>
where
    Move: From<V::Move>,
{
    let history: Vec<_> = view.history().collect();
    let for_first = |seat: Seat, value: i32| if seat == Seat::FIRST { value } else { -value };
    let (mut value, mut exact) = (view.outcome()?.0, view.status().is_over());
    let mut steps = Vec::new();
    for (index, &(seat, played)) in history.iter().enumerate().rev() {
        let before = view.rewind(index)?;
        let verdict = meter.share(1.0 / (index + 1) as f64, |meter| before.evaluate(meter))?;
        let slipped = exact && verdict.exact && verdict.value > for_first(seat, value);
        let better = verdict.best.first().copied().filter(|_| slipped);
        let comment =
            better.map(|play| format!("Better was {}: it {}.", Move::from(play), before.explain(play)));
        steps.push(Step {
            seat,
            played: played.into(),
            value,
            exact,
            better: better.map(Move::from),
            comment,
        });
        (value, exact) = (for_first(seat, verdict.value), verdict.exact);
    }
    steps.reverse();
    let loser = view.status().winner().map(Seat::other);
    let losing_move = steps.iter().rposition(|step| Some(step.seat) == loser && step.better.is_some());
    let scale = steps.iter().map(|step| step.value.abs()).fold(1, i32::max);
    Some(Review { steps, losing_move, scale })
}
