//! What the player is waiting for, with the line to send to a friend.

use std::time::Instant;

use super::frame;
use crate::games::GameKind;
use crate::protocol::{Command, Event, Pending, words};
use crate::ui::kit::{Canvas, Context, Destination, Hint, Input, Key, Keymap, Page, World, width};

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

/// Returns the row after it.
fn draw_pending(canvas: &mut Canvas, mut y: i32, pending: &Pending, world: &World) -> i32 {
    let (look, address) = (canvas.look, &world.welcome.address);
    let gap = i32::from(canvas.height() > 15);
    y = canvas.paragraph(0, y, &words::terms(&pending.terms), look.strong);
    if !pending.awaited.is_empty() {
        let lasting = if pending.lasting { " The invitation waits until they return." } else { "" };
        y = canvas.paragraph(
            0,
            y,
            &format!("Waiting for {}.{lasting}", words::list(&pending.awaited, "and")),
            look.muted,
        );
    }
    let Some(code) = pending.code.filter(|_| pending.open_seats > 0) else { return y };
    let whom = if pending.open_seats == 1 {
        "a friend".to_owned()
    } else {
        words::count(pending.open_seats, "friend")
    };
    y = canvas.paragraph(0, y + gap, &format!("Send this line to {whom}:"), look.muted);
    let line = address.join_line(code);
    y = canvas.paragraph(if width(&line) + 2 <= canvas.width() { 2 } else { 0 }, y + 1, &line, look.key) + 1;
    if address.loopback {
        y = canvas.paragraph(0, y, "Only this machine can use that line.", look.title);
    }
    canvas.spans(0, y + gap, &[("The code is ", look.muted), (code.as_str(), look.key), (".", look.muted)]);
    let ways = format!("It also works after J in the lobby, and as the user name join-{code}.");
    canvas.paragraph(0, y + gap + 1, &ways, look.muted)
}

impl Page for Waiting {
    fn draw(&mut self, canvas: &mut Canvas, world: &World) {
        let mut inside = frame::bare_page(canvas, "Waiting for players");
        let mut pending: Vec<_> = world.desk.pending.iter().rev().collect();
        pending.sort_by_key(|pending| pending.open_seats == 0);
        let y = pending.into_iter().fold(0, |y, pending| draw_pending(&mut inside, y, pending, world) + 1);
        if let Some(game) = world.desk.seeking {
            let y = inside.paragraph(0, y, game.title(), inside.look.strong);
            inside.paragraph(0, y, "The match starts as soon as anyone else wants one.", inside.look.muted);
        }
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
        if matches!(event, Event::Desk(desk) if desk.pending.is_empty() && desk.seeking.is_none()) {
            cx.close();
        }
        false
    }

    fn releases_mouse(&self, world: &World) -> bool {
        world.desk.pending.iter().any(|pending| pending.open_seats > 0)
    }
}
