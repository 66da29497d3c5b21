//! The engine gives what hints, reviews, lessons and puzzles need of it.

use crate::games::tests::{ample, finish, mover, rng, start};
use crate::games::{Budget, GameKind, Level, Prover, Round, Seat};

#[test]
fn every_game_gives_a_legal_hint_with_a_reason() {
    for &game in GameKind::ALL {
        let mut round = start(game.id(), *game.seats().start());
        if let Some(deal) = round.roll(&mut rng(0)) {
            round.apply_chance(&deal).unwrap();
        }
        let view = mover(&round);
        let hint = view.hint(Budget::nodes(0), &mut rng(0)).unwrap();
        assert!(view.legal().contains(&hint.play), "{game}: {hint:?}");
        assert!(!hint.why.is_empty(), "{game}: {hint:?}");
    }
}

#[test]
fn without_secrets_the_solver_agrees_with_how_rounds_end() {
    for &game in GameKind::ALL.iter().filter(|game| game.has_review()) {
        for seed in 0..6 {
            let end = finish(start(game.id(), 2), &[Level::Medium, Level::Easy], seed);
            let prover = &mut Prover::new(ample());
            let expected = match end.status().winner() {
                None => 0,
                Some(Seat::FIRST) => 1,
                Some(_) => -1,
            };
            assert_eq!(prover.value(&end, Seat::FIRST).map(i32::signum), Some(expected), "{game}");

            // A position is worth what its best move is worth.
            let mut moves = end.moves();
            moves.pop();
            let before = Round::of(end.variant(), moves).unwrap();
            let best = prover.best(&before).expect("the last move of a round is proven");
            let value = prover.value(&before, before.status().turn().unwrap());
            assert_eq!(prover.value_of(&before, best), value, "{game}");
        }
    }
}
