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
/// The search ends after this many rounds in a row without a new puzzle, as happens once the quotas are full.
const MOST_FRUITLESS_ROUNDS: usize = 10_000;

/// New lines for the `puzzles.txt` of these games, from the rounds of `seed` and the seeds after it.
///
/// Their ids start at `first_id`, or else at the first that is free. Puzzles with lower ids count towards the
/// quotas, and are not found again.
#[cfg_attr(not(feature = "internals"), expect(unreachable_pub))]
pub fn puzzles(games: &[GameKind], seed: u64, first_id: Option<u32>) -> impl Iterator<Item = String> + use<> {
    let first_id = first_id.unwrap_or(Puzzle::count() as PuzzleId + 1);
    let mut generator = Generator::new(games, first_id);
    let mut seeds = seed..;
    std::iter::from_fn(move || {
        let mut next_seeds = seeds.by_ref().take(MOST_FRUITLESS_ROUNDS);
        next_seeds.find_map(|seed| generator.search(&mut ChaCha12Rng::seed_from_u64(seed)))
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
        let mut positions = Vec::new();
        while let Some(seat) = round.status().turn() {
            if (FEWEST_MOVES..=self.board.most_moves).contains(&round.legal().len()) {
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
    positions: HashSet<PositionKey>,
    /// How many puzzles each theme of each game has.
    counts: HashMap<(GameKind, &'static str), usize>,
}

/// Equal for positions that differ only by a symmetry.
type PositionKey = (GameKind, Option<Diagram>);

fn position_key(round: &Round) -> PositionKey {
    (round.variant().game, round.view(None).canonical_diagram())
}

impl Generator {
    fn new(games: &[GameKind], first_id: PuzzleId) -> Self {
        let mut sources = Vec::new();
        for &game in games {
            let Some(set) = &game.course().puzzles else { continue };
            sources.extend(set.recipe.boards.iter().map(|board| Source { game, board, recipe: &set.recipe }));
        }
        // Sorted, so that the order in which the games were named makes no difference.
        sources.sort_by_key(|source| (source.board.size, source.game.id()));

        let mut generator =
            Self { sources, next_id: first_id, positions: HashSet::new(), counts: HashMap::new() };
        for puzzle in Puzzle::all().iter().filter(|puzzle| puzzle.id < first_id) {
            if let Some(exercise) = puzzle.exercise() {
                generator.remember(&exercise.start, puzzle.theme);
            }
        }
        generator
    }

    fn remember(&mut self, start: &Round, theme: &Theme) {
        self.positions.insert(position_key(start));
        *self.counts.entry((start.variant().game, theme.id)).or_default() += 1;
    }

    /// How much of a theme's quota is used, in thousandths.
    fn quota_used(&self, game: GameKind, theme: &Theme) -> usize {
        1000 * self.counts.get(&(game, theme.id)).unwrap_or(&0) / theme.quota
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
        candidates.retain(|candidate| self.quota_used(game, candidate.theme) < 1000);
        let chosen = candidates.into_iter().min_by_key(|candidate| self.quota_used(game, candidate.theme))?;

        let rating = chosen.rating(source.recipe, rng)?;
        let target = chosen.exercise.target()?;
        let moves = source.encode_moves(&chosen.exercise.start)?;
        let id = self.next_id;
        self.next_id += 1;
        self.remember(&chosen.exercise.start, chosen.theme);
        Some(format!("{id} {game} {} {} {rating} {target} {moves}", source.board.size, chosen.theme.id))
    }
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

    /// The rating of the lowest level that solves it every time, raised if it is long or few moves are right.
    fn rating(&self, recipe: &PuzzleRecipe, rng: &mut ChaCha12Rng) -> Option<i32> {
        let start = Attempt::new(self.exercise.clone());
        let solution = start.solution(&mut Prover::new(Budget::nodes(PLAYING_NODES)))?.view().history();
        let turns_of_both = solution[start.answered_from..].chunk_by(|one, other| one.0 == other.0).count();
        let own_turns = turns_of_both.div_ceil(2) as i32;

        let game = start.round.variant().game;
        let lowest_solver = game.ladder().iter().find(|rung| {
            let tries = if game.is_at_least(rung.level, recipe.slow_from) { 1 } else { TRIES };
            (0..tries).all(|_| solves(&start, rung.level, rng) == Some(true))
        })?;

        let for_length = 100 * (own_turns - 1);
        let for_few_right_moves = 10 * (40.0 * (0.25 - self.share_right)).round() as i32;
        Some(lowest_solver.rating as i32 + for_length + for_few_right_moves)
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
