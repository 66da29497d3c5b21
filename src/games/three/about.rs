//! The facts about Three of a Kind that need no round.

use super::levels::LADDER;
use crate::games::about::About;
use crate::games::course::Course;
use crate::games::typing::is_digits;
use crate::games::{Level, Rules};

pub(super) const ABOUT: About = About {
    id: "three",
    aliases: &["3ofakind"],
    title: "Three of a Kind",
    tagline: "a duel of cards",
    sizes: None,
    seats: 2..=2,
    has_secrets: true,
    has_marks: false,
    has_margins: false,
    tosses_by_default: true,
    standard_clock: (180, 2),
    move_help: "Discard with 1 to 4, then draw with h (the hidden deck) or r (the revealed card).",
    move_label: "",
    looks_like_move: |word| {
        is_digits(word.strip_suffix(['h', 'r']).unwrap_or(word))
            || matches!(word, "h" | "r" | "discard" | "draw" | "take" | "hidden" | "revealed")
    },
    overlay: None,
    parts: &[("hand", "your cards"), ("discards", "every card on the pile, from the top")],
    ladder: LADDER,
    solved: &[],
    symmetries: &[],
    course: Course { lessons: include_str!("lessons.toml"), plain_level: Level::Medium, puzzles: None },
    rules: Rules {
        paragraphs: &[
            "Each player holds four cards. You win if you get three of a kind, such as three nines or three queens. Two pairs are not enough.",
            "On your turn, first discard a card, which means to throw it away: press 1 to 4. Then draw a new one: h takes a card from the hidden deck, and r takes the revealed card, which lies face up. You cannot take back the card that you have just discarded.",
            "When the hidden deck is empty, the discarded cards are shuffled into a new one. Only the top card stays. After 500 turns, the round is a draw.",
        ],
        picture: &[
            ".---. .---. .---. .---.",
            "| 9 | | 9 | | 9 | | Q |",
            "| c | | d | | h | | s |",
            "'---' '---' '---' '---'",
            " [1]   [2]   [3]   [4] ",
        ],
        history: "It is a small relative of rummy. People in Mexico played a game like it, called conquian, in the 19th century.",
    },
};
