//! Yes or no, before a command that cannot be undone.

use std::time::Instant;

use crate::protocol::Command;
use crate::ui::prelude::*;
use crate::ui::widgets::Dialog;

pub(super) struct Confirm {
    /// Its answer is an index into `commands`, or `None` for no.
    dialog: Dialog<Option<usize>>,
    commands: Vec<Command>,
}

impl Confirm {
    pub(super) fn new(title: &str, text: String, command: Command) -> Self {
        Self { dialog: Dialog::confirm(title, text, Some(0), None), commands: vec![command] }
    }

    /// With several ways to say yes, each a key, a label and a command. A stray Enter means no.
    pub(super) fn among(
        title: &str,
        text: String,
        choices: impl IntoIterator<Item = (&'static str, &'static str, Command)>,
        no: &'static str,
    ) -> Self {
        let mut dialog = Dialog::new(title, text, None);
        let mut commands = Vec::new();
        for (key, label, command) in choices {
            dialog = dialog.choice(key, label, Some(commands.len()));
            commands.push(command);
        }
        Self { dialog: dialog.choice("N", no, None).selecting(commands.len()), commands }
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
        if let Some(answer) = self.dialog.input(&input) {
            if let Some(index) = answer {
                cx.send(self.commands[index].clone());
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
