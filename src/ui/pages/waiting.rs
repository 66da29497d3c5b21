//! What the player is waiting for, with the line to send to a friend.

use std::time::Instant;

use ratatui::style::Style;

use crate::games::GameKind;
use crate::protocol::{Command, Event, Pending, words};
use crate::ui::kit::{Canvas, Context, Destination, Hint, Input, Key, Keymap, Page, World};

pub(in crate::ui) struct Waiting;

#[derive(Clone, Copy)]
enum Action {
    Play,
    Cancel,
    Back,
}

impl Waiting {
    fn keymap() -> Keymap<Action> {
        let mut keys = Keymap::new();
        keys.add('c', Action::Cancel, "C", "cancel").help("Stop waiting");
        keys.add('p', Action::Play, "P", "play meanwhile").help("Play the computer while you wait");
        keys.add(Key::Esc, Action::Back, "Esc", "lobby").help("Go on waiting in the lobby").essential();
        keys.alias('q', Action::Back);
        keys
    }
}

/// Paragraphs, with an empty one for a gap.
fn describe(pending: &Pending, world: &World) -> Vec<(String, Style)> {
    let (look, address) = (&world.look, &world.welcome.address);
    let gap = || (String::new(), look.text);
    let mut lines = vec![(words::terms(&pending.terms), look.strong)];
    if !pending.awaited.is_empty() {
        let lasting = if pending.lasting { " The invitation waits until they return." } else { "" };
        lines.push((format!("Waiting for {}.{lasting}", words::list(&pending.awaited, "and")), look.muted));
    }
    if let Some(code) = pending.code.filter(|_| pending.open_seats > 0) {
        let whom = if pending.open_seats == 1 {
            "a friend".to_owned()
        } else {
            words::count(pending.open_seats, "friend")
        };
        lines.extend([
            (format!("Send this line to {whom}:"), look.muted),
            gap(),
            (address.join_line(code), look.key),
            gap(),
        ]);
        lines.extend(address.loopback.then(|| ("Only this machine can use it.".to_owned(), look.title)));
        lines.push((format!("The code is {code}."), look.text));
        lines.push((
            format!("It also works after J in the lobby, and as the user name join-{code}."),
            look.muted,
        ));
    }
    lines
}

impl Page for Waiting {
    /// It has no border, which would be copied along with the line.
    fn draw(&mut self, canvas: &mut Canvas, world: &World) {
        let look = canvas.look;
        let mut pending: Vec<_> = world.desk.pending.iter().rev().collect();
        pending.sort_by_key(|pending| pending.open_seats == 0);
        let mut lines = vec![("Waiting for players".to_owned(), look.title)];
        for pending in pending {
            lines.push((String::new(), look.text));
            lines.extend(describe(pending, world));
        }
        if let Some(game) = world.desk.seeking {
            lines.extend([(String::new(), look.text), (game.title().to_owned(), look.strong)]);
            lines.push(("The match starts as soon as anyone else wants one.".to_owned(), look.muted));
        }
        canvas.in_the_middle(&lines);
    }

    fn hints(&self, _world: &World, _now: Instant) -> Vec<Hint> {
        Self::keymap().into_hints()
    }

    fn input(&mut self, input: Input, cx: &mut Context) {
        let Some((action, _)) = Self::keymap().find(&input) else { return };
        cx.close();
        let desk = &cx.world.desk;
        let game = desk.seeking.or(desk.pending.last().map(|pending| pending.terms.game));
        match action {
            Action::Play => cx.open(Destination::Practice(game.unwrap_or(GameKind::ALL[0]))),
            Action::Cancel => cx.send(Command::Cancel),
            Action::Back => {}
        }
    }

    fn event(&mut self, event: &Event, cx: &mut Context) -> bool {
        if matches!(event, Event::Agenda(desk) if desk.pending.is_empty() && desk.seeking.is_none()) {
            cx.close();
        }
        false
    }

    fn releases_mouse(&self, world: &World) -> bool {
        world.desk.pending.iter().any(|pending| pending.open_seats > 0)
    }
}
