//! Finds puzzles in rounds that the lower levels play against each other. Each game's [`PuzzleRecipe`] says where
//! to look. Budgets are in nodes, so a seed always gives the same lines.

use std::collections::{HashMap, HashSet};

use rand::rngs::ChaCha12Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::attempt::{Attempt, AttemptStatus, Exercise, Goal};
use super::puzzles::{MOVE_CHARACTERS, Puzzle, PuzzleId};
use crate::games::{
    Budget, Diagram, GameKind, Level, Move, Prover, PuzzleBoard, PuzzleRecipe, RightMove, Round, Theme,
    Variant,
};

/// The most nodes that judging every first move may take. A server judges each move as it is made, so this and
/// the next limit keep its answers quick.
const JUDGING_NODES: u64 = 400_000;
/// The most nodes that playing the whole puzzle through may take.
const PLAYING_NODES: u64 = 1_500_000;
/// A position with fewer legal moves is too easy to guess.
const FEWEST_MOVES: usize = 5;
/// How many times in a row a level must solve a puzzle to give it its rating, unless the level is slow.
const TRIES: usize = 5;
/// A theme gets no more puzzles than this that have the same structure.
const MOST_OF_A_STRUCTURE: usize = 2;
/// Puzzles of a theme are in one class if their numbers of legal moves lie in the same range of this width.
const CLASS_WIDTH: usize = 4;
/// What each legal move more than usual adds to a rating, and the most that they add or take away in all.
const POINTS_FOR_A_CHOICE: i32 = 40;
const MOST_POINTS_FOR_CHOICES: i32 = 400;
/// The search ends after this many rounds in a row without a new puzzle, as happens once the quotas are full.
const MOST_FRUITLESS_ROUNDS: usize = 10_000;

/// New lines for the `puzzles.txt` of these games, from the rounds of `seed` and the seeds after it.
///
/// Their ids start at `first_id`, or else at the first that is free. Puzzles with lower ids count towards the
/// quotas, and are not found again. A class that has `class_quota` puzzles gets no more, which steers the search
/// towards the easy and the hard end of each theme.
#[cfg_attr(not(feature = "internals"), expect(unreachable_pub))]
pub fn puzzles(
    games: &[GameKind],
    seed: u64,
    first_id: Option<u32>,
    class_quota: usize,
) -> impl Iterator<Item = String> + use<> {
    let first_id = first_id.unwrap_or(Puzzle::count() as PuzzleId + 1);
    let mut generator = Generator::new(games, first_id, class_quota);
    let mut seeds = seed..;
    std::iter::from_fn(move || {
        let mut next_seeds = seeds.by_ref().take(MOST_FRUITLESS_ROUNDS);
        next_seeds.find_map(|seed| generator.search(&mut ChaCha12Rng::seed_from_u64(seed)))
    })
}

/// The lines of this game's `puzzles.txt`, with each rating and length worked out again.
#[cfg_attr(not(feature = "internals"), expect(unreachable_pub))]
pub fn rated_again(game: GameKind) -> impl Iterator<Item = String> {
    Puzzle::all().iter().filter(move |puzzle| puzzle.game == game).map(|puzzle| {
        let rate = || {
            let recipe = &puzzle.game.course().puzzles.as_ref()?.recipe;
            let start = puzzle.exercise()?.start;
            let values = Prover::new(Budget::nodes(PLAYING_NODES)).values(&start)?;
            let rng = &mut ChaCha12Rng::seed_from_u64(puzzle.id.into());
            Candidate::new(start, &values, recipe)?.difficulty(recipe, rng)
        };
        let Difficulty { rating, length } =
            rate().unwrap_or(Difficulty { rating: puzzle.rating, length: puzzle.length });
        Puzzle { rating, length, ..*puzzle }.to_string()
    })
}

/// One board of one game, on which to look for puzzles.
#[derive(Clone, Copy)]
struct Source {
    game: GameKind,
    board: &'static PuzzleBoard,
    recipe: &'static PuzzleRecipe,
}

impl Source {
    fn empty_board(self) -> Option<Round> {
        Round::of(Variant { game: self.game, size: Some(self.board.size), seats: 2 }, [])
    }

    /// Plays a round, and returns those of its positions that have a suitable number of legal moves.
    fn play_round(self, rng: &mut ChaCha12Rng) -> Option<Vec<Round>> {
        let players = self.recipe.players;
        let levels = [0, 1].map(|_seat| players[rng.random_range(0..players.len())]);
        let mut round = self.empty_board()?;
        // A game that never has many moves would otherwise have no puzzles about its ending.
        let fewest_moves = FEWEST_MOVES.min(self.board.most_moves / 2 + 1);
        let mut positions = Vec::new();
        while let Some(seat) = round.status().turn() {
            if (fewest_moves..=self.board.most_moves).contains(&round.legal().len()) {
                positions.push(round.clone());
            }
            let play = round.view(Some(seat)).sure_move(levels[seat.index()], rng)?;
            round.advance(play).ok()?;
        }
        Some(positions)
    }

    /// The moves of a round, as the `MOVES` of a line.
    fn encode_moves(self, round: &Round) -> Option<String> {
        let opening_moves = self.empty_board()?.legal();
        let character = |play| {
            let index = opening_moves.iter().position(|other| *other == play)?;
            MOVE_CHARACTERS.chars().nth(index)
        };
        round.moves().into_iter().map(character).collect()
    }
}

/// Remembers the puzzles so far, so that each new one differs from them and no theme passes its quota.
struct Generator {
    sources: Vec<Source>,
    next_id: PuzzleId,
    class_quota: usize,
    positions: HashSet<PositionKey>,
    /// How many puzzles each group has.
    counts: HashMap<(&'static Theme, Group), usize>,
}

/// Some of a theme's puzzles, of which there may be only so many.
#[derive(PartialEq, Eq, Hash)]
enum Group {
    All,
    /// Those with about as many legal moves.
    Class(usize),
    Structure(String),
}

impl Group {
    /// Those to which a puzzle in this position belongs.
    fn of(start: &Round) -> impl Iterator<Item = Self> {
        let set = start.variant().game.course().puzzles.as_ref();
        let structure = set.and_then(|set| (set.recipe.structure_of)(start)).map(Self::Structure);
        [Self::All, Self::Class(start.legal().len() / CLASS_WIDTH)].into_iter().chain(structure)
    }
}

/// Equal for positions that differ only by a symmetry.
type PositionKey = (GameKind, Option<Diagram>);

fn position_key(round: &Round) -> PositionKey {
    (round.variant().game, round.view(None).canonical_diagram())
}

impl Generator {
    fn new(games: &[GameKind], first_id: PuzzleId, class_quota: usize) -> Self {
        let mut sources = Vec::new();
        for &game in games {
            let Some(set) = &game.course().puzzles else { continue };
            sources.extend(set.recipe.boards.iter().map(|board| Source { game, board, recipe: &set.recipe }));
        }
        // Sorted, so that the order in which the games were named makes no difference.
        sources.sort_by_key(|source| (source.board.size, source.game.id()));

        let mut generator = Self {
            sources,
            next_id: first_id,
            class_quota,
            positions: HashSet::new(),
            counts: HashMap::new(),
        };
        for puzzle in Puzzle::all().iter().filter(|puzzle| puzzle.id < first_id) {
            if let Some(exercise) = puzzle.exercise() {
                generator.remember(&exercise.start, puzzle.theme);
            }
        }
        generator
    }

    fn remember(&mut self, start: &Round, theme: &'static Theme) {
        self.positions.insert(position_key(start));
        for group in Group::of(start) {
            *self.counts.entry((theme, group)).or_default() += 1;
        }
    }

    /// How much is used of the fullest quota that a candidate falls under, in thousandths.
    fn quota_used(&self, candidate: &Candidate) -> usize {
        let used = |group: Group| {
            let quota = match group {
                Group::All => candidate.theme.quota,
                Group::Class(_) => self.class_quota.max(1),
                Group::Structure(_) => MOST_OF_A_STRUCTURE,
            };
            1000 * self.counts.get(&(candidate.theme, group)).unwrap_or(&0) / quota
        };
        Group::of(&candidate.exercise.start).map(used).max().unwrap_or(0)
    }

    /// Plays one round, and returns the line of its puzzle whose theme is furthest from its quota.
    fn search(&mut self, rng: &mut ChaCha12Rng) -> Option<String> {
        let source = *self.sources.choose(rng)?;
        let game = source.game;
        let mut positions = source.play_round(rng)?;
        positions.retain(|position| !self.positions.contains(&position_key(position)));

        let mut candidates = Vec::new();
        // Earlier positions cost more to judge, so go backwards until one costs too much.
        for start in positions.into_iter().rev() {
            let Some(values) = Prover::new(Budget::nodes(JUDGING_NODES)).values(&start) else { break };
            candidates.extend(Candidate::new(start, &values, source.recipe));
        }
        candidates.retain(|candidate| self.quota_used(candidate) < 1000);
        let chosen = candidates.into_iter().min_by_key(|candidate| self.quota_used(candidate))?;

        let Difficulty { rating, length } = chosen.difficulty(source.recipe, rng)?;
        let target = chosen.exercise.target()?;
        let moves = source.encode_moves(&chosen.exercise.start)?;
        let id = self.next_id;
        self.next_id += 1;
        self.remember(&chosen.exercise.start, chosen.theme);
        Some(format!(
            "{id} {game} {} {} {rating} {target} {moves} {length}",
            source.board.size, chosen.theme.id
        ))
    }
}

struct Difficulty {
    rating: i32,
    /// How many moves the player makes in the solution.
    length: usize,
}

/// A position that would make a puzzle.
pub(super) struct Candidate {
    exercise: Exercise,
    pub(super) theme: &'static Theme,
    /// The share of first moves that are right.
    share_right: f64,
}

impl Candidate {
    /// `values` has the value of each legal move. A position makes a puzzle if it is not lost, at most half of
    /// its moves are right, and all of those show the same theme.
    pub(super) fn new(start: Round, values: &[(Move, i32)], recipe: &PuzzleRecipe) -> Option<Self> {
        let best_value = values.iter().map(|(_, value)| *value).max()?;
        let target = best_value.min(1);
        let all_right: Vec<_> =
            values.iter().filter(|(_, value)| *value >= target).map(|(play, _)| *play).collect();
        if target < 0 || 2 * all_right.len() > values.len() {
            return None;
        }

        let theme_of =
            |&play| (recipe.theme_of)(&RightMove { start: &start, play, all_right: &all_right, target });
        let theme = theme_of(all_right.first()?)?;
        if all_right.iter().any(|play| theme_of(play) != Some(theme)) {
            return None;
        }
        let share_right = all_right.len() as f64 / values.len() as f64;
        let exercise = Exercise { start, goal: Goal::Value(target), turns: None };
        Some(Self { exercise, theme, share_right })
    }

    /// The rating is that of the lowest level that solves it every time. It is raised if the puzzle is long, if
    /// there are many moves to choose from, and if few of them are right.
    fn difficulty(&self, recipe: &PuzzleRecipe, rng: &mut ChaCha12Rng) -> Option<Difficulty> {
        let start = Attempt::new(self.exercise.clone());
        let history = start.solution(&mut Prover::new(Budget::nodes(PLAYING_NODES)))?.view().history();
        let solution = &history[start.answered_from..];
        let length = solution.iter().filter(|(seat, _)| *seat == self.exercise.you()).count();
        let own_turns = solution.chunk_by(|one, other| one.0 == other.0).count().div_ceil(2) as i32;

        let game = start.round.variant().game;
        // The lowest level plays at random, so it solves a puzzle only by luck.
        let lowest_solver = game.ladder().iter().skip(1).find(|rung| {
            let tries = if game.is_at_least(rung.level, recipe.slow_from) { 1 } else { TRIES };
            (0..tries).all(|_| solves(&start, rung.level, rng) == Some(true))
        })?;

        let for_length = 100 * (own_turns - 1);
        let for_few_right_moves = 10 * (40.0 * (0.25 - self.share_right)).round() as i32;
        let extra_choices = start.legal().len() as i32 - recipe.usual_choices as i32;
        let for_choices =
            (POINTS_FOR_A_CHOICE * extra_choices).clamp(-MOST_POINTS_FOR_CHOICES, MOST_POINTS_FOR_CHOICES);
        let rating = lowest_solver.rating as i32 + for_length + for_few_right_moves + for_choices;
        Some(Difficulty { rating, length })
    }
}

/// Whether `level` solves the puzzle in one try. `None` if that is too costly to judge.
fn solves(start: &Attempt, level: Level, rng: &mut ChaCha12Rng) -> Option<bool> {
    let mut attempt = start.clone();
    let prover = &mut Prover::new(Budget::nodes(PLAYING_NODES));
    while attempt.status == AttemptStatus::Solving {
        let play = attempt.view().choose(level, Budget::nodes(JUDGING_NODES), rng)?;
        if prover.value_of(&attempt.round, play)? < attempt.exercise.target()? {
            return Some(false);
        }
        attempt = attempt.answer(play, prover)?;
    }
    Some(true)
}
