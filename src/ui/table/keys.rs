//! What keys and clicks do at a table.

use std::sync::Arc;
use std::time::Instant;

use super::menu::Choice;
use super::{Message, Phase, TablePage};
use crate::games::Move;
use crate::protocol::{Coin, Command, OfferKind, Query, TableCommand};
use crate::ui::boards::{self, Need, Step};
use crate::ui::kit::{CHOOSE, ChatPanel, Context, Input, Key, Keymap, Typed, World};

#[derive(Clone, Copy)]
pub(super) enum Action {
    Board,
    Confirm,
    Call(Coin),
    SkipToss,
    Uncover,
    NextRound,
    Hint,
    Rematch,
    Review,
    Replay,
    Decline,
    Chat,
    Menu,
    /// A short cut past the menu.
    Choose(Choice),
}

impl TablePage {
    pub(super) fn keymap(&self, world: &World, now: Instant) -> Keymap<Action> {
        let (mut keys, state) = (Keymap::new(), &*self.state);
        match self.phase() {
            Phase::Calling { caller } if state.yours.contains(&caller) => {
                keys.add('h', Action::Call(Coin::Heads), "H", "heads").essential();
                keys.add('t', Action::Call(Coin::Tails), "T", "tails").essential();
            }
            Phase::Tossing { .. } => {
                keys.add(CHOOSE, Action::SkipToss, "Enter", "start");
            }
            Phase::Covered => {
                keys.add(CHOOSE, Action::Uncover, "Enter", "show my cards").essential();
            }
            Phase::RoundOver if self.held.is_some() => {
                keys.add(CHOOSE, Action::NextRound, "Enter", "next round").essential();
            }
            Phase::Playing if self.is_seated() => self.bind_play(&mut keys),
            Phase::MatchOver => self.bind_finale(&mut keys),
            Phase::Calling { .. } | Phase::RoundOver | Phase::Playing => {}
        }
        if self.is_asked_for(OfferKind::Draw) {
            keys.add('y', Action::Choose(Choice::OfferDraw), "Y", "accept").help("accept the draw");
            keys.add('n', Action::Decline, "N", "decline").help("decline the draw");
        }
        if self.can_claim(now) {
            keys.add('w', Action::Choose(Choice::Claim), "W", "claim the win");
        }
        if state.solo && self.is_seated() && matches!(self.phase(), Phase::Playing | Phase::Covered) {
            keys.add('x', Action::Choose(Choice::AskRestart), "X", "restart")
                .help("restart the round or the match");
        }
        if world.welcome.chat {
            let hint = keys.add(&[Key::Tab, Key::BackTab][..], Action::Chat, "Tab", "chat");
            hint.in_footer = self.has_company();
        }
        if self.is_seated() {
            let menu = keys.add(Key::Esc, Action::Menu, "Esc", "menu").help("leave, resign and the rest");
            menu.essential = self.phase() != Phase::MatchOver;
            if let Some((letter, cap)) = self.board().menu_letter() {
                keys.add(letter, Action::Menu, cap, "menu").help("the same menu").help_only();
            }
        } else {
            keys.add(Key::Esc, Action::Choose(Choice::Lobby), "Esc", "leave").essential();
        }
        keys
    }

    fn bind_play(&self, keys: &mut Keymap<Action>) {
        let bindings = self.board().keys();
        for binding in bindings {
            let hint = keys.add(binding.keys, Action::Board, binding.cap, binding.label).help(binding.help);
            (hint.in_footer, hint.essential) = (binding.in_footer, binding.need != Need::Nothing);
        }
        let enter = keys.add(CHOOSE, Action::Confirm, "Enter", "play");
        enter.help("play where the cursor is; a click does too");
        enter.essential = bindings.iter().any(|binding| binding.need == Need::WithEnter);
        if self.state.solo {
            keys.add('t', Action::Hint, "T", "hint").help("show a good move; the match is then not ranked");
        }
    }

    fn bind_finale(&self, keys: &mut Keymap<Action>) {
        if self.can_ask_for_rematch() {
            keys.add('y', Action::Rematch, "Y", "play again").essential();
        }
        if self.is_seated() {
            keys.add('n', Action::Choose(Choice::Lobby), "N", "lobby").essential();
        }
        if let Some((action, label)) = self.look_back() {
            keys.add('v', action, "V", label).help("step through the match").essential();
        }
    }

    /// A review where the game allows one, or else a plain replay.
    pub(super) fn look_back(&self) -> Option<(Action, &'static str)> {
        let state = &self.state;
        let reviewable =
            state.terms.game.has_review() && state.seats.len() == 2 && state.view.move_count() > 0;
        let counted = state.outcome.as_ref()?.counted;
        counted.then_some(if reviewable { (Action::Review, "review") } else { (Action::Replay, "replay") })
    }

    pub(super) fn handle(&mut self, input: &Input, cx: &mut Context) {
        if let Some(dialog) = &mut self.dialog {
            if let Some(choice) = dialog.input(input) {
                self.dialog = None;
                self.choose(choice, cx);
            }
            return;
        }
        match input {
            Input::Click(ChatPanel::TARGET) => self.chatting = true,
            Input::Scroll { over: Some(ChatPanel::TARGET), .. } => {
                self.chat.input(input, cx);
            }
            Input::Hover(target) | Input::Click(target) => {
                let playing = self.phase() == Phase::Playing && self.is_seated();
                let index = target.index_in(boards::ZONE).filter(|_| playing);
                if let Some(play) = index.and_then(|index| self.board().target(index)) {
                    self.cursor.go(play);
                    if matches!(input, Input::Click(_)) {
                        (self.chatting, self.message) = (false, None);
                        self.play(play, cx);
                    }
                }
            }
            _ if self.chatting => self.chatting = self.chat.input(input, cx) == Typed::Stay,
            Input::Key(key) => self.press(key.folded(), cx),
            Input::Paste(_) | Input::Scroll { .. } => {}
        }
    }

    fn press(&mut self, key: Key, cx: &mut Context) {
        let just_typed = std::mem::take(&mut self.just_typed);
        self.message = None;
        let Some(action) = self.keymap(cx.world, cx.now).action_for(key) else {
            return self.wrong_key(key);
        };
        let state = Arc::clone(&self.state);
        let board = boards::of(&state.view);
        match action {
            Action::Board => {
                let step = board.press(key, &mut self.cursor);
                self.take(step, cx);
            }
            Action::Confirm if just_typed => {}
            Action::Confirm => self.take(board.confirm(&self.cursor), cx),
            Action::Call(coin) => cx.send(Command::Table(TableCommand::Call(coin))),
            Action::SkipToss => self.tossed = None,
            Action::Uncover => (self.uncovered, self.moved) = (state.you, None),
            Action::NextRound => self.next_round(cx),
            Action::Hint if !state.is_your_turn() => self.complain("Hints come when it is your turn."),
            Action::Hint => cx.send(Command::Table(TableCommand::Hint)),
            Action::Rematch => cx.send(Command::Table(TableCommand::Rematch)),
            Action::Review => cx.send(Command::Query(Query::Review { id: Some(state.id), round: None })),
            Action::Replay => cx.send(Command::Query(Query::Replay(state.id))),
            Action::Decline => cx.send(Command::Table(TableCommand::Decline)),
            Action::Chat => self.chatting = true,
            Action::Menu if !self.cursor.typed.is_empty() && key == Key::Esc => self.cursor.typed.clear(),
            Action::Menu => self.dialog = Some(self.menu(cx.now)),
            Action::Choose(choice) => self.choose(choice, cx),
        }
    }

    fn wrong_key(&mut self, key: Key) {
        match (self.phase(), key) {
            (Phase::Tossing { .. }, _) => self.tossed = None,
            (Phase::Playing, Key::Char(_)) if !self.is_seated() => self.complain("You are only watching."),
            (Phase::Playing, Key::Char('q')) => self.complain("To leave the table, press Esc."),
            (Phase::Playing, Key::Char(letter @ '!'..='~')) => {
                self.complain(format!("{} does nothing here. Try ? for help.", letter.to_ascii_uppercase()));
            }
            _ => {}
        }
    }

    fn take(&mut self, step: Step, cx: &mut Context) {
        match step {
            Step::Stay => {}
            Step::Refuse(why) => self.complain(why),
            Step::Play(play) => self.play(play, cx),
            Step::Typed(play) => {
                self.just_typed = true;
                self.play(play, cx);
            }
        }
    }

    /// Whether the move is legal is for the server to say.
    fn play(&mut self, play: Move, cx: &mut Context) {
        self.cursor.typed.clear();
        if self.state.is_your_turn() {
            cx.send(Command::Table(TableCommand::Move(play.to_string())));
        } else {
            self.complain("It is not your turn.");
        }
    }

    fn complain(&mut self, why: impl Into<String>) {
        self.message = Some(Message::Complaint(why.into()));
    }
}
