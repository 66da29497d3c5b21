//! The lobby: what its keys and clicks do.

mod errands;
mod layout;
mod notes;
mod panels;

use std::sync::Arc;
use std::time::Instant;

use self::errands::Errand;
use super::kit::{
    CHOOSE, Canvas, ChatPanel, Context, Destination, Hint, Input, Key, Keymap, List, Page, Picked, Question,
    Reply, Roster, Target, Typed, World,
};
use crate::games::GameKind;
use crate::protocol::{self, Command, Event, LobbySnapshot, Query, Room, Seek};

const GAMES_ZONE: u8 = 0;
const PLAYERS_ZONE: u8 = 1;
const ERRANDS_ZONE: u8 = 2;
/// The digit that joins somebody waiting for each game.
const DIGITS: [&str; 9] = ["1", "2", "3", "4", "5", "6", "7", "8", "9"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Focus {
    Games,
    Errands,
    Chat,
    Players,
}

#[derive(Clone, Copy)]
enum Action {
    Step,
    Choose,
    Turn,
    Back,
    Accept,
    Decline,
    Cancel,
    Dismiss,
    JoinSeeker(GameKind),
    Talk,
    Play,
    Invite,
    Join,
    Watch,
    Leaders,
    Rules,
    Settings,
    Profile,
    History,
    Account,
    Friend,
    Feedback,
    Quit,
}

pub(super) struct Lobby {
    focus: Focus,
    games: List,
    players: Roster,
    errands: List,
    chat: ChatPanel,
    /// The crowd that the screen shows.
    crowd: Arc<LobbySnapshot>,
}

/// Who waits for each game, with the digit that joins them.
fn seekers(world: &World) -> impl Iterator<Item = (&'static str, &Seek)> {
    DIGITS.into_iter().zip(GameKind::ALL).filter_map(|(digit, game)| {
        let seek =
            world.crowd.seeks.iter().find(|seek| seek.game == game && seek.name != world.player.name)?;
        Some((digit, seek))
    })
}

impl Lobby {
    pub(super) fn new(world: &World) -> Self {
        Self {
            focus: Focus::Games,
            games: List::new(GAMES_ZONE),
            players: Roster::new(PLAYERS_ZONE),
            errands: List::new(ERRANDS_ZONE),
            chat: ChatPanel::new(world),
            crowd: world.crowd.clone(),
        }
    }

    fn chosen_game(&self) -> GameKind {
        GameKind::ALL[self.games.selected % GameKind::ALL.len()]
    }

    fn keymap(&self, world: &World) -> Keymap<Action> {
        let mut keys = Keymap::new();
        let desk = &world.desk;
        if !desk.invitations.is_empty() {
            keys.add('y', Action::Accept, "Y", "accept").help("Accept the invitation").help_only();
            keys.add('n', Action::Decline, "N", "decline").help("Decline it").help_only();
        }
        let enter = match self.focus {
            Focus::Players => "invite",
            _ => "open",
        };
        keys.add(CHOOSE, Action::Choose, "Enter", enter).help("Choose").in_footer =
            self.focus != Focus::Games;
        if desk.seeking.is_some() || !desk.pending.is_empty() {
            keys.add('c', Action::Cancel, "C", "cancel").help("Stop waiting").help_only();
        }
        if !world.results.is_empty() {
            keys.add('d', Action::Dismiss, "D", "dismiss").help("Mark results as seen").help_only();
        }
        for (digit, seek) in seekers(world) {
            keys.add(digit, Action::JoinSeeker(seek.game), digit, "Play who is waiting").help_only();
        }
        keys.add('p', Action::Play, "P", "play").help("Play").essential();
        let search = if self.focus == Focus::Players { "search" } else { "invite" };
        keys.add('i', Action::Invite, "I", search).help("Find and invite a player");
        keys.add('j', Action::Join, "J", "join").help("Join with a code");
        keys.add('w', Action::Watch, "W", "watch").help("Watch a match");
        keys.add('l', Action::Leaders, "L", "leaders").help("Leaders");
        keys.add('r', Action::Rules, "R", "rules").help("Rules");
        keys.add('s', Action::Settings, "S", "settings").help("Settings and themes");
        if world.welcome.chat {
            keys.add('t', Action::Talk, "T", "talk").help("Talk in the chat");
        }
        keys.add('m', Action::Profile, "M", "me").help("Your profile");
        keys.add('h', Action::History, "H", "history").help("Your history");
        keys.add('a', Action::Account, "A", "account").help("Your name, keys and account");
        keys.add('b', Action::Friend, "B", "friend").help("Bring a friend").help_only();
        keys.add('f', Action::Feedback, "F", "feedback").help("Feedback to the host").help_only();
        keys.add(&[Key::Tab, Key::BackTab][..], Action::Turn, "Tab", "Next panel").help_only();
        keys.add('q', Action::Quit, "Q", "quit").help("Quit").essential();
        keys.alias(List::KEYS, Action::Step);
        keys.alias(Key::Esc, Action::Back);
        keys
    }

    fn can_focus(&self, focus: Focus, world: &World) -> bool {
        match focus {
            Focus::Games => true,
            Focus::Errands => errands::all(world).next().is_some(),
            Focus::Chat => world.welcome.chat,
            Focus::Players => self.players.len(world) > 0,
        }
    }

    fn turn(&mut self, forwards: bool, world: &World) {
        let mut order = [Focus::Games, Focus::Errands, Focus::Players, Focus::Chat];
        if !forwards {
            order.reverse();
        }
        let after = order.into_iter().cycle().skip_while(|focus| *focus != self.focus).skip(1);
        self.focus =
            after.take(order.len()).find(|focus| self.can_focus(*focus, world)).unwrap_or(Focus::Games);
        if self.focus == Focus::Players
            && self.players.chosen().is_none_or(|name| world.person(name).is_none())
        {
            self.players.choose_first(world);
        }
    }

    /// Moves the selection of one panel.
    fn step(&mut self, focus: Focus, input: &Input, cx: &mut Context) -> Option<Picked> {
        match focus {
            Focus::Games => self.games.input(input, GameKind::ALL.len()),
            Focus::Errands => self.errands.input(input, errands::all(cx.world).count()),
            Focus::Players => self.players.input(input, cx.world),
            Focus::Chat => {
                self.chat.input(input, cx);
                None
            }
        }
    }

    fn choose(&mut self, cx: &mut Context) {
        match self.focus {
            Focus::Games => cx.open(Destination::NewMatch(self.chosen_game())),
            Focus::Players => {
                if let Some(name) = self.players.chosen() {
                    cx.open(Destination::Invite(self.chosen_game(), name.clone()));
                }
            }
            Focus::Errands => match errands::all(cx.world).nth(self.errands.selected) {
                Some(Errand::Result(summary)) => cx.send(Command::Resume(Some(summary.id.to_string()))),
                Some(Errand::Match(own)) => cx.send(Command::Resume(Some(own.id.to_string()))),
                Some(Errand::Pending(_) | Errand::Seeking(_)) => cx.open(Destination::Waiting),
                None => {}
            },
            Focus::Chat => {}
        }
    }

    fn act(&mut self, action: Action, key: Key, cx: &mut Context) {
        let (game, page) = (self.chosen_game(), protocol::Paging::default());
        let inviter = cx.world.desk.invitations.first().map(|invitation| invitation.from.clone());
        match action {
            Action::Step => {
                self.step(self.focus, &Input::Key(key), cx);
            }
            Action::Choose => self.choose(cx),
            Action::Turn => self.turn(key == Key::Tab, cx.world),
            Action::Back => self.focus = Focus::Games,
            Action::Talk => self.focus = Focus::Chat,
            Action::Accept => cx.send(Command::Accept(inviter)),
            Action::Decline => cx.send(Command::Decline(inviter)),
            Action::Cancel => cx.send(Command::Cancel),
            Action::Dismiss => cx.send(Command::Dismiss),
            Action::JoinSeeker(game) => cx.send(Command::Quick(game)),
            Action::Play => cx.open(Destination::NewMatch(game)),
            Action::Invite => cx.open(Destination::Players(game)),
            Action::Join => cx.open(Destination::Prompt(Question::JoinCode)),
            Action::Watch => cx.send(Query::Live(page).into()),
            Action::Leaders => cx.send(Query::Top { game, page }.into()),
            Action::Rules => cx.open(Destination::Rules(game)),
            Action::Settings => cx.open(Destination::Settings),
            Action::Profile => cx.send(Query::Profile(None).into()),
            Action::History => cx.send(Query::History { name: None, page }.into()),
            Action::Account => cx.open(Destination::Account),
            Action::Friend => cx.open(Destination::BringFriend),
            Action::Feedback => cx.open(Destination::Feedback),
            Action::Quit => cx.send(Command::Quit),
        }
    }
}

fn panel_of(target: Target) -> Focus {
    match target.zone {
        PLAYERS_ZONE => Focus::Players,
        ERRANDS_ZONE => Focus::Errands,
        Target::CHAT_ZONE => Focus::Chat,
        _ => Focus::Games,
    }
}

impl Page for Lobby {
    fn draw(&mut self, canvas: &mut Canvas, world: &World) {
        self.lay_out(canvas, world);
    }

    fn hints(&self, world: &World, _now: Instant) -> Vec<Hint> {
        if self.focus == Focus::Chat { self.chat.hints() } else { self.keymap(world).into_hints() }
    }

    fn input(&mut self, input: Input, cx: &mut Context) {
        match input {
            Input::Hover(target) => {
                self.games.selected = target.index_in(GAMES_ZONE).unwrap_or(self.games.selected)
            }
            Input::Scroll { over, .. } => {
                self.step(over.map_or(self.focus, panel_of), &input, cx);
            }
            Input::Click(target) => match panels::key_of_button(target) {
                Some(key) => {
                    self.focus = Focus::Games;
                    self.input(Input::Key(key), cx);
                }
                None => {
                    self.focus = panel_of(target);
                    if self.step(self.focus, &input, cx) == Some(Picked::Clicked) {
                        self.choose(cx);
                    }
                }
            },
            Input::Key(key @ (Key::Tab | Key::BackTab)) => self.turn(key == Key::Tab, cx.world),
            _ if self.focus == Focus::Chat => {
                if self.chat.input(&input, cx) == Typed::Leave {
                    self.focus = Focus::Games;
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
            || (self.focus == Focus::Errands && !self.can_focus(self.focus, cx.world))
        {
            self.focus = Focus::Games;
        }
        match event {
            Event::LobbySnapshot(crowd) => {
                let before = std::mem::replace(&mut self.crowd, crowd.clone());
                let [was, is] = [&before, crowd].map(|crowd| panels::Headcount::of(crowd.people.len()));
                was != is || before.seeks != crowd.seeks || self.players.differs(&before, cx.world)
            }
            Event::Chat(line) => line.room == Room::Lobby,
            _ => false,
        }
    }

    fn reply(&mut self, command: &Command, reply: Reply, _cx: &mut Context) -> bool {
        self.chat.reply(command, reply);
        false
    }

    fn takes_every_key(&self) -> bool {
        self.focus == Focus::Chat
    }

    fn title(&self, world: &World) -> Option<String> {
        world.desk.matches.iter().any(|own| own.your_move && !own.solo).then(|| "Your move".to_owned())
    }
}
