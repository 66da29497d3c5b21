//! How a player does in each theme.

use super::Puzzle;
use crate::games::{GameKind, Theme};

/// A player's results in one theme.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ThemeResult {
    pub(crate) theme: &'static Theme,
    /// How many puzzles the theme has.
    pub(crate) puzzles: usize,
    pub(crate) tried: u32,
    /// At the first try, and without a hint.
    pub(crate) solved: u32,
    /// In the player's own reviewed matches.
    pub(crate) mistakes: u32,
}

impl ThemeResult {
    fn misses(&self) -> u32 {
        self.tried - self.solved + self.mistakes
    }

    /// The share of successes, as if there had been one more success and one more miss. So a single result does
    /// not outweigh many.
    fn score(&self) -> f64 {
        f64::from(self.solved + 1) / f64::from(self.solved + self.misses() + 2)
    }
}

/// A player's results in every theme of one game, or of all games.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ThemeResults {
    pub(crate) game: Option<GameKind>,
    pub(crate) themes: Vec<ThemeResult>,
    /// How many puzzles the player has failed and not solved since.
    pub(crate) failed: usize,
}

impl ThemeResults {
    /// With nothing counted yet.
    pub(crate) fn new(game: Option<GameKind>) -> Self {
        let games = GameKind::ALL.iter().filter(|other| game.is_none_or(|game| game == **other));
        let result = |theme: &'static Theme| {
            let puzzles = Puzzle::all().iter().filter(|puzzle| std::ptr::eq(puzzle.theme, theme)).count();
            ThemeResult { theme, puzzles, tried: 0, solved: 0, mistakes: 0 }
        };
        Self { game, themes: games.flat_map(|game| game.themes()).map(result).collect(), failed: 0 }
    }

    /// Counts a puzzle that the player has tried.
    pub(crate) fn add_puzzle(&mut self, puzzle: &Puzzle, was_solved: bool, is_still_failed: bool) {
        let Some(result) = self.find(puzzle.game, puzzle.theme.id) else { return };
        result.tried += 1;
        result.solved += u32::from(was_solved);
        self.failed += usize::from(is_still_failed);
    }

    pub(crate) fn add_mistakes(&mut self, game: GameKind, theme: &str, count: u32) {
        if let Some(result) = self.find(game, theme) {
            result.mistakes += count;
        }
    }

    fn find(&mut self, game: GameKind, id: &str) -> Option<&mut ThemeResult> {
        self.themes.iter_mut().find(|result| result.theme.game == game && result.theme.id == id)
    }

    /// The best of the themes in which the player succeeds more often than not.
    pub(crate) fn strongest(&self) -> Option<&'static Theme> {
        let good = self.themes.iter().filter(|result| result.solved > result.misses());
        good.max_by(|one, other| one.score().total_cmp(&other.score())).map(|result| result.theme)
    }

    /// The worst of the other themes in which the player has missed something.
    pub(crate) fn weakest(&self) -> Option<&'static Theme> {
        let strongest = self.strongest();
        let missed =
            self.themes.iter().filter(|result| result.misses() > 0 && Some(result.theme) != strongest);
        missed.min_by(|one, other| one.score().total_cmp(&other.score())).map(|result| result.theme)
    }
}
