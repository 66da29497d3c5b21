//! Checks the reasons of Dots and Boxes, by drawing lines and counting boxes.

use super::Case;
use crate::games::dots::Board;
use crate::games::{Move, Round, Seat, View};

fn board(round: &Round) -> Board {
    let View::Dots(board) = round.view(None) else { panic!("not Dots and Boxes") };
    board
}

fn takes_a_box(round: &Round, play: Move) -> bool {
    board(&round.after(play).unwrap()).boxes_left() < board(round).boxes_left()
}

/// The boxes that the player to move gets by taking all that they can.
fn takeable(round: &Round) -> Vec<(usize, usize)> {
    let start = board(round);
    let mut round = round.clone();
    while let Some(play) = round.legal().into_iter().find(|play| takes_a_box(&round, *play)) {
        round.advance(play).unwrap();
    }
    let end = board(&round);
    let all = (0..start.size().rows).flat_map(|row| (0..start.size().cols).map(move |col| (row, col)));
    all.filter(|&(row, col)| start.box_owner(row, col) != end.box_owner(row, col)).collect()
}

fn has_safe_line(round: &Round) -> bool {
    round.legal().into_iter().any(|play| takeable(&round.after(play).unwrap()).is_empty())
}

/// A move that ends a turn.
struct TurnEnd {
    seat: Seat,
    before: Round,
    /// Its player could have taken a box instead.
    is_declining: bool,
    /// What the other player can take after it.
    given: Vec<(usize, usize)>,
}

fn turn_ends(case: &Case, line: Vec<Move>) -> Vec<TurnEnd> {
    let mut round = case.before.clone();
    let mut ends = Vec::new();
    for play in line {
        let after = round.after(play).unwrap();
        if !takes_a_box(&round, play) {
            let seat = round.status().turn().unwrap();
            let is_declining = !takeable(&round).is_empty();
            ends.push(TurnEnd { seat, before: round, is_declining, given: takeable(&after) });
        }
        round = after;
    }
    ends
}

fn long_openings(ends: &[TurnEnd]) -> impl Iterator<Item = &TurnEnd> {
    ends.iter().filter(|end| !end.is_declining && end.given.len() >= 3)
}

/// Reads "one box" or "7 boxes".
fn amount(words: &str) -> usize {
    let number = words.split(' ').next().unwrap();
    let spelled = ["one", "two", "three", "four"].iter().position(|word| *word == number);
    spelled.map_or_else(|| number.parse().unwrap(), |index| index + 1)
}

/// Checks a name such as "chain of 7" or "loop of 4" against the move that opens it.
fn check_name(name: &str, opening: &TurnEnd) {
    let (kind, length) = name.split_once(" of ").unwrap();
    assert_eq!(length.parse(), Ok(opening.given.len()));
    // A chain of n boxes has n + 1 undrawn lines, and a loop has n.
    let board = board(&opening.before);
    let touches = |play: &Move| matches!(play, Move::Dots(edge) if edge.boxes(board.size()).any(|it| opening.given.contains(&it)));
    let lines = opening.before.legal().into_iter().filter(touches).count();
    assert!(kind == "chain" || lines == opening.given.len(), "{name} has {lines} lines");
}

pub(super) fn check_reason(case: &Case) {
    let played = turn_ends(case, case.as_played());
    let better = turn_ends(case, case.as_bettered());
    let you = case.mover;
    let first_long = |ends| long_openings(ends).next().unwrap();
    let is_gift = |end: &TurnEnd| !end.given.is_empty();
    let mut lit: Vec<_> = case.explanation.highlights.iter().map(|square| (square.row, square.col)).collect();
    lit.sort_unstable();

    if let Some(said) = case.reads("You could have taken {}. Now bob can take {}.") {
        assert_eq!([amount(said[0]), amount(said[1])], [takeable(&case.before).len(), played[0].given.len()]);
        assert_eq!(lit, played[0].given);
    } else if let Some(said) =
        case.reads("Taking the last {} means that you must open the {}. Leaving them would have made bob open {}.")
    {
        assert!(takes_a_box(&case.before, case.played) && better[0].is_declining);
        assert_eq!(amount(said[0]), better[0].given.len());
        assert_eq!([first_long(&played).seat, first_long(&better).seat], [you, you.other()]);
        check_name(said[1], first_long(&played));
        match said[2].strip_prefix("a ") {
            Some(name) => check_name(name, first_long(&better)),
            None => assert_eq!(first_long(&better).given, first_long(&played).given),
        }
        assert_eq!(lit, first_long(&played).given);
    } else if let Some(said) = case.reads("You drew the third side of a box, so bob can take {}. There was {}.") {
        assert!(has_safe_line(&case.before) && !is_gift(&better[0]));
        assert_eq!((amount(said[0]), &lit), (played[0].given.len(), &played[0].given));
    } else if let Some(said) = case.reads("You opened the {}, so bob can take all of it. It was enough to give away {}.") {
        check_name(said[0], &played[0]);
        assert_eq!((amount(said[1]), &lit), (better[0].given.len(), &played[0].given));
    } else if case.reads("You opened two boxes at their end, so bob can hand them back and {}.{}.").is_some() {
        assert!(played[0].given.len() == 2 && played[1].is_declining && played[1].given == played[0].given);
        assert_eq!(lit, played[0].given);
    } else if let Some(said) = case.reads("You opened the {}, where bob can give back two boxes {}. In the {}, that would have cost four.") {
        check_name(said[0], &played[0]);
        check_name(said[2], &better[0]);
        assert!(said[2].starts_with("loop") && played[1].is_declining && played[1].given.len() == 2);
    } else if let Some(said) =
        case.reads("After this, with best play, you must be the first to open a {}: a {}. {} could have made bob open one first.")
    {
        assert_eq!([first_long(&played).seat, first_long(&better).seat], [you, you.other()]);
        assert_eq!(said[0].ends_with("loop"), said[1].starts_with("loop"));
        check_name(said[1], first_long(&played));
        assert_eq!(said[2].strip_prefix("Giving away ").map_or(0, amount), better[0].given.len());
        assert_eq!(lit, first_long(&played).given);
    } else if case.reads("After this, with best play, the last safe line goes to bob, {}. Another {}.").is_some() {
        for (ends, giver) in [(&played, you), (&better, you.other())] {
            let gift = ends.iter().find(|end| is_gift(end)).unwrap();
            assert!(gift.seat == giver && !has_safe_line(&gift.before));
        }
    } else if let Some(said) = case.reads(
        "With best play, you must open the first long chain. After this line the long chains hold {} boxes, where another safe line kept them to {}.",
    ) {
        let boxes = |ends| long_openings(ends).map(|end| end.given.len()).sum::<usize>();
        assert_eq!([amount(said[0]), amount(said[1])], [boxes(&played), boxes(&better)]);
        assert_eq!(first_long(&played).seat, you);
    } else if let Some(said) = case.reads("Now bob can choose: take {}, or hand some back. Closing off the last {} would {}.") {
        assert_eq!([amount(said[0]), amount(said[1])], [played[0].given.len(), better[0].given.len()]);
    } else {
        panic!("nothing checks this reason: {:?}", case.explanation.reason);
    }
}
