//! Tells a crowd the same news a few listeners at a time, so that their redraws never hold up a player's move.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Bound;
use std::time::Duration;

use tokio::time::Instant;

use super::{Mailbox, Ticket};

/// Sixteen listeners every 8 ms: a small crowd hears at once, and 2,000 within a second.
const BATCH: usize = 16;
const REST: Duration = Duration::from_millis(8);
/// Sixteen every 32 ms, for pictures that can wait.
const LONG_REST: Duration = Duration::from_millis(32);
/// A listener this far behind is served out of turn.
const BACKLOG: usize = 128;

pub(crate) struct Audience<T> {
    listeners: BTreeMap<Ticket, Listener<T>>,
    /// News that everybody must get, in order; `told` counts all there has ever been.
    news: VecDeque<T>,
    told: u64,
    /// A picture of the present: only the latest matters.
    picture: Option<T>,
    pictures: u64,
    /// Where the round of listeners has got to, and how many are left before all have heard everything.
    last_served: Option<Ticket>,
    unserved: usize,
    rested: Instant,
    /// How many of those have yet to hear news, and the rest between batches when none has.
    uninformed: usize,
    picture_rest: Duration,
}

struct Listener<T> {
    mailbox: Mailbox<T>,
    heard: u64,
    /// The last picture seen; `None` for a listener who wants none.
    seen: Option<u64>,
}

impl<T: Clone> Audience<T> {
    pub(crate) fn new() -> Self {
        Self {
            listeners: BTreeMap::new(),
            news: VecDeque::new(),
            told: 0,
            picture: None,
            pictures: 0,
            last_served: None,
            unserved: 0,
            rested: Instant::now(),
            uninformed: 0,
            picture_rest: REST,
        }
    }

    /// Pictures go round at a quarter of the speed of news.
    pub(crate) fn unhurried() -> Self {
        Self { picture_rest: LONG_REST, ..Self::new() }
    }

    /// The newcomer hears what comes from now on.
    pub(crate) fn add(&mut self, ticket: Ticket, mailbox: Mailbox<T>, wants_pictures: bool) {
        let listener = Listener { mailbox, heard: self.told, seen: wants_pictures.then_some(self.pictures) };
        self.listeners.insert(ticket, listener);
        self.unserved += usize::from(self.unserved > 0);
    }

    pub(crate) fn remove(&mut self, ticket: Ticket) {
        self.listeners.remove(&ticket);
    }

    pub(crate) fn tell(&mut self, news: T) {
        if self.listeners.is_empty() {
            return;
        }
        if self.news.len() == BACKLOG {
            let is_last = |listener: &Listener<T>| self.told - listener.heard >= BACKLOG as u64;
            let last: Vec<_> =
                self.listeners.iter().filter(|(_, it)| is_last(it)).map(|(ticket, _)| *ticket).collect();
            last.into_iter().for_each(|ticket| self.serve(ticket));
            self.news.pop_front();
        }
        self.news.push_back(news);
        self.told += 1;
        self.uninformed = self.listeners.len();
        self.start_round();
    }

    pub(crate) fn show(&mut self, picture: T) {
        self.picture = Some(picture);
        self.pictures += 1;
        self.start_round();
    }

    fn start_round(&mut self) {
        self.unserved = self.listeners.len();
        if self.unserved <= BATCH {
            self.serve_batch();
        }
    }

    /// When [`Self::serve_batch`] is next due.
    pub(crate) fn due(&self) -> Option<Instant> {
        (self.unserved > 0).then_some(self.rested)
    }

    pub(crate) fn serve_batch(&mut self) {
        let batch = BATCH.min(self.unserved);
        for _ in 0..batch {
            let after = self.last_served.map_or(Bound::Unbounded, Bound::Excluded);
            let next = self.listeners.range((after, Bound::Unbounded)).next();
            self.last_served = next.or(self.listeners.first_key_value()).map(|(ticket, _)| *ticket);
            if let Some(ticket) = self.last_served {
                self.serve(ticket);
            }
        }
        self.unserved -= batch;
        self.uninformed = self.uninformed.min(self.unserved + batch).saturating_sub(batch);
        self.rested = Instant::now() + if self.uninformed > 0 { REST } else { self.picture_rest };
        if self.unserved == 0 {
            self.news.clear();
        }
    }

    /// Brings one listener up to date out of turn, such as the one who has just spoken.
    pub(crate) fn serve(&mut self, ticket: Ticket) {
        let Some(listener) = self.listeners.get_mut(&ticket) else { return };
        let missed = usize::try_from(self.told - listener.heard).unwrap_or(usize::MAX);
        listener.heard = self.told;
        self.news
            .range(self.news.len().saturating_sub(missed)..)
            .for_each(|news| listener.mailbox.post(news.clone()));
        if let (Some(seen), Some(picture)) = (&mut listener.seen, &self.picture)
            && *seen < self.pictures
        {
            *seen = self.pictures;
            listener.mailbox.post(picture.clone());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::{Delivery, Inbox, mailbox};
    use super::*;

    fn crowd(size: usize) -> (Audience<usize>, Vec<Inbox<usize>>) {
        let mut audience = Audience::new();
        let join = |_| {
            let (mailbox, inbox) = mailbox();
            audience.add(Ticket::next(), mailbox, true);
            inbox
        };
        let inboxes = (0..size).map(join).collect();
        (audience, inboxes)
    }

    fn finish(audience: &mut Audience<usize>) {
        while audience.due().is_some() {
            audience.serve_batch();
        }
    }

    fn heard(inbox: &mut Inbox<usize>) -> Vec<Option<usize>> {
        let note = |delivery| if let Delivery::Note(note) = delivery { Some(note) } else { None };
        std::iter::from_fn(|| inbox.try_next()).map(note).collect()
    }

    #[tokio::test(start_paused = true)]
    async fn an_unhurried_crowd_still_gets_news_at_full_speed() {
        let (audience, _inboxes) = crowd(4 * BATCH);
        let mut audience = Audience { listeners: audience.listeners, ..Audience::unhurried() };
        audience.show(1);
        audience.serve_batch();
        assert_eq!(audience.due(), Some(Instant::now() + LONG_REST));
        audience.tell(2);
        audience.serve_batch();
        assert_eq!(audience.due(), Some(Instant::now() + REST));
    }

    #[test]
    fn a_crowd_gets_all_news_in_order_and_only_the_latest_picture() {
        let (mut audience, mut inboxes) = crowd(100);
        audience.tell(1);
        audience.serve_batch();
        audience.tell(2);
        audience.show(10);
        audience.show(11);
        finish(&mut audience);
        for inbox in &mut inboxes {
            assert_eq!(heard(inbox), [Some(1), Some(2), Some(11)]);
        }
    }

    #[test]
    fn news_that_comes_faster_than_the_rounds_is_not_lost() {
        let (mut audience, mut inboxes) = crowd(BATCH + 1);
        (0..=BACKLOG).for_each(|news| audience.tell(news));
        finish(&mut audience);
        assert_eq!(heard(&mut inboxes[0]), (0..=BACKLOG).map(Some).collect::<Vec<_>>());
    }
}
