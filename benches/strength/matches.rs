//! Rounds between two kinds of player.

use std::fmt;
use std::time::Duration;

use anyhow::{Context, anyhow};
use parlor::games::{Budget, Level, Move, Round, Seat, Variant, View};
use rand::SeedableRng;
use rand::rngs::ChaCha12Rng;
use rand::seq::IndexedRandom;

use crate::{Trial, cpu_time, dealer, rate};

#[derive(Clone, Copy)]
pub(crate) enum Player {
    Computer(Level),
    /// Any legal move.
    Random,
    /// See [`dealer`].
    Dealer,
}

impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Computer(level) => level.id(),
            Self::Random => "random",
            Self::Dealer => "dealer",
        })
    }
}

impl Player {
    /// A move that takes no thought.
    fn sure_move(self, view: &View, rng: &mut ChaCha12Rng) -> Option<Move> {
        match (self, view) {
            (Self::Computer(level), _) => view.sure_move(level, rng),
            (Self::Dealer, View::Dots(board)) => dealer::choose(board, rng).map(Move::Dots),
            _ => view.legal().choose(rng).copied(),
        }
    }
}

/// The time taken by moves that needed a search.
#[derive(Default)]
struct Thinking {
    moves: u32,
    total: Duration,
}

fn play_round(
    mut round: Round,
    players: &[Player],
    budget: &Budget,
    rng: &mut ChaCha12Rng,
    thinking: &mut Thinking,
) -> anyhow::Result<Option<Seat>> {
    while let Some(seat) = round.status().turn() {
        if let Some(chance) = round.roll(rng) {
            round.apply_chance(&chance)?;
        }
        let view = round.view(Some(seat));
        let play = players[seat.index()].sure_move(&view, rng).or_else(|| {
            let started = cpu_time();
            let play = view.choose(Level::Hard, budget.clone(), rng);
            thinking.total += cpu_time() - started;
            thinking.moves += 1;
            play
        });
        round.play(seat, play.context("a player found no move")?)?;
    }
    Ok(round.status().winner())
}

/// Plays `one` in each seat by turns, with `other` in the rest.
pub(crate) fn run(variant: Variant, one: Player, other: Player, trial: &Trial) -> anyhow::Result<String> {
    let (mut won, mut drawn, mut lost, mut thinking) = (0, 0, 0, Thinking::default());
    for seed in trial.seeds.clone() {
        let seat = (seed % variant.seats as u64) as usize;
        let mut players = vec![other; variant.seats];
        players[seat] = one;
        let round = Round::new(variant, Seat::FIRST).map_err(|why| anyhow!(why))?;
        let rng = &mut ChaCha12Rng::seed_from_u64(seed);
        match play_round(round, &players, &trial.budget, rng, &mut thinking)? {
            Some(winner) if winner.index() == seat => won += 1,
            Some(_) => lost += 1,
            None => drawn += 1,
        }
    }
    let mean = 1e3 * thinking.total.as_secs_f64() / f64::from(thinking.moves.max(1));
    let wins = rate(won, won + drawn + lost);
    Ok(format!("wins {wins}; won {won}, drew {drawn}, lost {lost}; {mean:.1} ms a search"))
}
