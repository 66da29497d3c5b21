//! The facts about Four in a Row that need no round.

use super::levels::LADDER;
use super::{COLUMNS, ROWS};
use crate::games::about::{About, Boards, Overlay, Sizes, SolvedBoard};
use crate::games::symmetry::Symmetry;
use crate::games::typing::is_digits;
use crate::games::{Level, Rules, Size};

pub(super) const SIZE: Size = Size { rows: ROWS, cols: COLUMNS };

pub(super) const ABOUT: About = About {
    id: "four",
    // Some of these are a trademark. They are understood when typed, and must never be shown.
    aliases: &["4inarow", "fourinaline", "connectfour", "connect4"],
    title: "Four in a Row",
    tagline: "four discs in a line",
    sizes: Some(Sizes { default: SIZE, boards: Boards::Only(&[SIZE]), contest: None }),
    seats: 2..=2,
    has_secrets: false,
    has_marks: false,
    has_margins: false,
    tosses_by_default: false,
    standard_clock: (180, 2),
    move_help: "A move is a column's number, from 1 at the left to 7 at the right.",
    move_label: "column ",
    looks_like_move: |word| {
        is_digits(word.strip_prefix('-').unwrap_or(word))
            || matches!(word, "drop" | "column" | "col" | "centre" | "center" | "middle")
    },
    overlay: Some(Overlay {
        name: "threats",
        key_help: "show or hide the threats: the cells that would make four",
        key_help_in_match: "show or hide the threats; a win then does not beat the level",
    }),
    parts: &[
        ("discs COLUMN", "the discs in one column"),
        ("row NUMBER", "one row, counted from the bottom"),
        ("free", "how many more discs each column takes"),
        ("threats", "the empty cells that would make four"),
    ],
    ladder: LADDER,
    solved: &[SolvedBoard { size: SIZE, value: 1, mastered_from: Level::Hard }],
    symmetries: &[Symmetry::FlipLeftRight],
    course: super::course::COURSE,
    rules: Rules {
        paragraphs: &[
            "Take turns to drop a disc into one of the seven columns. It falls to the lowest free cell.",
            "The first to get four discs in a line, across, up or diagonally, wins. If the board fills up with \
             no such line, the round is a draw.",
        ],
        picture: &[
            " 1 2 3 4 5 6 7 ",
            "|. . . . X . .|",
            "|. . . X O . .|",
            "|. . X O O . .|",
            "|. X O O X X .|",
        ],
        history: "It became popular as a toy in the 1970s. In 1988 James Allen and Victor Allis each proved \
                  that the first player can always win, but only by starting in the middle.",
    },
};
