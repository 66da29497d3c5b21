//! The solver, against a search that takes no short cuts.

use std::collections::HashMap;

use super::super::book::Book;
use super::super::follow_up::ceiling;
use super::super::grid::{Cells, each};
use super::super::perfect::Perfect;
use super::super::position::{CELL_COUNT, Position};
use super::super::solver::Solver;
use super::{board, positions};
use crate::games::Budget;
use crate::games::tests::ample;

/// Plain minimax, which only remembers the positions that it has scored.
#[derive(Default)]
struct Minimax(HashMap<(Cells, Cells), i32>);

impl Minimax {
    fn score(&mut self, position: &Position) -> i32 {
        if let Some(&score) = self.0.get(&(position.taken, position.my_discs)) {
            return score;
        }
        let score = each(position.playable()).map(|cell| self.score_of(position, cell)).max().unwrap_or(0);
        self.0.insert((position.taken, position.my_discs), score);
        score
    }

    fn score_of(&mut self, position: &Position, cell: Cells) -> i32 {
        if cell & position.wins() != 0 {
            (CELL_COUNT + 1 - position.disc_count) / 2
        } else {
            -self.score(&position.after(cell))
        }
    }
}

fn late_positions() -> impl Iterator<Item = Position> {
    (28..CELL_COUNT).flat_map(|discs| positions(discs).take(12))
}

#[test]
fn scores_of_late_positions_are_those_of_minimax() {
    let mut scores = Vec::new();
    for position in late_positions() {
        let score = Solver::with(&mut ample().start(), |solver| solver.score(&position)).unwrap();
        assert_eq!(score, Minimax::default().score(&position), "{position:?}");
        scores.push(score);
    }
    assert!([-3, -1, 0, 1, 3].iter().all(|score| scores.contains(score)), "{scores:?}");
}

#[test]
fn following_up_never_claims_more_than_minimax_finds() {
    let mut claims = Vec::new();
    for position in (29..39).flat_map(|discs| positions(discs).take(60)) {
        if let Some(ceiling) = ceiling(&position) {
            assert!(Minimax::default().score(&position) <= ceiling, "{position:?}");
            claims.push((position.is_starters_turn(), ceiling.signum()));
        }
    }
    assert!([(true, 0), (true, -1), (false, -1)].iter().all(|kind| claims.contains(kind)));
}

#[test]
fn perfect_play_keeps_the_value_and_when_lost_leaves_the_most_ways_to_go_wrong() {
    let mut choices_when_lost = 0;
    for position in late_positions() {
        let minimax = &mut Minimax::default();
        let book = &Book::default();
        let choice =
            Solver::with(&mut ample().start(), |solver| Perfect { solver, book }.choice(&position)).unwrap();
        assert_eq!(choice.value, minimax.score(&position).signum());
        assert_eq!(choice.value, minimax.score_of(&position, choice.cell).signum());

        if choice.value < 0 && position.safe_moves().count_ones() > 1 {
            let mut mistakes = |cell| {
                let after = position.after(cell);
                each(after.playable()).filter(|&reply| minimax.score_of(&after, reply) < 1).count()
            };
            assert_eq!(Some(mistakes(choice.cell)), each(position.safe_moves()).map(mistakes).max());
            choices_when_lost += 1;
        }
    }
    assert!(choices_when_lost > 3);
}

#[test]
fn a_search_that_runs_out_of_budget_claims_nothing() {
    assert_eq!(board("44").score(Budget::nodes(1_000)), None);
}
