//! `help` and `rules`.

use super::Speech;
use crate::games::GameKind;
use crate::protocol::{Study, document, grammar, words};

const KEEP_TEXT: &str =
    "To get plain text like this every time, for example for a screen reader, type: set face text";

pub(super) fn commands(out: &mut Speech, topic: Option<&str>, offered: grammar::CommandSet) {
    out.document(&document::help(topic, offered, false));
    if topic.is_none_or(|topic| topic == grammar::EVERY_COMMAND) {
        out.line(KEEP_TEXT);
    }
}

/// Only the names, a line for each group. Read aloud, the whole list would take minutes.
pub(super) fn in_lobby(out: &mut Speech, offered: grammar::CommandSet) {
    let games = words::list(GameKind::ALL.iter().map(|game| format!("play {game}")), "or");
    say!(out, "To play the computer, type {games}. To learn, type lessons or puzzle.");
    for group in grammar::Group::ALL {
        let commands = group.commands().filter(|command| offered.has(command));
        // The first word stands for a family of commands, and is a topic of help.
        let mut names: Vec<_> = commands.filter_map(|command| command.name.split(' ').next()).collect();
        names.dedup();
        if !names.is_empty() {
            say!(out, "{}: {}.", group.title(), names.join(", "));
        }
    }
    out.line("To hear what a command does, type help and its name, as in: help play");
    say!(out, "To hear what they all do, type: help {}", grammar::EVERY_COMMAND);
    out.line(KEEP_TEXT);
}

/// Short, since it is read out in the middle of a match.
pub(super) fn at_table(out: &mut Speech, game: GameKind) {
    out.line(game.move_help());
    out.line("Type board to hear the whole position. You can also type score, time or moves.");
    game.parts().iter().for_each(|(usage, about)| say!(out, "Type {usage} to hear {about}."));
    out.line("You can also type hint, undo, restart, offer-draw, resign, rematch, say, rules and leave.");
    say!(out, "For every command, type: help {}", grammar::EVERY_COMMAND);
}

pub(super) fn in_study(out: &mut Speech, study: &Study) {
    let game = study.view().game();
    out.line(game.move_help());
    out.line("Type board to hear the whole position.");
    game.parts().iter().for_each(|(usage, about)| say!(out, "Type {usage} to hear {about}."));
    out.line(match study {
        Study::Problem(_) => "Also here: hint, solution, restart, next, explore, rules and leave.",
        Study::Board(_) => "Also here: undo, step, hint, versus, restart, rules and leave.",
    });
    say!(out, "For every command, type: help {}", grammar::EVERY_COMMAND);
}

/// Without the picture, which a screen reader would spell out stroke by stroke.
pub(super) fn rules(out: &mut Speech, game: GameKind) {
    let rules = game.rules();
    say!(out, "{}: {}.", game.title(), game.tagline());
    out.lines(rules.paragraphs);
    out.line(rules.history);
}
