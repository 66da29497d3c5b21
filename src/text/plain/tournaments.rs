//! Tournaments in sentences.

use std::cmp::Ordering;
use std::sync::Arc;

use super::{Speech, records};
use crate::protocol::document::{List, Row, empty};
use crate::protocol::{
    Enrolment, EntrantActivity, Standing, Standings, StandingsView, TournamentCard, TournamentStatus, words,
};

pub(super) fn enrolment(out: &mut Speech, Enrolment { view, text, line, url, .. }: &Enrolment) {
    let TournamentCard { code, plan, due, .. } = &view.standings.card;
    say!(out, "{text}\n{}.", plan.summary());
    if view.you.is_none() {
        if plan.rated.is_none() {
            out.line("A match is rated unless a guest plays in it.");
        }
        say!(out, "Send the players this line:\n{line}");
        if let Some(url) = url {
            say!(out, "Or send this link, which opens in a browser:\n{url}");
        }
        let start = if due.is_some() {
            "It starts by itself, or at once if you type"
        } else {
            "When they are in, type"
        };
        say!(out, "{start}: tournament start {code}");
    }
    say!(out, "To hear how it stands, type: standings {code}");
}

pub(super) fn list(out: &mut Speech, cards: &[Arc<TournamentCard>]) {
    out.list(&List::whole(cards, empty::tournaments(), |card| {
        let command = if card.status.is_over() { "standings" } else { "join" };
        Row::line(heading(card)).opened_by(format!("{command} {}", card.code))
    }));
}

fn heading(card: &TournamentCard) -> String {
    let plan = &card.plan;
    let entrants = words::count(card.entrants, "entrant");
    format!("{}, by {}: {}. {}. {entrants}.", plan.title(), card.organiser, card.progress(), plan.summary())
}

pub(super) fn news(out: &mut Speech, standings: &Standings) {
    out.line(standings.news());
    if standings.card.status == TournamentStatus::Finished {
        for place in standings.podium() {
            let points = words::count(place[0].points, "point");
            say!(out, "{}. {}, {points}.", place[0].rank, Standing::names(place, 16));
        }
        say!(out, "For the rest, type: standings {}", standings.card.code);
    }
}

pub(super) fn standings(
    out: &mut Speech,
    StandingsView { standings, you, is_removed, page, .. }: &StandingsView,
) {
    out.line(heading(&standings.card));
    if let Some(why) = standings.card.why_ended_early() {
        out.line(why);
    }
    out.lines(is_removed.then_some(words::REMOVED));
    if let Some(own) =
        you.map(|row| &standings.players[row]).filter(|_| standings.card.status != TournamentStatus::Open)
    {
        say!(out, "You are in place {}, with {}.", own.rank, words::count(own.points, "point"));
    }
    let shown = page.players_in_text().of(standings.players.iter());
    for standing in &shown.items {
        let is_you = you.is_some_and(|you| std::ptr::eq(&standings.players[you], *standing));
        row(out, standings, standing, is_you);
    }
    out.lines(standings.tie_break_note(shown.items.iter().copied()));
    if shown.more {
        let code = standings.card.code;
        let next = shown.page.number + 1;
        say!(out, "For more players, type: standings {code} --players {} --page {next}", shown.page.limit);
    } else if shown.items.is_empty() && shown.page.number > 1 {
        say!(out, "There is no page {}.", shown.page.number);
    }
    out.lines(you.and_then(|row| standings.missed_round_note(row)));
    out.lines(you.and_then(|row| why_no_match(standings, row)));
    let is_playing = you.is_some_and(|you| standings.players[you].activity == EntrantActivity::Playing);
    if let Some(top) = standings.top_board.as_ref().filter(|_| !is_playing) {
        let players = words::list(top.seats.iter().map(|seat| &seat.info.name), "and");
        say!(out, "{players} are playing the top match. To watch, type: watch {}", top.id);
    }
}

/// Why the entrant in this row is not paired, and what they can do about it.
fn why_no_match(standings: &Standings, row: usize) -> Option<String> {
    let card = &standings.card;
    let code = card.code;
    match standings.players[row].activity {
        _ if card.status.is_over() => None,
        EntrantActivity::Paused => Some(format!("You are paused. To go on: join {code}")),
        EntrantActivity::Withdrawn if card.rounds.is_some() && !card.is_in_last_round() => {
            Some(format!("You are withdrawn. To play the next round: join {code}"))
        }
        _ => standings.has_bye(row).then(|| words::BYE.to_owned()),
    }
}

fn row(out: &mut Speech, standings: &Standings, standing: &Standing, is_you: bool) {
    let Standing { rank, name, points, record, activity, .. } = standing;
    let name = format!("{name}{}{}", standing.bot_mark(), if is_you { " (you)" } else { "" });
    let tie_break = standings.tie_break_of(standing);
    let doing = match activity {
        EntrantActivity::Ready | EntrantActivity::Done => String::new(),
        other => format!(", {}", other.word()),
    };
    if standings.card.status == TournamentStatus::Open {
        return say!(out, "{name}{doing}.");
    }
    let streak = if standing.on_streak { " Winning several in a row." } else { "" };
    let points = words::count(points, "point");
    let record = records::record(*record);
    let mut line = format!("{rank}. {name}{doing}: {points}; {record}; tie-break {tie_break}.{streak}");
    // Where a pair meets several times, these go by the total.
    for (verb, wanted) in
        [("Beat", Ordering::Greater), ("Drew with", Ordering::Equal), ("Lost to", Ordering::Less)]
    {
        let met = standing.crosstable.iter().zip(&standings.players);
        let others =
            met.filter(|(meetings, _)| meetings.is_some_and(|it| it.own_halves.cmp(&it.matches) == wanted));
        let others = words::list(others.map(|(_, other)| &other.name), "and");
        line.extend((!others.is_empty()).then(|| format!(" {verb} {others}.")));
    }
    out.line(line);
}
