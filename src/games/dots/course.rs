//! The lessons and puzzles of Dots and Boxes, and how a puzzle's theme is recognised.

use super::levels::{GRABBER, KEEPER, MISER, THINKER};
use crate::games::course::{Course, PuzzleBoard, PuzzleRecipe, PuzzleSet, RightMove, Theme};
use crate::games::{GameKind, Level, Move, Round, Size, View};

pub(super) const COURSE: Course = Course {
    lessons: include_str!("lessons.toml"),
    plain_level: MISER,
    puzzles: Some(PuzzleSet {
        lines: include_str!("puzzles.txt"),
        themes: &[CAPTURE, SAFE_EDGE, GIFT, TWO_BOX_GIFT, DOUBLE_CROSS, LOOP, CHAIN_COUNT, SACRIFICE],
        recipe: PuzzleRecipe {
            boards: &[
                PuzzleBoard { size: Size { rows: 2, cols: 3 }, most_moves: 10, suits_a_day: true },
                PuzzleBoard { size: Size { rows: 2, cols: 4 }, most_moves: 12, suits_a_day: true },
                PuzzleBoard { size: Size { rows: 3, cols: 3 }, most_moves: 16, suits_a_day: true },
                PuzzleBoard { size: Size { rows: 3, cols: 4 }, most_moves: 20, suits_a_day: true },
                PuzzleBoard { size: Size { rows: 4, cols: 4 }, most_moves: 24, suits_a_day: true },
                PuzzleBoard { size: Size { rows: 4, cols: 5 }, most_moves: 28, suits_a_day: false },
                PuzzleBoard { size: Size { rows: 5, cols: 5 }, most_moves: 33, suits_a_day: false },
            ],
            players: &[GRABBER, Level::Medium, KEEPER],
            slow_from: THINKER,
            usual_choices: 15,
            theme_of,
            structure_of,
        },
    }),
};

pub(super) const CAPTURE: Theme = Theme {
    game: GameKind::Dots,
    id: "capture",
    title: "Taking boxes",
    lesson: Some("chains"),
    quota: 240,
    moral: "Take the boxes. Here, leaving them costs more than it gains.",
};
pub(super) const SAFE_EDGE: Theme = Theme {
    game: GameKind::Dots,
    id: "safe-edge",
    title: "Safe lines",
    lesson: Some("third-side"),
    quota: 290,
    moral: "Draw a line that does not give any box its third side.",
};
pub(super) const GIFT: Theme = Theme {
    game: GameKind::Dots,
    id: "gift",
    title: "Giving boxes away",
    lesson: Some("shortest"),
    quota: 500,
    moral: "When you must give boxes away, count them first, and see who must give next.",
};
pub(super) const TWO_BOX_GIFT: Theme = Theme {
    game: GameKind::Dots,
    id: "two-box-gift",
    title: "Giving two boxes",
    lesson: Some("two-box-gifts"),
    quota: 290,
    moral: "To give away two boxes, draw the line between them. Then they cannot be handed back.",
};
pub(super) const DOUBLE_CROSS: Theme = Theme {
    game: GameKind::Dots,
    id: "double-cross",
    title: "The double-cross",
    lesson: Some("double-cross"),
    quota: 500,
    moral: "Leave the last two boxes of a chain. Your opponent takes them, and must open the next chain.",
};
pub(super) const LOOP: Theme = Theme {
    game: GameKind::Dots,
    id: "loop",
    title: "Loops",
    lesson: Some("loops"),
    quota: 290,
    moral: "To make the other player open the next chain, you give up four boxes in a loop, but only two in a chain.",
};
pub(super) const CHAIN_COUNT: Theme = Theme {
    game: GameKind::Dots,
    id: "chain-count",
    title: "Counting chains",
    lesson: Some("long-chain-rule"),
    quota: 770,
    moral: "Safe lines are not all the same. They shape the chains, and decide who must open the first long one.",
};
pub(super) const SACRIFICE: Theme = Theme {
    game: GameKind::Dots,
    id: "sacrifice",
    title: "Sacrifices",
    lesson: Some("sacrifice"),
    quota: 500,
    moral: "Giving away a box or two early can change who must open the long chains.",
};

fn theme_of(right: &RightMove<'_>) -> Option<&'static Theme> {
    let (View::Dots(before), Move::Dots(edge)) = (right.start.view(None), right.play) else { return None };
    let after = before.after(edge)?;
    if after.boxes_left() < before.boxes_left() {
        return Some(&CAPTURE);
    }

    let chains = before.chains();
    let opened = chains.all.iter().find(|chain| chain.edges.contains(&edge));
    let declines_boxes = !chains.on_offer.is_empty();
    if declines_boxes {
        let boxes_left_on_offer = after.chains().on_offer.len();
        return match (opened, boxes_left_on_offer) {
            (None, 2) => Some(&DOUBLE_CROSS),
            (None, 4) => Some(&LOOP),
            _ => None,
        };
    }

    let is_right = |edge| right.all_right.contains(&Move::Dots(edge));
    Some(match opened {
        None if right.all_right.len() == chains.safe_edges => &SAFE_EDGE,
        None => &CHAIN_COUNT,
        Some(_) if chains.safe_edges > 0 => &SACRIFICE,
        Some(chain) if chain.is_loop => &LOOP,
        Some(chain) if chain.boxes.len() == 2 && !is_right(chain.edges[0]) => &TWO_BOX_GIFT,
        Some(_) => &GIFT,
    })
}

/// The chains and loops, the boxes on offer and the safe lines. Where they lie makes little difference to the play.
fn structure_of(round: &Round) -> Option<String> {
    let View::Dots(board) = round.view(None) else { return None };
    let chains = board.chains();
    let lengths: Vec<_> = chains.all.iter().map(|chain| (chain.boxes.len(), chain.is_loop)).collect();
    Some(format!("{lengths:?} {} {}", chains.on_offer.len(), chains.safe_edges))
}
