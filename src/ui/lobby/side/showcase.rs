//! Boards to look at: the player's next lesson, and the best match that is being played.

use ratatui::layout::Size;

use super::Rows;
use crate::ui::boards::{self, LessonPicture};
use crate::ui::prelude::*;
use crate::ui::table::preview::MatchPreview;

pub(super) fn lesson_rows(world: &World) -> Rows {
    let has_lesson = world.next_lesson(world.game()).is_some();
    if has_lesson { Rows { least: 3, with_picture: 10, most: 0 } } else { Rows::NONE }
}

pub(super) fn render_lesson(area: Rect, buf: &mut Buffer, ui: &mut Ui) {
    let look = ui.look;
    let world = ui.world();
    let Some(lesson) = world.next_lesson(world.game()) else { return };
    let inner = panel("Your next lesson", false, look).surround(area, buf);
    let [picture, title] = Layout::vertical([Min(0), Length(1)]).areas(inner);
    LessonPicture(lesson).render(picture, buf, ui);
    ellipsize(Span::styled(&lesson.title, look.strong), title.width, look).centered().render(title, buf);
}

pub(super) fn match_rows(width: u16, world: &World) -> Rows {
    let Some(state) = &world.lobby.featured else { return Rows::NONE };
    let board = boards::of(&state.view).size(Size::new(width, 0));
    let rows = board.height + 4;
    if board.width <= width { Rows { least: rows, with_picture: rows, most: 0 } } else { Rows::NONE }
}

pub(super) fn render_match(area: Rect, buf: &mut Buffer, ui: &mut Ui) {
    let world = ui.world();
    let Some(state) = &world.lobby.featured else { return };
    let inner = panel(format!("Live: {}", state.terms.game.title()), false, ui.look).surround(area, buf);
    MatchPreview { state, has_clocks: false }.render(inner, buf, ui);
}
