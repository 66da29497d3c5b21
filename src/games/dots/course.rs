//! The lessons and puzzles of Dots and Boxes, and how a puzzle's theme is recognised.

use super::levels::{GRABBER, KEEPER, MISER, THINKER};
use crate::games::course::{Course, PuzzleBoard, PuzzleRecipe, PuzzleSet, RightMove, Theme};
use crate::games::{Level, Move, Size, View};

pub(super) const COURSE: Course = Course {
    lessons: include_str!("lessons.toml"),
    plain_level: MISER,
    puzzles: Some(PuzzleSet {
        lines: include_str!("puzzles.txt"),
        themes: &[CAPTURE, SAFE_EDGE, GIFT, TWO_BOX_GIFT, DOUBLE_CROSS, LOOP, CHAIN_COUNT, SACRIFICE],
        recipe: PuzzleRecipe {
            boards: &[
                PuzzleBoard { size: Size { rows: 3, cols: 3 }, most_moves: 16 },
                PuzzleBoard { size: Size { rows: 3, cols: 4 }, most_moves: 20 },
                PuzzleBoard { size: Size { rows: 4, cols: 4 }, most_moves: 24 },
                PuzzleBoard { size: Size { rows: 4, cols: 5 }, most_moves: 28 },
                PuzzleBoard { size: Size { rows: 5, cols: 5 }, most_moves: 33 },
            ],
            players: &[GRABBER, Level::Medium, KEEPER],
            slow_from: THINKER,
            theme_of,
        },
    }),
};

const CAPTURE: Theme = Theme {
    id: "capture",
    quota: 120,
    moral: "Take the boxes: here, leaving them costs more than it gains.",
};
const SAFE_EDGE: Theme =
    Theme { id: "safe-edge", quota: 170, moral: "Find the edge that gives no box a third side." };
const GIFT: Theme =
    Theme { id: "gift", quota: 380, moral: "When you must give boxes away, choose which with care." };
const TWO_BOX_GIFT: Theme = Theme {
    id: "two-box-gift",
    quota: 170,
    moral: "Give two boxes by the middle edge, so that they cannot be handed back.",
};
const DOUBLE_CROSS: Theme = Theme {
    id: "double-cross",
    quota: 380,
    moral: "Leave the last two boxes of a chain, and your opponent must open the next.",
};
const LOOP: Theme = Theme {
    id: "loop",
    quota: 170,
    moral: "Keeping control costs four boxes in a loop, and only two in a chain.",
};
const CHAIN_COUNT: Theme = Theme {
    id: "chain-count",
    quota: 650,
    moral: "Safe edges are not all alike: they settle the chains, and so who gets control.",
};
const SACRIFICE: Theme = Theme {
    id: "sacrifice",
    quota: 380,
    moral: "A box or two, given early, can change who must open the long chains.",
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
