//! What the lobby has to tell a newcomer, a guest, or somebody who is alone.

use crate::ui::kit::{Area, Canvas, World, width, wrap};

use super::panels::{button, corner_hints};

const HELP: char = '?';

/// A sentence, and perhaps something to type, which is never broken across rows if it can be helped.
struct Note {
    text: String,
    typed: String,
    /// The key that a click on it presses.
    key: char,
}

/// Most pressing first.
fn all(world: &World) -> Vec<Note> {
    let (welcome, player) = (&world.welcome, &world.player);
    let note = |text: &str, typed: &str, key| Note { text: text.to_owned(), typed: typed.to_owned(), key };
    let mut notes = Vec::new();
    if player.name == welcome.player.name {
        if let Some(name_note) = &welcome.name_note {
            notes.push(note(&format!("{name_note} To type a command, press"), "/", 'a'));
        } else if welcome.first_visit && !player.id.is_guest() {
            notes.push(note(&format!("Your name here is {}. To change it:", player.name), "/name NEW", 'a'));
        }
    }
    if world.crowd.people.len() == 1 || (world.crowd.people.is_empty() && welcome.online <= 1) {
        let address = &welcome.address;
        let line = address.line_as(if welcome.guests_allowed { "guest" } else { "NAME" });
        let text =
            if address.loopback { "For a second player, in another terminal:" } else { "Bring a friend:" };
        notes.push(note(text, &line, 'b'));
    }
    if player.id.is_guest() {
        notes.push(note("You are a guest. A key keeps a name and a rating:", "ssh-keygen -t ed25519", 'a'));
    }
    notes.extend(welcome.message.iter().map(|message| note(message, "", HELP)));
    notes
}

impl Note {
    /// Where `typed` starts.
    fn end_of_text(&self, columns: i32) -> (i32, i32) {
        let (rows, last) = wrap(&self.text, columns).fold((0, ""), |(rows, _), row| (rows + 1, row));
        let x = width(last) + 1;
        if self.typed.is_empty() || x + width(&self.typed) <= columns { (x, rows - 1) } else { (0, rows) }
    }

    fn rows(&self, columns: i32) -> i32 {
        self.end_of_text(columns).1 + wrap(&self.typed, columns).count() as i32
    }
}

/// Draws as many as fit whole in `room` rows, in a panel at the top of `area`. Returns the rows taken.
pub(super) fn draw(canvas: &mut Canvas, area: Area, room: i32, world: &World) -> i32 {
    let (look, columns, room) = (canvas.look, area.width - 4, room - 2);
    let (mut notes, mut used) = (all(world), 0);
    notes.retain(|note| {
        // The host's message may be of any length, so it is cut instead; the help has all of it.
        let fits = used + if note.key == HELP { 1 } else { note.rows(columns) } <= room;
        used += if fits { note.rows(columns) } else { 0 };
        fits
    });
    if notes.is_empty() {
        return 0;
    }
    let area = area.split_top(used.min(room) + 2).0;
    let (mut inside, mut y) = (canvas.panel(area, "Welcome", false), 0);
    for note in notes {
        let (x, below) = note.end_of_text(columns);
        inside.paragraph(0, y, &note.text, if note.key == HELP { look.text } else { look.muted });
        inside.paragraph(x, y + below, &note.typed, look.accent);
        if note.key != HELP {
            inside.hot(Area::new(0, y, columns, note.rows(columns)), button(note.key));
        }
        y += note.rows(columns);
    }
    if used > room {
        corner_hints(canvas, area, &[("?", "for the rest", HELP.into())]);
    }
    area.height
}
