//! The stack of pages, and what surrounds them: the footer, toasts, an invitation and the palette.

mod footer;
mod introduction;
mod invitation_bar;
mod palette;
mod routing;
mod suggestions;
mod surprise;
mod toasts;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use ratatui::layout::Size;

use self::footer::Footer;
use self::introduction::Introduction;
use self::invitation_bar::InvitationBar;
use self::palette::{Entered, Palette};
use self::surprise::{Meanings, Surprise, has_consequences};
use self::toasts::{ShownToast, Toasts, Tone};
use super::damage::Damage;
use super::lobby::Lobby;
use super::look::Abilities;
use super::page::{Effect, LEAVING_THE_CLOCK, PageAction};
use super::pages;
use super::prelude::*;
use crate::games::typing;
use crate::protocol::{
    Command, MatchId, REACTION_TIME, SeatWish, SeatingNumber, TableCommand, TournamentCode,
};

/// Pages can open each other in a ring; past this depth the oldest is dropped.
const MOST_PAGES: usize = 12;

const NOTHING_DONE: &str = "The screen had just changed, so nothing was done.";

struct Layer {
    id: u32,
    page: Box<dyn Page>,
}

/// A command, and the page that gets its reply.
struct Request {
    sender: Option<u32>,
    command: Command,
    /// The seating that it was meant for. The session refuses it if there has been another since.
    seating: SeatingNumber,
    /// For the command of a link: what it leads to, as a sentence.
    occasion: Option<String>,
}

pub(super) struct Shell {
    world: Arc<World>,
    abilities: Abilities,
    stack: Vec<Layer>,
    last_id: u32,
    outbox: VecDeque<Request>,
    sent: Option<Request>,
    introduction: Introduction,
    /// The match that the player last looked on at.
    watched: Option<Watched>,
    /// A page asked for a review and will show it itself.
    review_claimed: bool,
    /// The match of which the player was last told that it is their move.
    announced: Option<MatchId>,
    /// A page that came while the player was typing, and opens when they stop.
    postponed: Option<Box<dyn Page>>,
    /// What is being shown follows from the player's last command.
    is_expected: bool,
    /// The seating that the pages belong to.
    pub(super) table_seating: SeatingNumber,
    /// The seating that the player knew of when they sent the input that is being read.
    pub(super) input_seating: SeatingNumber,
    /// The one of those two that applies to what is being handled now: input, or else an event or a timer.
    acting_for: SeatingNumber,
    pub(super) round_trip: Duration,
    surprise: Surprise,
    toasts: Toasts,
    palette: Palette,
    /// A frame has been rendered. Until then the player has seen nothing that could change under them.
    has_rendered: bool,
    /// The latest time that anybody has told us.
    now: Instant,
    bell: bool,
    /// Since the last frame.
    pub(super) damage: Damage,
}

#[derive(Clone, Copy)]
struct Watched {
    id: MatchId,
    is_over: bool,
    tournament: Option<TournamentCode>,
    /// It opens only for a session that has given the tournament's code.
    is_unlisted: bool,
}

impl Shell {
    pub(super) fn new(world: World, abilities: Abilities, now: Instant) -> Self {
        Self {
            stack: vec![Layer { id: 0, page: Box::new(Lobby::new(&world)) }],
            world: Arc::new(world),
            abilities,
            last_id: 0,
            outbox: VecDeque::new(),
            sent: None,
            introduction: Introduction::default(),
            watched: None,
            review_claimed: false,
            announced: None,
            postponed: None,
            is_expected: false,
            table_seating: SeatingNumber::default(),
            input_seating: SeatingNumber::default(),
            acting_for: SeatingNumber::default(),
            round_trip: Duration::ZERO,
            surprise: Surprise::default(),
            toasts: Toasts::default(),
            palette: Palette::default(),
            has_rendered: false,
            now,
            bell: false,
            damage: Damage::WHOLE,
        }
    }

    pub(super) fn world(&self) -> &Arc<World> {
        &self.world
    }

    /// The world is shared only while a frame is rendered, so this never copies it.
    fn world_mut(&mut self) -> &mut World {
        Arc::make_mut(&mut self.world)
    }

    pub(super) fn resize(&mut self, window: Size) {
        self.world_mut().window = window;
    }

    pub(super) fn take_bell(&mut self) -> bool {
        std::mem::take(&mut self.bell)
    }

    pub(super) fn top_id(&self) -> u32 {
        self.stack.last().map_or(0, |layer| layer.id)
    }

    fn top_is(&self, test: impl FnOnce(&dyn Page) -> bool) -> bool {
        self.stack.last().is_some_and(|top| test(&*top.page))
    }

    fn top_role(&self) -> Role {
        self.stack.last().map_or(Role::Lobby, |top| top.page.role())
    }

    fn table(&self) -> Option<MatchId> {
        self.stack
            .iter()
            .find_map(|layer| if let Role::Table(id) = layer.page.role() { Some(id) } else { None })
    }

    pub(super) fn has_palette(&self) -> bool {
        self.palette.is_open()
    }

    pub(super) fn is_typing(&self) -> bool {
        self.palette.is_open() || self.top_is(|top| top.has_text_field())
    }

    pub(super) fn wants_mouse(&self) -> bool {
        self.world.settings.mouse.is_on() && !self.top_is(|top| top.releases_mouse(&self.world))
    }

    pub(super) fn title(&self) -> String {
        let invitation = self.world.inviter().map(|name| format!("{name} invites you"));
        let own = || self.stack.iter().rev().find_map(|layer| layer.page.title(&self.world));
        invitation.or_else(own).map_or("Parlor".to_owned(), |title| format!("{title} · Parlor"))
    }

    pub(super) fn deadline(&self) -> Option<Instant> {
        let pages = self.stack.iter().filter_map(|layer| layer.page.deadline());
        pages.chain(self.toasts.deadline()).chain(self.outbox.front().map(|_| self.now)).min()
    }

    pub(super) fn tick(&mut self, now: Instant) {
        self.now = now;
        self.acting_for = self.table_seating;
        self.is_expected = false;
        if self.toasts.tick(now) {
            self.damage = Damage::WHOLE;
        }
        let is_due = |layer: &&Layer| layer.page.deadline().is_some_and(|deadline| deadline <= now);
        for id in self.stack.iter().filter(is_due).map(|layer| layer.id).collect::<Vec<_>>() {
            self.damage = Damage::WHOLE;
            self.unasked(|shell| shell.visit(id, |page, cx| page.tick(cx)).unwrap_or_default());
        }
    }

    /// Whether the player's input was sent before they knew of the latest seating.
    fn is_input_behind(&self) -> bool {
        self.input_seating < self.table_seating
    }

    pub(super) fn next_command(&mut self) -> Option<(Command, SeatingNumber)> {
        self.sent = self.next_request();
        self.sent.as_ref().map(|request| (request.command.clone(), request.seating))
    }

    fn meanings(&self) -> Meanings {
        Meanings {
            page: (self.top_id(), self.top_role()),
            keys: self.stack.last().map(|top| top.page.keys(&self.world, self.now)).unwrap_or_default(),
            invitation: self.world.agenda.invitations.first().cloned(),
            enter: self.stack.last().and_then(|top| top.page.effect_of_enter(&self.world)),
        }
    }

    /// Makes a change that the player did not see coming.
    fn unasked(&mut self, change: impl FnOnce(&mut Self)) {
        if !self.has_rendered {
            return change(self);
        }
        let before = self.meanings();
        change(self);
        self.surprise.note(&before, &self.meanings(), self.now + REACTION_TIME + self.round_trip);
    }

    pub(super) fn complain(&mut self, text: &str, now: Instant) {
        self.damage = Damage::WHOLE;
        self.toasts.reply(text.to_owned(), Tone::Bad, now);
    }

    pub(super) fn tell(&mut self, text: &str, now: Instant) {
        self.damage = Damage::WHOLE;
        self.toasts.reply(text.to_owned(), Tone::Plain, now);
    }

    /// A warning that must be noticed on whatever page.
    pub(super) fn alert(&mut self, text: String, now: Instant) {
        self.ring();
        self.complain(&text, now);
    }

    pub(super) fn input(&mut self, input: Input, now: Instant) {
        self.now = now;
        self.acting_for = self.input_seating;
        self.handle(input);
    }

    /// Acts on the player's input, or on a key that a page presses for them.
    fn handle(&mut self, input: Input) {
        let now = self.now;
        let (input, for_field) = match (input, self.is_typing()) {
            (Input::Click(Target { zone: Target::INVITATION_ZONE, index }), _) => {
                (Input::Key(Key::Ctrl(char::from(index as u8))), false)
            }
            (Input::Key(Key::Ctrl('p')), true) => (Input::Key(Key::Up), true),
            (Input::Key(Key::Ctrl('n')), true) => (Input::Key(Key::Down), true),
            (Input::Key(Key::Char(typed)), false) => match typing::to_ascii(typed) {
                Some(character) => (Input::Key(Key::Char(character)), false),
                // The same letter is on different keys in different layouts, so a guess could make a move.
                None => {
                    // No page binds such a letter, but a table must know that a sentence has begun.
                    self.visit(self.top_id(), |page, cx| page.input(Input::Key(Key::Char(typed)), cx));
                    return self.complain(&other_layout(typed), now);
                }
            },
            (input @ Input::Key(_), is_typing) => (input, is_typing),
            (input, _) => (input, false),
        };
        let is_held_back = !for_field && self.surprise.holds_back(&input, now);
        let queued = self.outbox.len();
        let damage = self.dispatch(input, for_field);
        self.damage |= damage;
        if self.outbox.iter().skip(queued).any(|request| has_consequences(&request.command)) {
            if is_held_back {
                self.outbox.truncate(queued);
                self.toasts.reply(NOTHING_DONE.into(), Tone::Plain, now);
            } else {
                self.surprise.clear();
            }
        }
        if !self.is_typing()
            && let Some(page) = self.postponed.take()
        {
            self.push(|_| page);
        }
    }

    fn dispatch(&mut self, input: Input, for_field: bool) -> Damage {
        let now = self.now;
        let takes_every_key = self.top_is(|top| top.takes_every_key());
        let inviter = self.world.inviter().cloned();
        match input.key().filter(|_| !for_field) {
            Some(Key::Ctrl('y')) if inviter.is_some() => self.send(None, Command::Accept(inviter)),
            Some(Key::Ctrl('n')) if inviter.is_some() => {
                self.send(None, Command::Decline { from: inviter, reason: None })
            }
            Some(Key::Ctrl('g')) => self.go_to_awaited_match(),
            Some(Key::Ctrl('p')) if self.world.pass.is_some() => {
                self.world_mut().hides_pass ^= true;
                let news = if self.world.hides_pass {
                    "Your pass is hidden. Ctrl-P shows it."
                } else {
                    "Your pass is shown at tables."
                };
                self.toasts.reply(news.to_owned(), Tone::Plain, now);
            }
            _ if self.palette.is_open() => match self.palette.input(&input, &self.world) {
                Some(Entered::Command(command)) => {
                    self.dismiss_dialog();
                    self.run_typed(command);
                }
                Some(Entered::Effects(effects)) => {
                    if !matches!(effects[..], [Effect::Press(_)]) {
                        self.dismiss_dialog();
                    }
                    self.carry_out(0, effects);
                }
                Some(Entered::Fault(fault)) => self.toasts.reply(fault, Tone::Bad, now),
                None => {}
            },
            Some(Key::Char('/')) => self.palette.open(self.top_actions(), &self.world),
            Some(Key::Left) if self.is_spare(Key::Left) => self.handle(Input::Key(Key::Esc)),
            Some(Key::Right) if self.is_spare(Key::Right) => {
                self.palette.open_as_menu(self.top_actions(), &self.world)
            }
            Some(Key::Char('?')) if self.top_role() == Role::Help => self.close(self.top_id()),
            Some(Key::Char('?')) if !takes_every_key => self.open_help(),
            _ => {
                let give = |page: &mut dyn Page, cx: &mut Context| {
                    page.input(input, cx);
                    cx.damage
                };
                return self.visit(self.top_id(), give).unwrap_or(Damage::WHOLE);
            }
        }
        Damage::WHOLE
    }

    /// Whether the top page has no use for this arrow. On a board, a stray arrow must do nothing.
    fn is_spare(&self, arrow: Key) -> bool {
        self.top_is(|top| {
            let is_bound = top.keys(&self.world, self.now).iter().any(|help| help.keys.contains(arrow));
            matches!(top.role(), Role::Help | Role::Other) && !is_bound
        })
    }

    fn top_actions(&self) -> Vec<PageAction> {
        self.stack.last().map(|top| top.page.actions(&self.world, self.now)).unwrap_or_default()
    }

    fn footer(&self, page: &dyn Page, now: Instant) -> Footer {
        let help = match page.role() {
            _ if page.takes_every_key() => None,
            Role::Help => None,
            _ if page.game().is_some() => Some("rules"),
            _ => Some("keys"),
        };
        Footer { keys: page.keys(&self.world, now), help, search: self.palette_key(page) }
    }

    /// The footer names the palette in the lobby, and on a page whose letters only the palette gives to the arrows.
    fn palette_key(&self, page: &dyn Page) -> Option<KeyHelp> {
        if page.takes_every_key() {
            None
        } else if page.role() == Role::Lobby {
            Some(*KeyHelp::new('/'.into(), "/", "search").essential())
        } else {
            let has_letters = || !page.actions(&self.world, self.now).is_empty();
            (self.is_spare(Key::Right) && has_letters())
                .then(|| KeyHelp::new(Key::Right.into(), "Right", "more"))
        }
    }

    fn dismiss_dialog(&mut self) {
        self.visit(self.top_id(), |page, cx| page.dismiss_dialog(cx));
    }

    fn go_to_awaited_match(&mut self) {
        let here = self.table();
        let announced = self.announced.take();
        let awaited = self.world.awaiting_move(here).into_iter().min_by_key(|own| Some(own.id) != announced);
        let effect = match awaited {
            Some(own) => Effect::Send(Command::Resume(Some(own.id.to_string()))),
            None => Effect::Toast("No other match waits for your move.".to_owned()),
        };
        self.toasts.drop_loud(self.now);
        self.carry_out(0, vec![effect]);
    }

    /// Whether the command would take the player from a table at which a person waits for them on the clock.
    fn leaves_the_clock(&self, command: &Command) -> bool {
        let here = self.world.agenda.matches.iter().find(|own| Some(own.id) == self.table());
        let Some(here) = here.filter(|own| own.terms.clock.is_some() && !own.solo) else { return false };
        match command {
            Command::Propose(proposal) => {
                !proposal.seats.iter().any(|seat| matches!(seat, SeatWish::Invited(_) | SeatWish::Open))
            }
            Command::Resume(Some(wanted)) => MatchId::parse(wanted) != Some(here.id),
            Command::Watch(_) => true,
            _ => false,
        }
    }

    fn send(&mut self, sender: Option<u32>, command: Command) {
        if self.leaves_the_clock(&command) && self.top_role() != Role::Question {
            let text = LEAVING_THE_CLOCK.to_owned();
            return self.open(Destination::Confirm { title: "Leave the table?", text, command });
        }
        if matches!(command, Command::Table(TableCommand::Move(_))) {
            // The toast may be a warning to move soon, which this move makes stale.
            self.toasts.drop_reply(self.now);
        }
        self.outbox.push_back(Request { sender, command, seating: self.acting_for, occasion: None });
    }

    fn ring(&mut self) {
        self.bell |= self.world.settings.bell.is_on();
        self.damage = Damage::WHOLE;
    }

    /// Lets a page act, then carries out what it asked for.
    fn visit<T>(&mut self, id: u32, act: impl FnOnce(&mut dyn Page, &mut Context) -> T) -> Option<T> {
        let layer = self.stack.iter_mut().find(|layer| layer.id == id)?;
        let mut cx = Context::new(&self.world, self.now);
        let result = act(layer.page.as_mut(), &mut cx);
        self.carry_out(id, cx.effects);
        Some(result)
    }

    fn carry_out(&mut self, id: u32, effects: Vec<Effect>) {
        for effect in effects {
            self.damage = Damage::WHOLE;
            match effect {
                Effect::Send(command) => self.send(Some(id), command),
                Effect::Open(destination) => self.open(destination),
                Effect::Close => self.close(id),
                Effect::Press(key) => self.handle(Input::Key(key)),
                Effect::Ring => self.ring(),
                Effect::Toast(text) => self.toasts.reply(text, Tone::Plain, self.now),
            }
        }
    }

    fn open(&mut self, destination: Destination) {
        let at_table = self.table().is_some();
        self.push(|cx| pages::open(destination, at_table, cx));
    }

    fn open_help(&mut self) {
        let Some(top) = self.stack.last() else { return };
        let help = pages::help_for(&*top.page, &self.world, self.now);
        self.push(|_| help);
    }

    /// Opens a page, unless it would cover a table that the player had not seen when they asked for it.
    fn push(&mut self, make: impl FnOnce(&mut Context) -> Box<dyn Page>) {
        if self.acting_for < self.table_seating {
            return self.toasts.reply(NOTHING_DONE.into(), Tone::Plain, self.now);
        }
        let mut cx = Context::new(&self.world, self.now);
        let page = make(&mut cx);
        let effects = cx.effects;
        let spare = self
            .stack
            .iter()
            .position(|it| !matches!(it.page.role(), Role::Lobby | Role::Table(_) | Role::Study));
        if let Some(oldest) = spare.filter(|_| self.stack.len() >= MOST_PAGES) {
            self.stack.remove(oldest);
        }
        self.last_id = self.last_id.wrapping_add(1).max(1);
        self.stack.push(Layer { id: self.last_id, page });
        self.damage = Damage::WHOLE;
        self.carry_out(self.last_id, effects);
    }

    fn close(&mut self, id: u32) {
        let was_top = self.top_id() == id;
        self.stack.retain(|layer| layer.id != id || layer.page.role() == Role::Lobby);
        if was_top {
            self.visit(self.top_id(), |page, cx| page.uncovered(cx));
        }
        if !self.is_table_covered() {
            self.toasts.drop_calls_to_table(self.now);
        }
    }
}

fn other_layout(typed: char) -> String {
    let typed = if typed.is_alphabetic() { format!("\"{typed}\"") } else { "That".to_owned() };
    format!("{typed} is not one of the keys. Switch to a Latin keyboard layout, or use the arrows and Enter.")
}

impl StatefulWidget for &mut Shell {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let [body, footer] = Layout::vertical([Min(0), Length(1)]).areas(area);
        self.has_rendered = true;
        let invitation =
            self.world.agenda.invitations.first().filter(|_| !self.top_is(|top| top.shows_invitations()));
        let bar = invitation.map(|invitation| InvitationBar::new(invitation, self.is_typing(), &self.world));
        let bar_rows = bar.as_ref().map_or(0, |bar| bar.height(body));
        let [bar_area, under_bar] = Layout::vertical([Length(bar_rows), Min(0)]).areas(body);
        // The bar covers a page's heading. If it needs more rows, the page moves down instead of being hidden.
        let [_, page] = Layout::vertical([Length(bar_rows.saturating_sub(1)), Min(0)]).areas(body);

        let bottom = self.stack.iter().rposition(|layer| !layer.page.floats()).unwrap_or(0);
        // Dialogs have different sizes, so the edges of one would stick out from under the next.
        let top = self.stack.len().saturating_sub(1);
        let layers = self.stack.iter_mut().enumerate();
        for (depth, layer) in layers.filter(|(depth, _)| [bottom, top].contains(depth)) {
            if depth > bottom {
                buf.set_style(page, ui.look.background.patch(ui.look.border));
                ui.disable_background();
            }
            layer.page.render_dyn(page, buf, ui);
        }
        if let Some(bar) = bar {
            ui.cover_parts();
            bar.render(bar_area, buf, ui);
        }
        let spares_second_row =
            !self.is_typing() && self.top_is(|top| top.has_clocks_in_second_row(&self.world));
        ShownToast { toasts: &self.toasts, spares_second_row }.render(under_bar, buf, ui);

        if self.palette.is_open() {
            ui.cover_parts();
            self.palette.render(area, buf, ui);
        } else if let Some(Layer { page, .. }) = self.stack.last() {
            ui.part(Part::Footer, footer, |ui| self.footer(&**page, ui.now).render(footer, buf, ui));
        }
    }
}
