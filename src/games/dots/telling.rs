//! The parts of a position, for somebody who plays by ear. A box goes by the name of its top left dot.

use super::coins::{Layout, Run};
use super::edge::dot_name;
use super::words::boxes;
use super::{Board, Edge};
use crate::games::game::GameView;
use crate::games::text::{count, list};
use crate::games::{PlayerNames, Seat};

/// So few safe edges are named unasked.
const FEW_SAFE_EDGES: usize = 4;

impl Board {
    pub(super) fn tell_score(&self, players: &PlayerNames) -> String {
        let scores = self.scores().into_iter().enumerate().map(|(seat, score)| {
            let out = if self.is_retired(Seat::new(seat)) { " (out)" } else { "" };
            format!("{} {score}{out}", players.object(Seat::new(seat)))
        });
        format!("Boxes: {}; {} left.", list(scores, "and"), self.boxes_left())
    }

    pub(super) fn tell_box(&self, row: usize, col: usize, players: &PlayerNames) -> String {
        let name = dot_name(row, col);
        let (needed, drawn): (Vec<_>, Vec<_>) =
            Edge::around(row, col).into_iter().partition(|edge| self.edge_owner(*edge).is_none());
        match self.box_owner(row, col) {
            Some(seat) if players.is_you(seat) => format!("{name} is yours"),
            Some(seat) => format!("{name} is {}'s", players.name(seat)),
            None if drawn.is_empty() => format!("{name} has no side"),
            None if drawn.len() == 1 => format!("{name} has only {}", drawn[0]),
            None => format!("{name} needs {}", list(needed, "and")),
        }
    }

    pub(super) fn tell_row(&self, row: usize, players: &PlayerNames) -> String {
        let (bare, begun): (Vec<_>, Vec<_>) =
            (0..self.size().cols).partition(|col| self.sides(row, *col) == 0);
        let mut told: Vec<_> = begun.into_iter().map(|col| self.tell_box(row, col, players)).collect();
        match bare[..] {
            [] => {}
            _ if told.is_empty() => told.push("nothing is drawn".into()),
            [col] => told.push(self.tell_box(row, col, players)),
            _ => told.push("the others have no side".into()),
        }
        format!("Row {}: {}.", row + 1, told.join("; "))
    }

    fn safe_edges(&self) -> Vec<Edge> {
        self.options().into_iter().filter(|edge| self.most_sides(*edge) < 2).collect()
    }

    /// Names them if they are no more than `most_named`.
    pub(super) fn tell_safe(&self, most_named: usize) -> String {
        let safe = self.safe_edges();
        let left = format!("{} left", count(safe.len(), "safe line is", "safe lines are"));
        match safe.len() {
            0 => "No safe line is left.".into(),
            few if few <= most_named => format!("{left}: {}.", list(safe, "and")),
            _ => format!("{left}."),
        }
    }

    /// What drawing this edge would do.
    pub(super) fn tell_edge(&self, edge: Edge) -> String {
        match (self.after(edge), self.most_sides(edge)) {
            (None, _) if self.edge_owner(edge).is_some() => format!("{edge} is already drawn."),
            (None, _) => "The round is over.".into(),
            (_, 0 | 1) => format!("{edge} is safe."),
            (Some(after), 2) => format!("{edge} gives away {}.", boxes(Layout::of(&after).on_offer)),
            _ => format!("{edge} closes a box."),
        }
    }

    /// The score if it has changed, and the prospects. In the middle of a chain, only how it goes on.
    pub(super) fn tell_before_turn(&self, players: &PlayerNames) -> Vec<String> {
        let layout = Layout::of(self);
        let log = self.log();
        // A turn that took boxes ends with an edge that takes none.
        let has_closed = |back| log.iter().rev().nth(back).is_some_and(|(_, _, closed)| *closed > 0);
        if has_closed(0) && layout.on_offer > 0 && !layout.is_last_chance_to_decline() {
            return self.tell_offer(&layout).into_iter().collect();
        }
        let score = (has_closed(0) || has_closed(1)).then(|| self.tell_score(players));
        score.into_iter().chain(self.tell_prospects()).collect()
    }

    fn tell_offer(&self, layout: &Layout) -> Option<String> {
        let closing = list(self.options().into_iter().filter(|edge| self.most_sides(*edge) == 3), "or");
        let decline =
            layout.decline.filter(|_| layout.is_last_chance_to_decline() && !layout.runs.is_empty());
        let decline =
            decline.map(|decline| format!(" {} would leave them.", decline.edge)).unwrap_or_default();
        match layout.on_offer {
            0 => None,
            1 => Some(format!("A box can be closed with {closing}.")),
            more => Some(format!("{more} boxes can be taken. Start with {closing}.{decline}")),
        }
    }

    /// What can be taken, and what must soon be given.
    pub(super) fn tell_prospects(&self) -> Vec<String> {
        let layout = Layout::of(self);
        let chains = chains(&layout);
        let left = match chains.first() {
            _ if !self.safe_edges().is_empty() => Some(self.tell_safe(FEW_SAFE_EDGES)),
            // Taking what is on offer can make an edge safe again.
            _ if layout.safe_edges().next().is_some() => None,
            None => None,
            Some(shortest) => {
                let kinds = list(chains.chunk_by(is_alike).map(tell_kind), "and");
                Some(match layout.on_offer {
                    0 => format!(
                        "No safe line is left, only {kinds}. {} opens the shortest.",
                        shortest.opening()
                    ),
                    _ => format!("After that there is no safe line, only {kinds}."),
                })
            }
        };
        self.tell_offer(&layout).into_iter().chain(left).collect()
    }

    pub(super) fn tell_chains(&self) -> String {
        let layout = Layout::of(self);
        let opened = |alike: &[&Run]| {
            format!("{}, by {}", tell_kind(alike), list(alike.iter().map(|run| run.opening()), "or"))
        };
        let told: Vec<_> = chains(&layout).chunk_by(is_alike).map(opened).collect();
        let chains = if told.is_empty() {
            "There is no chain to open.".into()
        } else {
            format!("You can open {}.", told.join("; "))
        };
        self.tell_offer(&layout).into_iter().chain([chains, self.tell_safe(0)]).collect::<Vec<_>>().join(" ")
    }
}

/// Shortest first.
fn chains(layout: &Layout) -> Vec<&Run> {
    let mut chains: Vec<_> = layout.runs.iter().filter(|run| run.coins() > 0).collect();
    chains.sort_by_key(|run| (run.coins(), run.ends.is_none()));
    chains
}

fn is_alike(one: &&Run, other: &&Run) -> bool {
    (one.coins(), one.ends.is_none()) == (other.coins(), other.ends.is_none())
}

/// "a loop of 4", or "2 chains of 3".
fn tell_kind(alike: &[&Run]) -> String {
    let kind = if alike[0].ends.is_some() { "chain" } else { "loop" };
    match alike.len() {
        1 => format!("a {kind} of {}", alike[0].coins()),
        several => format!("{several} {kind}s of {}", alike[0].coins()),
    }
}
