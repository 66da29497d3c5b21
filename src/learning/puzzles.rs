//! Reads the puzzles, which each game keeps in its `puzzles.txt`.
//!
//! A line of that file is `ID GAME SIZE THEME RATING TARGET MOVES LENGTH`. `MOVES` leads to the position. It has a
//! character for each move, which stands for the move's place among the legal moves of the empty board. `LENGTH` is
//! how many moves the player makes in the solution.

use std::fmt;
use std::sync::LazyLock;

use super::Strength;
use super::attempt::{Exercise, Goal};
use crate::games::{GameKind, Round, Size, Theme, Variant};

/// The characters of `MOVES`, in the order of the moves that they stand for.
pub(super) const MOVE_CHARACTERS: &str = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

/// Ids are stored and shared, so one never changes. They run from 1 without gaps, across all games.
pub(crate) type PuzzleId = u32;

/// A position in which only a few moves win, or hold the draw.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Puzzle {
    pub(crate) id: PuzzleId,
    pub(crate) game: GameKind,
    pub(crate) size: Size,
    pub(crate) theme: &'static Theme,
    /// Its rating before anybody has tried it.
    pub(crate) rating: i32,
    /// The least value that solves it.
    pub(super) target: i32,
    pub(super) moves: &'static str,
    /// How many moves the player makes in the solution.
    pub(super) length: usize,
}

/// Its line in `puzzles.txt`.
impl fmt::Display for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { id, game, size, theme, rating, target, moves, length } = self;
        write!(f, "{id} {game} {size} {} {rating} {target} {moves} {length}", theme.id)
    }
}

impl Puzzle {
    /// The puzzles of every game, by id.
    pub(super) fn all() -> &'static [Self] {
        static ALL: LazyLock<Vec<Puzzle>> = LazyLock::new(|| {
            let mut puzzles = Vec::new();
            for &game in GameKind::ALL {
                let Some(set) = &game.course().puzzles else { continue };
                // The files are compiled in, and the conformance suite fails for a line that cannot be read.
                puzzles.extend(set.lines.lines().filter_map(|line| Puzzle::read(game, line)));
            }
            puzzles.sort_by_key(|puzzle| puzzle.id);
            puzzles
        });
        &ALL
    }

    /// Reads a line of this game's `puzzles.txt`.
    pub(super) fn read(game: GameKind, line: &'static str) -> Option<Self> {
        let fields: Vec<_> = line.split(' ').collect();
        let [id, game_id, size, theme, rating, target, moves, length] = fields[..] else { return None };
        if game_id != game.id() {
            return None;
        }
        Some(Self {
            id: id.parse().ok()?,
            game,
            size: size.parse().ok()?,
            theme: game.themes().iter().find(|known| known.id == theme)?,
            rating: rating.parse().ok()?,
            target: target.parse().ok()?,
            moves,
            length: length.parse().ok()?,
        })
    }

    /// How many there are, which is also the highest id.
    pub(crate) fn count() -> usize {
        Self::all().len()
    }

    pub(crate) fn find(id: PuzzleId) -> Option<&'static Self> {
        let index = Self::all().binary_search_by_key(&id, |puzzle| puzzle.id).ok()?;
        Self::all().get(index)
    }

    /// Its Glicko-2 rating before anybody has tried it.
    pub(crate) fn first_strength(&self) -> Strength {
        Strength::new(self.rating.into(), 200.0)
    }

    /// Its position and its goal.
    pub(crate) fn exercise(&self) -> Option<Exercise> {
        let variant = Variant { game: self.game, size: Some(self.size), seats: 2 };
        let mut start = Round::of(variant, [])?;
        let opening_moves = start.legal();
        for character in self.moves.chars() {
            let play = opening_moves.get(MOVE_CHARACTERS.find(character)?)?;
            start.advance(*play).ok()?;
        }
        Some(Exercise { start, goal: Goal::Value(self.target), turns: None })
    }
}
