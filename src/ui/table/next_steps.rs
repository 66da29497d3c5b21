//! What a player can do once the match is over. The same list gives the keys and the rows of the dialog.

use std::time::{Duration, Instant};

use super::TablePage;
use super::keys::Action;
use super::menu::Choice;
use super::options::LookBack;
use crate::protocol::{OfferKind, Suggestion, SuggestionKind, TournamentFormat};
use crate::ui::prelude::*;
use crate::ui::widgets::Selection;

/// The zone of the dialog's rows. The board has zone 0.
pub(super) const ZONE: u8 = 1;

/// An Enter this soon after the end of the match was meant for the board.
const LAST_MOVE: Duration = Duration::from_secs(1);

/// One row of the dialog.
pub(super) struct NextStep {
    /// Its key, with a word or two for a narrow window's footer.
    pub(super) help: KeyHelp,
    pub(super) text: String,
    pub(super) action: Action,
}

impl NextStep {
    fn new(
        key: char,
        cap: &'static str,
        label: &'static str,
        text: impl Into<String>,
        action: Action,
    ) -> Self {
        Self { help: *KeyHelp::new(key.into(), cap, label).essential(), text: text.into(), action }
    }

    fn taking(suggestion: &Suggestion) -> Self {
        let level = format!("Play level {}", suggestion.terms.game.level_number(suggestion.level));
        let (label, text) = match suggestion.kind {
            SuggestionKind::NextLevel => ("next level", level),
            SuggestionKind::LevelBelow => ("easier", level),
            SuggestionKind::OtherSeat => ("swap sides", "Swap who starts".to_owned()),
            SuggestionKind::UsualBoard => ("bigger board", "Use a bigger board".to_owned()),
        };
        Self::new('p', "P", label, text, Action::TakeSuggestion)
    }

    /// It answers "Play again? Y/N".
    pub(super) fn is_yes_or_no(&self) -> bool {
        matches!(self.help.cap, "Y" | "N")
    }
}

/// Which row of the dialog Enter takes.
pub(super) struct NextStepCursor {
    pub(super) selection: Selection,
    shown_since: Instant,
}

impl NextStepCursor {
    pub(super) fn new(now: Instant) -> Self {
        Self { selection: Selection::new(ZONE), shown_since: now }
    }

    pub(super) fn takes_enter(&self, now: Instant) -> bool {
        now >= self.shown_since + LAST_MOVE
    }
}

impl TablePage {
    pub(super) fn next_steps(&self, world: &World) -> Vec<NextStep> {
        let state = &self.state;
        let tournament = state.terms.tournament;
        let mut steps = Vec::new();
        if state.can_ask_for_rematch() {
            steps.push(NextStep::new(
                'y',
                "Y",
                "again",
                "Yes",
                Action::Choose(Choice::Offer(OfferKind::Rematch)),
            ));
        } else if state.has_offered(OfferKind::Rematch) && state.absent_seats().is_empty() {
            // It keeps the row of "Yes", so that a second tap or Enter does not leave the table.
            steps.push(NextStep::new('y', "Y", "offered", "Offered", Action::AwaitRematch));
        }
        if state.is_seated() {
            let (label, text) = match tournament {
                Some(_) => ("standings", "See the standings"),
                None if state.can_ask_for_rematch() => ("lobby", "No, to the lobby"),
                None => ("lobby", "Go to the lobby"),
            };
            steps.push(NextStep::new('n', "N", label, text, Action::Choose(Choice::Lobby)));
        }
        let arena = world.tournament(tournament).filter(|card| card.plan.format == TournamentFormat::Arena);
        if let Some(card) = arena.filter(|_| state.is_seated()) {
            steps.push(NextStep::new(
                'p',
                "P",
                "pause",
                "Take a break",
                Action::Choose(Choice::Pause(card.code)),
            ));
        }
        steps.extend(self.suggestion.as_deref().map(NextStep::taking));
        if let Some(look_back) = state.look_back() {
            let (label, text) = match look_back {
                LookBack::Review => ("review", "Review the match"),
                LookBack::Replay => ("replay", "Watch it again"),
            };
            steps.push(NextStep::new('v', "V", label, text, Action::LookBack(look_back)));
        }
        if self.lesson.is_some() {
            steps.push(NextStep::new('l', "L", "lesson", "Take the lesson", Action::TakeLesson));
        }
        if let Some(theme) = self.loss_cause.as_ref().and_then(|cause| cause.theme()) {
            steps.push(NextStep::new('d', "D", "practise", "Practise this", Action::Drill(theme)));
        }
        steps
    }

    /// Puts the cursor on the suggested match, which is then the obvious thing to do.
    pub(super) fn point_at_suggestion(&mut self, world: &World) {
        let row =
            self.next_steps(world).iter().position(|step| matches!(step.action, Action::TakeSuggestion));
        self.next_step.selection.index = row.unwrap_or(0);
    }
}
