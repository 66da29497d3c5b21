//! What can be said of a game before a round starts.

use std::cmp::Ordering;
use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::about::{Overlay, SolvedBoard};
use super::text::{list, quoted, serde_as_text};
use super::{GameKind, Level, Size, typing};

/// A game, with all that a round of it needs to start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variant {
    /// Which game.
    pub game: GameKind,
    /// The board; `None` is the default one, or a game without a board.
    pub size: Option<Size>,
    /// How many play.
    pub seats: usize,
}

/// A game's rules, for players.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rules {
    /// How to play, as unwrapped paragraphs.
    pub paragraphs: &'static [&'static str],
    /// Lines of ASCII, at most 34 columns wide.
    pub picture: &'static [&'static str],
    /// A line or two about where the game comes from.
    pub history: &'static str,
}

impl GameKind {
    /// Its name in commands and in stored matches.
    pub fn id(self) -> &'static str {
        self.about().id
    }

    /// Its name for people.
    pub fn title(self) -> &'static str {
        self.about().title
    }

    /// A few words to go beside the title.
    pub fn tagline(self) -> &'static str {
        self.about().tagline
    }

    /// The usual board, if the game has one.
    pub fn default_size(self) -> Option<Size> {
        self.about().sizes.as_ref().map(|sizes| sizes.default)
    }

    /// The board of quick matches and tournaments, on which skill counts for more than the seat.
    pub(crate) fn contest_size(self) -> Option<Size> {
        let sizes = self.about().sizes.as_ref()?;
        Some(sizes.contest.as_ref().map_or(sizes.default, |contest| contest.size))
    }

    /// The board on which to face this level, for a player who has been playing on `size`.
    pub(crate) fn size_against(self, level: Level, size: Option<Size>) -> Option<Size> {
        let contest = self.about().sizes.as_ref().and_then(|sizes| sizes.contest.as_ref());
        let Some(contest) = contest else { return size };
        let is_small = size.map(Size::area) <= self.default_size().map(Size::area);
        if is_small && self.is_at_least(level, contest.from_level) { Some(contest.size) } else { size }
    }

    /// Every legal board, by rows and then columns.
    pub fn sizes(self) -> Vec<Size> {
        self.about().sizes.as_ref().map_or_else(Vec::new, |sizes| sizes.boards.all())
    }

    /// Fills in the default size, or explains what is wrong with the given one.
    pub fn check_size(self, size: Option<Size>) -> Result<Option<Size>, String> {
        let Some(size) = size else { return Ok(self.default_size()) };
        let Some(sizes) = &self.about().sizes else {
            return Err(format!("{} has no board, so it takes no size.", self.title()));
        };
        sizes.boards.check(size, self.title())?;
        Ok(Some(size))
    }

    /// How many can play.
    pub fn seats(self) -> RangeInclusive<usize> {
        self.about().seats.clone()
    }

    /// Whether one seat sees what another may not.
    pub fn has_secrets(self) -> bool {
        self.about().has_secrets
    }

    /// Whether players may choose their symbols.
    pub fn has_marks(self) -> bool {
        self.about().has_marks
    }

    /// Whether a position's value is a margin, and not only a win, a draw or a loss.
    pub fn has_margins(self) -> bool {
        self.about().has_margins
    }

    /// Whether a coin decides who starts, even against the computer.
    pub fn tosses_by_default(self) -> bool {
        self.about().tosses_by_default
    }

    /// The clock of a quick match: seconds for each side, and what a turn adds.
    pub(crate) fn standard_clock(self) -> (u32, u32) {
        self.about().standard_clock
    }

    /// Whether a finished round between two seats can be reviewed.
    pub fn has_review(self) -> bool {
        !self.has_secrets()
    }

    /// Whether a finished round between this many seats can be reviewed.
    pub fn has_review_for(self, seats: usize) -> bool {
        self.has_review() && seats == 2
    }

    /// What perfect play by two gives whoever starts on this board, where that is known: `Greater` is a win.
    pub fn perfect_result(self, size: Size) -> Option<Ordering> {
        Some(self.solved_board(size)?.value.cmp(&0))
    }

    /// Whether `level` plays this board so well that the [perfect result](Self::perfect_result) is the best
    /// that a player can expect.
    pub(crate) fn is_mastered_by(self, level: Level, size: Size) -> bool {
        self.solved_board(size).is_some_and(|solved| self.is_at_least(level, solved.mastered_from))
    }

    /// What is known of this board, or of one that a symmetry turns into it.
    fn solved_board(self, size: Size) -> Option<&'static SolvedBoard> {
        let about = self.about();
        let turns_into_it = |other| about.symmetries.iter().any(|symmetry| symmetry.size(other) == size);
        about.solved.iter().find(|solved| solved.size == size || turns_into_it(solved.size))
    }

    /// Whether a board is smaller than the usual one. A win there can be learnt by heart, so it beats no level.
    pub fn is_practice(self, size: Option<Size>) -> bool {
        size.zip(self.default_size()).is_some_and(|(size, usual)| size.area() < usual.area())
    }

    /// One line on how to write a move.
    pub fn move_help(self) -> &'static str {
        self.about().move_help
    }

    /// What stands before a move in a list that is read aloud, such as "column ". It may be empty.
    pub(crate) fn move_label(self) -> &'static str {
        self.about().move_label
    }

    /// How to play.
    pub fn rules(self) -> Rules {
        self.about().rules
    }

    /// Whether `text` is meant as a move, legal or not, rather than as a command.
    pub fn looks_like_move(self, text: &str) -> bool {
        typing::with_words(text, |words| {
            words.first().is_some_and(|first| (self.about().looks_like_move)(first))
        })
    }

    /// The parts of a position that can be asked for: how each is typed, and what it tells.
    pub(crate) fn parts(self) -> &'static [(&'static str, &'static str)] {
        self.about().parts
    }

    /// What one key marks on the board, in a game that has such a thing.
    pub(crate) fn overlay(self) -> Option<Overlay> {
        self.about().overlay
    }

    /// The overlay's name as the start of a list of things to type, such as "chains, ". It is empty without one.
    pub(crate) fn overlay_in_list(self) -> String {
        self.overlay().map(|overlay| format!("{}, ", overlay.name)).unwrap_or_default()
    }

    /// The game that the first few of `words` name, and how many they are.
    pub(crate) fn named_by(words: &[&str]) -> Option<(Self, usize)> {
        const LONGEST_NAME: usize = 4;
        let is_word = |count: &usize| words[count - 1].ends_with(char::is_alphanumeric) || *count == 1;
        let mut counts = (1..=words.len().min(LONGEST_NAME)).rev().filter(is_word);
        counts.find_map(|count| Some((words[..count].concat().parse().ok()?, count)))
    }
}

impl Variant {
    /// The same variant with its size filled in, or what is wrong with it.
    pub(super) fn checked(self) -> Result<Self, String> {
        let seats = self.game.seats();
        if !seats.contains(&self.seats) {
            let title = self.game.title();
            let allowed = list(seats, "or");
            return Err(format!("{title} is for {allowed} players, not {}.", self.seats));
        }
        Ok(Self { size: self.game.check_size(self.size)?, ..self })
    }
}

impl fmt::Display for GameKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.id())
    }
}

impl FromStr for GameKind {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let letters = |name: &str| typing::fold(name).replace('&', "and").replace([' ', '-', '_', '.'], "");
        let word = letters(text.trim());
        Self::ALL
            .iter()
            .copied()
            .find(|game| {
                game.id() == word || letters(game.title()) == word || game.about().aliases.contains(&&*word)
            })
            .ok_or_else(|| format!("There is no game {}. Choose {}.", quoted(text), list(Self::ALL, "or")))
    }
}

serde_as_text!(GameKind);
