//! Answers about the lobby, the account and the server.

use std::sync::Arc;

use jiff::Timestamp;

use super::{Speech, help, ladder, records, tournaments};
use crate::protocol::{
    Answer, Challenge, Help, KeyInfo, LiveMatch, OwnMatch, Paged, Person, Player, SETTINGS, Sanction,
    Settings, StoredFeedback, words,
};

pub(super) fn answer(out: &mut Speech, answer: &Answer) {
    match answer {
        Answer::Ok(message) => out.lines(message),
        Answer::Opened { code, line, loopback } => {
            say!(out, "Your table is open, with the code {code}. Send a friend this line:\n{line}");
            if *loopback {
                out.line("It points at this machine, so only this machine can use it.");
            }
            out.line("The match starts when the seats are taken. Type cancel to close the table.");
        }
        Answer::Secret { code, text } if text.contains(code.as_str()) => out.line(text),
        Answer::Secret { code, text } => say!(out, "Your code is {code}\n{text}"),
        Answer::Enrolment(enrolment) => tournaments::enrolment(out, enrolment),
        Answer::ConfirmHelp { help, .. } => {
            say!(out, "{} {} Type yes or no.", help.question(), Help::WARNING)
        }
        Answer::ExportLine(line) => say!(out, "An export is saved from your own shell, with:\n{line}"),
        Answer::Tournaments(cards) => tournaments::list(out, cards),
        Answer::Standings(view) => tournaments::standings(out, view),
        Answer::Who { players, online } => who(out, players, *online),
        Answer::WhoAmI { player, key, admin } => whoami(out, player, key.as_deref(), *admin),
        Answer::Top(leaders) => records::top(out, leaders),
        Answer::TopAgainstComputer(leaders) => records::top_against_computer(out, leaders),
        Answer::Lessons { game, learner } => super::study::lessons(out, *game, learner),
        Answer::Levels(levels) => ladder::levels(out, levels),
        Answer::History { name, matches } => records::history(out, name, matches),
        Answer::Profile(profile) => records::profile(out, profile),
        // It is written in pieces.
        Answer::Replay(_) => {}
        Answer::Matches(matches) => own_matches(out, matches),
        Answer::Live { matches, recent } => {
            live(out, matches);
            for result in recent {
                say!(
                    out,
                    "Just finished: {} at {}. Type replay {}",
                    words::result(result),
                    result.terms.game.title(),
                    result.id
                );
            }
        }
        Answer::Challenges(listed) => challenges(out, listed),
        Answer::Rules(game) => {
            help::rules(out, *game);
            say!(out, "To play the computer, type: play {game}");
        }
        Answer::Help { topic, admin } => help::help(out, topic.as_deref(), *admin),
        Answer::Settings(chosen) => settings(out, chosen),
        Answer::Keys(linked) => keys(out, linked),
        Answer::Blocked(names) if names.is_empty() => out.line("You have blocked nobody."),
        Answer::Blocked(names) => say!(out, "You have blocked {}.", words::list(names, "and")),
        Answer::Stats(figures) => {
            figures.iter().for_each(|(name, figure)| say!(out, "{}: {figure}", name.replace('_', " ")));
        }
        Answer::Reports(reports) => page(out, reports, "There are no reports.", |out, report| {
            out.line(report.heading());
            report.chat.iter().for_each(|line| say!(out, "  {}: {}", line.from, line.text));
        }),
        Answer::Whois(whois) => whois.facts().iter().for_each(|(term, text)| say!(out, "{term}: {text}")),
        Answer::Members(members) if members.is_empty() => out.line("There are no members."),
        Answer::Members(members) => members
            .iter()
            .for_each(|it| out.line(format!("{} {} {}", it.fingerprint, it.comment, it.options).trim_end())),
        Answer::Sanctions(imposed) => sanctions(out, imposed),
        Answer::Feedback(entries) => feedback(out, entries),
    }
}

/// Says `nothing` for an empty list; otherwise each row, and how to hear more.
pub(super) fn page<T>(
    out: &mut Speech,
    list: &Paged<T>,
    nothing: &str,
    mut row: impl FnMut(&mut Speech, &T),
) {
    match list.page.number {
        _ if !list.items.is_empty() => list.items.iter().for_each(|item| row(out, item)),
        1 => out.line(nothing),
        number => say!(out, "The list ends before page {number}."),
    }
    if list.more {
        say!(out, "For more, ask again with --page {}", list.page.number + 1);
    }
}

fn who(out: &mut Speech, players: &Paged<Arc<Person>>, online: usize) {
    say!(out, "{} online.", words::count(online, "player"));
    page(out, players, "Nobody to list.", |out, person| {
        let player = &person.player;
        let best = player.ratings.iter().map(|(_, rating)| rating.points).max();
        let rated = best.map(|points| format!(", rated {points}")).unwrap_or_default();
        say!(out, "{}{}{rated}: {}.", player.name, kind_of(player), person.activity);
    });
}

fn kind_of(player: &Player) -> &'static str {
    match (player.bot, player.id.is_guest()) {
        (true, _) => ", a bot",
        // A guest's first name says so already.
        (_, true) if !player.name.is_guest() => ", a guest",
        _ => "",
    }
}

fn whoami(out: &mut Speech, player: &Player, key: Option<&str>, admin: bool) {
    let roles = [(player.id.is_guest(), ", a guest"), (player.bot, ", a bot"), (admin, ", an admin")];
    let roles: String = roles.into_iter().filter_map(|(holds, role)| holds.then_some(role)).collect();
    say!(out, "You are {}{roles}.", player.name);
    for (game, rating) in &player.ratings {
        say!(out, "{}: {}.", game.title(), records::rating(*rating));
    }
    if let Some(key) = key {
        say!(out, "Your key is {key}");
    }
}

fn own_matches(out: &mut Speech, matches: &[OwnMatch]) {
    if matches.is_empty() {
        out.line("You have no unfinished match.");
    }
    for own in matches {
        let terms = words::terms(&own.terms);
        let opponents = words::list(&own.opponents, "and");
        let standing = match (own.solo, own.your_move) {
            (true, _) => "paused",
            (_, true) => "your move",
            (_, false) => "their move",
        };
        let left = own
            .deadline
            .map(|at| format!(", within {}", words::duration(words::until(at))))
            .unwrap_or_default();
        say!(out, "{terms}, against {opponents}: {standing}{left}. Type resume {}", own.id);
    }
}

fn live(out: &mut Speech, matches: &Paged<LiveMatch>) {
    page(out, matches, "There is no match to watch just now.", |out, live| {
        let players = live.players.iter().map(|(name, rating)| match rating {
            Some(rating) => format!("{name} ({})", rating.points),
            None => name.to_string(),
        });
        let watching =
            if live.spectators > 0 { format!(", {} watching", live.spectators) } else { String::new() };
        say!(
            out,
            "{}: {}{watching}. Type watch {}",
            words::terms(&live.terms),
            words::list(players, "and"),
            live.id
        );
    });
}

fn challenges(out: &mut Speech, listed: &Paged<Challenge>) {
    page(
        out,
        listed,
        "There is no challenge just now. To make one, type: open GAME --listed",
        |out, challenge| {
            let Challenge { code, from, rating, terms, seats, .. } = challenge;
            let rating = rating.map(|rating| format!(" ({})", rating.points)).unwrap_or_default();
            say!(out, "{from}{rating}: {}. Type join {code}", words::terms_for(terms, *seats));
        },
    );
}

fn settings(out: &mut Speech, settings: &Settings) {
    for setting in SETTINGS {
        let value = (setting.get)(settings);
        let values = words::list(setting.values, "or");
        say!(out, "{} is {value}. {}. Choose {values}.", setting.name, setting.about);
    }
    out.line("To change one, type set, its name and a value.");
}

fn keys(out: &mut Speech, keys: &[KeyInfo]) {
    for (number, key) in (1..).zip(keys) {
        let current = if key.current { ", in use now" } else { "" };
        say!(
            out,
            "Key {number}, added {}{current}: {}",
            words::ago(key.added, Timestamp::now()),
            key.fingerprint
        );
    }
    out.line("Type link to add another, or unlink and a key's number to remove it.");
}

fn sanctions(out: &mut Speech, sanctions: &[Sanction]) {
    if sanctions.is_empty() {
        out.line("Nobody is banned or muted.");
    }
    for sanction @ Sanction { kind, until, reason, by, .. } in sanctions {
        let target = sanction.whom();
        let state = kind.participle();
        let length = until.map_or("good".to_owned(), |until| words::duration(words::until(until)));
        let reason = if reason.is_empty() { ".".to_owned() } else { format!(": {reason}") };
        say!(out, "{target} is {state} for {length}, by {by}{reason}");
    }
}

fn feedback(out: &mut Speech, entries: &Paged<StoredFeedback>) {
    page(out, entries, "There is no feedback yet.", |out, StoredFeedback { sent, player, feedback }| {
        let sent = words::ago(*sent, Timestamp::now());
        say!(
            out,
            "From {}, {}, playing as {player}, {sent}: {}",
            feedback.name,
            feedback.email,
            feedback.message
        );
    });
}
