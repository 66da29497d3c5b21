//! Chooses a player's next puzzle.

use std::collections::{HashMap, HashSet};

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};
use serde::{Deserialize, Serialize};

use super::{Day, Puzzle, PuzzleId};
use crate::games::{GameKind, Size, Theme};

/// A puzzle is drawn from this many that suit best.
const SHORTLIST: usize = 12;
/// A puzzle suits a player if its rating is within this many points of theirs.
const NEAR: u32 = 300;
/// The same for a puzzle on the board that they have just played on, since a small board has few puzzles.
const NEAR_ON_FAMILIAR_BOARD: u32 = 600;
/// A theme is drawn from at least this many, even if their puzzles are further from the player's rating.
const FEWEST_THEMES: usize = 3;
/// How often the next puzzle is one that the player failed on an earlier day, if there is one.
const SHARE_OF_RETURNS: f64 = 0.25;
/// The rating at which a run starts, and what each solved puzzle adds.
const RUN_START: i32 = 600;
const RUN_STEP: i32 = 90;

/// Which puzzles a player has asked for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct PuzzleFilter {
    pub(crate) game: Option<GameKind>,
    /// The id of a theme.
    pub(crate) theme: Option<&'static str>,
}

impl PuzzleFilter {
    pub(crate) fn of_game(game: Option<GameKind>) -> Self {
        Self { game, theme: None }
    }

    pub(crate) fn of_theme(theme: &Theme) -> Self {
        Self { game: Some(theme.game), theme: Some(theme.id) }
    }

    pub(crate) fn allows(self, puzzle: &Puzzle) -> bool {
        self.game.is_none_or(|game| game == puzzle.game) && self.theme.is_none_or(|id| id == puzzle.theme.id)
    }
}

/// Puzzles that get harder until the player's third mistake. It is stored as JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Run {
    /// `None` for a run through the puzzles of every game.
    pub(crate) game: Option<GameKind>,
    pub(crate) solved: u32,
    pub(crate) lives: u32,
    /// The player's best score before this run.
    pub(crate) best_before: u32,
}

impl Run {
    pub(crate) const LIVES: u32 = 3;

    pub(crate) fn new(game: Option<GameKind>, best_before: u32) -> Self {
        Self { game, solved: 0, lives: Self::LIVES, best_before }
    }

    pub(crate) fn after_puzzle(self, was_solved: bool) -> Self {
        if was_solved {
            Self { solved: self.solved + 1, ..self }
        } else {
            Self { lives: self.lives.saturating_sub(1), ..self }
        }
    }

    /// The player's best score, this run included.
    pub(crate) fn best(self) -> u32 {
        self.best_before.max(self.solved)
    }

    pub(crate) fn is_over(self) -> bool {
        self.lives == 0
    }
}

/// A puzzle that the player has failed, and that is to come back on a later day.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Failure {
    pub(crate) puzzle: PuzzleId,
    pub(crate) day: Day,
    /// They solved it later on that same day.
    pub(crate) is_solved_since: bool,
}

/// What the store knows that bears on the choice.
#[derive(Debug, Default)]
pub(crate) struct PuzzleHistory {
    pub(crate) tried: HashSet<PuzzleId>,
    /// Oldest first.
    pub(crate) failed: Vec<Failure>,
    /// The ratings that have moved from their first values.
    pub(crate) ratings: HashMap<PuzzleId, i32>,
}

/// All that the choice of one player's next puzzle depends on.
pub(crate) struct PuzzleChooser {
    pub(crate) history: PuzzleHistory,
    pub(crate) rating: i32,
    /// The puzzle that the player saw last.
    pub(crate) previous: Option<&'static Puzzle>,
    pub(crate) today: Day,
    /// Today's puzzle, which is kept back so that it is not spoilt.
    pub(crate) daily: Option<PuzzleId>,
    /// The game and board of the player's latest match.
    pub(crate) last_board: Option<(GameKind, Size)>,
    /// The games of their recent matches. A puzzle is a poor place to meet a game's rules.
    pub(crate) known_games: Vec<GameKind>,
}

impl PuzzleChooser {
    /// A puzzle near the player's rating. Unless the filter names a theme, the theme is chosen first.
    ///
    /// No theme comes twice in a row, and nor does a puzzle of a single move. So neither is more than half of any
    /// twenty puzzles.
    pub(crate) fn next(&self, filter: PuzzleFilter, rng: &mut impl Rng) -> Option<&'static Puzzle> {
        if filter.theme.is_some() {
            // A drill often follows a loss, and should look like the match in which the mistake was made.
            let is_familiar = |puzzle: &&Puzzle| {
                self.last_board == Some((puzzle.game, puzzle.size))
                    && self.distance(puzzle) <= NEAR_ON_FAMILIAR_BOARD
            };
            return self.shortlist(prefer(self.fresh(filter), is_familiar)).choose(rng).copied();
        }
        let is_varied = |puzzle: &&Puzzle| {
            self.previous
                .is_none_or(|last| last.theme.id != puzzle.theme.id && last.length.max(puzzle.length) > 1)
        };
        let returning =
            self.failed(filter).find(|(puzzle, failure)| failure.day != self.today && is_varied(puzzle));
        if let Some((puzzle, _)) = returning.filter(|_| rng.random_bool(SHARE_OF_RETURNS)) {
            return Some(puzzle);
        }

        let of_known_games = prefer(self.fresh(filter), |puzzle| self.known_games.contains(&puzzle.game));
        let candidates = prefer(of_known_games, is_varied);
        let of_theme =
            |theme| candidates.iter().copied().filter(|it| std::ptr::eq(it.theme, theme)).collect();
        let themes = GameKind::ALL.iter().flat_map(|game| game.themes());
        let mut shortlists: Vec<_> =
            themes.map(|theme| self.shortlist(of_theme(theme))).filter(|list| !list.is_empty()).collect();
        shortlists.sort_by_key(|list| self.distance(list[0]));
        let near = shortlists.iter().filter(|list| self.distance(list[0]) <= NEAR).count();
        shortlists.truncate(near.max(FEWEST_THEMES));
        shortlists.choose(rng)?.choose(rng).copied()
    }

    /// The puzzle that the player failed longest ago, and has not solved since. It is the previous one only if there is no other.
    pub(crate) fn oldest_failed(&self, filter: PuzzleFilter) -> Option<&'static Puzzle> {
        let unsolved = self.failed(filter).filter(|(_, failure)| !failure.is_solved_since);
        let failed: Vec<_> = unsolved.map(|(puzzle, _)| puzzle).collect();
        // Going on from the previous one lets a player skip through them all.
        let after_previous = failed.iter().position(|it| Some(*it) == self.previous).map_or(0, |at| at + 1);
        failed.get(after_previous).or(failed.first()).copied()
    }

    /// The next puzzle of a run, in which `previous` is the puzzle before. It is never easier than that one, as
    /// long as harder ones are left.
    pub(crate) fn for_run(&self, run: Run, rng: &mut impl Rng) -> Option<&'static Puzzle> {
        let by_score = RUN_START + RUN_STEP * run.solved.min(100) as i32;
        let floor = self.previous.map_or(by_score, |last| last.rating.max(by_score));
        let is_new_theme = |puzzle: &&Puzzle| self.previous.is_none_or(|last| last.theme != puzzle.theme);
        let fresh = self.fresh(PuzzleFilter::of_game(run.game));
        let mut puzzles = prefer(prefer(fresh, |puzzle| puzzle.rating >= floor), is_new_theme);
        puzzles.sort_by_key(|puzzle| puzzle.rating.abs_diff(floor));
        puzzles.truncate(SHORTLIST);
        puzzles.choose(rng).copied()
    }

    fn failed(&self, filter: PuzzleFilter) -> impl Iterator<Item = (&'static Puzzle, Failure)> {
        let failed =
            self.history.failed.iter().filter_map(|failure| Some((Puzzle::find(failure.puzzle)?, *failure)));
        failed.filter(move |(puzzle, _)| filter.allows(puzzle))
    }

    /// The puzzles that the player has not tried, or else all.
    fn fresh(&self, filter: PuzzleFilter) -> Vec<&'static Puzzle> {
        let is_open =
            |it: &&Puzzle| Some(it.id) != self.daily && Some(it.id) != self.previous.map(|last| last.id);
        let allowed = Puzzle::all().iter().filter(|puzzle| filter.allows(puzzle)).filter(is_open).collect();
        prefer(allowed, |puzzle| !self.history.tried.contains(&puzzle.id))
    }

    /// Those that are nearest to the player's rating, nearest first.
    fn shortlist(&self, mut puzzles: Vec<&'static Puzzle>) -> Vec<&'static Puzzle> {
        puzzles.sort_by_cached_key(|puzzle| self.distance(puzzle));
        puzzles.truncate(SHORTLIST);
        prefer(puzzles, |puzzle| self.distance(puzzle) <= NEAR)
    }

    fn distance(&self, puzzle: &Puzzle) -> u32 {
        self.history.ratings.get(&puzzle.id).unwrap_or(&puzzle.rating).abs_diff(self.rating)
    }
}

/// Keeps only the wanted puzzles, unless none is wanted.
fn prefer(
    mut puzzles: Vec<&'static Puzzle>,
    is_wanted: impl Fn(&&'static Puzzle) -> bool,
) -> Vec<&'static Puzzle> {
    if puzzles.iter().any(&is_wanted) {
        puzzles.retain(is_wanted);
    }
    puzzles
}
