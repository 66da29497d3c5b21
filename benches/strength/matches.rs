//! Rounds between two kinds of player.

use std::fmt;
use std::time::Duration;

use anyhow::{Context, anyhow};
use parlor::games::{Budget, GameKind, Level, Move, Round, Seat, Variant, View};
use rand::SeedableRng;
use rand::rngs::ChaCha12Rng;

use crate::{Trial, cpu_time, dealer, rate};

#[derive(Clone, Copy)]
pub(crate) enum Player {
    Computer(Level),
    /// See [`dealer`].
    Dealer,
    Pupil,
}

impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Computer(level) => level.id(),
            Self::Dealer => "dealer",
            Self::Pupil => "pupil",
        })
    }
}

impl Player {
    /// The level of Dots and Boxes that has this name.
    pub(crate) fn in_dots(level: &str) -> anyhow::Result<Self> {
        GameKind::Dots.parse_level(level).map(Self::Computer).map_err(anyhow::Error::msg)
    }

    /// A move that takes no thought.
    fn sure_move(self, view: &View, rng: &mut ChaCha12Rng) -> Option<Move> {
        match (self, view) {
            (Self::Computer(level), _) => view.sure_move(level, rng),
            (Self::Dealer, View::Dots(board)) => dealer::choose(board, rng).map(Move::Dots),
            (Self::Pupil, View::Dots(board)) => dealer::pupil(board, rng).map(Move::Dots),
            (Self::Dealer | Self::Pupil, _) => None,
        }
    }
}

fn play_round(
    mut round: Round,
    players: &[Player],
    budget: &Budget,
    rng: &mut ChaCha12Rng,
    thinking: &mut [Duration],
) -> anyhow::Result<Option<Seat>> {
    while let Some(seat) = round.status().turn() {
        if let Some(chance) = round.roll(rng) {
            round.apply_chance(&chance)?;
        }
        let view = round.view(Some(seat));
        let player = players[seat.index()];
        let play = player.sure_move(&view, rng).or_else(|| {
            let (Player::Computer(level), started) = (player, cpu_time()) else { return None };
            let play = view.choose(level, budget.clone(), rng);
            thinking[seat.index()] += cpu_time() - started;
            play
        });
        round.play(seat, play.context("a player found no move")?)?;
    }
    Ok(round.status().winner())
}

/// Plays `one` in each seat by turns, with `other` in the rest.
pub(crate) fn run(variant: Variant, one: Player, other: Player, trial: &Trial) -> anyhow::Result<String> {
    let (mut won, mut drawn, mut lost, mut own, mut others) = (0, 0, 0, Duration::ZERO, Duration::ZERO);
    for seed in trial.seeds.clone() {
        let seat = (seed % variant.seats as u64) as usize;
        let mut players = vec![other; variant.seats];
        players[seat] = one;
        let round = Round::new(variant, Seat::FIRST).map_err(|why| anyhow!(why))?;
        let rng = &mut ChaCha12Rng::seed_from_u64(seed);
        let mut thinking = vec![Duration::ZERO; variant.seats];
        match play_round(round, &players, &trial.budget, rng, &mut thinking)? {
            Some(winner) if winner.index() == seat => won += 1,
            Some(_) => lost += 1,
            None => drawn += 1,
        }
        own += thinking.remove(seat);
        others += thinking.iter().sum();
    }
    let (rounds, ms) =
        (won + drawn + lost, |time: Duration| time.as_millis() / u128::from(won + drawn + lost));
    Ok(format!(
        "wins {}; won {won}, drew {drawn}, lost {lost}; {} against {} ms of search a round",
        rate(won, rounds),
        ms(own),
        ms(others)
    ))
}
