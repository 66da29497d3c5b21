//! A dialog that asks for one line, and keeps it if it is refused.

use std::time::{Duration, Instant};

use super::forms;
use crate::protocol::words::HOW_TO_RENAME;
use crate::protocol::{
    AccountCommand, Command, Entrance, ErrorCode, Event, MatchId, Name, Pass, PassWanted, Query, Refusal,
    TournamentCommand,
};
use crate::ui::prelude::*;
use crate::ui::widgets::{Field, Popup};

const COLUMNS: u16 = 52;
const NAME_RULE: &str = "Use 2 to 15 characters, with - in place of a space.";
/// Room for a whole `ssh` line to be pasted.
const MOST_CHARACTERS: usize = 320;
/// A player who has not pressed a key for this long has stopped typing.
const TYPING_PAUSE: Duration = Duration::from_secs(6);

pub(super) struct Prompt {
    question: Question,
    title: &'static str,
    text: String,
    field: Field,
    fault: String,
    last_input: Option<Instant>,
    /// A match has started under the dialog.
    covers_match: bool,
    /// The answer was sent without the player pressing Enter.
    is_unattended: bool,
    /// It asks for a name, and somebody who has come back without their pass has no other field in front of them.
    takes_pass_too: bool,
    /// An answer that looked like a pass, and was none. It may yet be a name.
    wrong_pass: Option<Pass>,
}

#[derive(Clone, Copy)]
enum Action {
    Send,
    Back,
}

impl Prompt {
    pub(super) fn new(question: Question, world: &World) -> Self {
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
            Question::NameToEnter(_) => (
                "Choose another name",
                format!(
                    "{} has entered already. If that is you, type your pass, or a code from the organiser. If not, \
                     type another name. {NAME_RULE}",
                    world.player.name
                ),
            ),
            Question::FirstName { occasion } => (
                "What is your name?",
                format!(
                    "{}The other players will see your name. {NAME_RULE} Without one, you are {}.",
                    occasion.as_ref().map_or(String::new(), |occasion| format!("{occasion}\n\n")),
                    world.player.name
                ),
            ),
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
        let start =
            if let Question::Report(Some(name)) = &question { format!("{name} ") } else { String::new() };
        let field = Field::holding(MOST_CHARACTERS, &start);
        let takes_pass_too = match question {
            Question::NameToEnter(_) => true,
            // Over SSH this is asked only of somebody who has entered already.
            Question::FirstName { .. } => world.welcome.entrance == Entrance::Browser,
            _ => false,
        };
        Self {
            question,
            takes_pass_too,
            title,
            text,
            field,
            fault: String::new(),
            last_input: None,
            covers_match: false,
            is_unattended: false,
            wrong_pass: None,
        }
    }

    fn keymap(&self) -> Keymap<Action> {
        let mut keys = Keymap::new();
        keys.add(Key::Enter, Action::Send, "Enter", "done").essential();
        keys.add(Key::Esc, Action::Back, "Esc", if self.is_optional() { "skip" } else { "back" }).essential();
        keys
    }

    /// Whether the player can skip the question, and still go on with what they were doing.
    fn is_optional(&self) -> bool {
        matches!(self.question, Question::FirstName { .. })
    }

    fn is_empty(&self) -> bool {
        self.field.text().trim().is_empty()
    }

    /// A short pass can look like a name. It is tried as a pass first, since a name is shown to everybody.
    fn pass_in_place_of_name(&self) -> Option<Pass> {
        let pass = Pass::parse(code_in(self.field.text().trim()))?;
        (self.takes_pass_too && !self.covers_match && self.wrong_pass != Some(pass)).then_some(pass)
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
        let typed = self.field.text().trim().to_owned();
        Ok(match self.question {
            Question::JoinCode => match code_in(&typed) {
                code if Pass::parse(code).is_some() || MatchId::parse(code).is_some() => {
                    Command::Resume(Some(code.to_owned()))
                }
                code => Command::Join(code.to_owned()),
            },
            Question::Pass(_) => {
                let why = format!("That is neither a pass nor a code from an organiser. {}", Pass::SHAPE);
                let pass = Pass::parse(code_in(&typed)).ok_or_else(|| ErrorCode::BadCode.because(why))?;
                Command::Resume(Some(pass.to_string()))
            }
            _ if let Some(pass) = self.pass_in_place_of_name() => Command::Resume(Some(pass.to_string())),
            Question::NewName | Question::NameToEnter(_) | Question::FirstName { .. } => {
                AccountCommand::Rename(Name::parse(&typed)?).into()
            }
            Question::LinkCode => AccountCommand::Link(Some(code_in(&typed).to_owned())).into(),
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

/// Closes the dialog although its name was refused, because a match is waiting under it.
fn give_up(refusal: &Refusal, cx: &mut Context) {
    cx.close();
    cx.toast(format!("{} {HOW_TO_RENAME}", refusal.message));
}

fn seats_the_player(event: &Event) -> bool {
    matches!(event, Event::State(state) if state.is_seated())
}

/// People paste the whole line that they were sent.
fn code_in(typed: &str) -> &str {
    // A group of a pass can end in `back`, so that word counts only at the start of an SSH user name.
    let words = ["join ", "resume ", "link ", "join-", "/join/", " back-"];
    let after = words.into_iter().find_map(|word| typed.rsplit_once(word));
    let after = after.or_else(|| Some(("", Pass::typed_in_user_name(typed)?)));
    after.map_or(typed, |(_, rest)| rest.split('@').next().unwrap_or(rest))
}

impl StatefulWidget for &mut Prompt {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let look = ui.look;
        let width = COLUMNS.min(area.width);
        let text = wrapped(&*self.text).style(look.muted);
        let fault = wrapped(&*self.fault).style(look.bad);
        let [text_rows, fault_rows] = [&text, &fault].map(|text| wrapped_rows(text, width.saturating_sub(4)));
        let area = area.centered(Length(width), Length(text_rows + fault_rows + 4));
        let inner = Popup::new(self.title, ui).surround(area, buf);
        let [above, line, below] = Layout::vertical([Min(0), Length(1), Length(fault_rows)]).areas(inner);
        let [prompt, field] = Layout::horizontal([Length(2), Min(0)]).areas(line);
        text.render(above, buf);
        Span::styled(">", look.key).render(prompt, buf);
        self.field.view("", true).render(field, buf, ui);
        buf.set_style(line, look.hover);
        fault.render(below, buf);
    }
}

impl Page for Prompt {
    fn keys(&self, _world: &World, _now: Instant) -> Vec<KeyHelp> {
        self.keymap().into_help()
    }

    fn input(&mut self, input: Input, cx: &mut Context) {
        self.last_input = Some(cx.now);
        match self.keymap().find(&input) {
            Some((Action::Back, _)) => cx.close(),
            Some((Action::Send, _)) if self.is_empty() && self.is_optional() => cx.close(),
            Some((Action::Send, _)) if self.is_empty() => {
                if let Some(command) = self.command_without_answer() {
                    cx.send(command);
                }
            }
            Some((Action::Send, _)) => match self.command() {
                Ok(command) => cx.send(command),
                Err(fault) => self.fault = fault.message,
            },
            None => {
                self.field.input(&input);
            }
        }
    }

    fn reply(&mut self, command: &Command, reply: Reply, cx: &mut Context) -> bool {
        match (&self.question, reply) {
            (_, Err(refusal)) if self.is_unattended => give_up(refusal, cx),
            (_, Err(refusal)) if Question::after(command, refusal).is_some() => {
                cx.close();
                return false;
            }
            (_, Err(refusal)) if self.takes_pass_too && refusal.code == ErrorCode::NameTaken => {
                // A code that was typed after the name would make a longer name, for everybody to read.
                self.field = Field::holding(MOST_CHARACTERS, "");
                self.fault = format!("{} If that is you, type your pass or your code.", refusal.message);
            }
            (_, Err(refusal))
                if self.takes_pass_too
                    && refusal.code == ErrorCode::BadCode
                    && command.pass().is_some_and(Pass::is_one_time) =>
            {
                self.wrong_pass = command.pass();
                let as_name = match Name::parse(self.field.text().trim()) {
                    Ok(_) => "If it is your name, press Enter again.".to_owned(),
                    Err(fault) => fault.message,
                };
                self.fault = format!("If that is a code, it is wrong or used. {as_name}");
            }
            (Question::NameToEnter(code), Ok(_)) if matches!(command, Command::Account(_)) => {
                cx.send(Command::Join(code.to_string()));
            }
            _ => return forms::close_unless_refused(reply, &mut self.fault, cx),
        }
        true
    }

    /// A question that nobody is answering must not cover a match whose clock runs.
    fn is_ended_by(&self, event: &Event, _asked: Option<&Command>) -> bool {
        self.is_optional() && self.is_empty() && seats_the_player(event)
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
        match self.command() {
            Ok(command) => cx.send(command),
            Err(_) if self.is_empty() => cx.close(),
            Err(refusal) => give_up(&refusal, cx),
        }
    }

    fn needs_link(&self) -> bool {
        matches!(self.question, Question::NameToEnter(_) | Question::Pass(PassWanted::ClosedTournament(_)))
    }

    fn floats(&self) -> bool {
        true
    }

    fn takes_every_key(&self) -> bool {
        true
    }
}

#[cfg(test)]
mod tests {
    use super::code_in;

    #[test]
    fn a_code_is_found_in_whatever_line_was_pasted() {
        assert_eq!(code_in("K7F Q2X"), "K7F Q2X");
        assert_eq!(code_in("ssh -p 2222 back-k7fq2x-9mw3ta-bc4d8e@example.org"), "k7fq2x-9mw3ta-bc4d8e");
        assert_eq!(code_in("ssh -t -p 2222 games.example.org join k7fq2x"), "k7fq2x");
        assert_eq!(code_in("ssh join-k7fq2x@games.example.org"), "k7fq2x");
    }
}
