//! The lobby: five tabs, each a column of rows to choose from. This file has what its keys and clicks do.
//!
//! | File | Has |
//! |---|---|
//! | `tabs` | Which rows each tab lists |
//! | `item`, `row` | What choosing a row does, and its words |
//! | `view` | Where the `header`, the `welcome`, the `menu` and the `side` panels go |

mod challenges;
mod header;
mod item;
mod menu;
mod row;
mod side;
mod tabs;
mod view;
mod welcome;

use std::sync::Arc;
use std::time::Instant;

use self::item::{Item, ItemId};
use self::side::Panel;
use self::tabs::{Section, Tab};
use super::damage::Damage;
use super::features::{self, Feature};
use super::page::Effect;
use super::prelude::*;
use super::widgets::{ChatBox, ChatFocus, Picked, Selection, neighbour};
use crate::protocol::{Command, Event, LobbySnapshot, Room};

const TALK: Key = Key::Char('t');

#[derive(Clone, Copy)]
enum Action {
    Step,
    Choose,
    OtherTab,
    Back,
    Accept,
    Decline,
    Options,
    Play,
    Rules,
    Talk,
    Feature(&'static Feature),
}

pub(super) struct Lobby {
    tab: Tab,
    /// The row that the player has moved the cursor to. Until then, it is on the one that they most likely want.
    chosen: Option<Chosen>,
    /// The first row in view, in the section that has the cursor.
    scrolled: usize,
    chat: ChatBox,
    /// The chat has the keyboard. That is only ever so on the People tab.
    is_talking: bool,
    /// The first agenda has come.
    has_agenda: bool,
    /// The snapshot that the screen shows.
    snapshot: Arc<LobbySnapshot>,
}

#[derive(Clone, Copy)]
struct Chosen {
    id: ItemId,
    /// How many rows above it have the same id, as two challenges by one player can.
    twins_above: usize,
}

fn items<'a>(sections: &[Section<'a>]) -> impl Iterator<Item = Item<'a>> {
    sections.iter().flat_map(|section| section.items.iter().copied())
}

impl Lobby {
    pub(super) fn new(world: &World) -> Self {
        Self {
            tab: Tab::Play,
            chosen: None,
            scrolled: 0,
            chat: ChatBox::new(world),
            is_talking: false,
            has_agenda: false,
            snapshot: world.lobby.clone(),
        }
    }

    /// The row that has the cursor, with its number among all the tab's rows.
    fn cursor<'a>(&self, sections: &[Section<'a>], world: &World) -> Option<(usize, Item<'a>)> {
        let find = |Chosen { id, twins_above }| {
            items(sections).enumerate().filter(|(_, item)| item.id() == id).take(twins_above + 1).last()
        };
        let likely = || find(Chosen { id: self.tab.likely_item(world)?, twins_above: 0 });
        self.chosen.and_then(find).or_else(likely).or_else(|| items(sections).enumerate().next())
    }

    fn chosen_item<'a>(&self, world: &'a World) -> Option<Item<'a>> {
        Some(self.cursor(&self.tab.sections(world), world)?.1)
    }

    fn open_tab(&mut self, tab: Tab) {
        self.tab = tab;
        self.chosen = None;
        self.is_talking = false;
    }

    fn start_talking(&mut self) {
        self.open_tab(Tab::People);
        self.is_talking = true;
    }

    fn keymap(&self, world: &World) -> Keymap<Action> {
        let mut keys = Keymap::new();
        if !world.agenda.invitations.is_empty() {
            let in_footer = self.shows_invitations();
            keys.add('y', Action::Accept, "Y", "accept")
                .about("Accept the invitation")
                .essential()
                .in_footer = in_footer;
            keys.add('n', Action::Decline, "N", "decline")
                .about("Decline the invitation")
                .essential()
                .in_footer = in_footer;
        }
        let is_play = self.tab == Tab::Play;
        keys.add(CHOOSE, Action::Choose, "Enter", if is_play { "play" } else { "open" })
            .about("Choose this row")
            .essential();
        keys.add(Selection::KEYS, Action::Step, "Up Down", "Move").not_in_footer();
        keys.add(LEFT_RIGHT, Action::OtherTab, "Left Right", "tabs").about("Change the tab").essential();
        keys.add('o', Action::Options, "O", "match options").about("Options for a new match").in_footer =
            is_play;
        keys.add('p', Action::Play, "P", features::PLAY.name).not_in_footer();
        keys.add('r', Action::Rules, "R", "rules").about(features::RULES.name);
        if world.welcome.chat {
            keys.add(TALK, Action::Talk, "T", "talk").about("Talk in the chat").in_footer =
                self.tab == Tab::People;
        }
        keys.add('q', Action::Feature(&features::QUIT), "Q", "quit").about(features::QUIT.name).essential();
        for &feature in features::ALL.iter().filter(|feature| feature.is_offered(world)) {
            if let Some(key) = feature.key().filter(|key| keys.action_for(*key).is_none()) {
                keys.add(key, Action::Feature(feature), feature.cap, feature.name).not_in_footer();
            }
        }
        keys.alias(TABS, Action::OtherTab);
        keys.alias(Key::Esc, Action::Back);
        keys
    }

    /// Moves the cursor. A click also chooses its row.
    fn step(&mut self, input: &Input, cx: &mut Context) {
        if !self.is_talking {
            // The sections that the cursor leaves and enters become other parts.
            cx.changes_only(Part::Sentence);
        }
        let sections = self.tab.sections(cx.world);
        let mut selection = Selection::new(menu::ZONE);
        selection.index = self.cursor(&sections, cx.world).map_or(0, |(number, _)| number);
        let Some(picked) = selection.input(input, items(&sections).count()) else { return };
        if let Some(item) = self.point_at(selection.index, cx.world).filter(|_| picked == Picked::Clicked) {
            cx.effects.push(item.effect(cx.world));
        }
    }

    /// Puts the cursor on the row with this number.
    fn point_at<'a>(&mut self, number: usize, world: &'a World) -> Option<Item<'a>> {
        let sections = self.tab.sections(world);
        let item = items(&sections).nth(number)?;
        let twins_above = items(&sections).take(number).filter(|above| above.id() == item.id()).count();
        self.chosen = Some(Chosen { id: item.id(), twins_above });
        self.is_talking = false;
        Some(item)
    }

    fn click(&mut self, target: Target, cx: &mut Context) {
        let index = usize::from(target.index);
        match target.zone {
            header::ZONE => self.open_tab(Tab::all(cx.world).get(index).copied().unwrap_or(self.tab)),
            welcome::ZONE => {
                let feature = welcome::tips(cx.world).get(index).and_then(|tip| tip.leads_to);
                cx.effects.push(feature.map_or(Effect::Press(Key::Char('?')), |it| it.effect(cx.world)));
            }
            menu::MORE_ZONE => drop(self.point_at(index, cx.world)),
            side::ZONE if self.is_talking => {}
            side::ZONE => cx.effects.extend(Panel::clicked(target).and_then(|panel| panel.effect(cx.world))),
            _ => self.step(&Input::Click(target), cx),
        }
    }

    fn act(&mut self, action: Action, key: Key, cx: &mut Context) {
        let world = cx.world;
        let item = self.chosen_item(world);
        let game = item.map_or(world.game(), |item| item.game(world));
        // The invitation on show is the one with the cursor, or else the first.
        let inviter = match item {
            Some(Item::Invitation(invitation)) => Some(invitation.from.clone()),
            _ => world.inviter().cloned(),
        };
        match action {
            Action::Step => self.step(&Input::Key(key), cx),
            Action::Choose => cx.effects.extend(item.map(|item| item.effect(world))),
            Action::OtherTab => self.open_tab(neighbour(Tab::all(world), &self.tab, key.is_backwards())),
            Action::Back => self.open_tab(Tab::Play),
            Action::Accept => cx.send(Command::Accept(inviter)),
            Action::Decline => cx.send(Command::Decline { from: inviter, reason: None }),
            Action::Options => cx.effects.extend(item.map(|item| Effect::Open(item.options(world)))),
            Action::Play => cx.effects.push(features::play_next_level(game, world)),
            Action::Rules => cx.open(Destination::Rules(game)),
            Action::Talk => self.start_talking(),
            Action::Feature(feature) => cx.effects.push(feature.effect(world)),
        }
    }

    /// What looks different on this tab from how it did with `before`. In a large lobby that is seldom anything.
    fn damage_between(&self, before: &LobbySnapshot, now: &LobbySnapshot) -> Damage {
        // One more than is listed, since the player may be among them.
        let people_differ = |listed: usize| {
            let [before, now] = [before, now]
                .map(|it| it.free_first().iter().take(listed + 1).map(|index| &it.people[*index as usize]));
            !before.eq(now)
        };
        let [live_before, live] = [before, now].map(|it| &it.live[..it.live.len().min(tabs::MATCHES_LISTED)]);
        let [featured_before, featured] = [before, now].map(|it| it.featured.as_ref().map(Arc::as_ptr));
        let tab_differs = match self.tab {
            Tab::Play | Tab::Learn | Tab::You => before.daily != now.daily,
            Tab::Compete => before.recent != now.recent || live_before != live || featured_before != featured,
            Tab::People => people_differ(tabs::PEOPLE_LISTED),
        };
        let offers_differ = before.seeks != now.seeks
            || before.challenges != now.challenges
            || before.tournaments != now.tournaments;
        if tab_differs || offers_differ {
            return Damage::WHOLE;
        }
        let mut damage = Damage::NONE;
        let counts = [before, now].map(|it| header::rounded(it.people.len()));
        if counts[0] != counts[1] {
            damage |= Part::Header.into();
            // The welcome has a tip for somebody who is alone.
            if counts.iter().any(|count| *count <= 1) {
                damage |= Part::Welcome.into();
            }
        }
        if self.tab == Tab::Play && people_differ(side::PEOPLE_LISTED) {
            damage |= Panel::HereNow.part().into();
        }
        damage
    }
}

impl Page for Lobby {
    fn keys(&self, world: &World, _now: Instant) -> Vec<KeyHelp> {
        if self.is_talking { self.chat.keys() } else { self.keymap(world).into_help() }
    }

    fn input(&mut self, input: Input, cx: &mut Context) {
        match input {
            Input::Hover(_) => {}
            Input::Click(target) => self.click(target, cx),
            Input::Scroll { over: Some(target), .. } if Panel::clicked(target) == Some(Panel::WholeChat) => {
                self.chat.input(&input, cx);
            }
            _ if self.is_talking => self.is_talking = self.chat.input(&input, cx) == ChatFocus::Kept,
            Input::Scroll { .. } => self.step(&input, cx),
            _ => {
                if let Some((action, key)) = self.keymap(cx.world).find(&input) {
                    self.act(action, key, cx);
                }
            }
        }
    }

    fn event(&mut self, event: &Event, cx: &mut Context) -> bool {
        match event {
            // An invitation that was already waiting gets the cursor. One that comes later must not take Enter.
            Event::Agenda(agenda) if !self.has_agenda => {
                self.has_agenda = true;
                let is_untouched = self.tab == Tab::Play && self.chosen.is_none();
                if is_untouched && !agenda.invitations.is_empty() && cx.world.awaiting_move(None).is_empty() {
                    self.point_at(0, cx.world);
                }
                true
            }
            // Somebody who was only watching may want to watch another.
            Event::Left { .. } if self.tab != Tab::Compete => {
                self.open_tab(Tab::Play);
                true
            }
            Event::LobbySnapshot(snapshot) => {
                let before = std::mem::replace(&mut self.snapshot, snapshot.clone());
                cx.damage = self.damage_between(&before, snapshot);
                cx.damage != Damage::NONE
            }
            Event::Chat(line) => {
                cx.changes_only(Part::Chat);
                line.room == Room::Lobby && matches!(self.tab, Tab::Play | Tab::People)
            }
            _ => false,
        }
    }

    fn reply(&mut self, command: &Command, reply: Reply, _cx: &mut Context) -> bool {
        self.chat.reply(command, reply);
        false
    }

    fn role(&self) -> Role {
        Role::Lobby
    }

    fn takes_every_key(&self) -> bool {
        self.is_talking
    }

    fn shows_invitations(&self) -> bool {
        self.tab == Tab::Play
    }

    fn effect_of_enter(&self, world: &World) -> Option<Effect> {
        Some(self.chosen_item(world).filter(|_| !self.is_talking)?.effect(world))
    }

    fn give_up_chat(&mut self, world: &World) -> Option<ChatBox> {
        self.is_talking = false;
        Some(std::mem::replace(&mut self.chat, ChatBox::new(world)))
    }

    fn take_over_chat(&mut self, chat: ChatBox) {
        self.chat = chat;
        self.start_talking();
    }

    fn title(&self, world: &World) -> Option<String> {
        world.agenda.matches.iter().any(|own| own.your_move && !own.solo).then(|| "Your move".to_owned())
    }
}
