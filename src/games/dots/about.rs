//! The facts about Dots and Boxes that need no round.

use super::edge::split_dot;
use super::levels::{CLOSER, LADDER, VETERAN};
use crate::games::about::{About, Boards, ContestBoard, Overlay, Sizes, SolvedBoard};
use crate::games::symmetry::Symmetry;
use crate::games::{Rules, Size};

pub(super) const ABOUT: About = About {
    id: "dots",
    aliases: &["boxes", "dotsboxes"],
    title: "Dots and Boxes",
    tagline: "close the most boxes",
    sizes: Some(Sizes {
        default: Size::square(3),
        boards: Boards::AnySides(2..=8),
        contest: Some(ContestBoard { size: Size::square(5), from_level: CLOSER }),
    }),
    seats: 2..=4,
    has_secrets: false,
    has_marks: false,
    has_margins: true,
    tosses_by_default: false,
    standard_clock: (300, 3),
    move_help: "A move is an edge, named by its two dots: a1b1 runs across, a1a2 down.",
    looks_like_move: |word| split_dot(word).is_some() || matches!(word, "draw" | "edge"),
    overlay: Some(Overlay {
        name: "chains",
        key_help: "show or hide the chains and loops",
        key_help_in_match: "show or hide the chains; a win then counts as helped",
    }),
    parts: &[
        ("row NUMBER", "what each box in a row still needs"),
        ("box DOT", "one box, named by its top left dot"),
        ("safe", "the edges that give nothing away, and safe a1b1 what that edge would give"),
        ("chains", "the chains and loops, with an edge that opens each"),
        ("edges", "every edge that is still open"),
    ],
    ladder: LADDER,
    solved: &[
        SolvedBoard { size: Size::square(2), value: 1, mastered_from: CLOSER },
        SolvedBoard { size: Size { rows: 2, cols: 3 }, value: -1, mastered_from: CLOSER },
        SolvedBoard { size: Size { rows: 2, cols: 4 }, value: 1, mastered_from: CLOSER },
        SolvedBoard { size: Size { rows: 2, cols: 5 }, value: -1, mastered_from: VETERAN },
        SolvedBoard { size: Size::square(3), value: -1, mastered_from: CLOSER },
    ],
    symmetries: Symmetry::ALL,
    course: super::course::COURSE,
    rules: Rules {
        paragraphs: &[
            "Take turns to draw an edge between two neighbouring dots. Whoever draws a box's fourth side \
             owns it, and must move again. One edge can close two boxes.",
            "When every edge is drawn, most boxes wins; a tie for most is a draw. Two to four can play.",
            "Dots are named by column and row, with a1 at the top left: a1b1 runs across, a1a2 down.",
            "You never have to take a box. Leaving the last two of a chain makes your opponent open the next.",
        ],
        picture: &[
            "   a   b   c",
            "1  o---o---o",
            "   | A |    ",
            "2  o---o   o",
            "           |",
            "3  o   o---o",
        ],
        history: "The French mathematician Edouard Lucas published it in the 19th century as la pipopipette. \
                  Elwyn Berlekamp later showed that it is won by counting the long chains.",
    },
};
