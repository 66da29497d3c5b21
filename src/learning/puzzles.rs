//! The puzzles, which `puzzles.txt` holds, one on a line: `GAME SIZE THEME RATING TARGET MOVES`. Each of
//! the moves is a character, which stands for its place among the legal moves of the empty board.
//!
//! A puzzle's id is the number of its line, so lines may only be added at the end.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use rand::Rng;
use rand::seq::IndexedRandom;

use super::attempt::{Exercise, Goal};
use super::{Day, Strength};
use crate::games::{GameKind, Round, Size, Variant};

pub(super) const MOVE_CHARACTERS: &str = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
/// The daily puzzle is among so many of the first, so that adding puzzles changes no day's.
const DAILY_AMONG: usize = 3_000;
/// The next puzzle is one of so many that are nearest to the player's rating.
const NEAREST: usize = 40;

pub(crate) type PuzzleId = u32;

/// The one idea of a puzzle.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Theme {
    pub(crate) id: &'static str,
    /// What to learn from it.
    pub(crate) moral: &'static str,
}

const fn theme(id: &'static str, moral: &'static str) -> Theme {
    Theme { id, moral }
}

pub(super) const THEMES: &[Theme] = &[
    theme("capture", "Take the boxes: here, leaving them costs more than it gains."),
    theme("safe-edge", "Find the edge that gives no box a third side."),
    theme("gift", "When you must give boxes away, choose which with care."),
    theme("two-box-gift", "Give two boxes by the middle edge, so that they cannot be handed back."),
    theme("double-cross", "Leave the last two boxes of a chain, and your opponent must open the next."),
    theme("loop", "Keeping control costs four boxes in a loop, and only two in a chain."),
    theme("chain-count", "Safe edges are not all alike: they settle the chains, and so who gets control."),
    theme("sacrifice", "A box or two, given early, can change who must open the long chains."),
    theme("line", "Look for a line of your own before you block."),
    theme("block", "Stop the line that is about to be completed."),
    theme("fork", "Make two threats at once: only one can be blocked."),
    theme("defence", "See the double threat before it comes, and prevent it."),
    theme("forcing-line", "Each threat leaves one answer, until you can make two at once."),
    theme("quiet-move", "The winning move threatens nothing yet, but prepares more than can be stopped."),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Puzzle {
    pub(crate) id: PuzzleId,
    pub(crate) game: GameKind,
    pub(crate) size: Size,
    pub(crate) theme: &'static Theme,
    /// Before anybody has tried it.
    pub(super) rating: i32,
    target: i32,
    moves: &'static str,
}

impl Puzzle {
    pub(super) fn all() -> &'static [Self] {
        static ALL: LazyLock<Vec<Puzzle>> = LazyLock::new(|| {
            (1..).zip(include_str!("puzzles.txt").lines()).map_while(Puzzle::read).collect()
        });
        &ALL
    }

    fn read((id, line): (PuzzleId, &'static str)) -> Option<Self> {
        let [game, size, theme, rating, target, moves] = line.split(' ').collect::<Vec<_>>()[..] else {
            return None;
        };
        let theme = THEMES.iter().find(|known| known.id == theme)?;
        let game = game.parse().ok()?;
        let size = size.parse().ok()?;
        Some(Self {
            id,
            game,
            size,
            theme,
            rating: rating.parse().ok()?,
            target: target.parse().ok()?,
            moves,
        })
    }

    pub(crate) fn count() -> usize {
        Self::all().len()
    }

    pub(crate) fn find(id: PuzzleId) -> Option<&'static Self> {
        Self::all().get((id as usize).checked_sub(1)?)
    }

    /// One that takes some thought, on a board that fits the lobby. None comes twice before all have come.
    pub(crate) fn of_day(day: Day) -> Option<&'static Self> {
        const STRIDE: i64 = 7_919;
        let suits = |puzzle: &&Self| {
            (1_200..2_300).contains(&puzzle.rating) && puzzle.size.rows.max(puzzle.size.cols) <= 4
        };
        let suitable = || Self::all().iter().take(DAILY_AMONG).filter(suits);
        suitable().nth((i64::from(day.0) * STRIDE).checked_rem_euclid(suitable().count() as i64)? as usize)
    }

    /// One near `rating`, and not yet `tried` while there is such. `ratings` are those that have changed.
    pub(crate) fn near(
        rating: i32,
        game: Option<GameKind>,
        (tried, ratings): (&HashSet<PuzzleId>, &HashMap<PuzzleId, i32>),
        rng: &mut impl Rng,
    ) -> Option<&'static Self> {
        let mut puzzles: Vec<_> =
            Self::all().iter().filter(|it| game.is_none_or(|game| it.game == game)).collect();
        if puzzles.iter().any(|puzzle| !tried.contains(&puzzle.id)) {
            puzzles.retain(|puzzle| !tried.contains(&puzzle.id));
        }
        puzzles
            .sort_by_cached_key(|puzzle| ratings.get(&puzzle.id).unwrap_or(&puzzle.rating).abs_diff(rating));
        puzzles[..NEAREST.min(puzzles.len())].choose(rng).copied()
    }

    pub(crate) fn first_strength(&self) -> Strength {
        Strength::new(self.rating.into(), 200.0)
    }

    pub(crate) fn exercise(&self) -> Option<Exercise> {
        let variant = Variant { game: self.game, size: Some(self.size), seats: 2 };
        let all = Round::of(variant, [])?.legal();
        let moves = self.moves.chars().map(|character| all.get(MOVE_CHARACTERS.find(character)?).copied());
        let start = Round::of(variant, moves.collect::<Option<Vec<_>>>()?)?;
        Some(Exercise { start, goal: Goal::Value(self.target), turns: None })
    }
}
