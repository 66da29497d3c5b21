//! The computer's three levels. `hard` proves what it can, and samples games for the rest.

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::{IndexedRandom, IteratorRandom, SliceRandom};
use rand::{Rng, SeedableRng};

use super::coins::Layout;
use super::ropes::{Gift, MAX_ROPES, Ropes};
use super::sampler::Sampler;
use super::solver::Solver;
use super::{Board, Edge, multiplayer, reasons};
use crate::games::Level;
use crate::games::budget::{Meter, OutOfBudget};
use crate::games::game::{Engine, Evaluation, GameView};
use crate::games::memo::{Bounds, Memo};

/// Nodes that any budget gets, so that a plain ending is never misplayed.
const MIN_NODES: u64 = 5_000;

/// Past this many ropes, counting safe ones twice, a proof takes far longer than a second.
const REACH: u32 = 64;

/// What is known of a position with no box on offer.
struct Study {
    /// The cuts that might be best, likeliest first, each with bounds on its value.
    cuts: Vec<(usize, Bounds)>,
    /// For each rope, a name that it shares with its mirror images.
    twins: Vec<Option<Edge>>,
    estimate: i32,
}

impl Study {
    fn new(ropes: &Ropes, twins: Vec<Option<Edge>>, sampler: &Sampler) -> Self {
        let ranking = sampler.ranking();
        Self {
            cuts: ranking.iter().map(|&(rope, _)| (rope, Bounds::within(ropes.coins()))).collect(),
            twins,
            estimate: ranking.first().map_or(0, |&(_, value)| value.round() as i32),
        }
    }

    /// Takes the sampler's latest opinion, and keeps what has been proven.
    fn reorder(&mut self, sampler: &Sampler) {
        let ranking = sampler.ranking();
        self.cuts.sort_by_key(|cut| ranking.iter().position(|ranked| ranked.0 == cut.0));
        self.estimate = ranking.first().map_or(0, |&(_, value)| value.round() as i32);
    }

    fn bounds(&self) -> Bounds {
        let most = |side: fn(&Bounds) -> i32| self.cuts.iter().map(|cut| side(&cut.1)).max().unwrap_or(0);
        Bounds { low: most(|bounds| bounds.low), high: most(|bounds| bounds.high) }
    }

    fn value(&self) -> i32 {
        self.estimate.clamp(self.bounds().low, self.bounds().high)
    }

    /// Asks first whether the value reaches `target`, and then closes in on it.
    fn prove(&mut self, solver: &mut Solver, mut target: i32, meter: &mut Meter) -> Result<(), OutOfBudget> {
        while !self.bounds().is_exact() {
            let known = self.bounds();
            target = target.clamp(known.low + 1, known.high);
            while !self.bounds().decide(target)
                && let Some(&(rope, _)) = self.cuts.iter().find(|cut| !cut.1.decide(target))
            {
                let found = solver.test_cut(rope, target, meter)?;
                for (_, bounds) in self.cuts.iter_mut().filter(|cut| self.twins[cut.0] == self.twins[rope]) {
                    *bounds = bounds.and(found);
                }
            }
            target = self.estimate;
        }
        Ok(())
    }

    /// The best cut for a player who needs `to_win`: a proven win, or else the likeliest of those
    /// that are not proven worse than another.
    fn choice(&self, to_win: i32) -> Option<usize> {
        let Bounds { low, high } = self.bounds();
        let is_open = |bounds: Bounds| bounds.high > low && (bounds.high >= to_win || high < to_win);
        let keeps =
            |bounds: Bounds| if low == high || low >= to_win { bounds.low == low } else { is_open(bounds) };
        self.cuts.iter().find(|cut| keeps(cut.1)).map(|cut| cut.0)
    }
}

/// Studies a position whose mover leads by `lead`. The first question put to the solver is `target`.
fn study(
    ropes: &Ropes,
    twins: Vec<Option<Edge>>,
    lead: i32,
    target: i32,
    meter: &mut Meter,
    rng: &mut impl Rng,
) -> Study {
    let mut sampler = Sampler::new(ropes.clone(), lead);
    meter.grant(MIN_NODES, |meter| sampler.run(meter, rng));
    let mut study = Study::new(ropes, twins, &sampler);
    let in_reach = ropes.alive().count_ones() + ropes.safe().count_ones() <= REACH;
    Memo::with(|memo| {
        let mut solver = Solver::new(ropes.clone(), memo);
        if in_reach && meter.grant(MIN_NODES, |meter| study.prove(&mut solver, target, meter)).is_ok() {
            return;
        }
        // Short turns first, so that an easy proof is not kept waiting.
        for (sampling, proving) in [(0.01, 0.1), (0.1, 0.9), (1.0, 0.0)] {
            meter.share(sampling, |meter| sampler.run(meter, rng));
            study.reorder(&sampler);
            if in_reach && meter.share(proving, |meter| study.prove(&mut solver, target, meter)).is_ok() {
                return;
            }
        }
    });
    study
}

/// The evaluation for a player who leads the only opponent by `lead`.
fn duel(
    board: &Board,
    layout: &Layout,
    lead: i32,
    meter: &mut Meter,
    rng: &mut impl Rng,
) -> Option<Evaluation<Edge>> {
    let taken = lead + layout.on_offer as i32;
    let Some(ropes) = Ropes::new(&layout.runs).filter(|ropes| ropes.coins() > 0) else {
        let best = layout.capture.or_else(|| layout.safe_edges().choose(rng))?;
        return Some(Evaluation { value: taken, exact: layout.runs.is_empty(), best: vec![best] });
    };

    let decline = layout.decline.map_or(0, |decline| decline.boxes as i32);
    let offer = Gift { boxes: layout.on_offer as i32, decline };
    let to_win = 1 - taken;
    let study =
        study(&ropes, board.twins(layout), taken, if decline > 0 { -decline } else { to_win }, meter, rng);
    let best = match layout.free_capture() {
        Some(capture) => capture,
        None if offer.declines(study.value()) => layout.decline?.edge,
        None => layout.capture.or_else(|| Some(layout.runs[study.choice(to_win)?].opening()))?,
    };
    Some(Evaluation {
        value: lead - offer.value(study.value()),
        exact: study.bounds().is_exact(),
        best: vec![best],
    })
}

impl Board {
    /// The scores of those still playing, in playing order from the seat to move.
    fn standings(&self) -> Vec<i32> {
        let (scores, Some(mover)) = (self.scores(), self.status().turn()) else { return Vec::new() };
        let mut standings: Vec<_> =
            self.active_after(mover).map(|seat| scores[seat.index()] as i32).collect();
        standings.rotate_right(1);
        standings
    }

    /// For each run, the least edge that the position's symmetries take it to.
    fn twins(&self, layout: &Layout) -> Vec<Option<Edge>> {
        let (size, open) = (self.size(), self.options());
        let keeps = |&way: &usize| open.iter().all(|edge| self.edge_owner(edge.image(size, way)).is_none());
        let ways: Vec<_> = (0..if size.rows == size.cols { 8 } else { 4 }).filter(keeps).collect();
        let least = |edge: &Edge| ways.iter().map(|&way| edge.image(size, way)).min();
        layout.runs.iter().map(|run| run.edges.iter().filter_map(least).min()).collect()
    }

    /// Takes a box, or else avoids drawing a third side, or else plays at random.
    fn greedy_move(&self, rng: &mut impl Rng) -> Option<Edge> {
        let appeal = |edge| [1, 1, 0, 2][self.most_sides(edge)];
        let edges: Vec<_> = self.options().into_iter().map(|edge| (appeal(edge), edge)).collect();
        let most = edges.iter().map(|edge| edge.0).max()?;
        edges.iter().filter(|edge| edge.0 == most).choose(rng).map(|edge| edge.1)
    }
}

impl Engine for Board {
    fn sure_move(&self, level: Level, rng: &mut impl Rng) -> Option<Edge> {
        match level {
            Level::Easy => self.options().choose(rng).copied(),
            Level::Medium => self.greedy_move(rng),
            Level::Hard => {
                let layout = Layout::of(self);
                match layout.runs.as_slice() {
                    [only] if layout.on_offer == 0 => Some(only.opening()),
                    runs if runs.len() > MAX_ROPES => self.greedy_move(rng),
                    _ => layout.free_capture(),
                }
            }
        }
    }

    fn think(&self, meter: &mut Meter, rng: &mut impl Rng) -> Option<Edge> {
        let rng = &mut Xoshiro256PlusPlus::from_rng(rng);
        let mut layout = Layout::of(self);
        // Equal moves are preferred in this order, so it varies the play.
        layout.runs.shuffle(rng);
        match self.standings().as_slice() {
            [mine, theirs] => duel(self, &layout, mine - theirs, meter, rng)?.best.pop(),
            scores => multiplayer::choose(&layout, &Ropes::new(&layout.runs)?, scores, meter, rng),
        }
    }

    fn explain(&self, edge: Edge, _meter: &mut Meter) -> String {
        reasons::explain(self, edge, self.standings().len() == 2)
    }

    fn evaluate(&self, meter: &mut Meter) -> Option<Evaluation<Edge>> {
        let &[mine, theirs] = self.standings().as_slice() else { return None };
        duel(self, &Layout::of(self), mine - theirs, meter, &mut Xoshiro256PlusPlus::seed_from_u64(0))
    }

    fn outcome(&self) -> Option<i32> {
        let &[first, second] = self.scores().as_slice() else { return None };
        Some(first as i32 - second as i32)
    }
}
