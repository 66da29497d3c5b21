//! What keys and clicks do at a table.

use std::sync::Arc;
use std::time::Instant;

use super::menu::{self, Choice};
use super::options::LookBack;
use super::{COMPLAINT_TIME, Message, Phase, TablePage, match_over};
use crate::games::{Move, typing};
use crate::protocol::{
    Coin, Command, MatchId, OfferKind, Query, StudyCommand, TableCommand, TournamentFormat,
};
use crate::ui::boards::{self, Pressed};
use crate::ui::prelude::*;
use crate::ui::widgets::{ChatBox, ChatFocus};

#[derive(Clone, Copy)]
pub(super) enum Action {
    Board,
    Confirm,
    Call(Coin),
    SkipToss,
    Uncover,
    NextRound,
    Hint,
    Chains,
    TakeSuggestion,
    TakeLesson,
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
            let about = if kind == OfferKind::Draw { "accept the draw" } else { "allow the take-back" };
            keys.add('y', Action::Choose(Choice::Offer(kind)), "Y", "accept").about(about);
            keys.add('n', Action::Decline, "N", "decline").about("decline the offer");
        }
        if state.can_undo() && self.held.is_none() {
            let about = if state.solo {
                "take back a turn; a win then counts as helped"
            } else {
                "ask for a take-back"
            };
            keys.add('u', Action::Choose(Choice::Offer(OfferKind::Undo)), "U", "undo").about(about);
        }
        if let Some(next) = world.awaiting_move(Some(state.id)).first() {
            keys.add('m', Action::GoTo(next.id), "M", "next match")
                .about("go to the next match that waits for you");
        }
        if state.can_claim(now) {
            keys.add('w', Action::Choose(Choice::Claim), "W", "claim the win");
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
        let moves = self.board().keys();
        let in_turn = self.state.is_your_turn();
        for key in moves.keys {
            keys.bind(KeyHelp { in_footer: key.in_footer && in_turn, ..*key }, Action::Board);
        }
        let enter = keys
            .add(CHOOSE, Action::Confirm, "Enter", "play")
            .about("play where the cursor is; a click does too");
        enter.in_footer = in_turn;
        enter.essential = moves.need_enter;
        if self.state.solo {
            keys.add('t', Action::Hint, "T", "hint")
                .about("show a good move; a win then counts as helped")
                .in_footer = in_turn;
            if self.board().has_chains() {
                keys.add('s', Action::Chains, "S", "chains")
                    .about("show or hide the chains; a win then counts as helped")
                    .in_footer = in_turn;
            }
        }
    }

    fn bind_match_over(&self, keys: &mut Keymap<Action>, world: &World) {
        if let Some(suggestion) = &self.suggestion {
            keys.add('p', Action::TakeSuggestion, "P", match_over::label(suggestion)).essential();
        }
        if self.lesson.is_some() {
            keys.add('l', Action::TakeLesson, "L", "lesson").about("learn how to beat this level");
        }
        if self.state.can_ask_for_rematch() {
            keys.add('y', Action::Choose(Choice::Offer(OfferKind::Rematch)), "Y", "again")
                .about("play again")
                .essential();
        }
        if self.state.is_seated() {
            let tournament = self.state.terms.tournament;
            keys.add('n', Action::Choose(Choice::Lobby), "N", tournament.map_or("lobby", |_| "standings"))
                .essential();
            if let Some(card) =
                world.tournament(tournament).filter(|card| card.plan.format == TournamentFormat::Arena)
            {
                keys.add('p', Action::Choose(Choice::Pause(card.code)), "P", "pause")
                    .about("take a break from the arena")
                    .essential();
            }
        }
        if let Some(look_back) = self.state.look_back() {
            let label = if look_back == LookBack::Review { "review" } else { "replay" };
            keys.add('v', Action::LookBack(look_back), "V", label)
                .about("step through the match")
                .essential();
        }
    }

    pub(super) fn handle(&mut self, input: &Input, cx: &mut Context) {
        if let Some(dialog) = &mut self.dialog {
            if let Some(choice) = dialog.input(input) {
                self.dialog = menu::choose(choice, &self.state, cx);
            }
            return;
        }
        match input {
            Input::Click(ChatBox::TARGET) => self.open_chat(),
            Input::Scroll { over: Some(ChatBox::TARGET), .. } => {
                self.chat.input.input(input, cx);
            }
            Input::Hover(target) | Input::Click(target) => {
                let playing = self.phase() == Phase::Playing && self.state.is_seated();
                let index = target.index_in(boards::ZONE).filter(|_| playing);
                if let Some(play) = index.and_then(|index| self.board().target(index)) {
                    self.cursor.go(play);
                    if matches!(input, Input::Click(_)) {
                        self.chat.focused = false;
                        self.message = None;
                        self.play(play, cx);
                    }
                }
            }
            _ if self.chat.focused => self.type_in_chat(input, cx),
            _ if self.chat.undecided.is_some() => self.move_or_chat(input, cx),
            Input::Key(key) => self.press(key.folded(), cx),
            Input::Paste(_) | Input::Scroll { .. } => {}
        }
    }

    fn open_chat(&mut self) {
        let state = &self.state;
        self.chat.is_for_one_line =
            state.terms.clock.is_some() && state.is_seated() && state.outcome.is_none();
        self.chat.focused = true;
        self.chat.undecided = None;
    }

    /// Gives the board what begins a move, and opens the chat again for anything else.
    fn move_or_chat(&mut self, input: &Input, cx: &mut Context) {
        let mut typed = self.chat.undecided.take().unwrap_or_default();
        match input {
            Input::Key(Key::Char(character)) => {
                typed.push(*character);
                let folded = typing::fold(&typed);
                let legal = self.state.view.legal();
                // A move of one letter is more likely the start of a word.
                let begins = |play: String| play.starts_with(&folded) && play.contains(char::is_numeric);
                if self.phase() == Phase::Playing && legal.iter().map(Move::to_string).any(begins) {
                    self.chat.undecided = Some(typed);
                    if let Some(key) = folded.chars().next_back() {
                        self.press(Key::Char(key), cx);
                    }
                    return;
                }
            }
            Input::Paste(text) => typed.push_str(text),
            Input::Key(Key::Enter) if typed.is_empty() => return,
            Input::Key(Key::Esc) => return self.cursor.typed.clear(),
            Input::Key(key @ (Key::Enter | Key::Tab | Key::Up | Key::Down | Key::Left | Key::Right)) => {
                return self.press(*key, cx);
            }
            _ => {
                self.reopen_chat(typed, cx);
                return self.type_in_chat(input, cx);
            }
        }
        self.reopen_chat(typed, cx);
    }

    pub(super) fn reopen_chat(&mut self, typed: String, cx: &mut Context) {
        self.cursor.typed.clear();
        self.chat.focused = true;
        self.chat.input.input(&Input::Paste(typed), cx);
    }

    fn type_in_chat(&mut self, input: &Input, cx: &mut Context) {
        let line = self.chat.input.line().trim();
        let game = self.state.terms.game;
        let is_in_play = self.state.is_seated() && self.state.outcome.is_none();
        let mut words = line.split_whitespace().filter(|word| !matches!(*word, "to" | "-"));
        let is_move =
            is_in_play && game.looks_like_move(line) && words.all(|word| game.looks_like_move(word));
        self.chat.is_warned = input.key() == Some(Key::Enter) && !self.chat.is_warned && is_move;
        if self.chat.is_warned {
            self.complain("This is the chat. Esc for the board, Enter to say it.", cx.now);
        } else {
            self.chat.focused = self.chat.input.input(input, cx) == ChatFocus::Kept;
        }
    }

    fn press(&mut self, key: Key, cx: &mut Context) {
        let just_typed = std::mem::take(&mut self.just_typed);
        self.message = None;
        let Some(action) = self.keymap(cx.world, cx.now).action_for(key) else {
            return self.wrong_key(key, cx.now);
        };
        let state = Arc::clone(&self.state);
        let board = boards::of(&state.view);
        match action {
            Action::Board => {
                let pressed = board.press(key, &mut self.cursor);
                self.take(pressed, cx);
            }
            Action::Confirm if just_typed => {}
            Action::Confirm => self.take(board.confirm(&self.cursor), cx),
            Action::Call(coin) => cx.send(Command::Table(TableCommand::Call(coin))),
            Action::SkipToss => self.thrown = None,
            Action::Uncover => (self.uncovered, self.moved) = (state.you, None),
            Action::NextRound => self.next_round(cx),
            Action::Hint if !state.is_your_turn() => {
                self.complain("Hints come when it is your turn.", cx.now)
            }
            Action::Hint => cx.send(Command::Table(TableCommand::Hint)),
            Action::Chains if self.shows_chains => self.shows_chains = false,
            Action::Chains => cx.send(Command::Table(TableCommand::ShowChains)),
            Action::TakeLesson => cx.send(StudyCommand::Lesson(self.lesson).into()),
            Action::TakeSuggestion => {
                if let Some(suggestion) = &self.suggestion {
                    cx.send(Command::Propose(suggestion.proposal()));
                }
            }
            Action::LookBack(LookBack::Review) => {
                cx.send(Command::Query(Query::Review { id: Some(state.id), round: None }))
            }
            Action::LookBack(LookBack::Replay) => cx.send(Command::Query(Query::Replay(state.id))),
            Action::Decline => cx.send(Command::Table(TableCommand::Decline)),
            Action::GoTo(id) => cx.go_to_match(id, Some(state.id)),
            Action::Chat => self.open_chat(),
            Action::Menu if !self.cursor.typed.is_empty() && key == Key::Esc => self.cursor.typed.clear(),
            Action::Menu => self.dialog = Some(menu::menu(&state, cx.now)),
            Action::Choose(choice) => self.dialog = menu::choose(choice, &state, cx),
        }
    }

    fn wrong_key(&mut self, key: Key, now: Instant) {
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

    fn take(&mut self, pressed: Pressed, cx: &mut Context) {
        match pressed {
            Pressed::Stay => {}
            Pressed::Refuse(why) => self.complain(why, cx.now),
            Pressed::Play(play) => self.play(play, cx),
            Pressed::Typed(play) => {
                self.just_typed = true;
                self.play(play, cx);
            }
        }
    }

    /// Whether the move is legal is for the server to say.
    fn play(&mut self, play: Move, cx: &mut Context) {
        self.cursor.typed.clear();
        self.chat.undecided = None;
        if self.state.is_your_turn() {
            cx.send(Command::Table(TableCommand::Move(play.to_string())));
        } else {
            self.complain("It is not your turn.", cx.now);
        }
    }

    pub(super) fn complain(&mut self, why: impl Into<String>, now: Instant) {
        self.message = Some(Message::Complaint { text: why.into(), until: now + COMPLAINT_TIME });
    }
}
