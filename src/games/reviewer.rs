//! Works out a [`Review`], in one go or a slice of time at a go.

use super::budget::Meter;
use super::coach::{Verdict, typed_move};
use super::game::{Certainty, Depth, Engine};
use super::memo::Generation;
use super::{Budget, Explanation, Move, PlayerNames, Review, Seat, Step, Threat, View};

/// The share of the time that goes to estimates while proofs are still being found.
const ESTIMATING: f64 = 0.3;
/// The nodes for the lines of a mistake that was proven just as the time ran out.
const LAST_LINE_NODES: u64 = 100_000;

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
    /// For the comments.
    players: PlayerNames,
    history: Vec<(Seat, Move)>,
    /// Before each move, and after the last.
    appraisals: Vec<Appraisal>,
    /// For each move, if it is a mistake that has been explained.
    explanations: Vec<Option<Explanation>>,
    /// If set, the work ends at the latest mistake by which this seat threw away a win or a draw.
    only_deciding_mistake_of: Option<Seat>,
    /// How many positions, from the start, still wait for an estimate, and for a proof.
    to_estimate: usize,
    to_prove: usize,
    generation: Generation,
}

impl Reviewer {
    /// `None` for a game with secrets, or with more than two seats.
    pub(crate) fn new(view: View, players: PlayerNames) -> Option<Self> {
        typed!(&view, view => view.outcome())?;
        let history = view.history();
        let positions = history.len() + 1;
        Some(Self {
            view,
            players,
            appraisals: vec![Appraisal::UNCLEAR; positions],
            explanations: vec![None; history.len()],
            history,
            only_deciding_mistake_of: None,
            to_estimate: positions,
            to_prove: positions,
            generation: Generation::fresh(),
        })
    }

    /// Makes it a short review, which looks only for the mistake that cost `loser` the round.
    pub(crate) fn until_deciding_mistake(self, loser: Seat) -> Self {
        Self { only_deciding_mistake_of: Some(loser), to_estimate: 0, ..self }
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
                if !self.explain_if_time(moves, meter) {
                    return;
                }
                self.to_prove = if self.is_what_was_looked_for(moves) { 0 } else { moves };
            } else if meter.is_spent() {
                return;
            } else {
                // It is out of reach, and so are those before it.
                self.to_prove = 0;
            }
        }
    }

    /// The proof that the move at this index is a mistake, if there is one.
    fn verdict(&self, index: usize) -> Option<Verdict> {
        let &(seat, played) = self.history.get(index)?;
        let before = self.appraisals[index];
        let after = self.appraisals[index + 1];
        let was = before.value_for(seat);
        let is = after.value_for(seat);
        let better = before.best.filter(|_| before.is_proven() && after.is_proven() && is < was)?;
        Some(Verdict { played, better, was, is })
    }

    fn explain(&self, index: usize, verdict: Verdict, meter: &mut Meter) -> Option<Explanation> {
        self.view.rewind(index)?.explain_mistake(verdict, &self.players, meter)
    }

    /// Explains the move at this index if it is a mistake, while its proof is still in the transposition table.
    /// Says whether there was time for that.
    fn explain_if_time(&mut self, index: usize, meter: &mut Meter) -> bool {
        let Some(verdict) = self.verdict(index) else { return true };
        if meter.is_spent() {
            return false;
        }
        self.explanations[index] = self.explain(index, verdict, meter);
        self.explanations[index].as_ref().is_none_or(|it| it.is_complete) || !meter.is_spent()
    }

    fn is_what_was_looked_for(&self, index: usize) -> bool {
        let is_within_reach =
            self.explanations.get(index).and_then(Option::as_ref).is_some_and(|it| it.is_within_reach);
        self.verdict(index).filter(|_| is_within_reach).is_some_and(|verdict| {
            let (seat, _) = self.history[index];
            self.only_deciding_mistake_of == Some(seat) && verdict.was.signum() != verdict.is.signum()
        })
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
    pub(crate) fn finish(mut self) -> Review {
        let meter = &mut Meter::within(self.generation);
        let steps: Vec<_> = (0..self.history.len()).map(|index| self.step(index, meter)).collect();

        let last = steps.last().filter(|last| last.exact && last.value != 0);
        let lost_by = last.map(|last| {
            let is_lost = |step: &&Step| step.exact && step.value.signum() == last.value.signum();
            steps.len() - steps.iter().rev().take_while(is_lost).count()
        });
        let was_level = |&index: &usize| {
            let before = self.appraisals[index];
            before.is_proven() && before.value.signum() != steps[index].value.signum()
        };
        let mut review = Review {
            losing_move: lost_by.filter(was_level),
            lost_by,
            scale: steps.iter().map(|step| step.value.abs()).fold(1, i32::max),
            start_is_exact: self.appraisals[0].is_proven(),
            winner: self.view.status().winner(),
            is_played_out: self.view.rewind(steps.len()).is_some_and(|view| view.status().is_over()),
            steps,
        };
        // Many lost rounds end by a trap that could have been put off, so that is blamed only if nothing else is.
        if review.move_to_learn_from(None).is_none()
            && let Some(index) = review.last_chance_against(Threat::InTwoMoves)
            && review.loser() == Some(review.steps[index].seat)
            && !review.steps[index].is_mistake()
            && let Some(step) = self.as_oversight(index, &review.steps[index], Threat::InTwoMoves)
        {
            review.steps[index] = step;
        }
        review
    }

    /// The step at this index with its explanation, if it overlooks such a threat.
    fn as_oversight(&self, index: usize, step: &Step, threat: Threat) -> Option<Step> {
        let view = self.view.rewind(index)?;
        let (defence, explanation) = view.explain_oversight(step.played, threat, &self.players)?;
        let comment = format!(
            "This lets {} win {}. Playing {defence} would have stopped that.",
            self.players.object_in_prose(step.seat.other()),
            threat.in_words(),
        );
        Some(Step {
            idea: None,
            comment: Some(comment),
            explanation: Some(explanation),
            overlooked: Some(threat),
            ..step.clone()
        })
    }

    fn step(&mut self, index: usize, meter: &mut Meter) -> Step {
        let (seat, played) = self.history[index];
        let before = self.appraisals[index];
        let after = self.appraisals[index + 1];
        let mut step = Step {
            seat,
            played,
            value: after.value,
            before: before.value,
            exact: after.is_proven(),
            unclear: after.certainty == Certainty::Unclear,
            better: None,
            idea: None,
            comment: None,
            explanation: None,
            overlooked: None,
        };
        if let Some(verdict) = self.verdict(index) {
            let known = self.explanations[index].take().filter(|it| it.is_complete);
            step.explanation =
                known.or_else(|| meter.grant(LAST_LINE_NODES, |meter| self.explain(index, verdict, meter)));
            // However little time there was, the first reply is known from the proof.
            if let Some(explanation) = step.explanation.as_mut().filter(|it| it.line.is_empty()) {
                explanation.line.extend(after.best);
            }
            step.better = Some(verdict.better);
            let reason = step.explanation.as_ref().and_then(|it| it.reason.as_deref());
            let reason = reason.unwrap_or(cost_in_words(verdict));
            step.comment = step.remedy(self.view.game()).map(|remedy| format!("{reason} {remedy}"));
            return step;
        }
        if let Some(oversight) = self.as_oversight(index, &step, Threat::AtOnce) {
            return oversight;
        }
        let Some(view) = self.view.rewind(index) else { return step };
        let is = after.value_for(seat);
        let is_sound = if before.is_proven() && after.is_proven() { is >= 0 } else { is > 0 };
        let idea = typed!(&view, view => typed_move(view, played).and_then(|play| view.idea(play, is_sound)));
        (step.idea, step.comment) = idea.unzip();
        step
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

/// For a mistake that has no reason.
fn cost_in_words(Verdict { was, is, .. }: Verdict) -> &'static str {
    match (was.signum(), is.signum()) {
        (1, 0) => "This turns a win into a draw.",
        (1, -1) => "This turns a win into a loss.",
        (0, -1) => "This turns a draw into a loss.",
        (1, _) => "This makes the win smaller.",
        _ => "This makes the loss bigger.",
    }
}
