//! Each level shows the habit that it is known by.

use std::collections::BTreeSet;

use super::{TWO_CHAINS, board};
use crate::games::dots::levels::{DABBLER, GUESSER, KEEPER, MISER};
use crate::games::tests::{finish, mover, play, position, rng, start};
use crate::games::{Budget, Level, Round};

/// Every move that the level makes there in 40 tries.
fn moves(round: &Round, level: Level) -> BTreeSet<String> {
    let choose =
        |seed| mover(round).choose(level, Budget::nodes(20_000), &mut rng(seed)).unwrap().to_string();
    (0..40).map(choose).collect()
}

#[test]
fn the_miser_never_declines_the_dabbler_sometimes_and_the_keeper_always() {
    let round = position("dots 2x4", &format!("{TWO_CHAINS} a1a2 b1b2 c1c2"));
    assert!(moves(&round, MISER).iter().eq(["d1d2"]));
    assert!(moves(&round, DABBLER).iter().eq(["d1d2", "e1e2"]));
    assert!(moves(&round, KEEPER).iter().eq(["e1e2"]));
}

#[test]
fn the_miser_gives_the_shortest_chain_and_the_guesser_only_sometimes() {
    // One box at the bottom left, and a chain of five.
    let round = position("dots 2x3", "a1b1 b1c1 c1d1 a2b2 b2c2 b2b3 c3d3 d1d2 d2d3");
    let gives_one = |edge: &String| ["a2a3", "a3b3"].contains(&edge.as_str());
    assert!(moves(&round, MISER).iter().all(gives_one));
    let guesses = moves(&round, GUESSER);
    assert!(guesses.iter().any(gives_one) && !guesses.iter().all(gives_one));
}

#[test]
fn among_three_hard_declines_to_be_handed_the_long_chain() {
    let mut round = start("dots 4x4", 3);
    let across = (1..=5).flat_map(|row| {
        ["ab", "bc", "cd", "de"].map(|dots| format!("{}{row}{}{row}", &dots[..1], &dots[1..]))
    });
    play(&mut round, &across.collect::<Vec<_>>().join(" "));
    play(&mut round, "a1a2 b1b2 c1c2 d1d2 e1e2 a2a3 b2b3 c2c3");
    // Two chains follow this one. Taking all gives one to each of the others; declining wins the last.
    assert_eq!(board(&round).scores(), [4, 2, 0]);
    assert!(moves(&round, Level::Hard).iter().eq(["e2e3"]));
}

#[test]
fn hard_searches_boards_of_any_number_of_ropes() {
    for seats in [2, 3] {
        let round = start("dots 8x8", seats);
        assert_eq!(mover(&round).sure_move(Level::Hard, &mut rng(0)), None);
        assert!(mover(&round).choose(Level::Hard, Budget::nodes(0), &mut rng(0)).is_some());
    }
}

#[test]
fn hard_beats_a_player_who_only_keeps_control() {
    let wins = |seed: &u64| finish(start("dots 6x6", 2), &[KEEPER, Level::Hard], *seed).status().winner();
    assert!((0..6).filter(|seed| wins(seed).is_some_and(|seat| seat.index() == 1)).count() >= 5);
}
