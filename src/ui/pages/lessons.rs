//! The lessons, and which are done.

use std::time::Instant;

use super::frame::{self, PageFrame};
use crate::games::GameKind;
use crate::learning::Lesson;
use crate::protocol::{Event, StudyCommand, level_after, words};
use crate::ui::boards::LessonPicture;
use crate::ui::prelude::*;
use crate::ui::widgets::{Listing, Selection, pips};

/// Of the words about the chosen lesson.
const TEXT_ROWS: u16 = 3;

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
        page.selection.index =
            page.lessons.iter().position(|lesson| lesson.game == world.game()).unwrap_or(0);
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
        let inner = PageFrame { title: "Lessons", rows: PageFrame::WITH_PICTURE, look }.surround(area, buf);
        let [list, preview] = frame::list_and_preview(inner, 43, TEXT_ROWS);
        let row = |index: usize| {
            let lesson = lessons[index];
            let done = pips(&[world.player.learner.has_done(lesson)], look);
            let game = lesson.game.title().split(' ').next().unwrap_or_default();
            [done, lesson.title.as_str().into(), Line::styled(game, look.muted).right_aligned()]
        };
        Listing::new(&mut self.selection, lessons.len(), [Length(1), Min(0), Length(11)], row)
            .render(list, buf, ui);
        if let Some(lesson) = lessons.get(self.selection.index) {
            let done = if world.player.learner.has_done(lesson) { "Done. " } else { "" };
            let steps = words::count(lesson.steps.len(), "step");
            let helps = format!("{done}In {steps}, it helps you beat {}.", level_after(lesson));
            let text = wrapped(vec![
                Line::styled(lesson.game.title(), look.accent),
                Line::styled(helps, look.muted),
            ]);
            frame::render_preview(LessonPicture(lesson), text, TEXT_ROWS, preview, buf, ui);
        }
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
