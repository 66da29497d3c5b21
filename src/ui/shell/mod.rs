//! The stack of pages, and what surrounds them: the footer, notices and the command line.

mod banner;
mod command_line;
mod footer;
mod routing;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Instant;

use self::banner::{Notes, Tone};
use self::command_line::{CommandLine, Entered};
use super::kit::{Canvas, ChatLog, Context, Destination, Effect, Input, Key, Page, World};
use super::lobby::Lobby;
use super::look::{self, Look};
use crate::protocol::{Command, MatchId, Welcome};

/// Pages can open each other in a ring; past this depth the oldest is dropped.
const MOST_PAGES: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Lobby,
    Table(MatchId),
    Help,
    Replay,
    /// Holds something that the player has typed, and so stays under a table that opens.
    Draft,
    Other,
}

struct Layer {
    id: u32,
    kind: Kind,
    page: Box<dyn Page>,
}

/// A command, and the page that gets its reply.
struct Request {
    sender: Option<u32>,
    command: Command,
}

pub(super) struct Shell {
    world: World,
    abilities: look::Client,
    stack: Vec<Layer>,
    last_id: u32,
    outbox: VecDeque<Request>,
    sent: Option<Request>,
    /// A page asked for a review and will show it itself.
    review_claimed: bool,
    notes: Notes,
    command_line: CommandLine,
    /// The latest time that anybody has told us.
    now: Instant,
    bell: bool,
    changed: bool,
}

impl Shell {
    pub(super) fn new(
        welcome: Arc<Welcome>,
        abilities: look::Client,
        line_bytes: usize,
        (columns, rows): (u16, u16),
        now: Instant,
    ) -> Self {
        let world = World {
            player: welcome.player.clone(),
            settings: welcome.settings.clone(),
            look: Look::new(&welcome.settings, abilities),
            welcome,
            crowd: Arc::default(),
            desk: Arc::default(),
            results: Vec::new(),
            chat: ChatLog::default(),
            line_bytes,
            columns: columns.into(),
            rows: rows.into(),
        };
        Self {
            stack: vec![Layer { id: 0, kind: Kind::Lobby, page: Box::new(Lobby::new(&world)) }],
            world,
            abilities,
            last_id: 0,
            outbox: VecDeque::new(),
            sent: None,
            review_claimed: false,
            notes: Notes::default(),
            command_line: CommandLine::default(),
            now,
            bell: false,
            changed: true,
        }
    }

    pub(super) fn look(&self) -> Look {
        self.world.look
    }

    pub(super) fn resize(&mut self, (columns, rows): (u16, u16)) {
        (self.world.columns, self.world.rows) = (columns.into(), rows.into());
    }

    pub(super) fn take_changed(&mut self) -> bool {
        std::mem::take(&mut self.changed)
    }

    pub(super) fn take_bell(&mut self) -> bool {
        std::mem::take(&mut self.bell)
    }

    pub(super) fn top_id(&self) -> u32 {
        self.stack.last().map_or(0, |layer| layer.id)
    }

    fn top_is(&self, test: impl FnOnce(&Layer) -> bool) -> bool {
        self.stack.last().is_some_and(test)
    }

    fn table(&self) -> Option<MatchId> {
        self.stack.iter().find_map(|layer| if let Kind::Table(id) = layer.kind { Some(id) } else { None })
    }

    pub(super) fn is_typing(&self) -> bool {
        self.command_line.is_open() || self.top_is(|top| top.page.takes_every_key())
    }

    pub(super) fn wants_mouse(&self) -> bool {
        self.world.settings.mouse.is_on() && !self.top_is(|top| top.page.releases_mouse(&self.world))
    }

    pub(super) fn title(&self) -> String {
        let invitation = self.world.desk.invitations.first().map(|it| format!("{} invites you", it.from));
        let own = || self.stack.iter().rev().find_map(|layer| layer.page.title(&self.world));
        invitation.or_else(own).map_or("Parlor".to_owned(), |title| format!("{title} · Parlor"))
    }

    pub(super) fn deadline(&self) -> Option<Instant> {
        let pages = self.stack.iter().filter_map(|layer| layer.page.deadline());
        pages.chain(self.notes.deadline()).chain(self.outbox.front().map(|_| self.now)).min()
    }

    pub(super) fn tick(&mut self, now: Instant) {
        self.now = now;
        self.changed |= self.notes.tick(now);
        let is_due = |layer: &&Layer| layer.page.deadline().is_some_and(|deadline| deadline <= now);
        for id in self.stack.iter().filter(is_due).map(|layer| layer.id).collect::<Vec<_>>() {
            self.changed = true;
            self.visit(id, |page, cx| page.tick(cx));
        }
    }

    pub(super) fn next_command(&mut self) -> Option<Command> {
        self.sent = self.outbox.pop_front();
        self.sent.as_ref().map(|request| request.command.clone())
    }

    pub(super) fn input(&mut self, input: Input, now: Instant) {
        (self.now, self.changed) = (now, true);
        let inviter = self.world.desk.invitations.first().map(|invitation| invitation.from.clone());
        match input.key() {
            Some(Key::Ctrl('y')) if inviter.is_some() => self.send(None, Command::Accept(inviter)),
            Some(Key::Ctrl('n')) if inviter.is_some() => self.send(None, Command::Decline(inviter)),
            _ if self.command_line.is_open() => match self.command_line.input(&input, &self.world) {
                Some(Entered::Command(command)) => self.run_typed(command),
                Some(Entered::Page(destination)) => self.open(destination),
                Some(Entered::Fault(fault)) => self.notes.reply(fault, Tone::Bad, now),
                None => {}
            },
            Some(Key::Char('/')) if !self.is_typing() => self.command_line.open(&self.world),
            Some(Key::Char('?')) if self.top_is(|top| top.kind == Kind::Help) => self.close(self.top_id()),
            Some(Key::Char('?')) if !self.is_typing() => self.open(Destination::Help),
            _ => {
                self.visit(self.top_id(), |page, cx| page.input(input, cx));
            }
        }
    }

    fn send(&mut self, sender: Option<u32>, command: Command) {
        self.outbox.push_back(Request { sender, command });
    }

    fn ring(&mut self) {
        self.bell |= self.world.settings.bell.is_on();
        self.changed = true;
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
            self.changed = true;
            match effect {
                Effect::Send(command) => self.send(Some(id), command),
                Effect::Open(destination) => self.open(destination),
                Effect::Close => self.close(id),
                Effect::Press(key) => self.input(Input::Key(key), self.now),
                Effect::Ring => self.ring(),
                Effect::Notify(text) => self.notes.reply(text, Tone::Plain, self.now),
            }
        }
    }

    fn push<P: Page + 'static>(&mut self, kind: Kind, make: impl FnOnce(&mut Context) -> P) {
        let mut cx = Context::new(&self.world, self.now);
        let page = Box::new(make(&mut cx));
        let effects = cx.effects;
        let spare = self.stack.iter().position(|layer| !matches!(layer.kind, Kind::Lobby | Kind::Table(_)));
        if let Some(oldest) = spare.filter(|_| self.stack.len() >= MOST_PAGES) {
            self.stack.remove(oldest);
        }
        self.last_id = self.last_id.wrapping_add(1).max(1);
        self.stack.push(Layer { id: self.last_id, kind, page });
        self.changed = true;
        self.carry_out(self.last_id, effects);
    }

    fn close(&mut self, id: u32) {
        let was_top = self.top_id() == id;
        self.stack.retain(|layer| layer.id != id || layer.kind == Kind::Lobby);
        if was_top {
            self.visit(self.top_id(), |page, cx| page.uncovered(cx));
        }
    }

    pub(super) fn draw(&mut self, canvas: &mut Canvas) {
        let (body, foot) = canvas.area().split_top(canvas.height() - 1);
        let bottom = self.stack.iter().rposition(|layer| !layer.page.floats()).unwrap_or(0);
        for (depth, layer) in self.stack.iter_mut().skip(bottom).enumerate() {
            if depth > 0 {
                canvas.recede(body);
            }
            layer.page.draw(&mut canvas.within(body), &self.world);
        }
        let Some(top) = self.stack.last() else { return };
        // The lobby has a panel for invitations.
        let invitations = if top.kind == Kind::Lobby { &[][..] } else { &self.world.desk.invitations };
        banner::draw(&mut canvas.within(body), invitations, &self.notes, &self.world);
        if self.command_line.is_open() {
            self.command_line.draw(canvas, &self.world);
            return;
        }
        let help = match top.kind {
            _ if top.page.takes_every_key() => None,
            Kind::Help => None,
            Kind::Lobby => Some("more"),
            _ if top.page.game().is_some() => Some("rules"),
            _ => Some("keys"),
        };
        footer::draw(&mut canvas.within(foot), top.page.hints(&self.world, self.now), help);
    }
}
