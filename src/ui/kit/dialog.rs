//! A question with a few answers, or a menu.

use super::{ARROWS, Area, CHOOSE, Canvas, Hint, Input, Key, Keymap, Target, width, wrap};

const BUTTON_GAP: i32 = 3;
const TEXT_WIDTH: i32 = 44;

#[derive(Clone, Copy, Debug)]
struct Choice<A> {
    /// One upper-case letter or a digit.
    cap: &'static str,
    label: &'static str,
    action: A,
}

/// While it is open, its page gives it every input, and drops it once it has answered.
#[derive(Debug)]
pub(crate) struct Dialog<A> {
    title: String,
    text: String,
    choices: Vec<Choice<A>>,
    selected: usize,
    on_escape: A,
}

#[derive(Clone, Copy)]
enum Action {
    Pick(usize),
    Step,
    Choose,
    Escape,
}

impl<A: Copy> Dialog<A> {
    pub(crate) fn new(title: impl Into<String>, text: impl Into<String>, on_escape: A) -> Self {
        Self { title: title.into(), text: text.into(), choices: Vec::new(), selected: 0, on_escape }
    }

    /// Y or N. A stray Enter means no.
    pub(crate) fn confirm(title: impl Into<String>, text: impl Into<String>, yes: A, no: A) -> Self {
        Self::new(title, text, no).choice("Y", "Yes", yes).choice("N", "No", no).selecting(1)
    }

    pub(crate) fn choice(mut self, cap: &'static str, label: &'static str, action: A) -> Self {
        self.choices.push(Choice { cap, label, action });
        self
    }

    pub(crate) fn selecting(self, selected: usize) -> Self {
        Self { selected, ..self }
    }

    fn keymap(&self) -> Keymap<Action> {
        let mut keys = Keymap::new();
        for (index, choice) in self.choices.iter().enumerate() {
            let letter = choice.cap.chars().next().unwrap_or_default().to_ascii_lowercase();
            keys.add(letter, Action::Pick(index), choice.cap, choice.label).help_only();
        }
        keys.add(ARROWS, Action::Step, "arrows", "move");
        keys.alias(&[Key::Tab, Key::BackTab][..], Action::Step);
        keys.add(CHOOSE, Action::Choose, "Enter", "choose");
        keys.add(Key::Esc, Action::Escape, "Esc", "back").essential();
        keys
    }

    pub(crate) fn hints(&self) -> Vec<Hint> {
        self.keymap().into_hints()
    }

    /// The answer, once there is one.
    pub(crate) fn input(&mut self, input: &Input) -> Option<A> {
        let count = self.choices.len().max(1);
        let picked = match (input, self.keymap().find(input)) {
            (Input::Click(target), _) => target.index_in(Target::DIALOG_ZONE)?,
            (_, Some((Action::Pick(index), _))) => index,
            (_, Some((Action::Choose, _))) => self.selected,
            (_, Some((Action::Escape, _))) => return Some(self.on_escape),
            (_, Some((Action::Step, key))) => {
                let back = matches!(key, Key::Up | Key::Left | Key::BackTab);
                self.selected = (self.selected + if back { count - 1 } else { 1 }) % count;
                return None;
            }
            (_, None) => return None,
        };
        self.choices.get(picked).map(|choice| choice.action)
    }

    fn button_widths(&self) -> impl Iterator<Item = i32> {
        self.choices.iter().map(|choice| Canvas::button_width(choice.cap, choice.label) + 2)
    }

    fn row_width(&self) -> i32 {
        self.button_widths().map(|width| width + BUTTON_GAP).sum::<i32>() - BUTTON_GAP
    }

    /// Whether the answers stand side by side, given the room inside the frame.
    fn in_a_row(&self, room: i32) -> bool {
        self.choices.len() <= 3 && self.row_width() <= room
    }

    /// The columns and rows that it takes where there are `columns` to be had.
    pub(crate) fn size(&self, columns: i32) -> (i32, i32) {
        let room = columns - 4;
        let in_a_row = self.in_a_row(room);
        let buttons = if in_a_row { self.row_width() } else { self.button_widths().max().unwrap_or(0) };
        let text = self.text.lines().map(width).max().unwrap_or(0).min(TEXT_WIDTH);
        let inside = buttons.max(text).max(width(&self.title) + 2).min(room);
        let text_rows = if self.text.is_empty() { 0 } else { wrap(&self.text, inside).count() as i32 + 1 };
        (inside + 4, text_rows + if in_a_row { 1 } else { self.choices.len() as i32 } + 2)
    }

    /// In the middle of `canvas`.
    pub(crate) fn draw(&self, canvas: &mut Canvas) {
        let (look, in_a_row) = (canvas.look, self.in_a_row(canvas.width() - 4));
        let (columns, rows) = self.size(canvas.width());
        let mut inside = canvas.popup(canvas.area().centered(columns, rows), &self.title);
        // Short of rows, the text is cut rather than the answers.
        let top = inside.height() - if in_a_row { 1 } else { self.choices.len() as i32 };
        inside.within(inside.area().split_top(top).0).paragraph(0, 0, &self.text, look.text);

        let (mut x, mut y) = (if in_a_row { (inside.width() - self.row_width()) / 2 } else { 0 }, top.max(0));
        for (index, (choice, columns)) in self.choices.iter().zip(self.button_widths()).enumerate() {
            let area = Area::new(x, y, if in_a_row { columns } else { inside.width() }, 1);
            let target = Target::new(Target::DIALOG_ZONE, index);
            inside.button(x + 1, y, choice.cap, choice.label, target);
            inside.hot(area, target);
            if index == self.selected {
                inside.tint(area, look.selection);
            }
            if in_a_row { x += columns + BUTTON_GAP } else { y += 1 }
        }
    }
}
