//! What the engine says of a position under study.

use crate::games::{Clue, Move, Round, Square};

/// The answer to `hint` at a problem or on the analysis board.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Advice {
    /// It holds for the position after so many moves.
    pub(crate) move_count: usize,
    pub(crate) play: Move,
    /// A phrase that follows the move's name.
    pub(crate) why: String,
    pub(crate) kind: AdviceKind,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum AdviceKind {
    /// A first hint. A person is shown only this, and not the move.
    Clue(Clue),
    /// A second hint.
    Move,
    /// On the analysis board.
    Opinion(Opinion),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Opinion {
    /// For the seat to move, if it is proven.
    pub(crate) value: Option<i32>,
    /// Each legal move, and what it is proven to be worth to the seat that makes it.
    pub(crate) values: Vec<(Move, Option<i32>)>,
    /// The moves that are proven to keep a win or a draw, or in a lost position to lose by least.
    pub(crate) keeping: Vec<Move>,
    pub(crate) sentence: String,
}

impl Advice {
    pub(super) fn new(round: &Round, play: Move, why: String, kind: AdviceKind) -> Self {
        Self { move_count: round.moves().len(), play, why, kind }
    }

    pub(super) fn opinion(round: &Round, play: Move, why: String, opinion: Opinion) -> Self {
        Self::new(round, play, why, AdviceKind::Opinion(opinion))
    }

    pub(crate) fn sentence(&self) -> String {
        match &self.kind {
            AdviceKind::Clue(clue) => format!("Hint: {}", clue.text),
            AdviceKind::Move => format!("The move: {} {}.", self.play, self.why),
            AdviceKind::Opinion(opinion) => opinion.sentence.clone(),
        }
    }

    /// What the sentence speaks of.
    pub(crate) fn highlights(&self) -> &[Square] {
        if let AdviceKind::Clue(clue) = &self.kind { &clue.highlights } else { &[] }
    }
}
