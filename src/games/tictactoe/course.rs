//! The lessons and puzzles of Tic-Tac-Toe, and how a puzzle's theme is recognised.

use std::collections::HashSet;

use super::levels::GRABBER;
use crate::games::course::{Course, PuzzleBoard, PuzzleRecipe, PuzzleSet, RightMove, Theme};
use crate::games::{Level, Move, Round, Size};

pub(super) const COURSE: Course = Course {
    lessons: include_str!("lessons.toml"),
    plain_level: Level::Medium,
    puzzles: Some(PuzzleSet {
        lines: include_str!("puzzles.txt"),
        themes: &[LINE, BLOCK, FORK, DEFENCE, FORCING_LINE, QUIET_MOVE],
        recipe: PuzzleRecipe {
            boards: &[
                PuzzleBoard { size: Size { rows: 3, cols: 3 }, most_moves: 8 },
                PuzzleBoard { size: Size { rows: 4, cols: 4 }, most_moves: 12 },
                PuzzleBoard { size: Size { rows: 5, cols: 5 }, most_moves: 20 },
            ],
            players: &[GRABBER, Level::Medium, Level::Medium],
            slow_from: Level::Hard,
            theme_of,
        },
    }),
};

const LINE: Theme = Theme { id: "line", quota: 50, moral: "Look for a line of your own before you block." };
const BLOCK: Theme = Theme { id: "block", quota: 120, moral: "Stop the line that is about to be completed." };
const FORK: Theme =
    Theme { id: "fork", quota: 220, moral: "Make two threats at once: only one can be blocked." };
const DEFENCE: Theme =
    Theme { id: "defence", quota: 220, moral: "See the double threat before it comes, and prevent it." };
const FORCING_LINE: Theme = Theme {
    id: "forcing-line",
    quota: 220,
    moral: "Each threat leaves one answer, until you can make two at once.",
};
const QUIET_MOVE: Theme = Theme {
    id: "quiet-move",
    quota: 170,
    moral: "The winning move threatens nothing yet, but prepares more than can be stopped.",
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
