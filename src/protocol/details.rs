//! The parts of a match that can be asked for, in sentences.

use std::fmt::Display;
use std::time::{Duration, Instant};

use super::{DeadlineKind, Detail, ErrorCode, Refusal, Study, TableState, words};
use crate::games::{PlayerNames, Seat, View};

const NO_CLOCK: &str = "No clock is running.";

pub(crate) fn tell(state: &TableState, detail: &Detail, now: Instant) -> Result<String, Refusal> {
    let or = |lines: Vec<String>, nothing: &str| {
        if lines.is_empty() { nothing.to_owned() } else { lines.join(" ") }
    };
    Ok(match detail {
        Detail::Score => {
            let in_round = state.view.tell("score", &state.cast());
            let rounds = (state.terms.to > 1 || in_round.is_none()).then(|| rounds_won(state));
            in_round.into_iter().chain(rounds).collect::<Vec<_>>().join(" ")
        }
        Detail::Time => or(clocks(state, now), NO_CLOCK),
        Detail::Moves(most) => moves(&state.view, *most, |seat| called(state, seat)),
        Detail::Part(name) => part(&state.view, name, &state.cast())?,
    })
}

/// A study has no clock and no rounds.
pub(crate) fn tell_of_study(study: &Study, detail: &Detail) -> Result<String, Refusal> {
    let view = study.view();
    let cast = study.cast();
    Ok(match detail {
        Detail::Score => view.tell("score", &cast).unwrap_or_else(|| "This game has no score.".to_owned()),
        Detail::Time => NO_CLOCK.to_owned(),
        Detail::Moves(most) => moves(&view, *most, |seat| cast.names[seat.index()].clone()),
        Detail::Part(name) => part(&view, name, &cast)?,
    })
}

fn part(view: &View, name: &str, cast: &PlayerNames) -> Result<String, Refusal> {
    view.tell(name, cast).ok_or_else(|| {
        let parts = words::list(view.game().parts().iter().map(|(usage, _)| usage), "or");
        ErrorCode::BadArguments.because(format!("In {} you can ask for {parts}.", view.game().title()))
    })
}

fn moves(view: &View, most: usize, called: impl Fn(Seat) -> String) -> String {
    let all = view.history();
    let last = &all[all.len().saturating_sub(most)..];
    let turns = last.chunk_by(|one, other| one.0 == other.0).map(|turn| {
        let plays = words::list(turn.iter().map(|(_, play)| play), "and");
        format!("{} {}{plays}", called(turn[0].0), view.game().move_label())
    });
    let turns = turns.collect::<Vec<_>>().join("; ");
    match all.len() {
        0 => "Nobody has moved yet.".to_owned(),
        count if count == last.len() => format!("Moves: {turns}."),
        count => format!("The last {} of {count} moves: {turns}.", last.len()),
    }
}

pub(crate) fn clocks(state: &TableState, now: Instant) -> Vec<String> {
    let deadline = state.turn().zip(state.deadline).map(|(seat, deadline)| {
        let left = words::duration(deadline.at.saturating_duration_since(now));
        let who = if addressed(state) == Some(seat) {
            "You have".to_owned()
        } else {
            format!("{} has", called(state, seat))
        };
        match deadline.kind {
            DeadlineKind::FirstMove => {
                format!(
                    "{who} {left} for a first move, or the match is {}.",
                    words::if_no_first_move(&state.terms)
                )
            }
            DeadlineKind::Move => format!("{who} {left} for this move."),
            DeadlineKind::Return => {
                format!("The server has restarted. {who} {left} to come back before the clock runs.")
            }
        }
    });
    let times = (state.terms.clock.is_some() && state.turn().is_some()).then(|| {
        format!("Time left: {}.", by_seat(state, |seat| time_left(state, seat, now).map(words::clock)))
    });
    deadline.into_iter().chain(times).collect()
}

/// What a seat's clock reads at `now`, in a timed match.
pub(crate) fn time_left(state: &TableState, seat: Seat, now: Instant) -> Option<Duration> {
    let running = state.running.filter(|(running, _)| *running == seat);
    let spent = running.map_or(Duration::ZERO, |(_, since)| now.saturating_duration_since(since));
    Some(state.seats.get(seat.index())?.time_left?.saturating_sub(spent))
}

pub(crate) fn rounds_won(state: &TableState) -> String {
    format!("Rounds won: {}.", by_seat(state, |seat| state.seats.get(seat.index()).map(|seat| seat.score)))
}

/// "you 1, bob 0"
pub(crate) fn by_seat<T: Display>(state: &TableState, figure: impl Fn(Seat) -> Option<T>) -> String {
    let seats = (0..state.seats.len()).map(Seat::new);
    let figures = seats.filter_map(|seat| Some(format!("{} {}", called(state, seat), figure(seat)?)));
    figures.collect::<Vec<_>>().join(", ")
}

/// In hot seat "you" would be everybody, so there everybody goes by name.
pub(crate) fn addressed(state: &TableState) -> Option<Seat> {
    state.you.filter(|_| state.yours.len() == 1)
}

pub(crate) fn called(state: &TableState, seat: Seat) -> String {
    match state.seats.get(seat.index()) {
        Some(held) if addressed(state) != Some(seat) => held.info.name.to_string(),
        _ => "you".to_owned(),
    }
}
