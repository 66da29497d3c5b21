//! Finished matches, move by move.

use super::{Speech, records};
use crate::games::{PlayerNames, Seat};
use crate::protocol::{Replay, Reviewed, RoundRecord};
use crate::text::stepping;

pub(in crate::text) fn heading(replay: &Replay) -> Speech {
    let mut speech = Speech::default();
    speech.line(records::summary(&replay.summary));
    speech
}

pub(in crate::text) fn round(replay: &Replay, index: usize) -> Speech {
    let mut speech = Speech::default();
    let record = &replay.rounds[index];
    let cast = replay.cast();
    let out = &mut speech;
    if replay.rounds.len() > 1 {
        say!(out, "Round {}.", index + 1);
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
    out.lines(end.describe(&cast));
    say!(out, "{}.", end.ending(&cast).as_deref().unwrap_or("Play stopped here"));
    speech
}

/// What each seat knew at the start, without repeating what they all did.
fn deal(out: &mut Speech, record: &RoundRecord, cast: &PlayerNames) {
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

pub(super) fn review(out: &mut Speech, reviewed: &Reviewed) {
    let Reviewed { replay, round, review, .. } = reviewed;
    out.line(reviewed.verdict().join(" "));
    out.line(records::summary(&replay.summary));
    if replay.rounds.len() > 1 {
        say!(out, "Round {} of {}. For another, add --round and its number.", round + 1, replay.rounds.len());
    }
    out.line("Who stands better, with best play from there on, is told whenever it changes.");
    let players = replay.cast();
    let mut before = String::new();
    for (index, step) in review.steps.iter().enumerate() {
        let standing = format!("{}.", review.standing(index, &players));
        let notes = [
            (review.losing_move == Some(index)).then_some("This was the losing move."),
            step.comment.as_deref(),
            (standing != before).then_some(standing.as_str()),
        ];
        let notes: String = notes.into_iter().flatten().flat_map(|note| [" ", note]).collect();
        let name = players.names.get(step.seat.index()).map_or("", String::as_str);
        say!(out, "{}. {name} played {}.{notes}", index + 1, step.played);
        before = standing;
    }
    let retry = if reviewed.mistakes().is_empty() { "" } else { "To better the mistakes, type retry. " };
    let round = if replay.rounds.len() > 1 { format!(" --round {}", round + 1) } else { String::new() };
    say!(
        out,
        "{retry}To try other moves, or hear the chains, type: explore {}{round} --ply and a move's number",
        replay.summary.id
    );
}
