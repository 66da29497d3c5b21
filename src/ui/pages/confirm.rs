//! Yes or no, before a command that cannot be undone.

use std::time::Instant;

use crate::protocol::Command;
use crate::ui::prelude::*;
use crate::ui::widgets::Dialog;

pub(super) struct Confirm {
    dialog: Dialog<bool>,
    command: Command,
}

impl Confirm {
    pub(super) fn new(title: &str, text: String, command: Command) -> Self {
        Self { dialog: Dialog::confirm(title, text, true, false), command }
    }
}

impl StatefulWidget for &mut Confirm {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        self.dialog.render(area, buf, ui);
    }
}

impl Page for Confirm {
    fn keys(&self, _world: &World, _now: Instant) -> Vec<KeyHelp> {
        self.dialog.keys()
    }

    fn input(&mut self, input: Input, cx: &mut Context) {
        if let Some(yes) = self.dialog.input(&input) {
            if yes {
                cx.send(self.command.clone());
            }
            cx.close();
        }
    }

    fn role(&self) -> Role {
        Role::Question
    }

    fn floats(&self) -> bool {
        true
    }

    fn takes_every_key(&self) -> bool {
        true
    }

    fn dismiss_dialog(&mut self, cx: &mut Context) {
        cx.close();
    }

    fn has_text_field(&self) -> bool {
        false
    }
}
