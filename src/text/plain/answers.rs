//! Each answer in sentences. Most are a shared document; those written here have an interactive page on the
//! full screen instead.

use std::sync::Arc;

use jiff::Timestamp;

use super::{Speech, help, ladder, records, study, tournaments};
use crate::protocol::document::{self, List, Row, empty};
use crate::protocol::{Answer, JoinCode, KeyInfo, LiveMatch, Paged, RecentResult, SETTINGS, Settings, words};

pub(super) fn answer(out: &mut Speech, answer: &Answer) {
    match answer {
        Answer::Pass(instructions) => out.document(&document::pass(instructions)),
        Answer::Secret(secret) => out.document(&document::secret(secret)),
        Answer::ExportLine(line) => out.document(&document::export(line)),
        Answer::Who { players, online } => out.document(&document::who(players, *online)),
        Answer::WhoAmI { player, key, admin } => {
            out.document(&document::who_am_i(player, key.as_deref(), *admin))
        }
        Answer::Matches(agenda) => out.document(&document::own_matches(agenda)),
        Answer::Challenges(listed) => out.document(&document::challenges(listed)),
        Answer::Stats(figures) => out.document(&document::stats(figures)),
        Answer::Reports(reports) => out.document(&document::reports(reports)),
        Answer::Whois(whois) => out.document(&document::whois(whois)),
        Answer::Members(members) => out.document(&document::members(members)),
        Answer::Sanctions(sanctions) => out.document(&document::sanctions(sanctions)),
        Answer::Feedback(entries) => out.document(&document::feedback(entries)),
        Answer::Help { topic, offered } => help::commands(out, topic.as_deref(), *offered),

        Answer::Ok(message) => out.lines(message),
        Answer::Opened { code, line, url, loopback } => opened(out, *code, line, url.as_deref(), *loopback),
        Answer::Enrolment(enrolment) => tournaments::enrolment(out, enrolment),
        Answer::Confirm(it) => say!(out, "{} {} Type yes or no.", it.question, it.detail),
        Answer::Tournaments(cards) => tournaments::list(out, cards),
        Answer::Standings(view) => tournaments::standings(out, view),
        Answer::Top(leaders) => records::top(out, leaders),
        Answer::TopAgainstComputer(leaders) => records::top_against_computer(out, leaders),
        Answer::Lessons { game, learner } => study::lessons(out, *game, learner),
        Answer::Themes(results) => study::themes(out, results),
        Answer::Calendar(calendar) => study::calendar(out, calendar),
        Answer::Status(status) => out.line(status.line()),
        Answer::Levels(levels) => ladder::levels(out, levels),
        Answer::History { name, matches } => records::history(out, name, matches),
        Answer::Profile(profile) => records::profile(out, profile),
        // A replay is long, and `text::replay` writes it a round at a time.
        Answer::Replay(_) => {}
        Answer::Live { matches, recent } => live(out, matches, recent),
        Answer::Rules(game) => {
            help::rules(out, *game);
            say!(out, "To play the computer, type: play {game}");
        }
        Answer::Settings(chosen) => settings(out, chosen),
        Answer::Keys(linked) => keys(out, linked),
        Answer::Blocked(names) if names.is_empty() => out.line("You have blocked nobody."),
        Answer::Blocked(names) => say!(out, "You have blocked {}.", words::list(names, "and")),
    }
}

fn opened(out: &mut Speech, code: JoinCode, line: &str, url: Option<&str>, loopback: bool) {
    say!(out, "Your table is open, with the code {code}. Send a friend this line:\n{line}");
    if loopback {
        out.line("It works only on this computer, until the host opens the server to others.");
    }
    if let Some(url) = url {
        say!(out, "Or send this link, which opens in a browser:\n{url}");
    }
    out.line("The match starts when the seats are taken. Stay connected until then. To close the table, type cancel.");
}

fn live(out: &mut Speech, matches: &Paged<LiveMatch>, recent: &[Arc<RecentResult>]) {
    out.list(&List::paged(matches, empty::live_matches(), live_row));
    for result in recent {
        let game = result.terms.game.title();
        say!(out, "Just finished: {} at {game}. Type replay {}", words::result(result), result.id);
    }
}

fn live_row(live: &LiveMatch) -> Row {
    let players = live.players.iter().map(|(name, rating)| match rating {
        Some(rating) => format!("{name} ({})", rating.points),
        None => name.to_string(),
    });
    let watching =
        if live.spectators > 0 { format!(", {} watching", live.spectators) } else { String::new() };
    Row::phrase(words::terms(&live.terms), words::list(players, "and") + &watching)
        .opened_by(format!("watch {}", live.id))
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
        let added = words::ago(key.added, Timestamp::now());
        let current = if key.current { ", in use now" } else { "" };
        let kind = if key.is_browser { "Browser" } else { "Key" };
        say!(out, "{kind} {number}, added {added}{current}: {}", key.fingerprint);
    }
    out.line("Type link to add another, or unlink and a key's number to remove it.");
}
