//! What must hold of every game's lessons and puzzles. A new game is checked without being named here.

use std::collections::HashSet;

use anyhow::{Context, Result, anyhow, ensure};
use rand::seq::IndexedRandom;

use super::{prover, rng};
use crate::games::{Budget, GameKind, Level, Move, Prover, PuzzleRecipe, Round, Variant, analyze};
use crate::learning::generator::Candidate;
use crate::learning::lessons::GameLessons;
use crate::learning::puzzles::MOVE_CHARACTERS;
use crate::learning::{Attempt, AttemptStatus, Exercise, Lesson, Puzzle};

/// A theme with fewer would soon repeat itself.
const FEWEST_PUZZLES_OF_A_THEME: usize = 50;
/// The least distance between the easiest and the hardest puzzle of a theme. A win in one move is never very hard.
const NARROWEST_RATINGS: i32 = 150;
/// Proving every puzzle takes minutes, so only this many of each game are proven.
const PUZZLES_PROVEN: usize = 25;

/// The first moves that meet the goal.
fn right_moves(exercise: &Exercise, prover: &mut Prover) -> Result<Vec<Move>> {
    let values = prover.values(&exercise.start).context("the solver cannot judge it")?;
    Ok(values
        .into_iter()
        .filter(|(_, value)| Some(*value) >= exercise.target())
        .map(|(play, _)| play)
        .collect())
}

/// Checks the text of a game's `lessons.toml`.
fn check_lessons(game: GameKind, text: &str) -> Result<()> {
    let lessons = GameLessons::read(game, text).map_err(|fault| anyhow!("unreadable: {fault}"))?.lessons;
    ensure!(!lessons.is_empty(), "there are no lessons");
    for lesson in &lessons {
        let id = &lesson.id;
        ensure!(game.rung(lesson.beats).level == lesson.beats, "{id} beats a level of another game");
        ensure!(game.check_size(lesson.size).is_ok(), "{id} names a board of another game");
        ensure!((3..=6).contains(&lesson.steps.len()), "{id} needs 3 to 6 steps");
        for index in 0..lesson.steps.len() {
            check_step(lesson, index).map_err(|fault| anyhow!("{id}, step {}: {fault}", index + 1))?;
        }
    }
    Ok(())
}

fn check_step(lesson: &Lesson, index: usize) -> Result<()> {
    let step = &lesson.steps[index];
    for text in [&step.say, &step.then, &step.miss] {
        ensure!(text.is_ascii() && (10..=140).contains(&text.len()), "this does not suit a phone: {text}");
    }
    let attempt = Attempt::new(lesson.exercise(index).context("its moves cannot be played")?);
    if lesson.game.has_secrets() { check_against_hard(attempt) } else { prove_step(&attempt, &step.right) }
}

/// No solver knows a game with secrets, so its lessons must at least accept what `hard` plays.
fn check_against_hard(mut attempt: Attempt) -> Result<()> {
    while attempt.status == AttemptStatus::Solving {
        let play = attempt.view().choose(Level::Hard, Budget::nodes(0), &mut rng()).unwrap();
        attempt = attempt.answer(play, &mut prover()).unwrap();
    }
    ensure!(attempt.status == AttemptStatus::Solved, "it refuses what hard plays");
    Ok(())
}

/// The `claimed` moves are the right ones, each other move falls short, and the solution does not.
fn prove_step(attempt: &Attempt, claimed: &[String]) -> Result<()> {
    let prover = &mut prover();
    let you = attempt.exercise.you();
    let target = attempt.exercise.target();
    let right = right_moves(&attempt.exercise, prover)?;
    let proven: Vec<_> = right.iter().map(Move::to_string).collect();
    let is_as_claimed = proven.iter().collect::<HashSet<_>>() == claimed.iter().collect();
    ensure!(is_as_claimed, "the right moves are {proven:?}");

    let wrong: Vec<_> = attempt.legal().into_iter().filter(|play| !right.contains(play)).collect();
    ensure!(!wrong.is_empty(), "no move is wrong");
    for play in wrong {
        let failed = attempt.answer(play, prover).unwrap();
        let is_played_out = failed.status == AttemptStatus::Failed && failed.round.status().is_over();
        ensure!(is_played_out && prover.value(&failed.round, you) < target, "{play} is not punished");
    }
    let solution = attempt.solution(prover).unwrap();
    ensure!(prover.value(&solution.round, you) >= target, "the solution falls short");
    Ok(())
}

#[test]
fn every_game_has_lessons_and_each_step_is_right() {
    for &game in GameKind::ALL {
        check_lessons(game, game.course().lessons).unwrap_or_else(|fault| panic!("{game}: {fault}"));
    }
}

#[test]
fn no_two_lessons_share_an_id() {
    let mut ids = HashSet::new();
    for lesson in Lesson::all() {
        assert!(ids.insert(lesson.id.to_lowercase()), "{}", lesson.id);
    }
}

#[test]
fn faulty_lessons_fail() {
    let game = GameKind::TicTacToe;
    let fault = |text: &str| check_lessons(game, text).unwrap_err().to_string();
    let changed = |old, new| fault(&game.course().lessons.replacen(old, new, 1));
    assert!(fault("").starts_with("unreadable"));
    assert_eq!(fault("order = 1\nlesson = []"), "there are no lessons");
    assert_eq!(changed("\"grabber\"", "\"miser\""), "blocking beats a level of another game");
    assert_eq!(changed("moves = \"", "moves = \"1 1 "), "blocking, step 1: its moves cannot be played");
    assert!(changed("right = [", "right = [\"99\", ").starts_with("blocking, step 1: the right moves are"));
}

/// Reads lines of a game's `puzzles.txt`, and checks all that needs no solver.
fn read_puzzles(game: GameKind, lines: &'static str) -> Result<Vec<Puzzle>> {
    let mut puzzles = Vec::new();
    let mut positions = HashSet::new();
    for line in lines.lines() {
        let puzzle = Puzzle::read(game, line).with_context(|| format!("unreadable: {line}"))?;
        let exercise = puzzle.exercise().with_context(|| format!("{} cannot be set up", puzzle.id))?;
        let is_new = positions.insert(exercise.start.view(None).canonical_diagram());
        ensure!(is_new, "{} repeats or mirrors another", puzzle.id);
        puzzles.push(puzzle);
    }
    Ok(puzzles)
}

/// The puzzle has the goal and the theme that its line says, and its solution reaches the goal.
fn prove_puzzle(puzzle: &Puzzle, recipe: &PuzzleRecipe) -> Result<()> {
    let attempt = Attempt::new(puzzle.exercise().unwrap());
    let prover = &mut prover();
    let right = right_moves(&attempt.exercise, prover)?;
    ensure!(!right.is_empty(), "no move reaches the goal");
    ensure!(2 * right.len() <= attempt.legal().len(), "most moves reach the goal");
    for &play in &right {
        ensure!(attempt.answer(play, prover).unwrap().status != AttemptStatus::Failed, "{play} is refused");
    }

    let values = prover.values(&attempt.round).unwrap();
    let theme = Candidate::new(attempt.round.clone(), &values, recipe).map(|candidate| candidate.theme.id);
    ensure!(theme == Some(puzzle.theme.id), "its theme is {theme:?}");

    let moves = attempt.solution(prover).unwrap().view().moves().join(" ");
    let end = analyze(&format!("{} {} {moves}", puzzle.game, puzzle.size), Budget::nodes(5_000_000)).unwrap();
    let is_your_turn = end.turn == Some(attempt.exercise.you());
    let value = end.value.map(|value| if is_your_turn { value } else { -value });
    ensure!(value.is_none() || value >= attempt.exercise.target(), "the solution falls short");
    Ok(())
}

#[test]
fn every_game_without_secrets_has_varied_puzzles_and_a_sample_is_proven() {
    for &game in GameKind::ALL {
        assert_eq!(game.course().puzzles.is_some(), !game.has_secrets(), "{game}");
        let Some(set) = &game.course().puzzles else { continue };
        let puzzles = read_puzzles(game, set.lines).unwrap_or_else(|fault| panic!("{game}: {fault}"));
        assert!(!puzzles.is_empty(), "{game} has no puzzles");
        for theme in set.themes {
            let count = puzzles.iter().filter(|puzzle| puzzle.theme == theme).count();
            assert!(
                (FEWEST_PUZZLES_OF_A_THEME..=theme.quota).contains(&count),
                "{game}: {count} of {}",
                theme.id
            );
        }
        for puzzle in puzzles.sample(&mut rng(), PUZZLES_PROVEN) {
            prove_puzzle(puzzle, &set.recipe).unwrap_or_else(|fault| panic!("{puzzle:?}: {fault}"));
        }
    }
}

#[test]
fn every_theme_has_a_short_title_a_lesson_of_its_game_and_both_easy_and_hard_puzzles() {
    for theme in GameKind::ALL.iter().flat_map(|game| game.themes()) {
        assert!(theme.title.len() <= 20, "{}", theme.title);
        assert!(
            theme.lesson.is_none_or(|id| Lesson::find(id).is_some_and(|it| it.game == theme.game)),
            "{theme:?}"
        );
        let ratings = || Puzzle::all().iter().filter(|it| it.theme == theme).map(|puzzle| puzzle.rating);
        let spread = ratings().max().unwrap() - ratings().min().unwrap();
        assert!(spread >= NARROWEST_RATINGS, "{} {}: {spread}", theme.game, theme.id);
    }
}

#[test]
fn puzzle_ids_run_from_one_without_gaps_or_repeats() {
    for (id, puzzle) in (1..).zip(Puzzle::all()) {
        assert_eq!(puzzle.id, id, "{puzzle:?}");
    }
}

#[test]
fn the_generator_can_use_every_recipe() {
    for &game in GameKind::ALL {
        let Some(set) = &game.course().puzzles else { continue };
        assert!(!set.recipe.boards.is_empty() && !set.recipe.players.is_empty(), "{game}");
        for board in set.recipe.boards {
            let empty =
                Round::of(Variant { game, size: Some(board.size), seats: 2 }, []).expect("a legal board");
            assert!(empty.legal().len() <= MOVE_CHARACTERS.len(), "{game} {} has too many moves", board.size);
            for &level in set.recipe.players.iter().chain([&game.course().plain_level]) {
                let mut round = empty.clone();
                while let Some(seat) = round.status().turn() {
                    let play = round.view(Some(seat)).sure_move(level, &mut rng());
                    round.advance(play.unwrap_or_else(|| panic!("{game}: {level} searches"))).unwrap();
                }
            }
        }
    }
}

#[test]
fn faulty_puzzles_fail() {
    let game = GameKind::TicTacToe;
    let recipe = &game.course().puzzles.as_ref().unwrap().recipe;
    let check = |lines| read_puzzles(game, lines)?.iter().try_for_each(|puzzle| prove_puzzle(puzzle, recipe));
    let fault = |lines| check(lines).unwrap_err().to_string();
    check("1 tictactoe 3x3 fork 1020 1 6824 2").unwrap();
    assert!(fault("1 tictactoe 3x3 gift 1020 1 6824 2").starts_with("unreadable"));
    assert!(fault("1 dots 3x3 fork 1020 1 6824 2").starts_with("unreadable"));
    assert_eq!(fault("1 tictactoe 3x3 fork 1020 1 6624 2"), "1 cannot be set up");
    assert_eq!(fault("1 tictactoe 3x3 block 1020 1 6824 2"), "its theme is Some(\"fork\")");
    assert_eq!(fault("1 tictactoe 3x3 fork 1020 1 4 2"), "no move reaches the goal");
    assert_eq!(
        fault("1 tictactoe 3x3 fork 1020 1 6824 2\n2 tictactoe 3x3 fork 1020 1 8604 2"),
        "2 repeats or mirrors another"
    );
}
