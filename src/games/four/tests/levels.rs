//! Each level has the habit that the ladder says, and `hard` has none.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::round;
use crate::games::tests::{finish, level, mover, rng};
use crate::games::{Budget, Level, Search, Seat, analyze};

/// Every column that a level plays in a position, over many seeds.
fn choices(name: &str, digits: &str) -> String {
    let view = mover(&round(digits));
    let choose = |seed| view.choose(level(name), Budget::nodes(0), &mut rng(seed)).unwrap().to_string();
    (0..120).map(choose).collect::<BTreeSet<_>>().into_iter().collect()
}

#[test]
fn each_of_the_lower_levels_sees_one_thing_that_the_one_below_misses() {
    for (digits, lower, upper, sound) in [
        // A line of its own.
        ("112233", "easy", "grabber", "4"),
        // The opponent's line across.
        ("11223", "grabber", "blocker", "4"),
        // The opponent's diagonal.
        ("234422131764513", "blocker", "medium", "4"),
        // A move under the opponent's threat.
        ("2162667325557", "medium", "keeper", "123567"),
        // An open three of its own.
        ("4455", "keeper", "builder", "36"),
        // The opponent's open three.
        ("445", "builder", "planner", "36"),
    ] {
        assert_eq!(choices(upper, digits), sound, "{upper}");
        assert!(choices(lower, digits).len() > sound.len(), "{lower}");
    }
}

#[test]
fn hard_wins_when_it_starts_even_with_no_budget() {
    for (seed, opponent) in (0..).zip(["easy", "medium", "builder", "planner"]) {
        let mut round = round("");
        let rng = &mut rng(seed);
        while let Some(seat) = round.status().turn() {
            let level = if seat == Seat::FIRST { Level::Hard } else { level(opponent) };
            round.advance(mover(&round).choose(level, Budget::nodes(0), rng).unwrap()).unwrap();
        }
        assert_eq!(round.status().winner(), Some(Seat::FIRST), "{opponent}");
    }
}

#[test]
fn hard_takes_the_win_that_a_weaker_starter_gives_it() {
    assert_eq!(finish(round(""), &[Level::Medium, Level::Hard], 1).status().winner(), Some(Seat::new(1)));
}

/// A position of `hard`'s own lines whose proof takes more than a first try.
const SLOW_PROOF: &str = "44444663";

#[test]
fn on_a_busy_server_hard_asks_for_more_slices_and_then_plays_as_well() {
    let view = mover(&round(SLOW_PROOF));
    let search = Search::new(0);
    let slice = || view.choose(Level::Hard, Budget::nodes(0).slice_of(&search), &mut rng(0));
    let mut play = slice();
    assert!(search.is_owed_more());
    while search.is_owed_more() {
        play = slice();
    }
    let after =
        analyze(&format!("four 6x7 {SLOW_PROOF}{}", play.unwrap()), Budget::nodes(5_000_000)).unwrap();
    assert_eq!((after.value, after.exact), (Some(-1), Some(true)));
}

#[test]
fn a_proof_that_is_owed_can_still_be_stopped() {
    let search = Search::new(0);
    let budget = Budget::nodes(0).stop_when(Arc::new(AtomicBool::new(true))).slice_of(&search);
    assert!(mover(&round(SLOW_PROOF)).choose(Level::Hard, budget, &mut rng(0)).is_some());
    assert!(!search.is_owed_more());
}
