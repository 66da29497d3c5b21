//! Sends each question to the habit or the search that answers it.

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};

use super::coins::Layout;
use super::duel::Duel;
use super::ropes::{NARROW, Ropes, WIDE};
use super::{Board, Edge, ideas, levels, multiplayer, reasons};
use crate::games::budget::Meter;
use crate::games::game::{Certainty, Depth, Engine, Evaluation};
use crate::games::{Idea, Level, Seat};

impl Board {
    /// The seats still playing, in playing order from the one to move.
    pub(super) fn players(&self) -> Vec<Seat> {
        let mut seats: Vec<_> =
            self.status().turn().into_iter().flat_map(|seat| self.active_after(seat)).collect();
        seats.rotate_right(usize::from(self.status().turn().is_some()));
        seats
    }

    /// `None` unless two are playing.
    fn duel<'a>(&'a self, layout: &'a Layout) -> Option<Duel<'a>> {
        let &[mover, other] = self.players().as_slice() else { return None };
        let score = |seat: Seat| self.scores()[seat.index()] as i32;
        Some(Duel { board: self, layout, lead: score(mover) - score(other) })
    }
}

impl Engine for Board {
    fn sure_move(&self, level: Level, rng: &mut impl Rng) -> Option<Edge> {
        let lookahead = levels::lookahead(level);
        if lookahead.is_none() && level != Level::Hard {
            return levels::by_habit(self, level, rng);
        }
        let layout = Layout::of(self);
        let is_early = lookahead.is_some_and(|lookahead| {
            layout.safe_edges().count() > lookahead.safe_edges || layout.runs.len() > 64 * NARROW
        });
        match layout.runs.as_slice() {
            _ if is_early => levels::by_habit(self, level, rng),
            [only] if layout.on_offer == 0 => Some(only.opening()),
            _ => layout.free_capture(),
        }
    }

    fn think(&self, level: Level, meter: &mut Meter, rng: &mut impl Rng) -> Option<Edge> {
        let mut layout = Layout::of(self);
        // Equal moves are preferred in this order, so it varies the play.
        layout.runs.shuffle(rng);
        let lookahead = levels::lookahead(level);
        match (self.duel(&layout), lookahead) {
            (Some(duel), None) => duel.by_control(Depth::Choice, meter, rng)?.best.pop(),
            (Some(duel), Some(lookahead)) => duel.by_sampling(lookahead.nodes, meter, rng)?.best.pop(),
            (None, _) => {
                let nodes =
                    lookahead.map_or(multiplayer::MOST_NODES, |it| it.nodes / multiplayer::LEVEL_SHARE);
                meter.grant(nodes, |meter| match Ropes::<NARROW>::new(&layout.runs) {
                    Some(ropes) => multiplayer::choose(self, &layout, ropes, meter, rng),
                    None => multiplayer::choose(self, &layout, Ropes::<WIDE>::new(&layout.runs)?, meter, rng),
                })
            }
        }
    }

    fn explain(&self, edge: Edge, meter: &mut Meter) -> String {
        reasons::explain(self, edge, meter)
    }

    fn idea(&self, edge: Edge, is_sound: bool) -> Option<(Idea, String)> {
        ideas::of(self, edge, is_sound)
    }

    fn evaluate(&self, depth: Depth, meter: &mut Meter) -> Option<Evaluation<Edge>> {
        let layout = Layout::of(self);
        let duel = self.duel(&layout)?;
        if layout.runs.is_empty() {
            let value = duel.lead + layout.on_offer as i32;
            return Some(Evaluation { value, certainty: Certainty::Proven, best: vec![layout.capture?] });
        }
        duel.by_control(depth, meter, &mut Xoshiro256PlusPlus::seed_from_u64(0))
    }

    fn outcome(&self) -> Option<i32> {
        let &[first, second] = self.scores().as_slice() else { return None };
        Some(first as i32 - second as i32)
    }
}
