//! The lobby's panels, each drawn into whatever area it is given.

use super::{Focus, GAMES_ZONE, Lobby, errands, seekers};
use crate::games::GameKind;
use crate::protocol::words;
use crate::ui::boards;
use crate::ui::kit::{Area, Canvas, Key, Spot, Target, World, width};

const BUTTON_ZONE: u8 = 3;
const TAGLINE_X: i32 = 19;

/// A click that presses a lobby key even while the chat has the keyboard.
pub(super) fn button(letter: char) -> Target {
    Target::new(BUTTON_ZONE, letter as usize)
}

pub(super) fn key_of_button(target: Target) -> Option<Key> {
    char::from_u32(target.index_in(BUTTON_ZONE)? as u32).map(Key::Char)
}

/// Exact up to a thousand. Past that, every arrival would redraw every lobby for the sake of a digit.
#[derive(PartialEq)]
pub(super) struct Headcount(usize);

impl Headcount {
    const EXACT: usize = 1000;

    pub(super) fn of(people: usize) -> Self {
        Self(if people < Self::EXACT { people } else { people - people % 100 })
    }
}

fn online(world: &World) -> String {
    let people = if world.crowd.people.is_empty() { world.welcome.online } else { world.crowd.people.len() };
    let Headcount(count) = Headcount::of(people);
    format!("{count}{} online", if count < Headcount::EXACT { "" } else { "+" })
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

/// While the player is `typing`, letters are letters.
pub(super) fn invitation(canvas: &mut Canvas, area: Area, world: &World, typing: bool) {
    let invitations = &world.desk.invitations;
    let Some(invitation) = invitations.first().filter(|_| !area.is_empty()) else { return };
    let look = canvas.look;
    let title = match invitations.len() {
        _ if !boards::fits(&invitation.terms, world.columns, world.rows) => {
            "Invitation: board will scroll".to_owned()
        }
        1 => "Invitation".to_owned(),
        count => format!("Invitation, 1 of {count}"),
    };
    let mut inside = canvas.panel(area, &title, true);
    let mut terms = words::terms(&invitation.terms);
    if invitation.seats > 2 {
        terms += &format!(", {} players", invitation.seats);
    }
    let (from, last) = (invitation.from.as_str(), inside.height() - 1);
    let mut text = inside.within(inside.area().split_top(last).0);
    if width(&terms).max(width(from) + 15) <= text.width() {
        text.spans(0, 0, &[(from, look.title), (" invites you to", look.text)]);
        text.text(0, 1, &terms, look.text);
    } else {
        text.paragraph(0, 0, &format!("{from}: {terms}"), look.text);
        text.text(0, 0, from, look.title);
    }
    let (yes, no) = if typing { ("^Y", "^N") } else { ("Y", "N") };
    let end = inside.button(0, last, yes, "Accept", button('y'));
    inside.button(end + 2, last, no, "Decline", button('n'));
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
        let names: Vec<_> = world.others().take(10).map(|person| person.player.name.as_str()).collect();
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
        let pitch = (inside.height() / GameKind::ALL.len() as i32).clamp(1, 3);
        let taglines = GameKind::ALL.map(|game| width(game.tagline())).into_iter().max().unwrap_or(0);
        let names = (taglines + 3).max(inside.width() * 2 / 5);
        let pictured = pitch > 1 && inside.width() > names + boards::PICTURE.0;
        let columns = if pictured { names } else { inside.width() };
        for (index, game) in GameKind::ALL.into_iter().enumerate() {
            let row = Area::new(0, index as i32 * pitch + pitch / 3, columns, pitch.min(2));
            inside.text(2, row.y, game.title(), look.strong);
            if pitch > 1 {
                inside.text(2, row.y + 1, game.tagline(), look.muted);
            } else if TAGLINE_X + taglines <= columns {
                inside.text(TAGLINE_X, row.y, game.tagline(), look.muted);
            }
            inside.hot(row, Target::new(GAMES_ZONE, index));
            if game == chosen {
                inside.text(0, row.y, look.glyphs.pointer, if focused { look.key } else { look.faint });
                if focused && look.tints {
                    inside.tint(row, look.hover);
                }
            }
        }
        if pictured {
            let picture = inside.area().split_left(columns, 1).1;
            boards::picture(chosen, &mut inside, picture);
        }
        if focused {
            corner_hints(canvas, area, &[("Enter", "to choose an opponent", Key::Enter.into())]);
        }
    }

    pub(super) fn draw_players(&mut self, canvas: &mut Canvas, area: Area, world: &World) {
        let (look, focused, game) = (canvas.look, self.focus == Focus::Players, self.chosen_game());
        let mut inside = canvas.panel(area, "Players", focused);
        let count = self.players.len(world) as i32;
        if count == 0 && !world.crowd.people.is_empty() {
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
            let exact = world.crowd.people.len() < Headcount::EXACT;
            let hidden = if exact { (count - rest.height).to_string() } else { "many".to_owned() };
            let more = format!("{} {hidden} more; ", look.glyphs.ellipsis);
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
        let waits = world.desk.seeking.is_some() || !world.desk.pending.is_empty();
        let hints = [
            (self.focus == Focus::Games, ("Tab", "choose", Key::Tab.into())),
            (waits, ("C", "cancel", button('c').into())),
            (!world.results.is_empty(), ("D", "dismiss", button('d').into())),
        ];
        let hints = hints.into_iter().filter(|(works, _)| *works && self.focus != Focus::Chat);
        corner_hints(canvas, area, &hints.map(|(_, hint)| hint).collect::<Vec<_>>());
    }

    pub(super) fn draw_chat(&mut self, canvas: &mut Canvas, area: Area, world: &World) {
        if !world.welcome.chat || area.height < 3 {
            return;
        }
        let focused = self.focus == Focus::Chat;
        let mut inside = canvas.panel(area, "Chat", focused);
        if world.chat.last().is_none() && !focused {
            inside.centered((inside.height() - 1) / 2, "All quiet. Say hello!", inside.look.faint);
        }
        self.chat.draw(&mut inside, &world.chat, focused);
        if !focused {
            corner_hints(canvas, area, &[("T", "to talk", button('t').into())]);
        }
    }
}

/// Keys and what they do, set into a panel's bottom border from the right, for as long as they fit.
pub(super) fn corner_hints(canvas: &mut Canvas, area: Area, hints: &[(&str, &str, Spot)]) {
    let (look, y, mut end) = (canvas.look, area.bottom() - 1, area.right() - 2);
    for (cap, label, spot) in hints {
        let x = end - width(cap) - width(label) - 3;
        if x <= area.x || area.is_empty() {
            return;
        }
        canvas.spans(
            x,
            y,
            &[(" ", look.muted), (cap, look.key), (" ", look.muted), (label, look.muted), (" ", look.muted)],
        );
        canvas.hot(Area::new(x, y, end - x, 1), *spot);
        end = x;
    }
}
