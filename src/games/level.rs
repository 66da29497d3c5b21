//! The computer's levels, and the ladder that each game makes of them.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use super::GameKind;
use super::text::{list, quoted, serde_as_text};
use super::typing::number;

/// How the computer plays. Stronger levels compare as greater.
///
/// Every game has `Easy`, `Medium` and `Hard`; [`GameKind::ladder`] tells which others. Asked for a level
/// that it lacks, a game plays the next one down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Level {
    /// Lets a child win.
    Easy,
    /// A fair fight.
    #[default]
    Medium,
    /// As near to perfect as its budget allows.
    Hard,
    /// Takes what it can, and overlooks danger.
    Grabber,
    /// Guesses which chain is shortest.
    Guesser,
    /// Gives away as little as it can.
    Miser,
    /// Sometimes remembers to decline two boxes.
    Dabbler,
    /// Keeps control once it has it.
    Keeper,
    /// Plays endings perfectly.
    Closer,
    /// Counts chains, or cards.
    Counter,
    /// Sets traps.
    Planner,
    /// Searches, but not for long.
    Thinker,
    /// Searches throughout.
    Veteran,
}

/// Weakest first. The names are stored with matches, so they can never change.
const NAMES: [(Level, &str); 13] = [
    (Level::Easy, "easy"),
    (Level::Grabber, "grabber"),
    (Level::Medium, "medium"),
    (Level::Guesser, "guesser"),
    (Level::Miser, "miser"),
    (Level::Dabbler, "dabbler"),
    (Level::Keeper, "keeper"),
    (Level::Closer, "closer"),
    (Level::Counter, "counter"),
    (Level::Planner, "planner"),
    (Level::Thinker, "thinker"),
    (Level::Veteran, "veteran"),
    (Level::Hard, "hard"),
];

impl Level {
    /// The levels that all games have, weakest first.
    pub const ALL: [Self; 3] = [Self::Easy, Self::Medium, Self::Hard];

    /// Every level that any game has, weakest first.
    pub fn every() -> impl DoubleEndedIterator<Item = Self> + Clone {
        NAMES.into_iter().map(|(level, _)| level)
    }

    /// Its name in commands.
    pub fn id(self) -> &'static str {
        NAMES[self.strength()].1
    }

    fn strength(self) -> usize {
        Self::every().position(|level| level == self).unwrap_or(0)
    }
}

impl Ord for Level {
    fn cmp(&self, other: &Self) -> Ordering {
        self.strength().cmp(&other.strength())
    }
}

impl PartialOrd for Level {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.id())
    }
}

impl FromStr for Level {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::every().find(|level| level.id().eq_ignore_ascii_case(text.trim())).ok_or_else(|| {
            format!("There is no level {}. Choose {}.", quoted(text), list(Self::every(), "or"))
        })
    }
}

serde_as_text!(Level);

/// A level, as one game plays it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rung {
    /// Which level.
    pub level: Level,
    /// Its strength on the Elo scale, measured against the levels beside it. `medium` is 1000.
    pub rating: u32,
    /// How it plays, and so how to beat it, as a sentence.
    pub habit: &'static str,
}

impl Rung {
    pub(super) const fn new(level: Level, rating: u32, habit: &'static str) -> Self {
        Self { level, rating, habit }
    }
}

impl GameKind {
    /// The game's levels, weakest first. Players know them by number, from 1, as well as by name.
    pub fn ladder(self) -> &'static [Rung] {
        self.about().ladder
    }

    /// The number of the rung that plays for `level`.
    pub fn level_number(self, level: Level) -> usize {
        self.ladder().iter().filter(|rung| rung.level <= level).count()
    }

    /// The rung that plays for `level`.
    pub fn rung(self, level: Level) -> Rung {
        self.ladder()[self.level_number(level) - 1]
    }

    /// The level with this number, if the ladder has one.
    pub fn level(self, number: usize) -> Option<Level> {
        Some(self.ladder().get(number.checked_sub(1)?)?.level)
    }

    /// Reads the number or the name of one of the game's levels.
    pub fn parse_level(self, text: &str) -> Result<Level, String> {
        let named = || text.parse().ok().filter(|&level| self.rung(level).level == level);
        number(text.trim()).and_then(|number| self.level(number)).or_else(named).ok_or_else(|| {
            let names = self.ladder().iter().map(|rung| rung.level);
            let top = self.ladder().len();
            format!(
                "{} has no level {}. Choose 1 to {top}, or {}.",
                self.title(),
                quoted(text),
                list(names, "or")
            )
        })
    }
}
