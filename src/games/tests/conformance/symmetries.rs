//! A game lists exactly the symmetries that its rules have, and its diagrams tell positions apart.
//!
//! The check trusts nothing in the list. It tries every turn and flip, by playing random rounds on two boards at
//! once: each move on the first board must have a mirror image on the second, with the same result.

use std::collections::HashSet;

use anyhow::{Context, Result, bail, ensure};
use rand::seq::IndexedRandom;

use crate::games::symmetry::{Diagram, Piece, Symmetry};
use crate::games::tests::{rng, start};
use crate::games::{GameKind, Round, Seat, Size, Status};

/// How many random rounds are played for each board and symmetry.
const ROUNDS: u64 = 5;

/// What the check needs of a game. It is a trait so that the check can itself be tested on faulty games.
trait Position: Clone {
    fn status(&self) -> Status;
    fn diagram(&self) -> Option<Diagram>;
    /// The position after each legal move.
    fn successors(&self) -> Vec<Self>;
}

impl Position for Round {
    fn status(&self) -> Status {
        self.status()
    }

    fn diagram(&self) -> Option<Diagram> {
        self.view(None).diagram()
    }

    fn successors(&self) -> Vec<Self> {
        self.legal().into_iter().map(|play| self.after(play).unwrap()).collect()
    }
}

/// Checks the `listed` symmetries of a game that has these empty boards.
fn check_symmetries<P: Position>(boards: &[P], listed: &[Symmetry]) -> Result<()> {
    boards.iter().try_for_each(check_diagrams)?;
    for &symmetry in Symmetry::ALL {
        match (listed.contains(&symmetry), holds(boards, symmetry)) {
            (true, false) => bail!("{symmetry:?} is listed, but the rules do not have it"),
            (false, true) => bail!("the rules have {symmetry:?}, but it is not listed"),
            _ => {}
        }
    }
    Ok(())
}

/// Each move must add one piece to the diagram, and no two moves the same one.
fn check_diagrams<P: Position>(board: &P) -> Result<()> {
    let diagram_of = |position: &P| position.diagram().context("a position has no diagram");
    let rng = &mut rng(0);
    let mut position = board.clone();
    let mut seen = HashSet::from([diagram_of(board)?]);
    loop {
        let before = diagram_of(&position)?;
        let successors = position.successors();
        for successor in &successors {
            let after = diagram_of(successor)?;
            ensure!(after.is_within_a_move_of(&before), "a move changes more than one piece");
            ensure!(seen.insert(after), "two positions have the same diagram");
        }
        let Some(next) = successors.choose(rng) else { return Ok(()) };
        position = next.clone();
    }
}

/// Whether the symmetry turns at least one board into a board of the game, and keeps the play on all such.
fn holds<P: Position>(boards: &[P], symmetry: Symmetry) -> bool {
    let pairs: Vec<_> =
        boards.iter().filter_map(|board| Some((board, image_among(boards, board, symmetry)?))).collect();
    let play_alike =
        |&(board, image): &(&P, &P)| (0..ROUNDS).all(|seed| mirrors_a_round(board, image, symmetry, seed));
    !pairs.is_empty() && pairs.iter().all(play_alike)
}

/// The one of `candidates` that looks as `position` does under the symmetry.
fn image_among<'a, P: Position>(candidates: &'a [P], position: &P, symmetry: Symmetry) -> Option<&'a P> {
    let wanted = position.diagram().map(|diagram| diagram.under(symmetry));
    candidates.iter().find(|candidate| candidate.diagram() == wanted)
}

/// Whether a random round from `board` can be copied from `image`, move for move and with the same result.
fn mirrors_a_round<P: Position>(board: &P, image: &P, symmetry: Symmetry, seed: u64) -> bool {
    let rng = &mut rng(seed);
    let mut position = board.clone();
    let mut image = image.clone();
    loop {
        let successors = position.successors();
        let image_successors = image.successors();
        if position.status() != image.status() || successors.len() != image_successors.len() {
            return false;
        }
        let Some(next) = successors.choose(rng) else { return true };
        let Some(next_image) = image_among(&image_successors, next, symmetry) else { return false };
        position = next.clone();
        image = next_image.clone();
    }
}

/// A game's usual board, its two smallest, and those turned on their sides where that is legal.
fn sample_boards(game: GameKind) -> Vec<Round> {
    let legal = game.sizes();
    let sample: Vec<_> = legal.iter().copied().take(2).chain(game.default_size()).collect();
    let is_sampled =
        |size: &&Size| sample.contains(size) || sample.contains(&Symmetry::TurnLeft.size(**size));
    let boards = legal.iter().filter(is_sampled).map(|size| start(&format!("{game} {size}"), 2));
    if legal.is_empty() { vec![start(game.id(), 2)] } else { boards.collect() }
}

#[test]
fn every_game_lists_exactly_the_symmetries_of_its_rules() {
    for &game in GameKind::ALL {
        let listed = game.about().symmetries;
        if game.has_secrets() {
            assert_eq!(listed, [], "{game}");
        } else {
            check_symmetries(&sample_boards(game), listed).unwrap_or_else(|fault| panic!("{game}: {fault}"));
        }
    }
}

/// A small game for testing the check. Pieces drop to the bottom of a column, so its only symmetry is the flip
/// from left to right. Two of one's own, side by side, win.
#[derive(Clone)]
struct Gravity {
    pieces: Vec<Piece>,
    /// Makes the diagram, rightly or wrongly.
    draw: fn(&[Piece]) -> Option<Diagram>,
    /// A rule that the diagram does not show, and that spoils the symmetry: the bottom left cell wins as well.
    corner_wins: bool,
}

const GRAVITY_BOARD: Size = Size::square(4);
const GRAVITY: Gravity = Gravity {
    pieces: Vec::new(),
    draw: |pieces| Some(Diagram::new(GRAVITY_BOARD, pieces.iter().copied())),
    corner_wins: false,
};

impl Position for Gravity {
    fn status(&self) -> Status {
        let Some(last) = self.pieces.last() else { return Status::Playing(Seat::FIRST) };
        let is_beside = |other: &Piece| {
            (other.row, other.kind) == (last.row, last.kind) && other.col.abs_diff(last.col) == 1
        };
        let is_in_corner = (last.row, last.col) == (GRAVITY_BOARD.rows - 1, 0);
        if self.pieces.iter().any(is_beside) || (self.corner_wins && is_in_corner) {
            Status::Won(Seat::new(last.kind))
        } else if self.pieces.len() == GRAVITY_BOARD.area() {
            Status::Drawn
        } else {
            Status::Playing(Seat::new(last.kind).other())
        }
    }

    fn diagram(&self) -> Option<Diagram> {
        (self.draw)(&self.pieces)
    }

    fn successors(&self) -> Vec<Self> {
        let Some(seat) = self.status().turn() else { return Vec::new() };
        let drop_into = |col| {
            let height = self.pieces.iter().filter(|piece| piece.col == col).count();
            let row = GRAVITY_BOARD.rows.checked_sub(height + 1)?;
            let mut next = self.clone();
            next.pieces.push(Piece { row, col, kind: seat.index() });
            Some(next)
        };
        (0..GRAVITY_BOARD.cols).filter_map(drop_into).collect()
    }
}

fn fault<P: Position>(boards: &[P], listed: &[Symmetry]) -> String {
    check_symmetries(boards, listed).unwrap_err().to_string()
}

#[test]
fn a_game_with_the_right_symmetries_passes() {
    check_symmetries(&[GRAVITY], &[Symmetry::FlipLeftRight]).unwrap();
    check_symmetries(&[Gravity { corner_wins: true, ..GRAVITY }], &[]).unwrap();
}

#[test]
fn a_game_that_lists_a_wrong_symmetry_fails() {
    for &wrong in Symmetry::ALL.iter().filter(|symmetry| **symmetry != Symmetry::FlipLeftRight) {
        let expected = format!("{wrong:?} is listed, but the rules do not have it");
        assert_eq!(fault(&[GRAVITY], &[Symmetry::FlipLeftRight, wrong]), expected);
    }
    assert_eq!(
        fault(&[Gravity { corner_wins: true, ..GRAVITY }], &[Symmetry::FlipLeftRight]),
        "FlipLeftRight is listed, but the rules do not have it"
    );
}

#[test]
fn a_game_that_lists_no_symmetries_fails() {
    let expected = "the rules have FlipLeftRight, but it is not listed";
    assert_eq!(fault(&[GRAVITY], &[]), expected);
    for game in [GameKind::TicTacToe, GameKind::Dots] {
        assert_eq!(fault(&sample_boards(game), &[]), expected);
    }
}

#[test]
fn a_game_that_leaves_out_one_symmetry_fails() {
    for &missing in Symmetry::ALL {
        let listed: Vec<_> = Symmetry::ALL.iter().copied().filter(|symmetry| *symmetry != missing).collect();
        let expected = format!("the rules have {missing:?}, but it is not listed");
        assert_eq!(fault(&[start("tictactoe", 2)], &listed), expected);
    }
}

#[test]
fn a_game_with_faulty_diagrams_fails() {
    let fault = |draw| fault(&[Gravity { draw, ..GRAVITY }], &[Symmetry::FlipLeftRight]);
    assert_eq!(fault(|_| None), "a position has no diagram");
    assert_eq!(fault(|_| Some(Diagram::new(GRAVITY_BOARD, []))), "two positions have the same diagram");
    assert_eq!(
        fault(|pieces| Some(Diagram::new(GRAVITY_BOARD, pieces.last().copied()))),
        "a move changes more than one piece"
    );
    // The pieces are off centre in a grid that is too wide.
    assert_eq!(
        fault(|pieces| Some(Diagram::new(Size { rows: 4, cols: 5 }, pieces.iter().copied()))),
        "FlipLeftRight is listed, but the rules do not have it"
    );
}
