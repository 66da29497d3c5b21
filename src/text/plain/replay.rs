//! Finished matches, move by move.

use super::{Speech, records};
use crate::games::{Explanation, Move, PlayerNames, Seat};
use crate::protocol::{Replay, Reviewed, RoundRecord, drill_line, words};
use crate::text::stepping;

/// A listener cannot follow more moves than this in one sentence.
const LONGEST_LINE: usize = 8;
/// More brief remarks than this in a row sound alike, so one sentence stands for them.
const MOST_BRIEF_REMARKS: usize = 2;

pub(in crate::text) fn heading(replay: &Replay) -> Speech {
    let mut speech = Speech::default();
    speech.line(records::summary(&replay.summary));
    speech
}

pub(in crate::text) fn round(replay: &Replay, index: usize) -> Speech {
    let mut speech = Speech::default();
    let record = &replay.rounds[index];
    let cast =
        PlayerNames { you: replay.summary.own_seat.filter(|_| !replay.is_hot_seat()), ..replay.cast() };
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
    let to_practise = review.mistakes_to_practise(reviewed.you);
    moves_with_comments(out, reviewed, &to_practise);
    say!(out, "To hear every move, type: replay {}", replay.summary.id);
    if let Some(theme) = review.move_to_learn_from(reviewed.you).and_then(|index| review.steps[index].theme())
    {
        let lesson = theme.lesson.map(|id| format!(" For the lesson: lesson {id}")).unwrap_or_default();
        say!(out, "The theme to work on is {}.{lesson}", theme.title);
        say!(out, "To practise it, type: {}", drill_line(theme));
    }
    let retry = match &to_practise[..] {
        [] => String::new(),
        [only] => format!("To try move {} again, type retry. ", only + 1),
        [first, ..] => {
            format!("To try those positions again, starting with move {}, type retry. ", first + 1)
        }
    };
    let round = if replay.rounds.len() > 1 { format!(" --round {}", round + 1) } else { String::new() };
    let explore = format!("explore {}{round}", replay.summary.id);
    match review.turning_point(reviewed.you) {
        Some(index) => {
            say!(
                out,
                "{retry}To try other moves in place of move {}, type: {explore} --ply {index}",
                index + 1
            );
        }
        None => say!(out, "{retry}To try other moves, type: {explore}"),
    }
}

/// What a review says of one move.
struct Remark {
    /// The move's index in the review.
    index: usize,
    /// It is a mistake for which no reason is given.
    is_brief: bool,
    lines: Vec<String>,
}

fn moves_with_comments(out: &mut Speech, reviewed: &Reviewed, to_practise: &[usize]) {
    let remarks = remarks(reviewed, to_practise);
    for run in remarks.chunk_by(|one, next| one.is_brief && next.is_brief) {
        match run {
            [.., last] if run.len() > MOST_BRIEF_REMARKS => {
                let numbers = words::list(run.iter().map(|remark| remark.index + 1), "and");
                let standing = reviewed.review.standing(last.index, &reviewed.players());
                let mover = |remark: &Remark| reviewed.review.steps[remark.index].seat;
                let who = match run.iter().all(|remark| mover(remark) == mover(last)) {
                    true => reviewed.players().object_in_prose(mover(last)),
                    false => "both players".to_owned(),
                };
                say!(
                    out,
                    "Moves {numbers} were mistakes by {who}. After move {}: {standing}.",
                    last.index + 1
                );
            }
            _ => out.lines(run.iter().flat_map(|remark| &remark.lines)),
        }
    }
}

fn remarks(reviewed: &Reviewed, to_practise: &[usize]) -> Vec<Remark> {
    let Reviewed { replay, review, .. } = reviewed;
    let players = reviewed.players();
    let mut remarks = Vec::new();
    let mut before = String::new();
    let mut themes_told = Vec::new();
    for (index, step) in review.steps.iter().enumerate() {
        let standing = format!("{}.", review.standing(index, &players));
        let news = (standing != before).then_some(standing.as_str());
        // A losing move that was too hard to see gives way to the oversight that ended the round.
        let is_losing_move = review.losing_move == Some(index)
            && (review.deciding_oversight().is_none()
                || review.deciding_mistake(Some(step.seat)) == Some(index));
        // The reasons for an opponent's mistakes, or the same reason again, would bury those that matter.
        let is_own = reviewed.you.is_none_or(|you| you == step.seat);
        let gets_reason = is_losing_move
            || to_practise.contains(&index)
            || is_own && step.theme().is_none_or(|theme| !themes_told.contains(&theme));
        themes_told.extend(step.theme().filter(|_| gets_reason));
        let remedy = step.remedy(replay.summary.terms.game).filter(|_| !gets_reason);
        let notes = match &remedy {
            Some(remedy) => [Some("That was a mistake."), Some(remedy.as_str()), news],
            None => [is_losing_move.then_some("This was the losing move."), news, step.comment.as_deref()],
        };
        let notes: String = notes.into_iter().flatten().flat_map(|note| [" ", note]).collect();
        // Sixty moves with nothing to say of them would bury the few that matter.
        if notes.is_empty() {
            continue;
        }
        let name = players.subject(step.seat);
        let mut lines = vec![format!("Move {}: {name} played {}.{notes}", index + 1, step.played)];
        // A line for every small mistake would bury the review. One that has no reason needs it most.
        let is_told = |it: &&Explanation| {
            gets_reason && !it.line.is_empty() && (to_practise.contains(&index) || it.theme.is_none())
        };
        if let Some(explanation) = step.explanation.as_ref().filter(is_told) {
            let line: Vec<_> = explanation.line.iter().take(LONGEST_LINE).map(Move::to_string).collect();
            let rest = if explanation.line.len() > LONGEST_LINE { ", and so on" } else { "" };
            let label = replay.summary.terms.game.move_label();
            lines.push(match &line[..] {
                [reply] if step.overlooked.is_some() => {
                    format!(
                        "The winning move for {} is then {label}{reply}.",
                        players.object_in_prose(step.seat.other())
                    )
                }
                _ => format!("From there, best play by both sides is {label}{}{rest}.", line.join(", ")),
            });
        }
        remarks.push(Remark { index, is_brief: remedy.is_some(), lines });
        before = standing;
    }
    remarks
}
