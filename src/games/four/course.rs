//! The lessons and puzzles of Four in a Row, and how a puzzle's theme is recognised.

use super::about::SIZE;
use super::grid::{Cells, each};
use super::levels::{BUILDER, KEEPER};
use super::position::Position;
use super::tactics::{Finish, Trap};
use super::{Board, COLUMNS, Column};
use crate::games::coach::BestLine;
use crate::games::course::{Course, PuzzleBoard, PuzzleRecipe, PuzzleSet, RightMove, Theme};
use crate::games::game::GameView;
use crate::games::{Budget, GameKind, Level, Move, View};

/// The opening lasts until the board holds this many discs.
pub(super) const OPENING_DISCS: i32 = 12;
/// The nodes for following best play from a position that may become a puzzle.
const BEST_LINE_NODES: u64 = 500_000;
/// A puzzle about threat after threat sets its trap within this many moves.
const LONGEST_FORCING_LINE: usize = 5;
/// A puzzle about the centre does so within this many.
const LONGEST_CENTRE_LINE: usize = 7;
/// A puzzle about a block does so within this many, or it would really be about what comes after the block.
const LONGEST_LINE_AFTER_BLOCK: usize = 2;
/// For the same reason, a block that only draws makes a puzzle only once the board holds this many discs.
const DRAWING_BLOCK_DISCS: i32 = 32;

pub(super) const COURSE: Course = Course {
    lessons: include_str!("lessons.toml"),
    plain_level: KEEPER,
    puzzles: Some(PuzzleSet {
        lines: include_str!("puzzles.txt"),
        themes: &[
            LINE,
            BLOCK,
            OPEN_THREE,
            DOUBLE_THREAT,
            DEFENCE,
            UNDER_THREAT,
            CENTRE,
            FORCING_LINE,
            ODD_EVEN,
            WAITING,
        ],
        recipe: PuzzleRecipe {
            boards: &[PuzzleBoard { size: SIZE, most_moves: COLUMNS, suits_a_day: true }],
            players: &[Level::Medium, KEEPER, KEEPER, BUILDER],
            slow_from: Level::Hard,
            usual_choices: COLUMNS,
            theme_of,
            structure_of: |_| None,
        },
    }),
};

pub(super) const LINE: Theme = Theme {
    game: GameKind::Four,
    id: "line",
    title: "Making four",
    lesson: Some("making-four"),
    quota: 140,
    moral: "Before anything else, check whether you can make four.",
};
pub(super) const BLOCK: Theme = Theme {
    game: GameKind::Four,
    id: "block",
    title: "Blocking four",
    lesson: Some("making-four"),
    quota: 150,
    moral: "Check whether your opponent can make four next. Diagonals are the easiest to miss.",
};
pub(super) const OPEN_THREE: Theme = Theme {
    game: GameKind::Four,
    id: "open-three",
    title: "The open three",
    lesson: Some("open-three"),
    quota: 120,
    moral: "Three discs in a line with both ends free to play cannot be stopped.",
};
pub(super) const DOUBLE_THREAT: Theme = Theme {
    game: GameKind::Four,
    id: "double-threat",
    title: "Double threats",
    lesson: Some("double-threat"),
    quota: 230,
    moral: "Make two threats at once. Your opponent can block only one.",
};
pub(super) const DEFENCE: Theme = Theme {
    game: GameKind::Four,
    id: "defence",
    title: "Stopping traps",
    lesson: Some("double-threat"),
    quota: 200,
    moral: "Look for where your opponent could make two threats at once, and stop it early.",
};
pub(super) const UNDER_THREAT: Theme = Theme {
    game: GameKind::Four,
    id: "under-threat",
    title: "Under a threat",
    lesson: Some("under-a-threat"),
    quota: 100,
    moral: "Look at the cell above your move. Do not open it for your opponent to win or to block.",
};
pub(super) const CENTRE: Theme = Theme {
    game: GameKind::Four,
    id: "centre",
    title: "The centre",
    lesson: Some("the-centre"),
    quota: 120,
    moral: "Early in the round, play near the centre. More lines pass through those cells.",
};
pub(super) const FORCING_LINE: Theme = Theme {
    game: GameKind::Four,
    id: "forcing-line",
    title: "Threat after threat",
    lesson: Some("double-threat"),
    quota: 230,
    moral: "Your opponent must block each threat. Use that to build a double threat.",
};
pub(super) const ODD_EVEN: Theme = Theme {
    game: GameKind::Four,
    id: "odd-even",
    title: "Odd and even threats",
    lesson: Some("odd-and-even"),
    quota: 210,
    moral: "If you started, make threats on rows 1, 3 and 5. If you went second, use rows 2, 4 and 6.",
};
pub(super) const WAITING: Theme = Theme {
    game: GameKind::Four,
    id: "waiting",
    title: "Running out of moves",
    lesson: Some("out-of-moves"),
    quota: 120,
    moral: "Keep your threat, and use up the other cells until your opponent must play under it.",
};

fn theme_of(right: &RightMove<'_>) -> Option<&'static Theme> {
    let (View::Four(board), Move::Four(column)) = (right.start.view(None), right.play) else { return None };
    let position = &board.position;
    let cell = position.landing(column);
    if cell & position.wins() != 0 {
        return Some(&LINE);
    }
    if position.wins() != 0 {
        return None;
    }
    if position.blocks() != 0 {
        let is_plain = match right.target {
            0 => position.disc_count >= DRAWING_BLOCK_DISCS,
            _ => best_finish(&board, column)?.moves <= LONGEST_LINE_AFTER_BLOCK,
        };
        return is_plain.then_some(&BLOCK);
    }
    if let Some(finish) = position.trap_set_by(cell) {
        return Some(theme_of_trap(finish.trap, &DOUBLE_THREAT));
    }
    let is_wrong = |cell: &Cells| !right.all_right.contains(&Column::of(*cell).into());
    let wrong = each(position.playable()).filter(is_wrong).sum();
    theme_of_wrong_moves(position, wrong)
        .or_else(|| (right.target > 0).then(|| theme_of_plan(&board, column))?)
}

/// How best play wins after this winning move.
fn best_finish(board: &Board, column: Column) -> Option<Finish> {
    let line = BestLine::from(board.after(column)?, &mut Budget::nodes(BEST_LINE_NODES).start());
    board.position.finish(std::iter::once(column).chain(line.moves))
}

/// The theme of a trap that takes one move. That of two threats depends on who makes them.
pub(super) fn theme_of_trap(trap: Trap, of_two_threats: &'static Theme) -> &'static Theme {
    match trap {
        Trap::OpenThree => &OPEN_THREE,
        Trap::TwoThreats | Trap::Stacked => of_two_threats,
        Trap::NoSafeMove => &WAITING,
    }
}

/// The theme of a puzzle whose `wrong` moves mostly fail for one plain reason.
fn theme_of_wrong_moves(position: &Position, wrong: Cells) -> Option<&'static Theme> {
    let under_threats = (wrong & position.moves_under_threats()).count_ones();
    if under_threats >= 2 && 2 * under_threats >= wrong.count_ones() {
        return Some(&UNDER_THREAT);
    }
    let traps: Option<Vec<_>> =
        each(wrong & position.safe_moves()).map(|cell| position.trap_allowed_by(cell)).collect();
    let mut themes = traps?.into_iter().map(|finish| theme_of_trap(finish.trap, &DEFENCE));
    let theme = themes.next()?;
    themes.all(|other| other == theme).then_some(theme)
}

/// The theme of a winning move whose point shows only later, in best play.
fn theme_of_plan(board: &Board, column: Column) -> Option<&'static Theme> {
    let position = &board.position;
    let cell = position.landing(column);
    let is_quiet = position.after(cell).blocks() == 0;
    let made = position.lasting_threats_made_by(cell);
    let takes_centre = is_quiet && position.disc_count <= OPENING_DISCS && column.distance_from_centre() <= 1;
    if is_quiet && !takes_centre && made | position.my_threats == 0 {
        return None;
    }
    let finish = best_finish(board, column)?;
    if takes_centre {
        (finish.moves <= LONGEST_CENTRE_LINE).then_some(&CENTRE)
    } else if finish.is_forced {
        (finish.moves <= LONGEST_FORCING_LINE).then_some(&FORCING_LINE)
    } else if finish.trap != Trap::NoSafeMove {
        None
    } else if made & finish.threats & position.my_rows() != 0 {
        Some(&ODD_EVEN)
    } else {
        (is_quiet && made == 0 && finish.threats_are_old).then_some(&WAITING)
    }
}
