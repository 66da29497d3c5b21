//! The dialog that starts every kind of match. Enter starts at once. Its short form asks only for what it must
//! know, and has a row that opens the rest.

mod form;
mod view;

use std::time::Instant;

use ratatui::widgets::ListState;

use self::form::{Form, Row, Who};
use super::forms::{self, BACK_ZONE, FORWARD_ZONE, ROW_KEYS, ROWS_ZONE};
use crate::games::GameKind;
use crate::protocol::{Answer, Command, Symbol, words};
use crate::ui::boards;
use crate::ui::page::Company;
use crate::ui::prelude::*;
use crate::ui::widgets::neighbour;

/// From here on there is a zone for each opponent, and the index is that of a kind of opponent.
const FIRST_OPPONENT_ZONE: u8 = FORWARD_ZONE + 1;

pub(super) struct NewMatch {
    form: Form,
    shows_options: bool,
    focus: Row,
    list: ListState,
    fault: String,
}

#[derive(Clone, Copy)]
enum Action {
    Start,
    Move,
    Change,
    Widen(isize),
    Back,
}

impl NewMatch {
    pub(super) fn short(game: GameKind, company: &Company, world: &World) -> Self {
        let form = Form::new(game, company, world);
        Self {
            form,
            shows_options: false,
            focus: Row::Game,
            list: ListState::default(),
            fault: String::new(),
        }
    }

    pub(super) fn with_options(game: GameKind, company: &Company, world: &World) -> Self {
        Self { shows_options: true, focus: Row::Who(0), ..Self::short(game, company, world) }
    }

    fn rows(&self) -> Vec<Row> {
        let mut rows = self.form.rows();
        if !self.shows_options {
            rows.retain(|row| matches!(row, Row::Game | Row::Name(_)));
            rows.push(Row::Options);
        }
        rows
    }

    fn show_options(&mut self) {
        self.shows_options = true;
        self.focus = Row::Who(0);
    }

    fn title(&self) -> &'static str {
        match self.form.opponents[..] {
            [ref only] if !self.shows_options => match only.who {
                Who::Computer => "Play the computer",
                Who::Player => "Invite a player",
                Who::Anyone => "Quick match",
                Who::Friend if self.form.is_listed() => "Post a challenge",
                Who::Friend => "Send a friend a link",
                Who::HotSeat => "Share this keyboard",
            },
            _ => "New match",
        }
    }

    fn verb(&self) -> &'static str {
        let verbs = [(Who::Anyone, "Find a match"), (Who::Friend, "Get the link"), (Who::Player, "Invite")];
        match verbs.into_iter().find(|(who, _)| self.form.has(*who)) {
            _ if self.focus == Row::Options => "Show the options",
            Some((Who::Friend, _)) if self.form.is_listed() => "Post it",
            found => found.map_or("Start", |(_, verb)| verb),
        }
    }

    fn keymap(&self) -> Keymap<Action> {
        let mut keys = Keymap::new();
        keys.add(
            Key::Enter,
            Action::Start,
            "Enter",
            if self.form.has(Who::Player) { "invite" } else { "start" },
        )
        .essential();
        keys.add(LEFT_RIGHT, Action::Change, "Left Right", "change");
        keys.add(ROW_KEYS, Action::Move, "Up Down", "move");
        keys.add_back(Action::Back);
        if self.focus == Row::Size && self.form.has_oblong_boards() {
            keys.add('-', Action::Widen(-1), "-", "narrower").not_in_footer();
            keys.add('+', Action::Widen(1), "+", "wider").not_in_footer();
            keys.alias('=', Action::Widen(1));
        }
        if !self.takes_every_key() {
            keys.alias("hl ", Action::Change);
            keys.alias("jk", Action::Move);
        }
        keys
    }

    /// A line about the row that has the focus.
    fn about(&self, world: &World) -> String {
        let who = |index: usize| self.form.opponents[index].who;
        let habit = |index: usize| self.form.terms.game.rung(self.form.opponents[index].level).habit;
        let text = match self.focus {
            _ if !boards::fits(&self.form.terms, world.window) => "This board will scroll here.",
            Row::Game => boards::goal(self.form.terms.game),
            Row::Options => "The board, the clock and more.",
            Row::Level(index) => habit(index),
            Row::Who(index) => match who(index) {
                Who::Computer => "The computer is always ready.",
                Who::Player => "Invite somebody, even if they are away.",
                Who::Anyone => "Whoever is waiting, or comes next.",
                Who::Friend => "You get a line to send to a friend.",
                Who::HotSeat => "Take turns at this keyboard.",
            },
            Row::Name(index) if who(index) == Who::Player => {
                let typed = self.form.opponents[index].name.text();
                let names: Vec<_> = world.others_starting_with(typed).take(8).collect();
                if !names.is_empty() {
                    return format!("Here: {}", names.join(", "));
                }
                "The invitation waits if they are away."
            }
            Row::MyMark | Row::TheirMark(_) => "Or type any symbol.",
            Row::Size => "Rows by columns.",
            Row::Length => "How many rounds you must win.",
            Row::LaterRounds => "Who starts the later rounds.",
            Row::Stakes if !self.form.can_be_rated(world) => "A guest has no rating to play for.",
            Row::Stakes => "A rated match changes both players' ratings.",
            Row::Listed => "The lobby can show it as a challenge.",
            Row::Spectators => "Whether other people can watch.",
            Row::Clock if self.form.terms.days.is_some() => "If you take longer, you lose.",
            Row::Clock => {
                return self.form.terms.clock.map_or("No time limit.".to_owned(), words::clock_in_full);
            }
            _ => "",
        };
        text.to_owned()
    }

    fn type_into_row(&mut self, input: &Input) {
        let mark = match self.focus {
            Row::Name(index) => {
                self.form.opponents[index].name.input(input);
                return;
            }
            Row::MyMark => &mut self.form.mark,
            Row::TheirMark(index) => &mut self.form.opponents[index].mark,
            _ => return,
        };
        let typed = match input {
            Input::Key(Key::Char(character)) => character.to_string(),
            Input::Paste(text) => text.clone(),
            Input::Key(Key::Backspace | Key::Delete) => {
                *mark = None;
                return;
            }
            _ => return,
        };
        match Symbol::parse(&typed) {
            Ok(symbol) => *mark = Some(symbol),
            Err(fault) => self.fault = fault.message,
        }
    }

    fn click(&mut self, target: Target, world: &World) {
        let index = usize::from(target.index);
        if let Some(opponent) = target.zone.checked_sub(FIRST_OPPONENT_ZONE).map(usize::from) {
            let who = self.form.kinds_of_opponent().get(index).copied();
            if let Some(who) = who.filter(|_| opponent < self.form.opponents.len()) {
                self.form.set_opponent(opponent, who);
                self.focus = Row::Who(opponent);
            }
        } else if self.rows().get(index) == Some(&Row::Options) {
            self.show_options();
        } else if let Some(row) = self.rows().get(index) {
            self.focus = *row;
            if target.zone != ROWS_ZONE {
                self.form.step(*row, target.zone == BACK_ZONE, world);
            }
        }
    }
}

impl Page for NewMatch {
    fn keys(&self, _world: &World, _now: Instant) -> Vec<KeyHelp> {
        self.keymap().into_help()
    }

    fn input(&mut self, input: Input, cx: &mut Context) {
        if !matches!(input, Input::Hover(_)) {
            self.fault.clear();
        }
        let is_local_name =
            matches!(self.focus, Row::Name(index) if self.form.opponents[index].who == Who::HotSeat);
        match self.keymap().find(&input) {
            Some((Action::Back, _)) => cx.close(),
            Some((Action::Start | Action::Change, _)) if self.focus == Row::Options => self.show_options(),
            Some((Action::Start, _)) => match self.form.command(cx.world) {
                Ok(command) => cx.send(command),
                Err(fault) => (self.focus, self.fault) = fault,
            },
            Some((Action::Move, key)) => {
                self.focus = neighbour(&self.rows(), &self.focus, key.is_backwards())
            }
            Some((Action::Change, key)) if !is_local_name => {
                self.form.step(self.focus, key.is_backwards(), cx.world)
            }
            Some((Action::Widen(columns), _)) => self.form.widen(columns),
            Some((Action::Change, _)) | None => match input {
                Input::Key(_) | Input::Paste(_) => self.type_into_row(&input),
                Input::Click(target) => self.click(target, cx.world),
                Input::Scroll { rows, .. } => self.focus = neighbour(&self.rows(), &self.focus, rows < 0),
                Input::Hover(_) => {}
            },
        }
    }

    fn reply(&mut self, command: &Command, reply: Reply, cx: &mut Context) -> bool {
        if let (Command::Quick(_), Ok(Answer::Ok(None))) = (command, reply) {
            cx.toast("Waiting for an opponent. You can play the computer meanwhile.");
        }
        forms::close_unless_refused(reply, &mut self.fault, cx)
    }

    fn floats(&self) -> bool {
        true
    }

    fn takes_every_key(&self) -> bool {
        matches!(self.focus, Row::Name(_) | Row::MyMark | Row::TheirMark(_))
    }

    fn game(&self) -> Option<GameKind> {
        Some(self.form.terms.game)
    }
}
