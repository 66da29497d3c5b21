//! Exact answers about a game for two without secrets, for puzzles, lessons and the analysis board.

use std::collections::HashMap;

use super::budget::Meter;
use super::coach::{BestLine, Verdict, typed_move};
use super::game::{Certainty, Depth, Engine, Evaluation};
use super::{Budget, Explanation, Move, PlayerNames, Round, Seat, View};

/// Answers questions about the rounds of one board. Each answer is `None` if the budget ran out first.
pub(crate) struct Prover {
    meter: Meter,
    /// By the moves that lead to the position. Only a proven one is final.
    found: HashMap<Vec<Move>, Evaluation<Move>>,
}

impl Prover {
    pub(crate) fn new(budget: Budget) -> Self {
        Self { meter: budget.start(), found: HashMap::new() }
    }

    /// Goes on with another budget, and all that it has proven.
    pub(crate) fn renew(&mut self, budget: Budget) {
        self.meter = budget.start();
    }

    /// The position's worth for `seat`, in the units of [`Analysis`](super::Analysis).
    pub(crate) fn value(&mut self, round: &Round, seat: Seat) -> Option<i32> {
        let (value, whose) = match round.status().turn() {
            Some(turn) => (self.prove(round)?.0, turn),
            None => (typed!(&round.view(None), view => view.outcome())?, Seat::FIRST),
        };
        Some(if whose == seat { value } else { -value })
    }

    /// What `play` is worth to the seat that makes it.
    pub(crate) fn value_of(&mut self, round: &Round, play: Move) -> Option<i32> {
        self.value(&round.after(play).ok()?, round.status().turn()?)
    }

    /// Every legal move, with what it is worth to the seat that makes it.
    pub(crate) fn values(&mut self, round: &Round) -> Option<Vec<(Move, i32)>> {
        round.legal().into_iter().map(|play| Some((play, self.value_of(round, play)?))).collect()
    }

    /// A move that keeps the value: the quickest win or the slowest loss, where games differ in length.
    pub(crate) fn best(&mut self, round: &Round) -> Option<Move> {
        Some(self.prove(round)?.1)
    }

    /// What a good move achieves, as a phrase that follows its name.
    pub(crate) fn explain(&mut self, round: &Round, play: Move) -> String {
        typed!(&round.view(round.status().turn()), view => {
            typed_move(view, play).map(|play| view.explain(play, &mut self.meter)).unwrap_or_default()
        })
    }

    /// Best play by both sides, to the end of the round.
    pub(crate) fn best_line(&mut self, round: &Round) -> Option<Vec<Move>> {
        typed!(round.view(None), view => {
            let line = BestLine::from(view, &mut self.meter);
            line.is_complete.then(|| line.moves.into_iter().map(Move::from).collect())
        })
    }

    /// Why `played` is worse than the best move.
    pub(crate) fn explain_mistake(
        &mut self,
        round: &Round,
        played: Move,
        players: &PlayerNames,
    ) -> Option<Explanation> {
        let (was, better) = self.prove(round)?;
        let verdict = Verdict { played, better, was, is: self.value_of(round, played)? };
        let explanation = round.view(None).explain_mistake(verdict, players, &mut self.meter)?;
        explanation.is_complete.then_some(explanation)
    }

    /// The engine's move in a position that it was asked about, proven or not.
    pub(crate) fn guess(&self, round: &Round) -> Option<Move> {
        self.found.get(&round.moves())?.best.first().copied()
    }

    fn prove(&mut self, round: &Round) -> Option<(i32, Move)> {
        let moves = round.moves();
        let is_proven = |found: &&Evaluation<Move>| found.certainty == Certainty::Proven;
        if self.found.get(&moves).filter(is_proven).is_none() {
            // A small position is proven even on a spent budget, and many of those would make a slice long.
            if self.meter.is_spent() {
                self.meter.ask_for_more();
                return None;
            }
            let found = round.view(round.status().turn()).evaluate(Depth::Value, &mut self.meter)?;
            self.found.insert(moves.clone(), found);
        }
        let found = self.found.get(&moves).filter(is_proven)?;
        Some((found.value, *found.best.first()?))
    }
}
