//! The dialog that starts every kind of match. It opens on the player's last choices, so Enter starts at once.

mod form;

use std::time::Instant;

use self::form::{Form, Row, Who};
use super::frame;
use crate::games::GameKind;
use crate::protocol::{Answer, Command, Name, Symbol};
use crate::ui::boards;
use crate::ui::kit::{
    Area, Canvas, Context, Hint, Input, Key, Keymap, LEFT_RIGHT, List, Page, Picked, Reply, Target, World,
    width, wrap,
};

const COLUMNS: i32 = 50;
const VALUE_X: i32 = 11;
const ROWS_ZONE: u8 = 0;
/// The arrows that step a row backwards and forwards.
const BACK_ZONE: u8 = 1;
const FORWARD_ZONE: u8 = 2;

pub(in crate::ui) struct NewMatch {
    form: Form,
    focus: Row,
    list: List,
    fault: String,
}

#[derive(Clone, Copy)]
enum Action {
    Start,
    Move,
    Change,
    Back,
}

impl NewMatch {
    pub(in crate::ui) fn new(game: GameKind, world: &World) -> Self {
        Self {
            form: Form::new(game, world),
            focus: Row::Who(0),
            list: List::new(ROWS_ZONE),
            fault: String::new(),
        }
    }

    pub(in crate::ui) fn inviting(game: GameKind, name: &Name, world: &World) -> Self {
        let mut dialog = Self { focus: Row::Game, ..Self::new(game, world) };
        dialog.form.against(Who::Player, name.as_str());
        dialog
    }

    pub(in crate::ui) fn against_computer(game: GameKind, world: &World) -> Self {
        let mut dialog = Self::new(game, world);
        if dialog.form.opponents.iter().any(|opponent| opponent.who != Who::Computer) {
            dialog.form.against(Who::Computer, "");
        }
        dialog
    }

    fn verb(&self) -> &'static str {
        let has = |who| self.form.opponents.iter().any(|opponent| opponent.who == who);
        match () {
            () if has(Who::Anyone) => "Find a match",
            () if has(Who::Friend) => "Get a code",
            () if has(Who::Player) => "Invite",
            () => "Start",
        }
    }

    fn keymap(&self) -> Keymap<Action> {
        let mut keys = Keymap::new();
        keys.add(Key::Enter, Action::Start, "Enter", "start").essential();
        keys.add(LEFT_RIGHT, Action::Change, "Left Right", "change");
        keys.add(&[Key::Up, Key::Down, Key::Tab, Key::BackTab][..], Action::Move, "Up Down", "move");
        keys.add(Key::Esc, Action::Back, "Esc", "back").essential();
        if !self.takes_every_key() {
            keys.alias("hl ", Action::Change);
            keys.alias("jk", Action::Move);
        }
        keys
    }

    /// A line about the row that has the focus.
    fn about(&self, world: &World) -> String {
        let who = |index: usize| self.form.opponents[index].who;
        let text = match self.focus {
            _ if !boards::fits(&self.form.terms, world.columns, world.rows) => "This board will scroll here.",
            Row::Game => self.form.terms.game.tagline(),
            Row::Who(index) => match who(index) {
                Who::Computer => "Left or Right to play people.",
                Who::Player => "Invite somebody, here or away.",
                Who::Anyone => "Whoever is waiting, or comes next.",
                Who::Friend => "You get a line to send to anyone.",
                Who::Here => "Take turns at this keyboard.",
            },
            Row::Name(index) if who(index) == Who::Player => {
                let typed = self.form.opponents[index].name.text().to_lowercase();
                let names = world.others().map(|person| person.player.name.as_str());
                let names: Vec<_> =
                    names.filter(|name| name.to_lowercase().starts_with(&typed)).take(8).collect();
                if !names.is_empty() {
                    return format!("Here: {}", names.join(", "));
                }
                "The invitation waits if they are away."
            }
            Row::MyMark | Row::TheirMark(_) => "Or type any symbol.",
            Row::Size | Row::Columns => "Rows by columns.",
            Row::LaterRounds => "Who starts the later rounds.",
            Row::Clock => "Minutes each + seconds a turn.",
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
            Input::Key(Key::Backspace | Key::Delete) => return *mark = None,
            _ => return,
        };
        match Symbol::parse(&typed) {
            Ok(symbol) => *mark = Some(symbol),
            Err(fault) => self.fault = fault.message,
        }
    }

    fn point_at(&mut self, input: &Input, world: &World) {
        let rows = self.form.rows();
        if let Input::Click(Target { zone: zone @ (BACK_ZONE | FORWARD_ZONE), index }) = *input {
            self.focus = rows.get(usize::from(index)).copied().unwrap_or(self.focus);
            self.form.step(self.focus, zone == FORWARD_ZONE, world);
        } else if let Some(Picked::Clicked | Picked::Moved) = self.list.input(input, rows.len()) {
            self.focus = rows[self.list.selected];
        }
    }
}

impl Page for NewMatch {
    fn draw(&mut self, canvas: &mut Canvas, world: &World) {
        let (look, rows, columns) = (canvas.look, self.form.rows(), COLUMNS.min(canvas.width()));
        let fault_rows = wrap(&self.fault, columns - 4).count() as i32;
        let gap = i32::from(canvas.height() > 17);
        // The top stays put while rows come and go, so that nothing moves under the pointer.
        let height = (rows.len() as i32 + fault_rows + gap + 3).min(canvas.height() - 1);
        let top = ((canvas.height() - 14) / 2).min(canvas.height() - height).max(1);
        let mut inside =
            canvas.popup(Area::new((canvas.width() - columns) / 2, top, columns, height), "New match");
        let (list, below) = inside.area().split_top(inside.height() - fault_rows - gap - 1);

        self.list.selected = rows.iter().position(|row| *row == self.focus).unwrap_or(0);
        self.list.draw(&mut inside.within(list), rows.len(), true, |line, index| {
            let (row, chosen) = (rows[index], rows[index] == self.focus);
            line.text(0, 0, self.form.label(row), look.muted);
            if let Row::Name(opponent) = row {
                let area = line.area().split_left(VALUE_X + 2, 0).1;
                self.form.opponents[opponent].name.draw(line, area, "type a name", chosen);
            } else {
                let spots = [BACK_ZONE, FORWARD_ZONE].map(|zone| Target::new(zone, index).into());
                frame::stepper(line, VALUE_X, &self.form.value(row, world), chosen, spots);
            }
        });
        if self.fault.is_empty() {
            inside.centered(below.y + gap, &self.about(world), look.muted);
        } else {
            inside.paragraph(0, below.y + gap, &self.fault, look.bad);
        }
        let label = format!("  Enter: {}  ", self.verb());
        let button = inside.area().row(inside.height() - 1).centered(width(&label), 1);
        inside.text(button.x, button.y, &label, look.selection.bold());
        inside.clickable(button, Key::Enter);
    }

    fn hints(&self, _world: &World, _now: Instant) -> Vec<Hint> {
        self.keymap().into_hints()
    }

    fn input(&mut self, input: Input, cx: &mut Context) {
        if !matches!(input, Input::Hover(_)) {
            self.fault.clear();
        }
        let is_local_name =
            matches!(self.focus, Row::Name(index) if self.form.opponents[index].who == Who::Here);
        match self.keymap().find(&input) {
            Some((Action::Back, _)) => cx.close(),
            Some((Action::Start, _)) => match self.form.command(cx.world) {
                Ok(command) => cx.send(command),
                Err(fault) => (self.focus, self.fault) = fault,
            },
            Some((Action::Move, key)) => {
                let up = matches!(key, Key::Up | Key::BackTab | Key::Char('k'));
                self.focus = frame::neighbour(&self.form.rows(), &self.focus, !up);
            }
            Some((Action::Change, key)) if !is_local_name => {
                self.form.step(self.focus, key.direction() != Some((-1, 0)), cx.world);
            }
            _ if matches!(input, Input::Key(_) | Input::Paste(_)) => self.type_into_row(&input),
            _ => self.point_at(&input, cx.world),
        }
    }

    fn reply(&mut self, command: &Command, reply: Reply, cx: &mut Context) -> bool {
        match reply {
            Ok(_) => cx.close(),
            Err(refusal) => self.fault.clone_from(&refusal.message),
        }
        if let (Command::Quick(_), Ok(Answer::Ok(None))) = (command, reply) {
            cx.notify("Waiting for an opponent. You can play the computer meanwhile.");
        }
        reply.is_err()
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
