//! The lobby: what its keys and clicks do.

mod agenda;
mod border_keys;
mod challenges;
mod chat;
mod daily;
mod header;
mod invitation;
mod layout;
mod live;
mod play;
mod players;
mod tips;
mod view;

use std::sync::Arc;
use std::time::Instant;

use self::agenda::AgendaItem;
use self::challenges::Challenges;
use self::layout::Panel;
use super::prelude::*;
use super::widgets::{ChatBox, ChatFocus, Picked, Roster, Selection};
use crate::games::GameKind;
use crate::protocol::{
    Among, Command, Event, ExploreFrom, LobbySnapshot, MatchId, Paging, Query, Room, StudyCommand,
    WantedPuzzle,
};

const MENU_ZONE: u8 = 0;
const PLAYERS_ZONE: u8 = 1;
const MATCHES_ZONE: u8 = 2;
const BUTTON_ZONE: u8 = 3;
const FEATURED_ZONE: u8 = 4;
const LIVE_ZONE: u8 = 5;
const RECENT_ZONE: u8 = 6;

#[derive(Clone, Copy)]
enum Action {
    Step,
    Choose,
    NextPanel,
    Back,
    Accept,
    Decline,
    Cancel,
    Dismiss,
    Take(&'static str),
    Challenges,
    Tournaments,
    Talk,
    Play,
    Invite,
    Join,
    Watch,
    Leaders,
    Levels,
    Lessons,
    Daily,
    Explore,
    Rules,
    Settings,
    Profile,
    History,
    Account,
    Friend,
    Feedback,
    Report,
    Quit,
}

pub(super) struct Lobby {
    focus: Panel,
    menu: Selection,
    players: Roster,
    matches: Selection,
    challenges: Challenges,
    chat: ChatBox,
    /// The snapshot and the panels that the screen shows.
    snapshot: Arc<LobbySnapshot>,
    shown: Vec<Panel>,
}

/// A click that presses a lobby key even while the chat has the keyboard.
fn button(letter: char) -> Target {
    Target::new(BUTTON_ZONE, letter as usize)
}

impl Lobby {
    pub(super) fn new(world: &World) -> Self {
        Self {
            focus: Panel::Play,
            menu: Selection::new(MENU_ZONE),
            players: Roster::new(PLAYERS_ZONE),
            matches: Selection::new(MATCHES_ZONE),
            challenges: Challenges::default(),
            chat: ChatBox::new(world),
            snapshot: world.lobby.clone(),
            shown: Vec::new(),
        }
    }

    fn chosen_game(&self) -> GameKind {
        GameKind::ALL.get(self.menu.index).copied().unwrap_or(GameKind::ALL[0])
    }

    fn keymap(&self, world: &World) -> Keymap<Action> {
        let mut keys = Keymap::new();
        let agenda = &world.agenda;
        if !agenda.invitations.is_empty() {
            keys.add('y', Action::Accept, "Y", "accept").about("Accept the invitation").not_in_footer();
            keys.add('n', Action::Decline, "N", "decline").about("Decline it").not_in_footer();
        }
        let enter = match self.focus {
            Panel::Players => "invite",
            _ => "open",
        };
        keys.add(CHOOSE, Action::Choose, "Enter", enter).about("Choose").in_footer =
            self.focus != Panel::Play;
        if world.is_waiting() {
            keys.add('c', Action::Cancel, "C", "cancel").about("Stop waiting").not_in_footer();
        }
        if !world.results.is_empty() {
            keys.add('d', Action::Dismiss, "D", "dismiss").about("Mark results as seen").not_in_footer();
        }
        for digit in self.challenges.digits() {
            keys.add(digit, Action::Take(digit), digit, "Take that challenge").not_in_footer();
        }
        keys.add('p', Action::Play, "P", "play").about("Play").essential();
        let search = if self.focus == Panel::Players { "search" } else { "invite" };
        keys.add('i', Action::Invite, "I", search).about("Find and invite a player");
        keys.add('j', Action::Join, "J", "join").about("Join with a code");
        keys.add('w', Action::Watch, "W", "watch").about("Watch a match");
        keys.add('l', Action::Leaders, "L", "leaders").about("Leaders");
        keys.add('v', Action::Levels, "V", "levels").about("The computer's levels");
        keys.add('u', Action::Tournaments, "U", "tournaments").about("Tournaments");
        keys.add('e', Action::Lessons, "E", "learn").about("Lessons").not_in_footer();
        keys.add('z', Action::Daily, "Z", "puzzle").about("Today's puzzle").not_in_footer();
        keys.add('x', Action::Explore, "X", "explore").about("The analysis board").not_in_footer();
        keys.add('r', Action::Rules, "R", "rules").about("Rules");
        keys.add('s', Action::Settings, "S", "settings").about("Settings and themes");
        if world.welcome.chat {
            keys.add('t', Action::Talk, "T", "talk").about("Talk in the chat");
        }
        keys.add('m', Action::Profile, "M", "me").about("Your profile");
        keys.add('h', Action::History, "H", "history").about("Your history");
        keys.add('a', Action::Account, "A", "account").about("Your name, keys and account");
        keys.add('o', Action::Challenges, "O", "challenges").about("Open challenges").not_in_footer();
        keys.add('b', Action::Friend, "B", "friend").about("Bring a friend").not_in_footer();
        keys.add('f', Action::Feedback, "F", "feedback").about("Feedback to the host").not_in_footer();
        keys.add('!', Action::Report, "!", "report").about("Report a player").not_in_footer();
        keys.add(TABS, Action::NextPanel, "Tab", "Next panel").not_in_footer();
        keys.add('q', Action::Quit, "Q", "quit").about("Quit").essential();
        keys.alias(Selection::KEYS, Action::Step);
        keys.alias(Key::Esc, Action::Back);
        keys
    }

    fn can_focus(&self, panel: Panel, world: &World) -> bool {
        match panel {
            Panel::Matches => AgendaItem::all(world).next().is_some(),
            Panel::Chat => world.welcome.chat,
            Panel::Players => self.players.len(world) > 0,
            other => other == Panel::Play,
        }
    }

    fn focus_next(&mut self, backwards: bool, world: &World) {
        let mut order = [Panel::Play, Panel::Matches, Panel::Players, Panel::Chat];
        if backwards {
            order.reverse();
        }
        let after = order.into_iter().cycle().skip_while(|panel| *panel != self.focus).skip(1);
        self.focus =
            after.take(order.len()).find(|panel| self.can_focus(*panel, world)).unwrap_or(Panel::Play);
        if self.focus == Panel::Players
            && self.players.chosen().is_none_or(|name| world.person(name).is_none())
        {
            self.players.choose_first(world);
        }
    }

    /// Moves the selection of one panel.
    fn step(&mut self, panel: Panel, input: &Input, cx: &mut Context) -> Option<Picked> {
        match panel {
            Panel::Matches => self.matches.input(input, AgendaItem::all(cx.world).count()),
            Panel::Players => self.players.input(input, cx.world),
            Panel::Chat => {
                self.chat.input(input, cx);
                None
            }
            _ => self.menu.input(input, play::menu(cx.world).len()),
        }
    }

    fn choose(&mut self, cx: &mut Context) {
        let world = cx.world;
        match self.focus {
            Panel::Play => {
                cx.effects.extend(play::menu(world).into_iter().nth(self.menu.index).map(|item| item.effect))
            }
            Panel::Players => {
                if let Some(name) = self.players.chosen() {
                    cx.open(Destination::Invite(self.chosen_game(), name.clone()));
                }
            }
            Panel::Matches => {
                if let Some(item) = AgendaItem::all(world).nth(self.matches.index) {
                    item.open(cx);
                }
            }
            _ => {}
        }
    }

    fn click(&mut self, target: Target, cx: &mut Context) {
        let lobby = &cx.world.lobby;
        let index = usize::from(target.index);
        let command = match target.zone {
            BUTTON_ZONE => {
                self.focus = Panel::Play;
                return self.input(Input::Key(Key::Char(char::from(target.index as u8))), cx);
            }
            FEATURED_ZONE => lobby.featured.as_ref().map(|state| Command::Watch(state.id.to_string())),
            LIVE_ZONE => lobby.live.get(index).map(|live| Command::Watch(live.id.to_string())),
            RECENT_ZONE => lobby.recent.get(index).map(|result| Query::Replay(result.id).into()),
            _ => {
                self.focus = panel_of(target);
                if self.step(self.focus, &Input::Click(target), cx) == Some(Picked::Clicked) {
                    self.choose(cx);
                }
                None
            }
        };
        if let Some(command) = command {
            cx.send(command);
        }
    }

    /// Whether the screen would look different from how it did with `before`.
    fn differs(&self, before: &LobbySnapshot, world: &World) -> bool {
        let now = &*world.lobby;
        let [live_before, live] = [before, now].map(|it| &it.live[..it.live.len().min(live::LISTED)]);
        let [featured_before, featured] = [before, now].map(|it| it.featured.as_ref().map(Arc::as_ptr));
        // A panel that is not on show matters only when it asks for a different height.
        let differs =
            |panel, resized: bool, changed: bool| resized || (changed && self.shown.contains(&panel));
        header::rounded(before.people.len()) != header::rounded(now.people.len())
            || before.daily != now.daily
            || self.players.differs(before, world)
            || before.tournaments != now.tournaments
            || differs(Panel::Live, live_before.len() != live.len(), live_before != live)
            || differs(Panel::Recent, before.recent.len() != now.recent.len(), before.recent != now.recent)
            || differs(
                Panel::Featured,
                featured_before.is_some() != featured.is_some(),
                featured_before != featured,
            )
    }

    fn act(&mut self, action: Action, key: Key, cx: &mut Context) {
        let game = self.chosen_game();
        let page = Paging::default();
        let inviter = cx.world.inviter().cloned();
        match action {
            Action::Step => {
                self.step(self.focus, &Input::Key(key), cx);
            }
            Action::Choose => self.choose(cx),
            Action::NextPanel => self.focus_next(key.is_backwards(), cx.world),
            Action::Back => self.focus = Panel::Play,
            Action::Talk => self.focus = Panel::Chat,
            Action::Accept => cx.send(Command::Accept(inviter)),
            Action::Decline => cx.send(Command::Decline { from: inviter, reason: None }),
            Action::Cancel => cx.send(Command::Cancel),
            Action::Dismiss => cx.send(Command::Dismiss),
            Action::Take(digit) => self.challenges.take(digit, cx),
            Action::Challenges => cx.send(Query::Challenges(page).into()),
            Action::Tournaments => cx.send(Query::Tournaments.into()),
            Action::Play => cx.open(Destination::NewMatch(game)),
            Action::Invite => cx.open(Destination::Players(game)),
            Action::Join => cx.open(Destination::Prompt(Question::JoinCode)),
            Action::Watch => cx.send(Query::Live(page).into()),
            Action::Levels => cx.send(Query::Levels(game).into()),
            Action::Leaders => cx.send(Query::Top { game, among: Among::People, page }.into()),
            Action::Lessons => cx.send(Query::Lessons(None).into()),
            Action::Daily => cx.send(StudyCommand::Puzzle(WantedPuzzle::Daily).into()),
            Action::Explore => {
                let from = if game.has_review() { ExploreFrom::Empty(game, None) } else { ExploreFrom::Here };
                cx.send(StudyCommand::Explore(from).into());
            }
            Action::Rules => cx.open(Destination::Rules(game)),
            Action::Settings => cx.open(Destination::Settings),
            Action::Profile => cx.send(Query::Profile(None).into()),
            Action::History => cx.send(Query::History { name: None, page }.into()),
            Action::Account => cx.open(Destination::Account),
            Action::Friend => cx.open(Destination::BringFriend),
            Action::Feedback => cx.open(Destination::Feedback),
            Action::Report => {
                let chosen = self.players.chosen().filter(|_| self.focus == Panel::Players);
                cx.open(Destination::Prompt(Question::Report(chosen.cloned())));
            }
            Action::Quit => cx.send(Command::Quit),
        }
    }
}

fn panel_of(target: Target) -> Panel {
    match target.zone {
        PLAYERS_ZONE => Panel::Players,
        MATCHES_ZONE => Panel::Matches,
        Target::CHAT_ZONE => Panel::Chat,
        _ => Panel::Play,
    }
}

impl Page for Lobby {
    fn keys(&self, world: &World, _now: Instant) -> Vec<KeyHelp> {
        if self.focus == Panel::Chat { self.chat.keys() } else { self.keymap(world).into_help() }
    }

    fn input(&mut self, input: Input, cx: &mut Context) {
        match input {
            Input::Hover(target) => self.menu.index = target.index_in(MENU_ZONE).unwrap_or(self.menu.index),
            Input::Scroll { over, .. } => {
                self.step(over.map_or(self.focus, panel_of), &input, cx);
            }
            Input::Click(target) => self.click(target, cx),
            Input::Key(key @ (Key::Tab | Key::BackTab)) => self.focus_next(key.is_backwards(), cx.world),
            _ if self.focus == Panel::Chat => {
                if self.chat.input(&input, cx) == ChatFocus::Lost {
                    self.focus = Panel::Play;
                }
            }
            _ => {
                if let Some((action, key)) = self.keymap(cx.world).find(&input) {
                    self.act(action, key, cx);
                }
            }
        }
    }

    fn event(&mut self, event: &Event, cx: &mut Context) -> bool {
        // An emptied player list keeps the focus: Enter must not come to mean something else.
        if matches!(event, Event::Left)
            || (self.focus == Panel::Matches && !self.can_focus(self.focus, cx.world))
        {
            self.focus = Panel::Play;
        }
        match event {
            Event::LobbySnapshot(snapshot) => {
                let before = std::mem::replace(&mut self.snapshot, snapshot.clone());
                self.challenges.update(cx.world) | self.differs(&before, cx.world)
            }
            Event::Agenda(_) => self.challenges.update(cx.world),
            Event::Chat(line) => line.room == Room::Lobby,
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
        self.focus == Panel::Chat
    }

    fn chosen_match(&self, world: &World) -> Option<MatchId> {
        match AgendaItem::all(world).nth(self.matches.index).filter(|_| self.focus == Panel::Matches)? {
            AgendaItem::Result(result) => Some(result.id),
            AgendaItem::Match(own) => Some(own.id),
            _ => None,
        }
    }

    fn give_up_chat(&mut self, world: &World) -> Option<ChatBox> {
        self.focus = Panel::Play;
        Some(std::mem::replace(&mut self.chat, ChatBox::new(world)))
    }

    fn take_over_chat(&mut self, chat: ChatBox) {
        self.chat = chat;
        self.focus = Panel::Chat;
    }

    fn title(&self, world: &World) -> Option<String> {
        world.agenda.matches.iter().any(|own| own.your_move && !own.solo).then(|| "Your move".to_owned())
    }
}
