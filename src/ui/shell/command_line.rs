//! The `/` line, with completion and history.

use std::collections::VecDeque;

use crate::protocol::{Command, grammar};
use crate::ui::kit::{Area, Canvas, Destination, Field, Input, Key, Target, World, width};

const REMEMBERED: usize = 10;
const MOST_ROWS: i32 = 7;
const ZONE: u8 = 253;

pub(super) enum Entered {
    Command(Command),
    Page(Destination),
    Fault(String),
}

#[derive(Debug, Default)]
pub(super) struct CommandLine {
    editor: Option<Box<Editor>>,
    /// Newest first.
    history: VecDeque<String>,
}

#[derive(Debug)]
struct Editor {
    field: Field,
    /// Whole lines, worked out only when they are shown or used: there may be ten thousand names to try.
    completions: Vec<String>,
    edited: bool,
    /// The one that Tab has reached.
    chosen: Option<usize>,
    /// How far Up has gone back: 0 is a new line.
    recalled: usize,
}

impl CommandLine {
    pub(super) fn is_open(&self) -> bool {
        self.editor.is_some()
    }

    pub(super) fn open(&mut self, world: &World) {
        let field = Field::new(world.line_bytes);
        self.editor = Some(Box::new(Editor {
            field,
            completions: Vec::new(),
            edited: true,
            chosen: None,
            recalled: 0,
        }));
    }

    pub(super) fn input(&mut self, input: &Input, world: &World) -> Option<Entered> {
        let editor = self.editor.as_mut()?;
        match input {
            Input::Key(Key::Enter) => return self.enter(),
            Input::Key(Key::Esc) => self.editor = None,
            Input::Key(Key::Backspace) if editor.field.text().is_empty() => self.editor = None,
            Input::Key(key @ (Key::Tab | Key::BackTab)) => editor.cycle(*key == Key::Tab, world),
            Input::Key(key @ (Key::Up | Key::Down)) => {
                let step = if *key == Key::Up { 1 } else { -1 };
                editor.recalled = editor.recalled.saturating_add_signed(step).min(self.history.len());
                let line = editor.recalled.checked_sub(1).and_then(|index| self.history.get(index));
                editor.field.set(line.map_or("", String::as_str));
                editor.edited = true;
            }
            Input::Click(target) => editor.accept(target.index_in(ZONE)?),
            _ => editor.edited |= editor.field.input(input),
        }
        None
    }

    fn enter(&mut self) -> Option<Entered> {
        let editor = self.editor.take()?;
        let line = editor.field.text().trim();
        if line.is_empty() {
            return None;
        }
        self.history.retain(|earlier| earlier != line);
        self.history.truncate(REMEMBERED - 1);
        self.history.push_front(line.to_owned());
        if line.eq_ignore_ascii_case("feedback") {
            return Some(Entered::Page(Destination::Feedback));
        }
        grammar::parse(line)
            .map_or_else(|fault| Some(Entered::Fault(fault.message)), |it| it.map(Entered::Command))
    }

    /// Takes the last row, and as many above it as the suggestions need.
    pub(super) fn draw(&mut self, canvas: &mut Canvas, world: &World) {
        let Some(editor) = &mut self.editor else { return };
        editor.complete(world);
        let (look, line) = (canvas.look, canvas.area().row(canvas.height() - 1));
        canvas.cover();
        editor.draw_suggestions(canvas);
        canvas.clear(line, look.raised);
        canvas.text(1, line.y, "/", look.key);
        editor.field.draw(canvas, line.inset(2, 0), "command   Tab completes   Esc back", true);
    }
}

impl Editor {
    fn complete(&mut self, world: &World) {
        if !std::mem::take(&mut self.edited) {
            return;
        }
        let inviters = world.desk.invitations.iter().map(|invitation| &invitation.from);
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

    fn draw_suggestions(&self, canvas: &mut Canvas) {
        let look = canvas.look;
        let command =
            self.field.text().trim_start().split_once(' ').and_then(|(name, _)| grammar::find(name));
        let rows = (self.completions.len() as i32).min(MOST_ROWS).min(canvas.height() / 3);
        let height = rows + i32::from(command.is_some());
        if height == 0 {
            return;
        }
        let area = Area::new(0, canvas.height() - 3 - height, canvas.width().min(80), height + 2);
        let mut inside = canvas.popup(area, command.map_or("Commands", |command| command.usage));
        if let Some(command) = command {
            inside.line(0, 0, command.summary, look.muted);
        }
        let first = (self.chosen.unwrap_or(0) + 1).saturating_sub(rows as usize);
        for (y, (index, line)) in (height - rows..height).zip(self.completions.iter().enumerate().skip(first))
        {
            let word = line.trim_end().rsplit([' ', ',']).next().unwrap_or_default();
            inside.text(0, y, word, look.text);
            if let Some(command) = grammar::find(line.trim_end()) {
                inside.line((width(word) + 2).max(12), y, command.summary, look.muted);
            }
            let row = inside.area().row(y);
            inside.hot(row, Target::new(ZONE, index));
            if self.chosen == Some(index) {
                inside.tint(row, look.selection);
            }
        }
    }
}
