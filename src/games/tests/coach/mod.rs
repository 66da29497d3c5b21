//! Every number and claim in the reason for a mistake is checked against the rules and the solver.
//!
//! The checks read the sentences that a player reads, and share no code with the coaches that wrote them.

mod dots;
mod tictactoe;

use super::{ample, finish, players, start};
use crate::games::{Budget, Explanation, GameKind, Level, Move, Prover, Reviewer, Round, Seat};

/// The mistake that decided a round. Its reason calls the mover "you" and the opponent "bob".
struct Case {
    before: Round,
    played: Move,
    better: Move,
    mover: Seat,
    explanation: Explanation,
}

impl Case {
    /// The mistake, and best play after it.
    fn as_played(&self) -> Vec<Move> {
        [&[self.played], self.explanation.line.as_slice()].concat()
    }

    /// The better move, and best play after it.
    fn as_bettered(&self) -> Vec<Move> {
        [&[self.better], self.explanation.better_line.as_slice()].concat()
    }

    /// What stands for each `{}` of `pattern` in the reason, if the reason fits it.
    fn reads(&self, pattern: &str) -> Option<Vec<&str>> {
        let mut literals = pattern.split("{}");
        let mut rest = self.explanation.reason.as_deref()?.strip_prefix(literals.next()?)?;
        let mut found = Vec::new();
        for literal in literals {
            let (filling, after) = rest.split_once(literal)?;
            found.push(filling);
            rest = after;
        }
        rest.is_empty().then_some(found)
    }

    /// Both lines reach the end, every move of them is a best one, and the better move really is better.
    fn check_lines(&self, prover: &mut Prover) {
        let mut value_of_line = |line: Vec<Move>| {
            let mut round = self.before.after(line[0]).unwrap();
            let value = prover.value(&round, self.mover).unwrap();
            for play in &line[1..] {
                round.advance(*play).unwrap();
                assert_eq!(prover.value(&round, self.mover), Some(value), "{play} is not best");
            }
            assert!(round.status().is_over());
            value
        };
        assert!(value_of_line(self.as_played()) < value_of_line(self.as_bettered()));
    }
}

/// The proven deciding mistakes of seeded rounds between these levels, on each board in turn.
fn deciding_mistakes(boards: &[&str], levels: &[Level], rounds: usize) -> Vec<Case> {
    let case = |seed: usize| {
        let pairing = seed / boards.len();
        let pair = [levels[pairing % levels.len()], levels[pairing / levels.len() % levels.len()]];
        let end = finish(start(boards[seed % boards.len()], 2), &pair, seed as u64);
        let mover = end.status().winner()?.other();
        let mut names = players(Some(mover.index()));
        names.names = vec!["bob".to_owned(); 2];
        let mut reviewer = Reviewer::new(end.view(None), names)?.until_deciding_mistake(mover);
        reviewer.advance(Budget::nodes(300_000));
        let mut review = reviewer.finish();
        let index = review.losing_move?;
        let step = review.steps.swap_remove(index);
        let before = Round::of(end.variant(), end.moves().into_iter().take(index))?;
        let better = step.better?;
        Some(Case { before, played: step.played, better, mover, explanation: step.explanation? })
    };
    (0..rounds).filter_map(case).collect()
}

/// Checks the deciding mistakes of 200 rounds between the levels with these numbers.
fn check(game: GameKind, boards: &[&str], levels: &[usize], check_reason: fn(&Case)) {
    let levels: Vec<_> = levels.iter().map(|number| game.level(*number).unwrap()).collect();
    let cases = deciding_mistakes(boards, &levels, 200);
    let with_theme: Vec<_> = cases.iter().filter(|case| case.explanation.theme.is_some()).collect();
    println!("{game}: {} of {} deciding mistakes have a theme", with_theme.len(), cases.len());
    assert!(cases.len() >= 100 && 10 * with_theme.len() >= 8 * cases.len());
    for case in &cases {
        println!(
            "{:?} {}: {:?}",
            case.before.view(None).moves().join(" "),
            case.played,
            case.explanation.reason
        );
        case.check_lines(&mut Prover::new(ample()));
        assert_eq!(case.explanation.theme.is_some(), case.explanation.reason.is_some());
    }
    with_theme.into_iter().for_each(check_reason);
}

#[test]
fn most_deciding_mistakes_in_dots_and_boxes_get_a_true_reason() {
    check(GameKind::Dots, &["dots 3x3", "dots 3x4", "dots 4x4"], &[2, 3, 4, 5, 6], dots::check_reason);
}

#[test]
fn most_deciding_mistakes_in_tic_tac_toe_get_a_true_reason() {
    let boards = ["tictactoe 3x3", "tictactoe 3x3", "tictactoe 4x4", "tictactoe 5x5"];
    check(GameKind::TicTacToe, &boards, &[1, 2, 3, 4], tictactoe::check_reason);
}

#[test]
fn practice_starts_with_the_deciding_mistake_and_leaves_out_the_opening() {
    let mut practised = 0;
    for seed in 0..12 {
        let end = finish(start("dots 3x3", 2), &[Level::Medium; 2], seed);
        let review = end.view(None).review(Budget::nodes(100_000)).unwrap();
        let loser = end.status().winner().unwrap().other();
        let mistakes = review.mistakes_to_practise(Some(loser));
        assert!(
            mistakes.iter().all(|&index| index >= 6 && review.steps[index].seat == loser),
            "{mistakes:?}"
        );
        assert!(mistakes.iter().skip(1).all(|&index| review.steps[index].values_for_mover().0 >= 0));
        if let Some(losing) = review.losing_move.filter(|index| *index >= 10) {
            assert_eq!(mistakes[0], losing);
            practised += 1;
        }
    }
    assert!(practised > 3);
}
