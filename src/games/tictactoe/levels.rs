//! The ladder. `engine.rs` says how each level plays.

use crate::games::{Level, Rung};

pub(super) const GRABBER: Level = Level::named("grabber");
pub(super) const PLANNER: Level = Level::named("planner");

pub(super) const LADDER: &[Rung] = &[
    Rung::new(Level::Easy, 600, "Plays anywhere, and misses its own wins."),
    Rung::new(GRABBER, 850, "Completes its own lines, but often forgets to block yours."),
    Rung::new(Level::Medium, 1000, "Blocks every line that you nearly have, but cannot stop two at once."),
    Rung::new(PLANNER, 1100, "Sets up two ways to win at once, but does not notice when you do."),
    Rung::new(Level::Hard, 1300, "Never loses, and sets the traps that are easiest to fall into."),
];
