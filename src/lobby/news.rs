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

pub(super) struct News {
    /// The sessions that are not at a table.
    broadcast: Broadcast<SessionMessage>,
    recent_chat: ScrollBack,
    lines_said: u64,
    pub(super) snapshot: Arc<LobbySnapshot>,
    pub(super) snapshot_is_old: bool,
    published: Instant,
}

impl News {
    pub(super) fn new() -> Self {
        Self {
            broadcast: Broadcast::unhurried(),
            recent_chat: ScrollBack::default(),
            lines_said: 0,
            snapshot: Arc::default(),
            snapshot_is_old: false,
            published: Instant::now(),
        }
    }

    /// A face that wants snapshots gets the latest, and the chat that it has missed.
    pub(super) fn subscribe(&mut self, session: SessionId, online: &OnlineSession) {
        let mailbox = online.info.mailbox.clone();
        let snapshots = online.info.wants.snapshots;
        if snapshots {
            let missed = usize::try_from(self.lines_said - online.heard).unwrap_or(usize::MAX);
            let chat = self.recent_chat.lines().skip(self.recent_chat.lines().len().saturating_sub(missed));
            let events = [self.snapshot_event()].into_iter().chain(chat.cloned().map(Event::Chat)).collect();
            mailbox.post(SessionMessage::Events { table: None, events });
        }
        self.broadcast.add(session, mailbox, snapshots);
    }

    /// Gives the number of chat lines said so far.
    pub(super) fn unsubscribe(&mut self, session: SessionId) -> u64 {
        self.broadcast.remove(session);
        self.lines_said
    }

    pub(super) fn say(&mut self, speaker: SessionId, line: ChatLine) {
        self.tell(line);
        self.broadcast.serve(speaker);
    }

    pub(super) fn tell(&mut self, line: ChatLine) {
        self.recent_chat.add(line.clone());
        self.lines_said += 1;
        self.broadcast.tell(SessionMessage::news(Event::Chat(line)));
    }

    pub(super) fn rename_speaker(&mut self, player: PlayerId, name: Option<&Name>) {
        self.recent_chat.rename(player, name);
    }

    pub(super) fn snapshot_event(&self) -> Event {
        Event::LobbySnapshot(Arc::clone(&self.snapshot))
    }

    pub(super) fn publish(&mut self, snapshot: Arc<LobbySnapshot>) {
        self.snapshot = snapshot;
        self.broadcast.show(SessionMessage::news(self.snapshot_event()));
    }

    fn snapshot_due(&self) -> Option<Instant> {
        self.snapshot_is_old.then_some(self.published + PUBLISH_EVERY)
    }

    /// Says whether a snapshot is due, and if so takes it to be published now.
    pub(super) fn take_snapshot_due(&mut self, now: Instant) -> bool {
        let is_due = self.snapshot_due().is_some_and(|at| at <= now);
        if is_due {
            self.snapshot_is_old = false;
            self.published = now;
        }
        is_due
    }

    pub(super) fn due(&self) -> Option<Instant> {
        self.snapshot_due().into_iter().chain(self.broadcast.due()).min()
    }

    pub(super) fn serve(&mut self, now: Instant) {
        if self.broadcast.due().is_some_and(|at| at <= now) {
            self.broadcast.serve_batch();
        }
    }
}
