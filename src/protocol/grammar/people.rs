//! The commands that name a player, change an account or write to the host.

use super::arguments::Arguments;
use super::{bad, values};
use crate::protocol::{AccountCommand, Command, Feedback, Name, Query, Refusal, Setting, clean, words};

pub(super) fn name(arguments: &mut Arguments<'_>) -> Result<Name, Refusal> {
    let name = values::next_player(arguments)?;
    arguments.end(name)
}

pub(super) fn optional_name(arguments: &mut Arguments<'_>) -> Result<Option<Name>, Refusal> {
    let name = arguments.word().map(values::player).transpose()?;
    arguments.end(name)
}

pub(super) fn report(arguments: &mut Arguments<'_>) -> Result<Command, Refusal> {
    let about = values::next_player(arguments)?;
    Ok(Command::Report { about, reason: arguments.required_text("what they did")? })
}

pub(super) fn decline(arguments: &mut Arguments<'_>) -> Result<Command, Refusal> {
    let from = arguments.word().map(values::player).transpose()?;
    Ok(Command::Decline { from, reason: arguments.text().map(str::to_owned) })
}

/// The whole rest of the line is the name, so that one with a space in it is told just that.
pub(super) fn rename(arguments: &mut Arguments<'_>) -> Result<Command, Refusal> {
    let typed = arguments.required_text("the new name")?;
    let unquoted = typed.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    Ok(AccountCommand::Rename(Name::parse(unquoted.unwrap_or(&typed))?).into())
}

/// `pass` or `pass new`.
pub(super) fn pass(arguments: &mut Arguments<'_>) -> Result<Command, Refusal> {
    let command = match arguments.word() {
        None => AccountCommand::ShowPass,
        Some(word) if word.eq_ignore_ascii_case("new") => AccountCommand::ReplacePass,
        Some(_) => {
            return Err(bad(
                "Type pass to see yours, or pass new to replace it. To use one, type: resume PASS",
            ));
        }
    };
    arguments.end(command.into())
}

pub(super) fn set(arguments: &mut Arguments<'_>) -> Result<Command, Refusal> {
    let Some(name) = arguments.word() else { return Ok(Query::Settings.into()) };
    let wanted = match Setting::named(name) {
        Some(setting) => format!("a value for {}: {}", setting.name, words::list(setting.values, "or")),
        None => "a setting's name and a value; type settings to see them".to_owned(),
    };
    let value = arguments.required(&wanted)?;
    arguments.end(AccountCommand::Set { name: name.to_owned(), value: value.to_owned() }.into())
}

/// `NAME EMAIL MESSAGE`. A name of several words needs no quotes, since the email shows where it ends.
pub(super) fn feedback(arguments: &mut Arguments<'_>) -> Result<Command, Refusal> {
    const MOST_NAME_WORDS: usize = 4;
    let mut name = arguments.required("your name, your email and a message")?.to_owned();
    let further = arguments.upcoming().take(MOST_NAME_WORDS).position(|word| word.contains('@'));
    for _ in 0..further.unwrap_or(0) {
        name = format!("{name} {}", arguments.word().unwrap_or_default());
    }
    let email = clean::line(arguments.word().unwrap_or_default());
    let message = arguments.text().unwrap_or_default();
    let unquoted = message.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    let message = clean::line(unquoted.filter(|inside| !inside.contains('"')).unwrap_or(message));
    let feedback = Feedback { name: clean::line(&name), email, message };
    let faults: Vec<String> = feedback.faults().into_iter().map(|(_, fault)| fault).collect();
    if faults.is_empty() {
        Ok(Command::Feedback(feedback))
    } else {
        Err(bad(format!("{} Usage: feedback NAME EMAIL MESSAGE", faults.join(" "))))
    }
}
