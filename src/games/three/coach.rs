//! What can be said to a learner of Three of a Kind. No solver knows the game, so no move is proven wrong.

use super::{Action, Move, Source, View};
use crate::games::coach::{CauseOfLoss, Clue, Coach, Diagnosis, Mistake, Names};
use crate::games::{PlayerNames, Seat};

impl Coach for View {
    fn diagnose(&self, _mistake: &Mistake<'_, Move>) -> Option<Diagnosis> {
        None
    }

    fn clue(&self, right: Move) -> Clue {
        let text = match right {
            Move::Discard(_) => "Which cards can still make three for you? Which might your opponent need?",
            Move::Draw(_) => "Does the revealed card match a card in your hand?",
        };
        Clue { text: text.to_owned(), highlights: Vec::new() }
    }

    fn name_move(&self, play: Move) -> Option<String> {
        Some(match play {
            Move::Discard(place) => {
                format!("discard the {}", self.hand(self.viewer?)?[usize::from(place)]?.name())
            }
            Move::Draw(Source::Revealed) => format!("take the {}", self.revealed()?.name()),
            Move::Draw(Source::Hidden) => "draw a hidden card".to_owned(),
        })
    }

    fn cause_of_loss(&self, loser: Seat, players: &PlayerNames) -> Option<CauseOfLoss> {
        let &Action::Drew { seat, source: Source::Revealed, card: Some(taken) } = self.log.last()? else {
            return None;
        };
        let was_thrown = self.log.iter().any(
            |action| matches!(*action, Action::Discarded { seat, card, .. } if seat == loser && card == taken),
        );
        let Names { subject, opponent, .. } = Names::of(loser, players);
        (was_thrown && seat != loser && self.winning_rank().is_some()).then(|| CauseOfLoss {
            lesson: "feeding",
            reason: format!("{subject} threw away the {}, and {opponent} took it to win.", taken.name()),
        })
    }
}
