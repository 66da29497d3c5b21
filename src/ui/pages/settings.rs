//! The settings. Each change takes effect at once, so the screen is its own preview.

use std::time::Instant;

use super::frame;
use crate::games::GameKind;
use crate::protocol::{AccountCommand, Command, SETTINGS};
use crate::ui::boards;
use crate::ui::kit::{
    Area, CHOOSE, Canvas, Context, Destination, Hint, Input, Key, Keymap, LEFT_RIGHT, List, Page, Picked,
    Question, Reply, Target, World,
};

const ROWS_ZONE: u8 = 0;
/// The arrow that steps a row backwards.
const BACK_ZONE: u8 = 1;
const LIST_COLUMNS: i32 = 32;

pub(in crate::ui) struct SettingsPage {
    list: List,
}

#[derive(Clone, Copy)]
enum Action {
    Step,
    Change,
    OwnMark,
    Back,
}

impl SettingsPage {
    pub(in crate::ui) fn new() -> Self {
        Self { list: List::new(ROWS_ZONE) }
    }

    fn keymap(&self) -> Keymap<Action> {
        let mut keys = Keymap::new();
        keys.add(LEFT_RIGHT, Action::Change, "Left Right", "change");
        keys.alias("hl", Action::Change);
        if SETTINGS.get(self.list.selected).is_some_and(|setting| setting.name == "mark") {
            keys.add(CHOOSE, Action::OwnMark, "Enter", "any symbol");
        } else {
            keys.alias(CHOOSE, Action::Change);
        }
        frame::list_keys(&mut keys, Action::Step);
        frame::back_keys(&mut keys, Action::Back);
        keys
    }

    fn change(&self, forwards: bool, cx: &mut Context) {
        let Some(setting) = SETTINGS.get(self.list.selected) else { return };
        let current = (setting.get)(&cx.world.settings);
        let value = frame::neighbour(setting.values, &current.as_str(), forwards).to_owned();
        let leaves_screen = setting.name == "face" && value == "text";
        let command = AccountCommand::Set { name: setting.name.to_owned(), value }.into();
        if leaves_screen {
            let text = "This leaves the full screen at once. To come back, type: set face full".to_owned();
            cx.open(Destination::Confirm { title: "Plain text?", text, command });
        } else {
            cx.send(command);
        }
    }
}

/// A picture of each game, as many as fit, and then the players' colours.
fn draw_preview(canvas: &mut Canvas) {
    let (look, (columns, rows)) = (canvas.look, boards::PICTURE);
    let (across, down) = (canvas.width() / (columns + 2), (canvas.height() + 1) / (rows + 1));
    let pitch = canvas.width() / across.max(1);
    let mut places =
        (0..across * down).map(|at| Area::new(at % across * pitch, at / across * (rows + 1), pitch, rows));
    for (game, area) in GameKind::ALL.into_iter().zip(places.by_ref()) {
        boards::picture(game, canvas, area);
    }
    if let Some(area) = places.next() {
        for (y, (number, hue)) in (area.y..).zip((1..).zip(look.players)) {
            canvas.text(
                area.x + (pitch - 10) / 2,
                y,
                &format!("{} player {number}", look.glyphs.dot),
                hue.ink,
            );
        }
    }
}

impl Page for SettingsPage {
    fn draw(&mut self, canvas: &mut Canvas, world: &World) {
        let mut inside = frame::page_for(canvas, "Settings", SETTINGS.len() as i32 + 5);
        let (look, selected) = (inside.look, self.list.selected);
        let (top, below) = inside.area().split_top((SETTINGS.len() as i32 + 2).min(inside.height() - 3));
        let (rows, preview) = top.split_left(if top.width >= 56 { LIST_COLUMNS } else { top.width }, 3);
        self.list.draw(&mut inside.within(rows), SETTINGS.len(), true, |row, index| {
            let setting = &SETTINGS[index];
            row.text(0, 0, setting.name, look.muted);
            let spots = [BACK_ZONE, ROWS_ZONE].map(|zone| Target::new(zone, index).into());
            frame::stepper(row, 13, &(setting.get)(&world.settings), index == selected, spots);
        });
        draw_preview(&mut inside.within(preview));
        let mut y = below.y + i32::from(below.height > 3);
        y = inside.paragraph(2, y, SETTINGS.get(selected).map_or("", |setting| setting.about), look.text);
        if world.player.id.is_guest() {
            inside.paragraph(2, y, "A guest's settings last one visit.", look.muted);
        }
    }

    fn hints(&self, _world: &World, _now: Instant) -> Vec<Hint> {
        self.keymap().into_hints()
    }

    fn input(&mut self, input: Input, cx: &mut Context) {
        if let Input::Click(Target { zone: BACK_ZONE, index }) = input {
            self.list.selected = index.into();
            return self.change(false, cx);
        }
        let clicked = self.list.input(&input, SETTINGS.len()) == Some(Picked::Clicked);
        match if clicked { Some((Action::Change, Key::Right)) } else { self.keymap().find(&input) } {
            Some((Action::Change, key)) => self.change(key.direction() != Some((-1, 0)), cx),
            Some((Action::OwnMark, _)) => cx.open(Destination::Prompt(Question::Mark)),
            Some((Action::Back, _)) => cx.close(),
            Some((Action::Step, _)) | None => {}
        }
    }

    /// The row itself shows what has changed.
    fn reply(&mut self, _command: &Command, reply: Reply, _cx: &mut Context) -> bool {
        reply.is_ok()
    }
}
