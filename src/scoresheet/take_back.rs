//! How far a round can be taken back.

use std::sync::Arc;

use crate::games::{Round, Seat};

/// The earliest position that a take-back may return to. A round cannot be unplayed, so it is played again from here.
#[derive(Clone, Debug)]
pub(super) struct TakeBackLimit {
    round: Arc<Round>,
    moves: usize,
}

impl TakeBackLimit {
    pub(super) fn at(round: &Round) -> Self {
        Self { round: Arc::new(round.clone()), moves: round.view(None).move_count() }
    }

    /// Of these seats, the one that moved last, if that move can be taken back.
    pub(super) fn last_mover(&self, round: &Round, is_meant: impl Fn(Seat) -> bool) -> Option<Seat> {
        round
            .view(None)
            .history()
            .into_iter()
            .skip(self.moves)
            .map(|(seat, _)| seat)
            .rfind(|seat| is_meant(*seat))
    }

    /// The round as it stood before this seat's last turn.
    pub(super) fn before_turn_of(&self, round: &Round, seat: Seat) -> Option<Round> {
        let history = round.view(None).history();
        let moves = history.get(self.moves..)?;
        let last = moves.iter().rposition(|(mover, _)| *mover == seat)?;
        let first =
            moves[..last].iter().rposition(|(mover, _)| *mover != seat).map_or(0, |before| before + 1);
        let mut earlier = Round::clone(&self.round);
        moves[..first].iter().try_for_each(|(mover, play)| earlier.play(*mover, *play)).ok()?;
        Some(earlier)
    }
}
