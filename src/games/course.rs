//! What a game teaches: its lessons and its puzzles. The `learning` module reads and judges them.

use super::{GameKind, Level, Move, Round, Size};

/// A game's lessons and puzzles.
pub(crate) struct Course {
    /// The text of the game's `lessons.toml`.
    pub(crate) lessons: &'static str,
    /// The level that makes the obvious moves, such as taking and blocking, and never searches. A puzzle ends
    /// once this level could finish it.
    pub(crate) plain_level: Level,
    /// `None` only in a game with secrets, where no solver can judge a move.
    pub(crate) puzzles: Option<PuzzleSet>,
}

/// A game's puzzles, and how to find more.
pub(crate) struct PuzzleSet {
    /// The text of the game's `puzzles.txt`.
    pub(crate) lines: &'static str,
    pub(crate) themes: &'static [Theme],
    pub(crate) recipe: PuzzleRecipe,
}

/// One idea of a game: what a puzzle practises, and what a mistake missed.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct Theme {
    pub(crate) game: GameKind,
    /// Its name in commands, in `puzzles.txt` and in JSON. It is stored, so it can never change. Two games may use
    /// the same one.
    pub(crate) id: &'static str,
    /// Its name for people, in at most 20 characters.
    pub(crate) title: &'static str,
    /// The id of the lesson that teaches it.
    pub(crate) lesson: Option<&'static str>,
    /// The most puzzles that the generator gives it, so that rare themes are not crowded out.
    pub(crate) quota: usize,
    /// What to learn from it.
    pub(crate) moral: &'static str,
}

/// What the puzzle generator needs to know about a game.
#[cfg_attr(not(any(test, feature = "internals")), expect(dead_code, reason = "for the generator"))]
pub(crate) struct PuzzleRecipe {
    pub(crate) boards: &'static [PuzzleBoard],
    /// The levels that play the rounds from which positions are taken. None of them may search.
    pub(crate) players: &'static [Level],
    /// The lowest level that is too slow to try a puzzle several times when the puzzle is rated.
    pub(crate) slow_from: Level,
    /// How many legal moves a typical puzzle has. One with more gets a higher rating, and one with fewer a lower.
    pub(crate) usual_choices: usize,
    /// The theme that a right move shows, or `None` if it shows none clearly.
    pub(crate) theme_of: fn(&RightMove<'_>) -> Option<&'static Theme>,
    /// Equal for positions that look different but play alike, of which the generator takes only a few. `None`
    /// where the game has no such measure.
    pub(crate) structure_of: fn(&Round) -> Option<String>,
}

/// A board on which the generator looks for puzzles.
#[cfg_attr(not(any(test, feature = "internals")), expect(dead_code, reason = "for the generator"))]
pub(crate) struct PuzzleBoard {
    pub(crate) size: Size,
    /// A position with more legal moves than this is too slow to judge.
    pub(crate) most_moves: usize,
    /// Whether its puzzles may be the daily one, which the lobby draws in a small panel.
    pub(crate) suits_a_day: bool,
}

/// A first move that solves a position which may become a puzzle.
pub(crate) struct RightMove<'a> {
    /// The position before the move.
    pub(crate) start: &'a Round,
    pub(crate) play: Move,
    /// Every right first move, including `play`.
    pub(crate) all_right: &'a [Move],
    /// The goal: 1 to win, or 0 to hold the draw.
    pub(crate) target: i32,
}

impl GameKind {
    /// The game's lessons and puzzles.
    pub(crate) fn course(self) -> &'static Course {
        &self.about().course
    }

    /// The ideas of its puzzles and of its mistakes, simplest first. A game with secrets has none.
    pub(crate) fn themes(self) -> &'static [Theme] {
        self.course().puzzles.as_ref().map_or(&[], |set| set.themes)
    }
}
