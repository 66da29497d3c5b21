//! The computer's levels. Each game names its own, and orders them in a ladder.

use std::cmp::Reverse;
use std::fmt;
use std::str::FromStr;

use super::GameKind;
use super::text::{list, quoted, serde_as_text};
use super::typing::number;

/// A way in which the computer plays, known by its name.
///
/// Every game has `Easy`, `Medium` and `Hard`, and names its other levels itself. [`GameKind::ladder`] lists a
/// game's levels, [`GameKind::parse_level`] finds one, and [`GameKind::level_number`] says how strong it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Level(&'static str);

#[expect(non_upper_case_globals, reason = "they are used as an enum's variants are")]
impl Level {
    /// Lets a child win.
    pub const Easy: Self = Self("easy");
    /// A fair fight, and the default.
    pub const Medium: Self = Self("medium");
    /// As near to perfect as its budget allows.
    pub const Hard: Self = Self("hard");
}

impl Level {
    /// A level of a game's own. The id is stored with matches and records, so it can never change. Two games
    /// may use the same id, each for its own way of playing.
    pub(super) const fn named(id: &'static str) -> Self {
        Self(id)
    }

    /// Every level that any game has: the longest ladder, weakest first, and then what the others add.
    pub fn every() -> impl DoubleEndedIterator<Item = Self> + Clone {
        let mut games = GameKind::ALL.to_vec();
        games.sort_by_key(|game| Reverse(game.ladder().len()));
        let mut levels = Vec::new();
        for level in games.into_iter().flat_map(GameKind::levels) {
            if !levels.contains(&level) {
                levels.push(level);
            }
        }
        levels.into_iter()
    }

    /// Its name in commands.
    pub fn id(self) -> &'static str {
        self.0
    }

    fn is_called(self, name: &str) -> bool {
        self.0.eq_ignore_ascii_case(name.trim())
    }
}

impl Default for Level {
    fn default() -> Self {
        Self::Medium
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
        let mut levels = GameKind::ALL.iter().flat_map(|game| game.levels());
        levels.find(|level| level.is_called(text)).ok_or_else(|| {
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

    /// The levels of the [ladder](Self::ladder), weakest first.
    pub(crate) fn levels(self) -> impl DoubleEndedIterator<Item = Level> {
        self.ladder().iter().map(|rung| rung.level)
    }

    /// The number of the [rung](Self::rung) that plays for `level`. A stronger level has a higher number.
    pub fn level_number(self, level: Level) -> usize {
        let index = self.index_of(level).or_else(|| self.index_of_substitute(level));
        index.unwrap_or(0) + 1
    }

    /// The rung that plays for `level`. For a level of another game, that is the next one down which both
    /// games have.
    pub fn rung(self, level: Level) -> Rung {
        self.ladder()[self.level_number(level) - 1]
    }

    /// The level with this number, if the ladder has one.
    pub fn level(self, number: usize) -> Option<Level> {
        Some(self.ladder().get(number.checked_sub(1)?)?.level)
    }

    /// Reads the number or the name of one of the game's levels.
    pub fn parse_level(self, text: &str) -> Result<Level, String> {
        let numbered = number(text.trim()).and_then(|number| self.level(number));
        let named = self.levels().find(|level| level.is_called(text));
        numbered.or(named).ok_or_else(|| {
            let title = self.title();
            let top = self.ladder().len();
            let names = list(self.levels(), "or");
            format!("{title} has no level {}. Choose 1 to {top}, or {names}.", quoted(text))
        })
    }

    /// Whether `level` is `least`, or above it on this game's ladder.
    pub(crate) fn is_at_least(self, level: Level, least: Level) -> bool {
        self.level_number(level) >= self.level_number(least)
    }

    fn index_of(self, level: Level) -> Option<usize> {
        self.levels().position(|own| own == level)
    }

    /// Goes down from `level`, on the longest ladder that has it, to the first level that this game has too.
    fn index_of_substitute(self, level: Level) -> Option<usize> {
        let owners = Self::ALL.iter().filter(|game| game.index_of(level).is_some());
        let owner = owners.max_by_key(|game| game.ladder().len())?;
        let mut downwards = owner.levels().rev().skip_while(|other| *other != level);
        downwards.find_map(|lower| self.index_of(lower))
    }
}
