//! Every `--option`, and the words that may follow it.

use crate::games::{GameKind, Level};
use crate::protocol::Terms;

pub(crate) struct CommandOption {
    pub(crate) name: &'static str,
    /// How help writes its value; empty for an option that takes none.
    pub(crate) value: &'static str,
    pub(crate) about: &'static str,
    /// Values to offer in completions and suggestions. Others may be valid too.
    pub(super) choices: fn() -> Vec<String>,
    /// Its value may be a player's name.
    pub(super) takes_player: bool,
}

const fn option(name: &'static str, value: &'static str, about: &'static str) -> CommandOption {
    CommandOption { name, value, about, choices: Vec::new, takes_player: false }
}

impl CommandOption {
    const fn offering(self, choices: fn() -> Vec<String>) -> Self {
        Self { choices, ..self }
    }

    const fn or_a_player(self) -> Self {
        Self { takes_player: true, ..self }
    }
}

pub(super) fn strings(items: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    items.into_iter().map(|item| item.to_string()).collect()
}

/// What `quick` takes too.
pub(super) const TERMS: &[CommandOption] = &[
    option("--size", "SIZE", "The board, such as 4x4")
        .offering(|| strings(GameKind::ALL.iter().flat_map(|game| game.sizes()))),
    option("--clock", "MINUTES+SECONDS", "Minutes for each player + seconds added each turn, such as 5+3")
        .offering(|| strings(["1+0", "3+2", "5+3", "10+0"])),
    option("--days", "NUMBER", "Days for each move, from 1 to 30, instead of a clock"),
    option("--rated", "", "The match changes ratings. Both players need an SSH key"),
    option("--casual", "", "The match does not change ratings"),
];

/// What a tournament takes too.
pub(super) const ROUNDS_AND_PRIVACY: &[CommandOption] = &[
    option("--to", "WINS", "How many rounds you must win: 1, 3, 5 or 7").offering(|| strings(Terms::LENGTHS)),
    option("--private", "", "Nobody may watch"),
];

pub(super) const LISTED: &[CommandOption] =
    &[option("--listed", "", "The lobby shows it, for anybody to join")];

pub(super) const TOURNAMENT: &[CommandOption] = &[
    option("--format", "FORMAT", "How it is played: swiss, round-robin or arena")
        .offering(|| strings(["swiss", "round-robin", "arena"])),
    option("--rounds", "NUMBER", "How many rounds a Swiss has. The default depends on how many enter"),
    option("--cycles", "NUMBER", "How often each pair meets in a round robin: 1 to 4"),
    option("--minutes", "NUMBER", "How many minutes an arena lasts. The default is 30"),
    option("--name", "TEXT", "Its name. Use quotes if the name has spaces"),
    option("--in", "MINUTES", "It starts by itself after this many minutes"),
];

pub(super) const STANDINGS: &[CommandOption] = &[
    option("--players", "NUMBER", "Players on a page"),
    option("--csv", "", "The whole table as CSV, for a spreadsheet"),
];

pub(super) const EXPORT: &[CommandOption] = &[
    option("--game", "GAME", "Only this game").offering(|| strings(GameKind::ALL)),
    option("--since", "DATE", "Only from this day on, such as 2026-01-31"),
    option("--tournament", "CODE", "Only this tournament; without a name, all its matches"),
    option("--csv", "", "As CSV, in place of JSON lines"),
];

pub(super) const MATCH: &[CommandOption] = &[
    option("--first", "WHO", "Who starts: me, them, toss or a name")
        .offering(|| strings(["me", "them", "toss"]))
        .or_a_player(),
    option("--mark", "SYMBOL", "Your mark: X, O or any one symbol").offering(|| strings(["X", "O"])),
    option("--keep-start", "", "The same player starts every round"),
];

pub(super) const PLAY: &[CommandOption] = &[
    option("--level", "LEVEL", "The computer's level, by number or name. Type levels for the list")
        .offering(|| strings(Level::every())),
    option("--seats", "SEAT,SEAT", "Who plays: me, local:NAME, computer:LEVEL, open, or a player's name")
        .offering(|| strings(["me,computer", "me,open", "me,local:"]))
        .or_a_player(),
];

pub(super) const OPEN: &[CommandOption] =
    &[option("--players", "NUMBER", "Seats at the table, yours included")];

pub(super) const LIST: &[CommandOption] = &[
    option("--limit", "ROWS", "Rows on a page, up to 1000. The default is 50"),
    option("--page", "NUMBER", "Which page, counting from 1"),
];

pub(super) const TOP: &[CommandOption] = &[
    option("--computer", "", "By the highest level of the computer beaten without help"),
    option("--people", "", "Leave the bots out"),
    option("--bots", "", "Only the bots"),
];

pub(super) const AIM: &[CommandOption] =
    &[option("--match", "MATCH", "Do it in this match of yours, without going there")];

pub(super) const PLY: &[CommandOption] =
    &[option("--ply", "NUMBER", "How many moves you have seen. If there are more, nothing is done")];

pub(super) const REVIEW: &[CommandOption] =
    &[option("--round", "NUMBER", "Which round. The default is the last")];

pub(super) const EXPLORE: &[CommandOption] = &[
    option("--size", "SIZE", "With a game: the board, such as 4x4"),
    option("--ply", "NUMBER", "With a match: after so many moves of the round; its end unless given"),
    option("--moves", "MOVES", "With a game: the moves so far, which are the rest of the line"),
];

pub(super) const PUZZLE: &[CommandOption] =
    &[option("--theme", "THEME", "Only this theme, as themes lists them")
        .offering(|| strings(GameKind::ALL.iter().flat_map(|game| game.themes()).map(|theme| theme.id)))];

pub(super) const WAIT: &[CommandOption] = &[option("--new", "", "Only for what is not waiting already")];
