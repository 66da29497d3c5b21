//! What the lobby has to tell a newcomer, a guest, or somebody who is alone.

use crate::ui::kit::{Area, Canvas, World, width, wrap};

use super::panels::button;

/// A sentence, and perhaps something to type, which is never broken across rows if it can be helped.
pub(super) struct Note {
    text: String,
    typed: String,
    /// The key that a click on it presses.
    key: char,
}

/// Most pressing first.
pub(super) fn all(world: &World) -> Vec<Note> {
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
    notes.extend(welcome.message.iter().map(|message| note(message, "", '?')));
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

pub(super) fn rows(notes: &[Note], columns: i32) -> i32 {
    notes.iter().map(|note| note.rows(columns)).sum()
}

/// Those that do not fit are left out, unless nothing has been drawn yet or it is the host's own message.
pub(super) fn draw(canvas: &mut Canvas, notes: &[Note]) {
    let (look, columns) = (canvas.look, canvas.width());
    let mut y = 0;
    for note in notes {
        let rows = note.rows(columns);
        if y + rows > canvas.height() && y > 0 && note.key != '?' {
            continue;
        }
        canvas.paragraph(0, y, &note.text, if note.key == '?' { look.text } else { look.muted });
        let (x, below) = note.end_of_text(columns);
        canvas.paragraph(x, y + below, &note.typed, look.accent);
        if y + rows > canvas.height() && y < canvas.height() {
            canvas.right(columns, canvas.height() - 1, look.glyphs.ellipsis, look.key);
        }
        if note.key != '?' {
            canvas.hot(Area::new(0, y, columns, rows), button(note.key));
        }
        y += rows;
    }
}
