//! How the levels are named, how they spend their budgets, and how strong they are.

use rand::Rng;

use super::{ample, finish, level, mover, record, rng, start};
use crate::games::{Budget, GameKind, Level, Search, Size, analyze, analyze_at_level};

const DOTS_LEVELS: &str =
    "easy grabber medium guesser miser dabbler keeper closer counter planner thinker veteran hard";

/// Ids are stored with matches and records, and players know the numbers.
#[test]
fn no_level_has_changed_its_id_or_its_number() {
    let ids = |game: GameKind| game.levels().map(Level::id).collect::<Vec<_>>().join(" ");
    assert_eq!(ids(GameKind::Dots), DOTS_LEVELS);
    assert_eq!(ids(GameKind::TicTacToe), "easy grabber medium planner hard");
    assert_eq!(ids(GameKind::Three), "easy medium counter hard");
}

#[test]
fn every_level_of_every_game_is_listed_once() {
    for level in GameKind::ALL.iter().flat_map(|game| game.levels()) {
        assert_eq!(Level::every().filter(|listed| *listed == level).count(), 1, "{level}");
    }
    assert!(Level::every().all(|level| GameKind::ALL.iter().any(|game| game.rung(level).level == level)));
}

#[test]
fn a_level_of_another_game_is_played_by_the_next_one_down() {
    let numbers =
        |game: GameKind| DOTS_LEVELS.split(' ').map(|id| game.level_number(level(id))).collect::<Vec<_>>();
    assert_eq!(numbers(GameKind::TicTacToe), [1, 2, 3, 3, 3, 3, 3, 3, 3, 4, 4, 4, 5]);
    assert_eq!(numbers(GameKind::Three), [1, 1, 2, 2, 2, 2, 2, 2, 3, 3, 3, 3, 4]);
}

#[test]
fn a_solved_board_is_mastered_from_some_level_up_however_it_is_turned() {
    let first_master = |game: GameKind, size: &str| {
        game.levels().find(|level| game.is_mastered_by(*level, size.parse().unwrap())).map(Level::id)
    };
    for size in ["2x2", "2x3", "3x2", "2x4", "4x2", "3x3"] {
        assert_eq!(first_master(GameKind::Dots, size), Some("closer"));
    }
    assert_eq!(first_master(GameKind::Dots, "5x2"), Some("veteran"));
    assert_eq!(first_master(GameKind::Dots, "5x5"), None);
    assert_eq!(first_master(GameKind::TicTacToe, "4x4"), Some("hard"));
}

#[test]
fn a_level_is_read_by_number_or_name_on_its_own_ladder() {
    assert_eq!(GameKind::Dots.parse_level(" 5 "), Ok(level("miser")));
    assert_eq!(GameKind::TicTacToe.parse_level("5"), Ok(Level::Hard));
    assert_eq!(GameKind::Three.parse_level("Counter"), Ok(level("counter")));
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
        sliced.push(view.choose(level("thinker"), Budget::nodes(50_000).slice_of(&search), &mut rng(1)));
    }
    assert!(sliced.len() >= 4, "{sliced:?}");
    assert_eq!(sliced.pop().unwrap(), view.choose(level("thinker"), ample(), &mut rng(1)));
}

#[test]
fn each_level_that_needs_no_search_beats_the_one_below() {
    for (game, top, rounds) in [
        ("tictactoe", level("planner"), 100),
        ("dots 4x4", level("keeper"), 60),
        ("three", level("counter"), 1_500),
    ] {
        let kind = start(game, 2).variant().game;
        for pair in kind.ladder()[..kind.level_number(top)].windows(2) {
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
