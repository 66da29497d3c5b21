//! Keys and what they do, set into the bottom border of a panel.

use crate::ui::prelude::*;
use crate::ui::widgets::{Button, Buttons};

pub(super) struct BorderKeys<'a>(pub(super) &'a [(&'a str, &'a str, Control)]);

impl StatefulWidget for BorderKeys<'_> {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let (look, Some(border)) = (ui.look, area.inner(Margin::new(2, 0)).rows().next_back()) else {
            return;
        };
        let buttons = self
            .0
            .iter()
            .map(|(cap, label, control)| Button::plain(cap, label, Some(*control), look).padded());
        Buttons::new(buttons).spacing(0).flex(Flex::End).render(border, buf, ui);
    }
}
