//! Leaderboards, profiles and histories.

use jiff::Timestamp;

use super::{Speech, document};
use crate::protocol::document::{EmptyState, List, Row, empty};
use crate::protocol::{
    Among, GameProfile, Leader, Leaders, LevelRecord, MatchSummary, Name, Paged, Profile, Record, words,
};

/// How many of a player's latest ratings are read out in place of a graph.
const LATEST_RATINGS: usize = 8;

pub(super) fn record(Record { wins, losses, draws }: Record) -> String {
    [words::count(wins, "win"), words::count(losses, "loss"), words::count(draws, "draw")].join(", ")
}

pub(super) fn level_record(LevelRecord { record: unaided, helped }: LevelRecord) -> String {
    let helped = (helped > 0).then(|| format!(", and {} with help", words::count(helped, "win")));
    record(unaided) + &helped.unwrap_or_default()
}

pub(super) fn top(out: &mut Speech, leaders: &Leaders) {
    let among = match leaders.among {
        Among::Everybody => "",
        Among::People => ", without bots",
        Among::Bots => ", among bots",
    };
    say!(out, "The leaders in {}{among}:", leaders.game.title());
    board(out, leaders, empty::leaders_by_rating(leaders.among));
    say!(out, "For records against the computer, type top {} --computer", leaders.game);
}

pub(super) fn top_against_computer(out: &mut Speech, leaders: &Leaders) {
    say!(
        out,
        "The leaders in {}, by the highest level of the computer beaten without help:",
        leaders.game.title()
    );
    board(out, leaders, empty::leaders_by_level());
    say!(out, "For the levels, type levels {}", leaders.game);
}

/// One page of a leaderboard, and then the player's own row if it is not on that page.
fn board(out: &mut Speech, leaders: &Leaders, empty: EmptyState) {
    out.list(&List::paged(&leaders.rows, empty, |leader| leader_row(leader, leaders)));
    for own in crate::text::leader_rows(leaders).skip(leaders.rows.items.len()) {
        out.line(document::sentence(&leader_row(own, leaders)));
    }
}

fn leader_row(leader: &Leader, leaders: &Leaders) -> Row {
    let rank = leader.rank.map_or("Unranked:".to_owned(), |rank| format!("{rank}."));
    let is_you = leaders.you.as_ref().is_some_and(|you| you.name == leader.name);
    let note = match (is_you, leader.bot) {
        (true, _) => " (you)",
        (false, true) => " (a bot)",
        (false, false) => "",
    };
    let level = leader.level.map(|level| words::level(leaders.game, level));
    let strength = leader.rating.map(words::rating).or(level);
    let strength = strength.map(|strength| format!(", {strength}")).unwrap_or_default();
    Row::phrase(format!("{rank} {}{note}{strength}", leader.name), record(leader.record))
}

pub(super) fn history(out: &mut Speech, name: &Name, matches: &Paged<MatchSummary>) {
    out.list(&List::paged(matches, empty::history(name), |finished| Row::line(summary(finished))));
    if let Some(newest) = matches.items.first() {
        say!(out, "To hear the moves of one, type replay and its code, as in: replay {}", newest.id);
    }
}

/// One finished match, in one line.
pub(super) fn summary(summary: &MatchSummary) -> String {
    let players = summary.seats.iter().map(|seat| words::opponent(summary.terms.game, seat));
    let own_change = summary.outcome.ratings.iter().find(|change| Some(change.seat) == summary.own_seat);
    let score = summary.score.iter().map(u8::to_string).collect::<Vec<_>>().join(" to ");
    let notes = [
        (summary.terms.to > 1).then(|| format!(" Rounds won: {score}.")),
        own_change.map(|change| format!(" Rating {} to {}.", change.before.points, change.after.points)),
        summary.is_uncounted_win().then(|| " It does not count.".to_owned()),
        summary.hinted.then(|| " With hints.".to_owned()),
    ];
    format!(
        "{}: {}, {}. {}.{} Match {}.",
        words::terms(&summary.terms),
        words::list(players, "and"),
        words::ago(summary.ended, Timestamp::now()),
        words::outcome(&summary.terms, &summary.seats, &summary.outcome),
        notes.into_iter().flatten().collect::<String>(),
        summary.id
    )
}

pub(super) fn profile(out: &mut Speech, profile: &Profile) {
    let bot = if profile.bot { ", a bot," } else { "" };
    say!(out, "{}{bot} joined {}.", profile.name, words::ago(profile.joined, Timestamp::now()));
    profile.games.iter().for_each(|game| game_profile(out, game));
    let learning = crate::protocol::learning_in_words(&profile.learner, crate::learning::Day::today());
    out.line(learning.map(|(term, value)| format!("{term}: {value}.")).join(" "));
    for (rival, against) in &profile.rivals {
        say!(out, "Against {rival}: {}.", record(*against));
    }
    profile.tournaments.iter().for_each(|placing| say!(out, "{}: {placing}.", placing.card.plan.title()));
}

fn game_profile(out: &mut Speech, game: &GameProfile) {
    let title = game.game.title();
    let none = Record::default();
    match game.rating.filter(|_| game.record != none) {
        Some(points) => say!(out, "{title}, {}: {}.", words::rating(points), record(game.record)),
        None if game.casual == none && game.against_computer.is_empty() => {
            say!(out, "{title}: not played yet.")
        }
        None => say!(out, "{title}, not rated yet."),
    }
    if game.best_streak > 0 {
        say!(out, "Wins in a row: {}. The best so far is {}.", game.streak, game.best_streak);
    }
    if game.graph.len() > 1 {
        let latest = &game.graph[game.graph.len().saturating_sub(LATEST_RATINGS)..];
        say!(out, "Latest ratings, oldest first: {}.", words::list(latest, "and"));
    }
    if game.casual != none {
        say!(out, "Unrated matches: {}.", record(game.casual));
    }
    if let Some(level) = game.beaten {
        say!(out, "Has beaten {}.", words::level(game.game, level));
    }
    for (level, against) in &game.against_computer {
        say!(out, "Against {}: {}.", words::level(game.game, *level), level_record(*against));
    }
}
