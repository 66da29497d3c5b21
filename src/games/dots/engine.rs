//! The computer's three levels.

use rand::Rng;
use rand::seq::IndexedRandom;

use super::{Board, Edge};
use crate::games::Level;
use crate::games::budget::Meter;
use crate::games::game::{Engine, Game, Sight, Verdict};

impl Board {
    fn with_pressure(&self, wanted: impl Fn(usize) -> bool) -> Vec<Edge> {
        self.options().into_iter().filter(|&edge| wanted(self.pressure(edge))).collect()
    }

    /// Scoring edges, or else safe ones.
    fn obvious(&self) -> Vec<Edge> {
        let scoring = self.with_pressure(|sides| sides == 3);
        if scoring.is_empty() { self.with_pressure(|sides| sides < 2) } else { scoring }
    }

    fn gift(&self, edge: Edge) -> usize {
        let (mut board, mut next) = (self.clone(), Some(edge));
        while let (Some(seat), Some(edge)) = (board.status().turn(), next) {
            next = board.play(seat, edge).ok().and_then(|()| board.with_pressure(|sides| sides == 3).pop());
        }
        self.boxes_left() - board.boxes_left()
    }
}

impl Engine for Board {
    fn sure_move(&self, level: Level, rng: &mut impl Rng) -> Option<Edge> {
        let obvious = if level == Level::Easy { None } else { self.obvious().choose(rng).copied() };
        obvious.or_else(|| self.options().choose(rng).copied().filter(|_| level != Level::Hard))
    }

    fn think(&self, meter: &mut Meter, _rng: &mut impl Rng) -> Option<Edge> {
        self.evaluate(meter)?.best.pop()
    }

    fn explain(&self, edge: Edge) -> String {
        match self.pressure(edge) {
            3 => "closes a box".into(),
            2 => "gives away the fewest boxes".into(),
            _ => "gives nothing away".into(),
        }
    }

    fn evaluate(&self, _meter: &mut Meter) -> Option<Verdict<Edge>> {
        let (seat, scores) = (self.status().turn()?, self.scores());
        let value = 2 * scores[seat.index()] as i32 - scores.iter().sum::<usize>() as i32;
        let best = self
            .obvious()
            .pop()
            .or_else(|| self.options().into_iter().min_by_key(|&edge| self.gift(edge)))?;
        Some(Verdict { value, exact: false, best: vec![best] })
    }

    fn outcome(&self) -> Option<(i32, i32)> {
        let &[first, second] = self.scores().as_slice() else { return None };
        Some((first as i32 - second as i32, (self.size().rows * self.size().cols) as i32))
    }
}
