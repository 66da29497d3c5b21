//! The ladder. `engine.rs` says how each level plays.

use crate::games::{Level, Rung};

pub(super) const COUNTER: Level = Level::named("counter");

pub(super) const LADDER: &[Rung] = &[
    Rung::new(Level::Easy, 830, "Makes half of its moves without looking at its cards."),
    Rung::new(Level::Medium, 1000, "Keeps any pair, even when no card is left to complete it."),
    Rung::new(COUNTER, 1040, "Remembers the cards that have gone, but throws you what you need."),
    Rung::new(Level::Hard, 1080, "Guesses your cards from what you take and throw, and keeps what you need."),
];
