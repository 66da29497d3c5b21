//! A player's ratings, records and rivals.

use super::sheet::{Block, Sheet};
use crate::games::GameKind;
use crate::protocol::{self, AccountCommand, GameProfile, Profile, Query, Record};
use crate::ui::kit::{Destination, Effect, World};

fn record(record: Record) -> String {
    format!("{} won, {} lost, {} drawn", record.wins, record.losses, record.draws)
}

fn game_blocks(game: &GameProfile) -> Vec<Block> {
    let pair = |term: &str, text| Block::Pair(term.to_owned(), text);
    let rating = game.rating.map_or(String::new(), |rating| format!("  {rating}"));
    let mut blocks = vec![Block::Heading(format!("{}{rating}", game.game.title()))];
    if game.graph.len() > 1 {
        blocks.push(Block::Graph(game.graph.clone()));
    }
    if game.record != Record::default() {
        blocks.push(pair("Rated", record(game.record)));
        blocks.push(pair("Streak", format!("{} now, {} at best", game.streak, game.best_streak)));
    }
    if game.casual != Record::default() {
        blocks.push(pair("Unrated", record(game.casual)));
    }
    blocks.extend(
        game.against_computer.iter().map(|(level, results)| pair(&format!("vs {level}"), record(*results))),
    );
    if blocks.len() == 1 {
        blocks.push(Block::Muted("Not played yet".to_owned()));
    }
    blocks
}

pub(in crate::ui) fn sheet(profile: &Profile, world: &World) -> Sheet {
    let name = &profile.name;
    let games =
        profile.games.iter().flat_map(|game| std::iter::once(Block::Gap).chain(game_blocks(game))).skip(1);
    let mut aside = vec![Block::Heading("Head to head".to_owned())];
    if profile.rivals.is_empty() {
        aside.push(Block::Muted("No rivals yet".to_owned()));
    }
    aside.extend(profile.rivals.iter().map(|(rival, Record { wins, losses, draws })| {
        Block::Pair(rival.to_string(), format!("{wins}W {losses}L {draws}D"))
    }));
    aside.extend([Block::Gap, Block::Muted(profile.joined.strftime("Here since %-d %B %Y").to_string())]);
    if profile.games.iter().any(|game| game.rating.is_some_and(|rating| rating.provisional)) {
        aside.push(Block::Muted("A ? marks a provisional rating.".to_owned()));
    }

    let title = if profile.bot { format!("{name} (bot)") } else { name.to_string() };
    let history = Query::History { name: Some(name.clone()), page: protocol::Paging::default() };
    let sheet = Sheet::new(title, games.collect()).beside(aside).link(
        'h',
        "H",
        "history",
        vec![Effect::Send(history.into())],
    );
    if *name == world.player.name {
        return sheet;
    }
    let block = Destination::Confirm {
        title: "Block",
        text: format!("Silence {name}'s chat and invitations?"),
        command: AccountCommand::Block(name.clone()).into(),
    };
    let invite = Destination::Invite(GameKind::ALL[0], name.clone());
    sheet.link('i', "I", "invite", vec![Effect::Open(invite)]).link(
        'b',
        "B",
        "block",
        vec![Effect::Open(block)],
    )
}
