//! What the player is waiting for, with the line to send to a friend.

use std::time::Instant;

use crate::protocol::{Command, Event, Pending, words};
use crate::ui::features;
use crate::ui::prelude::*;
use crate::ui::widgets::{Centered, QrCode};

pub(super) struct Waiting {
    /// The page has had something to show. After an SSH command, it opens before the first agenda has come, and that
    /// one is still empty.
    has_begun: bool,
}

#[derive(Clone, Copy)]
enum Action {
    Play,
    Cancel,
    Back,
}

impl Waiting {
    pub(super) fn new(world: &World) -> Self {
        Self { has_begun: world.agenda.is_waiting() }
    }

    fn keymap() -> Keymap<Action> {
        let mut keys = Keymap::new();
        keys.add('c', Action::Cancel, "C", "cancel").about("Stop waiting");
        keys.add('p', Action::Play, "P", "play meanwhile").about("Play the computer while you wait");
        keys.add(Key::Esc, Action::Back, "Esc", "lobby").about("Go on waiting in the lobby").essential();
        keys.alias(&[Key::Char('q'), Key::Enter][..], Action::Back);
        keys
    }
}

fn describe(pending: &Pending, world: &World) -> Vec<Line<'static>> {
    let look = world.look;
    let address = &world.welcome.address;
    let mut lines = vec![Line::styled(pending.terms_in_words(), look.strong)];
    if !pending.awaited.is_empty() {
        let lasting = if pending.lasting { " The invitation waits until they return." } else { "" };
        lines.push(Line::styled(
            format!("Waiting for {}.{lasting}", words::list(&pending.awaited, "and")),
            look.muted,
        ));
    }
    if let Some(code) = pending.code.filter(|_| pending.open_seats > 0) {
        let whom = if pending.open_seats == 1 {
            "a friend".to_owned()
        } else {
            words::count(pending.open_seats, "friend")
        };
        lines.extend(
            pending.keys_only.then(|| Line::styled("Only a player with an SSH key can join.", look.notable)),
        );
        lines.extend(
            pending.terms.days.map(|_| Line::styled("Stay connected until the match starts.", look.notable)),
        );
        if let Some(url) = address.join_url(code) {
            lines.extend([
                Line::styled(format!("Send this link to {whom}:"), look.muted),
                Line::default(),
                Line::styled(url, look.key),
                Line::default(),
                Line::styled("Or this line, for a terminal:", look.muted),
                Line::styled(address.join_line(code), look.text),
                Line::default(),
            ]);
            lines.extend(
                address
                    .is_only_for_this_machine()
                    .then(|| Line::styled("They work only on this computer.", look.notable)),
            );
            lines.extend(pending.listed.then(|| Line::styled("The lobby shows it to everybody.", look.text)));
            lines.push(Line::styled(format!("The code is {code}."), look.text));
            return lines;
        }
        lines.extend([
            Line::styled(format!("Send this line to {whom}:"), look.muted),
            Line::default(),
            Line::styled(address.join_line(code), look.key),
            Line::default(),
        ]);
        lines.extend(address.loopback.then(|| {
            Line::styled(
                "It works only on this computer, until the host opens the server to others.",
                look.notable,
            )
        }));
        lines.extend(pending.listed.then(|| Line::styled("The lobby shows it to everybody.", look.text)));
        lines.push(Line::styled(format!("The code is {code}."), look.text));
        lines.push(Line::styled("A friend who is already here can choose \"Join with a code\".", look.muted));
        lines.push(Line::styled(format!("In an SSH app, the user name join-{code} works too."), look.muted));
    }
    lines
}

/// It has no border, which would be copied along with the line.
impl StatefulWidget for &mut Waiting {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let look = ui.look;
        let world = ui.world();
        let mut pending: Vec<_> = world.agenda.pending.iter().rev().collect();
        pending.sort_by_key(|pending| pending.open_seats == 0);
        let open_table = pending.first().filter(|pending| pending.open_seats > 0);
        let url = open_table.and_then(|pending| world.welcome.address.join_url(pending.code?));
        let mut text = Text::from(Line::styled("Waiting for players", look.title));
        for pending in pending {
            text.push_line("");
            text.extend(describe(pending, &world));
        }
        if let Some(wanted) = &world.agenda.seeking {
            text.extend([Line::default(), Line::styled(words::quick_terms(wanted), look.strong)]);
            text.push_line(Line::styled("The match starts as soon as anyone else wants one.", look.muted));
        }
        let mut words = area;
        if let Some(url) = &url {
            ui.offer_to_copy(url);
            if let Some(code) = QrCode::new(url, look)
                && let Some([rest, picture]) = make_room(&code, &text, area)
            {
                code.render(picture, buf);
                words = rest;
            }
        }
        Centered(text).render(words, buf);
    }
}

/// The places of the text and the QR code: side by side, or else one above the other. The text comes first.
fn make_room(code: &QrCode, text: &Text, area: Rect) -> Option<[Rect; 2]> {
    let size = code.size();
    let columns = text.columns().min(area.width);
    let rows = wrapped_rows(&wrapped(text.clone()), area.width);
    if !code.fits_in(area) {
        None
    } else if columns + 1 + size.width <= area.width {
        Some(Layout::horizontal([columns, size.width]).flex(Flex::SpaceEvenly).areas(area))
    } else if rows + 1 + size.height <= area.height {
        Some(Layout::vertical([rows, size.height]).flex(Flex::Center).spacing(1).areas(area))
    } else {
        None
    }
}

impl Page for Waiting {
    fn keys(&self, _world: &World, _now: Instant) -> Vec<KeyHelp> {
        Self::keymap().into_help()
    }

    fn input(&mut self, input: Input, cx: &mut Context) {
        let Some((action, _)) = Self::keymap().find(&input) else { return };
        cx.close();
        let agenda = &cx.world.agenda;
        let terms = agenda.seeking.map(|wanted| wanted.terms).or(agenda.pending.last().map(|it| it.terms));
        match action {
            Action::Play => {
                let game = terms.map_or(cx.world.game(), |terms| terms.game);
                cx.effects.push(features::play_next_level(game, cx.world));
            }
            Action::Cancel => cx.send(Command::Cancel),
            Action::Back => {}
        }
    }

    fn event(&mut self, event: &Event, cx: &mut Context) -> bool {
        self.has_begun |= cx.world.agenda.is_waiting();
        if matches!(event, Event::Agenda(_)) && self.has_begun && !cx.world.agenda.is_waiting() {
            cx.close();
        }
        false
    }

    fn releases_mouse(&self, world: &World) -> bool {
        world.agenda.pending.iter().any(|pending| pending.open_seats > 0)
    }
}
