//! Does the lobby's writes, in order, on a task of their own.

use tokio::sync::mpsc;

use crate::mailbox::Reply;
use crate::protocol::{Answer, MatchId, PlayerId};
use crate::store::{Letter, Store, StoredInvitation};

/// A write that the lobby queues, so that it need not wait for the disk.
pub(super) enum DeferredWrite {
    /// The answer is given only once the invitation is stored.
    Save(Box<StoredInvitation>, Answer, Reply<Answer>),
    /// Deletes a stored invitation.
    Remove(MatchId),
    /// Stores a letter for a player who is away.
    Post(PlayerId, Letter),
    /// Replies once every write before it is done.
    Confirm(Reply<()>),
}

/// Starts the task, and returns its queue.
pub(super) fn start(store: Store) -> mpsc::Sender<DeferredWrite> {
    let (sender, mut writes) = mpsc::channel(super::QUEUE);
    // The store logs its own failures.
    tokio::spawn(async move {
        while let Some(write) = writes.recv().await {
            match write {
                DeferredWrite::Save(invitation, answer, reply) => {
                    let saved = store.save_invitation(*invitation).await;
                    // The invitation stands either way, so a failure is a warning and not a refusal.
                    let unsaved = "Your invitation was sent, but the server could not save it. It will be lost if the server restarts.";
                    let _ = reply.send(Ok(saved.map_or_else(|_| Answer::saying(unsaved), |()| answer)));
                }
                DeferredWrite::Remove(id) => drop(store.remove_invitation(id).await),
                DeferredWrite::Post(account, letter) => drop(store.post(vec![(account, letter)]).await),
                DeferredWrite::Confirm(reply) => drop(reply.send(Ok(()))),
            }
        }
    });
    sender
}
