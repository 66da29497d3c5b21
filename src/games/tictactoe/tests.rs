use std::collections::{BTreeSet, HashMap, HashSet};

use rand::seq::IndexedRandom;

use super::lines::Grid;
use crate::games::bits::bits;
use crate::games::game::{Certainty, Depth};
use crate::games::tests::{ample, hint, mover, play, players, position, record, rng, start};
use crate::games::{Budget, Level, Round, Seat, Status, View, analyze};

#[test]
fn the_draw_comes_as_soon_as_no_line_can_be_completed() {
    let mut round = position("tictactoe 3x3", "1 2 5 4 6 9");
    assert_eq!(round.status(), Status::Playing(Seat::FIRST));
    play(&mut round, "8");
    assert_eq!(round.view(None).ending(&players(None)).unwrap(), "Draw: no line can be completed");
}

#[test]
fn the_last_free_cell_can_win() {
    let view = position("tictactoe 3x3", "1 2 3 4 5 6 8 7 9").view(None);
    assert_eq!(view.ending(&players(None)).unwrap(), "ann wins with the diagonal from 1 to 9");
}

#[test]
fn five_in_a_row_is_one_winning_line() {
    let view = position("tictactoe 5x5", "1 6 2 7 4 21 5 22 3").view(None);
    assert_eq!(view.ending(&players(Some(0))).unwrap(), "You win with the top row");
    let View::TicTacToe(board) = view else { unreachable!() };
    assert_eq!(board.winning_line().iter().map(|cell| cell.number()).collect::<Vec<_>>(), [1, 2, 3, 4, 5]);
}

#[test]
fn lines_do_not_wrap_round_the_edge() {
    assert_eq!([3, 4, 5].map(|side| Grid::of(side).lines.len()), [8, 10, 28]);
    assert!(!position("tictactoe 5x5", "4 11 5 12 6 21 7").status().is_over());
}

#[test]
fn the_board_reads_aloud() {
    let view = position("tictactoe 3x3", "5 1").view(None);
    let said = ["Row 1: O, 2, 3.", "Row 2: 4, X, 6.", "Row 3: 7, 8, 9."];
    assert_eq!(view.describe(&players(Some(0))), said);
    assert_eq!(view.last_move(&players(Some(0))).unwrap(), "bob played O in cell 1.");
    assert_eq!(view.json().to_string(), r#"{"cells":[1,null,null,null,0,null,null,null,null]}"#);
}

fn has_line(grid: &Grid, marks: u32) -> bool {
    grid.lines.iter().any(|line| line & !marks == 0)
}

/// The published counts are for play without the early draw.
#[test]
fn the_lines_give_the_published_counts() {
    /// The games from here that the mover wins, loses and draws.
    fn games(mine: u32, theirs: u32, seen: &mut HashMap<(u32, u32), [u32; 3]>) -> [u32; 3] {
        let grid = Grid::of(3);
        let free = 0x1ff & !(mine | theirs);
        let tally = match seen.get(&(mine, theirs)) {
            Some(&tally) => tally,
            None if has_line(grid, theirs) => [0, 1, 0],
            None if free == 0 => [0, 0, 1],
            None => bits(free).fold([0; 3], |[won, lost, drawn], cell| {
                let reply = games(theirs, mine | 1 << cell, seen);
                [won + reply[1], lost + reply[0], drawn + reply[2]]
            }),
        };
        seen.insert((mine, theirs), tally);
        tally
    }
    let grid = Grid::of(3);
    let mut seen = HashMap::new();
    assert_eq!(games(0, 0, &mut seen), [131_184, 77_904, 46_080]);
    assert_eq!(seen.len(), 5_478);
    let distinct: HashSet<_> =
        seen.keys().map(|&(mine, theirs)| grid.marks(mine).key(&grid.marks(theirs))).collect();
    assert_eq!(distinct.len(), 765);
}

#[test]
fn hard_never_loses_any_line_of_3x3() {
    fn explore(round: &Round, computer: Seat, seed: &mut u64) {
        let Some(seat) = round.status().turn() else {
            return assert_ne!(
                round.status(),
                Status::Won(computer.other()),
                "{:?}",
                round.view(None).moves()
            );
        };
        *seed += 1;
        let chosen = || mover(round).choose(Level::Hard, Budget::nodes(0), &mut rng(*seed));
        for play in if seat == computer { vec![chosen().unwrap()] } else { mover(round).legal() } {
            let mut next = round.clone();
            next.play(seat, play).unwrap();
            explore(&next, computer, seed);
        }
    }
    let mut seed = 0;
    for seat in [0, 1, 0, 1] {
        explore(&start("tictactoe", 2), Seat::new(seat), &mut seed);
    }
}

/// Plain minimax for the mover: positive for a win, and larger for a quicker one.
fn minimax(grid: &Grid, mine: u32, theirs: u32, seen: &mut HashMap<(u32, u32), i32>) -> i32 {
    let free = grid.cells & !(mine | theirs);
    if let Some(&value) = seen.get(&(mine, theirs)) {
        return value;
    }
    let value = if has_line(grid, theirs) {
        -1 - free.count_ones() as i32
    } else {
        bits(free).map(|cell| -minimax(grid, theirs, mine | 1 << cell, seen)).max().unwrap_or(0)
    };
    seen.insert((mine, theirs), value);
    value
}

#[test]
fn hard_wins_soonest_and_loses_latest() {
    let mut values = BTreeSet::new();
    for (side, seed) in (3..=5).flat_map(|side| (0..20).map(move |seed| (side, seed))) {
        let mut round = start(&format!("tictactoe {side}x{side}"), 2);
        let rng = &mut rng(seed);
        while mover(&round).legal().len() > 7 {
            let next = mover(&round).sure_move(Level::Medium, rng).unwrap();
            play(&mut round, &next.to_string());
        }
        let View::TicTacToe(board) = mover(&round) else { unreachable!() };
        let Some(evaluation) =
            round.status().turn().and_then(|_| mover(&round).evaluate(Depth::Choice, &mut ample().start()))
        else {
            continue;
        };
        let grid = board.grid();
        let (mine, theirs) = board.sides();
        let seen = &mut HashMap::new();
        let value = minimax(grid, mine, theirs, seen);
        assert_eq!((evaluation.value, evaluation.certainty), (value.signum(), Certainty::Proven));
        let crate::games::Move::TicTacToe(cell) = evaluation.best.choose(rng).unwrap() else {
            unreachable!()
        };
        assert_eq!(-minimax(grid, theirs, mine | cell.bit(), seen), value, "{board:?}");
        values.insert(evaluation.value);
    }
    assert_eq!(values, [-1, 0, 1].into());
}

#[test]
fn the_larger_boards_have_their_published_values() {
    let value = |line: &str| analyze(line, Budget::nodes(0)).map(|analysis| (analysis.value, analysis.exact));
    assert_eq!(value("tictactoe 4x4"), Ok((Some(0), Some(true))));
    // After 7, only the centre holds.
    assert_eq!(value("tictactoe 5x5 7 13"), Ok((Some(0), Some(true))));
    assert_eq!(value("tictactoe 5x5 7 19"), Ok((Some(1), Some(true))));
}

#[test]
fn hard_opens_in_any_corner_where_most_replies_lose() {
    let opening = |seed| mover(&start("tictactoe", 2)).choose(Level::Hard, ample(), &mut rng(seed)).unwrap();
    let openings: BTreeSet<_> = (0..20).map(|seed| opening(seed).to_string()).collect();
    assert_eq!(openings, ["1", "3", "7", "9"].map(String::from).into());
}

#[test]
fn medium_wins_and_blocks_but_can_be_forked() {
    let medium = |moves| mover(&position("tictactoe", moves)).sure_move(Level::Medium, &mut rng(0)).unwrap();
    assert_eq!(medium("1 4 2").to_string(), "3");
    assert_eq!(medium("1 4 2 5 9").to_string(), "6");
    let (won, lost) = record("tictactoe", Level::Hard, Level::Medium, 20);
    assert!(won > 0 && lost == 0, "{won}-{lost}");
    let (won, lost) = record("tictactoe", Level::Medium, Level::Easy, 100);
    assert!(won > 3 * lost, "{won}-{lost}");
}

#[test]
fn hints_give_their_reasons() {
    let hint = |moves| hint(&position("tictactoe", moves));
    assert_eq!(hint("1 5 2"), "3 blocks the top row");
    assert_eq!(hint("1 2 4 3"), "7 completes the left column");
    assert_eq!(hint("1"), "5 is the only move that holds the draw");
    assert!(hint("1 2").ends_with(" wins in 3 moves, whatever your opponent does"));
    assert!(hint("1 2 5 9").contains(" makes two threats at once, in "));
}
