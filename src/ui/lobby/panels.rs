//! The lobby's panels, each drawn into whatever area it is given.

use super::{Focus, GAMES_ZONE, Lobby, errands, seekers};
use crate::games::GameKind;
use crate::protocol::words;
use crate::ui::boards;
use crate::ui::kit::{Area, Canvas, Key, Target, World, width};

const BUTTON_ZONE: u8 = 3;
const PICTURE_COLUMNS: i32 = 19;

/// A click that presses a lobby key even while the chat has the keyboard.
pub(super) fn button(letter: char) -> Target {
    Target::new(BUTTON_ZONE, letter as usize)
}

pub(super) fn key_of_button(target: Target) -> Option<Key> {
    char::from_u32(target.index_in(BUTTON_ZONE)? as u32).map(Key::Char)
}

fn online(world: &World) -> String {
    let count = if world.crowd.people.is_empty() { world.welcome.online } else { world.crowd.people.len() };
    format!("{count} online")
}

/// Each half block of the logo becomes two whole ones.
fn draw_large_logo(canvas: &mut Canvas, x: i32, y: i32) -> i32 {
    let (look, mut end) = (canvas.look, x);
    for (top, row) in (y..).step_by(2).zip(look.glyphs.logo) {
        for (left, symbol) in (x..).step_by(2).zip(row.chars()) {
            let (from, rows) = match symbol {
                '█' => (top, 2),
                '▀' => (top, 1),
                '▄' => (top + 1, 1),
                _ => (top, 0),
            };
            canvas.fill(Area::new(left, from, 2, rows), "█", look.title);
            end = left + 2;
        }
    }
    end
}

pub(super) fn header(canvas: &mut Canvas, world: &World, grand: bool) {
    let (look, y) = (canvas.look, canvas.height() - 2);
    let end = if grand && !look.ascii {
        draw_large_logo(canvas, 1, 1)
    } else {
        canvas.text(1, y - 1, look.glyphs.logo[0], look.title);
        canvas.text(1, y, look.glyphs.logo[1], look.title)
    };
    let name = world.player.name.as_str();
    let greeted = canvas.spans(
        end + 4,
        y,
        &[("Pull up a chair, ", look.muted), (name, look.strong), (".", look.muted)],
    );
    canvas.hot(Area::new(greeted - 1 - width(name), y, width(name), 1), button('a'));
    let online = online(world);
    let y = if greeted + width(&online) + 4 < canvas.width() { y } else { y - 1 };
    let x = canvas.right(canvas.width() - 1, y, &online, look.muted);
    canvas.text(x - 2, y, look.glyphs.dot, look.good);
}

pub(super) fn small_header(canvas: &mut Canvas, world: &World) {
    let look = canvas.look;
    let end = canvas.text(1, 0, "PARLOR", look.title);
    let x = canvas.right(canvas.width() - 1, 0, &online(world), look.muted);
    canvas.fitted(end + 2, 0, x - end - 3, world.player.name.as_str(), look.strong);
}

pub(super) fn invitation(canvas: &mut Canvas, area: Area, world: &World) {
    let invitations = &world.desk.invitations;
    let Some(invitation) = invitations.first().filter(|_| !area.is_empty()) else { return };
    let look = canvas.look;
    let title = match invitations.len() {
        1 => "Invitation".to_owned(),
        count => format!("Invitation, 1 of {count}"),
    };
    let mut inside = canvas.panel(area, &title, true);
    let mut terms = words::terms(&invitation.terms);
    if invitation.seats > 2 {
        terms += &format!(", {} players", invitation.seats);
    }
    if !boards::fits(&invitation.terms, world.columns, world.rows) {
        terms += ". It will scroll here.";
    }
    let (from, last) = (invitation.from.as_str(), inside.height() - 1);
    let mut text = inside.within(inside.area().split_top(last).0);
    if width(&terms) <= text.width() {
        text.spans(0, 0, &[(from, look.title), (" invites you to", look.text)]);
        text.text(0, 1, &terms, look.text);
    } else {
        text.paragraph(0, 0, &format!("{from}: {terms}"), look.text);
        text.text(0, 0, from, look.title);
    }
    let end = inside.button(0, last, "Y", "Accept", button('y'));
    inside.button(end + 3, last, "N", "Decline", button('n'));
}

/// Returns the rows taken.
fn draw_seekers(canvas: &mut Canvas, world: &World) -> i32 {
    let (look, mut y) = (canvas.look, 0);
    for (digit, seek) in seekers(world) {
        let target = button(digit.chars().next().unwrap_or_default());
        let end = canvas.button(0, y, digit, seek.name.as_str(), target);
        let long = format!("waits for {}", seek.game.title());
        let wish =
            if end + width(&long) < canvas.width() { long } else { format!("wants {}", seek.game.id()) };
        canvas.line(end + 1, y, &wish, look.title);
        canvas.hot(canvas.area().row(y), target);
        y += 1;
    }
    y
}

/// The players' panel, folded.
pub(super) fn players_line(canvas: &mut Canvas, world: &World) {
    if draw_seekers(canvas, world) == 0 {
        let names: Vec<_> = world.others().take(12).map(|person| person.player.name.as_str()).collect();
        if !names.is_empty() {
            canvas.line(0, 0, &format!("Here: {}", names.join(", ")), canvas.look.muted);
            canvas.hot(canvas.area().row(0), button('i'));
        }
    }
}

impl Lobby {
    pub(super) fn draw_games(&mut self, canvas: &mut Canvas, area: Area) {
        let (look, focused, chosen) = (canvas.look, self.focus == Focus::Games, self.chosen_game());
        let mut inside = canvas.panel(area, "Play", focused);
        let count = GameKind::ALL.len() as i32;
        let pictured = inside.height() >= count + 3 && inside.width() >= 36;
        let airy = inside.height() >= 3 * count;
        let columns = if pictured {
            (inside.width() - PICTURE_COLUMNS).min(inside.width() / 2)
        } else {
            inside.width()
        };
        for (index, game) in GameKind::ALL.into_iter().enumerate() {
            let y = index as i32 * if airy { 3 } else { 1 };
            let row = Area::new(0, y, columns, if airy { 2 } else { 1 });
            inside.text(2, y, game.title(), if game == chosen { look.strong } else { look.text });
            if airy {
                inside.fitted(2, y + 1, columns - 2, game.tagline(), look.muted);
            } else if !pictured {
                inside.line(18, y, game.tagline(), look.muted);
            }
            inside.hot(row, Target::new(GAMES_ZONE, index));
            if game == chosen {
                inside.text(0, y, look.glyphs.pointer, if focused { look.key } else { look.faint });
                if focused && look.tints {
                    inside.tint(row, look.hover);
                }
            }
        }
        if !pictured {
            return;
        }
        let (picture, last) = inside.area().split_top(inside.height() - 1);
        boards::picture(chosen, &mut inside, picture.split_left(columns, 1).1);
        if !airy {
            inside.text(2, last.y - 1, chosen.tagline(), look.muted);
        }
        if focused {
            let end = inside.spans(2, last.y, &[("Enter", look.key), (" to choose an opponent", look.muted)]);
            inside.hot(Area::new(2, last.y, end - 2, 1), Key::Enter);
        }
    }

    pub(super) fn draw_players(&mut self, canvas: &mut Canvas, area: Area, world: &World) {
        let (look, focused, game) = (canvas.look, self.focus == Focus::Players, self.chosen_game());
        let mut inside = canvas.panel(area, "Players", focused);
        let count = self.players.len(world) as i32;
        if count == 0 {
            inside.paragraph(
                0,
                0,
                "Nobody else is here yet. The computer is always ready to play.",
                look.muted,
            );
            return;
        }
        let seekers = draw_seekers(&mut inside, world);
        let mut rest = inside.area().split_top(seekers).1;
        if count > rest.height && rest.height > 1 {
            rest.height -= 1;
            let more = format!("{} {} more; ", look.glyphs.ellipsis, count - rest.height);
            inside.spans(
                0,
                rest.bottom(),
                &[(&more, look.muted), ("I", look.key), (" to search", look.muted)],
            );
            inside.hot(rest.row(rest.height), button('i'));
        }
        self.players.draw(&mut inside.within(rest), world, game, focused);
    }

    pub(super) fn draw_errands(&mut self, canvas: &mut Canvas, area: Area, world: &World) {
        if area.height < 3 {
            return;
        }
        let focused = self.focus == Focus::Errands;
        let mut inside = canvas.panel(area, "Your matches", focused);
        self.errands.draw(&mut inside, errands::all(world).count(), focused, |row, index| {
            errands::all(world).nth(index).into_iter().for_each(|errand| errand.draw(row));
        });
        if self.focus == Focus::Games {
            corner_hint(canvas, area, "Tab", "to choose");
        }
    }

    pub(super) fn draw_chat(&mut self, canvas: &mut Canvas, area: Area, world: &World) {
        if !world.welcome.chat || area.height < 3 {
            return;
        }
        let focused = self.focus == Focus::Chat;
        self.chat.draw(&mut canvas.panel(area, "Chat", focused), &world.chat, focused);
        if !focused {
            corner_hint(canvas, area, "T", "to talk");
        }
    }
}

/// A key and what it does, set into a panel's bottom border.
fn corner_hint(canvas: &mut Canvas, area: Area, cap: &str, label: &str) {
    let look = canvas.look;
    let x = area.right() - 5 - width(cap) - width(label);
    let parts =
        [(" ", look.muted), (cap, look.key), (" ", look.muted), (label, look.muted), (" ", look.muted)];
    canvas.spans(x, area.bottom() - 1, &parts);
}
