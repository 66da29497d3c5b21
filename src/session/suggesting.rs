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
        let ((you, level), game) = (state.against_computer()?, state.terms.game);
        let winner = state.outcome.as_ref().filter(|outcome| outcome.counted)?.winner;
        let lost = winner == Some(you.other());
        let is_streak =
            std::mem::replace(&mut self.losing_to, lost.then_some((game, level))) == Some((game, level));
        self.losses = if is_streak && lost { self.losses.saturating_add(1) } else { lost.into() };

        let (number, starts) = (game.level_number(level), you == Seat::FIRST);
        let same_seat = (!starts && !game.tosses_by_default()).then_some(First::Them);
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
                let terms = Terms { size: game.default_size(), ..state.terms };
                return Some(Suggestion {
                    terms,
                    ..suggest(SuggestionKind::UsualBoard, reason, level, same_seat)
                });
            }
            let help =
                if state.hinted { " with help, which is on your record but not the leaderboard" } else { "" };
            let reason = format!("You beat {}{help}.", words::level(game, level));
            return Some(suggest(SuggestionKind::NextLevel, reason, game.level(number + 1)?, same_seat));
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
