//! The settings. Each change takes effect at once, so the screen is its own preview.

use std::time::Instant;

use super::frame::{self, PageFrame};
use crate::games::GameKind;
use crate::protocol::{AccountCommand, Command, SETTINGS};
use crate::ui::boards::Illustration;
use crate::ui::prelude::*;
use crate::ui::widgets::{Listing, Picked, Selection, Stepper, neighbour};

const ROWS_ZONE: u8 = 0;
/// The arrow that steps a row backwards.
const BACK_ZONE: u8 = 1;
const LIST_COLUMNS: u16 = 34;
/// The longest title, and a space.
const LABEL_COLUMNS: u16 = 14;

pub(super) struct SettingsPage {
    selection: Selection,
}

#[derive(Clone, Copy)]
enum Action {
    Step,
    Change,
    OwnMark,
    Back,
}

impl SettingsPage {
    pub(super) fn new(row: usize) -> Self {
        let mut selection = Selection::new(ROWS_ZONE);
        selection.index = row;
        Self { selection }
    }

    fn keymap(&self) -> Keymap<Action> {
        let mut keys = Keymap::new();
        keys.add(LEFT_RIGHT, Action::Change, "Left Right", "change");
        keys.alias("hl", Action::Change);
        if SETTINGS.get(self.selection.index).is_some_and(|setting| setting.name == "mark") {
            keys.add(CHOOSE, Action::OwnMark, "Enter", "any symbol");
        } else {
            keys.alias(CHOOSE, Action::Change);
        }
        frame::list_keys(&mut keys, Action::Step);
        frame::back_keys(&mut keys, Action::Back);
        keys
    }

    fn change(&self, backwards: bool, cx: &mut Context) {
        let Some(setting) = SETTINGS.get(self.selection.index) else { return };
        let current = (setting.get)(&cx.world.settings);
        let value = neighbour(setting.values, &current.as_str(), backwards).to_owned();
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

/// An illustration of each game, as many as fit, and then the players' colours.
struct Preview;

impl StatefulWidget for Preview {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let look = ui.look;
        let each = Illustration::SMALLEST;
        let across = area.width / (each.width + 2);
        let down = (area.height + 1) / (each.height + 1);
        let columns = Layout::horizontal((0..across).map(|_| each.width)).flex(Flex::SpaceAround);
        let rows = Layout::vertical((0..down).map(|_| each.height)).spacing(1).split(area);
        let mut places = rows.iter().flat_map(|row| row.layout_vec(&columns));
        for (game, area) in GameKind::ALL.iter().copied().zip(places.by_ref()) {
            Illustration(game).render(area, buf, ui);
        }
        if let Some(area) = places.next() {
            let player = |(number, hue): (u8, Hue)| {
                Span::styled(format!("{} player {number}", look.glyphs.dot), hue.ink)
            };
            Text::from_iter((1..).zip(look.players).map(player)).centered().render(area, buf);
        }
    }
}

impl StatefulWidget for &mut SettingsPage {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let look = ui.look;
        let world = ui.world();
        let inner = PageFrame { title: "Settings", rows: SETTINGS.len() + 5, look }.surround(area, buf);
        let height = (SETTINGS.len() as u16 + 2).min(inner.height.saturating_sub(3));
        let [top, below] = Layout::vertical([Length(height), Min(0)]).areas(inner);
        let [list, preview] =
            Layout::horizontal([Length(if top.width >= 58 { LIST_COLUMNS } else { top.width }), Min(0)])
                .areas(top);
        let row = |index: usize| [Line::styled(SETTINGS[index].title, look.muted)];
        Listing::new(&mut self.selection, SETTINGS.len(), [Min(0)], row).render(list, buf, ui);
        let [_, values] = Layout::horizontal([Length(2 + LABEL_COLUMNS), Min(0)]).areas(list);
        for ((index, setting), row) in
            SETTINGS.iter().enumerate().skip(self.selection.in_view().start).zip(values.rows())
        {
            let [back, forward] = [BACK_ZONE, ROWS_ZONE].map(|zone| Target::new(zone, index));
            let value = &setting.value_in_words(&world.settings);
            Stepper { value, focused: index == self.selection.index, back, forward }.render(row, buf, ui);
        }
        Preview.render(preview, buf, ui);
        let text = Text::from(SETTINGS.get(self.selection.index).map_or("", |setting| setting.about));
        wrapped(text).block(Block::new().padding(Padding::left(2))).render(below, buf);
    }
}

impl Page for SettingsPage {
    fn keys(&self, _world: &World, _now: Instant) -> Vec<KeyHelp> {
        self.keymap().into_help()
    }

    fn input(&mut self, input: Input, cx: &mut Context) {
        if let Input::Click(Target { zone: BACK_ZONE, index }) = input {
            self.selection.index = index.into();
            return self.change(true, cx);
        }
        let clicked = self.selection.input(&input, SETTINGS.len()) == Some(Picked::Clicked);
        match if clicked { Some((Action::Change, Key::Right)) } else { self.keymap().find(&input) } {
            Some((Action::Change, key)) => self.change(key.is_backwards(), cx),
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
