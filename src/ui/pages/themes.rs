//! The themes of the puzzles, and how the player does in each.

use std::time::Instant;

use super::frame::{self, PageFrame};
use crate::games::{GameKind, Theme};
use crate::learning::{Lesson, PuzzleFilter, ThemeResult, ThemeResults};
use crate::protocol::{Answer, Command, Event, Query, StudyCommand, WantedPuzzle};
use crate::ui::prelude::*;
use crate::ui::widgets::{Listing, Selection};

pub(super) struct Themes {
    results: ThemeResults,
    selection: Selection,
}

#[derive(Clone, Copy)]
enum Action {
    Step,
    Drill,
    Lesson(&'static Lesson),
    Failed,
    Back,
}

impl Themes {
    /// It opens on the weakest theme, so that Enter practises that.
    pub(super) fn new(results: &ThemeResults) -> Self {
        let weakest = results.weakest();
        let mut selection = Selection::new(0);
        selection.index = results.themes.iter().position(|result| Some(result.theme) == weakest).unwrap_or(0);
        Self { results: results.clone(), selection }
    }

    fn chosen(&self) -> Option<&'static Theme> {
        self.results.themes.get(self.selection.index).map(|result| result.theme)
    }

    fn keymap(&self) -> Keymap<Action> {
        let mut keys = Keymap::new();
        keys.add(CHOOSE, Action::Drill, "Enter", "practise").about("Solve puzzles of this theme").essential();
        if let Some(lesson) = self.chosen().and_then(|theme| Lesson::find(theme.lesson?)) {
            keys.add('l', Action::Lesson(lesson), "L", "lesson")
                .about("Take the lesson on this theme")
                .essential();
        }
        if self.results.failed > 0 {
            keys.add('f', Action::Failed, "F", "failed puzzles")
                .about("Try again the puzzles that you failed");
        }
        frame::list_keys(&mut keys, Action::Step);
        frame::back_keys(&mut keys, Action::Back);
        keys
    }
}

/// Five cells, filled by the share of puzzles solved.
fn bar(result: &ThemeResult, look: Look) -> Line<'static> {
    const CELLS: u32 = 5;
    let Some(filled) = (CELLS * result.solved + result.tried / 2).checked_div(result.tried) else {
        return Line::default();
    };
    Span::styled(look.glyphs.dot.repeat(filled as usize), look.good)
        + Span::styled(look.glyphs.ring.repeat((CELLS - filled) as usize), look.faint)
}

impl StatefulWidget for &mut Themes {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let look = ui.look;
        let themes = &self.results.themes;
        let inner = PageFrame { title: "Puzzle themes", rows: themes.len() + 4, look }.surround(area, buf);
        let is_roomy = inner.width >= frame::ROOMY;
        // A narrow list has no column for the game.
        let moral = |theme: &Theme| {
            wrapped(if is_roomy {
                theme.moral.to_owned()
            } else {
                format!("{}: {}", theme.game.title(), theme.moral)
            })
        };
        let moral_rows = themes.iter().map(|it| wrapped_rows(&moral(it.theme), inner.width)).max();
        let [list, below] = Layout::vertical([Min(0), Length(moral_rows.unwrap_or(0))])
            .spacing(u16::from(area.height > 18))
            .areas(inner);
        if let Some(theme) = self.chosen() {
            moral(theme).style(look.accent).render(below, buf);
        }

        let strongest = self.results.strongest();
        let weakest = self.results.weakest();
        let row = |index: usize| {
            let result = &themes[index];
            let mark = match Some(result.theme) {
                theme if theme == weakest => Line::styled("weakest", look.bad),
                theme if theme == strongest => Line::styled("best", look.good),
                _ => Line::default(),
            };
            let if_any = |count: u32, text: String| {
                Line::styled(if count > 0 { text } else { String::new() }, look.muted)
            };
            [
                Line::styled(result.theme.title, look.strong),
                Line::styled(result.theme.game.title(), look.muted),
                if_any(result.tried, format!("{}/{}", result.solved, result.tried)),
                bar(result, look),
                if_any(result.mistakes, result.mistakes.to_string()),
                mark,
            ]
        };
        let if_roomy = |columns| Length(if is_roomy { columns } else { 0 });
        let widths = [Min(0), if_roomy(15), Length(7), if_roomy(5), if_roomy(8), Length(7)];
        Listing::new(&mut self.selection, themes.len(), widths, row)
            .header(["Theme", "Game", "Solved", "", "Mistakes", ""].map(Line::from))
            .render(list, buf, ui);
    }
}

impl Page for Themes {
    fn keys(&self, _world: &World, _now: Instant) -> Vec<KeyHelp> {
        self.keymap().into_help()
    }

    fn input(&mut self, input: Input, cx: &mut Context) {
        match frame::list_input(&self.keymap(), &mut self.selection, self.results.themes.len(), &input) {
            Some((Action::Drill, _)) => {
                self.chosen().into_iter().for_each(|it| cx.send(StudyCommand::drill(it).into()))
            }
            Some((Action::Lesson(lesson), _)) => cx.send(StudyCommand::Lesson(Some(lesson)).into()),
            Some((Action::Failed, _)) => {
                let filter = PuzzleFilter::of_game(self.results.game);
                cx.send(StudyCommand::Puzzle(WantedPuzzle::Failed(filter)).into());
            }
            Some((Action::Back, _)) => cx.close(),
            Some((Action::Step, _)) | None => {}
        }
    }

    fn event(&mut self, event: &Event, cx: &mut Context) -> bool {
        if matches!(event, Event::LeftStudy { .. }) {
            cx.send(Query::Themes(self.results.game).into());
        }
        false
    }

    fn reply(&mut self, _command: &Command, reply: Reply, _cx: &mut Context) -> bool {
        let Ok(Answer::Themes(results)) = reply else { return false };
        self.results = results.clone();
        true
    }

    fn game(&self) -> Option<GameKind> {
        self.chosen().map(|theme| theme.game)
    }
}
