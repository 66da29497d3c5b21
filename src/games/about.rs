//! The facts about a game that need no round. Each game fills in an [`About`], and [`GameKind`] reads it.
//!
//! No field has a default, so a new game cannot forget one.
//!
//! [`GameKind`]: super::GameKind

use std::ops::RangeInclusive;

use super::course::Course;
use super::symmetry::Symmetry;
use super::text::list;
use super::{Level, Rules, Rung, Size};

/// Everything that the rest of Parlor knows about a game, apart from its rounds.
pub(super) struct About {
    /// Its name in commands. It is stored with matches, so it can never change.
    pub(super) id: &'static str,
    /// Other names that players type for it.
    pub(super) aliases: &'static [&'static str],
    pub(super) title: &'static str,
    /// A few words to go beside the title.
    pub(super) tagline: &'static str,
    /// `None` for a game without a board.
    pub(super) sizes: Option<Sizes>,
    pub(super) seats: RangeInclusive<usize>,
    /// Whether one seat sees what another may not. Such a game has no reviews, puzzles or analysis board.
    pub(super) has_secrets: bool,
    /// Whether players may choose their symbols.
    pub(super) has_marks: bool,
    /// Whether a position's value is a margin, and not only a win, a draw or a loss.
    pub(super) has_margins: bool,
    /// Whether a coin decides who starts, even against the computer.
    pub(super) tosses_by_default: bool,
    /// The clock of a quick match: seconds for each side, and what a turn adds.
    pub(super) standard_clock: (u32, u32),
    /// One line on how to write a move.
    pub(super) move_help: &'static str,
    /// What stands before a move in a list that is read aloud, where a bare number could be taken for a score.
    pub(super) move_label: &'static str,
    /// Whether a line that starts with this word, in lower case, is meant as a move and not as a command.
    pub(super) looks_like_move: fn(&str) -> bool,
    pub(super) overlay: Option<Overlay>,
    /// The parts of a position that [`tell`](super::game::Describe::tell) describes: how each is asked for,
    /// and what the answer holds.
    pub(super) parts: &'static [(&'static str, &'static str)],
    pub(super) rules: Rules,
    /// The computer's levels, weakest first. It runs from `easy` through `medium` to `hard`.
    pub(super) ladder: &'static [Rung],
    pub(super) solved: &'static [SolvedBoard],
    /// Every turn and flip of the board under which the rules stay the same.
    pub(super) symmetries: &'static [Symmetry],
    pub(super) course: Course,
}

/// What one key marks on a game's board, to help a learner see it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Overlay {
    /// A noun in the plural, such as "chains". It is also one of the game's [parts](About::parts).
    pub(crate) name: &'static str,
    /// What the list of keys says of that key.
    pub(crate) key_help: &'static str,
    /// The same in a match, where using it counts as help.
    pub(crate) key_help_in_match: &'static str,
}

/// The boards on which a game is played.
pub(super) struct Sizes {
    pub(super) default: Size,
    pub(super) boards: Boards,
    /// For a game in which the seat, more than skill, decides the default board between good players.
    pub(super) contest: Option<ContestBoard>,
}

/// Which sizes of board are legal.
pub(super) enum Boards {
    /// These and no others, by rows and then columns.
    Only(&'static [Size]),
    /// Any board whose rows and columns both number within this range.
    AnySides(RangeInclusive<usize>),
}

impl Boards {
    /// Every legal size, by rows and then columns.
    pub(super) fn all(&self) -> Vec<Size> {
        match self {
            Self::Only(sizes) => sizes.to_vec(),
            Self::AnySides(sides) => {
                let with_rows = |rows| sides.clone().map(move |cols| Size { rows, cols });
                sides.clone().flat_map(with_rows).collect()
            }
        }
    }

    /// Says why the game called `title` cannot be played on `size`, if it cannot.
    pub(super) fn check(&self, size: Size, title: &str) -> Result<(), String> {
        match self {
            Self::Only(sizes) if sizes.contains(&size) => Ok(()),
            Self::Only(sizes) => Err(format!("{title} is played on {}, not {size}.", list(*sizes, "or"))),
            Self::AnySides(sides) if sides.contains(&size.rows) && sides.contains(&size.cols) => Ok(()),
            Self::AnySides(sides) => {
                let range = format!("{} to {}", sides.start(), sides.end());
                Err(format!("{title} takes {range} rows and {range} columns, not {size}."))
            }
        }
    }
}

/// The board for quick matches, tournaments and the upper levels.
pub(super) struct ContestBoard {
    pub(super) size: Size,
    /// The lowest level that plays the default board too well to be measured on it.
    pub(super) from_level: Level,
}

/// A board on which the result of perfect play by two is known.
pub(super) struct SolvedBoard {
    pub(super) size: Size,
    /// The result for whoever starts: 1, 0 or -1.
    pub(super) value: i32,
    /// The lowest level that plays this board so well that a player cannot expect a better result against it.
    pub(super) mastered_from: Level,
}
