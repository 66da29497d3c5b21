//! Asks a guest for their name, on the way to a table or a tournament.
//!
//! Somebody who has come back without their pass has no other field in front of them, so it takes a pass or an
//! organiser's code too.

use std::time::{Duration, Instant};

use super::NAME_RULE;
use super::dialog::LineDialog;
use crate::protocol::words::HOW_TO_RENAME;
use crate::protocol::{AccountCommand, Command, Entrance, ErrorCode, Event, Name, Pass, Refusal};
use crate::ui::page::{NameQuestion, Reload};
use crate::ui::prelude::*;

/// A player who has not pressed a key for this long has stopped typing.
const TYPING_PAUSE: Duration = Duration::from_secs(6);

pub(in crate::ui::pages) struct NamePrompt {
    question: NameQuestion,
    dialog: LineDialog,
    takes_pass: bool,
    /// An answer that has turned out to be no pass, and is now taken as a name.
    not_a_pass: Option<String>,
    last_input: Option<Instant>,
    /// A match has started under the dialog.
    covers_match: bool,
    /// The answer was sent without the player pressing Enter.
    is_unattended: bool,
}

impl NamePrompt {
    pub(in crate::ui::pages) fn new(question: NameQuestion, world: &World) -> Self {
        let name = &world.player.name;
        let (dialog, takes_pass) = match &question {
            NameQuestion::First { occasion } => {
                let occasion = occasion.as_ref().map_or(String::new(), |occasion| format!("{occasion}\n\n"));
                let text = format!(
                    "{occasion}The other players will see your name. {NAME_RULE} Without one, you are {name}."
                );
                let mut dialog = LineDialog::new("What is your name?", text);
                dialog.way_out = "skip";
                // Over SSH this is asked only of somebody who has entered already.
                (dialog, world.welcome.entrance == Entrance::Browser)
            }
            NameQuestion::ToEnter(_) => {
                let text = format!(
                    "{name} has entered already. If that is you, type your pass, or a code from the organiser. If not, \
                     type another name. {NAME_RULE}"
                );
                (LineDialog::new("Choose another name", text), true)
            }
        };
        Self {
            question,
            dialog,
            takes_pass,
            not_a_pass: None,
            last_input: None,
            covers_match: false,
            is_unattended: false,
        }
    }

    /// Whether the player can skip the question, and still go on with what they were doing.
    fn is_optional(&self) -> bool {
        matches!(self.question, NameQuestion::First { .. })
    }

    /// A short pass can look like a name. It is tried as a pass first, since a name is shown to everybody.
    fn send_answer(&mut self, cx: &mut Context) {
        let answer = self.dialog.answer();
        if answer.is_empty() {
            if self.is_optional() {
                cx.close();
            }
        } else if !self.takes_pass || self.covers_match || self.not_a_pass.as_ref() == Some(&answer) {
            self.send_name(cx);
        } else if let Some(pass) = Pass::parse(&self.dialog.code()) {
            cx.send(Command::Resume(Some(pass.to_string())));
        } else {
            self.take_as_name("it is mistyped", cx);
        }
    }

    /// The answer is no pass. If it was probably meant as one, the player is told its `flaw`, and asked again.
    fn take_as_name(&mut self, flaw: &str, cx: &mut Context) {
        let answer = self.dialog.answer();
        if !Pass::resembles(&self.dialog.code()) {
            return self.send_name(cx);
        }
        let as_name = match Name::parse(&answer) {
            Ok(_) => "If it is your name, press Enter again.".to_owned(),
            Err(fault) => fault.message,
        };
        self.dialog.fault = format!("If that is a code, {flaw}. {as_name}");
        self.not_a_pass = Some(answer);
    }

    fn send_name(&mut self, cx: &mut Context) {
        match Name::parse(&self.dialog.answer()) {
            Ok(name) => cx.send(AccountCommand::Rename(name).into()),
            Err(refusal) => self.show_refusal(&refusal, cx),
        }
    }

    fn show_refusal(&mut self, refusal: &Refusal, cx: &mut Context) {
        if self.is_unattended {
            // A match is waiting under the dialog.
            cx.close();
            cx.toast(format!("{} {HOW_TO_RENAME}", refusal.message));
        } else if self.takes_pass && refusal.code == ErrorCode::NameTaken {
            // A code that was typed after the name would make a longer name, for everybody to read.
            self.dialog.set_answer("");
            self.dialog.fault = format!("{} If that is you, type your pass or your code.", refusal.message);
        } else {
            self.dialog.fault.clone_from(&refusal.message);
        }
    }
}

fn seats_the_player(event: &Event) -> bool {
    matches!(event, Event::State(state) if state.is_seated())
}

impl StatefulWidget for &mut NamePrompt {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        self.dialog.render(area, buf, ui);
    }
}

impl Page for NamePrompt {
    fn keys(&self, _world: &World, _now: Instant) -> Vec<KeyHelp> {
        self.dialog.keys()
    }

    fn input(&mut self, input: Input, cx: &mut Context) {
        self.last_input = Some(cx.now);
        if self.dialog.input(&input, cx) {
            self.send_answer(cx);
        }
    }

    fn reply(&mut self, command: &Command, reply: Reply, cx: &mut Context) -> bool {
        let is_short_pass = command.pass().is_some_and(Pass::is_one_time);
        match (&self.question, reply) {
            (_, Err(refusal)) if NameQuestion::after(command, refusal).is_some() => {
                cx.close();
                return false;
            }
            (_, Err(refusal)) if is_short_pass && refusal.code == ErrorCode::BadCode => {
                self.take_as_name("it is wrong or used", cx);
            }
            (_, Err(refusal)) => self.show_refusal(refusal, cx),
            (NameQuestion::ToEnter(code), Ok(_)) if matches!(command, Command::Account(_)) => {
                cx.send(Command::Join(code.to_string()));
            }
            (_, Ok(_)) => {
                cx.close();
                return false;
            }
        }
        true
    }

    /// A question that nobody is answering must not cover a match whose clock runs.
    fn is_ended_by(&self, event: &Event, _asked: Option<&Command>) -> bool {
        self.is_optional() && self.dialog.answer().is_empty() && seats_the_player(event)
    }

    fn event(&mut self, event: &Event, _cx: &mut Context) -> bool {
        self.covers_match |= seats_the_player(event);
        false
    }

    fn deadline(&self) -> Option<Instant> {
        Some(self.last_input? + TYPING_PAUSE)
            .filter(|_| self.is_optional() && self.covers_match && !self.is_unattended)
    }

    /// Takes the answer of a player who has typed it, and has not thought of pressing Enter.
    fn tick(&mut self, cx: &mut Context) {
        self.is_unattended = true;
        self.send_answer(cx);
    }

    fn on_reload(&self) -> Option<Reload> {
        matches!(self.question, NameQuestion::ToEnter(_)).then_some(Reload::FollowedLink)
    }

    fn floats(&self) -> bool {
        true
    }

    fn takes_every_key(&self) -> bool {
        true
    }
}
