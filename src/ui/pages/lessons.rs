//! The lessons, and which are done.

use std::time::Instant;

use super::frame::{self, PageFrame};
use crate::games::GameKind;
use crate::learning::Lesson;
use crate::protocol::{Event, StudyCommand, level_after};
use crate::ui::prelude::*;
use crate::ui::widgets::{Listing, Selection};

pub(super) struct Lessons {
    lessons: Vec<&'static Lesson>,
    selection: Selection,
}

#[derive(Clone, Copy)]
enum Action {
    Step,
    Start,
    Back,
}

impl Lessons {
    pub(super) fn new(game: Option<GameKind>, world: &World) -> Self {
        let mut page = Self { lessons: Lesson::of(game).collect(), selection: Selection::new(0) };
        page.select_next(world);
        page
    }

    /// The first from here on that is not done, if there is one.
    fn select_next(&mut self, world: &World) {
        let mut rest = self.lessons.iter().skip(self.selection.index);
        self.selection.index += rest.position(|lesson| !world.player.learner.has_done(lesson)).unwrap_or(0);
    }

    fn keymap() -> Keymap<Action> {
        let mut keys = Keymap::new();
        keys.add(CHOOSE, Action::Start, "Enter", "start").about("Start this lesson").essential();
        frame::list_keys(&mut keys, Action::Step);
        frame::back_keys(&mut keys, Action::Back);
        keys
    }
}

impl StatefulWidget for &mut Lessons {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let look = ui.look;
        let world = ui.world();
        let lessons = &self.lessons;
        let title = match self.game() {
            // There is no room for the column of games.
            Some(game) if area.width < frame::ROOMY + 4 => format!("Lessons: {}", game.title()),
            _ => "Lessons".to_owned(),
        };
        let inner = PageFrame { title: &title, rows: lessons.len() + 1, look }.surround(area, buf);
        let row = |index: usize| {
            let lesson = lessons[index];
            [
                Line::styled(lesson.title.as_str(), look.strong),
                Line::styled(if world.player.learner.has_done(lesson) { "done" } else { "" }, look.good),
                Line::styled(lesson.game.title(), look.muted),
                Line::styled(level_after(lesson), look.muted),
            ]
        };
        let if_roomy = |columns| Length(if inner.width >= frame::ROOMY { columns } else { 0 });
        Listing::new(
            &mut self.selection,
            lessons.len(),
            [Min(0), Length(4), if_roomy(15), if_roomy(17)],
            row,
        )
        .header(["Lesson", "", "Game", "Beats"].map(Line::from))
        .render(inner, buf, ui);
    }
}

impl Page for Lessons {
    fn keys(&self, _world: &World, _now: Instant) -> Vec<KeyHelp> {
        Self::keymap().into_help()
    }

    fn input(&mut self, input: Input, cx: &mut Context) {
        match frame::list_input(&Self::keymap(), &mut self.selection, self.lessons.len(), &input) {
            Some((Action::Start, _)) => {
                cx.send(StudyCommand::Lesson(self.lessons.get(self.selection.index).copied()).into())
            }
            Some((Action::Back, _)) => cx.close(),
            Some((Action::Step, _)) | None => {}
        }
    }

    fn event(&mut self, event: &Event, cx: &mut Context) -> bool {
        if matches!(event, Event::LeftStudy { .. }) {
            self.select_next(cx.world);
        }
        false
    }

    fn game(&self) -> Option<GameKind> {
        self.lessons.get(self.selection.index).map(|lesson| lesson.game)
    }
}
