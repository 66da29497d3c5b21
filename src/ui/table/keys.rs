//! What keys and clicks do at a table.

use std::sync::Arc;
use std::time::Instant;

use super::menu::{self, Choice};
use super::options::LookBack;
use super::{COMPLAINT_TIME, Message, Phase, TablePage, layout, next_steps};
use crate::games::Overlay;
use crate::protocol::{Coin, Command, MatchId, OfferKind, Query, StudyCommand, TableCommand, words};
use crate::ui::boards::{self, BoardInput, BoardResponse};
use crate::ui::prelude::*;
use crate::ui::widgets::{ChatBox, ChatFocus};

#[derive(Clone, Copy)]
pub(super) enum Action {
    /// Any key with which moves are made.
    Board,
    Call(Coin),
    SkipToss,
    Uncover,
    NextRound,
    Hint,
    Overlay(Overlay),
    /// Up or Down, in the dialog at the end of the match.
    PointAtNextStep,
    TakeNextStep,
    AwaitRematch,
    TakeSuggestion,
    TakeLesson,
    Drill(&'static crate::games::Theme),
    LookBack(LookBack),
    Decline,
    GoTo(MatchId),
    Chat,
    Menu,
    /// A short cut past the menu.
    Choose(Choice),
}

impl TablePage {
    pub(super) fn keymap(&self, world: &World, now: Instant) -> Keymap<Action> {
        let mut keys = Keymap::new();
        let state = &*self.state;
        match self.phase() {
            Phase::Calling { caller } if state.yours.contains(&caller) => {
                keys.add('h', Action::Call(Coin::Heads), "H", "heads").essential();
                keys.add('t', Action::Call(Coin::Tails), "T", "tails").essential();
            }
            Phase::Tossing => {
                keys.add(CHOOSE, Action::SkipToss, "Enter", "start");
            }
            Phase::Covered => {
                keys.add(CHOOSE, Action::Uncover, "Enter", "show my cards").essential();
            }
            Phase::RoundOver if self.held.is_some() => {
                keys.add(CHOOSE, Action::NextRound, "Enter", "next round").essential();
            }
            Phase::Playing if self.state.is_seated() => self.bind_play(&mut keys),
            Phase::MatchOver => self.bind_match_over(&mut keys, world),
            Phase::Calling { .. } | Phase::RoundOver | Phase::Playing => {}
        }
        if let Some(kind) = state.offer_in_play().filter(|kind| state.is_asked_for(*kind)) {
            let about = if kind == OfferKind::Draw { "accept the draw" } else { "let them take back a turn" };
            keys.add('y', Action::Choose(Choice::Offer(kind)), "Y", "accept").about(about);
            keys.add('n', Action::Decline, "N", "decline").about("decline the offer");
        }
        if state.can_undo() && self.held.is_none() {
            let about = if state.solo {
                "take back a turn; a win then does not beat the level"
            } else {
                "ask to take back a turn"
            };
            keys.add('u', Action::Choose(Choice::Offer(OfferKind::Undo)), "U", "undo").about(about);
        }
        if let Some(next) = world.awaiting_move(Some(state.id)).first() {
            keys.add('m', Action::GoTo(next.id), "M", "next match")
                .about("go to the next match that waits for you");
        }
        if state.can_claim(now) {
            keys.add('w', Action::Choose(Choice::Claim), "W", words::claim_effect(state));
        }
        if state.solo && self.state.is_seated() && matches!(self.phase(), Phase::Playing | Phase::Covered) {
            keys.add('x', Action::Choose(Choice::AskRestart), "X", "restart")
                .about("restart the round or the match");
        }
        if !state.solo {
            keys.add('!', Action::Choose(Choice::Report), "!", "report")
                .about("report a player")
                .not_in_footer();
        }
        if world.welcome.chat {
            keys.add(TABS, Action::Chat, "Tab", "chat").in_footer = self.has_company();
        }
        if state.is_seated() {
            let letter = self.board().menu_key();
            let menu = keys.add(Key::Esc, Action::Menu, letter.map_or("Esc", |letter| letter.cap), "menu");
            menu.about("leave, resign and the rest").essential = self.phase() != Phase::MatchOver;
            if let Some(letter) = letter {
                keys.alias(letter.keys, Action::Menu);
            }
        } else {
            keys.add(Key::Esc, Action::Choose(Choice::Lobby), "Esc", "leave").essential();
        }
        keys
    }

    /// Out of turn the keys still move the cursor or say why not, but the footer does not offer them.
    fn bind_play(&self, keys: &mut Keymap<Action>) {
        let in_turn = self.state.is_your_turn();
        let only_in_turn = |key: KeyHelp| KeyHelp { in_footer: key.in_footer && in_turn, ..key };
        let enter = BoardInput::bind(self.board(), keys, Action::Board, only_in_turn);
        enter.in_footer = in_turn;
        if self.state.solo {
            keys.add('t', Action::Hint, "T", "hint")
                .about("get a hint; a win then does not beat the level")
                .in_footer = in_turn;
            if let Some(overlay) = self.state.view.game().overlay() {
                keys.add('s', Action::Overlay(overlay), "S", overlay.name)
                    .about(overlay.key_help_in_match)
                    .in_footer = in_turn;
            }
        }
    }

    /// The choices are listed once: in the dialog beside the board, or else in the footer.
    fn bind_match_over(&self, keys: &mut Keymap<Action>, world: &World) {
        let has_dialog = layout::has_room_for_choices(world.window);
        let steps = self.next_steps(world);
        if has_dialog && !steps.is_empty() {
            keys.add(UP_DOWN, Action::PointAtNextStep, "Up Down", "choose");
            keys.add(Key::Enter, Action::TakeNextStep, "Enter", "go");
        }
        for step in steps {
            let is_in_question = step.is_yes_or_no() && self.state.can_ask_for_rematch();
            keys.bind(step.help, step.action).in_footer = !has_dialog && !is_in_question;
        }
    }

    /// Gives the input to whatever has the keyboard: a dialog, the chat, or else the table's keys.
    pub(super) fn handle(&mut self, input: &Input, cx: &mut Context) {
        if let Input::Click(_) = input {
            self.stray_typing.end();
        }
        let is_match_over = self.phase() == Phase::MatchOver;
        if input.key().is_some_and(|key| self.stray_typing.swallows(key, cx.now, is_match_over)) {
            return self.explain_stray_typing(cx);
        }
        match input {
            _ if self.dialog.is_some() => self.answer_dialog(input, cx),
            Input::Click(ChatBox::TARGET) => self.chat.focused = true,
            Input::Scroll { over: Some(ChatBox::TARGET), .. } => {
                self.chat.input.input(input, cx);
            }
            Input::Click(Target { zone: next_steps::ZONE, index }) => {
                self.chat.focused = false;
                self.take_next_step((*index).into(), cx);
            }
            Input::Hover(_) | Input::Click(_) => self.use_mouse(input, cx),
            _ if self.chat.focused => self.type_in_chat(input, cx),
            Input::Key(key) => self.press(key.folded(), cx),
            Input::Paste(_) | Input::Scroll { .. } => {}
        }
    }

    fn explain_stray_typing(&mut self, cx: &Context) {
        let way_out = if cx.world.welcome.chat { "Tab opens the chat." } else { "Chat is off here." };
        self.complain(format!("That looks like a message, so it was ignored. {way_out}"), cx.now);
    }

    fn answer_dialog(&mut self, input: &Input, cx: &mut Context) {
        let Some(dialog) = &mut self.dialog else { return };
        if let Some(choice) = dialog.input(input) {
            self.chat.focused |= choice == Choice::Chat;
            self.dialog = menu::choose(choice, &self.state, cx);
        } else if let Some(key) = input.key() {
            // A word can open the menu with its first letter, and must not choose from it with the rest.
            self.stray_typing.notice(key, cx.now);
        }
    }

    fn use_mouse(&mut self, input: &Input, cx: &mut Context) {
        if self.phase() != Phase::Playing || !self.state.is_seated() {
            return;
        }
        let response = self.board_input.mouse(boards::of(&self.state.view), input);
        if response != BoardResponse::Nothing {
            self.chat.focused = false;
            self.message = None;
        }
        self.respond(response, cx);
    }

    /// A line that is only a move was probably meant for the board, so it takes a second Enter to say it.
    fn type_in_chat(&mut self, input: &Input, cx: &mut Context) {
        let is_first_enter = input.key() == Some(Key::Enter) && !self.chat.is_warned;
        self.chat.is_warned = is_first_enter && self.chat_line_is_a_move();
        if self.chat.is_warned {
            self.complain(format!("This is the chat. Enter sends it. {}.", cx.world.way_to_board()), cx.now);
        } else {
            self.chat.focused = self.chat.input.input(input, cx) == ChatFocus::Kept;
        }
    }

    fn chat_line_is_a_move(&self) -> bool {
        let line = self.chat.input.line().trim();
        let game = self.state.terms.game;
        let is_in_play = self.state.is_seated() && self.state.outcome.is_none();
        let mut words = line.split_whitespace().filter(|word| !matches!(*word, "to" | "-"));
        is_in_play && game.looks_like_move(line) && words.all(|word| game.looks_like_move(word))
    }

    fn press(&mut self, key: Key, cx: &mut Context) {
        if self.board_input.is_habit(key, cx.now) {
            return;
        }
        self.message = None;
        let Some(action) = self.keymap(cx.world, cx.now).action_for(key) else {
            return self.wrong_key(key, cx.now);
        };
        self.act(action, key, cx);
    }

    fn take_next_step(&mut self, row: usize, cx: &mut Context) {
        if let Some(step) = self.next_steps(cx.world).get(row) {
            self.act(step.action, Key::Enter, cx);
        }
    }

    fn act(&mut self, action: Action, key: Key, cx: &mut Context) {
        let state = Arc::clone(&self.state);
        match action {
            Action::Board => {
                cx.changes_only(Part::Board);
                let response = self.board_input.press(boards::of(&state.view), key, cx.now);
                if let BoardResponse::Refuse(_) = response {
                    self.stray_typing.notice(key, cx.now);
                }
                self.respond(response, cx);
            }
            Action::Call(coin) => cx.send(Command::Table(TableCommand::Call(coin))),
            Action::SkipToss => self.thrown = None,
            Action::Uncover => {
                self.uncovered = state.you;
                self.moved = None;
            }
            Action::NextRound => self.next_round(cx),
            Action::Hint if !state.is_your_turn() => {
                self.complain("Hints come when it is your turn.", cx.now)
            }
            Action::Hint => cx.send(Command::Table(TableCommand::Hint)),
            Action::Overlay(_) if self.shows_overlay => self.shows_overlay = false,
            Action::Overlay(overlay) => cx.send(Command::Table(TableCommand::ShowOverlay(overlay))),
            Action::PointAtNextStep => {
                let rows = self.next_steps(cx.world).len();
                self.next_step.selection.input(&Input::Key(key), rows);
            }
            Action::TakeNextStep if self.next_step.takes_enter(cx.now) => {
                self.take_next_step(self.next_step.selection.index, cx)
            }
            Action::TakeNextStep | Action::AwaitRematch => {}
            Action::Drill(theme) => cx.send(StudyCommand::drill(theme).into()),
            Action::TakeLesson => cx.send(StudyCommand::Lesson(self.lesson).into()),
            Action::TakeSuggestion => {
                if let Some(suggestion) = &self.suggestion {
                    cx.send(Command::Propose(suggestion.proposal()));
                }
            }
            Action::LookBack(LookBack::Review) => {
                cx.send(Command::Query(Query::Review { id: Some(state.id), round: None }))
            }
            Action::LookBack(LookBack::Replay) => cx.send(Command::Query(Query::Replay(Some(state.id)))),
            Action::Decline => cx.send(Command::Table(TableCommand::Decline)),
            Action::GoTo(id) => cx.send(Command::Resume(Some(id.to_string()))),
            Action::Chat => self.chat.focused = true,
            Action::Menu if key == Key::Esc && self.board_input.is_typing() => {
                self.board_input.cancel_typing()
            }
            Action::Menu => self.dialog = Some(menu::menu(&state, self.has_company(), cx.world, cx.now)),
            Action::Choose(choice) => self.dialog = menu::choose(choice, &state, cx),
        }
    }

    fn wrong_key(&mut self, key: Key, now: Instant) {
        if self.state.is_seated() {
            self.stray_typing.notice(key, now);
        }
        match (self.phase(), key) {
            (Phase::Tossing, _) => self.thrown = None,
            (Phase::Playing, Key::Char(_)) if !self.state.is_seated() => {
                self.complain("You are only watching.", now)
            }
            (Phase::Playing, Key::Char('q')) => self.complain("To leave the table, press Esc.", now),
            (Phase::Playing, Key::Char(letter @ '!'..='~')) => {
                self.complain(
                    format!("{} does nothing here. Try ? for help.", letter.to_ascii_uppercase()),
                    now,
                );
            }
            _ => {}
        }
    }

    fn respond(&mut self, response: BoardResponse, cx: &mut Context) {
        match response {
            BoardResponse::Nothing => {}
            BoardResponse::Refuse(why) => self.complain(why, cx.now),
            BoardResponse::Play(_) if !self.state.is_your_turn() => {
                self.complain("It is not your turn.", cx.now)
            }
            BoardResponse::Play(play) => cx.send(Command::Table(TableCommand::Move(play.to_string()))),
        }
    }

    pub(super) fn complain(&mut self, why: impl Into<String>, now: Instant) {
        self.message = Some(Message::Complaint { text: why.into(), until: now + COMPLAINT_TIME });
    }
}
