//! Proves what the lessons and the puzzles claim, and checks how progress is kept.

use std::collections::{HashMap, HashSet};

use rand::SeedableRng;
use rand::rngs::ChaCha12Rng;
use rand::seq::IndexedRandom;

use super::puzzles::THEMES;
use super::*;
use crate::games::{Budget, GameKind, Level, Move, Prover, Round, Search, Variant, View, analyze};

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

/// The first moves that meet the goal.
fn right_moves(exercise: &Exercise, prover: &mut Prover) -> Vec<Move> {
    let values = prover.values(&exercise.start).unwrap().into_iter();
    values.filter(|(_, value)| Some(*value) >= exercise.target()).map(|(play, _)| play).collect()
}

#[test]
fn lessons_are_whole_and_short_enough_for_a_phone() {
    let ids: HashSet<_> = Lesson::all().iter().map(|lesson| &lesson.id).collect();
    assert_eq!((Lesson::all().len(), ids.len()), (14, 14));
    for lesson in Lesson::all() {
        assert!((3..=6).contains(&lesson.steps.len()), "{}", lesson.id);
        assert_eq!(lesson.game.rung(lesson.beats).level, lesson.beats);
        for text in lesson.steps.iter().flat_map(|step| [&step.say, &step.then, &step.miss]) {
            assert!(text.is_ascii() && (10..=140).contains(&text.len()), "{text}");
        }
    }
}

#[test]
fn the_solver_proves_every_step_of_the_board_games_lessons() {
    for lesson in Lesson::all().iter().filter(|lesson| lesson.game.has_review()) {
        for (index, step) in lesson.steps.iter().enumerate() {
            let attempt = lesson_step(&lesson.id, index);
            let prover = &mut prover();
            let right = right_moves(&attempt.exercise, prover);
            let claimed: HashSet<_> = step.right.iter().cloned().collect();
            assert_eq!(claimed, right.iter().map(Move::to_string).collect(), "{} {index}", lesson.id);
            let counts =
                if let View::Dots(board) = attempt.view() { Some(board.chains().counts()) } else { None };
            assert_eq!(counts, step.chains);

            // Every wrong move is played out to a result that falls short, and the solution to one that does not.
            let you = attempt.exercise.you();
            let target = attempt.exercise.target();
            let wrong: Vec<_> = attempt.legal().into_iter().filter(|play| !right.contains(play)).collect();
            assert!(!wrong.is_empty());
            for failed in
                wrong.into_iter().map(|play| attempt.answer(play, prover).unwrap()).collect::<Vec<_>>()
            {
                assert!(failed.status == AttemptStatus::Failed && failed.round.status().is_over());
                assert!(prover.value(&failed.round, you) < target);
            }
            let solution = attempt.solution(prover).unwrap();
            assert!(prover.value(&solution.round, you) >= target);
        }
    }
}

#[test]
fn the_card_lessons_ask_for_what_hard_would_play() {
    for lesson in Lesson::of(Some(GameKind::Three)) {
        for index in 0..lesson.steps.len() {
            let mut attempt = lesson_step(&lesson.id, index);
            while attempt.status == AttemptStatus::Solving {
                let play = attempt.view().choose(Level::Hard, Budget::nodes(0), &mut rng()).unwrap();
                attempt = attempt.answer(play, &mut prover()).unwrap();
            }
            assert_eq!(attempt.status, AttemptStatus::Solved, "{} {index}", lesson.id);
        }
    }
    for step in [0, 1] {
        let fed = after(&lesson_step("feeding", step), "3");
        assert_eq!(fed.round.status().winner(), Some(fed.exercise.you().other()));
    }
}

#[test]
fn puzzles_are_many_varied_and_no_two_are_mirror_images() {
    assert_eq!(Puzzle::count(), include_str!("puzzles.txt").lines().count());
    let shape = |it: &Puzzle| (it.game, it.size, it.exercise().unwrap().start.view(None).shape());
    assert_eq!(Puzzle::all().iter().map(shape).collect::<HashSet<_>>().len(), Puzzle::count());
    assert!(THEMES.iter().all(|theme| Puzzle::all().iter().filter(|it| it.theme == theme).count() >= 50));
    let corner = |moves| position(GameKind::Dots, "3x3", moves).view(None).shape();
    assert!(corner("a1b1") == corner("d3d4") && corner("a1b1") != corner("b1c1"));
}

/// Ids are stored, and shared as links. New puzzles go at the end.
#[test]
fn no_puzzle_has_changed_its_id() {
    use sha2::{Digest, Sha256};
    let first: String = include_str!("puzzles.txt").lines().take(3_200).collect();
    assert_eq!(Sha256::digest(first)[..4], [0x10, 0xf0, 0xcc, 0x7e]);
}

#[test]
fn a_sample_of_the_puzzles_is_proven_again() {
    for puzzle in Puzzle::all().sample(&mut rng(), 40) {
        let attempt = Attempt::new(puzzle.exercise().unwrap());
        let prover = &mut prover();
        let right = right_moves(&attempt.exercise, prover);
        assert!(!right.is_empty() && 2 * right.len() <= attempt.legal().len(), "{puzzle:?}");
        for play in attempt.legal().into_iter().filter(|play| right.contains(play)) {
            assert_ne!(attempt.answer(play, prover).unwrap().status, AttemptStatus::Failed);
        }
        let moves = attempt.solution(prover).unwrap().view().moves().join(" ");
        let end =
            analyze(&format!("{} {} {moves}", puzzle.game, puzzle.size), Budget::nodes(5_000_000)).unwrap();
        let value =
            end.value.map(|value| if end.turn == Some(attempt.exercise.you()) { value } else { -value });
        assert!(value.is_none() || value >= attempt.exercise.target(), "{puzzle:?}");
    }
}

#[test]
fn the_generator_repeats_the_file_from_its_seed() {
    assert!(generator::puzzles(1).take(4).eq(include_str!("puzzles.txt").lines().take(4)));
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
    assert_eq!(advice.sentence(), "With best play, O will draw. The draw is kept by 2, 4, 6 or 8.");
    board.opponent = Some((crate::games::Seat::FIRST, Level::Hard));
    assert!(board.undo());
    assert_eq!(board.view().moves(), ["1"]);
    assert!(!board.undo());
}

#[test]
fn a_streak_grows_across_midnight_and_ends_with_a_missed_day() {
    let [eve, morning] =
        ["2026-02-28T23:59:59Z", "2026-03-01T00:00:00Z"].map(|time| Day::of(time.parse().unwrap()));
    assert_eq!((morning.0 - eve.0, morning.to_string().as_str()), (1, "2026-03-01"));
    assert_ne!(Puzzle::of_day(eve), Puzzle::of_day(morning));
    let mut learner = Learner::default();
    for (day, result) in
        [(eve, PuzzleResult::Solved), (morning, PuzzleResult::Failed), (morning, PuzzleResult::Solved)]
    {
        learner.record(result, None, Some(day));
    }
    learner.record(PuzzleResult::Solved, None, Some(morning));
    assert_eq!(learner.how_solved(morning).as_deref(), Some("in 2 tries"));
    assert_eq!([0, 1, 2].map(|later| learner.streak(Day(morning.0 + later))), [2, 2, 0]);

    let next = Day(morning.0 + 1);
    learner.record(PuzzleResult::Revealed, None, Some(next));
    learner.record(PuzzleResult::Solved, None, Some(next));
    assert!(!learner.has_solved(next));
    learner.record(PuzzleResult::Solved, None, Some(Day(next.0 + 1)));
    assert_eq!((learner.streak(Day(next.0 + 1)), learner.best_streak), (1, 2));
}

#[test]
fn the_next_puzzle_is_near_the_rating_and_new() {
    let near = |rating, tried: &HashSet<_>| {
        Puzzle::near(rating, Some(GameKind::Dots), (tried, &HashMap::new()), &mut rng()).unwrap()
    };
    for rating in [800, 1400, 2000, 2500] {
        assert!(near(rating, &HashSet::new()).rating.abs_diff(rating) <= 150, "{rating}");
    }
    let first = near(1400, &HashSet::new()).id;
    assert_eq!(near(1400, &(1..=5_000).filter(|id| *id != first).collect()).id, first);
}
