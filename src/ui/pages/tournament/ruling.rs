//! Asks the organiser what a stuck match is to count as.

use std::time::Instant;

use crate::protocol::{Command, Name, Ruling, TournamentCode, TournamentCommand};
use crate::ui::prelude::*;
use crate::ui::widgets::Dialog;

pub(in crate::ui::pages) struct RulingDialog {
    code: TournamentCode,
    name: Name,
    dialog: Dialog<Option<Ruling>>,
}

impl RulingDialog {
    pub(in crate::ui::pages) fn new(code: TournamentCode, name: Name) -> Self {
        let dialog = Dialog::new("End the match", format!("What does it count as for {name}?"), None)
            .choice("W", "A win", Some(Ruling::Win))
            .choice("D", "A draw", Some(Ruling::Draw))
            .choice("L", "A loss", Some(Ruling::Loss))
            .choice("N", "Do not end it", None)
            .selecting(3);
        Self { code, name, dialog }
    }
}

impl StatefulWidget for &mut RulingDialog {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        self.dialog.render(area, buf, ui);
    }
}

impl Page for RulingDialog {
    fn keys(&self, _world: &World, _now: Instant) -> Vec<KeyHelp> {
        self.dialog.keys()
    }

    fn input(&mut self, input: Input, cx: &mut Context) {
        let Some(answer) = self.dialog.input(&input) else { return };
        if let Some(ruling) = answer {
            cx.send(Command::Tournament(TournamentCommand::EndMatch(self.code, self.name.clone(), ruling)));
        }
        cx.close();
    }

    fn floats(&self) -> bool {
        true
    }

    fn takes_every_key(&self) -> bool {
        true
    }

    fn has_text_field(&self) -> bool {
        false
    }

    fn dismiss_dialog(&mut self, cx: &mut Context) {
        cx.close();
    }
}
