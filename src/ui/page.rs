//! How a page and the shell talk to each other.

use std::time::Instant;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::widgets::StatefulWidget;

use super::damage::{Damage, Part};
use super::input::{Input, Key};
use super::keymap::KeyHelp;
use super::render::Ui;
use super::widgets::ChatBox;
use super::widgets::text::capitalized;
use super::world::World;
use crate::games::{GameKind, Level};
use crate::protocol::{Answer, Command, ErrorCode, Event, MatchId, Name, Refusal, TournamentCode};

pub(crate) const LEAVING_THE_CLOCK: &str =
    "Your clock keeps running. If you stay away, you can lose the match.";

pub(crate) type Reply<'a> = Result<&'a Answer, &'a Refusal>;

/// Lets the shell render a `dyn Page`, which `StatefulWidget` cannot, as it takes `self` by value.
pub(crate) trait DynWidget {
    fn render_dyn(&mut self, area: Rect, buf: &mut Buffer, ui: &mut Ui);
}

impl<W> DynWidget for W
where
    for<'a> &'a mut W: StatefulWidget<State = Ui>,
{
    fn render_dyn(&mut self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        StatefulWidget::render(self, area, buf, ui);
    }
}

/// A page is a `StatefulWidget` (implemented for `&mut Self`, with [`Ui`] as its state) that also takes input.
/// Its area is the window without the footer. Rendering may change nothing but scroll positions, because
/// frames are skipped for a slow client.
///
/// Pages lie in a stack, with the lobby at the bottom, and the top one gets the input. The shell renders the
/// footer from [`Page::keys`], and may cover the top row with a toast or an invitation. On a page that has no use for them, Left goes back and
/// Right opens the palette, so that arrows and Enter can do everything. The shell keeps Ctrl-C and
/// Ctrl-L for itself; `/`, Ctrl-D, Ctrl-G, Ctrl-Y and Ctrl-N outside a text field; and `?` unless the page
/// [takes every key](Page::takes_every_key). It renders again after every call that takes `&mut self`, and
/// after [`Page::event`] if that says so.
pub(crate) trait Page: DynWidget + Send + Sync {
    /// The keys that work now: the page's [`Keymap`](super::keymap::Keymap), or that of its open dialog. If they
    /// will change with the time, `render` must ask to be woken then, outside any part.
    fn keys(&self, world: &World, now: Instant) -> Vec<KeyHelp>;

    /// What the palette offers of this page.
    fn actions(&self, world: &World, now: Instant) -> Vec<PageAction> {
        PageAction::of_keys(&self.keys(world, now))
    }

    fn input(&mut self, input: Input, cx: &mut Context);

    /// Every event but answers and refusals, also while the page is covered. Returns whether the page now
    /// looks different. A [`Event::Notice`] that the top page does not take this way is shown by the shell.
    fn event(&mut self, _event: &Event, _cx: &mut Context) -> bool {
        false
    }

    /// Whether the page has no more use after this event, and should close. `asked` is the command that awaits its
    /// reply, whichever page sent it.
    fn is_ended_by(&self, _event: &Event, _asked: Option<&Command>) -> bool {
        false
    }

    /// The reply to a command that this page sent. Returns whether the page has dealt with it; if not, the
    /// shell shows it: a sentence as a toast, a replay or a profile as a new page.
    fn reply(&mut self, _command: &Command, _reply: Reply, _cx: &mut Context) -> bool {
        false
    }

    /// When [`Page::tick`] is due. For changes of state; what only looks different uses [`Ui::wake_at`].
    fn deadline(&self) -> Option<Instant> {
        None
    }

    /// Must move or clear the deadline.
    fn tick(&mut self, _cx: &mut Context) {}

    /// The page that lay over this one has closed.
    fn uncovered(&mut self, _cx: &mut Context) {}

    fn role(&self) -> Role {
        Role::Other
    }

    /// It is a dialog, with the page below showing around it.
    fn floats(&self) -> bool {
        false
    }

    /// A text field or a dialog has the keyboard.
    fn takes_every_key(&self) -> bool {
        false
    }

    /// A text field has the keyboard, and no event may take it away.
    fn has_text_field(&self) -> bool {
        self.takes_every_key()
    }

    /// Something was entered in the palette, which takes the place of any choice on offer.
    fn dismiss_dialog(&mut self, _cx: &mut Context) {}

    /// If the chat has the keyboard, its line goes on in whichever page replaces this one.
    fn give_up_chat(&mut self, _world: &World) -> Option<ChatBox> {
        None
    }

    fn take_over_chat(&mut self, _chat: ChatBox) {}

    /// What Enter would do, in a list that can change under the cursor.
    fn effect_of_enter(&self, _world: &World) -> Option<Effect> {
        None
    }

    /// It lists the invitations that wait, so the shell shows none above it.
    fn shows_invitations(&self) -> bool {
        false
    }

    /// Clocks are running there, which a toast must not cover.
    fn has_clocks_in_second_row(&self, _world: &World) -> bool {
        false
    }

    /// Where a browser that is reloaded on this page should come back to. `None` leaves that to the page below.
    fn on_reload(&self) -> Option<Reload> {
        None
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

/// See [`Page::on_reload`].
pub(crate) enum Reload {
    /// The page stands between a visitor and what their link leads to.
    FollowedLink,
    Path(String),
}

/// Something that a page does, as the palette lists it.
#[derive(Debug)]
pub(crate) struct PageAction {
    pub(crate) name: String,
    /// Other words by which it is found.
    pub(crate) words: &'static str,
    /// `keys`, as the player reads them.
    pub(crate) cap: String,
    /// The palette presses these in turn.
    pub(crate) keys: Vec<Key>,
}

impl PageAction {
    /// An action for each letter, and for Tab. Arrows, Enter and Esc need no finding.
    pub(crate) fn of_keys(keys: &[KeyHelp]) -> Vec<Self> {
        let action = |help: &KeyHelp| {
            let key = help.keys.clicked().filter(|key| matches!(key, Key::Char(_) | Key::Tab))?;
            // What follows a semicolon is a remark, for the help.
            let name = capitalized(help.about.split(';').next()?);
            Some(Self { name, words: help.label, cap: help.cap.to_owned(), keys: vec![key] })
        };
        keys.iter().filter(|help| !help.cap.is_empty()).filter_map(action).collect()
    }
}

/// Whom a new match is with.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Company {
    /// The computer, as the player last met it, or else at their next level.
    Computer,
    Level(Level),
    Player(Name),
    /// Whoever is sent the line.
    Friend,
    /// Whoever takes it in the lobby.
    Challenger,
    /// A quick match.
    Anyone,
    SameKeyboard,
}

/// The pages that the shell must tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Lobby,
    Table(MatchId),
    Help,
    Replay,
    Study,
    /// Asks yes or no before it sends a command.
    Question,
    /// Holds something that the player has typed, and so stays under a table that opens.
    Draft,
    Other,
}

/// The pages that need nothing from the server first. The others open when their query is answered.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Destination {
    Rules(GameKind),
    /// Open on this row.
    Settings(usize),
    /// The short form, which asks only for what it must know.
    NewMatch(GameKind, Company),
    /// The same form, with every option.
    MatchOptions(GameKind, Company),
    Player(Name),
    Rivals,
    NewTournament,
    /// Asks the organiser for the result of this entrant's match.
    EndMatch(TournamentCode, Name),
    Players(GameKind),
    Account,
    Feedback,
    Waiting,
    BringFriend,
    /// A line to copy.
    Share(String),
    Prompt(Question),
    NamePrompt(NameQuestion),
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
    Pass(crate::protocol::PassWanted),
    NewName,
    LinkCode,
    Mark,
    WhomToBlock,
    /// With the name that is likely meant.
    Report(Option<Name>),
    NameToDelete,
    LevelToEnter(TournamentCode, GameKind),
    /// For the guest who has this name in the tournament.
    GuestName(TournamentCode, Name),
}

/// Why a guest is asked for a name.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum NameQuestion {
    /// They have none, and are about to meet people.
    First {
        /// What has brought them here, as a sentence.
        occasion: Option<String>,
    },
    /// Their name has entered this tournament already.
    ToEnter(TournamentCode),
}

impl NameQuestion {
    /// The question whose answer would get round this refusal of a command, if there is one.
    pub(crate) fn after(command: &Command, refusal: &Refusal) -> Option<Self> {
        match (command, refusal.code) {
            (Command::Join(typed), ErrorCode::NameTaken) => TournamentCode::parse(typed).map(Self::ToEnter),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Effect {
    Send(Command),
    Open(Destination),
    Close,
    /// Presses a key on whichever page is then on top.
    Press(Key),
    Ring,
    Toast(String),
}

/// What a page can see and do while it handles something.
pub(crate) struct Context<'a> {
    pub(crate) world: &'a World,
    pub(crate) now: Instant,
    pub(crate) effects: Vec<Effect>,
    /// What the input or the event may have changed on the page.
    pub(super) damage: Damage,
}

impl<'a> Context<'a> {
    pub(crate) fn new(world: &'a World, now: Instant) -> Self {
        Self { world, now, effects: Vec::new(), damage: Damage::WHOLE }
    }

    /// Promises that this input or event leaves every other part of the page as it was, and its keys too.
    pub(crate) fn changes_only(&mut self, part: Part) {
        self.damage = part.into();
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
    pub(crate) fn toast(&mut self, text: impl Into<String>) {
        self.effects.push(Effect::Toast(text.into()));
    }
}
