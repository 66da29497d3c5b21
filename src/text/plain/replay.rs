//! Finished matches, move by move.

use super::{Speech, records};
use crate::games::{Cast, Seat, Step};
use crate::protocol::{Replay, Reviewed, RoundRecord};
use crate::text::stepping;

pub(super) fn replay(out: &mut Speech, replay: &Replay) {
    records::summary(out, &replay.summary);
    let cast = replay.cast();
    for (number, record) in (1..).zip(&replay.rounds) {
        if replay.rounds.len() > 1 {
            say!(out, "Round {number}.");
        }
        if replay.summary.terms.game.has_secrets() {
            deal(out, record, &cast);
        }
        let mut moves = 0;
        for step in stepping::steps(record, &cast) {
            if step.play.is_some() {
                moves += 1;
                say!(out, "{moves}. {}", step.sentence);
            } else {
                out.line(step.sentence);
            }
        }
        let end = record.view_after(usize::MAX, None);
        end.describe(&cast).into_iter().for_each(|line| out.line(line));
        say!(out, "{}.", end.ending(&cast).as_deref().unwrap_or("Play stopped here"));
    }
}

/// What each seat knew at the start, without repeating what they all did.
fn deal(out: &mut Speech, record: &RoundRecord, cast: &Cast) {
    let mut said = Vec::new();
    for seat in (0..cast.names.len()).map(Seat::new) {
        for line in record.view_after(0, Some(seat)).describe(cast) {
            if !said.contains(&line) {
                out.line(&line);
                said.push(line);
            }
        }
    }
}

pub(super) fn review(out: &mut Speech, Reviewed { replay, round, review }: &Reviewed) {
    records::summary(out, &replay.summary);
    if replay.rounds.len() > 1 {
        say!(out, "Round {} of {}. For another, add --round and its number.", round + 1, replay.rounds.len());
    }
    let cast = replay.cast();
    let name = |seat: Seat| cast.names.get(seat.index()).map_or("", String::as_str);
    let standing = |step: &Step| {
        let leader = name(if step.value > 0 { Seat::FIRST } else { Seat::FIRST.other() });
        let certainty = if step.exact { "Proven" } else { "Estimate" };
        match step.value.abs() {
            0 => format!(" {certainty}: level."),
            _ if review.scale == 1 => format!(" {certainty}: {leader} is winning."),
            margin => format!(" {certainty}: {leader} is winning by {margin}."),
        }
    };
    if review.steps.is_empty() {
        return out.line("No move was made in this round.");
    }
    out.line("Who stands better, with best play from there on, is told whenever it changes.");
    let mut before = None;
    for (index, step) in review.steps.iter().enumerate() {
        let changed = before.replace((step.value, step.exact)) != Some((step.value, step.exact));
        let notes = [
            (review.losing_move == Some(index)).then(|| " This lost the round.".to_owned()),
            match (&step.comment, step.better) {
                (Some(comment), _) => Some(format!(" {comment}")),
                (None, better) => better.map(|better| format!(" Better was {better}.")),
            },
            changed.then(|| standing(step)),
        ];
        let notes: String = notes.into_iter().flatten().collect();
        say!(out, "{}. {} played {}.{notes}", index + 1, name(step.seat), step.played);
    }
    match review.losing_move.and_then(|index| Some((index + 1, review.steps.get(index)?))) {
        Some((number, step)) => say!(out, "{} lost the round at move {number}.", name(step.seat)),
        None => out.line("No single move lost the round."),
    }
}
