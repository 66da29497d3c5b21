//! Finds puzzles in games that the lower levels play against each other. Budgets are in nodes, so a seed
//! always gives the same lines.

use std::collections::{HashMap, HashSet};

use rand::rngs::ChaCha12Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::attempt::{Attempt, AttemptStatus, Exercise, Goal};
use super::puzzles::MOVE_CHARACTERS;
use crate::games::{Budget, GameKind, Level, Move, Prover, Round, Size, Variant, View, dots};

/// The most that it may take to judge every first move, and then to play the puzzle through. A server
/// judges each move as it is made, so these keep that quick.
const JUDGING: u64 = 400_000;
const PLAYING: u64 = 1_500_000;

/// The boards, each with the most moves that may be left on it.
const BOARDS: &[(GameKind, usize, usize, usize)] = &[
    (GameKind::Dots, 3, 3, 16),
    (GameKind::TicTacToe, 3, 3, 8),
    (GameKind::Dots, 3, 4, 20),
    (GameKind::Dots, 4, 4, 24),
    (GameKind::TicTacToe, 4, 4, 12),
    (GameKind::Dots, 4, 5, 28),
    (GameKind::Dots, 5, 5, 33),
    (GameKind::TicTacToe, 5, 5, 20),
];

/// The most puzzles of each theme, so that rare themes are not crowded out.
fn quota(theme: &str) -> usize {
    match theme {
        "line" => 50,
        "capture" | "block" => 120,
        "safe-edge" | "two-box-gift" | "loop" | "quiet-move" => 170,
        "fork" | "defence" | "forcing-line" => 220,
        "chain-count" => 650,
        _ => 380,
    }
}

/// Lines for `puzzles.txt`, from the games of `seed` and those after it.
#[cfg_attr(not(feature = "internals"), expect(unreachable_pub))]
pub fn puzzles(seed: u64) -> impl Iterator<Item = String> {
    let mut generator = Generator::default();
    (seed..).filter_map(move |seed| generator.search(&mut ChaCha12Rng::seed_from_u64(seed)))
}

#[derive(Default)]
struct Generator {
    shapes: HashSet<(GameKind, Size, [u128; 2])>,
    themes: HashMap<&'static str, usize>,
}

impl Generator {
    /// Plays a game, and takes from it the puzzle of the theme that is most wanted.
    fn search(&mut self, rng: &mut ChaCha12Rng) -> Option<String> {
        let &(game, rows, cols, most_left) = BOARDS.choose(rng)?;
        let size = Size { rows, cols };
        let levels = [0; 2].map(|_| [Level::Grabber, Level::Medium, Level::Keeper][rng.random_range(0..3)]);
        let mut round = Round::of(Variant { game, size: Some(size), seats: 2 }, [])?;
        let all = round.legal();
        let mut positions = Vec::new();
        while let Some(seat) = round.status().turn() {
            positions.extend((5..=most_left).contains(&round.legal().len()).then(|| round.clone()));
            round.advance(round.view(Some(seat)).sure_move(levels[seat.index()], rng)?).ok()?;
        }
        positions.retain(|round| !self.shapes.contains(&(game, size, round.view(None).shape())));
        let mut found: Vec<_> = positions.into_iter().rev().map_while(Candidate::judge).flatten().collect();
        let filled = |it: &Candidate| 1000 * self.themes.get(it.theme).unwrap_or(&0) / quota(it.theme);
        found.retain(|candidate| filled(candidate) < 1000);
        let candidate = found.into_iter().min_by_key(filled)?;

        let rating = candidate.rating(rng)?;
        let Candidate { exercise, theme, .. } = candidate;
        *self.themes.entry(theme).or_default() += 1;
        self.shapes.insert((game, size, exercise.start.view(None).shape()));
        let character = |play| MOVE_CHARACTERS.chars().nth(all.iter().position(|other| *other == play)?);
        let moves: String = exercise.start.moves().into_iter().map(character).collect::<Option<_>>()?;
        Some(format!("{game} {size} {theme} {rating} {} {moves}", exercise.target()?))
    }
}

struct Candidate {
    exercise: Exercise,
    theme: &'static str,
    /// The share of first moves that are right.
    right: f64,
}

impl Candidate {
    /// `None` if the position is too costly to judge, and `Some(None)` if it is no puzzle.
    fn judge(start: Round) -> Option<Option<Self>> {
        let values = Prover::new(Budget::nodes(JUDGING)).values(&start)?;
        let target = values.iter().map(|(_, value)| *value).max()?.min(1);
        let right: Vec<_> =
            values.iter().filter(|(_, value)| *value >= target).map(|(play, _)| *play).collect();
        if target < 0 || 2 * right.len() > values.len() {
            return Some(None);
        }
        let themes: Vec<_> = right.iter().map(|play| theme(&start, *play, &right, target)).collect();
        let theme = themes[0].filter(|_| themes.iter().all(|theme| *theme == themes[0]));
        let exercise = Exercise { start, goal: Goal::Value(target), turns: None };
        let right = right.len() as f64 / values.len() as f64;
        Some(theme.map(|theme| Self { exercise, theme, right }))
    }

    /// That of the first level to solve it every time, and more the longer it is and the fewer moves are right.
    fn rating(&self, rng: &mut ChaCha12Rng) -> Option<i32> {
        let start = Attempt::new(self.exercise.clone());
        let line = start.solution(&mut Prover::new(Budget::nodes(PLAYING)))?.view().history();
        let own = line[start.answered_from..].chunk_by(|one, other| one.0 == other.0).count().div_ceil(2);
        let mut solves = |level: Level, tries| (0..tries).all(|_| solves(&start, level, rng) == Some(true));
        let mut ladder = start.round.variant().game.ladder().iter();
        let rung = ladder.find(|rung| solves(rung.level, if rung.level > Level::Planner { 1 } else { 5 }))?;
        Some(rung.rating as i32 + 100 * (own as i32 - 1) + (40.0 * (0.25 - self.right)).round() as i32 * 10)
    }
}

fn solves(start: &Attempt, level: Level, rng: &mut ChaCha12Rng) -> Option<bool> {
    let mut attempt = start.clone();
    let prover = &mut Prover::new(Budget::nodes(PLAYING));
    while attempt.status == AttemptStatus::Solving {
        let play = attempt.view().choose(level, Budget::nodes(JUDGING), rng)?;
        if prover.value_of(&attempt.round, play)? < attempt.exercise.target()? {
            return Some(false);
        }
        attempt = attempt.answer(play, prover)?;
    }
    Some(true)
}

/// The idea in `play`, which is one of the `right` moves.
fn theme(round: &Round, play: Move, right: &[Move], target: i32) -> Option<&'static str> {
    let after = round.after(play).ok()?;
    match (round.view(None), after.view(None), play) {
        (View::Dots(before), View::Dots(after), Move::Dots(edge)) => dots_theme(&before, &after, edge, right),
        _ => line_theme(round, &after, play, target),
    }
}

fn dots_theme(
    before: &dots::Board,
    after: &dots::Board,
    edge: dots::Edge,
    right: &[Move],
) -> Option<&'static str> {
    let chains = before.chains();
    let given = after.chains().on_offer.len();
    let opened = chains.all.iter().find(|chain| chain.edges.contains(&edge));
    Some(match opened {
        _ if after.boxes_left() < before.boxes_left() => "capture",
        _ if !chains.on_offer.is_empty() && opened.is_some() => return None,
        _ if !chains.on_offer.is_empty() => {
            ["double-cross", "loop"][[2, 4].iter().position(|left| *left == given)?]
        }
        None if right.len() == chains.safe_edges => "safe-edge",
        None => "chain-count",
        Some(_) if chains.safe_edges > 0 => "sacrifice",
        Some(chain) if chain.is_loop => "loop",
        Some(chain) if chain.boxes.len() == 2 && !right.contains(&chain.edges[0].into()) => "two-box-gift",
        Some(_) => "gift",
    })
}

fn line_theme(before: &Round, after: &Round, play: Move, target: i32) -> Option<&'static str> {
    // The cells with which the seat that has just moved would win, were the opponent to leave them.
    let threats = |round: &Round| -> HashSet<Move> {
        let replies = round.legal().into_iter().filter_map(|reply| round.after(reply).ok());
        let wins = |round: Round| {
            round
                .legal()
                .into_iter()
                .filter(move |play| round.after(*play).is_ok_and(|it| it.status().winner().is_some()))
        };
        replies.flat_map(wins).collect()
    };
    Some(match threats(after).len() {
        _ if after.status().is_over() => after.status().winner().map(|_| "line")?,
        2.. => "fork",
        _ if threats(before).contains(&play) => "block",
        _ if target == 0 => "defence",
        1 => "forcing-line",
        _ => "quiet-move",
    })
}
