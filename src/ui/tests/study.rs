//! Lessons, on the smallest screen and the usual one.

use std::sync::Arc;
use std::time::Duration;

use super::rig::Rig;
use crate::games::{Budget, Prover};
use crate::learning::{Attempt, Lesson};
use crate::protocol::{Event, Problem, ProblemSource, Study, StudyCause};

fn showing(lesson: &'static Lesson, step: usize, attempt: Attempt, (columns, rows): (u16, u16)) -> Rig {
    let problem = Problem { source: ProblemSource::Lesson { lesson, step }, attempt, standing: None };
    let mut rig = Rig::new(columns, rows);
    rig.show(Event::Study(Study::Problem(Arc::new(problem)), StudyCause::Opened));
    rig
}

#[test]
fn every_word_of_every_lesson_is_on_a_phone_with_the_whole_board() {
    for lesson in Lesson::all() {
        for (index, step) in lesson.steps.iter().enumerate() {
            let rig = showing(lesson, index, Attempt::new(lesson.exercise(index).unwrap()), (40, 16));
            let words = rig.text().split_whitespace().collect::<Vec<_>>().join(" ");
            assert!(words.contains(&step.say) && !words.contains('▾'), "{}", rig.text());
        }
    }
}

#[test]
fn a_wrong_move_stays_on_the_board_until_the_player_asks_what_follows() {
    let lesson = Lesson::find("making-four").unwrap();
    let attempt = Attempt::new(lesson.exercise(0).unwrap());
    let wrong = attempt.answer(attempt.legal()[0], &mut Prover::new(Budget::nodes(10_000_000))).unwrap();
    for (size, label) in [((80, 24), "How it could go on"), ((40, 16), "It could go on like this.")] {
        let mut rig = showing(lesson, 0, wrong.clone(), size);
        assert!(!rig.text().contains(label), "{}", rig.text());
        rig.press("p");
        rig.wait(Duration::from_secs(2));
        rig.sees(label);
    }
}

#[test]
fn a_wrong_card_stays_on_the_table_until_the_player_asks_what_follows() {
    let lesson = Lesson::find("feeding").unwrap();
    let attempt = Attempt::new(lesson.exercise(0).unwrap());
    let wrong = attempt.answer(attempt.legal()[2], &mut Prover::new(Budget::nodes(0))).unwrap();
    let mut rig = showing(lesson, 0, wrong, (40, 16));
    let words = |rig: &Rig| rig.text().split_whitespace().collect::<Vec<_>>().join(" ");
    let miss = &lesson.steps[0].miss;
    assert!(words(&rig).contains(&format!("Not that. {miss}")), "{}", rig.text());
    rig.sees("P see why");
    rig.press("p");
    for _ in 0..3 {
        rig.wait(Duration::from_secs(1));
    }
    assert!(words(&rig).contains("like this. Computer wins with three kings."), "{}", rig.text());
}

#[test]
fn a_lesson_with_its_chains_and_with_a_wrong_move() {
    let lesson = Lesson::find("loops").unwrap();
    let attempt = Attempt::new(lesson.exercise(2).unwrap());
    let wrong = attempt.answer(attempt.legal()[0], &mut Prover::new(Budget::nodes(1_000_000))).unwrap();
    let screens = [(80, 24), (40, 16)].map(|size| {
        let mut rig = showing(lesson, 2, attempt.clone(), size);
        rig.press("s");
        format!("{}\n{}\n", rig.snapshot(), showing(lesson, 2, wrong.clone(), size).snapshot())
    });
    insta::assert_snapshot!(screens.concat());
}
