//! The opening book that is built in.

use super::super::Column;
use super::super::book::Book;
use super::super::grid::{each, mirrored};
use super::super::position::Position;
use super::board;

fn entry(digits: &str) -> (i32, String) {
    let verdict = Book::built_in().get(&board(digits).position).unwrap();
    (verdict.value, Column::of(verdict.cell).to_string())
}

#[test]
fn the_book_is_small_and_every_line_is_read() {
    assert!(Book::TEXT.len() < 500_000);
    assert_eq!(Book::read(Book::TEXT).err(), None);
    for faulty in ["2 4", "1 8", "1 4 444444", "1 4 1212121", "1"] {
        assert_eq!(
            Book::read(&format!("1 4\n{faulty}")).err().unwrap(),
            format!("line 2 is faulty: {faulty}")
        );
    }
}

#[test]
fn the_first_move_wins_in_the_middle_draws_beside_it_and_loses_further_out() {
    assert_eq!(entry(""), (1, "4".to_owned()));
    assert_eq!(["1", "2", "3", "4", "5", "6", "7"].map(|first| -entry(first).0), [-1, -1, 0, 1, 0, -1, -1]);
}

#[test]
fn a_line_stands_for_its_mirror_image_too() {
    let verdict = |digits| Book::built_in().get(&board(digits).position).unwrap();
    assert_eq!(verdict("42").cell, mirrored(verdict("46").cell));
}

#[test]
fn each_value_agrees_with_those_of_the_positions_after_it() {
    let book = Book::built_in();
    let mut compared = 0;
    for line in Book::TEXT.lines() {
        let position = Position::from_digits(line.split(' ').nth(2).unwrap_or_default()).unwrap();
        let verdict = book.get(&position).unwrap();
        for cell in each(position.playable()) {
            let Some(after) = book.get(&position.after(cell)) else { continue };
            let agrees = if cell == verdict.cell {
                -after.value == verdict.value
            } else {
                -after.value <= verdict.value
            };
            assert!(agrees, "{line}");
            compared += 1;
        }
    }
    assert!(compared > 4_000);
}

#[test]
fn only_a_side_that_kept_to_the_book_is_owed_a_proof() {
    let was_followed = |digits| Book::built_in().was_followed(&board(digits).moves);
    assert!(was_followed("") && was_followed("1") && was_followed("4147"));
    assert!(!was_followed("14") && !was_followed("4117"));
}
