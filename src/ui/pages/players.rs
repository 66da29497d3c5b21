//! Finding a player, here or away.

use std::time::Instant;

use super::forms::NAME_CHARACTERS;
use super::frame::{EmptyPage, PageFrame};
use crate::games::GameKind;
use crate::protocol::document::empty;
use crate::protocol::{Command, Event, Name};
use crate::ui::features;
use crate::ui::page::Company;
use crate::ui::prelude::*;
use crate::ui::widgets::{Centered, Field, Picked, Roster, RosterView};

const EMPTY: EmptyPage = EmptyPage { offer: &features::SEND_LINK };

pub(super) struct Players {
    game: GameKind,
    search: Field,
    roster: Roster,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Action {
    Step,
    Invite,
    Menu,
    Back,
}

impl Players {
    pub(super) fn new(game: GameKind, world: &World) -> Self {
        let mut roster = Roster::new(0);
        roster.choose_first(world);
        Self { game, search: Field::new(NAME_CHARACTERS), roster }
    }

    /// The chosen player, or else whoever has the name typed.
    fn whom(&self) -> Option<Name> {
        self.roster.chosen().cloned().or_else(|| Name::parse(self.search.text().trim()).ok())
    }

    fn keymap(&self) -> Keymap<Action> {
        let mut keys = Keymap::new();
        keys.add(
            Key::Enter,
            Action::Invite,
            "Enter",
            if self.whom().is_some() { "invite" } else { "send a link" },
        );
        if self.whom().is_some() {
            keys.add(Key::Tab, Action::Menu, "Tab", "more");
        }
        keys.add(SCROLLING, Action::Step, "Up Down", "move");
        keys.add_back(Action::Back);
        keys
    }

    fn render_empty(&self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        match self.whom() {
            Some(name) => {
                let text = format!(
                    "{name} is not here. If they have an account, Enter leaves them an invitation. If they are new, \
                     go back and choose \"{}\".",
                    EMPTY.offer.name
                );
                Centered(Text::styled(text, ui.look.muted))
                    .render(area.centered_horizontally(Length(56)), buf);
            }
            None if self.search.text().is_empty() => {
                EMPTY.render("Nobody else is here right now.", area, buf, ui)
            }
            None => EMPTY.render(&empty::player_search().reason, area, buf, ui),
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
            self.render_empty(list, buf, ui);
        }
    }
}

impl Page for Players {
    fn keys(&self, _world: &World, _now: Instant) -> Vec<KeyHelp> {
        self.keymap().into_help()
    }

    fn input(&mut self, input: Input, cx: &mut Context) {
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
        match self.whom() {
            Some(name) if action == Action::Menu => cx.open(Destination::Player(name)),
            Some(name) => {
                cx.close();
                cx.open(Destination::NewMatch(self.game, Company::Player(name)));
            }
            None => {
                cx.close();
                EMPTY.take_offer(cx);
            }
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

    /// Its text field would keep it over the table, so it closes once a match is proposed.
    fn is_ended_by(&self, event: &Event, asked: Option<&Command>) -> bool {
        matches!((event, asked), (Event::Answer(_), Some(Command::Propose(_))))
    }

    fn takes_every_key(&self) -> bool {
        true
    }
}
