//! The searches for two players. Each proves what it can, and estimates the rest in its own way.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use super::coins::Layout;
use super::control::Control;
use super::nimstring::Nimstring;
use super::proof::Proof;
use super::ropes::{Gift, NARROW, Ropes, WIDE};
use super::sampler::Sampler;
use super::solver::Solver;
use super::{Board, Edge};
use crate::games::budget::Meter;
use crate::games::game::{Certainty, Depth, Evaluation, GameView};
use crate::games::memo::Memo;
use crate::games::symmetry::Symmetry;

/// Nodes that any budget gets, so that a plain ending is never misplayed.
const MIN_NODES: u64 = 5_000;

/// Past this many ropes, counting safe ones twice, the least budget of a busy server does not prove who wins.
const ENDING: usize = 46;

/// With no more ropes than this, a proof costs less than the samples that would guide it.
const SMALL_PROOF: usize = 24;

/// An estimate nearer to level than this names the winner only three times in four, so it is not shown.
const TELLING_MARGIN: i32 = 2;

/// A part of a fixed budget, in nodes. None takes much longer than a slice of the engines' time.
#[derive(Clone, Copy)]
enum Turn {
    Sample(u64),
    Prove(u64),
}

impl Turn {
    const MOST_PROVING: u64 = 300_000;

    /// Short turns come first, so that an easy proof is not kept waiting. Far from any proof, more samples
    /// choose no better.
    fn all(nodes: u64, is_in_reach: bool) -> Vec<Self> {
        if !is_in_reach {
            return vec![Self::Sample(nodes / 20)];
        }
        let rest = nodes * 3 / 4;
        let mut turns = vec![Self::Prove(MIN_NODES), Self::Sample(nodes / 100)];
        turns.extend([Self::Prove(nodes / 10), Self::Sample(nodes * 14 / 100)]);
        let parts = rest.div_ceil(Self::MOST_PROVING);
        turns.extend((0..parts).map(|_| Self::Prove(rest / parts)));
        turns
    }
}

/// A position of two players, in which boxes will be left once those on offer are taken.
pub(super) struct Duel<'a> {
    pub(super) board: &'a Board,
    pub(super) layout: &'a Layout,
    /// The boxes by which the player to move leads.
    pub(super) lead: i32,
}

impl Duel<'_> {
    /// Goes by who gets control.
    pub(super) fn by_control(
        &self,
        depth: Depth,
        meter: &mut Meter,
        rng: &mut impl Rng,
    ) -> Option<Evaluation<Edge>> {
        match Ropes::<NARROW>::new(&self.layout.runs) {
            Some(ropes) => self.control(ropes, depth, meter, rng),
            None => self.control(Ropes::<WIDE>::new(&self.layout.runs)?, depth, meter, rng),
        }
    }

    fn control<const W: usize>(
        &self,
        ropes: Ropes<W>,
        depth: Depth,
        meter: &mut Meter,
        rng: &mut impl Rng,
    ) -> Option<Evaluation<Edge>> {
        let coins = ropes.coins();
        let is_ending = ropes.alive().len() + ropes.safe().len() <= ENDING;
        let mut control = Control::new(ropes, self.lead_after_taking());
        let mut solver = Solver::new(&self.layout.runs, Some(Nimstring::default()));
        if !is_ending && depth == Depth::Choice {
            meter.forgo_floor();
        }
        let is_small_proof = depth == Depth::Value && self.layout.runs.len() <= SMALL_PROOF;
        meter.share(if is_small_proof { 0.0 } else { 0.1 }, |meter| control.sample(meter, rng));
        let mut proof = Proof::new(coins, self.twins(), &control.ranking());
        let target = self.first_question();
        let mut work = |memo: &mut Memo, meter: &mut Meter, proves: bool| {
            let Some(solver) = solver.as_mut().filter(|_| proves) else {
                return control.find_best(memo, meter);
            };
            // A cut that fails is soon refuted, so one that holds out until time is up probably wins.
            while let Some(rope) = control.next_winner(0.0, memo, meter)?
                && !proof.test(solver, rope, target, memo, meter)?
            {}
            proof.reorder(&control.ranking());
            proof.prove(solver, target, memo, meter)
        };
        let finished = Memo::with(meter.generation(), |memo| {
            meter
                .grant(MIN_NODES, |meter| work(memo, meter, true))
                .or_else(|_| work(memo, meter, depth != Depth::Estimate))
        });
        if finished.is_err() {
            meter.ask_for_more();
        }
        proof.reorder(&control.ranking());
        self.conclude(&proof, control.is_settled())
    }

    /// Goes by a tree search over sampled games, on a fixed budget of `nodes`. `None` if there are too many
    /// ropes for that.
    pub(super) fn by_sampling(
        &self,
        nodes: u64,
        meter: &mut Meter,
        rng: &mut impl Rng,
    ) -> Option<Evaluation<Edge>> {
        let ropes = Ropes::new(&self.layout.runs)?;
        let seed = rng.next_u64();
        let ranking = |nodes, meter: &mut Meter| {
            let mut sampler = Sampler::new(ropes.clone(), self.lead_after_taking());
            meter.grant(nodes, |meter| sampler.run(meter, &mut Xoshiro256PlusPlus::seed_from_u64(seed)));
            sampler.ranking()
        };
        let mut solver = Solver::new(&self.layout.runs, None);
        let turns = Turn::all(nodes, solver.is_some());
        let (proof, _) = meter.in_steps(
            |meter| (Proof::new(ropes.coins(), self.twins(), &ranking(MIN_NODES, meter)), 0),
            |(proof, taken), meter| {
                match (turns[*taken], &mut solver) {
                    (Turn::Sample(nodes), _) => proof.reorder(&ranking(nodes, meter)),
                    (Turn::Prove(nodes), Some(solver)) => Memo::with(meter.generation(), |memo| {
                        meter
                            .grant(nodes, |meter| proof.prove(solver, self.first_question(), memo, meter))
                            .ok();
                    }),
                    (Turn::Prove(_), None) => {}
                }
                *taken += 1;
                *taken < turns.len() && !proof.bounds().is_exact()
            },
        );
        self.conclude(&proof, false)
    }

    fn offer(&self) -> Gift {
        let decline = self.layout.decline.map_or(0, |decline| decline.boxes as i32);
        Gift { boxes: self.layout.on_offer as i32, decline }
    }

    fn lead_after_taking(&self) -> i32 {
        self.lead + self.offer().boxes
    }

    /// The value that the rest must reach: to be worth moving first in, or else to win.
    fn first_question(&self) -> i32 {
        match self.offer().decline {
            0 => 1 - self.lead_after_taking(),
            decline => -decline,
        }
    }

    /// For each run, the least edge that the position's symmetries take it to.
    fn twins(&self) -> Vec<Option<Edge>> {
        let size = self.board.size();
        let open = self.board.options();
        let keeps_position = |&symmetry: &Symmetry| {
            let stays_open = |edge: &Edge| self.board.edge_owner(edge.under(symmetry, size)).is_none();
            symmetry.size(size) == size && open.iter().all(stays_open)
        };
        let symmetries: Vec<_> = Symmetry::ALL.iter().copied().filter(keeps_position).collect();
        let least = |&edge: &Edge| {
            symmetries.iter().map(|&symmetry| edge.under(symmetry, size)).fold(edge, Edge::min)
        };
        self.layout.runs.iter().map(|run| run.edges.iter().map(least).min()).collect()
    }

    fn conclude(&self, proof: &Proof, control_is_known: bool) -> Option<Evaluation<Edge>> {
        let Self { layout, lead, .. } = *self;
        let opening = || Some(layout.runs[proof.choice(1 - self.lead_after_taking())?].opening());
        let best = match layout.free_capture() {
            Some(capture) => capture,
            None if self.offer().declines(proof.value()) => layout.decline?.edge,
            None => layout.capture.or_else(opening)?,
        };
        let mut value = lead - self.offer().value(proof.value());
        // A margin is odd or even as the number of boxes is.
        if (value - lead - self.board.boxes_left() as i32) % 2 != 0 {
            value -= value.signum();
        }
        let certainty = match control_is_known {
            _ if proof.bounds().is_exact() => Certainty::Proven,
            true if value.abs() >= TELLING_MARGIN => Certainty::Estimated,
            _ => Certainty::Unclear,
        };
        Some(Evaluation { value, certainty, best: vec![best] })
    }
}
