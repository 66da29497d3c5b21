//! Tells many listeners the same news, a few at a time, so that their redraws never hold up a player's move.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Bound;
use std::time::Duration;

use tokio::time::Instant;

use super::batches::{BATCH, REST};
use super::{Mailbox, Message, SessionId};

/// Between two batches of snapshots, which can wait.
const LONG_REST: Duration = Duration::from_millis(20);
/// Time enough to draw and send the screens of a table's players.
const HEAD_START: Duration = Duration::from_millis(2);
/// A listener this far behind is served out of turn.
const BACKLOG: usize = 128;

pub(crate) struct Broadcast<T> {
    listeners: BTreeMap<SessionId, Listener<T>>,
    /// News that everybody must get, in order; `told` counts all there has ever been.
    news: VecDeque<T>,
    told: u64,
    /// The present state, of which only the latest matters.
    snapshot: Option<T>,
    snapshots: u64,
    /// Where the round of listeners has got to, and how many are left before all have heard everything.
    last_served: Option<SessionId>,
    unserved: usize,
    rested: Instant,
    /// How many of those have yet to hear news, and the rest between batches when none has.
    uninformed: usize,
    snapshot_rest: Duration,
    /// The next batch has been put off once already.
    has_given_way: bool,
}

struct Listener<T> {
    mailbox: Mailbox<T>,
    heard: u64,
    /// The last snapshot seen; `None` for a listener who wants none.
    seen: Option<u64>,
}

impl<T: Clone + Message> Broadcast<T> {
    pub(crate) fn new() -> Self {
        Self {
            listeners: BTreeMap::new(),
            news: VecDeque::new(),
            told: 0,
            snapshot: None,
            snapshots: 0,
            last_served: None,
            unserved: 0,
            rested: Instant::now(),
            uninformed: 0,
            snapshot_rest: REST,
            has_given_way: false,
        }
    }

    /// Snapshots go round far more slowly than news.
    pub(crate) fn unhurried() -> Self {
        Self { snapshot_rest: LONG_REST, ..Self::new() }
    }

    /// The newcomer hears what comes from now on.
    pub(crate) fn add(&mut self, session: SessionId, mailbox: Mailbox<T>, wants_snapshots: bool) {
        let listener =
            Listener { mailbox, heard: self.told, seen: wants_snapshots.then_some(self.snapshots) };
        self.listeners.insert(session, listener);
        self.unserved += usize::from(self.unserved > 0);
    }

    pub(crate) fn remove(&mut self, session: SessionId) {
        self.listeners.remove(&session);
    }

    pub(crate) fn tell(&mut self, news: T) {
        if self.listeners.is_empty() {
            return;
        }
        if self.news.len() == BACKLOG {
            let is_last = |listener: &Listener<T>| self.told - listener.heard >= BACKLOG as u64;
            let last: Vec<_> =
                self.listeners.iter().filter(|(_, it)| is_last(it)).map(|(session, _)| *session).collect();
            last.into_iter().for_each(|session| self.serve(session));
            self.news.pop_front();
        }
        self.news.push_back(news);
        self.told += 1;
        self.uninformed = self.listeners.len();
        self.start_round();
    }

    pub(crate) fn show(&mut self, snapshot: T) {
        self.snapshot = Some(snapshot);
        self.snapshots += 1;
        self.start_round();
    }

    fn start_round(&mut self) {
        self.unserved = self.listeners.len();
        if self.unserved <= BATCH {
            self.serve_batch();
        }
    }

    /// Puts the next batch off for a moment, in which more urgent screens can be drawn. A batch is put off only once.
    pub(crate) fn give_way(&mut self) {
        if !std::mem::replace(&mut self.has_given_way, true) {
            self.rested = self.rested.max(Instant::now() + HEAD_START);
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
            self.last_served = next.or(self.listeners.first_key_value()).map(|(session, _)| *session);
            if let Some(session) = self.last_served {
                self.serve(session);
            }
        }
        self.unserved -= batch;
        self.has_given_way = false;
        self.uninformed = self.uninformed.min(self.unserved + batch).saturating_sub(batch);
        self.rested = Instant::now() + if self.uninformed > 0 { REST } else { self.snapshot_rest };
        if self.unserved == 0 {
            self.news.clear();
        }
    }

    /// Brings one listener up to date out of turn, such as the one who has just spoken.
    pub(crate) fn serve(&mut self, session: SessionId) {
        let Some(listener) = self.listeners.get_mut(&session) else { return };
        let missed = usize::try_from(self.told - listener.heard).unwrap_or(usize::MAX);
        listener.heard = self.told;
        self.news
            .range(self.news.len().saturating_sub(missed)..)
            .for_each(|news| listener.mailbox.post(news.clone()));
        if let (Some(seen), Some(snapshot)) = (&mut listener.seen, &self.snapshot)
            && *seen < self.snapshots
        {
            *seen = self.snapshots;
            listener.mailbox.post(snapshot.clone());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::{Delivery, Inbox};
    use super::*;

    impl Message for usize {
        fn is_essential(&self) -> bool {
            false
        }
    }

    fn listeners(size: usize) -> (Broadcast<usize>, Vec<Inbox<usize>>) {
        let mut broadcast = Broadcast::new();
        let join = |_| {
            let inbox = Inbox::new();
            broadcast.add(SessionId::next(), inbox.mailbox(), true);
            inbox
        };
        let inboxes = (0..size).map(join).collect();
        (broadcast, inboxes)
    }

    fn finish(broadcast: &mut Broadcast<usize>) {
        while broadcast.due().is_some() {
            broadcast.serve_batch();
        }
    }

    fn heard(inbox: &mut Inbox<usize>) -> Vec<Option<usize>> {
        let message = |delivery| if let Delivery::Message(it) = delivery { Some(it) } else { None };
        std::iter::from_fn(|| inbox.try_next()).map(message).collect()
    }

    #[tokio::test(start_paused = true)]
    async fn an_unhurried_broadcast_still_gets_news_at_full_speed() {
        let (broadcast, _inboxes) = listeners(4 * BATCH);
        let mut broadcast = Broadcast { listeners: broadcast.listeners, ..Broadcast::unhurried() };
        broadcast.show(1);
        broadcast.serve_batch();
        assert_eq!(broadcast.due(), Some(Instant::now() + LONG_REST));
        broadcast.tell(2);
        broadcast.serve_batch();
        assert_eq!(broadcast.due(), Some(Instant::now() + REST));
    }

    #[tokio::test(start_paused = true)]
    async fn a_batch_gives_way_only_once() {
        let (mut broadcast, _inboxes) = listeners(100);
        let due = Instant::now() + HEAD_START;
        for news in 0..3 {
            broadcast.tell(news);
            broadcast.give_way();
            assert_eq!(broadcast.due(), Some(due));
            tokio::time::advance(HEAD_START).await;
        }
    }

    #[test]
    fn listeners_get_all_news_in_order_and_only_the_latest_snapshot() {
        let (mut broadcast, mut inboxes) = listeners(100);
        broadcast.tell(1);
        broadcast.serve_batch();
        broadcast.tell(2);
        broadcast.show(10);
        broadcast.show(11);
        finish(&mut broadcast);
        for inbox in &mut inboxes {
            assert_eq!(heard(inbox), [Some(1), Some(2), Some(11)]);
        }
    }

    #[test]
    fn news_that_comes_faster_than_the_rounds_is_not_lost() {
        let (mut broadcast, mut inboxes) = listeners(BATCH + 1);
        (0..=BACKLOG).for_each(|news| broadcast.tell(news));
        finish(&mut broadcast);
        assert_eq!(heard(&mut inboxes[0]), (0..=BACKLOG).map(Some).collect::<Vec<_>>());
    }
}
