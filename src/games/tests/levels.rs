//! What holds of every ladder.

use rand::Rng;

use super::{ample, finish, mover, record, rng, start};
use crate::games::{Budget, GameKind, Level, Search, Size, analyze, analyze_at_level};

#[test]
fn every_ladder_rises_from_easy_through_medium_to_hard() {
    for &game in GameKind::ALL {
        let ladder = game.ladder();
        assert!(
            ladder.windows(2).all(|pair| pair[0].level < pair[1].level && pair[0].rating < pair[1].rating),
            "{game}"
        );
        assert_eq!((ladder[0].level, ladder[ladder.len() - 1].level), (Level::Easy, Level::Hard));
        assert_eq!(game.rung(Level::Medium).rating, 1000);
        assert!(ladder.iter().all(|rung| rung.habit.ends_with('.') && rung.habit.len() <= 76));
    }
    assert!(Level::every().all(|level| GameKind::ALL.iter().any(|game| game.rung(level).level == level)));
    assert_eq!(Level::ALL.map(|level| level as u8), [0, 1, 2], "programs may have cast them");
}

#[test]
fn a_level_is_read_by_number_or_name_on_its_own_ladder() {
    assert_eq!(GameKind::Dots.parse_level(" 5 "), Ok(Level::Miser));
    assert_eq!(GameKind::TicTacToe.parse_level("5"), Ok(Level::Hard));
    assert_eq!(GameKind::Three.parse_level("Counter"), Ok(Level::Counter));
    for wrong in ["0", "5", "miser", "-1", "", "99999999999999999999"] {
        let fault = GameKind::Three.parse_level(wrong).unwrap_err();
        assert!(fault.ends_with("Choose 1 to 4, or easy, medium, counter or hard."), "{fault}");
    }
}

#[test]
fn every_level_finishes_a_round_of_every_game() {
    for (game, seats) in [("tictactoe 3x3", 2), ("dots 2x2", 2), ("dots 2x2", 3), ("three", 2)] {
        for level in Level::every() {
            assert!(finish(start(game, seats), &[level, Level::Medium, Level::Easy], 0).status().is_over());
        }
    }
}

#[test]
fn below_the_top_a_level_plays_the_same_whatever_the_budget() {
    let view = finish(start("dots 4x4", 2), &[Level::Medium; 2], 0).view(None).rewind(14).unwrap();
    let view = mover(&super::position("dots 4x4", &view.moves().join(" ")));
    for level in Level::every().filter(|level| *level != Level::Hard) {
        assert_eq!(
            view.choose(level, Budget::nodes(0), &mut rng(1)),
            view.choose(level, ample(), &mut rng(1))
        );
    }
}

#[test]
fn a_fixed_budget_is_spent_in_slices_and_comes_to_the_same_move() {
    let moves = finish(start("dots 5x5", 2), &[Level::Medium; 2], 0).view(None).moves();
    let view = mover(&super::position("dots 5x5", &moves[..20].join(" ")));
    let search = Search::new(rng(1).next_u64());
    let mut sliced = Vec::new();
    while sliced.is_empty() || search.is_owed_more() {
        sliced.push(view.choose(Level::Thinker, Budget::nodes(50_000).slice_of(&search), &mut rng(1)));
    }
    assert!(sliced.len() >= 4, "{sliced:?}");
    assert_eq!(sliced.pop().unwrap(), view.choose(Level::Thinker, ample(), &mut rng(1)));
}

#[test]
fn each_level_that_needs_no_search_beats_the_one_below() {
    for (game, top, rounds) in [
        ("tictactoe", Level::Planner, 100),
        ("dots 4x4", Level::Keeper, 60),
        ("three", Level::Counter, 1_500),
    ] {
        let ladder = start(game, 2).variant().game.ladder();
        for pair in ladder.windows(2).filter(|pair| pair[1].level <= top) {
            let (won, lost) = record(game, pair[1].level, pair[0].level, rounds);
            assert!(won > lost, "{game}, {}: {won}-{lost}", pair[1].level);
        }
    }
}

#[test]
fn analysis_at_a_level_gives_that_levels_move() {
    let line = "dots 2x4 a1b1 b1c1 c1d1 d1e1 a2b2 b2c2 c2d2 d2e2 a3b3 b3c3 c3d3 d3e3 a1a2 b1b2 c1c2";
    let best = |level| analyze_at_level(line, level, ample(), &mut rng(0)).map(|analysis| analysis.best);
    assert_eq!(
        [best("miser").unwrap(), best("7").unwrap(), best("hard").unwrap()],
        [["d1d2"], ["e1e2"], ["e1e2"]]
    );
    assert!(best("99").unwrap_err().starts_with("Dots and Boxes has no level '99'."));
}

#[test]
fn the_small_solved_boards_have_the_results_that_players_are_told() {
    for (game, rows, cols) in
        [(GameKind::TicTacToe, 3, 3), (GameKind::Dots, 2, 2), (GameKind::Dots, 3, 2), (GameKind::Dots, 2, 4)]
    {
        let size = Size { rows, cols };
        let analysis = analyze(&format!("{game} {size}"), ample()).unwrap();
        assert_eq!(
            (game.perfect_result(size), analysis.exact),
            (analysis.value.map(|it| it.cmp(&0)), Some(true))
        );
    }
}
