//! What the lines under the board say at a table: whose turn it is, and whatever else must be said.

use std::time::{Duration, Instant};

use super::clock::to_next_second;
use super::{Message, Phase, TablePage, match_over, toss};
use crate::games::Seat;
use crate::protocol::{
    Cause, DeadlineKind, Decision, LossCause, OfferKind, Rating, TableState, caveat, words,
};
use crate::ui::boards::Scene;
use crate::ui::prelude::*;

const MINUTE: Duration = Duration::from_secs(60);
/// A claim that is further off than this is not worth counting down while the opponent is here.
const NEAR_CLAIM: Duration = Duration::from_secs(24 * 60 * 60);
/// The last of the time for a first move.
const LAST_CALL: Duration = Duration::from_secs(15);

pub(super) struct Narrator<'a> {
    pub(super) page: &'a TablePage,
    pub(super) scene: &'a Scene<'a>,
    pub(super) look: Look,
    /// The columns that a line may take.
    pub(super) width: u16,
    pub(super) way_to_board: &'static str,
}

impl Narrator<'_> {
    pub(super) fn headline(&self) -> Span<'static> {
        let Self { page, scene, look, .. } = *self;
        let state = page.shown();
        let dots = look.trailing_dots();
        let (emoji, text, style) = match (page.phase(), state.turn()) {
            (Phase::Calling { .. } | Phase::Tossing, _) => return Span::default(),
            (Phase::Covered, _) => {
                let name = state.you.map_or("", |seat| state.name_of(seat));
                ("🙈", format!("Pass the keyboard to {name}"), look.strong)
            }
            (Phase::Playing, Some(seat)) if state.yours.contains(&seat) => {
                let prompt = if page.chat.focused {
                    Some(self.way_to_board.to_owned())
                } else {
                    page.board().prompt(page.board_input.cursor())
                };
                let prompt = prompt.map_or(String::new(), |it| format!(": {it}"));
                let mut text = format!("Your turn, {}{prompt}", state.name_of(seat));
                if text.columns() + 3 > self.width {
                    text = format!("Your turn{prompt}");
                }
                ("⚡", text, scene.hue(seat).ink.bold())
            }
            (Phase::Playing, Some(seat)) if state.computer_to_move() => {
                ("☕", format!("{} is thinking{dots}", state.name_of(seat)), look.muted)
            }
            (Phase::Playing, Some(seat)) if state.is_seated() => {
                ("☕", format!("Waiting for {}{dots}", state.name_of(seat)), look.muted)
            }
            (Phase::Playing, Some(seat)) => {
                ("👀", format!("{} to move", state.name_of(seat)), scene.hue(seat).ink)
            }
            (Phase::Playing, None) | (Phase::RoundOver | Phase::MatchOver, _) => {
                // In a match of one round, the dialog says how it ended.
                let ending = state.view.ending(scene.cast).filter(|_| state.terms.to > 1);
                let winner = state.view.status().winner();
                let result = Some(Decision::of(winner));
                let text = ending.map(|text| match_over::with_emoji(text, result, &state.yours, look));
                let style = winner.map_or(look.strong, |seat| scene.hue(seat).ink.bold());
                return Span::styled(text.unwrap_or_default(), style);
            }
        };
        Span::styled(if look.emoji { format!("{emoji} {text}") } else { text }, style)
    }

    /// The one most pressing thing. `chat_shows` is whether the chat has a panel.
    pub(super) fn detail(&self, chat_shows: bool, ui: &mut Ui) -> Option<Span<'static>> {
        let page = self.page;
        let look = self.look;
        let shows_overlay = page.shows_overlay && page.phase() == Phase::Playing;
        let overheard = || {
            let line = page.chat.unread().filter(|_| !chat_shows)?;
            Some(Span::raw(ellipsize(format!("{}: {}", line.from, line.text), self.width, look).to_string()))
        };
        self.answer()
            .or_else(|| Some(Span::styled(offer(&page.state)?, look.notable)))
            .or_else(|| Some(Span::styled(claim(&page.state, ui)?, look.gold.ink)))
            .or_else(|| Some(Span::styled(self.deadline(ui)?, look.gold.ink)))
            .or_else(|| Some(Span::styled(self.next_round(ui)?, look.gold.ink)))
            .or_else(overheard)
            .or_else(|| {
                shows_overlay
                    .then(|| Span::styled(page.board().overlay_summary(&page.state.cast()), look.accent))
            })
            .or_else(|| Some(Span::styled(self.goal()?, look.gold.ink)))
            .or_else(|| Some(Span::styled(self.commentary(&ui.world())?, look.muted)))
    }

    /// To something that the player has just done.
    fn answer(&self) -> Option<Span<'static>> {
        let look = self.look;
        Some(match (&self.page.message, &self.page.hint) {
            (Some(Message::Complaint { text, .. }), _) => Span::styled(text.clone(), look.bad),
            (Some(Message::AwaitingHint), _) => {
                Span::styled(format!("Looking for a good move{}", look.trailing_dots()), look.muted)
            }
            (None, Some(hint)) if !self.scene.covered => {
                // A move of one letter is a key, and is shown as the board shows it.
                let play = hint.play.to_string();
                let play = if play.len() == 1 { play.to_uppercase() } else { play };
                Span::styled(format!("Hint: {play} {}.", hint.why), look.gold.ink)
            }
            (None, _) if self.page.state.cause == Cause::TakenBack => {
                Span::styled("The turn is taken back.", look.muted)
            }
            (None, _) => return None,
        })
    }

    /// What the seat to move must do by when. At first, how the game is won matters more to a newcomer.
    fn deadline(&self, ui: &mut Ui) -> Option<String> {
        let state = &*self.page.state;
        let (seat, deadline) = state.turn().zip(state.deadline)?;
        let (left, when) = countdown(deadline.at, ui);
        let name = state.name_of(seat);
        Some(match (deadline.kind, state.yours.contains(&seat)) {
            (DeadlineKind::FirstMove, is_yours)
                if let Some(goal) = self.goal().filter(|_| left > LAST_CALL) =>
            {
                let both = format!("{goal} Move within {when}.");
                return (is_yours && both.columns() <= self.width).then_some(both);
            }
            (DeadlineKind::FirstMove, true) => words::first_move_due(&when, &state.terms),
            (DeadlineKind::FirstMove, false) => format!("{name} has {when} to make a first move."),
            (DeadlineKind::Move, _) if self.page.chat.unread().is_some() || self.goal().is_some() => {
                return None;
            }
            (DeadlineKind::Move, true) => format!("You have {when} for this move."),
            (DeadlineKind::Move, false) => format!("{name} has {when} for this move."),
            (DeadlineKind::Return, _) => format!("The server restarted. The clock waits {when} for {name}."),
        })
    }

    /// For somebody new to the game, until they have moved.
    fn goal(&self) -> Option<&'static str> {
        let page = self.page;
        let state = self.page.shown();
        let is_wanted = page.is_first_match && state.round == 1 && page.phase() == Phase::Playing;
        let has_moved = || state.view.history().iter().any(|(seat, _)| state.yours.contains(seat));
        (is_wanted && state.is_seated() && !has_moved()).then(|| state.view.goal())
    }

    fn commentary(&self, world: &World) -> Option<String> {
        let page = self.page;
        let state = self.page.shown();
        match (page.phase(), &page.held) {
            (Phase::RoundOver, Some(held)) if held.until.is_some() => {
                Some(format!("Round {} starts in a moment.", page.state.round))
            }
            (Phase::RoundOver, Some(_)) => Some(format!("Press Enter for round {}.", page.state.round)),
            (Phase::Covered, _) => Some("Press Enter when nobody else is looking.".to_owned()),
            (Phase::Playing, _) => {
                let told = page.board().narrate(self.scene.cast, self.look, self.width < 60);
                let tossed = || Some(toss::result(state.toss?, state)? + ".");
                told.or_else(|| self.caveat()).or_else(|| self.way_back(world)).or_else(tossed)
            }
            (Phase::MatchOver, _) => {
                // The whole reason needs the board as it was, which the review shows.
                let lesson = || {
                    let title = &page.lesson?.title;
                    Some(match page.loss_cause.as_deref() {
                        Some(LossCause { mistake: Some((_, number)), .. }) => {
                            format!("Move {number} was a mistake. This lesson will help: {title}.")
                        }
                        Some(cause) => cause.sentence(),
                        None => format!("This lesson will help: {title}."),
                    })
                };
                let unrated = || Some(words::why_unrated(&state.terms, state.outcome.as_ref()?)?.to_owned());
                let suggestion = || page.suggestion.as_ref().map(|it| it.reason.clone());
                let provisional = || {
                    let changes = &state.outcome.as_ref()?.ratings;
                    changes
                        .iter()
                        .any(|it| it.after.provisional)
                        .then(|| Rating::QUESTION_MARK_NOTE.to_owned())
                };
                self.next_match(world)
                    .or_else(suggestion)
                    .or_else(lesson)
                    .or_else(unrated)
                    .or_else(provisional)
            }
            _ => None,
        }
    }

    /// Counts down the break between two rounds of a Swiss.
    fn next_round(&self, ui: &mut Ui) -> Option<String> {
        let world = ui.world();
        let card = world.tournament(self.page.state.terms.tournament)?;
        let (_, when) = countdown(ui.now + words::until(card.next_round?), ui);
        Some(format!("Round {} starts in {when}.", card.rounds?.current + 1))
    }

    /// A live tournament does not wait for somebody who reviews their match.
    fn next_match(&self, world: &World) -> Option<String> {
        let state = &self.page.state;
        let card = world.tournament(state.terms.tournament).filter(|_| state.is_seated())?;
        (card.plan.is_live() && !card.status.is_over()).then(|| match card.rounds {
            Some(rounds) if rounds.is_last() => {
                format!("The tournament ends when round {} is over.", rounds.total)
            }
            _ => "If you have another match, it opens by itself.".to_owned(),
        })
    }

    /// Until the player has moved.
    fn caveat(&self) -> Option<String> {
        let state = &self.page.state;
        let (you, level) =
            state.against_computer().filter(|_| state.round == 1 && state.view.move_count() < 2)?;
        Some(caveat(&state.terms, level, you == Seat::FIRST)?.0)
    }

    /// Tells a guest how to come back, at the start of a match.
    fn way_back(&self, world: &World) -> Option<String> {
        let state = &self.page.state;
        let is_early = state.is_seated() && state.round == 1 && state.view.move_count() < 4;
        let pass = world.shown_pass().filter(|_| is_early)?;
        let line = pass.way_back(&world.welcome.address);
        let forms = [format!("To come back: {line} (Ctrl-P hides)"), format!("To come back: {line}")];
        let fitting = forms.into_iter().find(|form| form.columns() <= self.width);
        Some(fitting.unwrap_or_else(|| format!("Your pass: {pass}")))
    }
}

fn offer(state: &TableState) -> Option<String> {
    let kind = state.offer_in_play()?;
    let news = kind.sentence(state.name_of(*state.offering(kind).first()?));
    Some(match (state.has_offered(kind), kind) {
        (true, OfferKind::Undo) => "You have asked to take back a turn.".to_owned(),
        (true, _) => format!("You have offered {}.", kind.noun()),
        (false, _) if state.is_seated() => format!("{news}. Accept? Y/N"),
        (false, _) => format!("{news}."),
    })
}

/// The time until `at`, and that in words. It asks for the frame in which they change.
fn countdown(at: Instant, ui: &mut Ui) -> (Duration, String) {
    let left = at.saturating_duration_since(ui.now);
    if !left.is_zero() {
        ui.wake_at(ui.now + if left <= 61 * MINUTE { to_next_second(left) } else { MINUTE });
    }
    (left, if left < 60 * MINUTE { words::clock(left) } else { words::duration(left) })
}

/// The countdown to when the win can be claimed.
fn claim(state: &TableState, ui: &mut Ui) -> Option<String> {
    let (seat, from) = state.claim.filter(|_| state.is_seated() && state.outcome.is_none())?;
    let is_absent = state.absent_seats().contains(&seat);
    if from > ui.now + NEAR_CLAIM && !is_absent {
        return None;
    }
    let (left, when) = countdown(from, ui);
    let why = format!(
        "{} {}.",
        state.name_of(seat),
        if is_absent { "is not at this table" } else { "has not moved" }
    );
    let risk = if state.would_claim_win() {
        "your opponent can claim the win"
    } else {
        "the others can play on without you"
    };
    let effect = words::claim_effect(state);
    Some(match (state.yours.contains(&seat), left.is_zero()) {
        (true, true) => format!("Move now, or {risk}."),
        (true, false) => format!("Move within {when}, or {risk}."),
        (false, true) => format!("{why} Press W to {effect}."),
        (false, false) => format!("{why} You can {effect} in {when}."),
    })
}
