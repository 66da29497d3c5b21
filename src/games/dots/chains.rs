//! The board as a good player reads it: chains, loops and safe edges.

use super::coins::{Layout, Run};
use super::{Board, Edge};
use crate::games::text::count;

/// Boxes that fall one after another once any of them gets a third side.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Chain {
    /// Rows and columns, in order along it.
    pub(crate) boxes: Vec<(usize, usize)>,
    pub(crate) is_loop: bool,
    /// Its undrawn edges, in order along it.
    pub(crate) edges: Vec<Edge>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Chains {
    /// Shortest first, as they will be once the boxes on offer have been taken.
    pub(crate) all: Vec<Chain>,
    /// The boxes that can be taken in this turn.
    pub(crate) on_offer: Vec<(usize, usize)>,
    /// The edges that give nothing away.
    pub(crate) safe_edges: usize,
}

impl Board {
    /// Whether the player to move can hand back the last of the boxes on offer.
    pub(super) fn can_decline(&self) -> bool {
        Layout::of(self).decline.is_some()
    }

    pub(crate) fn chains(&self) -> Chains {
        let layout = Layout::of(self);
        let size = self.size();
        let chain = |run: &Run| {
            let between = |(one, other): (&Edge, &Edge)| {
                one.boxes(size).find(|place| other.boxes(size).any(|beside| beside == *place))
            };
            let pairs = run.edges.iter().zip(run.edges.iter().cycle().skip(1)).take(run.coins());
            Chain {
                boxes: pairs.filter_map(between).collect(),
                is_loop: run.ends.is_none(),
                edges: run.edges.clone(),
            }
        };
        let mut all: Vec<_> = layout.runs.iter().filter(|run| run.coins() > 0).map(chain).collect();
        all.sort_by_key(|chain| (chain.is_loop, chain.boxes.len()));
        let offered = (0..size.rows * size.cols).filter(|index| layout.offered >> index & 1 == 1);
        let on_offer = offered.map(|index| (index / size.cols, index % size.cols)).collect();
        Chains { all, on_offer, safe_edges: layout.safe_edges().count() }
    }
}

impl Chains {
    /// "2 long chains, 1 loop, 3 safe lines"
    pub(crate) fn counts(&self) -> String {
        let loops = self.all.iter().filter(|chain| chain.is_loop).count();
        let long = self.all.iter().filter(|chain| chain.boxes.len() > 2).count() - loops;
        let loops = if loops > 0 { format!("{}, ", count(loops, "loop", "loops")) } else { String::new() };
        let long = count(long, "long chain", "long chains");
        let safe = count(self.safe_edges, "safe line", "safe lines");
        format!("{long}, {loops}{safe}")
    }
}
