//! `help` and `rules`.

use super::Speech;
use crate::games::GameKind;
use crate::protocol::grammar::{self, Argument, CommandSpec, Group};
use crate::protocol::{Study, words};

pub(super) fn help(out: &mut Speech, topic: Option<&str>, admin: bool) {
    if let Some(spec) = topic.and_then(grammar::find) {
        return command(out, spec);
    }
    let topic = topic.filter(|topic| *topic != grammar::EVERY_COMMAND);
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
        out.line("For plain text like this at every visit, as for a screen reader, type: set face text");
    }
}

/// Short, since it is read out in the middle of a match.
pub(super) fn at_table(out: &mut Speech, game: GameKind) {
    out.line(game.move_help());
    out.line("board tells the whole position. score, time and moves tell just that.");
    game.parts().iter().for_each(|(usage, about)| say!(out, "{usage} tells {about}."));
    out.line("Also at the table: hint, undo, restart, offer-draw, resign, rematch, say, rules and leave.");
    say!(out, "For every command, type: help {}", grammar::EVERY_COMMAND);
}

pub(super) fn in_study(out: &mut Speech, study: &Study) {
    let game = study.view().game();
    out.line(game.move_help());
    out.line("board tells the whole position.");
    game.parts().iter().for_each(|(usage, about)| say!(out, "{usage} tells {about}."));
    out.line(match study {
        Study::Problem(_) => "Also here: hint, solution, restart, next, explore, rules and leave.",
        Study::Board(_) => "Also here: undo, hint, versus, restart, rules and leave.",
    });
    say!(out, "For every command, type: help {}", grammar::EVERY_COMMAND);
}

fn command(out: &mut Speech, spec: &CommandSpec) {
    say!(out, "{}: {}.", spec.usage, spec.summary);
    if spec.arguments.contains(&Argument::Game) {
        out.line(games());
    }
    if spec.arguments.contains(&Argument::Move) {
        GameKind::ALL.iter().copied().for_each(|game| say!(out, "{}: {}", game.title(), game.move_help()));
    }
    if spec.arguments.contains(&Argument::Part) {
        GameKind::ALL.iter().copied().for_each(|game| {
            game.parts()
                .iter()
                .for_each(|(usage, about)| say!(out, "{}: {usage} tells {about}.", game.title()));
        });
    }
    for option in spec.options() {
        say!(out, "  {}: {}.", format!("{} {}", option.name, option.value).trim_end(), option.about);
    }
    if let Some(example) = spec.example {
        say!(out, "For example: {example}");
    }
}

fn games() -> String {
    format!(
        "GAME is {}.",
        words::list(GameKind::ALL.iter().copied().map(|game| format!("{game} ({})", game.title())), "or")
    )
}

/// Without the picture, which a screen reader would spell out stroke by stroke.
pub(super) fn rules(out: &mut Speech, game: GameKind) {
    let rules = game.rules();
    say!(out, "{}: {}.", game.title(), game.tagline());
    out.lines(rules.paragraphs);
    out.line(rules.history);
}
