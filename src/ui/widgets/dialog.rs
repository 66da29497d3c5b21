//! A question with a few answers, or a menu.

use ratatui::layout::Size;

use super::{Button, Popup};
use crate::ui::prelude::*;

const BUTTON_GAP: u16 = 3;
const TEXT_WIDTH: u16 = 44;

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
            keys.add(letter, Action::Pick(index), choice.cap, choice.label).not_in_footer();
        }
        keys.add(ARROWS, Action::Step, "arrows", "move");
        keys.alias(TABS, Action::Step);
        keys.add(CHOOSE, Action::Choose, "Enter", "choose");
        keys.add_back(Action::Escape);
        keys
    }

    pub(crate) fn keys(&self) -> Vec<KeyHelp> {
        self.keymap().into_help()
    }

    /// The key and the label of each answer.
    pub(crate) fn answers(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.choices.iter().map(|choice| (choice.cap, choice.label))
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
                self.selected = (self.selected + if key.is_backwards() { count - 1 } else { 1 }) % count;
                return None;
            }
            (_, None) => return None,
        };
        self.choices.get(picked).map(|choice| choice.action)
    }

    fn buttons(&self, look: Look) -> impl Iterator<Item = Button<'static>> {
        self.choices.iter().enumerate().map(move |(index, choice)| {
            Button::boxed(choice.cap, choice.label, Target::new(Target::DIALOG_ZONE, index), look).padded()
        })
    }

    /// The width of the answers side by side, if they are few and fit in `room`.
    fn row_width(&self, room: u16, look: Look) -> Option<u16> {
        let spaced: u16 = self.buttons(look).map(|button| button.width() + BUTTON_GAP).sum();
        spaced.checked_sub(BUTTON_GAP).filter(|width| self.choices.len() <= 3 && *width <= room)
    }

    /// The size that it takes, frame included, where there are `columns` to be had.
    pub(crate) fn size(&self, columns: u16, look: Look) -> Size {
        let room = columns.saturating_sub(4);
        let (buttons, button_rows) = match self.row_width(room, look) {
            Some(width) => (width, 1),
            None => (self.buttons(look).map(|it| it.width()).max().unwrap_or(0), self.choices.len() as u16),
        };
        let text = Text::raw(&self.text).columns().min(TEXT_WIDTH);
        let width = buttons.max(text).max(self.title.columns() + 2).min(room);
        let text_rows = if self.text.is_empty() { 0 } else { wrapped_rows(&wrapped(&*self.text), width) + 1 };
        Size::new(width + 4, text_rows + button_rows + 2)
    }
}

/// In the middle of its area.
impl<A: Copy> StatefulWidget for &Dialog<A> {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let look = ui.look;
        let size = self.size(area.width, ui.look);
        let inner =
            Popup::new(&self.title, ui).surround(area.centered(Length(size.width), Length(size.height)), buf);
        let (layout, button_rows) = if self.row_width(inner.width, look).is_some() {
            let widths = self.buttons(look).map(|button| button.width());
            (Layout::horizontal(widths).spacing(BUTTON_GAP).flex(Flex::Center), 1)
        } else {
            (Layout::vertical(self.choices.iter().map(|_| 1)), self.choices.len() as u16)
        };
        // Short of rows, the text is cut rather than the answers.
        let [text, answers] = Layout::vertical([Min(0), Length(button_rows)]).areas(inner);
        wrapped(&*self.text).render(text, buf);
        for (index, (button, area)) in self.buttons(look).zip(layout.split(answers).iter()).enumerate() {
            button.render(*area, buf, ui);
            if index == self.selected {
                buf.set_style(*area, look.selection);
            }
        }
    }
}
