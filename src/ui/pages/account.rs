//! The player's name, keys and blocked players.

use std::time::Instant;

use super::frame::{self, PageFrame};
use crate::protocol::{AccountCommand, Answer, Command, Entrance, KeyInfo, Name, Query};
use crate::ui::prelude::*;
use crate::ui::widgets::{Listing, Selection};

const FOR_GUESTS: &str = "You are a guest. Your pass brings you back to your matches and your progress. An SSH key also keeps your name for you, and gives you a rating. Choose Pass to see how to make one with ssh-keygen -t ed25519.";

pub(super) struct Account {
    keys: Vec<KeyInfo>,
    blocked: Vec<Name>,
    selection: Selection,
}

#[derive(Clone, Copy)]
enum Row<'a> {
    Name,
    ShowPass,
    ReplacePass,
    Key(&'a KeyInfo),
    MakeLink,
    UseLink,
    LinkBrowser,
    Recovery,
    Block,
    Blocked(&'a Name),
    Delete,
}

#[derive(Clone, Copy)]
enum Action {
    Step,
    Choose,
    Back,
}

impl<'a> Row<'a> {
    fn words(self, world: &'a World) -> (&'static str, &'a str) {
        match self {
            Self::Name => ("Name", world.player.name.as_str()),
            Self::Key(key) if key.is_browser => {
                (if key.current { "This one" } else { "Browser" }, &key.fingerprint)
            }
            Self::LinkBrowser => ("Link", "Sign in to an account that has a key"),
            Self::Key(key) => (if key.current { "This key" } else { "Other key" }, &key.fingerprint),
            Self::ShowPass => ("Pass", "Show it, and how to move to a key"),
            Self::ReplacePass => ("", "Replace it"),
            Self::MakeLink => ("Link", "Add a key or a browser"),
            Self::UseLink => ("", "Enter a code"),
            Self::Recovery => ("Recovery", "Get a recovery code"),
            Self::Block => ("Blocked", "Block a player"),
            Self::Blocked(name) => ("", name.as_str()),
            Self::Delete => ("Delete", "Delete this account"),
        }
    }

    /// What Enter does, in a word and in a sentence.
    fn purpose(self) -> (&'static str, &'static str) {
        match self {
            Self::Name => ("rename", "What other players see."),
            Self::ShowPass => ("show", "Whoever sees it can sign in as you."),
            Self::ReplacePass => ("replace", "Do this if somebody else has seen it."),
            Self::Key(key) if key.is_browser => ("remove", "A browser that signs in to this account."),
            Self::LinkBrowser => ("enter a code", "Play here as the account that you use over SSH."),
            Self::Key(_) => ("remove", "A key that signs in to this account."),
            Self::MakeLink => ("get a code", "Get a code to type on your other computer or your phone."),
            Self::UseLink => ("enter it", "Use a link code, a recovery code or a guest's pass."),
            Self::Recovery => ("get a code", "A code to keep, in case you lose your keys."),
            Self::Block => ("block", "Get no more chat or invitations from somebody."),
            Self::Blocked(_) => ("unblock", "You hear no chat or invitations from this player."),
            Self::Delete => ("delete", "Forever. Your opponents keep the matches that they played with you."),
        }
    }

    fn choose(self, cx: &mut Context) {
        let confirm = |title, text, command: AccountCommand| Destination::Confirm {
            title,
            text,
            command: command.into(),
        };
        match self {
            Self::Name => cx.open(Destination::Prompt(Question::NewName)),
            Self::Key(KeyInfo { fingerprint, is_browser: true, .. }) => {
                let text = format!("This browser will no longer sign in as you:\n{fingerprint}");
                cx.open(confirm("Remove the browser?", text, AccountCommand::Unlink(fingerprint.clone())));
            }
            Self::Key(KeyInfo { fingerprint, .. }) => {
                let text = format!("This key will no longer sign in as you:\n{fingerprint}");
                cx.open(confirm("Remove the key?", text, AccountCommand::Unlink(fingerprint.clone())));
            }
            Self::ShowPass => cx.send(AccountCommand::ShowPass.into()),
            Self::ReplacePass => {
                let text = "The old one stops working, so keep the new one.".to_owned();
                cx.open(confirm("Replace your pass?", text, AccountCommand::ReplacePass));
            }
            Self::MakeLink => cx.send(AccountCommand::Link(None).into()),
            Self::UseLink | Self::LinkBrowser => cx.open(Destination::Prompt(Question::LinkCode)),
            Self::Recovery => {
                let text = "It is shown once, and any earlier one stops working.".to_owned();
                cx.open(confirm("Make a recovery code?", text, AccountCommand::Recovery));
            }
            Self::Block => cx.open(Destination::Prompt(Question::WhomToBlock)),
            Self::Blocked(name) => {
                cx.send(AccountCommand::Unblock(name.clone()).into());
                cx.send(Query::Blocked.into());
            }
            Self::Delete => cx.open(Destination::Prompt(Question::NameToDelete)),
        }
    }
}

impl Account {
    pub(super) fn new(cx: &mut Context) -> Self {
        let mut account = Self { keys: Vec::new(), blocked: Vec::new(), selection: Selection::new(0) };
        account.uncovered(cx);
        account
    }

    fn rows(&self, world: &World) -> Vec<Row<'_>> {
        let is_browser = world.welcome.entrance == Entrance::Browser;
        let mut rows = vec![Row::Name];
        if world.player.id.is_guest() {
            rows.extend([Row::ShowPass, Row::ReplacePass]);
            rows.extend(is_browser.then_some(Row::LinkBrowser));
        } else {
            rows.extend(self.keys.iter().map(Row::Key));
            rows.extend([Row::MakeLink, Row::UseLink, Row::Recovery].into_iter().filter(|_| !is_browser));
        }
        rows.push(Row::Block);
        rows.extend(self.blocked.iter().map(Row::Blocked));
        rows.extend((!is_browser || world.player.id.is_guest()).then_some(Row::Delete));
        rows
    }

    fn keymap(&self, world: &World) -> Keymap<Action> {
        let mut keys = Keymap::new();
        let verb = self.rows(world).get(self.selection.index).map_or("choose", |row| row.purpose().0);
        keys.add(CHOOSE, Action::Choose, "Enter", verb);
        frame::list_keys(&mut keys, Action::Step);
        frame::back_keys(&mut keys, Action::Back);
        keys
    }
}

impl StatefulWidget for &mut Account {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let look = ui.look;
        let world = ui.world();
        let entries = self.rows(&world);
        let mut selection = self.selection;
        let inner = PageFrame {
            title: "Your account",
            rows: entries.len() + if world.player.id.is_guest() { 7 } else { 3 },
            look,
        }
        .surround(area, buf);
        let about = entries.get(selection.index).map_or("", |row| row.purpose().1);
        let mut text = Text::from(Line::styled(about, look.muted));
        text.extend(["", FOR_GUESTS].into_iter().filter(|_| world.player.id.is_guest()));
        let text = wrapped(text);
        let room =
            inner.height.saturating_sub(wrapped_rows(&text, inner.width.saturating_sub(2)).max(2) + 1).max(1);
        let height = entries.len().min(room.into()) as u16;
        let [list, below] = Layout::vertical([Length(height), Min(0)]).spacing(1).areas(inner);
        let row = |index: usize| {
            let (label, value) = entries[index].words(&world);
            [Line::styled(label, look.muted), value.into()]
        };
        Listing::new(&mut selection, entries.len(), [Length(10), Min(0)], row).render(list, buf, ui);
        text.block(Block::new().padding(Padding::left(2))).render(below, buf);
        self.selection = selection;
    }
}

impl Page for Account {
    fn keys(&self, world: &World, _now: Instant) -> Vec<KeyHelp> {
        self.keymap(world).into_help()
    }

    fn input(&mut self, input: Input, cx: &mut Context) {
        let length = self.rows(cx.world).len();
        let found = frame::list_input(&self.keymap(cx.world), &mut self.selection, length, &input);
        match (found.map(|(action, _)| action), self.rows(cx.world).get(self.selection.index)) {
            (Some(Action::Choose), Some(row)) => row.choose(cx),
            (Some(Action::Back), _) => cx.close(),
            _ => {}
        }
    }

    fn reply(&mut self, _command: &Command, reply: Reply, _cx: &mut Context) -> bool {
        match reply {
            Ok(Answer::Keys(keys)) => self.keys.clone_from(keys),
            Ok(Answer::Blocked(names)) => self.blocked.clone_from(names),
            _ => return false,
        }
        true
    }

    fn uncovered(&mut self, cx: &mut Context) {
        if !cx.world.player.id.is_guest() {
            cx.send(Query::Keys.into());
        }
        cx.send(Query::Blocked.into());
    }
}
