//! Tests that span the games, and helpers for each game's own.

mod coach;
mod conformance;
mod interface;
mod levels;
mod positions;
mod records;
mod reviews;
mod typing;

use rand::SeedableRng;
use rand::rngs::ChaCha12Rng;

use super::{Budget, Level, PlayerNames, Round, Seat, Variant, View};

pub(super) fn rng(seed: u64) -> ChaCha12Rng {
    ChaCha12Rng::seed_from_u64(seed)
}

/// Enough for every proof that a test asks for.
pub(super) fn ample() -> Budget {
    Budget::nodes(5_000_000)
}

/// The level of any game that has this name.
pub(super) fn level(name: &str) -> Level {
    name.parse().unwrap()
}

pub(super) fn players(you: Option<usize>) -> PlayerNames {
    PlayerNames {
        names: ["ann", "bob", "cleo", "dev"].map(String::from).into(),
        marks: vec!["X".into(), "O".into()],
        you: you.map(Seat::new),
    }
}

/// A new round of `GAME` or `GAME SIZE`.
pub(super) fn start(game: &str, seats: usize) -> Round {
    let mut words = game.split(' ');
    let game = words.next().unwrap().parse().unwrap();
    let size = words.next().map(|size| size.parse().unwrap());
    Round::new(Variant { game, size, seats }, Seat::FIRST).unwrap()
}

/// Plays each move for whoever has the turn.
pub(super) fn play(round: &mut Round, moves: &str) {
    for text in moves.split_whitespace() {
        let seat = round.status().turn().unwrap();
        let play = round.parse_move(text).unwrap();
        round.play(seat, play).unwrap_or_else(|why| panic!("{text}: {why}"));
    }
}

pub(super) fn position(game: &str, moves: &str) -> Round {
    let mut round = start(game, 2);
    play(&mut round, moves);
    round
}

/// The view of the seat to move.
pub(super) fn mover(round: &Round) -> View {
    round.view(round.status().turn())
}

/// The hint, as it would be read out.
pub(super) fn hint(round: &Round) -> String {
    let hint = mover(round).hint(ample(), &mut rng(0)).unwrap();
    format!("{} {}", hint.play, hint.why)
}

/// Plays a round out between these levels, with a budget of nothing.
pub(super) fn finish(mut round: Round, levels: &[Level], seed: u64) -> Round {
    let rng = &mut rng(seed);
    while let Some(seat) = round.status().turn() {
        if let Some(chance) = round.roll(rng) {
            round.apply_chance(&chance).unwrap();
        }
        let play = mover(&round).choose(levels[seat.index()], Budget::nodes(0), rng).unwrap();
        round.play(seat, play).unwrap();
    }
    round
}

/// How many of so many rounds `one` wins and loses against `other`, with the seats alternated.
pub(super) fn record(game: &str, one: Level, other: Level, rounds: u64) -> (u64, u64) {
    let mut won = 0;
    let mut lost = 0;
    for seed in 0..rounds {
        let seat = seed as usize % 2;
        let levels = if seat == 0 { [one, other] } else { [other, one] };
        match finish(start(game, 2), &levels, seed).status().winner() {
            Some(winner) if winner.index() == seat => won += 1,
            Some(_) => lost += 1,
            None => {}
        }
    }
    (won, lost)
}
