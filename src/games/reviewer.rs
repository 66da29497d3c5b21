//! Works out a [`Review`], in one go or a slice of time at a go.

use super::budget::Meter;
use super::game::{Certainty, Depth, Engine, GameView};
use super::memo::Generation;
use super::{Budget, Idea, Move, Review, Seat, Step, View};

/// The share of the time that goes to estimates while proofs are still being found.
const ESTIMATING: f64 = 0.3;

/// What a position is worth to seat 0, and the engine's move in it.
#[derive(Clone, Copy)]
struct Appraisal {
    value: i32,
    certainty: Certainty,
    best: Option<Move>,
}

impl Appraisal {
    const UNCLEAR: Self = Self { value: 0, certainty: Certainty::Unclear, best: None };

    fn is_proven(&self) -> bool {
        self.certainty == Certainty::Proven
    }

    fn value_for(&self, seat: Seat) -> i32 {
        if seat == Seat::FIRST { self.value } else { -self.value }
    }
}

/// A review under way. Positions get harder toward the start, so it works back from the end: estimates
/// run ahead, and proofs follow as far as time allows.
pub(crate) struct Reviewer {
    view: View,
    /// Before each move, and after the last.
    appraisals: Vec<Appraisal>,
    /// How many positions, from the start, still wait for an estimate, and for a proof.
    to_estimate: usize,
    to_prove: usize,
    generation: Generation,
}

impl Reviewer {
    /// `None` for a game with secrets, or with more than two seats.
    pub(crate) fn new(view: View) -> Option<Self> {
        typed!(&view, view => view.outcome())?;
        let positions = view.move_count() + 1;
        let appraisals = vec![Appraisal::UNCLEAR; positions];
        Some(Self {
            view,
            appraisals,
            to_estimate: positions,
            to_prove: positions,
            generation: Generation::fresh(),
        })
    }

    /// Goes on from where it stopped.
    pub(crate) fn advance(&mut self, budget: Budget) {
        let meter = &mut budget.start();
        self.generation = meter.generation();
        meter.share(if self.to_prove > 0 { ESTIMATING } else { 1.0 }, |meter| self.estimate(meter));
        self.prove(meter);
        if self.to_estimate + self.to_prove > 0 {
            meter.ask_for_more();
        }
    }

    fn estimate(&mut self, meter: &mut Meter) {
        while let Some(moves) = self.to_estimate.checked_sub(1) {
            let certainty = self.evaluate(moves, Depth::Estimate, meter);
            if certainty == Certainty::Unclear && meter.is_spent() {
                return;
            }
            self.to_estimate = moves;
            // Plain endings are proven whatever the budget, unless another slice will see to them.
            if meter.is_spent() && (certainty != Certainty::Proven || meter.is_slice()) {
                return;
            }
        }
    }

    fn prove(&mut self, meter: &mut Meter) {
        while let Some(moves) = self.to_prove.checked_sub(1) {
            if self.evaluate_if_time(moves, meter) == Certainty::Proven {
                self.to_prove = moves;
            } else if meter.is_spent() {
                return;
            } else {
                // It is out of reach, and so are those before it.
                self.to_prove = 0;
            }
        }
    }

    fn evaluate_if_time(&mut self, moves: usize, meter: &mut Meter) -> Certainty {
        if meter.is_spent() {
            self.appraisals[moves].certainty
        } else {
            self.evaluate(moves, Depth::Value, meter)
        }
    }

    /// Betters what is known of the position after so many moves, if it can.
    fn evaluate(&mut self, moves: usize, depth: Depth, meter: &mut Meter) -> Certainty {
        let known = self.appraisals[moves];
        if !known.is_proven()
            && let Some(found) = self.view.rewind(moves).and_then(|view| appraise(&view, depth, meter))
            && found.certainty != Certainty::Unclear
        {
            self.appraisals[moves] = found;
        }
        self.appraisals[moves].certainty
    }

    /// Puts what has been found into words.
    pub(crate) fn finish(self) -> Review {
        let meter = &mut Meter::within(self.generation);
        let history = self.view.history().into_iter().enumerate();
        let steps: Vec<_> =
            history.map(|(index, (seat, played))| self.step(index, seat, played, meter)).collect();

        let last = steps.last().filter(|last| last.exact && last.value != 0);
        let lost_by = last.map(|last| {
            let is_lost = |step: &&Step| step.exact && step.value.signum() == last.value.signum();
            steps.len() - steps.iter().rev().take_while(is_lost).count()
        });
        let was_level = |&index: &usize| {
            let before = self.appraisals[index];
            before.is_proven() && before.value.signum() != steps[index].value.signum()
        };
        Review {
            losing_move: lost_by.filter(was_level),
            lost_by,
            scale: steps.iter().map(|step| step.value.abs()).fold(1, i32::max),
            start_is_exact: self.appraisals[0].is_proven(),
            winner: self.view.status().winner(),
            is_played_out: self.view.rewind(steps.len()).is_some_and(|view| view.status().is_over()),
            steps,
        }
    }

    fn step(&self, index: usize, seat: Seat, played: Move, meter: &mut Meter) -> Step {
        let before = self.appraisals[index];
        let after = self.appraisals[index + 1];
        let was = before.value_for(seat);
        let is = after.value_for(seat);
        let is_judged = before.is_proven() && after.is_proven();
        let better = before.best.filter(|_| is_judged && is < was);
        let is_sound = if is_judged { is == was && is >= 0 } else { is > 0 };
        let (idea, comment) = self.view.rewind(index).map_or((None, None), |view| {
            typed!(&view, view => match better {
                Some(better) => (None, blame(view, played, better, (was, is), meter)),
                None => idea(view, played, is_sound).unzip(),
            })
        });
        let exact = after.is_proven();
        let unclear = after.certainty == Certainty::Unclear;
        Step { seat, played, value: after.value, before: before.value, exact, unclear, better, idea, comment }
    }
}

fn appraise(view: &View, depth: Depth, meter: &mut Meter) -> Option<Appraisal> {
    let Some(seat) = view.status().turn() else {
        let value = typed!(view, view => view.outcome())?;
        return Some(Appraisal { value, certainty: Certainty::Proven, best: None });
    };
    let found = view.evaluate(depth, meter)?;
    let value = if seat == Seat::FIRST { found.value } else { -found.value };
    Some(Appraisal { value, certainty: found.certainty, best: found.best.first().copied() })
}

/// A move as its own game's type.
pub(super) fn typed_move<V: GameView>(view: &V, play: Move) -> Option<V::Move>
where
    Move: From<V::Move>,
{
    view.options().into_iter().find(|&option| Move::from(option) == play)
}

fn idea<V: Engine>(view: &V, played: Move, is_sound: bool) -> Option<(Idea, String)>
where
    Move: From<V::Move>,
{
    view.idea(typed_move(view, played)?, is_sound)
}

/// What a move cost its player, whose value went from `was` to `is`, and what would have been better.
fn blame<V: Engine>(
    view: &V,
    played: Move,
    better: Move,
    (was, is): (i32, i32),
    meter: &mut Meter,
) -> Option<String>
where
    Move: From<V::Move>,
{
    let harm = match (was.signum(), is.signum()) {
        (1, 0) => "This turns a win into a draw.".into(),
        (1, -1) => "This turns a win into a loss.".into(),
        (0, -1) => "This turns a draw into a loss.".into(),
        _ => format!("This costs {} in the final margin.", was - is),
    };
    let why = view.contrast(typed_move(view, better)?, typed_move(view, played)?, was, meter);
    Some(format!("{harm} Better was {better}, which {why}."))
}
