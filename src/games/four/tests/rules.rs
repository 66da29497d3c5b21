//! The rules, the notation and the words.

use std::collections::HashSet;

use rand::seq::IndexedRandom;
use serde_json::json;

use super::super::grid::each;
use super::super::position::Position;
use super::super::{COLUMNS, ROWS};
use super::{board, round};
use crate::games::tests::{players, rng};
use crate::games::{GameKind, Seat, Status};

/// Fills the board with no line of four.
const DRAWN: &str = "121212343434565656212121434343656565777777";

#[test]
fn the_counts_of_positions_are_the_published_ones() {
    // OEIS A212693. It counts positions that are won, but does not play on from them.
    let mut playing = vec![Position::default()];
    for published in [7, 49, 238, 1_120, 4_263, 16_422, 54_859, 184_275] {
        let mut seen = HashSet::new();
        for position in std::mem::take(&mut playing) {
            for cell in each(position.playable()) {
                let after = position.after(cell);
                if seen.insert((after.taken, after.my_discs)) && cell & position.wins() == 0 {
                    playing.push(after);
                }
            }
        }
        assert_eq!(seen.len(), published);
    }
}

/// Looks for a line in the `cells` of a JSON view, one cell at a time.
fn plain_winner(view: &serde_json::Value) -> Option<Seat> {
    let at = |row: isize, col: isize| {
        let is_on_board = (0..ROWS as isize).contains(&row) && (0..COLUMNS as isize).contains(&col);
        is_on_board.then(|| view["cells"][row as usize * COLUMNS + col as usize].as_u64())?
    };
    (0..(ROWS * COLUMNS) as isize).find_map(|index| {
        let row = index / COLUMNS as isize;
        let col = index % COLUMNS as isize;
        let seat = at(row, col)?;
        let runs =
            |(down, right): (isize, isize)| (1..4).all(|n| at(row + n * down, col + n * right) == Some(seat));
        [(0, 1), (1, 0), (1, 1), (1, -1)].into_iter().any(runs).then_some(Seat::new(seat as usize))
    })
}

#[test]
fn a_round_is_won_exactly_when_four_discs_are_in_a_line() {
    for seed in 0..150 {
        let rng = &mut rng(seed);
        let mut round = round("");
        while let Some(&play) = round.legal().choose(rng) {
            round.advance(play).unwrap();
            assert_eq!(round.status().winner(), plain_winner(&round.view(None).json()), "seed {seed}");
        }
    }
}

#[test]
fn a_disc_falls_to_the_lowest_free_cell_and_a_full_column_is_refused() {
    let cells = round("441").view(None).json()["cells"].clone();
    assert_eq!(
        [&cells[38], &cells[31], &cells[35], &cells[24]],
        [&json!(0), &json!(1), &json!(0), &json!(null)]
    );

    let full = round("444444");
    assert_eq!(full.after(full.parse_move("4").unwrap()).unwrap_err().to_string(), "Column 4 is full.");
    for text in ["0", "8", "-1", "44", "d", ""] {
        assert!(full.parse_move(text).is_err(), "{text}");
    }
}

#[test]
fn only_a_full_board_is_a_draw_and_the_last_disc_can_still_win() {
    assert!(!round(&DRAWN[..41]).status().is_over());
    assert_eq!(round(DRAWN).status(), Status::Drawn);
    assert_eq!(round(DRAWN).view(None).ending(&players(None)).unwrap(), "Draw: the board is full");
    assert_eq!(round("237327633522773627651612537564444465541111").status(), Status::Won(Seat::new(1)));
}

#[test]
fn the_winning_line_has_every_disc_of_a_line_of_five() {
    let columns: Vec<_> =
        board("112244553").winning_line().iter().map(|cell| cell.column().to_string()).collect();
    assert_eq!(columns.concat(), "12345");
}

#[test]
fn moves_and_records_are_read_as_people_write_them() {
    let empty = round("");
    for text in ["4", "column 4", "Drop in column 4.", "middle", "the centre column", "４"] {
        assert_eq!(empty.read_moves(text).unwrap(), [empty.parse_move("4").unwrap()], "{text}");
    }
    for record in ["4 4 5 3", "4453", "d d e c", "DDEC", "1. 4 4 2. 5 3"] {
        assert_eq!(empty.after_record(record).unwrap().view(None).moves().concat(), "4453", "{record}");
    }
    assert!(empty.after_record("4480").unwrap_err().to_string().starts_with("Move 3, '8'"));
    for name in ["four", "Four in a Row", "4 in a row", "connect4"] {
        assert_eq!(name.parse(), Ok(GameKind::Four));
    }
}

#[test]
fn the_position_is_told_column_by_column() {
    let view = round("44556").view(Some(Seat::new(1)));
    let players = players(Some(1));
    let told = view.describe(&players).join(" ");
    let columns = "Column 4: ann, you. Column 5: ann, you. Column 6: ann. Columns 1, 2, 3 and 7 are empty.";
    assert_eq!(told, format!("Each column is told from the bottom up. {columns}"));
    assert_eq!(view.last_move(&players).unwrap(), "ann dropped a disc in column 6, row 1.");

    let tell = |part| view.tell(part, &players).unwrap();
    assert_eq!(tell("discs 5"), "Column 5: ann, you.");
    assert_eq!(tell("row 2"), "Row 2, from the left: empty, empty, empty, you, you, empty, empty.");
    assert_eq!(
        tell("threats"),
        "ann would make four at column 3, row 1, which can be played now; and at column 7, row 1, which can be played now."
    );
}
