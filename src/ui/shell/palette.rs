//! What `/` opens: one line that finds an action by its plain name, or runs a typed command.

use super::suggestions::{self, Suggested, Suggestion};
use crate::keyboard::History;
use crate::protocol::{Command, grammar};
use crate::ui::page::{Effect, PageAction};
use crate::ui::prelude::*;
use crate::ui::widgets::{Field, Listing, Picked, Popup, Selection};

const MOST_ROWS: u16 = 9;
const MOST_COLUMNS: u16 = 80;
const NOTHING_FOUND: &str = "Nothing found. Try one word.";

/// How the palette closed, unless that was with Esc.
pub(super) enum Entered {
    Command(Command),
    Effects(Vec<Effect>),
    Fault(String),
}

#[derive(Debug, Default)]
pub(super) struct Palette {
    editor: Option<Box<Editor>>,
    history: History,
}

#[derive(Debug)]
struct Editor {
    field: Field,
    /// Those of the page under the palette.
    page_actions: Vec<PageAction>,
    /// Worked out only when they are shown or used: there may be ten thousand names to try.
    suggestions: Vec<Suggestion>,
    is_edited: bool,
    selection: Selection,
    /// Enter takes the selected suggestion, and does not run the line.
    is_choosing: bool,
    /// Right opened it and nothing has been typed, so Left closes it.
    is_menu: bool,
    /// Up and Down step through earlier lines.
    is_recalling: bool,
}

impl Palette {
    pub(super) fn is_open(&self) -> bool {
        self.editor.is_some()
    }

    pub(super) fn open(&mut self, page_actions: Vec<PageAction>, world: &World) {
        self.history.remember("");
        self.editor = Some(Box::new(Editor {
            field: Field::new(world.line_bytes),
            page_actions,
            suggestions: Vec::new(),
            is_edited: true,
            selection: Selection::new(Target::PALETTE_ZONE),
            is_choosing: false,
            is_menu: false,
            is_recalling: false,
        }));
    }

    /// Opens it with the first action chosen, for somebody who uses only the arrows.
    pub(super) fn open_as_menu(&mut self, page_actions: Vec<PageAction>, world: &World) {
        self.open(page_actions, world);
        if let Some(editor) = &mut self.editor {
            editor.step(&Input::Key(Key::Down), world);
            editor.is_menu = true;
        }
    }

    pub(super) fn input(&mut self, input: &Input, world: &World) -> Option<Entered> {
        let editor = self.editor.as_mut()?;
        match input {
            Input::Key(Key::Enter) => return self.enter(world),
            Input::Key(Key::Esc) => self.editor = None,
            Input::Key(Key::Left) if editor.is_menu => self.editor = None,
            Input::Key(key @ (Key::Tab | Key::BackTab)) => editor.complete(*key == Key::Tab, world),
            Input::Key(key @ (Key::Up | Key::Down)) if editor.recalls_with(*key, world) => {
                self.history.step(*key == Key::Up, &mut editor.field);
                editor.is_edited = true;
                editor.is_recalling = !editor.field.text().is_empty();
            }
            Input::Key(Key::Up | Key::Down | Key::PageUp | Key::PageDown)
            | Input::Scroll { .. }
            | Input::Click(_) => {
                let picked = editor.step(input, world);
                if picked == Some(Picked::Clicked) {
                    return self.enter(world);
                }
            }
            _ if editor.field.input(input) => {
                editor.is_edited = true;
                editor.is_menu = false;
                editor.is_recalling = false;
            }
            _ => {}
        }
        None
    }

    fn enter(&mut self, world: &World) -> Option<Entered> {
        let editor = self.editor.as_mut()?;
        // A command runs as it was typed, so it needs no search.
        if editor.is_edited && suggestions::is_command(editor.field.text()) {
            editor.is_choosing = false;
        } else {
            editor.refresh(world);
        }
        match editor.chosen().map(|it| it.does.clone()) {
            Some(Suggested::Effects(effects)) => {
                self.editor = None;
                return Some(Entered::Effects(effects));
            }
            // The command needs more words.
            Some(Suggested::Line(line)) if grammar::parse(&line).is_err() => {
                editor.go_on_from(&line);
                return None;
            }
            Some(Suggested::Line(line)) => editor.field.set(&line),
            None => {}
        }
        let editor = self.editor.take()?;
        let line = editor.field.text().trim();
        self.history.remember(line);
        match grammar::parse_in(grammar::Context { prefix: "/", has_chat: world.welcome.chat }, line) {
            Ok(command) => command.map(Entered::Command),
            Err(fault) => Some(Entered::Fault(fault.message)),
        }
    }
}

impl Editor {
    /// Finds the suggestions for the line. If it is not a command, Enter takes the first action that it names.
    fn refresh(&mut self, world: &World) {
        if !std::mem::take(&mut self.is_edited) {
            return;
        }
        let line = self.field.text();
        self.suggestions = suggestions::find(line, &self.page_actions, world);
        self.selection.index = 0;
        let names_action = self.suggestions.first().is_some_and(Suggestion::is_safe_default);
        self.is_choosing = names_action && !suggestions::is_command(line) && !line.trim().is_empty();
    }

    fn chosen(&self) -> Option<&Suggestion> {
        self.suggestions.get(self.selection.index).filter(|_| self.is_choosing)
    }

    /// Up recalls an earlier line, unless it has a suggestion to move to.
    fn recalls_with(&mut self, key: Key, world: &World) -> bool {
        self.refresh(world);
        self.is_recalling || (key == Key::Up && !self.is_choosing)
    }

    fn step(&mut self, input: &Input, world: &World) -> Option<Picked> {
        self.refresh(world);
        let is_first_step = !self.is_choosing && !matches!(input, Input::Click(_));
        let picked = self.selection.input(input, self.suggestions.len())?;
        if is_first_step {
            self.selection.index = 0;
        }
        self.is_choosing = true;
        Some(picked)
    }

    fn go_on_from(&mut self, line: &str) {
        self.field.set(&format!("{} ", line.trim_end()));
        self.is_edited = true;
    }

    /// Tab writes each way to finish the last word in turn. If there is only one, the next word can follow.
    fn complete(&mut self, forwards: bool, world: &World) {
        self.refresh(world);
        let lines =
            self.suggestions.iter().enumerate().filter_map(|(row, it)| Some((row, it.line()?.to_owned())));
        let mut lines: Vec<_> = lines.collect();
        if let [(_, only)] = &lines[..] {
            return self.go_on_from(only);
        }
        if !forwards {
            lines.reverse();
        }
        let current = lines.iter().position(|(row, _)| self.is_choosing && *row == self.selection.index);
        if let Some((row, line)) = lines.iter().cycle().nth(current.map_or(0, |current| current + 1)) {
            self.field.set(line.trim_end());
            self.selection.index = *row;
            self.is_choosing = true;
        }
    }

    fn render_suggestions(&mut self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let look = ui.look;
        let command =
            self.field.text().trim_start().split_once(' ').and_then(|(name, _)| grammar::find(name));
        let command = command.filter(|_| self.suggestions.iter().all(|it| it.line().is_some()));
        let rows = self.suggestions.len().min(MOST_ROWS.min(area.height / 2).into()) as u16;
        let note = match command {
            Some(command) => Some(command.summary),
            None if rows == 0 && !suggestions::is_command(self.field.text()) => Some(NOTHING_FOUND),
            None => None,
        };
        let height = rows + u16::from(note.is_some());
        if height == 0 {
            return;
        }
        let area = Rect { width: area.width.min(MOST_COLUMNS), ..area };
        let [popup] = Layout::vertical([height + 2]).flex(Flex::End).areas(area);
        let title = command.map_or("What do you want to do?", |command| command.usage);
        let inner = Popup::new(title, ui).surround(popup, buf);
        let [summary, list] = Layout::vertical([Min(0), Length(rows)]).areas(inner);
        if let Some(note) = note {
            ellipsize(Span::styled(note, look.muted), summary.width, look).render(summary, buf);
        }
        let suggestions = &self.suggestions;
        let row = |index: usize| {
            let Suggestion { name, about, cap, .. } = &suggestions[index];
            let name = Span::raw(name.as_str()) + Span::styled(format!("  {about}"), look.muted);
            [name, Line::styled(cap.as_str(), look.key).right_aligned()]
        };
        let caps = suggestions.iter().map(|it| it.cap.columns()).max().unwrap_or(0);
        Listing::new(&mut self.selection, suggestions.len(), [Min(0), Length(caps)], row)
            .focused(self.is_choosing)
            .render(list, buf, ui);
    }
}

/// Takes the last row, and as many above it as the suggestions need.
impl StatefulWidget for &mut Palette {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let Some(editor) = &mut self.editor else { return };
        let look = ui.look;
        editor.refresh(&ui.world());
        let [above, line] = Layout::vertical([Min(0), Length(1)]).areas(area);
        ui.disable_background();
        editor.render_suggestions(above, buf, ui);
        buf.set_style(line, look.raised);
        let back = Span::styled("Esc", look.key) + Span::styled(" back", look.muted);
        let [slash, field, right] = Layout::horizontal([Length(1), Min(0), Length(back.columns() + 1)])
            .horizontal_margin(1)
            .areas(line);
        Span::styled("/", look.key).render(slash, buf);
        editor.field.view("search, or type a command", true).render(field, buf, ui);
        back.right_aligned().render(right, buf);
        ui.button(right, buf, Key::Esc);
    }
}
