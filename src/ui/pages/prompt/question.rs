//! A prompt whose answer becomes one command.

use std::time::Instant;

use super::NAME_RULE;
use super::dialog::LineDialog;
use crate::protocol::{
    AccountCommand, Command, ErrorCode, MatchId, Name, Pass, PassWanted, Query, Refusal, TournamentCommand,
};
use crate::ui::page::{NameQuestion, Reload};
use crate::ui::pages::forms;
use crate::ui::prelude::*;

pub(in crate::ui::pages) struct Prompt {
    question: Question,
    dialog: LineDialog,
}

impl Prompt {
    pub(in crate::ui::pages) fn new(question: Question, world: &World) -> Self {
        let (title, text) = match &question {
            Question::JoinCode => {
                ("Join", "Type or paste the code that you were given, or your pass.".to_owned())
            }
            Question::Pass(PassWanted::Seat { name, .. }) => (
                "Is this your seat?",
                format!("If you were {name}, type or paste your pass. Esc just watches."),
            ),
            Question::Pass(PassWanted::Tournament(_)) => (
                "Have you entered before?",
                "If so, type or paste your pass. If you have lost it, ask the organiser for a code. If you are new \
                 to this tournament, just press Enter."
                    .to_owned(),
            ),
            Question::Pass(PassWanted::ClosedTournament(_)) => (
                "Have you entered before?",
                "If so, type or paste your pass. If you have lost it, ask the organiser for a code. Nobody new can \
                 enter now. To see the scores, just press Enter."
                    .to_owned(),
            ),
            Question::NewName => ("Your name", format!("It can be in any language. {NAME_RULE}")),
            Question::LinkCode if world.player.id.is_guest() => (
                "Link this browser",
                "Connect with your SSH key, and type /link there. Then type its code here.".to_owned(),
            ),
            Question::LinkCode => (
                "Link this key",
                "Type a link code from your other computer, your recovery code, or a guest's pass."
                    .to_owned(),
            ),
            Question::Mark => ("Your mark", "Type any one character that is not a digit.".to_owned()),
            Question::WhomToBlock => {
                ("Block", "Type their name. You will get no more chat or invitations from them.".to_owned())
            }
            Question::Report(_) => (
                "Report",
                "Type their name, and what they did. The admins also get your recent chat.".to_owned(),
            ),
            Question::LevelToEnter(_, game) => (
                "Add the computer",
                format!("Which level should play? Type a number from 1 to {}.", game.ladder().len()),
            ),
            Question::GuestName(_, name) => {
                ("Rename", format!("What should {name} be called in this tournament?"))
            }
            Question::NameToDelete => (
                "Delete your account",
                format!(
                    "Your name, matches and progress will be deleted forever. Type {} to confirm.",
                    world.player.name
                ),
            ),
        };
        let mut dialog = LineDialog::new(title, text);
        if let Question::Report(Some(name)) = &question {
            dialog.set_answer(&format!("{name} "));
        }
        Self { question, dialog }
    }

    /// What Enter does while the field is empty, where the dialog offers that.
    fn command_without_answer(&self) -> Option<Command> {
        match self.question {
            Question::Pass(PassWanted::Tournament(code)) => Some(Command::Join(code.to_string())),
            Question::Pass(PassWanted::ClosedTournament(code)) => {
                Some(Query::Standings(Some(code), Default::default()).into())
            }
            _ => None,
        }
    }

    fn command(&self) -> Result<Command, Refusal> {
        let typed = self.dialog.answer();
        Ok(match self.question {
            Question::JoinCode => match self.dialog.code() {
                code if Pass::parse(&code).is_some() || MatchId::parse(&code).is_some() => {
                    Command::Resume(Some(code))
                }
                code => Command::Join(code),
            },
            Question::Pass(_) => {
                let why = format!("That is neither a pass nor a code from an organiser. {}", Pass::SHAPE);
                let pass = Pass::parse(&self.dialog.code()).ok_or_else(|| ErrorCode::BadCode.because(why))?;
                Command::Resume(Some(pass.to_string()))
            }
            Question::NewName => AccountCommand::Rename(Name::parse(&typed)?).into(),
            Question::LinkCode => AccountCommand::Link(Some(self.dialog.code())).into(),
            Question::Mark => AccountCommand::Set { name: "mark".to_owned(), value: typed }.into(),
            Question::WhomToBlock => AccountCommand::Block(Name::parse(&typed)?).into(),
            Question::Report(_) => {
                let (name, reason) = typed.split_once(' ').unwrap_or((&typed, ""));
                Command::Report {
                    about: Name::parse(name.trim_end_matches([':', ',']))?,
                    reason: reason.to_owned(),
                }
            }
            Question::LevelToEnter(code, _) => Command::Tournament(TournamentCommand::Add(code, typed)),
            Question::GuestName(code, ref name) => Command::Tournament(TournamentCommand::Rename {
                code,
                name: name.clone(),
                new_name: Name::parse(&typed)?,
            }),
            Question::NameToDelete => AccountCommand::Delete(Some(typed)).into(),
        })
    }
}

impl StatefulWidget for &mut Prompt {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        self.dialog.render(area, buf, ui);
    }
}

impl Page for Prompt {
    fn keys(&self, _world: &World, _now: Instant) -> Vec<KeyHelp> {
        self.dialog.keys()
    }

    fn input(&mut self, input: Input, cx: &mut Context) {
        if !self.dialog.input(&input, cx) {
            return;
        }
        let command = if self.dialog.answer().is_empty() {
            self.command_without_answer().map(Ok)
        } else {
            Some(self.command())
        };
        match command {
            Some(Ok(command)) => cx.send(command),
            Some(Err(fault)) => self.dialog.fault = fault.message,
            None => {}
        }
    }

    fn reply(&mut self, command: &Command, reply: Reply, cx: &mut Context) -> bool {
        if reply.is_err_and(|refusal| NameQuestion::after(command, refusal).is_some()) {
            cx.close();
            return false;
        }
        forms::close_unless_refused(reply, &mut self.dialog.fault, cx)
    }

    fn on_reload(&self) -> Option<Reload> {
        matches!(self.question, Question::Pass(PassWanted::ClosedTournament(_)))
            .then_some(Reload::FollowedLink)
    }

    fn floats(&self) -> bool {
        true
    }

    fn takes_every_key(&self) -> bool {
        true
    }
}
