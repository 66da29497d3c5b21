//! Sessions in `wait`, which sleep until a move or an invitation waits for their player.

use std::collections::HashMap;

use super::LobbyState;
use crate::mailbox::Reply;
use crate::protocol::{MatchId, PlayerId, WaitFor, Waiting};

/// One thing that can wait for a player.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Item {
    Move(MatchId),
    InvitationFrom(PlayerId),
}

struct Waiter {
    /// What does not end this wait: all that was waiting when it began, and has been ever since.
    known: Vec<Item>,
    reply: Reply<Waiting>,
}

/// There is at most one waiter for each open session, apart from those that have gone and are not yet swept out.
#[derive(Default)]
pub(super) struct Waiters {
    by_player: HashMap<PlayerId, Vec<Waiter>>,
    /// How many more may be added before the next sweep.
    until_sweep: usize,
}

impl Waiters {
    /// How many sessions are waiting.
    pub(super) fn len(&self) -> usize {
        self.by_player.values().flatten().filter(|waiter| !waiter.reply.is_closed()).count()
    }

    fn add(&mut self, player: PlayerId, waiter: Waiter) {
        if self.until_sweep == 0 {
            self.sweep();
        }
        self.until_sweep -= 1;
        self.by_player.entry(player).or_default().push(waiter);
    }

    /// Drops the waiters whose sessions have ended. The next sweep comes when their number has doubled.
    fn sweep(&mut self) {
        self.by_player.retain(|_, waiters| {
            waiters.retain(|waiter| !waiter.reply.is_closed());
            !waiters.is_empty()
        });
        self.until_sweep = self.len() + 1;
    }
}

impl LobbyState {
    /// The matches and the invitations that wait for a player, who need not be online. The computer never waits.
    pub(crate) fn waiting_for(&self, player: PlayerId) -> Waiting {
        let (matches, others) =
            self.matches_of(player).into_iter().partition(|own| own.your_move && !own.solo);
        let invitations = self.invitations.pending().invitations_to(player).count();
        Waiting { matches, invitations, others }
    }

    fn items_for(&self, player: PlayerId) -> Vec<Item> {
        let moves = self.waiting_for(player).matches.into_iter().map(|own| Item::Move(own.id));
        let invitations = self.invitations.pending().invitations_to(player);
        moves.chain(invitations.map(|invitation| Item::InvitationFrom(invitation.sender))).collect()
    }

    pub(super) fn add_waiter(&mut self, player: PlayerId, wanted: WaitFor, reply: Reply<Waiting>) {
        let known = if wanted == WaitFor::SomethingNew { self.items_for(player) } else { Vec::new() };
        self.waiters.add(player, Waiter { known, reply });
        self.wake_waiters(player);
    }

    /// Answers those of the player's waiters for whom there is now something.
    pub(super) fn wake_waiters(&mut self, player: PlayerId) {
        let Some(waiters) = self.waiters.by_player.remove(&player) else { return };
        let items = self.items_for(player);
        for mut waiter in waiters {
            if items.iter().any(|item| !waiter.known.contains(item)) {
                let _ = waiter.reply.send(Ok(self.waiting_for(player)));
            } else {
                // A match counts as new again once the player has moved in it.
                waiter.known.clone_from(&items);
                self.waiters.by_player.entry(player).or_default().push(waiter);
            }
        }
    }
}
