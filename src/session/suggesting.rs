//! Suggests the next match to somebody who is playing the computer.

use crate::games::{GameKind, Level, Seat};
use crate::learning::{Learner, Lesson};
use crate::protocol::{
    First, Suggestion, SuggestionKind, TableState, Terms, only_practice, unwinnable, words,
};

/// After this many losses in a row to one level, the one below is offered.
const LOSSES: u8 = 3;

/// The lesson for a player who has just lost to the computer. Another level's is offered only until it is done.
pub(super) fn lesson_after(state: &TableState, learner: &Learner) -> Option<&'static Lesson> {
    let (you, level) = state.against_computer()?;
    state.outcome.as_ref().filter(|outcome| outcome.counted && outcome.winner == Some(you.other()))?;
    learner
        .lesson_against(state.terms.game, level)
        .filter(|lesson| lesson.beats == level || !learner.has_done(lesson))
}

/// Counts this session's losses in a row to one level.
#[derive(Default)]
pub(super) struct Suggester {
    losing_to: Option<(GameKind, Level)>,
    losses: u8,
}

impl Suggester {
    /// Takes note of a match that has just ended.
    pub(super) fn after(&mut self, state: &TableState) -> Option<Suggestion> {
        let (you, level) = state.against_computer()?;
        let game = state.terms.game;
        let winner = state.outcome.as_ref().filter(|outcome| outcome.counted)?.winner;
        let lost = winner == Some(you.other());
        let is_streak =
            std::mem::replace(&mut self.losing_to, lost.then_some((game, level))) == Some((game, level));
        self.losses = if is_streak && lost { self.losses.saturating_add(1) } else { lost.into() };

        let number = game.level_number(level);
        let starts = you == Seat::FIRST;
        // Going second is kept only where it was a choice, and neither a toss nor the better seat.
        let chose_second = !starts && !game.tosses_by_default() && state.terms.winning_seat().is_none();
        let same_seat = chose_second.then_some(First::Them);
        let suggest = |kind, reason, level, first| Suggestion {
            after: state.id,
            kind,
            reason,
            terms: state.terms,
            level,
            first,
        };
        if winner == Some(you) {
            if let Some(reason) = only_practice(&state.terms) {
                let terms = Terms { size: game.size_against(level, game.default_size()), ..state.terms };
                return Some(Suggestion {
                    terms,
                    ..suggest(SuggestionKind::UsualBoard, reason, level, same_seat)
                });
            }
            let help =
                if state.hinted { " with help, which is on your record but not the leaderboard" } else { "" };
            let reason = format!("You beat {}{help}.", words::level(game, level));
            let next = game.level(number + 1)?;
            let terms = Terms { size: game.size_against(next, state.terms.size), ..state.terms };
            let reason = match terms.size.filter(|_| terms != state.terms) {
                Some(size) => format!("{reason} From here on, play on {size}, where skill counts for more."),
                None => reason,
            };
            return Some(Suggestion { terms, ..suggest(SuggestionKind::NextLevel, reason, next, same_seat) });
        }
        if let Some((reason, true)) = unwinnable(&state.terms, level, starts) {
            return Some(suggest(
                SuggestionKind::OtherSeat,
                reason,
                level,
                Some(if starts { First::Them } else { First::Me }),
            ));
        }
        let below = game.level(number - 1).filter(|_| self.losses >= LOSSES)?;
        let reason = format!("That is {} losses in a row to {}.", self.losses, words::level(game, level));
        Some(suggest(SuggestionKind::LevelBelow, reason, below, same_seat))
    }
}
