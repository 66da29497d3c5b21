//! A selection that scrolls through rows which somebody else owns.

use super::{Canvas, Input, Key, Target};

/// A wider row has many inks. Selected, it takes just one, which halves the bytes of a step.
const WIDE: i32 = 50;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Picked {
    Moved,
    /// The selected row was clicked.
    Clicked,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct List {
    pub(crate) selected: usize,
    zone: u8,
    top: usize,
    rows: usize,
}

impl List {
    /// Every key that [`List::input`] takes.
    pub(crate) const KEYS: &[Key] = &[Key::Up, Key::Down, Key::PageUp, Key::PageDown, Key::Home, Key::End];

    pub(crate) fn new(zone: u8) -> Self {
        Self { selected: 0, zone, top: 0, rows: 10 }
    }

    /// The indices that were in view when it was last drawn.
    pub(crate) fn view(&self) -> std::ops::Range<usize> {
        self.top..self.top + self.rows
    }

    /// Takes [`List::KEYS`], `j`, `k`, the wheel and clicks.
    pub(crate) fn input(&mut self, input: &Input, length: usize) -> Option<Picked> {
        let last = length.checked_sub(1)?;
        let from = self.selected.min(last);
        let to = match input {
            Input::Click(target) => target.index_in(self.zone).filter(|index| *index <= last)?,
            Input::Scroll { rows, .. } => from.saturating_add_signed(*rows as isize),
            Input::Key(key) => match key.folded() {
                Key::Up | Key::Char('k') => from.saturating_sub(1),
                Key::Down | Key::Char('j') => from + 1,
                Key::PageUp => from.saturating_sub(self.rows),
                Key::PageDown => from + self.rows,
                Key::Home => 0,
                Key::End => last,
                _ => return None,
            },
            Input::Paste(_) | Input::Hover(_) => return None,
        };
        self.selected = to.min(last);
        Some(if matches!(input, Input::Click(_)) { Picked::Clicked } else { Picked::Moved })
    }

    /// Calls `row` for each index in view, with a canvas one row high that leaves room for the pointer.
    pub(crate) fn draw(
        &mut self,
        canvas: &mut Canvas,
        length: usize,
        focused: bool,
        mut row: impl FnMut(&mut Canvas, usize),
    ) {
        let look = canvas.look;
        self.rows = (canvas.height() as usize).max(1);
        self.selected = self.selected.min(length.saturating_sub(1));
        self.top = self.top.clamp((self.selected + 1).saturating_sub(self.rows), self.selected);
        self.top = self.top.min(length.saturating_sub(self.rows));
        for (y, index) in (0..canvas.height()).zip(self.top..length) {
            let area = canvas.area().row(y);
            // First, so that the row can lay regions of its own over it.
            let hovered = canvas.clickable(area, Target::new(self.zone, index));
            row(&mut canvas.within(area.split_left(2, 0).1), index);
            if hovered {
                canvas.tint(area, look.hover);
            }
            let more_above = y == 0 && index > 0;
            let more_below = y + 1 == canvas.height() && index + 1 < length;
            if focused && index == self.selected {
                canvas.text(0, y, look.glyphs.pointer, look.key);
                if look.tints {
                    canvas.tint(area, look.hover);
                }
                if area.width > WIDE {
                    canvas.tint(area.split_left(2, 0).1, look.text);
                }
            } else if more_above || more_below {
                canvas.text(0, y, if more_above { look.glyphs.up } else { look.glyphs.down }, look.faint);
            }
        }
    }
}
