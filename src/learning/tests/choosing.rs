//! Which puzzle comes next.

use rand::SeedableRng;
use rand::rngs::ChaCha12Rng;

use super::rng;
use crate::games::{GameKind, Size};
use crate::learning::{Day, Puzzle, PuzzleChooser, PuzzleFilter, PuzzleHistory, Run, ThemeResults};

fn chooser(rating: i32) -> PuzzleChooser {
    PuzzleChooser {
        history: PuzzleHistory::default(),
        rating,
        previous: None,
        today: Day(100),
        daily: None,
        last_board: None,
        known_games: Vec::new(),
    }
}

/// So many puzzles in a row, each of which the player tries.
fn series(
    mut chooser: PuzzleChooser,
    count: u32,
    mut next: impl FnMut(&PuzzleChooser, u32) -> Option<&'static Puzzle>,
) -> Vec<&'static Puzzle> {
    let mut try_next = |index| {
        let puzzle = next(&chooser, index).unwrap();
        chooser.history.tried.insert(puzzle.id);
        chooser.previous = Some(puzzle);
        puzzle
    };
    (0..count).map(&mut try_next).collect()
}

fn games_with_puzzles() -> impl Iterator<Item = Option<GameKind>> {
    GameKind::ALL.iter().filter(|game| !game.themes().is_empty()).copied().map(Some).chain([None])
}

#[test]
fn twenty_puzzles_are_varied_and_new_at_any_rating() {
    for (seed, game) in (0..).zip(games_with_puzzles()) {
        for rating in [400, 1000, 1400, 2600] {
            let rng = &mut ChaCha12Rng::seed_from_u64(seed);
            let puzzles =
                series(chooser(rating), 20, |chooser, _| chooser.next(PuzzleFilter::of_game(game), rng));
            for puzzle in &puzzles {
                assert!(puzzles.iter().filter(|other| other.theme.id == puzzle.theme.id).count() <= 10);
                assert_eq!(puzzles.iter().filter(|other| other.id == puzzle.id).count(), 1);
            }
            assert!(puzzles.iter().filter(|puzzle| puzzle.length > 1).count() >= 10, "{game:?} at {rating}");
        }
    }
}

#[test]
fn a_drill_keeps_to_its_theme_and_near_the_rating() {
    let filter = PuzzleFilter { game: Some(GameKind::Dots), theme: Some("gift") };
    for rating in [1000, 1500, 2400] {
        for puzzle in series(chooser(rating), 5, |chooser, _| chooser.next(filter, &mut rng())) {
            assert!(puzzle.theme.id == "gift" && puzzle.rating.abs_diff(rating) <= 300, "{puzzle}");
        }
    }
}

#[test]
fn a_drill_is_on_the_board_of_the_latest_match_until_its_puzzles_run_out() {
    let small = Size { rows: 3, cols: 3 };
    let filter = PuzzleFilter { game: Some(GameKind::TicTacToe), theme: Some("block") };
    let chooser = PuzzleChooser { last_board: Some((GameKind::TicTacToe, small)), ..chooser(1000) };
    let puzzles = series(chooser, 40, |chooser, _| chooser.next(filter, &mut rng()));
    assert!(puzzles[..10].iter().all(|puzzle| puzzle.size == small));
    assert_ne!(puzzles[39].size, small);
}

#[test]
fn puzzles_are_of_the_games_that_the_player_has_played_unless_they_ask_for_another() {
    let games = |known, asked| {
        let chooser = PuzzleChooser { known_games: vec![known], ..chooser(1000) };
        let puzzles =
            series(chooser, 20, |chooser, _| chooser.next(PuzzleFilter::of_game(asked), &mut rng()));
        puzzles.iter().map(|puzzle| puzzle.game).collect::<Vec<_>>()
    };
    assert_eq!(games(GameKind::Four, None), [GameKind::Four; 20]);
    assert_eq!(games(GameKind::Four, Some(GameKind::Dots)), [GameKind::Dots; 20]);
    assert_eq!(games(GameKind::Three, None).len(), 20, "a game without puzzles excludes nothing");
}

#[test]
fn a_small_board_is_drilled_even_if_its_puzzles_are_somewhat_easy_or_hard() {
    let small = Size { rows: 3, cols: 3 };
    for (theme, rating) in [("defence", 500), ("fork", 1500)] {
        let chooser = PuzzleChooser { last_board: Some((GameKind::TicTacToe, small)), ..chooser(rating) };
        let filter = PuzzleFilter { game: Some(GameKind::TicTacToe), theme: Some(theme) };
        assert_eq!(chooser.next(filter, &mut rng()).unwrap().size, small, "{theme}");
    }
}

#[test]
fn a_failed_puzzle_comes_back_only_on_a_later_day() {
    let comes_back = |failed_on| {
        let mut chooser = chooser(1000);
        chooser.history.tried.insert(7);
        chooser.history.failed.push(crate::learning::Failure {
            puzzle: 7,
            day: Day(failed_on),
            is_solved_since: true,
        });
        let rng = &mut rng();
        (0..20).any(|_| chooser.next(PuzzleFilter::default(), rng).unwrap().id == 7)
    };
    assert_eq!([99, 100].map(comes_back), [true, false]);
}

#[test]
fn a_run_gets_harder() {
    for game in games_with_puzzles() {
        let next = |chooser: &PuzzleChooser, solved| {
            chooser.for_run(Run { solved, ..Run::new(game, 0) }, &mut rng())
        };
        let ratings: Vec<_> = series(chooser(2000), 10, next).iter().map(|puzzle| puzzle.rating).collect();
        assert!(ratings.is_sorted() && ratings[0] < 1100 && ratings[9] >= 1400, "{game:?}: {ratings:?}");
    }
}

#[test]
fn the_weakest_theme_counts_mistakes_in_matches_as_well_as_puzzles() {
    let mut results = ThemeResults::new(Some(GameKind::Dots));
    assert_eq!((results.strongest(), results.weakest()), (None, None));
    let of_theme =
        |id| Puzzle::all().iter().find(|it| it.game == GameKind::Dots && it.theme.id == id).unwrap();
    results.add_puzzle(of_theme("gift"), true, false);
    results.add_puzzle(of_theme("loop"), false, true);
    let ids =
        |results: &ThemeResults| [results.strongest(), results.weakest()].map(|theme| theme.unwrap().id);
    assert_eq!(ids(&results), ["gift", "loop"]);
    results.add_mistakes(GameKind::Dots, "double-cross", 2);
    assert_eq!((ids(&results), results.failed), (["gift", "double-cross"], 1));
}
