//! Tournaments in sentences.

use std::sync::Arc;

use super::{Speech, records};
use crate::protocol::document::{List, Row, empty};
use crate::protocol::{
    Enrolment, EntrantActivity, Standing, Standings, StandingsView, TournamentCard, TournamentFormat,
    TournamentStatus, words,
};

pub(super) fn enrolment(out: &mut Speech, Enrolment { view, text, line, url, .. }: &Enrolment) {
    let TournamentCard { code, plan, due, .. } = &view.standings.card;
    say!(out, "{text}\n{}.", plan.summary());
    if view.you.is_none() {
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

pub(super) fn standings(out: &mut Speech, StandingsView { standings, you, .. }: &StandingsView) {
    out.line(heading(&standings.card));
    if let Some(own) =
        you.map(|row| &standings.players[row]).filter(|_| standings.card.status != TournamentStatus::Open)
    {
        say!(out, "You are in place {}, with {}.", own.rank, words::count(own.points, "point"));
    }
    for (index, standing) in standings.players.iter().enumerate() {
        row(out, standings, index, standing);
    }
    if let Some(top) = &standings.top_board {
        let players = words::list(top.seats.iter().map(|seat| &seat.info.name), "and");
        say!(out, "{players} are playing the top match. To watch, type: watch {}", top.id);
    }
}

fn row(out: &mut Speech, standings: &Standings, index: usize, standing: &Standing) {
    let Standing { rank, name, points, record, tie_break, activity, .. } = standing;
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
    if standings.card.plan.format == TournamentFormat::RoundRobin {
        for (verb, halves) in [("Beat", 2), ("Drew with", 1), ("Lost to", 0)] {
            let others =
                (0..standings.players.len()).filter(|other| standings.halves(index, *other) == Some(halves));
            let others = words::list(others.map(|other| &standings.players[other].name), "and");
            line.extend((!others.is_empty()).then(|| format!(" {verb} {others}.")));
        }
    }
    out.line(line);
}
