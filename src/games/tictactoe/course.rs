//! The lessons and puzzles of Tic-Tac-Toe, and how a puzzle's theme is recognised.

use std::collections::HashSet;

use super::levels::GRABBER;
use crate::games::course::{Course, PuzzleBoard, PuzzleRecipe, PuzzleSet, RightMove, Theme};
use crate::games::{GameKind, Level, Move, Round, Size};

pub(super) const COURSE: Course = Course {
    lessons: include_str!("lessons.toml"),
    plain_level: Level::Medium,
    puzzles: Some(PuzzleSet {
        lines: include_str!("puzzles.txt"),
        themes: &[LINE, BLOCK, FORK, DEFENCE, FORCING_LINE, QUIET_MOVE],
        recipe: PuzzleRecipe {
            boards: &[
                PuzzleBoard { size: Size { rows: 3, cols: 3 }, most_moves: 8, suits_a_day: true },
                PuzzleBoard { size: Size { rows: 4, cols: 4 }, most_moves: 12, suits_a_day: true },
                PuzzleBoard { size: Size { rows: 5, cols: 5 }, most_moves: 20, suits_a_day: true },
            ],
            players: &[GRABBER, Level::Medium, Level::Medium],
            slow_from: Level::Hard,
            usual_choices: 10,
            theme_of,
            structure_of: |_| None,
        },
    }),
};

pub(super) const LINE: Theme = Theme {
    game: GameKind::TicTacToe,
    id: "line",
    title: "Winning at once",
    lesson: Some("blocking"),
    quota: 130,
    moral: "Before you block, check whether you can win at once.",
};
pub(super) const BLOCK: Theme = Theme {
    game: GameKind::TicTacToe,
    id: "block",
    title: "Blocking",
    lesson: Some("blocking"),
    quota: 200,
    moral: "Block the line that your opponent is about to complete.",
};
pub(super) const FORK: Theme = Theme {
    game: GameKind::TicTacToe,
    id: "fork",
    title: "Forks",
    lesson: Some("forks"),
    quota: 300,
    moral: "Make two threats at once. Your opponent can block only one.",
};
pub(super) const DEFENCE: Theme = Theme {
    game: GameKind::TicTacToe,
    id: "defence",
    title: "Stopping forks",
    lesson: Some("meeting-forks"),
    quota: 300,
    moral: "Look for where your opponent could make two threats at once, and stop it early.",
};
pub(super) const FORCING_LINE: Theme = Theme {
    game: GameKind::TicTacToe,
    id: "forcing-line",
    title: "Threat after threat",
    lesson: Some("forks"),
    quota: 300,
    moral: "Your opponent must block each threat. Keep making them until you have two at once.",
};
pub(super) const QUIET_MOVE: Theme = Theme {
    game: GameKind::TicTacToe,
    id: "quiet-move",
    title: "Quiet moves",
    lesson: Some("open-threes"),
    quota: 250,
    moral: "The winning move makes no threat yet. It prepares more threats than your opponent can stop.",
};

fn theme_of(right: &RightMove<'_>) -> Option<&'static Theme> {
    let after = right.start.after(right.play).ok()?;
    if after.status().is_over() {
        return after.status().winner().map(|_| &LINE);
    }
    Some(match threats(&after).len() {
        2.. => &FORK,
        _ if threats(right.start).contains(&right.play) => &BLOCK,
        _ if right.target == 0 => &DEFENCE,
        1 => &FORCING_LINE,
        _ => &QUIET_MOVE,
    })
}

/// The cells with which the seat that has just moved would win, if the opponent left them free.
fn threats(round: &Round) -> HashSet<Move> {
    let mut threats = HashSet::new();
    for replied in round.legal().into_iter().filter_map(|reply| round.after(reply).ok()) {
        let wins = |play: &Move| replied.after(*play).is_ok_and(|end| end.status().winner().is_some());
        threats.extend(replied.legal().into_iter().filter(wins));
    }
    threats
}
