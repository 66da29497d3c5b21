use std::collections::HashMap;

mod levels;
mod search;

use super::{Board, Edge};
use crate::games::game::{Certainty, Depth, GameView};
use crate::games::tests::{ample, hint, mover, play, players, position, rng, start};
use crate::games::{Budget, Level, Move, Round, Seat, Status, View, analyze};

/// Two rows of four, with every edge across drawn: two chains of four.
const TWO_CHAINS: &str = "a1b1 b1c1 c1d1 d1e1 a2b2 b2c2 c2d2 d2e2 a3b3 b3c3 c3d3 d3e3";

/// The outside of 2x2, which leaves a loop of four.
const RING: &str = "a1b1 b1c1 c1c2 c2c3 b3c3 a3b3 a2a3 a1a2";

fn board(round: &Round) -> Board {
    let View::Dots(board) = mover(round) else { unreachable!() };
    board
}

#[test]
fn an_edge_is_read_in_either_order_and_case() {
    let round = start("dots 2x3", 2);
    let read = |text| round.parse_move(text).map(|play| play.to_string()).map_err(|why| why.to_string());
    assert_eq!(read("D3c3").unwrap(), "c3d3");
    assert_eq!(read("a2A1").unwrap(), "a1a2");
    assert_eq!(read("a3a4").unwrap_err(), "That line is off the board. The dots run from a1 to d3.");
    for text in
        ["a1b2", "a1c1", "a1a1", "a0a1", "a1", "a1b1c1", "z9z8", "a257b257", "a1a18446744073709551615"]
    {
        assert!(read(text).is_err(), "{text}");
    }
    assert!(read("a18446744073709551615a18446744073709551615").is_err());
}

#[test]
fn the_closer_scores_whoever_drew_the_other_sides() {
    let round = position("dots 2x2", "a1b1 c2c3 a1a2 b3c3 a2b2 b1b2");
    assert_eq!((board(&round).scores(), round.status()), (vec![0, 1], Status::Playing(Seat::new(1))));
}

#[test]
fn one_edge_closes_two_boxes_and_earns_one_more_move() {
    let mut round = position("dots 2x3", "a1b1 b1c1 a2b2 b2c2 a1a2 c1c2 b1b2");
    assert_eq!(
        round.view(None).last_move(&players(None)).unwrap(),
        "ann drew b1b2 and closed two boxes, a1 and b1."
    );
    play(&mut round, "d2d3");
    assert_eq!((board(&round).scores(), round.status()), (vec![2, 0], Status::Playing(Seat::new(1))));
}

#[test]
fn declined_boxes_wait_for_a_move() {
    let mut round = position("dots 2x4", TWO_CHAINS);
    play(&mut round, "a1a2 b1b2 c1c2 e1e2");
    assert_eq!((board(&round).scores(), round.status()), (vec![0, 2], Status::Playing(Seat::FIRST)));
    let said = [
        "Boxes: you 0 and bob 2; 6 left.",
        "Row 1: a1 is bob's; b1 is bob's; c1 needs d1d2; d1 needs d1d2.",
        "Row 2: a2 needs a2a3 and b2b3; b2 needs b2b3 and c2c3; c2 needs c2c3 and d2d3; d2 needs d2d3 and e2e3.",
        "2 boxes can be taken. Start with d1d2.",
        "After that there is no safe line, only a chain of 4.",
    ];
    assert_eq!(round.view(None).describe(&players(Some(0))), said);
}

#[test]
fn a_tie_for_most_is_a_draw() {
    let mut round = start("dots 2x4", 3);
    play(&mut round, TWO_CHAINS);
    play(&mut round, "a1a2 b1b2 c1c2 d1d2 e1e2 a2a3 b2b3 c2c3 d2d3 e2e3");
    assert_eq!(board(&round).scores(), [0, 4, 4]);
    assert_eq!(round.view(None).ending(&players(None)).unwrap(), "Draw: 4 boxes each");
}

#[test]
fn a_retired_seat_is_skipped_and_cannot_win() {
    let mut round = start("dots 2x2", 3);
    play(&mut round, RING);
    play(&mut round, "b1b2 a2b2 b2c2");
    assert_eq!(board(&round).scores(), [2, 0, 0]);
    round.retire(Seat::FIRST);
    assert_eq!(round.status(), Status::Playing(Seat::new(1)));

    let mut deserted = round.clone();
    deserted.retire(Seat::new(1));
    assert_eq!(deserted.view(None).ending(&players(None)).unwrap(), "cleo wins as the last player left");

    play(&mut round, "b2b3");
    assert_eq!(round.status(), Status::Won(Seat::new(1)));
    assert_eq!(round.view(None).rewind(12), Some(round.view(None)));
}

/// Plain minimax over the subsets of the open edges, knowing nothing of chains.
struct Reference {
    edges: Vec<Edge>,
    /// For each edge, the open sides of each box beside it.
    boxes: Vec<Vec<u32>>,
    seen: HashMap<u32, i32>,
}

impl Reference {
    fn new(board: &Board) -> Self {
        let edges = board.options();
        let bit = |side: &Edge| edges.iter().position(|edge| edge == side).map_or(0, |index| 1 << index);
        let sides = |(row, col)| Edge::around(row, col).iter().map(bit).sum();
        let boxes = edges.iter().map(|edge| edge.boxes(board.size()).map(sides).collect()).collect();
        Self { edges, boxes, seen: HashMap::new() }
    }

    fn after(&mut self, open: u32, edge: usize) -> i32 {
        let closed = self.boxes[edge].iter().filter(|&&sides| sides & open == 1 << edge).count() as i32;
        let rest = self.value(open & !(1 << edge));
        if closed > 0 { closed + rest } else { -rest }
    }

    fn value(&mut self, open: u32) -> i32 {
        if let Some(&value) = self.seen.get(&open) {
            return value;
        }
        let value = crate::games::bits::bits(open).map(|edge| self.after(open, edge)).max().unwrap_or(0);
        self.seen.insert(open, value);
        value
    }
}

#[test]
fn hard_agrees_with_plain_minimax() {
    let games = ["dots 2x2", "dots 2x3", "dots 3x3", "dots 3x4"];
    for seed in 0..48 {
        // Random play leaves boxes on offer in odd shapes; `medium` leaves chains.
        let level = [Level::Easy, Level::Medium, Level::Easy][seed % 3];
        let mut round = start(games[seed % 4], 2);
        let rng = &mut rng(seed as u64);
        while mover(&round).legal().len() > 10 {
            let next = mover(&round).sure_move(level, rng).unwrap();
            play(&mut round, &next.to_string());
        }
        let mut reference = Reference::new(&board(&round));
        let mut open = (1 << 10) - 1;
        while let Some(seat) = round.status().turn() {
            let view = mover(&round);
            let scores = board(&round).scores();
            let evaluation = view.evaluate(Depth::Choice, &mut ample().start()).unwrap();
            let value = reference.value(open);
            let lead = scores[seat.index()] as i32 - scores[seat.other().index()] as i32;
            assert_eq!(
                (evaluation.value, evaluation.certainty),
                (lead + value, Certainty::Proven),
                "{:?}",
                view.moves()
            );

            let edges = reference.edges.clone();
            let index = |play| edges.iter().position(|&edge| Move::Dots(edge) == play).unwrap();
            for best in [evaluation.best[0], view.choose(Level::Hard, ample(), rng).unwrap()] {
                assert_eq!(reference.after(open, index(best)), value, "{best} after {:?}", view.moves());
            }
            let next = view.sure_move(level, rng).unwrap();
            open &= !(1 << index(next));
            round.play(seat, next).unwrap();
        }
    }
}

#[test]
fn small_boards_have_their_published_values() {
    let value =
        |line| analyze(line, ample()).map(|analysis| (analysis.value.unwrap(), analysis.exact.unwrap()));
    // On 2x2 an outer first edge wins, and an inner one ties.
    assert_eq!(value("dots 2x2 a1b1"), Ok((-2, true)));
    assert_eq!(value("dots 2x2 b1b2"), Ok((0, true)));
    assert_eq!(value("dots 2x2"), Ok((2, true)));
}

#[test]
fn an_ending_of_long_chains_on_8x8_is_proven_at_a_glance() {
    let across =
        Edge::all(crate::games::Size::square(8)).filter(|edge| edge.direction() == super::Direction::Across);
    let moves: Vec<_> = across.map(|edge| edge.to_string()).collect();
    let analysis = analyze(&format!("dots 8x8 {}", moves.join(" ")), Budget::nodes(0)).unwrap();
    // Eight chains of eight: the opponent declines two boxes of each but the last.
    assert_eq!((analysis.value, analysis.exact), (Some(14 - 50), Some(true)));
}

#[test]
fn hard_takes_a_chain_at_once_and_thinks_only_over_its_last_two() {
    let mut round = position("dots 2x4", &format!("{TWO_CHAINS} a1a2"));
    for edge in ["b1b2", "c1c2"] {
        assert_eq!(mover(&round).sure_move(Level::Hard, &mut rng(0)).unwrap().to_string(), edge);
        play(&mut round, edge);
    }
    assert_eq!(mover(&round).sure_move(Level::Hard, &mut rng(0)), None);
    assert_eq!(hint(&round), "e1e2 gives up two boxes so that your opponent must open the next chain");
    assert_eq!(mover(&round).sure_move(Level::Medium, &mut rng(0)).unwrap().to_string(), "d1d2");
}

#[test]
fn hints_name_what_is_given_away() {
    assert!(hint(&position("dots 2x4", TWO_CHAINS)).ends_with(" opens the shortest chain, of four boxes"));
    assert!(hint(&position("dots 2x2", RING)).contains(" opens a loop of four boxes"));
    let reason = |moves, edge: &str| {
        super::reasons::explain(
            &board(&position("dots 2x4", moves)),
            edge.parse().unwrap(),
            &mut ample().start(),
        )
    };
    assert!(
        reason("a1b1 b1c1 c1d1 a2b2 b2c2", "c2d2")
            .starts_with("gives nothing away, and makes a long chain. Their number, now 1")
    );
    assert!(reason(TWO_CHAINS.trim_end_matches(" d3e3"), "d3e3").starts_with("is the last safe line"));
    assert!(hint(&start("dots 8x8", 2)).ends_with(" gives nothing away"));
}
