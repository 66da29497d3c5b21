//! `help` and `rules`.

use super::Speech;
use crate::games::GameKind;
use crate::protocol::grammar::{self, Argument, CommandSpec, Group};
use crate::protocol::words;

pub(super) fn help(out: &mut Speech, topic: Option<&str>, admin: bool) {
    if let Some(spec) = topic.and_then(grammar::find) {
        return command(out, spec);
    }
    let mut group = None;
    for spec in grammar::about(topic, admin) {
        if group.replace(spec.group) != Some(spec.group) {
            let gap = if spec.group == Group::ALL[0] || topic.is_some() { "" } else { "\n" };
            say!(out, "{gap}{}:", spec.group.title());
        }
        say!(out, "  {}: {}.", spec.usage, spec.summary);
    }
    if topic.is_none() {
        say!(out, "\n{}", games());
        out.line("For a command's options and an example, type help and its name, as in: help play");
    }
}

fn command(out: &mut Speech, spec: &CommandSpec) {
    say!(out, "{}: {}.", spec.usage, spec.summary);
    if spec.arguments.contains(&Argument::Game) {
        out.line(games());
    }
    if spec.arguments.contains(&Argument::Move) {
        GameKind::ALL.into_iter().for_each(|game| say!(out, "{}: {}", game.title(), game.move_help()));
    }
    for option in spec.options() {
        say!(out, "  {}: {}.", format!("{} {}", option.name, option.value).trim_end(), option.about);
    }
    if let Some(example) = spec.example {
        say!(out, "For example: {example}");
    }
}

fn games() -> String {
    format!("GAME is {}.", words::list(GameKind::ALL.map(|game| format!("{game} ({})", game.title())), "or"))
}

/// Without the picture, which a screen reader would spell out stroke by stroke.
pub(super) fn rules(out: &mut Speech, game: GameKind) {
    let rules = game.rules();
    say!(out, "{}: {}.", game.title(), game.tagline());
    rules.paragraphs.iter().for_each(|paragraph| out.line(paragraph));
    out.line(rules.history);
}
