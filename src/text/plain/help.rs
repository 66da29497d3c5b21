//! `help` and `rules`.

use super::Speech;
use crate::games::GameKind;
use crate::protocol::grammar::{self, Group, Spelling};
use crate::protocol::words;

pub(super) fn help(out: &mut Speech, topic: Option<&str>, admin: bool) {
    if let Some(spelling) = topic.and_then(grammar::find) {
        return command(out, spelling);
    }
    let mut group = None;
    for spelling in grammar::about(topic, admin) {
        if group.replace(spelling.group) != Some(spelling.group) {
            let gap = if spelling.group == Group::ALL[0] || topic.is_some() { "" } else { "\n" };
            say!(out, "{gap}{}:", spelling.group.title());
        }
        say!(out, "  {}: {}.", spelling.usage, spelling.summary);
    }
    if topic.is_none() {
        say!(out, "\n{}", games());
        out.line("For a command's options and an example, type help and its name, as in: help play");
    }
}

fn command(out: &mut Speech, spelling: &Spelling) {
    say!(out, "{}: {}.", spelling.usage, spelling.summary);
    if spelling.usage.contains("GAME") {
        out.line(games());
    }
    if spelling.usage.contains("MOVE") {
        GameKind::ALL.into_iter().for_each(|game| say!(out, "{}: {}", game.title(), game.move_help()));
    }
    for option in spelling.options() {
        say!(out, "  {}: {}.", format!("{} {}", option.name, option.value).trim_end(), option.about);
    }
    if let Some(example) = spelling.example {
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
