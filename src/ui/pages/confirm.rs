//! Yes or no, before a command that cannot be undone.

use std::time::Instant;

use crate::protocol::Command;
use crate::ui::kit::{Canvas, Context, Dialog, Hint, Input, Page, World};

pub(in crate::ui) struct Confirm {
    dialog: Dialog<bool>,
    command: Command,
}

impl Confirm {
    pub(in crate::ui) fn new(title: &str, text: String, command: Command) -> Self {
        Self { dialog: Dialog::confirm(title, text, true, false), command }
    }
}

impl Page for Confirm {
    fn draw(&mut self, canvas: &mut Canvas, _world: &World) {
        self.dialog.draw(canvas);
    }

    fn hints(&self, _world: &World, _now: Instant) -> Vec<Hint> {
        self.dialog.hints()
    }

    fn input(&mut self, input: Input, cx: &mut Context) {
        if let Some(yes) = self.dialog.input(&input) {
            if yes {
                cx.send(self.command.clone());
            }
            cx.close();
        }
    }

    fn floats(&self) -> bool {
        true
    }

    fn takes_every_key(&self) -> bool {
        true
    }
}
