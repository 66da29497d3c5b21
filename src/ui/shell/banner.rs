//! The top rows: an invitation, and notices that come and go. Neither takes a key from the page.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use crate::protocol::{Invitation, words};
use crate::ui::boards;
use crate::ui::kit::{Area, Canvas, Key, World, width, wrap};

const MOST_WAITING: usize = 8;
const MOST_ROWS: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tone {
    Plain,
    Loud,
    Bad,
}

#[derive(Debug)]
struct Note {
    text: String,
    tone: Tone,
    /// It answers something that the player did.
    is_reply: bool,
}

/// Notices take turns. A reply goes first, and replaces the one before.
#[derive(Debug, Default)]
pub(super) struct Notes {
    queue: VecDeque<Note>,
    shown_since: Option<Instant>,
}

impl Notes {
    pub(super) fn reply(&mut self, text: String, tone: Tone, now: Instant) {
        self.queue.retain(|note| !note.is_reply);
        self.queue.push_front(Note { text, tone, is_reply: true });
        self.shown_since = Some(now);
    }

    pub(super) fn drop_reply(&mut self, now: Instant) {
        if self.queue.pop_front_if(|note| note.is_reply).is_some() {
            self.shown_since = self.queue.front().map(|_| now);
        }
    }

    pub(super) fn announce(&mut self, text: String, tone: Tone, now: Instant) {
        self.drop_reply(now);
        if self.queue.len() >= MOST_WAITING {
            self.queue.remove(1);
        }
        self.queue.push_back(Note { text, tone, is_reply: false });
        self.shown_since.get_or_insert(now);
    }

    pub(super) fn deadline(&self) -> Option<Instant> {
        let note = self.queue.front()?;
        let least = match note.tone {
            _ if self.queue.len() > 1 => 1,
            Tone::Plain => 3,
            Tone::Bad => 5,
            Tone::Loud => 10,
        };
        let reading = Duration::from_millis(40) * note.text.len().min(500) as u32;
        Some(self.shown_since? + Duration::from_secs(least) + reading)
    }

    /// Returns whether a notice has gone.
    pub(super) fn tick(&mut self, now: Instant) -> bool {
        let over = self.deadline().is_some_and(|deadline| deadline <= now);
        if over {
            self.queue.pop_front();
            self.shown_since = self.queue.front().map(|_| now);
        }
        over
    }
}

pub(super) fn draw(canvas: &mut Canvas, invitations: &[Invitation], notes: &Notes, world: &World) {
    let look = canvas.look;
    if let Some(invitation) = invitations.first() {
        draw_invitation(canvas, invitation, world);
    }
    let Some(note) = notes.queue.front() else { return };
    let style = match note.tone {
        Tone::Plain => look.o.solid,
        Tone::Loud => look.gold.solid,
        Tone::Bad => look.x.solid,
    };
    let top = i32::from(!invitations.is_empty());
    for (y, row) in (top..).zip(wrap(&note.text, canvas.width() - 2).take(MOST_ROWS)) {
        canvas.clear(canvas.area().row(y), style);
        canvas.centered(y, row, style);
    }
}

fn draw_invitation(canvas: &mut Canvas, invitation: &Invitation, world: &World) {
    let style = canvas.look.gold.solid;
    canvas.clear(canvas.area().row(0), style);
    let roomy = canvas.width() >= 72;
    let buttons =
        if roomy { [("Ctrl-N", " Decline"), ("Ctrl-Y", " Accept")] } else { [("^N", " no"), ("^Y", " yes")] };
    let mut end = canvas.width() - 1;
    for ((cap, label), letter) in buttons.into_iter().zip(['n', 'y']) {
        let x = end - width(cap) - width(label);
        canvas.spans(x, 0, &[(cap, style.bold()), (label, style)]);
        canvas.hot(Area::new(x, 0, end - x, 1), Key::Ctrl(letter));
        end = x - 2;
    }
    let (from, terms) = (&invitation.from, words::terms(&invitation.terms));
    let scrolls = if boards::fits(&invitation.terms, world.columns, world.rows) { "" } else { " (scrolls)" };
    let long = format!("{from} invites you: {terms}{scrolls}");
    let text = if width(&long) < end { long } else { format!("{from}{scrolls}: {terms}") };
    canvas.fitted(1, 0, end - 1, &text, style);
}
