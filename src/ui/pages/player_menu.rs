//! What can be done with one other player.

use std::time::Instant;

use crate::protocol::{AccountCommand, Activity, Command, Name, Paging, Query};
use crate::ui::page::{Company, Effect};
use crate::ui::prelude::*;
use crate::ui::widgets::Dialog;

pub(super) struct PlayerMenu {
    name: Name,
    dialog: Dialog<Option<Choice>>,
}

#[derive(Clone, Copy)]
enum Choice {
    Invite,
    Watch,
    Profile,
    History,
    Block,
    Report,
}

pub(super) fn ask_to_block(name: &Name) -> Destination {
    Destination::Confirm {
        title: "Block",
        text: format!("Block {name}? You will get no chat or invitations from them."),
        command: AccountCommand::Block(name.clone()).into(),
    }
}

impl PlayerMenu {
    pub(super) fn new(name: Name, world: &World) -> Self {
        let mut dialog =
            Dialog::new(name.as_str(), "", None).choice("I", "Invite to a match", Some(Choice::Invite));
        if world.person(&name).is_some_and(|person| matches!(person.activity, Activity::Playing(_))) {
            dialog = dialog.choice("W", "Watch their match", Some(Choice::Watch));
        }
        let dialog = dialog
            .choice("P", "Profile", Some(Choice::Profile))
            .choice("H", "History", Some(Choice::History))
            .choice("B", "Block", Some(Choice::Block))
            .choice("R", "Report", Some(Choice::Report));
        Self { name, dialog }
    }

    fn effect(&self, choice: Choice, world: &World) -> Effect {
        let name = self.name.clone();
        match choice {
            Choice::Invite => Effect::Open(Destination::NewMatch(world.game(), Company::Player(name))),
            Choice::Watch => Effect::Send(Command::Watch(name.to_string())),
            Choice::Profile => Effect::Send(Query::Profile(Some(name)).into()),
            Choice::History => {
                Effect::Send(Query::History { name: Some(name), page: Paging::default() }.into())
            }
            Choice::Block => Effect::Open(ask_to_block(&name)),
            Choice::Report => Effect::Open(Destination::Prompt(Question::Report(Some(name)))),
        }
    }
}

impl StatefulWidget for &mut PlayerMenu {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        self.dialog.render(area, buf, ui);
    }
}

impl Page for PlayerMenu {
    fn keys(&self, _world: &World, _now: Instant) -> Vec<KeyHelp> {
        self.dialog.keys()
    }

    fn input(&mut self, input: Input, cx: &mut Context) {
        if let Some(answer) = self.dialog.input(&input) {
            cx.close();
            cx.effects.extend(answer.map(|choice| self.effect(choice, cx.world)));
        }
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
