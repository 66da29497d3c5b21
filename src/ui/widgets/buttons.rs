//! Keys with their labels, which can be clicked.

use crate::ui::prelude::*;

pub(crate) struct Button<'a> {
    line: Line<'a>,
    control: Option<Control>,
    /// So many columns at its start have a control of their own.
    first_part: Option<(u16, Control)>,
}

impl<'a> Button<'a> {
    pub(crate) fn new(line: Line<'a>, control: Option<Control>) -> Self {
        Self { line, control, first_part: None }
    }

    /// `[Y] Accept`
    pub(crate) fn boxed(cap: &'a str, label: &'a str, control: impl Into<Control>, look: Look) -> Self {
        let parts = [("[", look.faint), (cap, look.key), ("] ", look.faint), (label, look.text)];
        Self::new(Line::from_iter(parts.map(|(text, style)| Span::styled(text, style))), Some(control.into()))
    }

    /// `T talk`, as in the footer.
    pub(crate) fn plain(cap: &'a str, label: &'a str, control: Option<Control>, look: Look) -> Self {
        let mut line = Line::from(Span::styled(cap, look.key));
        if !label.is_empty() {
            line.extend([Span::raw(" "), Span::styled(label, look.muted)]);
        }
        Self::new(line, control)
    }

    /// For a cap that names two keys: a click on the first `columns` presses the first.
    pub(crate) fn with_first_part(self, columns: u16, control: impl Into<Control>) -> Self {
        Self { first_part: Some((columns, control.into())), ..self }
    }

    /// With a space at each end.
    pub(crate) fn padded(mut self) -> Self {
        self.line.spans.insert(0, " ".into());
        self.line.spans.push(" ".into());
        self
    }

    pub(crate) fn width(&self) -> u16 {
        self.line.columns()
    }
}

impl StatefulWidget for Button<'_> {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        measured(self.line).render(area, buf);
        if let Some(control) = self.control {
            ui.button(area, buf, control);
        }
        if let Some((columns, control)) = self.first_part {
            ui.button(Rect { width: columns.min(area.width), ..area }, buf, control);
        }
    }
}

/// A row of buttons. Those that do not fit are left out, last first.
pub(crate) struct Buttons<'a> {
    buttons: Vec<Button<'a>>,
    spacing: u16,
    flex: Flex,
}

impl<'a> Buttons<'a> {
    pub(crate) fn new(buttons: impl IntoIterator<Item = Button<'a>>) -> Self {
        Self { buttons: buttons.into_iter().collect(), spacing: 2, flex: Flex::Start }
    }

    pub(crate) fn spacing(self, spacing: u16) -> Self {
        Self { spacing, ..self }
    }

    pub(crate) fn flex(self, flex: Flex) -> Self {
        Self { flex, ..self }
    }

    pub(crate) fn width(&self) -> u16 {
        let spaced = self.buttons.iter().map(|button| button.width() + self.spacing);
        spaced.sum::<u16>().saturating_sub(self.spacing)
    }
}

impl StatefulWidget for Buttons<'_> {
    type State = Ui;

    fn render(mut self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        while self.width() > area.width {
            self.buttons.pop();
        }
        let layout = Layout::horizontal(self.buttons.iter().map(Button::width));
        let areas = layout.spacing(self.spacing).flex(self.flex).split(area);
        for (button, area) in self.buttons.into_iter().zip(areas.iter()) {
            button.render(*area, buf, ui);
        }
    }
}
