//! How messages reach sessions without any sender ever waiting for one.

mod batches;
mod broadcast;
mod requests;

use std::collections::VecDeque;
use std::mem::discriminant;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tokio::sync::Notify;

pub(crate) use batches::Batches;
pub(crate) use broadcast::Broadcast;
pub(crate) use requests::{Reply, ask, send_last, unanswered, until};

use crate::protocol::Refusal;

pub(crate) const CAPACITY: usize = 256;

/// Tells a session from every other in this process.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct SessionId(u64);

impl SessionId {
    pub(crate) fn next() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// An enum of messages.
pub(crate) trait Message {
    /// Whether the latest message of this variant outlives an overflow, because it cannot be asked for again.
    fn is_essential(&self) -> bool;
}

/// The sending end of one session's bounded queue.
pub(crate) struct Mailbox<T>(Arc<Shared<T>>);

/// The receiving end. Dropping it drops what is queued, and whatever is sent later.
pub(crate) struct Inbox<T>(Arc<Shared<T>>);

struct Shared<T> {
    queue: Mutex<Queue<T>>,
    changed: Notify,
}

struct Queue<T> {
    /// `None` stands where messages were lost.
    messages: VecDeque<Option<T>>,
    dismissed: Option<Box<Refusal>>,
    closed: bool,
}

pub(crate) enum Delivery<T> {
    Message(T),
    /// Messages were lost.
    Overflowed,
    /// The session must end, for this reason.
    Dismissed(Refusal),
}

impl<T> Shared<T> {
    fn lock(&self) -> MutexGuard<'_, Queue<T>> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T> Clone for Mailbox<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<T: Message> Mailbox<T> {
    pub(crate) fn post(&self, message: T) {
        let mut queue = self.0.lock();
        if queue.closed {
            return;
        }
        if queue.messages.len() == CAPACITY {
            let all = std::mem::replace(&mut queue.messages, VecDeque::from([None]));
            for old in all.into_iter().flatten().rev().filter(T::is_essential) {
                if queue.messages.iter().flatten().all(|newer| discriminant(newer) != discriminant(&old)) {
                    queue.messages.push_front(Some(old));
                }
            }
        }
        queue.messages.push_back(Some(message));
        drop(queue);
        self.0.changed.notify_one();
    }

    pub(crate) fn dismiss(&self, reason: Refusal) {
        self.0.lock().dismissed.get_or_insert(Box::new(reason));
        self.0.changed.notify_one();
    }
}

impl<T> Inbox<T> {
    pub(crate) fn new() -> Self {
        let queue = Queue { messages: VecDeque::new(), dismissed: None, closed: false };
        Self(Arc::new(Shared { queue: Mutex::new(queue), changed: Notify::new() }))
    }

    pub(crate) fn mailbox(&self) -> Mailbox<T> {
        Mailbox(Arc::clone(&self.0))
    }

    pub(crate) fn try_next(&mut self) -> Option<Delivery<T>> {
        let mut queue = self.0.lock();
        if let Some(reason) = &queue.dismissed {
            return Some(Delivery::Dismissed(Refusal::clone(reason)));
        }
        Some(queue.messages.pop_front()?.map_or(Delivery::Overflowed, Delivery::Message))
    }

    /// Waits for the next delivery. Cancel-safe.
    #[cfg(test)]
    pub(crate) async fn next(&mut self) -> Delivery<T> {
        self.next_or_dismissal(true).await
    }

    /// Waits for the next delivery, or without `takes_messages` only for a dismissal. Cancel-safe.
    pub(crate) async fn next_or_dismissal(&mut self, takes_messages: bool) -> Delivery<T> {
        loop {
            let may_deliver = takes_messages || self.0.lock().dismissed.is_some();
            if may_deliver && let Some(delivery) = self.try_next() {
                return delivery;
            }
            self.0.changed.notified().await;
        }
    }

    /// Whether messages have been lost, and the receiver has yet to learn of it.
    pub(crate) fn has_overflowed(&self) -> bool {
        self.0.lock().messages.iter().any(Option::is_none)
    }
}

impl<T> Drop for Inbox<T> {
    fn drop(&mut self) {
        let mut queue = self.0.lock();
        queue.closed = true;
        queue.messages = VecDeque::new();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, PartialEq)]
    enum Sample {
        Seat(u8),
        Name(u8),
        Chat,
    }

    impl Message for Sample {
        fn is_essential(&self) -> bool {
            *self != Self::Chat
        }
    }

    #[test]
    fn an_overflow_keeps_the_latest_of_each_essential_kind_in_order() {
        let mut inbox = Inbox::new();
        let first = [Sample::Seat(1), Sample::Name(1), Sample::Chat, Sample::Seat(2)];
        let names = (0..=u8::MAX).cycle().take(2 * CAPACITY).map(Sample::Name);
        let chat = std::iter::repeat_with(|| Sample::Chat).take(CAPACITY);
        first.into_iter().chain(names).chain(chat).for_each(|message| inbox.mailbox().post(message));

        let message = |delivery| if let Delivery::Message(it) = delivery { Some(it) } else { None };
        let read: Vec<_> = std::iter::from_fn(|| inbox.try_next().map(message)).collect();
        assert_eq!(read[..4], [Some(Sample::Seat(2)), Some(Sample::Name(u8::MAX)), None, Some(Sample::Chat)]);
    }
}
