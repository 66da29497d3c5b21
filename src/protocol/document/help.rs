//! The answer to `help`, in the words of the grammar.

use super::{Document, Row, Section, Tip};
use crate::games::GameKind;
use crate::protocol::grammar::{self, Argument, CommandSpec, Group};
use crate::protocol::words;

const TITLE: &str = "Commands";

/// `topic` is a command, or the first word of a family of commands. `at_table` puts the table's commands first.
pub(crate) fn help(topic: Option<&str>, offered: grammar::CommandSet, at_table: bool) -> Document {
    if let Some(command) = topic.and_then(grammar::find) {
        return one_command(command);
    }
    let wanted: Vec<_> = grammar::about(topic, offered).map(|command| command.name).collect();
    let mut groups = Group::ALL;
    groups.sort_by_key(|group| !(at_table && *group == Group::Table));

    let mut sections = Vec::new();
    for group in groups {
        let commands = group.commands().filter(|command| wanted.contains(&command.name));
        let rows: Vec<_> = commands.map(|command| Row::phrase(command.usage, command.summary)).collect();
        if !rows.is_empty() {
            sections.push(Section::Group { heading: Some(group.title().to_owned()), rows });
        }
    }
    if topic.is_none_or(|topic| topic == grammar::EVERY_COMMAND) {
        let lead = "For a command's options and an example, type help and its name, as in:";
        sections.extend([games(), Section::Tip(Tip::new(lead, "help play"))]);
    }
    Document::new(TITLE, sections)
}

fn one_command(command: &CommandSpec) -> Document {
    let mut sections = vec![Section::Paragraph(format!("{}: {}.", command.usage, command.summary))];
    if command.arguments.contains(&Argument::Game) {
        sections.push(games());
    }
    if command.arguments.contains(&Argument::Move) {
        let rows = GameKind::ALL.iter().map(|game| Row::value(game.title(), game.move_help()));
        sections.push(Section::Rows(rows.collect()));
    }
    if command.arguments.contains(&Argument::Part) {
        sections.push(Section::Rows(GameKind::ALL.iter().copied().flat_map(part_rows).collect()));
    }
    let options = command.options().map(|option| {
        let usage = format!("{} {}", option.name, option.value);
        Row::phrase(usage.trim_end(), option.about)
    });
    sections.push(Section::Group { heading: None, rows: options.collect() });
    sections.extend(command.example.map(|example| Section::Tip(Tip::new("For example:", example))));
    Document::new(TITLE, sections)
}

/// The parts of a position that can be asked for.
fn part_rows(game: GameKind) -> impl Iterator<Item = Row> {
    game.parts().iter().map(move |(usage, about)| Row::phrase(game.title(), format!("{usage} tells {about}")))
}

fn games() -> Section {
    let games = GameKind::ALL.iter().map(|game| format!("{game} ({})", game.title()));
    Section::Paragraph(format!("GAME is {}.", words::list(games, "or")))
}
