//! Sheets for the answers that have no page of their own.

use std::sync::Arc;

use jiff::Timestamp;

use super::sheet::{Block, Sheet};
use crate::protocol::{OwnMatch, Paged, Person, Player, Sanction, SanctionKind, StoredFeedback, words};

fn listing(
    title: impl Into<String>,
    blocks: impl Iterator<Item = Block>,
    if_empty: &str,
    more: bool,
) -> Sheet {
    let mut blocks: Vec<_> = blocks.collect();
    if blocks.is_empty() {
        blocks.push(Block::Muted(if_empty.to_owned()));
    }
    if more {
        blocks.extend([Block::Gap, Block::Muted("There are more: add --page to the command.".to_owned())]);
    }
    Sheet::new(title, blocks)
}

pub(in crate::ui) fn message(text: &str) -> Sheet {
    Sheet::new("Parlor", vec![Block::Text(text.to_owned())]).for_copying()
}

pub(in crate::ui) fn secret(code: &str, text: &str) -> Sheet {
    let tip = Block::Muted("On the full screen, press / first.".to_owned());
    Sheet::new("Your code", vec![Block::Code(code.to_owned()), Block::Gap, Block::Text(text.to_owned()), tip])
        .for_copying()
}

pub(in crate::ui) fn who(players: &Paged<Arc<Person>>, online: usize) -> Sheet {
    let rows = players.items.iter().map(|person| {
        let tag = if person.player.bot { " (bot)" } else { "" };
        Block::Pair(format!("{}{tag}", person.player.name), person.activity.to_string())
    });
    listing(format!("{online} online"), rows, "Nobody here has such a name.", players.more)
}

pub(in crate::ui) fn who_am_i(player: &Player, key: Option<&str>, admin: bool) -> Sheet {
    let role = match (player.id.is_guest(), admin) {
        (true, _) => ", a guest",
        (false, true) => ", an admin",
        (false, false) => "",
    };
    let mut blocks = vec![Block::Text(format!("You are {}{role}.", player.name)), Block::Gap];
    blocks.extend(key.map(|key| Block::Pair("Key".to_owned(), key.to_owned())));
    blocks.extend(
        player.ratings.iter().map(|(game, rating)| Block::Pair(game.title().to_owned(), rating.to_string())),
    );
    Sheet::new("Who you are", blocks).for_copying()
}

pub(in crate::ui) fn matches(matches: &[OwnMatch]) -> Sheet {
    let rows = matches.iter().map(|own| {
        let (terms, opponents) = (words::terms(&own.terms), words::list(&own.opponents, "and"));
        let turn = if own.your_move { ": your move" } else { "" };
        Block::Pair(format!("/resume {}", own.id), format!("{terms}, with {opponents}{turn}"))
    });
    listing("Your matches", rows, "You have no unfinished match.", false)
}

pub(in crate::ui) fn stats(figures: &[(&str, u64)]) -> Sheet {
    let rows = figures.iter().map(|(name, figure)| Block::Pair(name.replace('_', " "), figure.to_string()));
    Sheet::new("Server", rows.collect())
}

pub(in crate::ui) fn sanctions(sanctions: &[Sanction]) -> Sheet {
    let rows = sanctions.iter().map(|Sanction { kind, target, until, reason, by }| {
        let kind = if *kind == SanctionKind::Ban { "banned" } else { "muted" };
        let until = until
            .map_or("for good".to_owned(), |until| until.strftime("until %Y-%m-%d %H:%M UTC").to_string());
        let colon = if reason.is_empty() { "" } else { ": " };
        Block::Pair(target.clone(), format!("{kind} {until} by {by}{colon}{reason}"))
    });
    listing("Bans and mutes", rows, "Nobody is banned or muted.", false)
}

pub(in crate::ui) fn feedback(entries: &Paged<StoredFeedback>) -> Sheet {
    let now = Timestamp::now();
    let blocks = entries.items.iter().flat_map(|StoredFeedback { sent, player, feedback }| {
        [
            Block::Heading(format!("{} <{}>", feedback.name, feedback.email)),
            Block::Muted(format!("as {player}, {}", words::ago(*sent, now))),
            Block::Text(feedback.message.clone()),
            Block::Gap,
        ]
    });
    listing("Feedback", blocks, "Nobody has written yet.", entries.more).for_copying()
}
