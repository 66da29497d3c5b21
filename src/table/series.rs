//! What carries over from a match to its rematch.

use crate::games::Seat;
use crate::protocol::Outcome;
use crate::scoresheet::Setup;

/// The running tally of the matches that the same players have played in a row.
#[derive(Clone)]
pub(crate) struct Series {
    /// By seat in the present match.
    wins: Vec<u32>,
    draws: u32,
    /// The players chose their marks, so each keeps theirs when the start passes on.
    has_picked_marks: bool,
}

impl Series {
    pub(crate) fn new(setup: &Setup) -> Self {
        Self { wins: vec![0; setup.seats.len()], draws: 0, has_picked_marks: !setup.has_usual_marks() }
    }

    pub(crate) fn with_picked_marks(self, has_picked_marks: bool) -> Self {
        Self { has_picked_marks, ..self }
    }

    pub(super) fn has_picked_marks(&self) -> bool {
        self.has_picked_marks
    }

    pub(super) fn wins(&self, seat: Seat) -> u32 {
        self.wins[seat.index()]
    }

    pub(super) fn draws(&self) -> u32 {
        self.draws
    }

    /// Adds a finished match to the tally, if it counts.
    pub(super) fn record(&mut self, outcome: &Outcome) {
        if !outcome.counted {
            return;
        }
        match outcome.winner {
            Some(winner) => self.wins[winner.index()] += 1,
            None => self.draws += 1,
        }
    }

    /// The tally for a rematch in which the seat at index `starter` becomes the first.
    pub(super) fn starting_with(&self, starter: usize) -> Self {
        let mut series = self.clone();
        series.wins.rotate_left(starter);
        series
    }
}
