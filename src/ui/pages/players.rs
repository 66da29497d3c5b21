//! Finding a player, here or away.

use std::time::Instant;

use super::forms::NAME_CHARACTERS;
use super::frame::{self, PageFrame};
use crate::games::GameKind;
use crate::protocol::document::empty;
use crate::protocol::{AccountCommand, Activity, Command, Event, Name, Query};
use crate::ui::prelude::*;
use crate::ui::widgets::{Dialog, Field, Picked, Roster, RosterView};

pub(super) struct Players {
    game: GameKind,
    search: Field,
    roster: Roster,
    menu: Option<Menu>,
}

/// What can be done with one player.
struct Menu {
    name: Name,
    dialog: Dialog<Action>,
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
    pub(super) fn new(game: GameKind, world: &World) -> Self {
        let mut roster = Roster::new(0);
        roster.choose_first(world);
        Self { game, search: Field::new(NAME_CHARACTERS), roster, menu: None }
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
        keys.add(SCROLLING, Action::Step, "Up Down", "move");
        keys.add_back(Action::Back);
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
                let dialog = menu.choice("P", "Profile", Action::Profile).choice("B", "Block", Action::Block);
                self.menu = Some(Menu { name, dialog });
            }
            Action::Watch => cx.send(Command::Watch(name.to_string())),
            Action::Profile => cx.send(Query::Profile(Some(name)).into()),
            Action::Block => cx.send(AccountCommand::Block(name).into()),
            Action::Step | Action::Stay | Action::Back => {}
        }
    }
}

impl StatefulWidget for &mut Players {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let look = ui.look;
        let world = ui.world();
        // Its height does not follow the search, or the field would move while it is typed in.
        let inner =
            PageFrame { title: "Players", rows: world.lobby.people.len() + 2, look }.surround(area, buf);
        let count = self.roster.len(&world);
        let [line, list] = Layout::vertical([Length(1), Min(0)]).spacing(1).areas(inner);
        let gone = self.roster.chosen().filter(|name| world.person(name).is_none());
        let tally =
            Span::styled(gone.map_or(format!("{count} here"), |name| format!("{name} has left")), look.muted);
        let [label, field, right] =
            Layout::horizontal([Length(6), Min(0), Length(tally.columns())]).spacing(1).areas(line);
        Span::styled("Search", look.key).render(label, buf);
        self.search.view("type a name", true).render(field, buf, ui);
        tally.render(right, buf);
        RosterView { roster: &mut self.roster, game: self.game, focused: true }.render(list, buf, ui);
        if count == 0 {
            let text = match self.whom() {
                Some(name) => format!("{name} is not here. Enter leaves an invitation for when they return."),
                None if self.search.text().is_empty() => {
                    "Nobody else is here. Type a name to invite somebody who is away.".to_owned()
                }
                None => empty::player_search().reason,
            };
            frame::placeholder(&text, list, buf, look);
        }
        if let Some(menu) = &self.menu {
            menu.dialog.render(area, buf, ui);
        }
    }
}

impl Page for Players {
    fn keys(&self, _world: &World, _now: Instant) -> Vec<KeyHelp> {
        self.menu.as_ref().map_or_else(|| self.keymap().into_help(), |menu| menu.dialog.keys())
    }

    fn input(&mut self, input: Input, cx: &mut Context) {
        if let Some(mut menu) = self.menu.take() {
            match menu.dialog.input(&input) {
                Some(action) => self.act(action, menu.name, cx),
                None => self.menu = Some(menu),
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
        let lobby_changed = matches!(event, Event::LobbySnapshot(_));
        if lobby_changed {
            self.roster.search(self.search.text(), cx.world);
            if self.whom().is_none() {
                self.roster.choose_first(cx.world);
            }
        }
        lobby_changed
    }

    fn takes_every_key(&self) -> bool {
        true
    }

    fn dismiss_dialog(&mut self, _cx: &mut Context) {
        self.menu = None;
    }

    fn has_text_field(&self) -> bool {
        self.menu.is_none()
    }
}
