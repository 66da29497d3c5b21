//! The searches' short cuts agree with plain ways of finding the same thing.

use std::collections::HashMap;

use rand::seq::IteratorRandom;

use super::board;
use crate::games::dots::coins::Layout;
use crate::games::dots::nimstring::Nimstring;
use crate::games::dots::ropes::{NARROW, Preview, Ropes, WIDE};
use crate::games::memo::Memo;
use crate::games::tests::{ample, mover, play, rng, start};
use crate::games::{Budget, Level, Round, Search};

/// `level` plays itself until so many edges are left.
fn round(game: &str, level: Level, open: usize, seed: u64) -> Round {
    let mut round = start(game, 2);
    let rng = &mut rng(seed);
    while mover(&round).legal().len() > open {
        let next = mover(&round).sure_move(level, rng).unwrap();
        play(&mut round, &next.to_string());
    }
    round
}

#[test]
fn a_preview_tells_what_the_cut_does_and_wide_ropes_do_the_same() {
    for seed in 0..40 {
        let runs = Layout::of(&board(&round("dots 5x5", Level::Medium, 56, seed))).runs;
        let mut ropes = Ropes::<NARROW>::new(&runs).unwrap();
        let mut wide = Ropes::<WIDE>::new(&runs).unwrap();
        let rng = &mut rng(seed);
        while let Some(next) = ropes.alive().iter().choose(rng) {
            let before = ropes.clone();
            ropes.preview(before.alive(), |rope, preview| {
                let mut after = before.clone();
                let gift = after.cut(rope).0;
                let shrinks = (before.alive().len() - after.alive().len()) as i32;
                assert_eq!(preview, Preview { gift, key: after.key(), shrinks });
            });
            assert_eq!((ropes.cut(next).0, ropes.key()), (wide.cut(next).0, wide.key()));
        }
        assert_eq!(ropes.coins(), 0);
    }
}

/// Whether the player to move can avoid opening a long rope, knowing nothing of regions or nimbers.
fn wins_control(ropes: &Ropes<NARROW>, seen: &mut HashMap<u64, bool>) -> bool {
    if let Some(&wins) = seen.get(&ropes.key()) {
        return wins;
    }
    let wins = ropes.short().iter().any(|rope| {
        let mut after = ropes.clone();
        after.cut(rope);
        !wins_control(&after, seen)
    });
    seen.insert(ropes.key(), wins);
    wins
}

#[test]
fn nimstring_agrees_with_a_plain_search() {
    let meter = &mut Budget::nodes(u64::MAX).start();
    let mut outcomes = [0; 2];
    for seed in 0..120 {
        let (game, open) = [("dots 3x3", 16), ("dots 4x4", 24), ("dots 5x5", 32)][seed as usize % 3];
        let mut ropes =
            Ropes::new(&Layout::of(&board(&round(game, Level::Medium, open, seed))).runs).unwrap();
        // One memo serves them all, so regions that were wrongly given the same key would show.
        let wins =
            Memo::with(meter.generation(), |memo| Nimstring::default().mover_wins(&mut ropes, memo, meter));
        assert_eq!(wins, Ok(wins_control(&ropes, &mut HashMap::new())), "{game}, seed {seed}");
        outcomes[usize::from(wins == Ok(true))] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 20), "{outcomes:?}");
}

#[test]
fn slices_add_up_to_a_proof_that_none_could_finish() {
    let line = format!("dots 5x5 {}", mover(&round("dots 5x5", Level::Medium, 37, 1)).moves().join(" "));
    let search = Search::new(0);
    let mut slices = 1;
    let slice = || crate::games::analyze(&line, Budget::nodes(20_000).slice_of(&search)).unwrap();
    let mut analysis = slice();
    while search.is_unfinished() {
        analysis = slice();
        slices += 1;
    }
    assert!(slices > 2, "{slices}");
    assert_eq!(
        (analysis.value, analysis.exact),
        (crate::games::analyze(&line, ample()).unwrap().value, Some(true))
    );
}
