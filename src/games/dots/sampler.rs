//! Estimates a position that is out of the solver's reach, by a tree search over sampled games.
//!
//! A sampled game draws safe edges at random and then gives away as little as it can. It is scored
//! from the end backward, so each player declines a chain exactly when that pays.

use rand::Rng;

use super::ropes::{Gift, NARROW, Ropes};
use crate::games::budget::Meter;

const MAX_ROPES: usize = 64 * NARROW;
/// 20 bytes each, so 5 MiB.
const MAX_NODES: usize = 1 << 18;
/// How strongly the search is drawn to moves that it has tried little.
const EXPLORATION: f32 = 0.1;
/// The same for a needless sacrifice, as a share of that.
const SACRIFICE_PRIOR: f32 = 0.3;
/// The visits after which a position gets children.
const EXPAND_AFTER: u32 = 4;

/// The share of a win that an estimated margin counts as.
#[inline]
pub(super) fn win_chance(margin: f32) -> f32 {
    /// This many boxes count as three quarters of a win, since a sampled ending is a guess.
    const CLEAR_MARGIN: f32 = 2.0;
    0.5 + 0.5 * margin / (margin.abs() + CLEAR_MARGIN)
}

/// A position, reached by cutting `rope`. Totals are for the player who cut it.
#[derive(Clone, Copy, Default)]
struct Node {
    rope: u8,
    children: u8,
    first_child: u32,
    visits: u32,
    reward: f32,
    value: f32,
}

pub(super) struct Sampler {
    root: Ropes<NARROW>,
    /// The boxes by which the player to move already leads.
    lead: i32,
    nodes: Vec<Node>,
}

impl Sampler {
    pub(super) fn new(root: Ropes<NARROW>, lead: i32) -> Self {
        let mut sampler = Self { root: root.clone(), lead, nodes: vec![Node::default()] };
        sampler.expand(0, &root);
        sampler
    }

    /// Samples games until the budget is spent, and at least one for each cut.
    pub(super) fn run(&mut self, meter: &mut Meter, rng: &mut impl Rng) {
        let mut path = Vec::new();
        let mut gifts = Vec::new();
        loop {
            self.sample(&mut path, &mut gifts, rng);
            let cost = gifts.len() + 4 * path.len();
            if meter.spend(cost as u64).is_err() && self.nodes[0].visits >= self.nodes[0].children.into() {
                return;
            }
        }
    }

    /// The cuts, best first, each with its mean value.
    pub(super) fn ranking(&self) -> Vec<(usize, f32)> {
        let mut cuts = self.nodes[self.children(0)].to_vec();
        cuts.sort_by(|a, b| b.visits.cmp(&a.visits).then(b.reward.total_cmp(&a.reward)));
        cuts.iter().map(|node| (node.rope.into(), node.value / node.visits.max(1) as f32)).collect()
    }

    fn children(&self, index: usize) -> std::ops::Range<usize> {
        let Node { first_child, children, .. } = self.nodes[index];
        first_child as usize..first_child as usize + usize::from(children)
    }

    fn expand(&mut self, index: usize, ropes: &Ropes<NARROW>) {
        let cheapest = ropes.cheapest();
        let candidates = ropes.candidates();
        let first_child = self.nodes.len();
        let order = (candidates & cheapest).iter().chain((candidates - cheapest).iter());
        self.nodes.extend(order.map(|rope| Node { rope: rope as u8, ..Node::default() }));
        self.nodes[index].first_child = first_child as u32;
        self.nodes[index].children = (self.nodes.len() - first_child) as u8;
    }

    /// The child with the best mean reward, counting a bonus for being little tried.
    fn select(&self, index: usize, ropes: &Ropes<NARROW>) -> Option<usize> {
        let parent = &self.nodes[index];
        let urge = EXPLORATION * (parent.visits as f32).sqrt();
        let unknown = 1.0 - parent.reward / parent.visits.max(1) as f32;
        let cheapest = ropes.cheapest();
        let mut best = (f32::MIN, None);
        for child in self.children(index) {
            let Node { rope, visits, reward, .. } = self.nodes[child];
            let prior = if cheapest.contains(rope.into()) { 1.0 } else { SACRIFICE_PRIOR };
            let first = if index == 0 { 2.0 } else { unknown };
            let score = (reward + first + prior * urge) / (visits + 1) as f32;
            if score > best.0 {
                best = (score, Some(child));
            }
        }
        best.1
    }

    fn sample(&mut self, path: &mut Vec<usize>, gifts: &mut Vec<Gift>, rng: &mut impl Rng) {
        let mut ropes = self.root.clone();
        let mut index = 0;
        path.clear();
        gifts.clear();
        while let Some(child) = self.select(index, &ropes) {
            index = child;
            path.push(child);
            gifts.push(ropes.cut(self.nodes[child].rope.into()).0);
        }
        if self.nodes[index].visits >= EXPAND_AFTER && self.nodes.len() + MAX_ROPES <= MAX_NODES {
            self.expand(index, &ropes);
        }
        while let Some(rope) = ropes.plain_cut(rng) {
            gifts.push(ropes.cut(rope).0);
        }

        // For each cut: its value, and whether the same player also makes the next cut.
        let mut scored = [(0, false); MAX_ROPES];
        let mut rest = 0;
        for (score, gift) in scored.iter_mut().zip(gifts.iter()).rev() {
            *score = (gift.value(rest), gift.declines(rest));
            rest = score.0;
        }
        let mut reward = win_chance((self.lead + rest) as f32);
        self.nodes[0].visits += 1;
        for (&index, &(value, again)) in path.iter().zip(&scored) {
            let node = &mut self.nodes[index];
            node.visits += 1;
            node.reward += reward;
            node.value += value as f32;
            if !again {
                reward = 1.0 - reward;
            }
        }
    }
}
