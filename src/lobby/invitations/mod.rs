//! Invitations and open tables: the matches that wait for their players.

mod answering;
mod ending;
mod proposing;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::time::Duration;

use super::changes::Changed;
use super::conduct::Approaches;
use super::pending::PendingMatches;
use super::pending_match::PendingMatch;
use super::{DeferredWrite, OpenMatches, Roster, Walkouts};
use crate::config::Config;
use crate::mailbox::{Reply, SessionId};
use crate::protocol::{Answer, ErrorCode, Event, JoinCode, MatchId, Name, PlayerId, Refusal, words};
use crate::scoresheet::Uptime;
use crate::store::{Letter, StoredInvitation};

/// Owns the matches that wait for their players, and tells those players what becomes of them. It starts no match:
/// it hands a full one back to the lobby.
pub(super) struct Invitations {
    pending: PendingMatches,
    approaches: Approaches,
    /// What the store has yet to be told, in order.
    writes: Vec<DeferredWrite>,
}

/// What [`Invitations`] reads from the rest of the lobby to judge a request.
pub(super) struct Context<'a> {
    pub(super) roster: &'a Roster,
    pub(super) walkouts: &'a Walkouts,
    /// For the join codes that are in use.
    pub(super) matches: &'a OpenMatches,
    pub(super) config: Arc<Config>,
    pub(super) now: Uptime,
}

/// What a matchmaking request comes to, which decides who answers it.
pub(super) enum Step {
    /// The lobby answers at once.
    Answer(Answer),
    /// The answer waits until the invitation is stored.
    Save(Box<StoredInvitation>, Answer),
    /// Every seat is taken, and the new table answers. The invitation stays as it was until the match starts.
    Start(Box<PendingMatch>),
}

impl Invitations {
    /// `first_wait` is the first cooldown for a player who keeps inviting somebody in vain.
    pub(super) fn new(first_wait: Duration) -> Self {
        Self {
            pending: PendingMatches::default(),
            approaches: Approaches::new(first_wait),
            writes: Vec::new(),
        }
    }

    pub(super) fn pending(&self) -> &PendingMatches {
        &self.pending
    }

    /// Sets a pending match aside while its match is being stored. Nobody is told.
    pub(super) fn take(&mut self, id: MatchId) -> Option<PendingMatch> {
        self.pending.take(id)
    }

    /// Adds a pending match without telling anybody: one from the store, or one whose match failed to start.
    pub(super) fn restore(&mut self, pending: PendingMatch) {
        self.pending.insert(pending);
    }

    pub(super) fn played_together(&mut self, players: &[PlayerId]) {
        self.approaches.forgive(players);
    }

    /// Queues the invitation of a [`Step::Save`]. `reply` gets the answer once it is stored.
    pub(super) fn save(&mut self, invitation: Box<StoredInvitation>, answer: Answer, reply: Reply<Answer>) {
        self.writes.push(DeferredWrite::Save(invitation, answer, reply));
    }

    /// Has `reply` answered once everything that is queued so far has been stored.
    pub(super) fn confirm_writes(&mut self, reply: Reply<()>) {
        self.writes.push(DeferredWrite::Confirm(reply));
    }

    pub(super) fn take_writes(&mut self) -> Vec<DeferredWrite> {
        std::mem::take(&mut self.writes)
    }

    pub(super) fn rename(&mut self, player: PlayerId, name: &Name) {
        self.pending.rename(player, name);
    }

    pub(super) fn take_changed(&mut self) -> Vec<Changed> {
        self.pending.take_changed()
    }

    /// Whether the listed tables have changed since the last call.
    pub(super) fn take_listing_changed(&mut self) -> bool {
        self.pending.take_listing_changed()
    }
}

/// The answer for a session whose match still waits for other players.
fn waiting_answer(context: &Context<'_>, pending: &PendingMatch, session: SessionId) -> Answer {
    if let Some(code) = pending.code
        && pending.host.session == Some(session)
        && let Ok(host) = context.roster.session(session)
    {
        return Answer::opened(code, &host.info.server);
    }
    let names: Vec<_> = pending.awaited().map(|player| player.name.as_str()).collect();
    let names = names.join(" and ");
    if pending.lasting {
        let life = words::duration(context.config.play.away_invitation_life());
        Answer::saying(format!("{names} is away. Your invitation will wait for {life}."))
    } else if names.is_empty() {
        Answer::saying("You have a seat. The match starts when the table is full.")
    } else {
        Answer::saying(format!("Waiting for {names} to accept."))
    }
}

pub(super) fn unknown_code(code: JoinCode) -> Refusal {
    ErrorCode::BadCode.because(format!(
        "No table has the code {code}. Perhaps it has closed. Ask your friend for a new code."
    ))
}

impl From<Letter> for Event {
    fn from(letter: Letter) -> Self {
        match letter {
            Letter::Withdrawn(withdrawn) => Self::Withdrawn(withdrawn),
            Letter::Notice(notice) => Self::Notice(notice),
        }
    }
}
