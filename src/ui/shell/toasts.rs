//! Sentences that come and go over the edge of the page. They take no key from the page.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use crate::ui::prelude::*;

const MOST_WAITING: usize = 8;
const MOST_ROWS: u16 = 6;
/// How long a toast stays, beyond the time to read it, when something else needs its place.
const SHORTEST_STAY: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tone {
    Plain,
    Loud,
    Bad,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Purpose {
    News,
    /// It answers something that the player did.
    Reply,
    /// It calls the player back to a table that another page covers.
    CallToTable,
}

#[derive(Debug)]
struct Toast {
    text: String,
    tone: Tone,
    purpose: Purpose,
}

/// Toasts take turns. A reply goes first, and replaces the one before.
#[derive(Debug, Default)]
pub(super) struct Toasts {
    queue: VecDeque<Toast>,
    shown_since: Option<Instant>,
}

impl Toasts {
    pub(super) fn reply(&mut self, text: String, tone: Tone, now: Instant) {
        self.queue.retain(|toast| toast.purpose != Purpose::Reply);
        self.queue.push_front(Toast { text, tone, purpose: Purpose::Reply });
        self.shown_since = Some(now);
    }

    pub(super) fn drop_reply(&mut self, now: Instant) {
        self.drop_all(Purpose::Reply, now);
    }

    /// The player is back at the table.
    pub(super) fn drop_calls_to_table(&mut self, now: Instant) {
        self.drop_all(Purpose::CallToTable, now);
    }

    fn drop_all(&mut self, purpose: Purpose, now: Instant) {
        let was_shown = self.queue.front().is_some_and(|toast| toast.purpose == purpose);
        self.queue.retain(|toast| toast.purpose != purpose);
        if was_shown {
            self.shown_since = self.queue.front().map(|_| now);
        }
    }

    /// A new table has opened. A reply was about the page before, and old news must not cover the table's header.
    pub(super) fn make_way_for_table(&mut self, now: Instant) {
        self.drop_reply(now);
        self.drop_calls_to_table(now);
        let has_been_read = self.end_after(SHORTEST_STAY).is_some_and(|end| end <= now);
        self.drop_shown_if(|toast| has_been_read && toast.tone == Tone::Plain, now);
    }

    /// The player has acted on it.
    pub(super) fn drop_loud(&mut self, now: Instant) {
        self.drop_shown_if(|toast| toast.tone == Tone::Loud, now);
    }

    fn drop_shown_if(&mut self, test: impl FnOnce(&Toast) -> bool, now: Instant) {
        if self.queue.pop_front_if(|toast| test(toast)).is_some() {
            self.shown_since = self.queue.front().map(|_| now);
        }
    }

    pub(super) fn announce(&mut self, text: String, tone: Tone, now: Instant) {
        self.enqueue(Toast { text, tone, purpose: Purpose::News }, now);
    }

    pub(super) fn call_to_table(&mut self, text: String, now: Instant) {
        self.enqueue(Toast { text, tone: Tone::Plain, purpose: Purpose::CallToTable }, now);
    }

    fn enqueue(&mut self, toast: Toast, now: Instant) {
        self.drop_reply(now);
        if self.queue.len() >= MOST_WAITING {
            self.queue.remove(1);
        }
        self.queue.push_back(toast);
        self.shown_since.get_or_insert(now);
    }

    pub(super) fn deadline(&self) -> Option<Instant> {
        self.end_after(match self.queue.front()?.tone {
            _ if self.queue.len() > 1 => SHORTEST_STAY,
            Tone::Plain => Duration::from_secs(3),
            Tone::Bad => Duration::from_secs(5),
            Tone::Loud => Duration::from_secs(10),
        })
    }

    /// When the shown toast has been up for the time to read it, and for `stay`.
    fn end_after(&self, stay: Duration) -> Option<Instant> {
        let reading = Duration::from_millis(40) * self.queue.front()?.text.len().min(500) as u32;
        Some(self.shown_since? + reading + stay)
    }

    /// Returns whether a toast has gone.
    pub(super) fn tick(&mut self, now: Instant) -> bool {
        let over = self.deadline().is_some_and(|deadline| deadline <= now);
        self.drop_shown_if(|_| over, now);
        over
    }
}

/// The toast whose turn it is.
pub(super) struct ShownToast<'a> {
    pub(super) toasts: &'a Toasts,
    /// The page's second row must stay in view, so a toast of several rows goes to the bottom.
    pub(super) spares_second_row: bool,
}

impl StatefulWidget for ShownToast<'_> {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let Some(toast) = self.toasts.queue.front() else { return };
        let hue = match toast.tone {
            Tone::Plain => ui.look.o,
            Tone::Loud => ui.look.gold,
            Tone::Bad => ui.look.x,
        };
        let text = wrapped(&*toast.text).centered();
        let rows = wrapped_rows(&text, area.width.saturating_sub(2)).min(MOST_ROWS);
        let edge = if self.spares_second_row && rows > 1 { Flex::End } else { Flex::Start };
        let [place] = Layout::vertical([rows]).flex(edge).areas(area);
        ui.cover_parts();
        Clear.render(place, buf);
        text.block(Block::new().padding(Padding::horizontal(1))).style(hue.solid).render(place, buf);
    }
}
