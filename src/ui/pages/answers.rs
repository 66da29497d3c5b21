//! Pages for the answers that have no page of their own.

use std::sync::Arc;

use jiff::Timestamp;

use super::text_page::{Section, TextPage};
use crate::protocol::{
    Challenge, Member, OwnMatch, Paged, Person, Player, Report, Sanction, StoredFeedback, Whois, words,
};

fn listing(
    title: impl Into<String>,
    sections: impl Iterator<Item = Section>,
    if_empty: &str,
    more: bool,
) -> TextPage {
    let mut sections: Vec<_> = sections.collect();
    if sections.is_empty() {
        sections.push(Section::Muted(if_empty.to_owned()));
    }
    if more {
        sections
            .extend([Section::Gap, Section::Muted("There are more: add --page to the command.".to_owned())]);
    }
    TextPage::new(title, sections)
}

pub(super) fn message(text: &str) -> TextPage {
    TextPage::new("Parlor", vec![Section::Text(text.to_owned())]).for_copying()
}

pub(super) fn secret(code: &str, text: &str) -> TextPage {
    let tip = Section::Muted("On the full screen, press / first.".to_owned());
    TextPage::new(
        "Your code",
        vec![Section::Code(code.to_owned()), Section::Gap, Section::Text(text.to_owned()), tip],
    )
    .for_copying()
}

pub(super) fn export(line: &str) -> TextPage {
    let text = Section::Text("An export is saved from your own shell, with:".to_owned());
    TextPage::new("Export", vec![text, Section::Gap, Section::Code(line.to_owned())]).for_copying()
}

pub(super) fn who(players: &Paged<Arc<Person>>, online: usize) -> TextPage {
    let rows = players.items.iter().map(|person| {
        let tag = if person.player.bot {
            " (bot)"
        } else {
            words::guest_mark(person.player.id, &person.player.name)
        };
        Section::Pair(format!("{}{tag}", person.player.name), person.activity.to_string())
    });
    listing(format!("{online} online"), rows, "Nobody here has such a name.", players.more)
}

pub(super) fn who_am_i(player: &Player, key: Option<&str>, admin: bool) -> TextPage {
    let role = match (player.id.is_guest(), admin) {
        (true, _) => ", a guest",
        (false, true) => ", an admin",
        (false, false) => "",
    };
    let mut sections = vec![Section::Text(format!("You are {}{role}.", player.name)), Section::Gap];
    sections.extend(key.map(|key| Section::Pair("Key".to_owned(), key.to_owned())));
    sections.extend(
        player
            .ratings
            .iter()
            .map(|(game, rating)| Section::Pair(game.title().to_owned(), rating.to_string())),
    );
    TextPage::new("Who you are", sections).for_copying()
}

pub(super) fn matches(matches: &[OwnMatch]) -> TextPage {
    let rows = matches.iter().map(|own| {
        let terms = words::terms(&own.terms);
        let opponents = words::list(&own.opponents, "and");
        let turn = if own.your_move { ": your move" } else { "" };
        Section::Pair(format!("/resume {}", own.id), format!("{terms}, with {opponents}{turn}"))
    });
    listing("Your matches", rows, "You have no unfinished match.", false)
}

pub(super) fn challenges(listed: &Paged<Challenge>) -> TextPage {
    let rows = listed.items.iter().map(|Challenge { code, from, terms, seats, .. }| {
        Section::Pair(format!("/join {code}"), format!("{from}: {}", words::terms_for(terms, *seats)))
    });
    let if_empty = "There is none just now. To make one, choose \"by code\" for a new match, and list it.";
    listing("Challenges", rows, if_empty, listed.more)
}

pub(super) fn stats(figures: &[(&str, u64)]) -> TextPage {
    let rows = figures.iter().map(|(name, figure)| Section::Pair(name.replace('_', " "), figure.to_string()));
    TextPage::new("Server", rows.collect())
}

pub(super) fn sanctions(sanctions: &[Sanction]) -> TextPage {
    let rows = sanctions.iter().map(|sanction @ Sanction { kind, until, reason, by, .. }| {
        let kind = kind.participle();
        let until = until
            .map_or("for good".to_owned(), |until| until.strftime("until %Y-%m-%d %H:%M UTC").to_string());
        let colon = if reason.is_empty() { "" } else { ": " };
        Section::Pair(sanction.whom(), format!("{kind} {until} by {by}{colon}{reason}"))
    });
    listing("Bans and mutes", rows, "Nobody is banned or muted.", false)
}

pub(super) fn feedback(entries: &Paged<StoredFeedback>) -> TextPage {
    let now = Timestamp::now();
    let sections = entries.items.iter().flat_map(|StoredFeedback { sent, player, feedback }| {
        [
            Section::Heading(format!("{} <{}>", feedback.name, feedback.email)),
            Section::Muted(format!("as {player}, {}", words::ago(*sent, now))),
            Section::Text(feedback.message.clone()),
            Section::Gap,
        ]
    });
    listing("Feedback", sections, "Nobody has written yet.", entries.more).for_copying()
}

pub(super) fn reports(reports: &Paged<Report>) -> TextPage {
    let sections = reports.items.iter().flat_map(|report| {
        let chat = report.chat.iter().map(|line| Section::Pair(line.from.to_string(), line.text.clone()));
        [Section::Heading(report.heading())].into_iter().chain(chat).chain([Section::Gap])
    });
    listing("Reports", sections, "There are no reports.", reports.more)
}

pub(super) fn whois(whois: &Whois) -> TextPage {
    TextPage::new("Whois", whois.facts().map(|(term, text)| Section::Pair(term.to_owned(), text)).into())
        .for_copying()
}

pub(super) fn members(members: &[Member]) -> TextPage {
    let rows = members.iter().map(|member| {
        Section::Pair(member.comment.clone(), format!("{} {}", member.fingerprint, member.options))
    });
    listing("Members", rows, "There are no members.", false).for_copying()
}
