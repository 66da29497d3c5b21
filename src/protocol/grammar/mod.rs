//! The one grammar of commands: as the SSH command, as input lines, and after `/` on the full screen.

mod admin;
mod arguments;
mod commands;
mod completion;
mod duration;
mod guessing;
mod options;
mod people;
mod proposal;
mod queries;
mod study;
mod table;
mod tournament;
mod values;

pub(crate) use commands::{Argument, COMMANDS, CommandSet, CommandSpec, Group};
pub(crate) use completion::{complete, last_word};

use self::arguments::{Arguments, first_word};
use super::{Command, ErrorCode, OfferKind, Query, Refusal, Shorthand, TableCommand, clean, words};
use crate::games::{GameKind, typing};

/// How a line session is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Text,
    Json,
}

/// Where a line was typed. It changes only the advice in a refusal.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Context {
    /// What must be typed there before a command.
    pub(crate) prefix: &'static str,
    /// The line may have been meant for a chat.
    pub(crate) has_chat: bool,
}

/// The first words of the commands whose names have two.
const FAMILIES: [&str; 2] = ["admin", "tournament"];

/// The topic of `help` that lists everything, at a table too.
pub(crate) const EVERY_COMMAND: &str = "all";

/// Commands that people write as two words.
const PHRASES: &[(&str, &str)] = &[
    ("offer draw", "offer-draw"),
    ("offer rematch", "rematch"),
    ("give up", "resign"),
    ("yes please", "yes"),
    ("no thanks", "no"),
    ("take back", "undo"),
    ("play again", "rematch"),
];

/// Words that people try, and the commands that they mean.
const ALIASES: &[(&str, &str)] = &[
    ("?", "help"),
    ("--help", "help"),
    ("-h", "help"),
    ("ls", "help"),
    ("commands", "help"),
    ("exit", "quit"),
    ("q", "quit"),
    ("logout", "quit"),
    ("y", "yes"),
    ("n", "no"),
    ("players", "who"),
    ("challenge", "invite"),
    ("chat", "say"),
    ("look", "board"),
    ("clock", "time"),
    ("clocks", "time"),
    ("takeback", "undo"),
    ("again", "rematch"),
    ("leaders", "top"),
    ("leaderboard", "top"),
    ("download", "export"),
    ("invitations", "matches"),
    ("invites", "matches"),
];

/// Reads one input line; a blank one is `None`.
pub(crate) fn parse(line: &str) -> Result<Option<Command>, Refusal> {
    parse_in(Context::default(), line)
}

/// Like [`parse`], for a refusal that will be shown.
pub(crate) fn parse_in(context: Context, line: &str) -> Result<Option<Command>, Refusal> {
    // A session's format is settled when it starts, so here the flags say nothing.
    let (_, line) = take_format(line);
    parse_command(context, &line)
}

/// Reads the SSH command, in which `--json` or `--text` may stand anywhere but in the text of a message.
pub(crate) fn parse_ssh(line: &str) -> (Option<Format>, Result<Command, Refusal>) {
    let (format, line) = take_format(line);
    (format, parse_command(Context::default(), &line).map(|command| command.unwrap_or(Command::Lobby)))
}

/// The command called `name`, such as `play` or `admin ban`.
pub(crate) fn find(name: &str) -> Option<&'static CommandSpec> {
    let typed = typing::fold(name);
    let typed = typed.trim_end_matches(['.', '!']);
    let name = ALIASES.iter().find(|(alias, _)| *alias == typed).map_or(typed, |(_, command)| command);
    COMMANDS.iter().find(|spec| spec.name == name)
}

/// The offer that is meant by a word after `accept` or `decline`, unless a player has it for a name.
pub(crate) fn offer_named(word: &str) -> Option<OfferKind> {
    match word.to_ascii_lowercase().as_str() {
        "draw" => Some(OfferKind::Draw),
        "rematch" => Some(OfferKind::Rematch),
        "undo" | "takeback" | "take-back" => Some(OfferKind::Undo),
        _ => None,
    }
}

/// The commands that `help` lists for a topic. Admins' commands are kept out of other players' way.
pub(crate) fn about(topic: Option<&str>, offered: CommandSet) -> impl Iterator<Item = &'static CommandSpec> {
    COMMANDS.iter().filter(move |spec| match topic {
        None | Some(EVERY_COMMAND) => offered.has(spec),
        Some(name) => {
            spec.name == name || spec.name.split_once(' ').is_some_and(|(family, _)| family == name)
        }
    })
}

/// A question mark may end what only asks, and never what acts.
fn parse_command(context: Context, line: &str) -> Result<Option<Command>, Refusal> {
    let as_typed = read_command(context, line);
    let unasked = line.trim_end().trim_end_matches(['?', '？']);
    let is_unread = matches!(
        as_typed,
        Err(_) | Ok(Some(Command::Table(TableCommand::Move(_)) | Command::Aimed(_, TableCommand::Move(_))))
    );
    if !is_unread || unasked.len() == line.trim_end().len() {
        return as_typed;
    }
    match read_command(context, unasked)? {
        Some(asks @ (Command::Query(_) | Command::Table(TableCommand::Board | TableCommand::Tell(_)))) => {
            Ok(Some(asks))
        }
        _ => Err(bad("That is a question, so nothing was done. To do it, leave out the question mark.")),
    }
}

fn read_command(context: Context, line: &str) -> Result<Option<Command>, Refusal> {
    let line = line.trim();
    let line = line.strip_prefix('/').unwrap_or(line).trim_start();
    if line.is_empty() {
        return Ok(None);
    }
    let folded = typing::fold(line);
    let phrase =
        || folded.trim_end_matches(['.', '!']).split([' ', ',']).filter(|word| !matches!(*word, "" | "a"));
    if let Some((_, command)) = PHRASES.iter().find(|(words, _)| words.split(' ').eq(phrase())) {
        return read_command(context, command);
    }
    let (name, rest) = command_name(line);
    let command = match find(&name) {
        Some(spec) if spec.name == "play" && is_bare_move(rest) && !names_a_game(rest) => {
            return read_command(context, &format!("move {rest}"));
        }
        Some(spec) if matches!(rest, "--help" | "-h") && spec.name != "say" => help(spec.name),
        Some(spec) => (spec.read)(&mut Arguments::new(spec, rest, context))?,
        None if let Some(family) = family(&name) => help(family),
        None if folded.trim_end_matches(['.', '!']) == "draw" => Command::Short(Shorthand::Draw),
        None if is_bare_move(line) && !names_a_game(line) => {
            return read_command(context, &format!("move {line}"));
        }
        None if is_bare_part(&folded) => return read_command(context, &format!("tell {line}")),
        None => return Err(unknown(context, &name, rest)),
    };
    Ok(Some(command))
}

fn family(word: &str) -> Option<&'static str> {
    FAMILIES.into_iter().find(|family| family.eq_ignore_ascii_case(word))
}

fn is_bare_move(line: &str) -> bool {
    GameKind::ALL.iter().any(|game| game.looks_like_move(line))
}

fn names_a_game(line: &str) -> bool {
    let words: Vec<_> = line.split_whitespace().take(8).collect();
    (0..words.len()).any(|start| GameKind::named_by(&words[start..]).is_some())
}

fn is_bare_part(folded: &str) -> bool {
    let first = first_word(folded).0.trim_end_matches(['.', '!']);
    GameKind::ALL.iter().flat_map(|game| game.parts()).any(|(usage, _)| first_word(usage).0 == first)
}

fn help(topic: &str) -> Command {
    Command::Query(Query::Help(Some(topic.to_owned())))
}

/// Splits off the command's name, which in a family is two words.
fn command_name(line: &str) -> (String, &str) {
    let (first, rest) = first_word(line);
    match first_word(rest) {
        (second, rest)
            if let Some(family) = family(first)
                && !second.is_empty() =>
        {
            (format!("{family} {second}"), rest)
        }
        _ => (first.to_owned(), rest),
    }
}

fn take_format(line: &str) -> (Option<Format>, String) {
    let mut format = None;
    let mut take = |word: &str| {
        let named = match word {
            "--json" => Format::Json,
            "--text" => Format::Text,
            _ => return false,
        };
        format = Some(named);
        true
    };
    let mut line = line.trim();
    while let (word, rest) = first_word(line)
        && take(word)
    {
        line = rest;
    }
    let rest = match first_word(line.trim_start_matches('/')).0.to_ascii_lowercase().as_str() {
        "say" | "chat" => line.to_owned(),
        "feedback" | "admin" => {
            while let Some((rest, word)) = line.rsplit_once(char::is_whitespace)
                && take(word)
            {
                line = rest.trim_end();
            }
            line.to_owned()
        }
        _ => line.split_inclusive(char::is_whitespace).filter(|word| !take(word.trim_end())).collect(),
    };
    (format, rest)
}

fn unknown(Context { prefix, has_chat }: Context, name: &str, rest: &str) -> Refusal {
    let typed = name.to_lowercase();
    let in_admin = COMMANDS.iter().find(|spec| spec.name.strip_prefix("admin ") == Some(&typed));
    let words: Vec<_> = std::iter::once(name).chain(rest.split_whitespace()).take(4).collect();
    let names =
        COMMANDS.iter().filter(|spec| spec.admin == typed.starts_with("admin ")).map(|spec| spec.name);
    let names = names.filter(|name| name.chars().next() == typed.chars().next());
    let near = nearest(&typed, names);
    let chat = if has_chat { format!(" To chat, start the line with {prefix}say.") } else { String::new() };
    let advice = if let Some((game, _)) = GameKind::named_by(&words) {
        format!("To start a match, type: {prefix}play {}", game.id())
    } else if let Some(advice) = advice_for_wish(&typed, prefix) {
        advice
    } else if let Some(name) = in_admin.map(|spec| spec.name).or(near) {
        format!("Did you mean {name}? Type {prefix}help for the list.")
    } else if typed.chars().any(|c| c.is_alphabetic() && typing::to_ascii(c).is_none()) {
        format!("Commands and moves are in Latin letters, so check your keyboard layout.{chat}")
    } else {
        format!("Type {prefix}help for the list.{chat}")
    };
    ErrorCode::UnknownCommand.because(format!("Unknown command {}. {advice}", clean::quote(name)))
}

/// What to do instead, for a word that says what somebody wants but stands for no single command.
fn advice_for_wish(word: &str, prefix: &str) -> Option<String> {
    Some(match word {
        "why" | "explain" => format!(
            "To learn why a match was lost, type {prefix}review. At a puzzle, type {prefix}hint or {prefix}solution."
        ),
        "save" => format!(
            "Every move is saved as you play. To get your finished matches as a file, type {prefix}export."
        ),
        _ => return None,
    })
}

/// The choice most like `typed`, if it is near enough to be what was meant.
fn nearest<'a>(typed: &str, choices: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed: String = typed.chars().take(24).flat_map(char::to_lowercase).collect();
    let distance = |choice: &str| {
        let abbreviates = typed.len() >= 3 && choice.starts_with(&typed);
        if abbreviates { 1 } else { strsim::osa_distance(&typed, choice) }
    };
    let likeness = |choice: &str| strsim::jaro_winkler(&typed, choice);
    let scored = choices.into_iter().map(|choice| (choice, distance(choice), likeness(choice)));
    let (choice, distance, _) = scored.min_by(|a, b| a.1.cmp(&b.1).then(b.2.total_cmp(&a.2)))?;
    (typed.len() > 2 && distance <= 1 + typed.len() / 7).then_some(choice)
}

/// Refuses a word that had to be one of `choices`.
fn not_one_of(what: &str, typed: &str, choices: &[&str]) -> Refusal {
    let guess = match nearest(typed, choices.iter().copied()) {
        Some(choice) if choice.len() > 1 => format!(" Did you mean {choice}?"),
        _ => String::new(),
    };
    let typed = clean::quote(typed);
    let choices = words::list(choices, "or");
    bad(format!("There is no {what} {typed}.{guess} Choose {choices}."))
}

fn bad(message: impl Into<String>) -> Refusal {
    ErrorCode::BadArguments.because(message)
}

#[cfg(test)]
mod tests;
