//! Reviews blame only what they prove, and name what decided the round.

use super::{ample, finish, level, players, position, start};
use crate::games::{Budget, Idea, Level, Review, Reviewer, Search, Seat, Threat, analyze};

/// Two rows of four, with every edge across drawn: two chains of four.
const TWO_CHAINS: &str = "a1b1 b1c1 c1d1 d1e1 a2b2 b2c2 c2d2 d2e2 a3b3 b3c3 c3d3 d3e3";

fn review(game: &str, moves: &str) -> Review {
    position(game, moves).view(None).review(Budget::nodes(0)).unwrap()
}

#[test]
fn a_review_marks_the_move_that_lost() {
    let review = position("tictactoe 3x3", "1 2 5 9 7 3 4").view(None).review(ample()).unwrap();
    assert_eq!(review.steps.iter().map(|step| step.value).collect::<Vec<_>>(), [0, 1, 1, 1, 1, 1, 1]);
    assert!(review.steps.iter().all(|step| step.exact));
    assert_eq!(review.losing_move, Some(1));
    assert_eq!(review.steps.iter().filter(|step| step.better.is_some()).count(), 1);
    assert_eq!(
        review.steps[1].comment.as_deref(),
        Some(
            "Now player 1 can make a fork in 2 moves: two threats at once, in the left column and the diagonal \
             from 3 to 7. Only one can be blocked. Better was cell 5, which holds the draw."
        )
    );
}

#[test]
fn a_review_tells_proofs_from_estimates() {
    let view = finish(start("dots 5x5", 2), &[Level::Medium; 2], 1).view(None);
    let review = view.review(Budget::nodes(100_000)).unwrap();
    let boxes = &view.json()["boxes"];
    let last = &review.steps[59];
    assert_eq!(i64::from(last.value), boxes[0].as_i64().unwrap() - boxes[1].as_i64().unwrap());
    assert!(!review.steps[0].exact && review.steps[45..].iter().all(|step| step.exact));
    assert!(review.steps.iter().all(|step| step.value.abs() <= review.scale));
}

#[test]
fn a_resigned_round_is_reviewed_as_the_board_stood() {
    for (game, moves, value) in [("tictactoe 3x3", "1 2", 1), ("dots 2x2", "a1b1", 2)] {
        let mut round = position(game, moves);
        round.retire(Seat::FIRST);
        assert_eq!(round.view(None).review(ample()).unwrap().steps.last().unwrap().value, value);
    }
}

#[test]
fn the_verdict_on_a_resigned_round_does_not_say_that_its_winner_lost() {
    for (moves, resigner, said) in [
        ("1 2", 0, "bob was losing from move 2 on, but the round stopped early."),
        ("1 2", 1, "bob lost the round at move 2, by playing 2."),
        ("1 5", 1, "Nobody was ahead when the round stopped."),
    ] {
        let mut round = position("tictactoe 3x3", moves);
        round.retire(Seat::new(resigner));
        assert_eq!(round.view(None).review(ample()).unwrap().verdict(&players(None))[0], said);
    }
}

#[test]
fn a_losing_move_that_nobody_could_see_gives_way_to_the_threat_that_was_overlooked() {
    let review = position("four 6x7", "1 4 7 4 1 4 7 4").view(None).review(ample()).unwrap();
    let ann = Some(Seat::FIRST);
    assert_eq!((review.turning_point(ann), review.move_to_learn_from(ann)), (Some(6), Some(6)));
    assert_eq!(
        review.verdict(&players(Some(0))).join(" "),
        "You lost by overlooking a threat at move 7. With best play you were losing from move 1 on, but that \
         was hard to see. You made 2 mistakes."
    );
}

#[test]
fn a_missed_block_is_taught_before_the_subtler_mistake_that_lost_first() {
    let review = review("tictactoe 3x3", "1 4 2 5 3");
    let bob = Some(Seat::FIRST.other());
    assert_eq!((review.deciding_mistake(bob), review.move_to_learn_from(bob)), (Some(1), Some(3)));
    assert_eq!(review.steps[3].theme().unwrap().lesson, Some("blocking"));
    assert_eq!((review.turning_point(bob), review.mistakes_to_practise(bob)), (Some(3), vec![3, 1]));
    assert_eq!(
        review.verdict(&players(Some(1)))[..2],
        ["You lost by overlooking a threat at move 4.", "You were already losing after a mistake at move 2."]
    );
}

#[test]
fn a_trap_that_ended_the_round_is_blamed_only_if_nothing_else_is() {
    let short = position("four 6x7", "1 4 1 5 7 3 2 6").view(None).review(Budget::nodes(100_000)).unwrap();
    assert_eq!(short.move_to_learn_from(None), Some(4));
    assert_eq!(
        short.steps[4].comment.as_deref(),
        Some("This lets player 2 win in two moves. Playing 3 would have stopped that.")
    );
    for seed in 0..40 {
        let end = finish(start("tictactoe 4x4", 2), &[Level::Easy, Level::Medium], seed);
        let review = end.view(None).review(Budget::nodes(100_000)).unwrap();
        let blames_trap = review.steps.iter().any(|step| step.overlooked == Some(Threat::InTwoMoves));
        let mistake = review.deciding_mistake(review.loser()).and_then(|index| review.steps[index].theme());
        assert!(!(blames_trap && mistake.is_some()), "seed {seed}");
    }
}

#[test]
fn a_defence_neither_walks_into_a_trap_nor_only_puts_one_off() {
    let defence = |moves, threat| {
        position("four 6x7", moves).view(None).defence_against(threat).map(|play| play.to_string())
    };
    assert_eq!(defence("1 6 3 1 6 5 5 6 3", Threat::AtOnce).as_deref(), Some("2"));
    assert_eq!(defence("4 5 5 4 7 7 5 1 3 5 4 1 7 7 4", Threat::InTwoMoves), None);
}

#[test]
fn an_oversight_that_was_not_punished_did_not_decide_the_round() {
    let mut round = position("four 6x7", "1 4 7 4 1 4 7 1 4");
    round.retire(Seat::FIRST);
    let review = round.view(None).review(Budget::nodes(10_000)).unwrap();
    assert!(review.steps[6].overlooked.is_some());
    assert_eq!(review.move_to_learn_from(Some(Seat::FIRST)), None);
}

#[test]
fn only_a_round_that_is_played_out_ends_level() {
    let verdict = |moves| review("tictactoe 3x3", moves).verdict(&players(None)).remove(0);
    assert_eq!(verdict("1 5"), "Nobody was ahead when the round stopped.");
    assert_eq!(verdict("1 5 2 3 7 4 6"), "The round ended in a draw.");
}

#[test]
fn a_quiet_move_is_praised_only_for_what_was_counted() {
    let comment = review("tictactoe 3x3", "5 2").steps.remove(1).comment.unwrap();
    assert!(comment.ends_with("Better was cell 1, which holds the draw."), "{comment}");
    let hint = super::mover(&position("tictactoe 3x3", "")).hint(ample(), &mut super::rng(0)).unwrap();
    assert_eq!(hint.why, "holds the draw, and wins against 7 of the 8 replies");
}

#[test]
fn cards_and_games_for_three_have_no_review() {
    for (game, seats) in [("three", 2), ("dots 2x2", 3)] {
        assert_eq!(finish(start(game, seats), &[Level::Medium; 3], 0).view(None).review(ample()), None);
    }
}

#[test]
fn the_verdict_names_the_losing_move_and_tells_a_clean_player_so() {
    let review = review("tictactoe 3x3", "1 2 5 9 7 3 4");
    assert_eq!(
        review.verdict(&players(Some(0))),
        ["bob lost the round at move 2, by playing 2.", "You made no mistake."]
    );
    assert_eq!(
        review.verdict(&players(Some(1))),
        ["You lost the round at move 2, by playing 2.", "You made 1 mistake."]
    );
    assert_eq!(review.steps[4].idea.map(Idea::name), Some("fork"));
}

#[test]
fn a_seat_that_cannot_be_held_is_not_blamed() {
    let mut round = start("dots 2x2", 2);
    while let Some(seat) = round.status().turn() {
        round
            .play(seat, round.view(Some(seat)).choose(Level::Hard, ample(), &mut super::rng(0)).unwrap())
            .unwrap();
    }
    let review = round.view(None).review(ample()).unwrap();
    assert_eq!((review.losing_move, review.lost_by), (None, Some(0)));
    let said = ["On this board, the first player can always win.", "You made no mistake."];
    assert_eq!(review.verdict(&players(Some(1))), said);
}

#[test]
fn no_move_is_blamed_without_a_proof_on_both_sides_of_it() {
    let mut lost_early = 0;
    for seed in 0..6 {
        let view = finish(start("dots 5x5", 2), &[level("keeper"), level("miser")], seed).view(None);
        let review = view.review(Budget::nodes(0)).unwrap();
        let blamed =
            review.steps.iter().enumerate().filter(|(_, step)| step.better.is_some()).map(|(index, _)| index);
        for index in blamed.chain(review.losing_move) {
            let before = &review.steps[index - 1];
            let step = &review.steps[index];
            assert!(before.exact && step.exact && before.value != step.value);
            let line = format!("dots 5x5 {} {}", view.moves()[..index].join(" "), step.better.unwrap());
            let after = analyze(&line, ample()).unwrap();
            assert_eq!(
                after.value.unwrap() * if after.turn == Some(Seat::FIRST) { 1 } else { -1 },
                before.value
            );
        }
        assert!(
            review.steps[..10].iter().all(|step| step.unclear && step.value == 0 && step.comment.is_none())
        );
        assert!(
            review.steps.iter().all(|step| step.unclear || step.value % 2 != 0),
            "25 boxes leave an odd margin"
        );
        let lost_by = review.lost_by.unwrap();
        assert!(review.steps[lost_by..].iter().all(|step| step.exact));
        if review.losing_move.is_none() {
            lost_early += 1;
            assert!(
                review.verdict(&players(None))[0]
                    .contains(&format!("was already losing at move {}.", lost_by + 1))
            );
        }
    }
    assert!(lost_early > 0);
}

#[test]
fn a_double_cross_is_named_and_so_is_a_missed_one() {
    let kept = review("dots 2x4", &format!("{TWO_CHAINS} a1a2 b1b2 c1c2 e1e2"));
    assert_eq!(kept.steps[15].idea.map(Idea::name), Some("double-cross"));
    assert_eq!(kept.steps[11].idea.map(Idea::name), Some("control"));
    let missed = review("dots 2x4", &format!("{TWO_CHAINS} a1a2 b1b2 c1c2 d1d2"));
    let comment = missed.steps[15].comment.as_deref().unwrap();
    assert!(
        comment.starts_with("Taking the last two boxes means that player 2 must open the chain of 4."),
        "{comment}"
    );
}

#[test]
fn a_sacrifice_is_named_only_when_it_is_right() {
    let opening = "b1b2 e3f3 a2b2 e1e2 a2a3 d2e2 f2f3 c3d3 b2c2 b3b4 c1d1 c5c6 b5c5 f1f2 a5a6 b3c3 d4e4 d5d6 \
                   d3e3 f5f6 c2d2 a3a4 a4a5 e4f4 b4b5 a6b6 e5e6 c4d4 f4f5";
    let last_step = |edge| {
        let view = position("dots 5x5", &format!("{opening} {edge}")).view(None);
        view.review(Budget::nodes(100_000)).unwrap().steps.remove(29)
    };
    assert_eq!(last_step("c6d6").idea.map(Idea::name), Some("sacrifice"));
    let wrong = last_step("d1d2");
    assert!(wrong.idea.is_none() && wrong.better.is_some(), "{wrong:?}");
}

#[test]
fn a_review_in_slices_proves_what_one_in_a_single_go_does() {
    let view = finish(start("dots 2x4", 2), &[Level::Medium; 2], 3).view(None);
    let mut reviewer = Reviewer::new(view.clone(), players(None)).unwrap();
    let search = Search::new(0);
    let mut slices = 0;
    while slices == 0 || search.is_unfinished() {
        reviewer.advance(Budget::nodes(10_000).slice_of(&search));
        slices += 1;
    }
    let values =
        |review: Review| review.steps.iter().map(|step| (step.value, step.exact)).collect::<Vec<_>>();
    assert!(slices > 5);
    assert_eq!(values(reviewer.finish()), values(view.review(ample()).unwrap()));
}
