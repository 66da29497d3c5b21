//! Tests of Four in a Row.

mod book;
mod coach;
mod levels;
mod rules;
mod solver;

use rand::seq::IteratorRandom;

use super::Board;
use super::grid::each;
use super::position::Position;
use crate::games::tests::{position, rng};
use crate::games::{Round, View};

/// The round after moves that are written as digits, such as `4453`.
fn round(digits: &str) -> Round {
    let moves: Vec<_> = digits.chars().map(String::from).collect();
    position("four", &moves.join(" "))
}

fn board(digits: &str) -> Board {
    let View::Four(board) = round(digits).view(None) else { panic!("not Four in a Row") };
    board
}

/// Seeded positions of so many discs, reached by random moves that do not lose at once.
fn positions(discs: i32) -> impl Iterator<Item = Position> {
    (0..).filter_map(move |seed| {
        let rng = &mut rng(seed);
        (0..discs).try_fold(Position::default(), |position, _| {
            Some(position.after(each(position.safe_moves() & !position.wins()).choose(rng)?))
        })
    })
}
