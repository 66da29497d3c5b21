//! Completes the last word of a command line.

use super::arguments::first_word;
use super::options::strings;
use super::{Argument, COMMANDS, CommandSpec, command_name, family, find};
use crate::games::GameKind;
use crate::learning::Lesson;
use crate::protocol::{Name, SETTINGS};

const MOST_COMPLETIONS: usize = 60;

/// What may come next on a line.
#[derive(Default)]
struct Choices {
    words: Vec<String>,
    /// So may a player's name.
    players: bool,
}

impl Choices {
    fn words(words: impl IntoIterator<Item = impl ToString>) -> Self {
        Self { words: strings(words), players: false }
    }
}

pub(crate) fn last_word(line: &str) -> &str {
    line.rsplit(|c: char| c.is_whitespace() || c == ',').next().unwrap_or_default()
}

/// Every whole line that `line` becomes when its last word is finished. `names` are the players to offer.
pub(crate) fn complete<'a>(line: &str, names: impl Iterator<Item = &'a Name>) -> Vec<String> {
    let word = last_word(line);
    let before = &line[..line.len() - word.len()];
    let Choices { words: mut choices, players } = choices(before.trim_start(), word);
    let typed = word.to_lowercase();
    let fits = |choice: &str| choice.to_lowercase().starts_with(&typed);
    choices.retain(|choice| fits(choice));
    if players {
        choices.extend(names.filter(|name| fits(name.as_str())).take(MOST_COMPLETIONS).map(Name::to_string));
    }
    let mut lines = Vec::new();
    for line in choices.into_iter().map(|choice| format!("{before}{choice}")) {
        if !lines.contains(&line) && lines.len() < MOST_COMPLETIONS {
            lines.push(line);
        }
    }
    lines
}

fn choices(before: &str, word: &str) -> Choices {
    let (name, rest) = command_name(before);
    match find(&name) {
        Some(spec) => argument_choices(spec, rest, word),
        None if name.is_empty() => command_names(),
        None if let Some(family) = family(&name) => Choices::words(
            COMMANDS.iter().filter_map(|spec| spec.name.strip_prefix(family)?.strip_prefix(' ')),
        ),
        None => Choices::default(),
    }
}

fn command_names() -> Choices {
    Choices::words(COMMANDS.iter().map(|spec| spec.name.split(' ').next().unwrap_or_default()))
}

fn argument_choices(spec: &CommandSpec, rest: &str, word: &str) -> Choices {
    let mut given: Vec<&str> = rest.split_whitespace().collect();
    if rest.ends_with(',') {
        given.pop();
    }
    if let Some(option) = spec.options().find(|option| Some(&option.name) == given.last())
        && !option.value.is_empty()
    {
        return Choices { words: (option.choices)(), players: option.takes_player };
    }
    let options =
        || Choices::words(spec.options().map(|option| option.name).filter(|name| !given.contains(name)));
    if word.starts_with('-') {
        return options();
    }
    let chat = spec.arguments.last().filter(|last| **last == Argument::Chat);
    match spec.arguments.get(given.len()).or(chat) {
        Some(Argument::Game) => Choices::words(GameKind::ALL.iter().copied().map(GameKind::id)),
        Some(Argument::Lesson) => Choices::words(Lesson::all().iter().map(|lesson| &lesson.id)),
        Some(Argument::Puzzle) => {
            let games = GameKind::ALL.iter().filter(|game| !game.themes().is_empty()).map(|game| game.id());
            Choices::words(["daily", "failed", "run"].into_iter().chain(games))
        }
        Some(Argument::Player) => Choices { words: Vec::new(), players: true },
        Some(Argument::Chat) => Choices { words: Vec::new(), players: !word.is_empty() },
        Some(Argument::Move) => Choices::default(),
        Some(Argument::Part) => Choices::words(
            GameKind::ALL.iter().flat_map(|game| game.parts()).map(|(usage, _)| first_word(usage).0),
        ),
        Some(Argument::CommandName) => command_names(),
        Some(Argument::Setting) => Choices::words(SETTINGS.iter().map(|setting| setting.name)),
        Some(Argument::SettingValue) => {
            let named = SETTINGS.iter().filter(|setting| Some(&setting.name) == given.last());
            Choices::words(named.flat_map(|setting| setting.values))
        }
        Some(Argument::OneOf(words)) => Choices::words(*words),
        None => options(),
    }
}
