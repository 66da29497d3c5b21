//! Today's puzzle.

use jiff::{RoundMode, SignedDuration, TimestampRound, Unit};
use ratatui::layout::Size;

use super::Rows;
use crate::protocol::DailyPuzzle;
use crate::ui::boards::{self, BoardView, Scene};
use crate::ui::prelude::*;
use crate::ui::widgets::Centered;

pub(super) fn rows(width: u16, world: &World) -> Rows {
    let Some(daily) = &world.lobby.daily else { return Rows::NONE };
    // The board may use the padding too, which a 5x5 needs in a window of 80 columns.
    let width = width + 2;
    let board = boards::of(&daily.view).size(Size::new(width, 0));
    let with_picture = if board.width <= width { board.height + 3 } else { 0 };
    Rows { least: 3, with_picture, most: 0 }
}

fn goal(daily: &DailyPuzzle, has_board: bool, world: &World) -> Span<'static> {
    let learner = &world.player.learner;
    let look = world.look;
    if learner.has_solved(daily.day) {
        Span::styled("Solved. Well done!", look.good)
    } else if learner.has_forfeited(daily.day) {
        Span::styled("You saw the answer.", look.muted)
    } else if has_board {
        Span::styled(daily.goal.clone(), look.strong)
    } else {
        Span::styled(daily.view.game().title(), look.strong)
    }
}

/// The player's streak, or else how many have solved it.
fn footnote(daily: &DailyPuzzle, world: &World) -> String {
    match (world.player.learner.streak(daily.day), daily.solvers) {
        (0, 0) => String::new(),
        (0, solvers) => format!(" {solvers} solved it "),
        (streak, _) => format!(" {streak}-day streak "),
    }
}

pub(super) fn render(area: Rect, buf: &mut Buffer, ui: &mut Ui) {
    let look = ui.look;
    let world = ui.world();
    let Some(daily) = &world.lobby.daily else { return };
    let midnight = TimestampRound::new().smallest(Unit::Hour).increment(24).mode(RoundMode::Floor);
    let next = ui.date().round(midnight).and_then(|it| it.checked_add(SignedDuration::from_hours(24)));
    let left = next.map(|next| ui.time_until(next).short());
    let countdown = left.map(|left| format!(" new in {left} ")).unwrap_or_default();
    let footnote = footnote(daily, &world);
    let has_room = countdown.columns() + footnote.columns() + 2 <= area.width;
    let block = panel("Today's puzzle (Learn tab)", false, look)
        .padding(Padding::ZERO)
        .title_bottom(Line::styled(footnote, look.accent))
        .title_bottom(
            Line::styled(if has_room { countdown } else { String::new() }, look.faint).right_aligned(),
        );
    let [field, words] = Layout::vertical([Min(0), Length(1)]).areas(block.surround(area, buf));

    let board = boards::of(&daily.view);
    let has_board = boards::fits_in(board.size(field.as_size()), field.as_size());
    if has_board {
        BoardView { board, scene: &Scene::still(board, &daily.cast, &[], look) }.render(field, buf, ui);
    } else if field.height > 1 {
        Centered(Text::styled("Its board is too large to show here.", look.muted)).render(field, buf);
    }
    ellipsize(goal(daily, has_board, &world), words.width, look).centered().render(words, buf);
}
