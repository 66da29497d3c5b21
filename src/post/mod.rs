//! How news reaches sessions without anybody ever waiting for one.

mod audience;

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use tokio::sync::mpsc::{self, error::TrySendError};
use tokio::time::Instant;

pub(crate) use audience::Audience;

use crate::protocol::Refusal;

const CAPACITY: usize = 256;

/// A number that nothing else in this process has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Ticket(u64);

impl Ticket {
    pub(crate) fn next() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// The sending end of one session's bounded queue.
pub(crate) struct Mailbox<T> {
    sender: mpsc::Sender<Option<T>>,
    flags: Arc<Flags>,
}

pub(crate) struct Inbox<T> {
    receiver: mpsc::Receiver<Option<T>>,
    flags: Arc<Flags>,
}

/// What must get through even when the queue is full.
#[derive(Default)]
struct Flags {
    overflowed: AtomicBool,
    dismissed: OnceLock<Refusal>,
}

pub(crate) enum Delivery<T> {
    Note(T),
    /// Notes were lost.
    Overflowed,
    /// The session must end, for this reason.
    Dismissed(Refusal),
}

pub(crate) fn mailbox<T>() -> (Mailbox<T>, Inbox<T>) {
    let (sender, receiver) = mpsc::channel(CAPACITY);
    let flags = Arc::new(Flags::default());
    (Mailbox { sender, flags: Arc::clone(&flags) }, Inbox { receiver, flags })
}

impl<T> Clone for Mailbox<T> {
    fn clone(&self) -> Self {
        Self { sender: self.sender.clone(), flags: Arc::clone(&self.flags) }
    }
}

impl<T> Mailbox<T> {
    pub(crate) fn post(&self, note: T) {
        if let Err(TrySendError::Full(_)) = self.sender.try_send(Some(note)) {
            self.flags.overflowed.store(true, Ordering::Release);
            // The queue may have been emptied since.
            self.knock();
        }
    }

    pub(crate) fn dismiss(&self, reason: Refusal) {
        let _ = self.flags.dismissed.set(reason);
        self.knock();
    }

    /// Wakes the session to look at the flags. A full queue wakes it anyway.
    fn knock(&self) {
        let _ = self.sender.try_send(None);
    }
}

impl<T> Inbox<T> {
    pub(crate) fn try_next(&mut self) -> Option<Delivery<T>> {
        if let Some(reason) = self.flags.dismissed.get() {
            return Some(Delivery::Dismissed(reason.clone()));
        }
        while let Ok(note) = self.receiver.try_recv() {
            if let Some(note) = note {
                return Some(Delivery::Note(note));
            }
        }
        // Reported after the notes that did fit, so that catching up is not undone by older news.
        self.flags.overflowed.swap(false, Ordering::Acquire).then_some(Delivery::Overflowed)
    }

    /// Cancel-safe.
    pub(crate) async fn next(&mut self) -> Delivery<T> {
        loop {
            if let Some(delivery) = self.try_next() {
                return delivery;
            }
            match self.receiver.recv().await {
                Some(Some(note)) => return Delivery::Note(note),
                Some(None) => {}
                None => std::future::pending().await,
            }
        }
    }
}

/// Sleeps until the deadline, or for ever if there is none.
pub(crate) async fn until(deadline: Option<Instant>) {
    match deadline {
        Some(deadline) => tokio::time::sleep_until(deadline).await,
        None => std::future::pending().await,
    }
}

/// Sends from where waiting is impossible, such as `Drop`. Callers send one such message in their life, which
/// bounds the tasks that this can leave waiting.
pub(crate) fn send_last<M: Send + 'static>(sender: &mpsc::Sender<M>, message: M) {
    if let Err(TrySendError::Full(message)) = sender.try_send(message)
        && let Ok(runtime) = tokio::runtime::Handle::try_current()
    {
        let sender = sender.clone();
        runtime.spawn(async move { drop(sender.send(message).await) });
    }
}
