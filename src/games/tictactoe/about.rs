//! The facts about Tic-Tac-Toe that need no round.

use super::levels::LADDER;
use crate::games::about::{About, Boards, Sizes, SolvedBoard};
use crate::games::symmetry::Symmetry;
use crate::games::typing::is_digits;
use crate::games::{Level, Rules, Size};

pub(super) const ABOUT: About = About {
    id: "tictactoe",
    aliases: &["ttt", "noughtsandcrosses"],
    title: "Tic-Tac-Toe",
    tagline: "three in a row",
    sizes: Some(Sizes {
        default: Size::square(3),
        boards: Boards::Only(&[Size::square(3), Size::square(4), Size::square(5)]),
        contest: None,
    }),
    seats: 2..=2,
    has_secrets: false,
    has_marks: true,
    has_margins: false,
    tosses_by_default: false,
    standard_clock: (120, 2),
    move_help: "To move, type the number of a cell. They count along the rows, from 1 at the top left.",
    move_label: "cell ",
    looks_like_move: |word| {
        is_digits(word.strip_prefix('-').unwrap_or(word))
            || matches!(word.as_bytes(), [b'a'..=b'e', b'1'..=b'5'])
            || matches!(word, "cell" | "square" | "centre" | "center" | "middle")
    },
    overlay: None,
    parts: &[("row NUMBER", "one row of cells"), ("free", "the free cells")],
    ladder: LADDER,
    solved: &[
        SolvedBoard { size: Size::square(3), value: 0, mastered_from: Level::Hard },
        SolvedBoard { size: Size::square(4), value: 0, mastered_from: Level::Hard },
        SolvedBoard { size: Size::square(5), value: 0, mastered_from: Level::Hard },
    ],
    symmetries: Symmetry::ALL,
    course: super::course::COURSE,
    rules: Rules {
        paragraphs: &[
            "Take turns to mark a free cell. You win if you get three in a row: across, down or diagonally. On 4x4 and 5x5 you need four in a row.",
            "Cells are numbered row by row, from 1 at the top left.",
            "If nobody can complete a line any more, the round is a draw, even if some cells are still free.",
        ],
        picture: &[" X | 2 | O ", "---+---+---", " 4 | X | 6 ", "---+---+---", " O | 8 | X "],
        history: "Britain knows it as noughts and crosses, and in 1952 it became one of the first computer \
                  games. It is also the game of picking three numbers that sum to 15, laid on a magic square.",
    },
};
