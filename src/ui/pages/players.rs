//! Finding a player, here or away.

use std::time::Instant;

use super::frame;
use crate::games::GameKind;
use crate::protocol::{AccountCommand, Activity, Command, Event, Name, Query};
use crate::ui::kit::{
    Canvas, Context, Destination, Dialog, Field, Hint, Input, Key, Keymap, Page, Picked, Roster, World,
};

const MOST_CHARACTERS: usize = 30;

pub(in crate::ui) struct Players {
    game: GameKind,
    search: Field,
    roster: Roster,
    menu: Option<(Name, Dialog<Action>)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Action {
    Step,
    Invite,
    Menu,
    Watch,
    Profile,
    Block,
    Stay,
    Back,
}

impl Players {
    pub(in crate::ui) fn new(game: GameKind, world: &World) -> Self {
        let mut roster = Roster::new(0);
        roster.choose_first(world);
        Self { game, search: Field::new(MOST_CHARACTERS), roster, menu: None }
    }

    /// The chosen player, or else whoever has the name typed.
    fn whom(&self) -> Option<Name> {
        self.roster.chosen().cloned().or_else(|| Name::parse(self.search.text().trim()).ok())
    }

    fn keymap(&self) -> Keymap<Action> {
        let mut keys = Keymap::new();
        if self.whom().is_some() {
            keys.add(Key::Enter, Action::Invite, "Enter", "invite");
            keys.add(Key::Tab, Action::Menu, "Tab", "more");
        }
        keys.add(&[Key::Up, Key::Down, Key::PageUp, Key::PageDown][..], Action::Step, "Up Down", "move");
        keys.add(Key::Esc, Action::Back, "Esc", "back").essential();
        keys
    }

    fn act(&mut self, action: Action, name: Name, cx: &mut Context) {
        match action {
            Action::Invite => {
                cx.close();
                cx.open(Destination::Invite(self.game, name));
            }
            Action::Menu => {
                let mut menu =
                    Dialog::new(name.as_str(), "", Action::Stay).choice("I", "Invite", Action::Invite);
                if cx
                    .world
                    .person(&name)
                    .is_some_and(|person| matches!(person.activity, Activity::Playing(_)))
                {
                    menu = menu.choice("W", "Watch", Action::Watch);
                }
                self.menu = Some((
                    name,
                    menu.choice("P", "Profile", Action::Profile).choice("B", "Block", Action::Block),
                ));
            }
            Action::Watch => cx.send(Command::Watch(name.to_string())),
            Action::Profile => cx.send(Query::Profile(Some(name)).into()),
            Action::Block => cx.send(AccountCommand::Block(name).into()),
            Action::Step | Action::Stay | Action::Back => {}
        }
    }
}

impl Page for Players {
    fn draw(&mut self, canvas: &mut Canvas, world: &World) {
        let mut inside = frame::page(canvas, "Players");
        let (look, count) = (inside.look, self.roster.len(world));
        let (line, rows) = inside.area().split_top(2);
        let gone = self.roster.chosen().filter(|name| world.person(name).is_none());
        let tally = gone.map_or(format!("{count} here"), |name| format!("{name} has left"));
        let end = inside.right(line.width, 0, &tally, look.muted);
        let start = inside.text(0, 0, "Search ", look.key);
        self.search.draw(
            &mut inside,
            line.row(0).split_left(end - 1, 0).0.split_left(start, 0).1,
            "type a name",
            true,
        );
        self.roster.draw(&mut inside.within(rows), world, self.game, true);
        if count == 0 {
            let text = match self.whom() {
                Some(name) => format!("{name} is not here. Enter leaves an invitation for when they return."),
                None if self.search.text().is_empty() => {
                    "Nobody else is here. Type a name to invite somebody who is away.".to_owned()
                }
                None => "Nobody here has such a name.".to_owned(),
            };
            frame::empty(&mut inside.within(rows), &text);
        }
        if let Some((_, menu)) = &self.menu {
            menu.draw(canvas);
        }
    }

    fn hints(&self, _world: &World, _now: Instant) -> Vec<Hint> {
        self.menu.as_ref().map_or_else(|| self.keymap().into_hints(), |(_, menu)| menu.hints())
    }

    fn input(&mut self, input: Input, cx: &mut Context) {
        if let Some((name, mut menu)) = self.menu.take() {
            match menu.input(&input) {
                Some(action) => self.act(action, name, cx),
                None => self.menu = Some((name, menu)),
            }
            return;
        }
        let before = self.search.text().to_owned();
        let action = match self.keymap().find(&input) {
            Some((Action::Back, _)) => return cx.close(),
            None if self.search.input(&input) => {
                if self.search.text() != before {
                    self.roster.search(self.search.text(), cx.world);
                    self.roster.choose_first(cx.world);
                }
                return;
            }
            Some((Action::Step, _)) | None => match self.roster.input(&input, cx.world) {
                Some(Picked::Clicked) => Action::Menu,
                _ => return,
            },
            Some((action, _)) => action,
        };
        if let Some(name) = self.whom() {
            self.act(action, name, cx);
        }
    }

    fn event(&mut self, event: &Event, cx: &mut Context) -> bool {
        let crowd_changed = matches!(event, Event::LobbySnapshot(_));
        if crowd_changed {
            self.roster.search(self.search.text(), cx.world);
            if self.whom().is_none() {
                self.roster.choose_first(cx.world);
            }
        }
        crowd_changed
    }

    fn takes_every_key(&self) -> bool {
        true
    }
}
