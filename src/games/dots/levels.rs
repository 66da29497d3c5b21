//! The ladder. The lower levels follow habits, and make the mistakes of people who have learnt only
//! those; the higher ones start to search sooner and sooner.

use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{Rng, RngExt};

use super::coins::{Layout, Run};
use super::ropes::{Gift, Ropes, WIDE};
use super::{Board, Edge};
use crate::games::game::GameView;
use crate::games::{Level, Rung};

pub(super) const GRABBER: Level = Level::named("grabber");
pub(super) const GUESSER: Level = Level::named("guesser");
pub(super) const MISER: Level = Level::named("miser");
pub(super) const DABBLER: Level = Level::named("dabbler");
pub(super) const KEEPER: Level = Level::named("keeper");
pub(super) const CLOSER: Level = Level::named("closer");
pub(super) const COUNTER: Level = Level::named("counter");
pub(super) const PLANNER: Level = Level::named("planner");
pub(super) const THINKER: Level = Level::named("thinker");
pub(super) const VETERAN: Level = Level::named("veteran");

pub(super) const LADDER: &[Rung] = &[
    Rung::new(Level::Easy, 100, "Draws any line, and misses boxes that it could take."),
    Rung::new(GRABBER, 800, "Takes every box, but sometimes draws a third side without looking."),
    Rung::new(Level::Medium, 1000, "Avoids third sides, but then gives away any chain, however long."),
    Rung::new(GUESSER, 1150, "Gives away the shorter of two chains, and never looks at the rest."),
    Rung::new(MISER, 1400, "Gives away as little as it can, but always takes every box."),
    Rung::new(DABBLER, 1550, "Knows when to leave you the last two boxes of a chain, but often forgets."),
    Rung::new(KEEPER, 1750, "Makes you open every long chain after the first, but does not plan for it."),
    Rung::new(CLOSER, 2000, "Plays the ending perfectly, but plans only a few moves before that."),
    Rung::new(COUNTER, 2250, "Counts the long chains, but only when few safe lines are left."),
    Rung::new(PLANNER, 2500, "Plans the last twelve safe lines, so shape the chains before that."),
    Rung::new(THINKER, 2750, "Plans the chains from the middle of the game, but starts at random."),
    Rung::new(VETERAN, 3000, "Plans from the first move, but is slow to see when giving boxes away wins."),
    Rung::new(
        Level::Hard,
        3300,
        "Sees early who will win the long chains, and gives boxes away to get them.",
    ),
];

/// How often `grabber` looks whether an edge is a third side.
const WATCHFULNESS: f64 = 0.6;
/// How often `dabbler` remembers to decline.
const RECALL: f64 = 0.6;

/// When a level below `hard` searches, and for how long.
#[derive(Clone, Copy)]
pub(super) struct Lookahead {
    /// It searches once no more safe edges than this are left.
    pub(super) safe_edges: usize,
    pub(super) nodes: u64,
}

/// `None` for a level that never searches, and for `hard`, whose caller sets the budget.
pub(super) fn lookahead(level: Level) -> Option<Lookahead> {
    let (safe_edges, nodes) = match level {
        CLOSER => (4, 30_000),
        COUNTER => (8, 60_000),
        PLANNER => (12, 150_000),
        THINKER => (19, 700_000),
        VETERAN => (usize::MAX, 3_000_000),
        _ => return None,
    };
    Some(Lookahead { safe_edges, nodes })
}

/// The move of a level that does not search, or does not yet.
pub(super) fn by_habit(board: &Board, level: Level, rng: &mut impl Rng) -> Option<Edge> {
    match level {
        Level::Easy => board.options().choose(rng).copied(),
        GRABBER if !rng.random_bool(WATCHFULNESS) => most_appealing(board, [0, 0, 0, 1], rng),
        GRABBER | Level::Medium => most_appealing(board, [1, 1, 0, 2], rng),
        _ => by_chains(board, level, rng),
    }
}

/// A random one of the most appealing edges. `appeal` is indexed by how many sides the fuller of the two boxes
/// beside an edge already has.
fn most_appealing(board: &Board, appeal: [u8; 4], rng: &mut impl Rng) -> Option<Edge> {
    let edges: Vec<_> =
        board.options().into_iter().map(|edge| (appeal[board.most_sides(edge)], edge)).collect();
    let most = edges.iter().map(|edge| edge.0).max()?;
    edges.iter().filter(|edge| edge.0 == most).choose(rng).map(|edge| edge.1)
}

/// The move of `guesser` or a higher level. These see chains, and not only single boxes.
fn by_chains(board: &Board, level: Level, rng: &mut impl Rng) -> Option<Edge> {
    let layout = Layout::of(board);
    if let Some(capture) = layout.capture {
        let thinks_of_declining = match level {
            GUESSER | MISER => false,
            DABBLER => rng.random_bool(RECALL),
            _ => true,
        };
        let may_decline =
            thinks_of_declining && board.players().len() == 2 && layout.free_capture().is_none();
        let decline =
            layout.decline.filter(|decline| may_decline && declining_pays(&layout.runs, decline.boxes, rng));
        return Some(decline.map_or(capture, |decline| decline.edge));
    }
    if let Some(edge) = layout.safe_edges().choose(rng) {
        return Some(edge);
    }
    let run = if level == GUESSER {
        // A long chain is likelier to catch the eye.
        let mut noticed = || layout.runs.choose_weighted(rng, |run| run.edges.len()).ok();
        [noticed()?, noticed()?].into_iter().min_by_key(|run| run.coins())?
    } else {
        &layout.runs[Ropes::<WIDE>::new(&layout.runs)?.plain_cut(rng)?]
    };
    Some(run.opening())
}

/// Whether it is worth giving up `boxes` to make the opponent open the next chain, supposing that both players
/// then always give away as little as they can.
fn declining_pays(runs: &[Run], boxes: usize, rng: &mut impl Rng) -> bool {
    let Some(mut ropes) = Ropes::<WIDE>::new(runs) else { return false };
    let gifts: Vec<_> = std::iter::from_fn(|| ropes.plain_cut(rng).map(|rope| ropes.cut(rope).0)).collect();
    Gift::total(&gifts) < -(boxes as i32)
}
