//! The rules and the views, checked on seeded random rounds.

use std::collections::{BTreeSet, HashSet};

use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::games::tests::{finish, players, rng, start};
use crate::games::{
    Budget, GameKind, Illegal, Level, Move, Round, Seat, Status, View, dots, three, tictactoe,
};

macro_rules! suite {
    ($($name:ident: $game:literal, $seats:literal seats, $rounds:literal rounds;)+) => {
        $(#[test]
        fn $name() {
            check_game($game, $seats, $rounds);
        })+
    };
}

#[test]
fn every_game_on_its_usual_board() {
    GameKind::ALL.iter().copied().for_each(|game| check_game(game.id(), *game.seats().start(), 6));
}

suite! {
    tictactoe_3x3: "tictactoe 3x3", 2 seats, 20 rounds;
    tictactoe_4x4: "tictactoe 4x4", 2 seats, 8 rounds;
    tictactoe_5x5: "tictactoe 5x5", 2 seats, 5 rounds;
    dots_2x2: "dots 2x2", 2 seats, 10 rounds;
    dots_2x8: "dots 2x8", 3 seats, 2 rounds;
    dots_5x3: "dots 5x3", 4 seats, 2 rounds;
    dots_8x8: "dots 8x8", 2 seats, 1 rounds;
}

fn check_game(game: &str, seats: usize, rounds: u64) {
    (0..rounds).for_each(|seed| check_round(game, seats, seed));
    let round = finish(start(game, seats), &[Level::Hard, Level::Easy, Level::Medium, Level::Easy], 0);
    // Every face offers a review on the word of `has_review_for`.
    let reviewed = round.view(None).review(Budget::nodes(0)).is_some();
    assert_eq!(reviewed, round.variant().game.has_review_for(seats), "{game}");
}

/// The moves of a round of each game, and a wide range of others, some of them on no board.
fn all_moves() -> Vec<Move> {
    let sample = |game: GameKind| finish(start(game.id(), *game.seats().start()), &[Level::Easy; 4], 0);
    let played = GameKind::ALL.iter().copied().flat_map(|game| sample(game).view(None).history());
    let cells = (0..27).chain([32, 999]).map(tictactoe::Cell::new).map(Move::from);
    let edges = dots::Edge::all(crate::games::Size::square(9)).map(Move::from);
    let draws = [three::Source::Hidden, three::Source::Revealed].map(three::Move::Draw);
    let cards = (0..6).map(three::Move::Discard).chain(draws).map(Move::from);
    let moves: HashSet<_> = played.map(|(_, play)| play).chain(cells).chain(edges).chain(cards).collect();
    moves.into_iter().collect()
}

fn check_round(game: &str, seats: usize, seed: u64) {
    let rng = &mut rng(seed);
    let moves = all_moves();
    let variant = start(game, seats).variant();
    let first = Seat::new(seed as usize % seats);
    let mut round = Round::new(variant, first).unwrap();
    // Fed only with text, as a stored match is.
    let mut replay = round.clone();
    assert_eq!(round.status(), Status::Playing(first));

    let mut written = Vec::new();
    while let Some(seat) = round.status().turn() {
        assert!(written.len() < 1_000, "the round never ends");
        if let Some(chance) = round.roll(rng) {
            check_moves(&round, &moves);
            round.apply_chance(&chance).unwrap();
            replay.apply_chance(&replay.parse_chance(&chance.to_string()).unwrap()).unwrap();
        }
        assert!(!round.wants_chance());
        if written.len() < 12 || rng.random_ratio(1, 8) {
            check_moves(&round, &moves);
            check_views(&round);
        }

        let before = round.view(None);
        let &play = round.view(Some(seat)).legal().choose(rng).expect("a round in play has a legal move");
        round.play(seat, play).unwrap();
        written.push(play.to_string());
        replay.play(seat, replay.parse_move(&play.to_string()).unwrap()).unwrap();
        assert_eq!(replay, round);
        let after = round.view(None);
        assert_eq!(after.history().last(), Some(&(seat, play)));
        assert_eq!(after.rewind(written.len() - 1), (!variant.game.has_secrets()).then_some(before));
    }
    assert_eq!(round.view(None).moves(), written);
    assert_eq!(round.view(None).move_count(), written.len());
    check_moves(&round, &moves);
    check_views(&round);
}

/// Listed moves are accepted, all others are refused, and a refusal changes nothing.
fn check_moves(round: &Round, moves: &[Move]) {
    for seat in (0..=round.variant().seats).map(Seat::new) {
        let legal = round.view(Some(seat)).legal();
        let mut refuser = round.clone();
        for &play in moves.iter().filter(|play| !legal.contains(play)) {
            let why = refuser.play(seat, play).expect_err("an unlisted move is refused");
            assert_eq!(why.is_not_your_turn(), round.status().turn().is_some_and(|turn| turn != seat));
            assert_eq!(why == Illegal::RoundOver, round.status().is_over());
        }
        assert_eq!(&refuser, round);
        for play in legal {
            assert!(round.variant().game.looks_like_move(&play.to_string()));
            assert_eq!(round.parse_move(&play.to_string().to_uppercase()), Ok(play));
            round.clone().play(seat, play).unwrap();
        }
    }
}

/// Every view agrees with the round, reads as plain text, and loses no piece.
fn check_views(round: &Round) {
    for viewer in [None, Some(0), Some(1)] {
        let view = round.view(viewer.map(Seat::new));
        let players = players(viewer);
        assert_eq!(view.status(), round.status());
        assert_eq!(view.ending(&players).is_some(), round.status().is_over());
        assert_eq!(view.last_move(&players).is_some(), view.move_count() > 0);
        assert_eq!(view.sure_move(Level::Medium, &mut rng(0)).is_some(), !view.legal().is_empty());
        for line in view.describe(&players).into_iter().chain(view.last_move(&players)).chain([view.prompt()])
        {
            assert!(line.ends_with('.') && line.bytes().all(|byte| (b' '..=b'~').contains(&byte)), "{line}");
        }
        check_pieces(&view);
    }
}

/// For the games whose pieces can be counted.
fn check_pieces(view: &View) {
    if let View::TicTacToe(board) = view {
        assert_eq!(board.cells().iter().flatten().count(), view.move_count());
    }
    if let View::Dots(board) = view {
        let size = board.size();
        let taken = board.scores().iter().sum::<usize>();
        assert_eq!(taken + board.boxes_left(), size.rows * size.cols);
        assert_eq!(board.log().iter().map(|entry| entry.2).sum::<usize>(), taken);
        assert_eq!(board.boxes_left() == 0, view.status().is_over());
    }
    if let View::Three(table) = view {
        let mut shown = BTreeSet::from_iter(table.discards().iter().copied());
        let mut hidden = table.deck();
        shown.extend(table.pending());
        for seat in [0, 1].map(Seat::new) {
            match table.hand(seat) {
                Some(hand) => shown.extend(hand.into_iter().flatten()),
                None => hidden += 4 - usize::from(table.gap(seat).is_some()),
            }
        }
        assert_eq!(shown.len() + hidden, 52);
    }
}

#[test]
fn every_size_plays_to_an_end() {
    for &game in GameKind::ALL {
        for size in game.sizes() {
            let round = finish(start(&format!("{game} {size}"), 2), &[Level::Easy; 2], 0);
            check_pieces(&round.view(None));
        }
    }
}
