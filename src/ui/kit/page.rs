//! How a page and the shell talk to each other.

use std::sync::Arc;
use std::time::Instant;

use super::{Canvas, ChatLog, Hint, Input, Key};
use crate::games::GameKind;
use crate::protocol::{
    Agenda, Answer, Command, Event, LobbySnapshot, MatchSummary, Name, Player, Refusal, Settings, Welcome,
};
use crate::ui::look::Look;

/// What the server has told this session, kept up to date by the shell.
pub(crate) struct World {
    pub(crate) welcome: Arc<Welcome>,
    pub(crate) player: Player,
    pub(crate) settings: Settings,
    pub(crate) look: Look,
    pub(crate) crowd: Arc<LobbySnapshot>,
    pub(crate) desk: Arc<Agenda>,
    pub(crate) results: Vec<MatchSummary>,
    /// The lobby's chat. A table keeps its own.
    pub(crate) chat: ChatLog,
    /// The most that a text field need hold, in bytes.
    pub(crate) line_bytes: usize,
    pub(crate) columns: i32,
    pub(crate) rows: i32,
}

pub(crate) type Reply<'a> = Result<&'a Answer, &'a Refusal>;

/// Pages lie in a stack, with the lobby at the bottom. Only the top one is drawn and gets input.
///
/// The shell draws the footer, from [`Page::hints`], and may cover the top row with a notice or an invitation.
/// It keeps Ctrl-C, Ctrl-D, Ctrl-L, Ctrl-Y and Ctrl-N for itself, and `/` and `?` unless the page
/// [takes every key](Page::takes_every_key). It redraws after every call that takes `&mut self`, and for
/// [`Page::event`] if that says so.
pub(crate) trait Page: Send + Sync {
    /// The canvas is the whole window but the footer, already cleared. Only scroll positions may change here:
    /// frames are skipped for a slow client.
    fn draw(&mut self, canvas: &mut Canvas, world: &World);

    /// The keys that work now: the page's [`Keymap`](super::Keymap), or that of its open dialog.
    fn hints(&self, world: &World, now: Instant) -> Vec<Hint>;

    fn input(&mut self, input: Input, cx: &mut Context);

    /// Every event but answers and refusals, also while the page is covered. Returns whether the page now
    /// looks different. A [`Event::Notice`] that the top page does not take this way is shown by the shell.
    fn event(&mut self, _event: &Event, _cx: &mut Context) -> bool {
        false
    }

    /// The reply to a command that this page sent. Returns whether the page has dealt with it; if not, the
    /// shell shows it: a sentence as a notice, a replay or a profile as a new page.
    fn reply(&mut self, _command: &Command, _reply: Reply, _cx: &mut Context) -> bool {
        false
    }

    /// When [`Page::tick`] is due. For changes of state; what only looks different uses [`Canvas::wake_at`].
    fn deadline(&self) -> Option<Instant> {
        None
    }

    /// Must move or clear the deadline.
    fn tick(&mut self, _cx: &mut Context) {}

    /// The page that lay over this one has closed.
    fn uncovered(&mut self, _cx: &mut Context) {}

    /// It is a dialog, with the page below showing around it.
    fn floats(&self) -> bool {
        false
    }

    /// A text field has the keyboard.
    fn takes_every_key(&self) -> bool {
        false
    }

    /// The game whose rules `?` shows beside the keys.
    fn game(&self) -> Option<GameKind> {
        None
    }

    /// For the window's title, such as "Your turn".
    fn title(&self, _world: &World) -> Option<String> {
        None
    }

    /// There is text to copy.
    fn releases_mouse(&self, _world: &World) -> bool {
        false
    }
}

/// The pages that need nothing from the server first. The others open when their query is answered.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Destination {
    /// The keys of the page on top.
    Help,
    Rules(GameKind),
    Settings,
    NewMatch(GameKind),
    Invite(GameKind, Name),
    /// A new match against the computer, whoever the last one was against.
    Practice(GameKind),
    Players(GameKind),
    Account,
    Feedback,
    Waiting,
    BringFriend,
    Prompt(Question),
    /// Asks before sending `command`.
    Confirm {
        title: &'static str,
        text: String,
        command: Command,
    },
}

/// What a one-line prompt asks for.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Question {
    JoinCode,
    /// For the empty seat of this guest.
    SeatCode(Name),
    NewName,
    LinkCode,
    Mark,
    WhomToBlock,
    NameToDelete,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Effect {
    Send(Command),
    Open(Destination),
    Close,
    /// Presses a key on whichever page is then on top.
    Press(Key),
    Ring,
    Notify(String),
}

/// What a page can see and do while it handles something.
pub(crate) struct Context<'a> {
    pub(crate) world: &'a World,
    pub(crate) now: Instant,
    pub(crate) effects: Vec<Effect>,
}

impl<'a> Context<'a> {
    pub(crate) fn new(world: &'a World, now: Instant) -> Self {
        Self { world, now, effects: Vec::new() }
    }

    /// No further input is handled until the reply has come, so keys typed ahead act on what it leads to.
    pub(crate) fn send(&mut self, command: Command) {
        self.effects.push(Effect::Send(command));
    }

    pub(crate) fn open(&mut self, destination: Destination) {
        self.effects.push(Effect::Open(destination));
    }

    /// Closes this page. A table is closed by [`Event::Left`] instead.
    pub(crate) fn close(&mut self) {
        self.effects.push(Effect::Close);
    }

    /// Rings the bell, if the player has it on.
    pub(crate) fn ring(&mut self) {
        self.effects.push(Effect::Ring);
    }

    /// A sentence on the top row, for a few seconds.
    pub(crate) fn notify(&mut self, text: impl Into<String>) {
        self.effects.push(Effect::Notify(text.into()));
    }
}
