//! What the lobby and the table send, on its way to the face.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::Instant;

use super::{Exit, Session};
use crate::lobby::{Wanted, Whereabouts};
use crate::post::Delivery;
use crate::protocol::{ErrorCode, Event, Identity, MatchId, NoticeKind};
use crate::table::{Note, Place};

/// A line session with more output than this waiting is closed. A full screen never has any.
const MOST_PENDING: usize = 512 * 1024;
/// A table that fails again this soon is left alone.
const RECOVERY_GAP: Duration = Duration::from_secs(10);

fn too_slow() -> Exit {
    Exit::Refused(
        ErrorCode::TooSlow.because("Your client is not reading fast enough. Your matches are kept."),
    )
}

impl Session {
    pub(super) async fn read_notes(&mut self) -> Result<(), Exit> {
        while let Some(delivery) = self.inbox.try_next() {
            self.receive(delivery).await?;
        }
        Ok(())
    }

    pub(super) fn check_keeping_up(&self) -> Result<(), Exit> {
        if self.face.pending() > MOST_PENDING { Err(too_slow()) } else { Ok(()) }
    }

    /// The rare cases are boxed, so that an idle session does not hold the room that they need.
    pub(super) async fn receive(&mut self, delivery: Delivery<Note>) -> Result<(), Exit> {
        self.check_keeping_up()?;
        match delivery {
            Delivery::Dismissed(reason) => return Err(Exit::Refused(reason)),
            Delivery::Overflowed if self.face.is_screen() => Box::pin(self.catch_up()).await,
            Delivery::Overflowed => return Err(too_slow()),
            Delivery::Note(Note::Events { table, events }) => {
                if table.is_none() || table == self.table_id() {
                    events.iter().for_each(|event| self.pass_on(event));
                }
            }
            Delivery::Note(Note::Seated(place)) => Box::pin(self.sit_down(place)).await,
            Delivery::Note(Note::TableLost(id)) => Box::pin(self.recover(id)).await,
            Delivery::Note(Note::Identity(identity)) => Box::pin(self.take_identity(identity)).await,
            Delivery::Note(Note::ResultWaits) => Box::pin(self.list_results()).await,
        }
        Ok(())
    }

    pub(super) fn table_id(&self) -> Option<MatchId> {
        self.place.as_ref().map(|place| place.id())
    }

    fn pass_on(&mut self, event: &Event) {
        match event {
            Event::Chat(line) if self.identity.blocked.contains(&line.sender) => return,
            Event::State(state) => self.awaits_computer = state.you.is_some() && state.computer_to_move(),
            // The reply may be long in coming, and the player must be able to leave.
            Event::Notice(notice) if notice.kind == NoticeKind::Trouble => self.awaits_computer = false,
            Event::Over { id, .. } if self.place.as_ref().is_some_and(|place| !place.watching) => {
                self.shown_results.push(*id);
            }
            _ => {}
        }
        self.show(event);
    }

    async fn sit_down(&mut self, place: Arc<Place>) {
        let (id, watching) = (place.id(), place.watching);
        (self.awaits_computer, self.thought) = (false, None);
        if let Some(old) = self.place.replace(place) {
            old.leave();
        }
        self.pass.moved(if watching { Whereabouts::Watching(id) } else { Whereabouts::Playing(id) }).await;
    }

    async fn take_identity(&mut self, identity: Arc<Identity>) {
        if identity.player.id != self.me() {
            return;
        }
        let before = std::mem::replace(&mut self.identity, identity);
        let Identity { player, settings, .. } = Identity::clone(&self.identity);
        if let Some(place) = self.place.as_ref().filter(|_| before.player != player) {
            place.update(player.clone()).await;
        }
        self.show(&Event::You { player, settings });
    }

    async fn catch_up(&mut self) {
        self.pass.catch_up().await;
        if let Some(id) = self.table_id() {
            let _ = self.go_to(Wanted::Show(id)).await;
        }
    }

    async fn recover(&mut self, id: MatchId) {
        if self.table_id() != Some(id) {
            return;
        }
        let rested =
            self.last_recovery.replace(Instant::now()).is_none_or(|last| last.elapsed() > RECOVERY_GAP);
        if !rested || self.go_to(Wanted::Show(id)).await.is_err() {
            self.stand_up().await;
            self.show(&Event::Left);
            let news =
                format!("Something went wrong at that table. The match is kept; try later: resume {id}");
            self.show(&NoticeKind::Trouble.saying(news));
        }
    }

    pub(super) fn finish_thought(&mut self, event: Option<Event>) {
        self.thought = None;
        self.show(&event.unwrap_or_else(|| NoticeKind::Trouble.saying(super::tables::engine_busy().message)));
    }

    pub(super) async fn list_results(&mut self) {
        let Some(account) = self.me().account() else { return };
        let Ok(mut results) = self.services.store.unseen(account).await else { return };
        results.retain(|result| !self.shown_results.contains(&result.id));
        self.latest_result = results.first().map(|result| result.id).or(self.latest_result);
        if !self.face.is_screen() {
            // Lines cannot be taken back, so there a result is told once.
            self.shown_results.extend(results.iter().map(|result| result.id));
        }
        if self.lists_results || !results.is_empty() {
            self.lists_results = self.face.is_screen() && !results.is_empty();
            self.show(&Event::Results(results));
        }
    }

    pub(super) async fn mark_results_seen(&mut self) {
        let shown = std::mem::take(&mut self.shown_results);
        let Some(account) = self.me().account().filter(|_| !shown.is_empty()) else { return };
        for id in shown {
            // If this fails, the result is merely shown once more.
            let _ = self.services.store.mark_seen(account, Some(id)).await;
        }
        if self.lists_results {
            self.list_results().await;
        }
    }
}
