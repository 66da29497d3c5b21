//! Ids stay, and tries are judged rightly.

mod choosing;
mod conformance;
mod daily;

use rand::SeedableRng;
use rand::rngs::ChaCha12Rng;

use super::*;
use crate::games::{Budget, GameKind, Level, Prover, Round, Search, Variant, View};

fn prover() -> Prover {
    Prover::new(Budget::nodes(20_000_000))
}

fn rng() -> ChaCha12Rng {
    ChaCha12Rng::seed_from_u64(0)
}

fn position(game: GameKind, size: &str, moves: &str) -> Round {
    let mut round = Round::of(Variant { game, size: size.parse().ok(), seats: 2 }, []).unwrap();
    moves.split_whitespace().for_each(|play| round.advance(round.parse_move(play).unwrap()).unwrap());
    round
}

fn after(attempt: &Attempt, play: &str) -> Attempt {
    attempt.answer(attempt.round.parse_move(play).unwrap(), &mut prover()).unwrap()
}

fn lesson_step(id: &str, step: usize) -> Attempt {
    Attempt::new(Lesson::find(id).unwrap().exercise(step).unwrap())
}

/// Ids are stored with each player's progress, and players know the numbers.
#[test]
fn no_lesson_has_changed_its_id_or_its_number() {
    let ids: Vec<_> = Lesson::all().iter().take(14).map(|lesson| lesson.id.as_str()).collect();
    let dots = "third-side chains shortest double-cross two-box-gifts loops long-chain-rule sacrifice";
    assert_eq!(ids.join(" "), format!("{dots} blocking forks meeting-forks open-threes outs feeding"));
}

#[test]
fn the_chains_are_as_the_lessons_say() {
    for lesson in Lesson::all() {
        for (index, step) in lesson.steps.iter().enumerate() {
            let counts = match lesson_step(&lesson.id, index).view() {
                View::Dots(board) => Some(board.chains().counts()),
                _ => None,
            };
            assert_eq!(counts, step.chains, "{} {index}", lesson.id);
        }
    }
}

#[test]
fn a_wrong_discard_in_the_lesson_on_feeding_loses() {
    for step in [0, 1] {
        let fed = after(&lesson_step("feeding", step), "3");
        assert_eq!(fed.round.status().winner(), Some(fed.exercise.you().other()));
    }
}

/// Ids are stored, and shared as links. The digest is of the positions, goals and themes of the first 3,200 puzzles.
#[test]
fn no_puzzle_has_changed_its_id() {
    use sha2::{Digest, Sha256};
    let mut digest = Sha256::new();
    for Puzzle { game, size, theme, target, moves, .. } in &Puzzle::all()[..3_200] {
        digest.update(format!("{game} {size} {} {target} {moves}", theme.id));
    }
    assert_eq!(digest.finalize()[..4], [0x8f, 0xc7, 0xce, 0xb6]);
}

#[test]
fn the_generator_repeats_itself_from_a_seed_and_rates_as_the_files_do() {
    let generate =
        || generator::puzzles(&[GameKind::TicTacToe], 1, Some(1), 1000).take(3).collect::<Vec<_>>();
    assert_eq!(generate(), generate());
    let stored =
        Puzzle::all().iter().filter(|puzzle| puzzle.game == GameKind::TicTacToe).map(Puzzle::to_string);
    assert!(generator::rated_again(GameKind::TicTacToe).take(5).eq(stored.take(5)));
}

#[test]
fn the_generator_goes_on_from_the_puzzles_that_exist() {
    let line = generator::puzzles(&[GameKind::TicTacToe], 1, None, 1000).next().unwrap();
    let new = Puzzle::read(GameKind::TicTacToe, line.leak()).unwrap();
    assert_eq!(new.id as usize, Puzzle::count() + 1);
    let diagram = |puzzle: &Puzzle| puzzle.exercise().unwrap().start.view(None).canonical_diagram();
    let mut existing = Puzzle::all().iter().filter(|puzzle| puzzle.game == new.game);
    assert!(existing.all(|puzzle| diagram(puzzle) != diagram(&new)));
}

#[test]
fn a_puzzle_ends_once_plain_play_would_do_the_rest() {
    let exercise = Exercise { turns: None, ..lesson_step("double-cross", 1).exercise };
    let taking = after(&after(&Attempt::new(exercise), "c3c4"), "c3d3");
    assert_eq!(taking.status, AttemptStatus::Solving);
    let declined = after(&taking, "d1d2");
    assert!(declined.status == AttemptStatus::Solved && !declined.round.status().is_over());
    assert_eq!(after(&taking, "c2d2").status, AttemptStatus::Failed);
}

#[test]
fn an_answer_in_the_smallest_slices_is_the_same() {
    let attempt = Attempt::new(Exercise { turns: None, ..lesson_step("sacrifice", 2).exercise });
    let play = attempt.round.parse_move("d1e1").unwrap();
    let search = Search::new(0);
    let mut slices = 0;
    let mut sliced = prover();
    let answered = loop {
        sliced.renew(Budget::nodes(2_000).slice_of(&search));
        slices += 1;
        match attempt.answer(play, &mut sliced) {
            Some(answered) => break answered,
            None => assert!(search.is_unfinished() && slices < 1_000),
        }
    };
    assert!(slices > 1);
    assert_eq!(answered.status, after(&attempt, "d1e1").status);
}

#[test]
fn a_chain_holds_its_boxes_in_order() {
    let View::Dots(board) = lesson_step("shortest", 0).view() else { panic!() };
    let boxes: Vec<_> = board.chains().all.into_iter().map(|chain| chain.boxes).collect();
    assert_eq!(boxes, [vec![(1, 0)], vec![(0, 0), (0, 1), (0, 2), (1, 2), (1, 1)]]);
}

#[test]
fn the_analysis_board_names_the_moves_that_keep_the_result_and_undoes_a_whole_exchange() {
    let mut board = Exploration::new(position(GameKind::TicTacToe, "3x3", "1 5 9"));
    let advice = board.advice(&mut prover()).unwrap();
    assert_eq!(advice.sentence(), "With best play, O will draw. Playing 2, 4, 6 or 8 holds the draw.");
    board.opponent = Some((crate::games::Seat::FIRST, Level::Hard));
    assert!(board.undo());
    assert_eq!(board.view().moves(), ["1"]);
    assert!(!board.undo());
    assert_eq!(board.line.len(), 3, "stepping back keeps the line");
    board.go_to(position(GameKind::TicTacToe, "3x3", "1 2"));
    assert_eq!(board.line.len(), 2);
    board.opponent = None;
    assert!(board.undo());
    assert_eq!(board.line, position(GameKind::TicTacToe, "3x3", "1 5 9").moves(), "the old line is back");
}

#[test]
fn a_solved_puzzle_says_who_gets_the_rest() {
    let solved = after(&lesson_step("double-cross", 0), "d3d4");
    let score = |seat: crate::games::Seat| solved.view().json()["boxes"][seat.index()].as_u64();
    assert!(score(solved.exercise.you()) < score(solved.exercise.you().other()));
    assert_eq!(solved.played_to_the_end().status().winner(), Some(solved.exercise.you()));
    assert!(solved.ending_in_words().unwrap().contains("You win with 7 boxes to 2"));
}

#[test]
fn a_first_hint_never_names_the_move_and_a_second_does() {
    for puzzle in Puzzle::all().iter().filter(|puzzle| puzzle.rating < 2_000).step_by(97) {
        let attempt = Attempt::new(puzzle.exercise().unwrap());
        let [first, second] =
            [false, true].map(|has_had_clue| attempt.hint(has_had_clue, &mut prover()).unwrap());
        let play = first.play.to_string();
        let names_it = |text: String| {
            text.replace(&format!("row {play}"), "").split([' ', '.']).any(|word| word == play)
        };
        assert!(!names_it(first.sentence()) && names_it(second.sentence()), "{puzzle}: {}", first.sentence());
    }
}

#[test]
fn an_attempt_goes_on_from_its_saved_moves() {
    let begun = after(&lesson_step("forks", 0), "4");
    let resumed = Attempt::resumed(begun.exercise.clone(), &begun.saved_moves());
    assert_eq!(resumed.round, begun.round);
    let win = prover().best(&resumed.round).unwrap();
    assert_eq!(resumed.answer(win, &mut prover()).unwrap().status, AttemptStatus::Solved);
}
