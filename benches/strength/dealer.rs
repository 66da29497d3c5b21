//! Yardsticks for Dots and Boxes that share no code with the engine. The dealer takes boxes, plays safe edges
//! at random, gives the smallest sacrifice, and double-deals when what is left makes that pay.

use std::collections::BTreeSet;

use parlor::games::Size;
use parlor::games::dots::{Board, Edge};
use rand::Rng;
use rand::seq::IteratorRandom;

/// The undrawn edges.
#[derive(Clone)]
struct Open {
    size: Size,
    edges: BTreeSet<Edge>,
}

impl Open {
    fn of(board: &Board) -> Self {
        let size = board.size();
        Self { size, edges: Edge::all(size).filter(|&edge| board.edge_owner(edge).is_none()).collect() }
    }

    /// For each box beside `edge`, how many sides it lacks.
    fn lacking(&self, edge: Edge) -> impl Iterator<Item = usize> {
        let lacks =
            |(row, col)| Edge::around(row, col).iter().filter(|side| self.edges.contains(side)).count();
        edge.boxes(self.size).map(lacks)
    }

    fn closes(&self, edge: Edge) -> i32 {
        self.lacking(edge).filter(|&lacks| lacks == 1).count() as i32
    }

    fn without(&self, edge: Edge) -> Self {
        let mut rest = self.clone();
        rest.edges.remove(&edge);
        rest
    }

    /// Takes every box on offer, looking first at `suspects`. Gives how many, and the edges drawn.
    fn take_all(&mut self, mut suspects: Vec<Edge>) -> (i32, Vec<Edge>) {
        let (mut boxes, mut drawn) = (0, Vec::new());
        while let Some(edge) = suspects.pop() {
            if self.edges.contains(&edge) && self.closes(edge) > 0 {
                boxes += self.closes(edge);
                self.edges.remove(&edge);
                drawn.push(edge);
                suspects.extend(self.neighbours(edge));
            }
        }
        (boxes, drawn)
    }

    fn neighbours(&self, edge: Edge) -> Vec<Edge> {
        edge.boxes(self.size).flat_map(|(row, col)| Edge::around(row, col)).collect()
    }

    /// The edge that gives least away, how many boxes that is, whether they form a loop, and what is left.
    fn cheapest(&self, rng: &mut impl Rng) -> Option<(Edge, i32, bool, Self)> {
        let is_safe = |edge: &&Edge| self.lacking(**edge).all(|lacks| lacks > 2);
        if let Some(&edge) = self.edges.iter().filter(is_safe).choose(rng) {
            return Some((edge, 0, false, self.without(edge)));
        }
        let give = |&edge: &Edge| {
            let mut rest = self.without(edge);
            let (boxes, drawn) = rest.take_all(self.neighbours(edge));
            (edge, boxes, drawn.len() < boxes as usize, rest)
        };
        // Two boxes are given by their middle edge, so that they cannot be declined.
        let cost = |edge, boxes| (boxes, self.lacking(edge).filter(|&lacks| lacks == 2).count() < 2);
        let gifts: Vec<_> = self.edges.iter().map(give).collect();
        let least = gifts.iter().map(|gift| cost(gift.0, gift.1)).min()?;
        gifts.into_iter().filter(|gift| cost(gift.0, gift.1) == least).choose(rng)
    }

    /// The margin for the player to move, if both go on in this way.
    fn worth(&self, rng: &mut impl Rng) -> i32 {
        let Some((_, boxes, is_loop, rest)) = self.cheapest(rng) else { return 0 };
        let (rest, declined) = (rest.worth(rng), if is_loop { 4 } else { 2 });
        if boxes < 3 { -boxes - rest } else { -(boxes + rest).max(boxes - 2 * declined - rest) }
    }
}

/// Knows only the first four lessons: it takes boxes, avoids third sides, opens the shortest chain by any edge,
/// and leaves the last two boxes of a chain if it would otherwise have to open a long one.
pub(crate) fn pupil(board: &Board, rng: &mut impl Rng) -> Option<Edge> {
    let open = Open::of(board);
    let mut rest = open.clone();
    let (boxes, drawn) = rest.take_all(open.edges.iter().copied().collect());
    let next = rest.cheapest(rng);
    let declines = (boxes, drawn.len()) == (2, 2) && next.as_ref().is_some_and(|gift| gift.1 > 2);
    let decline = drawn.iter().find(|&&edge| declines && open.closes(edge) == 0);
    decline.or(drawn.first()).copied().or_else(|| rest.edges.difference(&next?.3.edges).copied().choose(rng))
}

pub(crate) fn choose(board: &Board, rng: &mut impl Rng) -> Option<Edge> {
    let open = Open::of(board);
    let mut rest = open.clone();
    let (boxes, drawn) = rest.take_all(open.edges.iter().copied().collect());
    // The last two of a chain, or the last four of a loop.
    let is_last = matches!((boxes, drawn.len()), (2, 2) | (4, 3));
    match drawn.iter().find(|&&edge| is_last && open.closes(edge) == 0) {
        Some(&decline) if rest.worth(rng) < -boxes => Some(decline),
        _ => drawn.first().copied().or_else(|| Some(open.cheapest(rng)?.0)),
    }
}
