//! The people whom the player has met most.

use std::time::Instant;

use super::frame::{self, EmptyPage, PageFrame};
use crate::protocol::{Answer, Command, Name, Query, Record};
use crate::ui::features;
use crate::ui::prelude::*;
use crate::ui::widgets::{Listing, Selection};

const EMPTY: EmptyPage = EmptyPage { offer: &features::SEND_LINK };

pub(super) struct Rivals {
    rivals: Vec<(Name, Record)>,
    selection: Selection,
}

#[derive(Clone, Copy)]
enum Action {
    Step,
    Choose,
    Back,
}

impl Rivals {
    pub(super) fn new(cx: &mut Context) -> Self {
        cx.send(Query::Profile(None).into());
        Self { rivals: Vec::new(), selection: Selection::new(0) }
    }

    fn keymap() -> Keymap<Action> {
        let mut keys = Keymap::new();
        keys.add(CHOOSE, Action::Choose, "Enter", "choose");
        frame::list_keys(&mut keys, Action::Step);
        frame::back_keys(&mut keys, Action::Back);
        keys
    }
}

impl StatefulWidget for &mut Rivals {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let look = ui.look;
        let world = ui.world();
        let rivals = &self.rivals;
        let inner = PageFrame { title: "Your rivals", rows: rivals.len() + 1, look }.surround(area, buf);
        if rivals.is_empty() {
            return EMPTY.render("The people whom you play most will be listed here.", inner, buf, ui);
        }
        let row = |index: usize| {
            let (name, record) = &rivals[index];
            let here = Span::styled(if world.person(name).is_some() { " here now" } else { "" }, look.good);
            let count = |count: u32| Line::from(count.to_string()).right_aligned();
            [Span::raw(name.as_str()) + here, count(record.wins), count(record.losses), count(record.draws)]
        };
        let [won, lost, drawn] = ["Won", "Lost", "Drawn"].map(|word| Line::from(word).right_aligned());
        Listing::new(&mut self.selection, rivals.len(), [Min(0), Length(4), Length(4), Length(5)], row)
            .header(["You against".into(), won, lost, drawn])
            .render(inner, buf, ui);
    }
}

impl Page for Rivals {
    fn keys(&self, _world: &World, _now: Instant) -> Vec<KeyHelp> {
        Self::keymap().into_help()
    }

    fn input(&mut self, input: Input, cx: &mut Context) {
        let found = frame::list_input(&Self::keymap(), &mut self.selection, self.rivals.len(), &input);
        match (found.map(|(action, _)| action), self.rivals.get(self.selection.index)) {
            (Some(Action::Choose), Some((name, _))) => cx.open(Destination::Player(name.clone())),
            (Some(Action::Choose), None) => EMPTY.take_offer(cx),
            (Some(Action::Back), _) => cx.close(),
            (Some(Action::Step) | None, _) => {}
        }
    }

    fn reply(&mut self, _command: &Command, reply: Reply, _cx: &mut Context) -> bool {
        let Ok(Answer::Profile(profile)) = reply else { return false };
        self.rivals.clone_from(&profile.rivals);
        true
    }
}
