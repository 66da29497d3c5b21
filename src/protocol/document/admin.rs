//! Answers for admins.

use jiff::Timestamp;

use super::{Document, EmptyState, List, Row, Section};
use crate::protocol::{Member, Paged, Report, Sanction, StoredFeedback, Whois, words};

/// Each figure comes under its JSON field name.
pub(crate) fn stats(figures: &[(&str, u64)]) -> Document {
    let rows = figures.iter().map(|(name, figure)| Row::value(name.replace('_', " "), figure.to_string()));
    Document::new("Server", vec![Section::Rows(rows.collect())])
}

pub(crate) fn reports(reports: &Paged<Report>) -> Document {
    let list = List::paged(reports, EmptyState::new("There are no reports."), |report| {
        let chat = report.chat.iter().map(|line| Row::value(line.from.as_str(), &line.text));
        Row { details: chat.collect(), ..Row::line(report.heading()) }
    });
    Document::new("Reports", vec![Section::List(list)])
}

pub(crate) fn whois(whois: &Whois) -> Document {
    let rows = whois.facts().map(|(term, text)| Row::value(term, text));
    Document::new("Whois", vec![Section::Rows(rows.into())]).for_copying()
}

pub(crate) fn members(members: &[Member]) -> Document {
    let list = List::whole(members, EmptyState::new("There are no members."), |member| {
        Row::line(format!("{} {} {}", member.fingerprint, member.comment, member.options).trim_end())
    });
    Document::new("Members", vec![Section::List(list)]).for_copying()
}

pub(crate) fn sanctions(sanctions: &[Sanction]) -> Document {
    let list = List::whole(sanctions, EmptyState::new("Nobody is banned or muted."), sanction_row);
    Document::new("Bans and mutes", vec![Section::List(list)])
}

fn sanction_row(sanction: &Sanction) -> Row {
    let length = sanction.until.map_or("good".to_owned(), |until| words::duration(words::until(until)));
    let what =
        format!("{} is {} for {length}, by {}", sanction.whom(), sanction.kind.participle(), sanction.by);
    if sanction.reason.is_empty() {
        Row::line(what + ".")
    } else {
        Row::line(format!("{what}: {}", sanction.reason))
    }
}

pub(crate) fn feedback(entries: &Paged<StoredFeedback>) -> Document {
    let list = List::paged(entries, EmptyState::new("There is no feedback yet."), feedback_row);
    Document::new("Feedback", vec![Section::List(list)]).for_copying()
}

fn feedback_row(StoredFeedback { sent, player, feedback }: &StoredFeedback) -> Row {
    let sent = words::ago(*sent, Timestamp::now());
    let sender = format!("From {}, {}, playing as {player}, {sent}", feedback.name, feedback.email);
    Row::value(sender, &feedback.message)
}
