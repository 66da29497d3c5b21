//! The `/` line, with completion and history.

use crate::keyboard::History;
use crate::protocol::{Command, grammar};
use crate::ui::prelude::*;
use crate::ui::widgets::{Field, Listing, Popup, Selection};

const MOST_ROWS: u16 = 7;

pub(super) enum Entered {
    Command(Command),
    Page(Destination),
    Fault(String),
}

#[derive(Debug, Default)]
pub(super) struct CommandLine {
    editor: Option<Box<Editor>>,
    history: History,
}

#[derive(Debug)]
struct Editor {
    field: Field,
    /// Whole lines, worked out only when they are shown or used: there may be ten thousand names to try.
    completions: Vec<String>,
    edited: bool,
    /// The one that Tab has reached.
    chosen: Option<usize>,
}

impl CommandLine {
    pub(super) fn is_open(&self) -> bool {
        self.editor.is_some()
    }

    pub(super) fn open(&mut self, world: &World) {
        let field = Field::new(world.line_bytes);
        self.history.remember("");
        self.editor = Some(Box::new(Editor { field, completions: Vec::new(), edited: true, chosen: None }));
    }

    pub(super) fn input(&mut self, input: &Input, world: &World) -> Option<Entered> {
        let editor = self.editor.as_mut()?;
        match input {
            Input::Key(Key::Enter) => return self.enter(),
            Input::Key(Key::Esc) => self.editor = None,
            Input::Key(key @ (Key::Tab | Key::BackTab)) => editor.cycle(*key == Key::Tab, world),
            Input::Key(key @ (Key::Up | Key::Down)) => {
                self.history.step(*key == Key::Up, &mut editor.field);
                editor.edited = true;
            }
            Input::Click(target) => editor.accept(target.index_in(Target::COMPLETIONS_ZONE)?),
            _ => editor.edited |= editor.field.input(input),
        }
        None
    }

    fn enter(&mut self) -> Option<Entered> {
        let editor = self.editor.take()?;
        let line = editor.field.text().trim();
        self.history.remember(line);
        if line.eq_ignore_ascii_case("feedback") {
            return Some(Entered::Page(Destination::Feedback));
        }
        grammar::parse(line)
            .map_or_else(|fault| Some(Entered::Fault(fault.message)), |it| it.map(Entered::Command))
    }
}

/// Takes the last row, and as many above it as the suggestions need.
impl StatefulWidget for &mut CommandLine {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let Some(editor) = &mut self.editor else { return };
        editor.complete(&ui.world());
        let [above, line] = Layout::vertical([Min(0), Length(1)]).areas(area);
        ui.disable_background();
        editor.render_suggestions(above, buf, ui);
        buf.set_style(line, ui.look.raised);
        let [slash, field] = Layout::horizontal([Length(1), Min(0)]).horizontal_margin(1).areas(line);
        Span::styled("/", ui.look.key).render(slash, buf);
        editor.field.view("command   Tab completes   Esc back", true).render(field, buf, ui);
    }
}

impl Editor {
    fn complete(&mut self, world: &World) {
        if !std::mem::take(&mut self.edited) {
            return;
        }
        let inviters = world.agenda.invitations.iter().map(|invitation| &invitation.from);
        let names = inviters.chain(world.named_like(grammar::last_word(self.field.text())));
        self.completions =
            grammar::complete(self.field.text(), names.filter(|name| **name != world.player.name));
        self.completions.retain(|line| world.welcome.admin || !line.starts_with("admin"));
        self.chosen = None;
    }

    fn accept(&mut self, index: usize) {
        if let Some(line) = self.completions.get(index) {
            self.field.set(&format!("{} ", line.trim_end()));
            self.edited = true;
        }
    }

    fn cycle(&mut self, forwards: bool, world: &World) {
        self.complete(world);
        let count = self.completions.len();
        if count <= 1 {
            return self.accept(0);
        }
        let index = match (self.chosen, forwards) {
            (Some(index), true) => (index + 1) % count,
            (None, true) => 0,
            (chosen, false) => (chosen.unwrap_or(0) + count - 1) % count,
        };
        self.chosen = Some(index);
        self.field.set(self.completions.get(index).map_or("", |line| line.trim_end()));
    }

    fn render_suggestions(&self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let look = ui.look;
        let command =
            self.field.text().trim_start().split_once(' ').and_then(|(name, _)| grammar::find(name));
        let rows = self.completions.len().min(MOST_ROWS.min(area.height / 3).into()) as u16;
        let height = rows + u16::from(command.is_some());
        if height == 0 {
            return;
        }
        let [popup] =
            Layout::vertical([height + 2]).flex(Flex::End).areas(Rect { width: area.width.min(80), ..area });
        let inner = Popup::new(command.map_or("Commands", |command| command.usage), ui).surround(popup, buf);
        let [summary, list] = Layout::vertical([Min(0), Length(rows)]).areas(inner);
        if let Some(command) = command {
            ellipsize(Span::styled(command.summary, look.muted), summary.width, look).render(summary, buf);
        }
        let row = |index: usize| {
            let line = self.completions[index].trim_end();
            let word = line.rsplit([' ', ',']).next().unwrap_or_default();
            [word.into(), Line::styled(grammar::find(line).map_or("", |command| command.summary), look.muted)]
        };
        let widths = if command.is_some() { [Min(0), Length(0)] } else { [Length(14), Min(0)] };
        let mut selection = Selection::new(Target::COMPLETIONS_ZONE);
        selection.index = self.chosen.unwrap_or(0);
        Listing::new(&mut selection, self.completions.len(), widths, row)
            .focused(self.chosen.is_some())
            .render(list, buf, ui);
    }
}
