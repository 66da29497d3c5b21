//! The computer's levels, and which to try next.

use super::Speech;
use crate::protocol::{Ladder, LadderRow, LevelRecord, Suggestion, SuggestionKind, words};

pub(super) fn levels(out: &mut Speech, ladder: &Ladder) {
    let game = ladder.game;
    say!(out, "The computer has {} levels in {}, weakest first:", game.ladder().len(), game.title());
    for LadderRow { number, rung, beaten, record } in ladder.rows() {
        let beaten = if beaten { " Beaten." } else { "" };
        let played = (record != LevelRecord::default())
            .then(|| format!(" You: {}.", super::records::level_record(record)));
        say!(
            out,
            "Level {number}, {}, rated {}. {}{beaten}{}",
            rung.level,
            rung.rating,
            rung.habit,
            played.unwrap_or_default()
        );
    }
    let next = ladder.beaten.next(game);
    say!(out, "To play {}, type: play {game} --level {}", words::level(game, next), game.level_number(next));
}

pub(super) fn suggestion(out: &mut Speech, suggestion: &Suggestion) {
    let game = suggestion.terms.game;
    let level = suggestion.level;
    out.line(&suggestion.reason);
    if suggestion.kind == SuggestionKind::OtherSeat {
        say!(out, "To swap who starts, type: {}", suggestion.command());
    } else {
        say!(
            out,
            "Try {}? {} Type: {}",
            words::level(game, level),
            game.rung(level).habit,
            suggestion.command()
        );
    }
}
