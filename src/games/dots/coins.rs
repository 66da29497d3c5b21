//! The board as Berlekamp's strings and coins: a box is a coin, and an undrawn edge is a string that
//! ties it to its neighbour or to the ground. Cutting a coin's last string takes it.

use super::{Board, Edge};
use crate::games::game::GameView;

/// The outside of the board. Coins are numbered below it.
pub(super) const GROUND: usize = 64;

#[derive(Clone, Copy, Debug)]
struct Tie {
    edge: Edge,
    ends: [usize; 2],
}

impl Tie {
    fn beyond(&self, end: usize) -> usize {
        self.ends[0] ^ self.ends[1] ^ end
    }
}

/// A run of coins that have two strings each, between coins that have more, or the ground.
#[derive(Clone, Debug)]
pub(super) struct Run {
    /// `None` for a loop.
    pub(super) ends: Option<[usize; 2]>,
    /// In order along the run.
    pub(super) edges: Vec<Edge>,
}

impl Run {
    pub(super) fn coins(&self) -> usize {
        self.edges.len() - usize::from(self.ends.is_some())
    }

    /// Whether whoever is handed it can decline its last boxes.
    pub(super) fn is_long(&self) -> bool {
        self.coins() > 2
    }

    /// The best edge to open it with. The middle of a run of two leaves no way to decline it.
    pub(super) fn opening(&self) -> Edge {
        self.edges[self.edges.len() / 2]
    }
}

/// A way to leave the last boxes on offer to the opponent, who must then move.
#[derive(Clone, Copy, Debug)]
pub(super) struct Decline {
    pub(super) edge: Edge,
    /// Two at the end of a chain, four in a loop.
    pub(super) boxes: usize,
}

/// What the player to move can take, and what is left after that.
#[derive(Clone, Debug)]
pub(super) struct Layout {
    /// How many boxes can be taken in this turn.
    pub(super) on_offer: usize,
    /// Those boxes, a bit for each.
    pub(super) offered: u128,
    /// An edge that takes a box.
    pub(super) capture: Option<Edge>,
    /// The cheapest way to decline. `capture` spoils it only if no other box is on offer.
    pub(super) decline: Option<Decline>,
    /// The position once all that is on offer has been taken.
    pub(super) runs: Vec<Run>,
}

struct Coins {
    ties: Vec<Tie>,
    /// For each coin, the indices of its ties.
    tied: Vec<Vec<usize>>,
    /// The coins that can be taken in this turn.
    loose: u128,
}

impl Coins {
    fn new(board: &Board) -> Self {
        let size = board.size();
        let mut coins = Self { ties: Vec::new(), tied: vec![Vec::new(); size.rows * size.cols], loose: 0 };
        for edge in board.options() {
            let mut ends = [GROUND; 2];
            for (end, (row, col)) in ends.iter_mut().zip(edge.boxes(size)) {
                *end = row * size.cols + col;
                coins.tied[*end].push(coins.ties.len());
            }
            coins.ties.push(Tie { edge, ends });
        }
        for start in 0..coins.tied.len() {
            let mut coin = start;
            while coin != GROUND && !coins.is_loose(coin) && !coins.tied[coin].is_empty() {
                let held: Vec<_> = coins.holding(coin).collect();
                if held.len() > 1 {
                    break;
                }
                coins.loose |= 1 << coin;
                coin = held.first().map_or(GROUND, |&tie| coins.ties[tie].beyond(coin));
            }
        }
        coins
    }

    fn is_loose(&self, coin: usize) -> bool {
        self.loose >> coin & 1 == 1
    }

    /// A coin's ties, less those to loose coins.
    fn holding(&self, coin: usize) -> impl Iterator<Item = usize> {
        self.tied[coin].iter().copied().filter(move |&tie| !self.is_loose(self.ties[tie].beyond(coin)))
    }

    /// The cheapest decline, and the coins that it leaves. Cutting a string declines if each loose
    /// coin on it has a loose neighbour to be left with.
    fn decline(&self) -> Option<(Decline, Vec<usize>)> {
        let through = |tie: &Tie| {
            let mut left = Vec::new();
            for coin in tie.ends.into_iter().filter(|&coin| self.is_loose(coin)) {
                let mut neighbours = self.tied[coin].iter().map(|&other| self.ties[other].beyond(coin));
                left.extend([
                    coin,
                    neighbours.find(|&next| self.is_loose(next) && next != tie.beyond(coin))?,
                ]);
            }
            (!left.is_empty()).then_some((Decline { edge: tie.edge, boxes: left.len() }, left))
        };
        self.ties.iter().filter_map(through).min_by_key(|(decline, _)| decline.boxes)
    }

    /// Follows `tie` away from `start`, to the next coin that is not in a run, or back to `start`.
    fn follow(&self, start: usize, mut tie: usize, seen: &mut [bool]) -> (usize, Vec<Edge>) {
        let mut coin = start;
        let mut edges = Vec::new();
        loop {
            seen[tie] = true;
            edges.push(self.ties[tie].edge);
            coin = self.ties[tie].beyond(coin);
            let onward = (!self.is_end(coin)).then(|| self.holding(coin).find(|&next| !seen[next]));
            match onward.flatten() {
                Some(next) => tie = next,
                None => return (coin, edges),
            }
        }
    }

    fn is_end(&self, coin: usize) -> bool {
        coin == GROUND || self.holding(coin).count() > 2
    }

    fn runs(&self) -> Vec<Run> {
        let mut seen: Vec<_> =
            self.ties.iter().map(|tie| tie.ends.iter().any(|&end| self.is_loose(end))).collect();
        let mut runs = Vec::new();
        for (index, tie) in self.ties.iter().enumerate() {
            if let Some(start) = tie.ends.into_iter().find(|&end| !seen[index] && self.is_end(end)) {
                let (end, edges) = self.follow(start, index, &mut seen);
                runs.push(Run { ends: Some([start, end]), edges });
            }
        }
        for (index, tie) in self.ties.iter().enumerate() {
            if !seen[index] {
                runs.push(Run { ends: None, edges: self.follow(tie.ends[0], index, &mut seen).1 });
            }
        }
        runs
    }
}

impl Layout {
    pub(super) fn of(board: &Board) -> Self {
        let coins = Coins::new(board);
        let (decline, left) = coins.decline().unzip();
        let ready = (0..coins.tied.len()).filter(|&coin| coins.tied[coin].len() == 1);
        let next = ready.min_by_key(|coin| left.as_ref().is_some_and(|left| left.contains(coin)));
        Self {
            on_offer: coins.loose.count_ones() as usize,
            offered: coins.loose,
            capture: next.map(|coin| coins.ties[coins.tied[coin][0]].edge),
            decline,
            runs: coins.runs(),
        }
    }

    /// A capture that cannot be wrong.
    pub(super) fn free_capture(&self) -> Option<Edge> {
        self.capture.filter(|_| !self.is_last_chance_to_decline() || self.runs.is_empty())
    }

    pub(super) fn is_last_chance_to_decline(&self) -> bool {
        self.decline.is_some_and(|decline| decline.boxes == self.on_offer)
    }

    /// The edges that give nothing away.
    pub(super) fn safe_edges(&self) -> impl Iterator<Item = Edge> {
        self.runs.iter().filter(|run| run.coins() == 0).map(Run::opening)
    }
}
