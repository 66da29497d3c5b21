//! What goes to everybody in the lobby: its chat, and snapshots of who is here.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::Instant;

use super::roster::OnlineSession;
use crate::mailbox::{Broadcast, SessionId};
use crate::protocol::{ChatLine, Event, LobbySnapshot, Name, PlayerId};
use crate::table::{ScrollBack, SessionMessage};

/// A snapshot is published no more often than this.
const PUBLISH_EVERY: Duration = Duration::from_millis(200);

/// Sends chat and snapshots to the sessions in the lobby, at a pace that cannot hold up a move.
pub(super) struct News {
    /// The sessions that are not at a table.
    broadcast: Broadcast<SessionMessage>,
    recent_chat: ScrollBack,
    /// How many lines of chat there have been since the server started.
    lines_said: u64,
    snapshot: Arc<LobbySnapshot>,
    /// Something in the snapshot has changed since it was published.
    is_stale: bool,
    published: Instant,
}

impl News {
    pub(super) fn new() -> Self {
        Self {
            broadcast: Broadcast::unhurried(),
            recent_chat: ScrollBack::default(),
            lines_said: 0,
            snapshot: Arc::default(),
            is_stale: false,
            published: Instant::now(),
        }
    }

    /// Adds a session to the broadcast. One that wants snapshots gets the latest, and the chat that it has missed.
    pub(super) fn subscribe(&mut self, session: SessionId, online: &OnlineSession) {
        let mailbox = online.info.mailbox.clone();
        let snapshots = online.info.wants.snapshots;
        if snapshots {
            let missed = usize::try_from(self.lines_said - online.chat_lines_seen).unwrap_or(usize::MAX);
            let already_seen = self.recent_chat.lines().len().saturating_sub(missed);
            let chat = self.recent_chat.lines().skip(already_seen);
            let events = [self.snapshot_event()].into_iter().chain(chat.cloned().map(Event::Chat)).collect();
            mailbox.post(SessionMessage::Events { table: None, events });
        }
        self.broadcast.add(session, mailbox, snapshots);
    }

    /// Returns how many lines of chat there have been, so that the session can catch up when it comes back.
    pub(super) fn unsubscribe(&mut self, session: SessionId) -> u64 {
        self.broadcast.remove(session);
        self.lines_said
    }

    /// The speaker sees their own line at once.
    pub(super) fn say(&mut self, speaker: SessionId, line: ChatLine) {
        self.add_chat(line);
        self.broadcast.serve(speaker);
    }

    pub(super) fn add_chat(&mut self, line: ChatLine) {
        self.recent_chat.add(line.clone());
        self.lines_said += 1;
        self.broadcast.tell(SessionMessage::news(Event::Chat(line)));
    }

    pub(super) fn rename_speaker(&mut self, player: PlayerId, name: Option<&Name>) {
        self.recent_chat.rename(player, name);
    }

    /// Has a new snapshot published soon.
    pub(super) fn mark_stale(&mut self) {
        self.is_stale = true;
    }

    pub(super) fn is_stale(&self) -> bool {
        self.is_stale
    }

    /// The latest snapshot.
    pub(super) fn snapshot(&self) -> &LobbySnapshot {
        &self.snapshot
    }

    /// Replaces the snapshot that new subscribers get, without sending it to the others.
    pub(super) fn set_snapshot(&mut self, snapshot: Arc<LobbySnapshot>) {
        self.snapshot = snapshot;
    }

    pub(super) fn snapshot_event(&self) -> Event {
        Event::LobbySnapshot(Arc::clone(&self.snapshot))
    }

    /// Sends a new snapshot to every subscriber that wants them.
    pub(super) fn publish(&mut self, snapshot: Arc<LobbySnapshot>) {
        self.snapshot = snapshot;
        self.broadcast.show(SessionMessage::news(self.snapshot_event()));
    }

    fn snapshot_due(&self) -> Option<Instant> {
        self.is_stale.then_some(self.published + PUBLISH_EVERY)
    }

    /// Whether a new snapshot is due. If so, the caller must [`publish`](Self::publish) one.
    pub(super) fn take_snapshot_due(&mut self, now: Instant) -> bool {
        let is_due = self.snapshot_due().is_some_and(|at| at <= now);
        if is_due {
            self.is_stale = false;
            self.published = now;
        }
        is_due
    }

    pub(super) fn due(&self) -> Option<Instant> {
        self.snapshot_due().into_iter().chain(self.broadcast.due()).min()
    }

    /// Sends the next batch of the broadcast, if it is due.
    pub(super) fn serve(&mut self, now: Instant) {
        if self.broadcast.due().is_some_and(|at| at <= now) {
            self.broadcast.serve_batch();
        }
    }
}
