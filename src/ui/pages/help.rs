//! Pages that explain the keys, the rules, and how to bring a friend.

use super::text_page::{Section, TextPage};
use crate::games::GameKind;
use crate::protocol::{Entrance, Query};
use crate::ui::features;
use crate::ui::page::Effect;
use crate::ui::prelude::*;
use crate::ui::widgets::neighbour;

fn key_sections(keys: &[KeyHelp]) -> impl Iterator<Item = Section> {
    keys.iter().filter(|key| !key.cap.is_empty()).copied().map(Section::Key)
}

fn everywhere(world: &World) -> Vec<Section> {
    let key = |keys, cap, about| Section::Key(KeyHelp::new(keys, cap, about));
    let mut sections = vec![
        Section::Heading("Everywhere".to_owned()),
        key('/'.into(), "/", "Search, or type a command"),
        key(Keys::NONE, "Ctrl-G", "Go to your move"),
    ];
    // A browser keeps these keys for itself.
    if world.welcome.entrance != Entrance::Browser {
        sections.extend([key(Keys::NONE, "Ctrl-L", "Redraw"), key(Keys::NONE, "Ctrl-C", "Quit")]);
    }
    sections
}

fn with_commands(page: TextPage) -> TextPage {
    page.for_help().link(Key::Tab, "Tab", "commands", vec![Effect::Send(Query::Help(None).into())])
}

/// The lobby's help is also its menu: each letter does what it says.
pub(super) fn lobby(keys: &[KeyHelp], world: &World) -> TextPage {
    let mut aside = everywhere(world);
    aside.push(Section::Gap);
    let selecting =
        if world.welcome.entrance == Entrance::Browser { "" } else { " Hold Shift to select text." };
    aside.push(Section::Muted(format!("Whatever a key does, a click does too.{selecting}")));
    aside.push(Section::Muted("For a screen reader: /set face text".to_owned()));
    if let Some(message) = &world.welcome.message {
        aside.extend([
            Section::Gap,
            Section::Heading("From the host".to_owned()),
            Section::Text(message.clone()),
        ]);
    }
    let page = with_commands(TextPage::new("Keys", key_sections(keys).collect()).beside(aside));
    keys.iter().fold(page, |page, key| match key.keys {
        Keys::One(key @ Key::Char(letter)) if letter != 'q' => {
            page.link(key, "", "", vec![Effect::Close, Effect::Press(key)])
        }
        _ => page,
    })
}

pub(super) fn page(keys: &[KeyHelp], game: Option<GameKind>, world: &World) -> TextPage {
    let keys = std::iter::once(Section::Heading("Keys".to_owned())).chain(key_sections(keys));
    with_commands(match game {
        Some(game) => {
            let mut rules = vec![Section::Illustration(game), Section::Gap];
            rules.extend(rule_sections(game));
            let keys = keys.chain(everywhere(world).into_iter().skip(1));
            TextPage::new(format!("Rules of {}", game.title()), rules).beside(keys.collect())
        }
        None => TextPage::new("Help", keys.collect()).beside(everywhere(world)),
    })
}

fn paragraphs(game: GameKind) -> impl Iterator<Item = Section> {
    game.rules().paragraphs.iter().flat_map(|text| [Section::Gap, Section::Text((*text).to_owned())]).skip(1)
}

fn rule_sections(game: GameKind) -> impl Iterator<Item = Section> {
    paragraphs(game).chain([Section::Gap, Section::Muted(game.rules().history.to_owned())])
}

pub(super) fn rules(game: GameKind, can_play: bool, world: &World) -> TextPage {
    let aside =
        vec![Section::Illustration(game), Section::Gap, Section::Muted(game.rules().history.to_owned())];
    let mut page = TextPage::new(format!("Rules of {}", game.title()), paragraphs(game).collect())
        .beside(aside)
        .for_help();
    let instead = |destination| vec![Effect::Close, Effect::Open(destination)];
    if can_play {
        page = page.link('p', "P", "play", vec![Effect::Close, features::play_next_level(game, world)]);
    }
    let other = |backwards| instead(Destination::Rules(neighbour(GameKind::ALL, &game, backwards)));
    page.link(&[Key::Tab, Key::Right][..], "Tab", "next game", other(false)).link(
        &[Key::BackTab, Key::Left][..],
        "",
        "",
        other(true),
    )
}

pub(super) fn bring_friend(world: &World) -> TextPage {
    let address = &world.welcome.address;
    let url = address.url("").filter(|_| world.welcome.guests_allowed);
    let mut sections = Vec::new();
    if let Some(url) = &url {
        let lead = Section::Text("Your friend opens this link in a browser:".to_owned());
        sections.extend([lead, Section::Gap, Section::Code(url.clone()), Section::Gap]);
    }
    sections.extend([
        Section::Text("Your friend types this in a terminal, with their own name for NAME:".to_owned()),
        Section::Gap,
        Section::Code(address.line_as("NAME")),
        Section::Gap,
    ]);
    if world.welcome.guests_allowed {
        sections.push(Section::Text(
            "To come in as a guest, which also works in a second window on your own computer:".to_owned(),
        ));
        sections.extend([Section::Gap, Section::Code(address.line_as("guest")), Section::Gap]);
    }
    if address.loopback {
        sections.extend([Section::Muted("These lines work only on this computer.".to_owned()), Section::Gap]);
    }
    let tip = "For a line that starts a match with you, choose \"Send a friend a link\" on the Play tab.";
    sections.push(Section::Muted(tip.to_owned()));
    let page = TextPage::new("Bring a friend", sections).for_copying();
    match url {
        Some(url) => page.beside(vec![Section::QrCode(url)]),
        None => page,
    }
}
