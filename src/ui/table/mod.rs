//! The table: a board with its seats, moves, chat and dialogs. It names no game.

mod chat;
pub(super) mod clock;
pub(super) mod header;
mod keys;
pub(super) mod layout;
mod match_over;
mod menu;
pub(super) mod moves;
mod narrator;
mod next_steps;
mod options;
pub(super) mod preview;
pub(super) mod seats;
pub(super) mod status;
mod stray_typing;
#[cfg(test)]
pub(super) mod tests;
mod toss;
pub(super) mod turn_marker;
mod view;

use std::sync::Arc;
use std::time::{Duration, Instant};

use self::chat::TableChat;
use self::next_steps::NextStepCursor;
use self::stray_typing::StrayTyping;
use self::toss::Thrown;
use self::turn_marker::TurnPassed;
use super::boards::{self, Board, BoardInput};
use super::page::PageAction;
use super::prelude::*;
use super::widgets::{ChatBox, Dialog};
use crate::games::{self, GameKind, Seat};
use crate::learning::Lesson;
use crate::protocol::{
    Answer, Cause, Command, DeadlineKind, Event, LossCause, Outcome, ROUND_PAUSE, Reason, Room, SeatState,
    Suggestion, TableCommand, TableState, Toss,
};

/// After waiting this long, a player may be looking at another window.
const LONG_WAIT: Duration = Duration::from_secs(10);
/// How long a wrong key's message stays.
const COMPLAINT_TIME: Duration = Duration::from_secs(4);

pub(crate) struct TablePage {
    state: Arc<TableState>,
    held: Option<Held>,
    /// A coin that is in the air or has just landed.
    thrown: Option<Thrown>,
    /// In hot seat, the seat whose player has said that the others are not looking.
    uncovered: Option<Seat>,
    board_input: BoardInput,
    stray_typing: StrayTyping,
    hint: Option<games::Hint>,
    /// The match to try now that this one is over.
    suggestion: Option<Box<Suggestion>>,
    /// The lesson that is offered after a loss, and the mistake that it is about.
    lesson: Option<&'static Lesson>,
    loss_cause: Option<Arc<LossCause>>,
    shows_overlay: bool,
    next_step: NextStepCursor,
    message: Option<Message>,
    dialog: Option<Dialog<menu::Choice>>,
    chat: TableChat,
    /// The player is new to this game, and is told how it is won.
    is_first_match: bool,
    moved: Option<Instant>,
    passed: Option<TurnPassed>,
    waiting_since: Instant,
}

/// The end of a round, kept on the screen although the next has begun.
struct Held {
    state: Arc<TableState>,
    until: Option<Instant>,
}

enum Message {
    Complaint { text: String, until: Instant },
    AwaitingHint,
}

impl Message {
    fn until(&self) -> Option<Instant> {
        match self {
            Self::Complaint { until, .. } => Some(*until),
            Self::AwaitingHint => None,
        }
    }
}

/// What the table is about at this moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Phase {
    Calling { caller: Seat },
    Tossing,
    Covered,
    Playing,
    RoundOver,
    MatchOver,
}

impl TablePage {
    pub(crate) fn new(state: Arc<TableState>, cx: &mut Context) -> Self {
        Self {
            thrown: thrown(&state, cx.now),
            is_first_match: cx.world.is_new_to(state.terms.game),
            state,
            held: None,
            uncovered: None,
            board_input: BoardInput::default(),
            stray_typing: StrayTyping::default(),
            hint: None,
            suggestion: None,
            lesson: None,
            loss_cause: None,
            shows_overlay: false,
            next_step: NextStepCursor::new(cx.now),
            message: None,
            dialog: None,
            chat: TableChat::new(cx.world),
            moved: None,
            passed: None,
            waiting_since: cx.now,
        }
    }

    fn shown(&self) -> &TableState {
        self.held.as_ref().map_or(&self.state, |held| &held.state)
    }

    fn board(&self) -> &dyn Board {
        boards::of(&self.shown().view)
    }

    /// There is somebody to talk to, or somebody has talked.
    fn has_company(&self) -> bool {
        !self.state.solo || !self.state.is_seated() || self.state.spectator_count > 0 || !self.chat.is_empty()
    }

    fn phase(&self) -> Phase {
        let state = self.shown();
        let shares_secrets = state.terms.game.has_secrets() && state.yours.len() > 1;
        match (state.toss, self.thrown) {
            _ if state.outcome.is_some() => Phase::MatchOver,
            _ if state.view.status().is_over() => Phase::RoundOver,
            (Some(Toss::Calling { caller }), _) => Phase::Calling { caller },
            (_, Some(_)) => Phase::Tossing,
            _ if shares_secrets && self.uncovered != state.you => Phase::Covered,
            _ => Phase::Playing,
        }
    }

    fn follow(&mut self, next: &Arc<TableState>, cx: &mut Context) {
        let last = std::mem::replace(&mut self.state, Arc::clone(next));
        let new_round = next.cause == Cause::NewRound || next.round != last.round;
        let ended = next.outcome.is_some() && last.outcome.is_none();
        if new_round {
            let hurried = next.terms.clock.is_some() || !self.state.is_seated();
            let until = hurried.then(|| cx.now + ROUND_PAUSE);
            self.held = last.view.status().is_over().then(|| Held { state: Arc::clone(&last), until });
            self.moved = self.moved.filter(|_| self.held.is_some());
            self.board_input = BoardInput::default();
            self.uncovered = None;
        } else if next.cause == Cause::Move && self.held.is_none() {
            self.moved = Some(cx.now);
        } else if next.cause == Cause::TakenBack {
            self.moved = None;
        }
        if new_round || ended || matches!(next.cause, Cause::Move | Cause::TakenBack) {
            self.hint = None;
            self.message = None;
            self.chat.mark_read();
        }
        if next.toss.is_some() && (next.toss != last.toss || new_round) {
            self.thrown = thrown(next, cx.now);
        }
        if ended {
            self.next_step = NextStepCursor::new(cx.now);
            self.held = None;
            self.thrown = None;
            self.dialog = None;
            // There is nothing to look at here, and the standings say how to end the pause that follows.
            let is_late = |it: &Outcome| {
                it.winner != next.you && matches!(it.reason, Reason::Timeout | Reason::Abandoned)
            };
            if next.outcome.as_ref().is_some_and(is_late) && next.round == 1 && next.view.move_count() < 3 {
                self.go_to_standings(cx);
            }
        }
        if next.turn() != last.turn() {
            self.passed = last.turn().map(|from| TurnPassed { from, at: cx.now });
        }

        let is_wanted = next.is_your_turn() || next.view.status().is_over() || ended;
        if last.is_your_turn() {
            self.waiting_since = cx.now;
        } else if is_wanted && last.outcome.is_none() && self.state.is_seated() {
            if cx.now.saturating_duration_since(self.waiting_since) >= LONG_WAIT {
                cx.ring();
            }
            self.waiting_since = cx.now;
        }
    }

    /// From a player's finished match in a tournament.
    fn go_to_standings(&self, cx: &mut Context) {
        if self.state.terms.tournament.is_some() && self.state.is_seated() && self.state.outcome.is_some() {
            menu::choose(menu::Choice::Lobby, &self.state, cx);
        }
    }

    fn has_the_same_players(&self, next: &TableState) -> bool {
        let was_here = |seat: &SeatState| self.state.seats.iter().any(|it| it.info.name == seat.info.name);
        next.seats.len() == self.state.seats.len() && next.seats.iter().all(was_here)
    }

    /// The talk goes on into a rematch, so that a line half typed does not turn into moves.
    fn start_afresh(&mut self, next: &Arc<TableState>, cx: &mut Context) {
        let last = std::mem::replace(self, Self::new(Arc::clone(next), cx));
        self.stray_typing = last.stray_typing;
        self.chat = last.chat;
        self.chat.mark_read();
    }

    fn next_round(&mut self, cx: &mut Context) {
        if self.held.take().is_some() {
            self.moved = None;
            if self.state.is_seated() {
                cx.send(Command::Table(TableCommand::Next));
            }
        }
    }
}

fn thrown(state: &TableState, now: Instant) -> Option<Thrown> {
    state.toss.filter(|toss| !matches!(toss, Toss::Calling { .. })).map(|toss| Thrown { toss, at: now })
}

impl Page for TablePage {
    fn keys(&self, world: &World, now: Instant) -> Vec<KeyHelp> {
        match &self.dialog {
            Some(dialog) => dialog.keys(),
            None if self.chat.focused => self.chat.input.keys(),
            None => self.keymap(world, now).into_help(),
        }
    }

    /// Its keys, and what only the menu has.
    fn actions(&self, world: &World, now: Instant) -> Vec<PageAction> {
        let mut actions = PageAction::of_keys(&self.keys(world, now));
        if self.dialog.is_none() && self.state.is_seated() {
            let in_menu = |(cap, label): (&str, &str)| {
                let letter = cap.chars().next().filter(|letter| "LARD".contains(*letter))?;
                let keys = vec![Key::Esc, Key::Char(letter)];
                Some(PageAction { name: label.to_owned(), words: "", cap: format!("Esc {cap}"), keys })
            };
            actions.extend(
                menu::menu(&self.state, self.has_company(), world, now).answers().filter_map(in_menu),
            );
        }
        actions
    }

    fn input(&mut self, input: Input, cx: &mut Context) {
        self.handle(&input, cx);
    }

    fn event(&mut self, event: &Event, cx: &mut Context) -> bool {
        match event {
            Event::State(state) if state.id == self.state.id => self.follow(state, cx),
            Event::State(state) if self.has_the_same_players(state) => self.start_afresh(state, cx),
            Event::Chat(line) if line.room != Room::Lobby => return self.chat.hear(line, cx.world),
            Event::Hint { id, move_count, hint }
                if *id == self.state.id && *move_count == self.state.view.move_count() =>
            {
                self.board_input.point_at(hint.play);
                self.hint = Some(hint.clone());
                self.message = None;
            }
            Event::LessonOffer { after, lesson, cause } if *after == self.state.id => {
                self.lesson = Some(lesson);
                self.loss_cause.clone_from(cause);
            }
            Event::Suggestion(next) if next.after == self.state.id => {
                self.suggestion = Some(next.clone());
                self.point_at_suggestion(cx.world);
            }
            Event::Tournament(it)
                if it.card.status.is_over() && Some(it.card.code) == self.state.terms.tournament =>
            {
                self.go_to_standings(cx);
            }
            _ => return false,
        }
        true
    }

    fn reply(&mut self, command: &Command, reply: Reply, cx: &mut Context) -> bool {
        self.chat.input.reply(command, reply);
        match (command, reply) {
            // The match may have moved on by itself meanwhile, which is no fault of the player's.
            (Command::Table(TableCommand::Next | TableCommand::Call(_)), _) => {}
            (Command::Table(TableCommand::Move(_)), Err(refusal)) => self.complain(&*refusal.message, cx.now),
            (_, Ok(Answer::Confirm(it)))
                if let Command::Aimed(_, TableCommand::TakeHelp(help)) = it.if_yes =>
            {
                let [yes, no] = [menu::Choice::TakeHelp(help), menu::Choice::Back];
                self.dialog = Some(Dialog::confirm(&it.question, &it.detail, yes, no));
            }
            (Command::Table(TableCommand::TakeHelp(help)), _) => {
                return self.reply(&help.command().into(), reply, cx);
            }
            (Command::Table(TableCommand::Hint), Ok(_)) => self.message = Some(Message::AwaitingHint),
            (Command::Table(TableCommand::ShowOverlay(_)), Ok(_)) => self.shows_overlay = true,
            // The state that follows says as much.
            (Command::Table(TableCommand::OfferDraw | TableCommand::Rematch | TableCommand::Undo), Ok(_)) => {
                self.message = None
            }
            _ => return false,
        }
        true
    }

    fn deadline(&self) -> Option<Instant> {
        let landing = self.thrown.map(|thrown| thrown.at + self.state.terms.toss_pause());
        let held = self.held.as_ref().and_then(|held| held.until);
        [landing, held, self.message.as_ref().and_then(Message::until)].into_iter().flatten().min()
    }

    fn tick(&mut self, cx: &mut Context) {
        let is_due = |when: Option<Instant>| when.is_some_and(|when| when <= cx.now);
        self.thrown.take_if(|thrown| is_due(Some(thrown.at + self.state.terms.toss_pause())));
        self.message.take_if(|message| is_due(message.until()));
        if is_due(self.held.as_ref().and_then(|held| held.until)) {
            self.next_round(cx);
        }
    }

    fn role(&self) -> Role {
        Role::Table(self.state.id)
    }

    fn has_clocks_in_second_row(&self, world: &World) -> bool {
        let has_clocks = self.state.terms.clock.is_some() && self.state.outcome.is_none();
        // The time for a first move is shorter, and is counted down in the bottom rows.
        let awaits_first_move = self.state.deadline.is_some_and(|it| it.kind == DeadlineKind::FirstMove);
        has_clocks && !awaits_first_move && self.dialog.is_none() && layout::folds_panels(world.window.width)
    }

    fn takes_every_key(&self) -> bool {
        self.chat.focused || self.dialog.is_some()
    }

    fn dismiss_dialog(&mut self, _cx: &mut Context) {
        self.dialog = None;
        self.board_input.cancel_typing();
    }

    fn has_text_field(&self) -> bool {
        self.chat.focused && self.dialog.is_none()
    }

    fn give_up_chat(&mut self, world: &World) -> Option<ChatBox> {
        self.chat.focused = false;
        Some(std::mem::replace(&mut self.chat.input, ChatBox::new(world)))
    }

    fn take_over_chat(&mut self, chat: ChatBox) {
        self.chat.input = chat;
        self.chat.focused = true;
    }

    fn game(&self) -> Option<GameKind> {
        Some(self.state.terms.game)
    }

    fn title(&self, _world: &World) -> Option<String> {
        Some(
            if self.state.others_await_you() { "Your turn" } else { self.state.terms.game.title() }
                .to_owned(),
        )
    }
}
