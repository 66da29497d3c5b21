//! A round of a game for two, taken as a position to study.

use super::game::GameView;
use super::symmetry::Diagram;
use super::{Illegal, Move, Round, Seat, Variant, View};

impl Round {
    /// The round that seat 0 starts and that these moves lead to.
    pub(crate) fn of(variant: Variant, moves: impl IntoIterator<Item = Move>) -> Option<Self> {
        let mut round = Self::new(variant, Seat::FIRST).ok()?;
        moves.into_iter().try_for_each(|play| round.advance(play)).ok()?;
        Some(round)
    }

    /// Moves for whoever has the turn.
    pub(crate) fn advance(&mut self, play: Move) -> Result<(), Illegal> {
        self.play(self.status().turn().ok_or(Illegal::RoundOver)?, play)
    }

    /// A copy of the round in which whoever has the turn has made this move.
    pub(crate) fn after(&self, play: Move) -> Result<Self, Illegal> {
        let mut round = self.clone();
        round.advance(play).map(|()| round)
    }

    /// The moves open to whoever has the turn.
    pub(crate) fn legal(&self) -> Vec<Move> {
        self.view(self.status().turn()).legal()
    }

    /// The moves made so far.
    pub(crate) fn moves(&self) -> Vec<Move> {
        self.view(None).history().into_iter().map(|(_, play)| play).collect()
    }
}

impl View {
    /// The position as pieces on a grid. `None` in a game with secrets.
    pub(super) fn diagram(&self) -> Option<Diagram> {
        typed!(self, view => view.diagram())
    }

    /// The position's diagram as it stands, and under each of the game's symmetries.
    fn equivalent_diagrams(&self) -> Vec<Diagram> {
        let Some(diagram) = self.diagram() else { return Vec::new() };
        let symmetries = self.game().about().symmetries;
        let mut diagrams: Vec<_> = symmetries.iter().map(|&symmetry| diagram.under(symmetry)).collect();
        diagrams.push(diagram);
        diagrams
    }

    /// One diagram that stands for all the positions that differ from this one only by a symmetry.
    #[cfg(any(test, feature = "internals"))]
    pub(crate) fn canonical_diagram(&self) -> Option<Diagram> {
        self.equivalent_diagrams().into_iter().min()
    }

    /// Whether two positions of one game differ by a move at most, however one is turned or flipped.
    pub(crate) fn is_within_a_move_of(&self, other: &Self) -> bool {
        let Some(other) = other.diagram() else { return false };
        self.equivalent_diagrams().iter().any(|diagram| diagram.is_within_a_move_of(&other))
    }
}
