//! Suggests the next match to somebody who is playing the computer.

use crate::games::{GameKind, Level, Seat};
use crate::protocol::{
    First, Suggestion, SuggestionKind, TableState, Terms, only_practice, unwinnable, words,
};

/// After this many losses in a row to one level, the one below is offered.
const LOSSES: u8 = 3;

/// Counts this session's losses in a row to one level.
#[derive(Default)]
pub(crate) struct Suggester {
    losing_to: Option<(GameKind, Level)>,
    losses: u8,
}

impl Suggester {
    /// Takes note of a match that has just ended, and suggests the next if it was against the computer.
    pub(crate) fn after(&mut self, state: &TableState) -> Option<Suggestion> {
        let (you, level) = state.against_computer()?;
        let winner = state.outcome.as_ref().filter(|outcome| outcome.counted)?.winner;
        let ended = EndedMatch { state, level, you_started: you == Seat::FIRST };
        self.count_losses((state.terms.game, level), winner == Some(you.other()));
        if winner == Some(you) {
            ended.on_the_usual_board().or_else(|| ended.against_the_next_level())
        } else {
            ended.in_the_other_seat().or_else(|| ended.against_the_level_below(self.losses))
        }
    }

    fn count_losses(&mut self, opponent: (GameKind, Level), has_lost: bool) {
        let earlier_losses = if self.losing_to == Some(opponent) { self.losses } else { 0 };
        self.losses = if has_lost { earlier_losses.saturating_add(1) } else { 0 };
        self.losing_to = has_lost.then_some(opponent);
    }
}

/// A match against the computer that has just ended. Its methods are the suggestions that can follow it.
struct EndedMatch<'a> {
    state: &'a TableState,
    level: Level,
    you_started: bool,
}

impl EndedMatch<'_> {
    /// A suggestion to play the same match again, for the caller to alter.
    fn again(&self, kind: SuggestionKind, reason: String) -> Suggestion {
        let terms = self.state.terms;
        // Going second is kept only where it was a choice, and neither a toss nor the better seat.
        let chose_second =
            !self.you_started && !terms.game.tosses_by_default() && terms.winning_seat().is_none();
        let first = chose_second.then_some(First::Them);
        Suggestion { after: self.state.id, kind, reason, terms, level: self.level, first }
    }

    fn on_the_usual_board(&self) -> Option<Suggestion> {
        let played = self.state.terms;
        let reason = only_practice(&played)?;
        let size = played.game.size_against(self.level, played.game.default_size());
        Some(Suggestion { terms: Terms { size, ..played }, ..self.again(SuggestionKind::UsualBoard, reason) })
    }

    fn against_the_next_level(&self) -> Option<Suggestion> {
        let played = self.state.terms;
        let game = played.game;
        let level = game.level(game.level_number(self.level) + 1)?;
        let terms = Terms { size: game.size_against(level, played.size), ..played };
        let help = if self.state.hinted { " with help, so it is not marked as beaten" } else { "" };
        let mut reason = format!("You beat {}{help}.", words::level(game, self.level));
        if let Some(size) = terms.size.filter(|_| terms != played) {
            reason += &format!(" The next levels play on {size}, where skill matters more.");
        }
        Some(Suggestion { terms, level, ..self.again(SuggestionKind::NextLevel, reason) })
    }

    fn in_the_other_seat(&self) -> Option<Suggestion> {
        let (reason, other_seat_can_win) = unwinnable(&self.state.terms, self.level, self.you_started)?;
        let first = Some(if self.you_started { First::Them } else { First::Me });
        other_seat_can_win.then(|| Suggestion { first, ..self.again(SuggestionKind::OtherSeat, reason) })
    }

    fn against_the_level_below(&self, losses: u8) -> Option<Suggestion> {
        let game = self.state.terms.game;
        let level = game.level(game.level_number(self.level) - 1).filter(|_| losses >= LOSSES)?;
        let reason = format!(
            "You have lost {losses} times in a row to {}. Try an easier level first.",
            words::level(game, self.level)
        );
        Some(Suggestion { level, ..self.again(SuggestionKind::LevelBelow, reason) })
    }
}
