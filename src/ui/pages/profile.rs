//! A player's ratings, records and rivals.

use super::text_page::{Section, TextPage};
use crate::learning::Day;
use crate::protocol::{
    GameProfile, LevelRecord, Paging, Profile, Query, Rating, Record, learning_in_words, words,
};
use crate::ui::page::{Company, Effect};
use crate::ui::prelude::*;

fn matches(record: Record) -> usize {
    (record.wins + record.losses + record.draws) as usize
}

fn record(record: Record) -> String {
    format!("{} won, {} lost, {} drawn", record.wins, record.losses, record.draws)
}

pub(super) fn level_record(LevelRecord { record: unaided, helped }: LevelRecord) -> String {
    record(unaided) + &if helped > 0 { format!(", {helped} won with help") } else { String::new() }
}

/// Against people and the computer alike.
fn overall(game: &GameProfile) -> Record {
    let with_help = |(_, it): &(_, LevelRecord)| Record { wins: it.record.wins + it.helped, ..it.record };
    let all = [game.record, game.casual].into_iter().chain(game.against_computer.iter().map(with_help));
    all.fold(Record::default(), |sum, it| Record {
        wins: sum.wins + it.wins,
        losses: sum.losses + it.losses,
        draws: sum.draws + it.draws,
    })
}

fn game_sections(game: &GameProfile) -> Vec<Section> {
    let pair = |term: &str, text| Section::Pair(term.to_owned(), text);
    let rating = game.rating.map_or(String::new(), |rating| format!("  {rating}"));
    let mut sections = vec![Section::Heading(format!("{}{rating}", game.game.title()))];
    if !game.graph.is_empty() {
        // A graph that reaches back to the first rated match starts from the rating that everybody begins with.
        let start = (game.graph.len() >= matches(game.record)).then_some(Rating::UNRATED.points);
        sections.push(Section::Ratings(start.into_iter().chain(game.graph.iter().copied()).collect()));
    }
    if game.record != Record::default() {
        sections.push(pair("Rated", record(game.record)));
        sections.push(pair("Streak", format!("{} (best: {})", game.streak, game.best_streak)));
    }
    if game.casual != Record::default() {
        sections.push(pair("Unrated", record(game.casual)));
    }
    let highest = game.beaten.map_or(0, |level| game.game.level_number(level));
    let climbed = (1..=game.game.ladder().len()).map(|number| number <= highest).collect();
    let beaten = game.beaten.map(|level| format!("Has beaten {}", words::level(game.game, level)));
    sections.push(Section::Progress(climbed, beaten.unwrap_or_default()));
    sections.extend(game.against_computer.iter().map(|(level, results)| {
        pair(&format!("Level {}", game.game.level_number(*level)), level_record(*results))
    }));
    sections.push(match overall(game) {
        all if all == Record::default() => Section::Muted("Not played yet".to_owned()),
        all => Section::Shares(all),
    });
    sections
}

pub(super) fn page(profile: &Profile, world: &World) -> TextPage {
    let name = &profile.name;
    let mut games: Vec<_> = profile.games.iter().collect();
    games.sort_by_key(|game| std::cmp::Reverse((matches(game.record), matches(overall(game)))));
    let favourite = games.first().map_or(world.game(), |most_played| most_played.game);
    let games =
        games.into_iter().flat_map(|game| std::iter::once(Section::Gap).chain(game_sections(game))).skip(1);
    let learning = learning_in_words(&profile.learner, Day::today());
    let mut aside =
        vec![Section::Illustration(favourite), Section::Gap, Section::Heading("Learning".to_owned())];
    aside.extend(learning.map(|(term, value)| Section::Text(format!("{term}: {value}"))));
    aside.extend([Section::Gap, Section::Heading("Rivals".to_owned())]);
    if profile.rivals.is_empty() {
        aside.push(Section::Muted("No rivals yet".to_owned()));
    }
    aside.extend(profile.rivals.iter().map(|(rival, Record { wins, losses, draws })| {
        Section::Pair(rival.to_string(), format!("{wins}W {losses}L {draws}D"))
    }));
    if !profile.tournaments.is_empty() {
        aside.extend([Section::Gap, Section::Heading("Tournaments".to_owned())]);
    }
    for placing in &profile.tournaments {
        aside.extend([Section::Text(placing.card.plan.title()), Section::Muted(placing.to_string())]);
    }
    aside.extend([Section::Gap, Section::Muted(profile.joined.strftime("Here since %-d %B %Y").to_string())]);
    if profile.games.iter().any(|game| game.rating.is_some_and(|rating| rating.provisional)) {
        aside.push(Section::Muted(Rating::QUESTION_MARK_NOTE.to_owned()));
    }

    let title = if profile.bot { format!("{name} (bot)") } else { name.to_string() };
    let history = Query::History { name: Some(name.clone()), page: Paging::default() };
    let page = TextPage::new(title, games.collect()).beside(aside).link(
        'h',
        "H",
        "history",
        vec![Effect::Send(history.into())],
    );
    if *name == world.player.name {
        return page;
    }
    let block = super::player_menu::ask_to_block(name);
    let invite = Destination::NewMatch(world.game(), Company::Player(name.clone()));
    page.link('i', "I", "invite", vec![Effect::Open(invite)]).link(
        'b',
        "B",
        "block",
        vec![Effect::Open(block)],
    )
}
