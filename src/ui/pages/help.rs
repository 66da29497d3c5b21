//! Keys, rules and commands.

use super::frame::neighbour;
use super::sheet::{Block, Sheet};
use crate::games::GameKind;
use crate::protocol::Query;
use crate::protocol::grammar::{self, CommandSpec, Group};
use crate::ui::kit::{Destination, Effect, Hint, Key, Keys, World};

fn key_blocks(hints: &[Hint]) -> impl Iterator<Item = Block> {
    hints.iter().filter(|hint| !hint.cap.is_empty()).copied().map(Block::Key)
}

fn everywhere() -> Vec<Block> {
    let key = |keys, cap, help| {
        Block::Key(Hint { keys, cap, label: help, help, in_footer: false, essential: false })
    };
    let unclickable = Keys::Letters("");
    vec![
        Block::Heading("Everywhere".to_owned()),
        key('/'.into(), "/", "Type a command"),
        key(unclickable, "Ctrl-L", "Redraw"),
        key(unclickable, "Ctrl-C", "Quit"),
    ]
}

fn with_commands(sheet: Sheet) -> Sheet {
    sheet.link(Key::Tab, "Tab", "commands", vec![Effect::Send(Query::Help(None).into())])
}

/// The lobby's help is also its menu: each letter does what it says.
pub(in crate::ui) fn lobby(hints: &[Hint], world: &World) -> Sheet {
    let mut aside = everywhere();
    aside.push(Block::Gap);
    aside.push(Block::Muted("Whatever a key does, a click does too. Hold Shift to select text.".to_owned()));
    if let Some(message) = &world.welcome.message {
        aside.extend([Block::Gap, Block::Heading("From the host".to_owned()), Block::Text(message.clone())]);
    }
    let sheet = with_commands(Sheet::new("More", key_blocks(hints).collect()).beside(aside));
    hints.iter().fold(sheet, |sheet, hint| match hint.keys {
        Keys::One(key @ Key::Char(letter)) if letter != 'q' => {
            sheet.link(key, "", "", vec![Effect::Close, Effect::Press(key)])
        }
        _ => sheet,
    })
}

pub(in crate::ui) fn page(hints: &[Hint], game: Option<GameKind>) -> Sheet {
    let keys = std::iter::once(Block::Heading("Keys".to_owned())).chain(key_blocks(hints));
    with_commands(match game {
        Some(game) => {
            let mut rules = vec![Block::Picture(game), Block::Gap];
            rules.extend(rule_blocks(game));
            let keys = keys.chain(everywhere().into_iter().skip(1));
            Sheet::new(format!("Rules of {}", game.title()), rules).beside(keys.collect())
        }
        None => Sheet::new("Help", keys.collect()).beside(everywhere()),
    })
}

fn paragraphs(game: GameKind) -> impl Iterator<Item = Block> {
    game.rules().paragraphs.iter().flat_map(|text| [Block::Gap, Block::Text((*text).to_owned())]).skip(1)
}

fn rule_blocks(game: GameKind) -> impl Iterator<Item = Block> {
    paragraphs(game).chain([Block::Gap, Block::Muted(game.rules().history.to_owned())])
}

pub(in crate::ui) fn rules(game: GameKind, can_play: bool) -> Sheet {
    let aside = vec![Block::Picture(game), Block::Gap, Block::Muted(game.rules().history.to_owned())];
    let mut sheet =
        Sheet::new(format!("Rules of {}", game.title()), paragraphs(game).collect()).beside(aside);
    let instead = |destination| vec![Effect::Close, Effect::Open(destination)];
    if can_play {
        sheet = sheet.link('p', "P", "play", instead(Destination::NewMatch(game)));
    }
    let other = |forwards| instead(Destination::Rules(neighbour(&GameKind::ALL, &game, forwards)));
    sheet.link(&[Key::Tab, Key::Right][..], "Tab", "next game", other(true)).link(
        &[Key::BackTab, Key::Left][..],
        "",
        "",
        other(false),
    )
}

pub(in crate::ui) fn commands(topic: Option<&str>, admin: bool) -> Sheet {
    if let Some(command) = topic.and_then(grammar::find) {
        return one_command(command);
    }
    let is_wanted =
        |group: &Group| if *group == Group::Admin { admin || topic.is_some() } else { topic.is_none() };
    let mut blocks = vec![Block::Muted(
        "Type / and then a command. Tab completes it, and help COMMAND says more.".to_owned(),
    )];
    for group in Group::ALL.into_iter().filter(is_wanted) {
        blocks.extend([Block::Gap, Block::Heading(group.title().to_owned())]);
        blocks.extend(
            group.commands().map(|command| Block::Pair(command.usage.to_owned(), command.summary.to_owned())),
        );
    }
    Sheet::new("Commands", blocks)
}

fn one_command(command: &CommandSpec) -> Sheet {
    let mut blocks =
        vec![Block::Heading(command.usage.to_owned()), Block::Text(command.summary.to_owned()), Block::Gap];
    blocks.extend(command.options().map(|option| {
        Block::Pair(
            format!("{} {}", option.name, option.value).trim_end().to_owned(),
            option.about.to_owned(),
        )
    }));
    if let Some(example) = command.example {
        blocks.extend([
            Block::Gap,
            Block::Muted("For example:".to_owned()),
            Block::Code(format!("/{example}")),
        ]);
    }
    Sheet::new("Commands", blocks)
}

pub(in crate::ui) fn bring_friend(world: &World) -> Sheet {
    let address = &world.welcome.address;
    let mut blocks = vec![Block::Text("A friend comes in under a name of their own with:".to_owned())];
    blocks.extend([Block::Gap, Block::Code(address.line_as("NAME")), Block::Gap]);
    if world.welcome.guests_allowed {
        blocks
            .push(Block::Text("As a guest, or for a second player who has the same key as you:".to_owned()));
        blocks.extend([Block::Gap, Block::Code(address.line_as("guest")), Block::Gap]);
    }
    if address.loopback {
        blocks.extend([Block::Muted("Only this machine can use these lines.".to_owned()), Block::Gap]);
    }
    let tip =
        "For a line that leads straight to your table, press P in the lobby and choose a friend by code.";
    blocks.push(Block::Muted(tip.to_owned()));
    Sheet::new("Bring a friend", blocks).for_copying()
}
