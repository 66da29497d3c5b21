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
    move_help: "A move is a line between two dots. Type both: a1b1 goes across, and a1a2 goes down.",
    move_label: "",
    looks_like_move: |word| split_dot(word).is_some() || matches!(word, "draw" | "edge"),
    overlay: Some(Overlay {
        name: "chains",
        key_help: "show or hide the chains and loops",
        key_help_in_match: "show or hide the chains; a win then does not beat the level",
    }),
    parts: &[
        ("row NUMBER", "what each box in a row still needs"),
        ("box DOT", "one box, named by its top left dot"),
        ("safe", "the lines that give no box away. Add a line, as in safe a1b1, to ask about that one"),
        (
            "chains",
            "the chains, which are rows of boxes that are taken in one go, and a line that opens each",
        ),
        ("edges", "every line that is not drawn yet"),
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
            "Take turns to draw a line between two dots that are next to each other. If you draw the fourth side of a box, you win that box, and you must move again.",
            "When every line is drawn, the player with the most boxes wins. If the best players have the same number, it is a draw. Two to four people can play.",
            "Each dot has a letter and a number, with a1 at the top left. The line a1b1 goes across, and a1a2 goes down.",
            "A chain is a row of boxes that can all be taken in one turn. You never have to take a box. Good players often leave the last two of a chain, so that their opponent must give away the next chain.",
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
