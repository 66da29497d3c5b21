//! The table: a board with its score card, moves, chat and dialogs. It names no game.

mod draw;
mod finale;
pub(super) mod header;
mod keys;
pub(super) mod layout;
mod menu;
pub(super) mod moves;
pub(super) mod score;
pub(super) mod status;
#[cfg(test)]
pub(super) mod tests;
mod toss;

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::boards::{self, Board, Cursor};
use super::kit::{Canvas, ChatLog, ChatPanel, Context, Dialog, Hint, Input, Page, Reply, World};
use crate::games::{self, GameKind, Seat};
use crate::protocol::{
    Cause, Command, Event, ROUND_PAUSE, Room, SeatState, TOSS_PAUSE, TableCommand, TableState, Toss,
};

/// After waiting this long, a player may be looking at another window.
const LONG_WAIT: Duration = Duration::from_secs(10);

pub(crate) struct TablePage {
    state: Arc<TableState>,
    held: Option<Held>,
    /// A coin that is in the air or has just landed, and when it was thrown.
    tossed: Option<(Toss, Instant)>,
    /// In hot seat, the seat whose player has said that the others are not looking.
    uncovered: Option<Seat>,
    cursor: Cursor,
    /// The last key completed a typed move.
    just_typed: bool,
    hint: Option<games::Hint>,
    message: Option<Message>,
    dialog: Option<Dialog<menu::Choice>>,
    chat: ChatPanel,
    said: ChatLog,
    chatting: bool,
    /// The last line of chat is newer than the last move.
    fresh_chat: bool,
    moved: Option<Instant>,
    /// Who was to move before the turn last passed, and when that was.
    passed: (Option<Seat>, Instant),
    waiting_since: Instant,
}

/// The end of a round, kept on the screen although the next has begun.
struct Held {
    state: Arc<TableState>,
    until: Option<Instant>,
}

enum Message {
    Complaint(String),
    AwaitingHint,
}

/// What the table is about at this moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Phase {
    Calling { caller: Seat },
    Tossing { toss: Toss, thrown: Instant },
    Covered,
    Playing,
    RoundOver,
    MatchOver,
}

impl TablePage {
    pub(crate) fn new(state: Arc<TableState>, cx: &mut Context) -> Self {
        Self {
            tossed: thrown(&state, cx.now),
            state,
            held: None,
            uncovered: None,
            cursor: Cursor::default(),
            just_typed: false,
            hint: None,
            message: None,
            dialog: None,
            chat: ChatPanel::new(cx.world),
            said: ChatLog::default(),
            chatting: false,
            fresh_chat: false,
            moved: None,
            passed: (None, cx.now),
            waiting_since: cx.now,
        }
    }

    fn shown(&self) -> &TableState {
        self.held.as_ref().map_or(&self.state, |held| &held.state)
    }

    fn board(&self) -> &dyn Board {
        boards::of(&self.shown().view)
    }

    fn is_seated(&self) -> bool {
        !self.state.yours.is_empty()
    }

    fn phase(&self) -> Phase {
        let state = self.shown();
        let shares_secrets = state.terms.game.has_secrets() && state.yours.len() > 1;
        match (state.toss, self.tossed) {
            _ if state.outcome.is_some() => Phase::MatchOver,
            _ if state.view.status().is_over() => Phase::RoundOver,
            (Some(Toss::Calling { caller }), _) => Phase::Calling { caller },
            (_, Some((toss, thrown))) => Phase::Tossing { toss, thrown },
            _ if shares_secrets && self.uncovered != state.you => Phase::Covered,
            _ => Phase::Playing,
        }
    }

    fn follow(&mut self, next: &Arc<TableState>, cx: &mut Context) {
        let last = std::mem::replace(&mut self.state, Arc::clone(next));
        let new_round = next.cause == Cause::NewRound || next.round != last.round;
        let ended = next.outcome.is_some() && last.outcome.is_none();
        if new_round {
            let hurried = next.terms.clock.is_some() || !self.is_seated();
            let until = hurried.then(|| cx.now + ROUND_PAUSE);
            self.held = last.view.status().is_over().then(|| Held { state: Arc::clone(&last), until });
            self.moved = self.moved.filter(|_| self.held.is_some());
            self.cursor = Cursor::default();
            self.uncovered = None;
        } else if next.cause == Cause::Move && self.held.is_none() {
            self.moved = Some(cx.now);
        }
        if new_round || ended || next.cause == Cause::Move {
            (self.hint, self.message, self.fresh_chat) = (None, None, false);
        }
        if next.toss.is_some() && (next.toss != last.toss || new_round) {
            self.tossed = thrown(next, cx.now);
        }
        if ended {
            (self.held, self.tossed, self.dialog) = (None, None, None);
        }
        if next.turn() != last.turn() {
            self.passed = (last.turn(), cx.now);
        }

        let is_wanted = next.is_your_turn() || next.view.status().is_over() || ended;
        if last.is_your_turn() {
            self.waiting_since = cx.now;
        } else if is_wanted && last.outcome.is_none() && self.is_seated() {
            if cx.now.saturating_duration_since(self.waiting_since) >= LONG_WAIT {
                cx.ring();
            }
            self.waiting_since = cx.now;
        }
    }

    fn has_the_same_players(&self, next: &TableState) -> bool {
        let was_here = |seat: &SeatState| self.state.seats.iter().any(|it| it.info.name == seat.info.name);
        next.seats.len() == self.state.seats.len() && next.seats.iter().all(was_here)
    }

    /// The talk goes on into a rematch, so that a line half typed does not turn into moves.
    fn start_afresh(&mut self, next: &Arc<TableState>, cx: &mut Context) {
        let last = std::mem::replace(self, Self::new(Arc::clone(next), cx));
        (self.chat, self.said, self.chatting) = (last.chat, last.said, last.chatting);
    }

    fn next_round(&mut self, cx: &mut Context) {
        if self.held.take().is_some() {
            self.moved = None;
            if self.is_seated() {
                cx.send(Command::Table(TableCommand::Next));
            }
        }
    }
}

fn thrown(state: &TableState, now: Instant) -> Option<(Toss, Instant)> {
    state.toss.filter(|toss| !matches!(toss, Toss::Calling { .. })).map(|toss| (toss, now))
}

impl Page for TablePage {
    fn draw(&mut self, canvas: &mut Canvas, world: &World) {
        self.draw_table(canvas, world);
    }

    fn hints(&self, world: &World, now: Instant) -> Vec<Hint> {
        match &self.dialog {
            Some(dialog) => dialog.hints(),
            None if self.chatting => self.chat.hints(),
            None => self.keymap(world, now).into_hints(),
        }
    }

    fn input(&mut self, input: Input, cx: &mut Context) {
        self.handle(&input, cx);
    }

    fn event(&mut self, event: &Event, cx: &mut Context) -> bool {
        match event {
            Event::State(state) if state.id == self.state.id => self.follow(state, cx),
            Event::State(state) if self.has_the_same_players(state) => self.start_afresh(state, cx),
            Event::Chat(line) if line.room != Room::Lobby && !(line.earlier && self.said.holds(line)) => {
                self.said.push(line, cx.world.is_mentioned_in(line));
                self.fresh_chat = !line.earlier;
            }
            Event::Hint { id, move_count, hint }
                if *id == self.state.id && *move_count == self.state.view.move_count() =>
            {
                self.cursor.go(hint.play);
                (self.hint, self.message) = (Some(hint.clone()), None);
            }

            _ => return false,
        }
        true
    }

    fn reply(&mut self, command: &Command, reply: Reply, _cx: &mut Context) -> bool {
        self.chat.reply(command, reply);
        self.message = match (command, reply) {
            // The match may have moved on by itself meanwhile, which is no fault of the player's.
            (Command::Table(TableCommand::Next | TableCommand::Call(_)), _) => return true,
            (Command::Table(TableCommand::Move(_)), Err(refusal)) => {
                Some(Message::Complaint(refusal.message.clone()))
            }
            (Command::Table(TableCommand::Hint), Ok(_)) => Some(Message::AwaitingHint),
            // The state that follows says as much.
            (Command::Table(TableCommand::OfferDraw | TableCommand::Rematch), Ok(_)) => None,
            _ => return false,
        };
        true
    }

    fn deadline(&self) -> Option<Instant> {
        let landing = self.tossed.map(|(_, thrown)| thrown + TOSS_PAUSE);
        landing.into_iter().chain(self.held.as_ref().and_then(|held| held.until)).min()
    }

    fn tick(&mut self, cx: &mut Context) {
        self.tossed.take_if(|(_, thrown)| *thrown + TOSS_PAUSE <= cx.now);
        if self.held.as_ref().and_then(|held| held.until).is_some_and(|until| until <= cx.now) {
            self.next_round(cx);
        }
    }

    fn takes_every_key(&self) -> bool {
        self.chatting || self.dialog.is_some()
    }

    fn game(&self) -> Option<GameKind> {
        Some(self.state.terms.game)
    }

    fn title(&self, _world: &World) -> Option<String> {
        let is_awaited = self.state.is_your_turn() && !self.state.solo;
        Some(if is_awaited { "Your turn" } else { self.state.terms.game.title() }.to_owned())
    }
}
