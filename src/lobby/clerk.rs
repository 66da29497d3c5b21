//! Does the lobby's writes, in order, so that the lobby never waits for the disk.

use tokio::sync::mpsc;

use crate::protocol::{AccountId, Answer, MatchId};
use crate::store::{Letter, Store, StoredInvitation};
use crate::table::Reply;

pub(super) enum Chore {
    /// The answer is given only once the invitation is safe.
    Save(Box<StoredInvitation>, Answer, Reply<Answer>),
    Remove(MatchId),
    Post(AccountId, Letter),
}

pub(super) fn start(store: Store) -> mpsc::Sender<Chore> {
    let (sender, mut chores) = mpsc::channel(super::QUEUE);
    // The store logs its own failures.
    tokio::spawn(async move {
        while let Some(chore) = chores.recv().await {
            match chore {
                Chore::Save(invitation, answer, reply) => {
                    let saved = store.save_invitation(*invitation).await;
                    let _ = reply.send(saved.map(|()| answer).map_err(Into::into));
                }
                Chore::Remove(id) => drop(store.remove_invitation(id).await),
                Chore::Post(account, letter) => drop(store.post(account, letter).await),
            }
        }
    });
    sender
}
