//! Today's puzzle.

use ratatui::layout::Size;

use super::border_keys::BorderKeys;
use super::button;
use super::layout::{Rows, Shape};
use crate::protocol::DailyPuzzle;
use crate::ui::boards::{self, BoardView, Scene};
use crate::ui::prelude::*;

pub(super) struct DailyPanel;

/// The goal, and then the player's streak and how many have solved it.
fn lines(daily: &DailyPuzzle, has_board: bool, world: &World) -> [Line<'static>; 2] {
    let learner = &world.player.learner;
    let look = world.look;
    let goal = match learner.has_solved(daily.day) {
        true => Line::styled("Solved. Come back tomorrow!", look.good),
        false if learner.has_forfeited(daily.day) => Line::styled("A new one comes tomorrow.", look.muted),
        false if has_board => Line::styled(daily.goal.clone(), look.strong),
        false => Line::styled(daily.view.game().title(), look.strong),
    };
    let solvers = match daily.solvers {
        0 if learner.has_forfeited(daily.day) => "Nobody has solved it yet".to_owned(),
        0 => "Be the first today".to_owned(),
        solvers => format!("{solvers} solved it"),
    };
    let streak = Some(learner.streak(daily.day)).filter(|streak| *streak > 0);
    let streak =
        streak.map(|streak| format!("Streak {streak} {} ", look.glyphs.separator)).unwrap_or_default();
    [goal, Span::styled(streak, look.accent) + Span::styled(solvers, look.muted)]
}

impl DailyPanel {
    pub(super) fn rows(width: u16, shape: Shape, world: &World) -> Rows {
        let Some(daily) = &world.lobby.daily else { return Rows::NONE };
        let board = boards::of(&daily.view).size(Size::new(width, 0));
        match shape {
            Shape::Phone => Rows::exactly(3),
            // A match in play has the better claim to the column's one board.
            Shape::Large if world.lobby.featured.is_some() => Rows::exactly(4),
            _ if world.player.learner.has_solved(daily.day) => Rows::exactly(4),
            _ => Rows { least: 4, wanted: 0, roomy: board.height + 4 },
        }
    }
}

impl StatefulWidget for DailyPanel {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let look = ui.look;
        let world = ui.world();
        let Some(daily) = &world.lobby.daily else { return };
        let inner = panel("Today's puzzle", false, look).surround(area, buf);
        let [field, words] = Layout::vertical([Min(0), Length(2)]).areas(inner);
        let board = boards::of(&daily.view);
        let has_board = board.size(field.as_size()).height <= field.height;
        if has_board {
            BoardView { board, scene: &Scene::still(board, &daily.cast, &[], look) }.render(field, buf, ui);
        }
        Text::from_iter(lines(daily, has_board, &world)).centered().render(words, buf);
        ui.clickable(inner, button('z'));
        let learner = &world.player.learner;
        let label = if learner.has_solved(daily.day) || learner.has_forfeited(daily.day) {
            "to open it"
        } else {
            "to solve it"
        };
        BorderKeys(&[("Z", label, button('z').into())]).render(area, buf, ui);
    }
}
