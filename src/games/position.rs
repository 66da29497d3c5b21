//! A round of a game for two, taken as a position to study.

use super::game::GameView;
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

    pub(crate) fn after(&self, play: Move) -> Result<Self, Illegal> {
        let mut round = self.clone();
        round.advance(play).map(|()| round)
    }

    /// The moves open to whoever has the turn.
    pub(crate) fn legal(&self) -> Vec<Move> {
        self.view(self.status().turn()).legal()
    }

    pub(crate) fn moves(&self) -> Vec<Move> {
        self.view(None).history().into_iter().map(|(_, play)| play).collect()
    }
}

impl View {
    /// What is on the board, a bit for each mark or edge, under each of the eight turns and flips.
    fn images(&self) -> [[u128; 2]; 8] {
        std::array::from_fn(|way| typed!(self, view => view.image(way)))
    }

    /// Equal for boards that differ only by a turn or a flip.
    #[cfg(any(test, feature = "internals"))]
    pub(crate) fn shape(&self) -> [u128; 2] {
        self.images().into_iter().min().unwrap_or_default()
    }

    /// Whether the boards of one game differ by a move at most, however one is turned or flipped.
    pub(crate) fn is_within_a_move_of(&self, other: &Self) -> bool {
        let [low, high] = other.images()[0];
        self.images().iter().any(|image| (image[0] ^ low).count_ones() + (image[1] ^ high).count_ones() <= 1)
    }
}
