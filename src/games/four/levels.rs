//! The ladder, and the habits of each level. `hard` has none: it plays perfectly.

use super::grid::Direction;
use super::habits::{Habits, Taste};
use crate::games::{Level, Rung};

pub(super) const GRABBER: Level = Level::named("grabber");
pub(super) const BLOCKER: Level = Level::named("blocker");
pub(super) const KEEPER: Level = Level::named("keeper");
pub(super) const BUILDER: Level = Level::named("builder");
pub(super) const PLANNER: Level = Level::named("planner");
pub(super) const CLOSER: Level = Level::named("closer");
pub(super) const THINKER: Level = Level::named("thinker");
pub(super) const VETERAN: Level = Level::named("veteran");

pub(super) const LADDER: &[Rung] = &[
    Rung::new(Level::Easy, 470, "Drops its discs anywhere, and does not notice when it can win."),
    Rung::new(GRABBER, 660, "Completes its own lines, but never blocks yours."),
    Rung::new(BLOCKER, 880, "Blocks lines that run across or up, but misses diagonals."),
    Rung::new(Level::Medium, 1000, "Blocks every line, but plays right under the cell that you need."),
    Rung::new(KEEPER, 1090, "Never plays under your threats, but ignores the centre."),
    Rung::new(BUILDER, 1350, "Takes the centre and sets traps, but lets you make an open three."),
    Rung::new(PLANNER, 1580, "Sees traps three moves ahead, but knows nothing of odd and even rows."),
    Rung::new(CLOSER, 1760, "Plays perfectly after nine moves each, so get ahead before then."),
    Rung::new(THINKER, 1990, "Plays perfectly after six moves each, but often guesses before then."),
    Rung::new(VETERAN, 2200, "Hurries one opening move in five. Play well, and wait for its mistake."),
    Rung::new(Level::Hard, 2490, "Plays perfectly. You can win only if you start, and make no mistake."),
];

/// `None` for `hard`.
pub(super) fn habits(level: Level) -> Option<Habits> {
    // Each level is the one before it, with something more.
    let easy = Habits::BLIND;
    let grabber = Habits { wins: &Direction::ALL, ..easy };
    let blocker = Habits { blocks: &[Direction::Across, Direction::Up], ..grabber };
    let medium = Habits { blocks: &Direction::ALL, ..blocker };
    let keeper = Habits { looks_above: true, ..medium };
    let builder = Habits { taste: Taste::Centre, sets_traps: true, ..keeper };
    let planner = Habits { foresight: Some(3), ..builder };
    let closer = Habits { solves_from: Some(18), ..planner };
    let thinker = Habits { solves_from: Some(12), opening_care: 0.3, ..closer };
    let veteran = Habits { opening_care: 0.8, ..thinker };
    let ladder = [easy, grabber, blocker, medium, keeper, builder, planner, closer, thinker, veteran];
    LADDER.iter().zip(ladder).find(|(rung, _)| rung.level == level).map(|(_, habits)| habits)
}
