//! Completes the last word of a command line.

use super::options::strings;
use super::{COMMANDS, CommandSpec, command_name, find};
use crate::games::GameKind;
use crate::protocol::{Name, SETTINGS};

const MOST_COMPLETIONS: usize = 60;

pub(crate) fn last_word(line: &str) -> &str {
    line.rsplit(|c: char| c.is_whitespace() || c == ',').next().unwrap_or_default()
}

/// Every whole line that `line` becomes when its last word is finished. `names` are the players to offer.
pub(crate) fn complete<'a>(line: &str, names: impl Iterator<Item = &'a Name>) -> Vec<String> {
    let word = last_word(line);
    let before = &line[..line.len() - word.len()];
    let (mut choices, wants_names) = choices(before.trim_start(), word);
    let typed = word.to_lowercase();
    let fits = |choice: &str| choice.to_lowercase().starts_with(&typed);
    choices.retain(|choice| fits(choice));
    if wants_names {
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

/// The words that may follow `before`, and whether a player's name may too.
fn choices(before: &str, word: &str) -> (Vec<String>, bool) {
    let (name, rest) = command_name(before);
    match find(&name) {
        Some(spec) => argument_choices(spec, rest, word),
        None if name.is_empty() => (command_names(), false),
        None if name.eq_ignore_ascii_case("admin") => {
            (strings(COMMANDS.iter().filter_map(|spec| spec.name.strip_prefix("admin "))), false)
        }
        None => (Vec::new(), false),
    }
}

fn command_names() -> Vec<String> {
    strings(COMMANDS.iter().map(|spec| if spec.admin { "admin" } else { spec.name }))
}

fn argument_choices(spec: &CommandSpec, rest: &str, word: &str) -> (Vec<String>, bool) {
    let mut given: Vec<&str> = rest.split_whitespace().collect();
    if rest.ends_with(',') {
        given.pop();
    }
    if let Some(option) = spec.options().find(|option| Some(&option.name) == given.last())
        && !option.value.is_empty()
    {
        return ((option.choices)(), matches!(option.name, "--first" | "--seats"));
    }
    let options = || strings(spec.options().map(|option| option.name).filter(|name| !given.contains(name)));
    if word.starts_with('-') {
        return (options(), false);
    }
    let placeholders = spec.usage[spec.name.len()..].split_whitespace();
    let placeholder = placeholders.map(|word| word.trim_matches(['[', ']'])).nth(given.len());
    match (spec.name, &given[..], placeholder.unwrap_or_default()) {
        ("set", [], _) => (strings(SETTINGS.iter().map(|setting| setting.name)), false),
        ("set", [name], _) => {
            let named = SETTINGS.iter().filter(|setting| setting.name == *name);
            (strings(named.flat_map(|setting| setting.values)), false)
        }
        ("feedback", ..) => (Vec::new(), false),
        ("say", ..) => (Vec::new(), !word.is_empty()),
        (.., "COMMAND") => (command_names(), false),
        (.., "GAME") => (strings(GameKind::ALL.map(GameKind::id)), false),
        (.., name) if name.starts_with("NAME") => (Vec::new(), true),
        (.., words) if words.contains('|') => (strings(words.split('|')), false),
        _ => (options(), false),
    }
}
